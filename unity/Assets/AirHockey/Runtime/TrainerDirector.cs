using System.Collections.Generic;
using AirHockey.Core;
using Unity.MLAgents;

namespace AirHockey
{
    /// <summary>
    /// Plays the episodes that the trainer's environment parameters ask for, and reports them, as
    /// builds/Headless does. With no trainer that is points against COM.
    /// </summary>
    public sealed class TrainerDirector : IDirector
    {
        readonly int index, count, seed;
        readonly EnvironmentParameters parameters;
        readonly StatsRecorder stats;
        long nextNumber;
        bool evaluating;

        /// <summary>For table number index of count. Between them, the tables play every episode once.</summary>
        public TrainerDirector(int index, int count)
        {
            (this.index, this.count, nextNumber) = (index, count, index);
            parameters = Academy.Instance.EnvironmentParameters;
            stats = Academy.Instance.StatsRecorder;
            // The Academy tells no one the trainer's seed, but it has seeded this generator with it.
            seed = UnityEngine.Random.Range(0, int.MaxValue);
        }

        public bool TryStart(Table table, bool afterReset)
        {
            var settings = GameSettings.Draw(parameters.Keys(), name => parameters.GetWithDefault(name, 0));
            evaluating = settings.Evaluating;
            // An evaluation always begins with trial 0. Training moves on to episodes not yet seen.
            if (afterReset && evaluating)
                nextNumber = index;
            Serves.StartEpisode(table, settings, nextNumber, seed, signRule: true);
            nextNumber = Serves.NextNumber(nextNumber, count);
            return true;
        }

        public bool TryDecide(Table table, Orders orders) => true;

        public void Decided(Table table)
        {
            if (table.Ending == Ending.Playing)
                return;
            Report(Statistics.OfEpisode(table));
            if (evaluating)
                Report(Statistics.OfTrial(table));
        }

        void Report(IEnumerable<(string, double)> values)
        {
            foreach (var (name, value) in values)
                stats.Add(name, (float)value);
        }
    }
}
