using System;
using System.Collections.Generic;
using System.Globalization;
using System.IO;
using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    /// <summary>The AirHockeySim scene: games and trials, chosen on screen or on the command line.</summary>
    public sealed class Session : MonoBehaviour
    {
        [SerializeField] Arena arena;
        [SerializeField] Camera view;
        [SerializeField] TextAsset modelCard;
        [Tooltip("How many trials of each kind are played when they are chosen on screen.")]
        [SerializeField, Min(1)] int trials = 20;
        [Tooltip("Of the first series. Each restart takes the next.")]
        [SerializeField, Min(0)] int seed = 0;

        readonly Dictionary<string, string> sessionOfPerson = new Dictionary<string, string>();
        ModelCard card;
        bool batch;

        public TrialSeries Series { get; private set; }
        public Table Table => arena.Table;
        public string RecordsPath { get; private set; }

        /// <summary>Drops the trial in progress, and starts a new series.</summary>
        public void Play(Control opponent, Kind[] kinds, string personName)
        {
            int count = kinds[0] == Kind.Game ? 1 : trials;
            try
            {
                Play(new TrialPlan { Opponent = opponent, Kinds = kinds, Trials = count, Seed = seed++ }, personName);
            }
            catch (UserError error)
            {
                Exit.Refusing(error, this);
            }
        }

        void Start()
        {
            string[] arguments = Environment.GetCommandLineArgs();
            batch = !Application.isEditor && (Application.isBatchMode || TrialPlan.IsAskedFor(arguments));
            string launched = DateTime.Now.ToString("yyyyMMdd-HHmmss", CultureInfo.InvariantCulture);
            RecordsPath = Path.Combine(Application.persistentDataPath, $"trials-{launched}.jsonl");
            try
            {
                card = ModelCards.Read(modelCard);
                if (batch)
                    PlayBatch(TrialPlan.Parse(arguments));
                else
                    Play(Control.Com, new[] { Kind.Game }, "");
            }
            catch (UserError error)
            {
                Exit.Refusing(error, this);
            }
        }

        void PlayBatch(TrialPlan plan)
        {
            RecordsPath = plan.Records ?? RecordsPath;
            Append(""); // A path that cannot be written is refused before any trial is played.
            Time.timeScale = 100; // More physics steps in each frame, of the same length.
            Play(plan, "");
        }

        void Play(TrialPlan plan, string personName)
        {
            plan.Settings.InsertRange(0, arena.Settings); // The command line's come later, and so prevail.
            Contestant opponent = plan.Opponent switch
            {
                Control.Arm => arena.FarAgent.Identify(card),
                Control.Pointer => Person(personName),
                _ => Contestant.Script(plan.Opponent),
            };
            Contestant player = arena.NearAgent.Identify(card);
            string session = plan.Opponent == Control.Pointer ? SessionOf(opponent.Name) : null;
            Series = new TrialSeries(plan, player, opponent, session, line => Append(line + "\n"));
            arena.Direct(Series);
        }

        static Contestant Person(string typed)
        {
            string person = string.IsNullOrWhiteSpace(typed) ? "anonymous" : typed.Trim().Normalize();
            return new Contestant(person, Control.Pointer, human: true);
        }

        string SessionOf(string person)
        {
            if (!sessionOfPerson.TryGetValue(person, out string session))
                sessionOfPerson[person] = session = Guid.NewGuid().ToString("N");
            return session;
        }

        // Each trial is added as it ends, so quitting loses none that was finished.
        void Append(string text)
        {
            try
            {
                RecordsPath = Path.GetFullPath(RecordsPath);
                Directory.CreateDirectory(Path.GetDirectoryName(RecordsPath));
                File.AppendAllText(RecordsPath, text);
            }
            catch (Exception error) when (
                error is IOException || error is UnauthorizedAccessException || error is ArgumentException)
            {
                throw new UserError($"Trials cannot be saved in '{RecordsPath}': {error.Message}");
            }
        }

        void Update()
        {
            if (batch && Series.Finished)
            {
                Debug.Log(string.Join("\n", Series.Summary()) + $"\nSaved in {RecordsPath}");
                enabled = false;
                Application.Quit(0);
            }
            else if (Series.Plan.Opponent == Control.Pointer)
                FollowMouse();
        }

        void FollowMouse()
        {
            Transform frame = arena.transform;
            Ray ray = view.ScreenPointToRay(Input.mousePosition);
            if (new Plane(Vector3.up, frame.WorldPoint(0, 0)).Raycast(ray, out float distance))
                Series.Pointer = frame.BoardPoint(ray.GetPoint(distance));
        }

        void OnApplicationFocus(bool focused)
        {
            if (!focused && Series != null && Series.Opponent.Human)
                Series.Pause();
        }
    }
}
