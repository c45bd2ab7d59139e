using System;
using System.IO;
using System.Linq;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine.SceneManagement;

namespace UnityEditor
{
    [AttributeUsage(AttributeTargets.Method, AllowMultiple = true)]
    public sealed class MenuItem : Attribute
    {
        public MenuItem(string itemName) { }
        public MenuItem(string itemName, bool isValidateFunction, int priority) { }
    }

    [AttributeUsage(AttributeTargets.Method)]
    public class InitializeOnLoadMethodAttribute : Attribute { }

    public sealed class EditorApplication
    {
        public delegate void CallbackFunction();

        public static CallbackFunction delayCall;

        public static bool isPlayingOrWillChangePlaymode => throw null;

        public static void EnterPlaymode() => throw null;
    }

    public class SessionState
    {
        public static bool GetBool(string key, bool defaultValue) => throw null;
        public static void SetBool(string key, bool value) => throw null;
    }

    public sealed class AssetDatabase
    {
        public static string GetAssetPath(UnityEngine.Object assetObject) => assetObject.AssetPath;
    }

    public enum BuildTarget { StandaloneOSX = 2, StandaloneWindows64 = 19, StandaloneLinux64 = 24 }

    public enum BuildTargetGroup { Standalone = 1 }

    public struct BuildPlayerOptions
    {
        public string[] scenes { get; set; }
        public string locationPathName { get; set; }
        public BuildTarget target { get; set; }
        public BuildTargetGroup targetGroup { get; set; }
    }

    public class BuildPipeline
    {
        /// <summary>The stand-in for a player is a copy of its scene, with a Linux player's folders.</summary>
        public static BuildReport BuildPlayer(BuildPlayerOptions buildPlayerOptions)
        {
            string scene = Path.Combine(UnityEngine.Application.dataPath, "..", buildPlayerOptions.scenes[0]);
            string program = buildPlayerOptions.locationPathName, data = Path.ChangeExtension(program, null) + "_Data";
            Directory.CreateDirectory(Path.Combine(data, "Managed"));
            string plugins = Directory.CreateDirectory(Path.Combine(data, "Plugins", "AnyCPU")).FullName;
            File.WriteAllText(Path.Combine(plugins, "libgrpc_csharp_ext.x64.so"), "gRPC");
            File.Copy(scene, program, true);

            var report = new BuildReport { summary = new BuildSummary { outputPath = program } };
            var types = AppDomain.CurrentDomain.GetAssemblies().SelectMany(assembly => assembly.GetTypes());
            foreach (Type type in types.Where(type => type.GetInterface(nameof(IPostprocessBuildWithReport)) != null))
                ((IPostprocessBuildWithReport)Activator.CreateInstance(type)).OnPostprocessBuild(report);
            return report;
        }
    }
}

namespace UnityEditor.Build
{
    public class BuildFailedException : Exception
    {
        public BuildFailedException(string message) : base(message) { }
    }

    public interface IOrderedCallback
    {
        int callbackOrder { get; }
    }

    public interface IPostprocessBuildWithReport : IOrderedCallback
    {
        void OnPostprocessBuild(BuildReport report);
    }

    public interface IProcessSceneWithReport : IOrderedCallback
    {
        void OnProcessScene(Scene scene, BuildReport report);
    }
}

namespace UnityEditor.Build.Reporting
{
    public enum BuildResult { Succeeded = 1 }

    public struct BuildSummary
    {
        public BuildResult result => BuildResult.Succeeded;
        public string outputPath { get; internal set; }
    }

    public sealed class BuildReport : UnityEngine.Object
    {
        public BuildSummary summary { get; internal set; }
    }
}

namespace UnityEditor.SceneManagement
{
    public sealed class EditorSceneManager : SceneManager
    {
        public static Scene OpenScene(string scenePath) => throw null;
        public static bool SaveCurrentModifiedScenesIfUserWantsTo() => throw null;
    }
}
