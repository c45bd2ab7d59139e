using System;
using System.Collections.Generic;
using System.Linq;

namespace AirHockey.Core
{
    /// <summary>Plays a plan's trials, its kinds in turn, and saves each as it ends.</summary>
    public sealed class TrialSeries : IDirector
    {
        const int CountdownDecisions = 75;

        public readonly TrialPlan Plan;
        public readonly Contestant Player, Opponent;
        /// <summary>How these trials differ from the standard game.</summary>
        public readonly Setting[] Changes;
        readonly string session;
        readonly Action<string> save;
        readonly List<(Kind kind, string outcome)> results = new List<(Kind, string)>();
        TrialRecord record;
        int countdown;

        /// <summary>Where a person wants their mallet, in the board frame.</summary>
        public (double x, double y) Pointer = (-Spec.HomeX, 0);

        /// <param name="session">Tells one person from another, or null if no person plays.</param>
        /// <param name="save">Takes each finished trial's line of JSON.</param>
        public TrialSeries(
            TrialPlan plan, Contestant player, Contestant opponent, string session, Action<string> save)
        {
            (Plan, Player, Opponent, this.session, this.save) = (plan, player, opponent, session, save);
            Changes = GameSettings.Of(plan.Settings).TrialChanges();
            Paused = session != null;
        }

        public bool Paused { get; private set; }
        public int Played => results.Count;
        public int Total => Plan.Trials * Plan.Kinds.Length;
        public bool Finished => Played == Total;
        /// <summary>The seconds that a person still has to get ready.</summary>
        public double Countdown => countdown * Spec.DecisionTime;

        public void Pause()
        {
            if (!Paused && record != null && countdown == 0)
                record.Interruptions++;
            Paused = true;
        }

        public void Resume()
        {
            Paused = false;
            LetPersonGetReady();
        }

        public bool TryStart(Table table, bool afterReset)
        {
            if (Finished)
                return false;
            var settings = GameSettings.ForTrials(Plan.Kinds[Played % Plan.Kinds.Length], Plan.Seed, Changes);
            Serves.StartEpisode(table, settings, Played / Plan.Kinds.Length, far: Plan.Opponent);
            record = new TrialRecord(table, Changes);
            LetPersonGetReady();
            return true;
        }

        public bool TryDecide(Table table, Orders orders)
        {
            if (Paused)
                return false;
            if (countdown > 0)
            {
                countdown--;
                return false;
            }
            if (table.Far.Control == Control.Pointer)
            {
                // The mallet takes the whole decision to get there, so it has the speed of the hand.
                // If it dashed and then waited, a gentle touch would be a smash or no hit at all.
                var (x, y) = Limits.WithinReach(-Pointer.x, -Pointer.y);
                double speed = Geometry.Length(x - table.Far.X, y - table.Far.Y) / Spec.DecisionTime;
                table.Far.TopSpeed = Math.Min(speed, Spec.PointerTopSpeed);
                orders.Far = (x, y);
                record.AddPointer(Pointer.x, Pointer.y);
            }
            return true;
        }

        public void Decided(Table table)
        {
            record.AddFrame();
            if (table.Ending == Ending.Playing)
            {
                if (table.RallyDecisions == 0)
                    LetPersonGetReady();
                return;
            }
            bool alone = table.Far.Control == Control.Absent;
            save(record.ToJson(Plan.Seed, Player, alone ? Contestant.Script(Control.Absent) : Opponent, session));
            results.Add((table.Kind, TrialRecord.Outcome(table)));
            record = null;
        }

        /// <summary>The near player's results so far: a line for each kind.</summary>
        public IEnumerable<string> Summary() => Plan.Kinds.Select(kind =>
        {
            int Count(string outcome) => results.Count(result => result == (kind, outcome));

            string name = Spec.KindNames[(int)kind];
            if (kind == Kind.Points || kind == Kind.Game)
                return $"{name}: {Count("won")} won, {Count("lost")} lost, {Count("drawn")} drawn";
            string rate = $"{Count("success")} of {Count("success") + Count("failure")}";
            return kind == Kind.Attack ? $"{name}: {rate} scored" : $"{name}: {rate} held, {Count("void")} void";
        });

        void LetPersonGetReady() => countdown = session == null ? 0 : CountdownDecisions;
    }
}
