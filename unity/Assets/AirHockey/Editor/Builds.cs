using System;
using System.IO;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;

namespace AirHockey.Editor
{
    /// <summary>Builds one player for each scene, for this computer, into the repository's builds/.</summary>
    public static class Builds
    {
        [MenuItem("Air Hockey/Build Training")]
        public static void BuildTraining() => Build("Training");

        [MenuItem("Air Hockey/Build AirHockeySim")]
        public static void BuildSim() => Build("AirHockeySim");

        /// <summary>For -executeMethod. It builds the scenes in "-airhockeyScenes A,B".</summary>
        public static void FromCommandLine()
        {
            string[] arguments = Environment.GetCommandLineArgs();
            int option = Array.IndexOf(arguments, "-airhockeyScenes");
            if (option < 0 || option + 1 == arguments.Length)
                throw new BuildFailedException("Name the scenes, as in -airhockeyScenes Training,AirHockeySim.");
            foreach (string scene in arguments[option + 1].Split(','))
                Build(scene);
        }

        public static string ScenePath(string scene) => $"Assets/AirHockey/Scenes/{scene}.unity";

        static void Build(string scene)
        {
            var (target, suffix) = Application.platform switch
            {
                RuntimePlatform.WindowsEditor => (BuildTarget.StandaloneWindows64, ".exe"),
                RuntimePlatform.OSXEditor => (BuildTarget.StandaloneOSX, ".app"),
                _ => (BuildTarget.StandaloneLinux64, ".x86_64"),
            };
            // Each has a folder of its own, since players on Linux and Windows come with loose files.
            string path = Path.GetFullPath(Path.Combine(Application.dataPath, "../../builds", scene, scene + suffix));
            BuildReport report = BuildPipeline.BuildPlayer(new BuildPlayerOptions
            {
                scenes = new[] { ScenePath(scene) },
                locationPathName = path,
                target = target,
                targetGroup = BuildTargetGroup.Standalone,
            });
            if (report.summary.result != BuildResult.Succeeded)
                throw new BuildFailedException($"The build of {scene} ended as {report.summary.result}.");
            Debug.Log($"Built {path}");
        }
    }
}
