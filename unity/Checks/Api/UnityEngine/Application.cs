using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public enum RuntimePlatform { OSXEditor = 0, WindowsEditor = 7, LinuxEditor = 16 }

    public class Application
    {
        internal static int? ExitCode;

        public static bool isEditor { get; internal set; }
        public static bool isBatchMode => Array.IndexOf(Environment.GetCommandLineArgs(), "-batchmode") >= 0;
        public static RuntimePlatform platform => RuntimePlatform.LinuxEditor;
        public static string unityVersion => "stand-in";
        public static string dataPath { get; internal set; }
        public static string persistentDataPath { get; internal set; }

        public static void Quit(int exitCode) => ExitCode = exitCode;
    }

    public class Time
    {
        public static float fixedDeltaTime { get; set; } = 0.02f;
        public static float timeScale { get; set; } = 1;
    }

    public class Debug
    {
        internal static readonly List<string> Lines = new List<string>();

        public static void Log(object message) => Lines.Add(message.ToString());
        public static void LogWarning(object message) => Log(message);
        public static void LogError(object message) => Log(message);
        public static void LogError(object message, Object context) => Log(message);
        public static void Break() { }
    }

    public static class JsonUtility
    {
        internal static Func<string, Type, object> Parse;

        public static T FromJson<T>(string json) => (T)Parse(json, typeof(T));
    }

    public enum KeyCode { Escape = 27, A = 97, D = 100, S = 115, W = 119 }

    public class Input
    {
        internal static KeyCode Pressed;

        public static Vector3 mousePosition { get; internal set; }

        public static bool GetKey(KeyCode key) => key == Pressed;
        public static bool GetKeyDown(KeyCode key) => key == Pressed;
    }

    public sealed class Screen
    {
        public static int width { get; internal set; } = 1280;
        public static int height => 720;
    }
}
