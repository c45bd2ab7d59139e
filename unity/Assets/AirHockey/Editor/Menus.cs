using UnityEditor;
using UnityEditor.SceneManagement;
using UnityEngine.SceneManagement;

namespace AirHockey.Editor
{
    /// <summary>Opening the scenes.</summary>
    public static class Menus
    {
        const string Greeted = "AirHockey.Greeted";

        [MenuItem("Air Hockey/Open Training", false, 1)]
        public static void OpenTraining() => TryOpen("Training");

        [MenuItem("Air Hockey/Open AirHockeySim", false, 2)]
        public static void OpenSim() => TryOpen("AirHockeySim");

        [MenuItem("Air Hockey/Run Self-Test", false, 3)]
        public static void RunSelfTest()
        {
            if (TryOpen("SelfTest"))
                EditorApplication.EnterPlaymode();
        }

        // A fresh clone opens on an empty scene, in which Play would show nothing.
        [InitializeOnLoadMethod]
        static void OpenTrainingAtFirst() => EditorApplication.delayCall += () =>
        {
            if (SessionState.GetBool(Greeted, false) || UnityEngine.Application.isBatchMode)
                return;
            SessionState.SetBool(Greeted, true);
            Scene open = SceneManager.GetActiveScene();
            if (string.IsNullOrEmpty(open.path) && !open.isDirty)
                OpenTraining();
        };

        static bool TryOpen(string scene)
        {
            if (EditorApplication.isPlayingOrWillChangePlaymode)
            {
                UnityEngine.Debug.LogWarning($"Leave Play mode before opening {scene}.");
                return false;
            }
            if (!EditorSceneManager.SaveCurrentModifiedScenesIfUserWantsTo())
                return false;
            EditorSceneManager.OpenScene(Builds.ScenePath(scene));
            return true;
        }
    }
}
