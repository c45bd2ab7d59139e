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
        string shown = "";

        void Start()
        {
            try
            {
                ModelCard card = ModelCards.Read(modelCard);
                checklist = new Checklist(arena.Bodies.FindMallet, card, arena.NearAgent.Identify(card), Report);
                arena.Direct(checklist);
                Time.timeScale = 100; // More physics steps in each frame, of the same length.
            }
            catch (UserError error)
            {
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
            shown += line + "\n";
            if (passed)
                Debug.Log(Prefix + line);
            else
                Debug.LogError(Prefix + line);
        }

        void OnGUI() => GUI.Box(new Rect(10, 10, Screen.width - 20, 250), shown, GUI.skin.textArea);
    }
}
