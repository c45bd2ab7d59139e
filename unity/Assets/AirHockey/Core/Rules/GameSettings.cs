using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace AirHockey.Core
{
    /// <summary>The numbers that a config may give under environment_parameters.</summary>
    public sealed class GameSettings
    {
        readonly Dictionary<string, double> given = new Dictionary<string, double>();

        public double this[string name]
        {
            get => given.TryGetValue(name, out double value) ? value : Find(name).standard;
            set
            {
                var (_, low, high, whole) = Find(name);
                if (!(Nearest(name, value) == value))
                {
                    string number = whole ? "whole number" : "number";
                    throw new UserError(FormattableString.Invariant(
                        $"The game setting '{name}' must be a {number} from {low} to {high}, not {value}."));
                }
                given[name] = value;
            }
        }

        public bool Evaluating => this["evaluation_seed"] >= 0;

        /// <summary>Those that make a trial differ from the standard game, as its record lists them.</summary>
        public Setting[] TrialChanges() => Spec.TrialSettings
            .Where(name => this[name] != Find(name).standard)
            .Select(name => new Setting { name = name, value = this[name] }).ToArray();

        /// <summary>If a name comes twice, the later value holds.</summary>
        public static GameSettings Of(IEnumerable<Setting> list)
        {
            var settings = new GameSettings();
            foreach (Setting setting in list)
                settings[setting.name.Trim()] = setting.value;
            return settings;
        }

        /// <summary>The settings that make episode n the trial numbered n, as in Python.</summary>
        public static GameSettings ForTrials(Kind kind, int seed, params Setting[] changes)
        {
            GameSettings settings = Of(changes);
            settings["trial_" + Spec.KindNames[(int)kind]] = 1;
            settings["evaluation_seed"] = seed;
            return settings;
        }

        /// <summary>One episode's settings, from a trainer's constants and samplers.</summary>
        /// <param name="read">Gives a new draw on every call, if the parameter is a sampler.</param>
        public static GameSettings Draw(IEnumerable<string> names, Func<string, float> read)
        {
            var settings = new GameSettings();
            foreach (string name in names.Where(key => !key.StartsWith(Spec.UserPrefix, StringComparison.Ordinal)))
            {
                float value = read(name);
                double typed = AsTyped(value), nearest = Nearest(name, typed);
                // A stray draw is brought into range, but a constant outside it is a mistake.
                settings[name] = nearest != typed && read(name) == value ? typed : nearest;
            }
            return settings;
        }

        /// <summary>In the order of Spec.OpponentControls.</summary>
        public double[] OpponentShares() =>
            Shares("opponent_", Spec.OpponentNames, Array.IndexOf(Spec.OpponentControls, Control.Com));

        /// <summary>Indexed by Kind.</summary>
        public double[] TrialShares() => Shares("trial_", Spec.KindNames, (int)Kind.Points);

        /// <summary>Indexed by Reward.</summary>
        public double[] RewardWeights() => Values("reward_", Spec.RewardNames);

        double[] Values(string prefix, string[] names) =>
            Array.ConvertAll(names, name => this[prefix + name]);

        double[] Shares(string prefix, string[] names, int standard)
        {
            double[] shares = Values(prefix, names);
            if (shares.All(share => share == 0))
                shares[standard] = 1;
            return shares;
        }

        static (double standard, double low, double high, bool whole) Find(string name) =>
            Spec.Settings.TryGetValue(name, out var setting)
                ? setting
                : throw new UserError(
                    $"Unknown game setting '{name}'. docs/game.md lists them all: if it is there, build again. " +
                    $"The name of a parameter for your own scripts must start with {Spec.UserPrefix}.");

        static double Nearest(string name, double value)
        {
            var (_, low, high, whole) = Find(name);
            return Geometry.Clamp(whole ? Math.Round(value) : value, low, high);
        }

        /// <summary>Undoes the trip through float, after which 1.11 lies above a limit of 1.11.</summary>
        static double AsTyped(float value) => double.Parse(
            value.ToString("R", CultureInfo.InvariantCulture), CultureInfo.InvariantCulture);
    }

    /// <summary>One game setting, as the Inspector or a command line gives it.</summary>
    [Serializable]
    public sealed class Setting
    {
        public string name = "";
        public double value;
    }
}
