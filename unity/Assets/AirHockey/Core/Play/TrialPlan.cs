using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace AirHockey.Core
{
    /// <summary>Which trials to play, and where to save them.</summary>
    public sealed class TrialPlan
    {
        const int MaxTrials = 1000000;
        static readonly string[] Options =
            { "--trials", "--kinds", "--opponent", "--seed", "--set", "--records" };
        static readonly string[] KindChoices = Spec.KindNames.Where(name => name != "fired").ToArray();

        public Control Opponent = Control.Com;
        public Kind[] Kinds = { Kind.Attack, Kind.Defence };
        /// <summary>Of each kind.</summary>
        public int Trials = 500;
        public int Seed;
        /// <summary>Only those of Spec.TrialSettings count.</summary>
        public readonly List<Setting> Settings = new List<Setting>();
        /// <summary>The file that records are added to, or null for the usual folder.</summary>
        public string Records;

        public static bool IsAskedFor(string[] arguments) => arguments.Any(Options.Contains);

        /// <summary>Reads a player's command line. Unity's own options have one dash.</summary>
        public static TrialPlan Parse(string[] arguments)
        {
            var plan = new TrialPlan();
            for (int index = 0; index < arguments.Length; index++)
            {
                string option = arguments[index];
                if (!option.StartsWith("--", StringComparison.Ordinal))
                    continue;
                Pick("option", option, Options);
                if (++index == arguments.Length || Options.Contains(arguments[index]))
                    throw new UserError($"{option} needs a value.");
                plan.Set(option, arguments[index]);
                while (option == "--set" && index + 1 < arguments.Length && !IsOption(arguments[index + 1]))
                    plan.Set(option, arguments[++index]);
            }
            return plan;
        }

        void Set(string option, string value)
        {
            switch (option)
            {
                case "--trials":
                    Trials = WholeNumber(option, value, 1, MaxTrials);
                    break;
                case "--seed":
                    Seed = WholeNumber(option, value, 0, Spec.MaxEvaluationSeed);
                    break;
                case "--opponent":
                    Opponent = Spec.OpponentControls[
                        Array.IndexOf(Spec.OpponentNames, Pick("opponent", value, Spec.OpponentNames))];
                    break;
                case "--kinds":
                    Kinds = value.Split(',').Select(name => Pick("kind", name.Trim(), KindChoices))
                        .Select(name => (Kind)Array.IndexOf(Spec.KindNames, name)).Distinct().ToArray();
                    break;
                case "--set":
                    Settings.Add(ReadSetting(value));
                    break;
                default:
                    Records = value;
                    break;
            }
        }

        static bool IsOption(string word) => word.StartsWith("-", StringComparison.Ordinal);

        static Setting ReadSetting(string text)
        {
            string[] parts = text.Split('=');
            if (parts.Length != 2
                || !double.TryParse(parts[1], NumberStyles.Float, CultureInfo.InvariantCulture, out double value))
                throw new UserError($"--set expects NAME=NUMBER, not '{text}'.");
            return new Setting { name = Pick("setting", parts[0].Trim(), Spec.TrialSettings), value = value };
        }

        static string Pick(string what, string name, string[] choices) => choices.Contains(name)
            ? name
            : throw new UserError($"Unknown {what} '{name}'. Choose from: {string.Join(", ", choices)}.");

        static int WholeNumber(string option, string text, int low, int high)
        {
            bool read = int.TryParse(text, NumberStyles.Integer, CultureInfo.InvariantCulture, out int value);
            if (!read || value < low || value > high)
                throw new UserError($"{option} must be a whole number from {low} to {high}, not '{text}'.");
            return value;
        }
    }
}
