using System.Collections.Generic;
using AirHockey.Core;
using Unity.MLAgents;

namespace AirHockey
{
    /// <summary>
    /// Plays the episodes that the trainer's environment parameters ask for, and reports them, as
    /// builds/Headless does. With no trainer, it plays those of the table's own Game Settings.
    /// </summary>
    public sealed class TrainerDirector : IDirector
    {
        readonly Arena arena;
        readonly int index, count, seed;
        readonly EnvironmentParameters parameters;
        readonly StatsRecorder stats;
        long nextNumber;
        bool evaluating, reportingFrames;

        /// <summary>For table number index of count. Between them, the tables play every episode once.</summary>
        public TrainerDirector(Arena arena, int index, int count)
        {
            (this.arena, this.index, this.count, nextNumber) = (arena, index, count, index);
            parameters = Academy.Instance.EnvironmentParameters;
            stats = Academy.Instance.StatsRecorder;
            // The Academy tells no one the trainer's seed, but it has seeded this generator with it.
            seed = UnityEngine.Random.Range(0, int.MaxValue);
        }

        public bool TryStart(Table table, bool afterReset)
        {
            GameSettings settings = Academy.Instance.IsCommunicatorOn
                ? GameSettings.Draw(parameters.Keys(), name => parameters.GetWithDefault(name, 0))
                : GameSettings.Of(arena.Settings);
            (evaluating, reportingFrames) = (settings.Evaluating, settings["evaluation_frames"] > 0);
            // An evaluation always begins with trial 0. Training moves on to episodes not yet seen.
            if (afterReset && evaluating)
                nextNumber = index;
            Serves.StartEpisode(table, settings, nextNumber, seed, signRule: true);
            nextNumber = Serves.NextNumber(nextNumber, count);
            if (reportingFrames)
                Report(Statistics.OfFrame(table));
            return true;
        }

        public bool TryDecide(Table table, Orders orders) => true;

        public void Decided(Table table)
        {
            if (reportingFrames)
                Report(Statistics.OfFrame(table));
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
