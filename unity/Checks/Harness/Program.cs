using System;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using UnityEngine;

namespace Harness
{
    static class Program
    {
        public static readonly JsonSerializerOptions WithFields = new JsonSerializerOptions { IncludeFields = true };

        static int Main(string[] arguments) => arguments[0] switch
        {
            "nunit" => NUnitRunner.Run(Assembly.Load("AirHockey.Tests")),
            "fields" => Serialization.Describe(),
            "parity" => Parity.Run(arguments[1]),
            "play" => new Player(arguments[1]).Run(),
            "editor" => ExecuteMethod(arguments),
            _ => throw new ArgumentException(arguments[0]),
        };

        /// <summary>What the Editor does with -executeMethod.</summary>
        static int ExecuteMethod(string[] arguments)
        {
            string After(string option) => arguments[Array.IndexOf(arguments, option) + 1];

            Application.dataPath = Path.Combine(After("-projectPath"), "Assets");
            string[] names = After("-executeMethod").Split('.');
            Type type = typeof(AirHockey.Editor.Builds).Assembly.GetType(string.Join(".", names.SkipLast(1)), true);
            type.GetMethod(names[^1], BindingFlags.Public | BindingFlags.Static).Invoke(null, null);
            return 0;
        }
    }
}
