using System;
using System.IO;
using System.Linq;
using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    /// <summary>Runs the Checklist on a real table. A build then quits: 0 if all is well, else 1.</summary>
    public sealed class SelfTest : MonoBehaviour
    {
        // `airhockey unity self-test` finds the lines in the log by this.
        const string Prefix = "Self-test: ";

        [SerializeField] Arena arena;
        [SerializeField] TextAsset modelCard;

        Checklist checklist;
        string resultPath, result = "";

        void Start()
        {
            string[] arguments = Environment.GetCommandLineArgs();
            resultPath = arguments.SkipWhile(word => word != "-airhockeyResult").Skip(1).FirstOrDefault()
                ?? Path.Combine(Application.persistentDataPath, "self-test.txt");
            Debug.Log($"{Prefix}The result is written to {resultPath}");
            string host = Application.isEditor ? "Editor" : "build";
            Say($"Unity {Application.unityVersion}, {host}, {Environment.OSVersion}", passed: true);
            try
            {
                ModelCard card = ModelCards.Read(modelCard);
                ArmAgent agent = arena.NearAgent;
                Contestant player = agent.Identify(card);
                Say($"Model {player.Name}, hash {player.Sha256 ?? "missing"}", passed: true);
                checklist = new Checklist(arena.Bodies.FindMallet, seen => agent.Shown = seen, card, player, Report);
                arena.Stepped += checklist.Stepped;
                arena.Direct(checklist);
                Time.timeScale = 100; // More physics steps in each frame, of the same length.
            }
            catch (UserError error)
            {
                Keep(error.Message);
                Exit.Refusing(error, this);
            }
        }

        void Report(Check check)
        {
            if (check.Fault == null)
                Say("ok    " + check.Name, passed: true);
            else
                Say($"OFF   {check.Name}: {check.Fault}", passed: false);
            if (!checklist.Finished)
                return;
            int failures = checklist.Failures.Count();
            Say(failures == 0 ? "passed" : $"{failures} off", failures == 0);
            Time.timeScale = 1;
            Application.Quit(failures == 0 ? 0 : 1);
        }

        void Say(string line, bool passed)
        {
            Keep(line);
            if (passed)
                Debug.Log(Prefix + line);
            else
                Debug.LogError(Prefix + line);
        }

        // After every line, so that a test which is stopped early still shows how far it came.
        void Keep(string line)
        {
            result += line + "\n";
            try
            {
                File.WriteAllText(resultPath, result);
            }
            catch (Exception error) when (error is IOException || error is UnauthorizedAccessException)
            {
                Debug.LogWarning($"The self-test's result cannot be saved: {error.Message}");
            }
        }

        void OnGUI() => GUI.Box(
            new Rect(10, 10, Screen.width - 20, 400), $"{resultPath}\n{result}", GUI.skin.textArea);
    }
}
