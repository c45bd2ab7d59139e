using System;
using System.Collections.Generic;
using System.Linq;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>The self-test: what only a real Unity can show, one check after another.</summary>
    public sealed class Checklist : IDirector
    {
        const string Materials = "See the physics materials and colliders.";

        readonly List<Check> checks;
        readonly Action<Check> report;
        int done, episode;

        /// <param name="report">Takes each check as it finishes.</param>
        public Checklist(
            Func<Side, (double x, double y)> findMallet, Action<float[]> show,
            ModelCard card, Contestant player, Action<Check> report)
        {
            this.report = report;
            var cardCheck = new CardCheck(card, player);
            checks = new List<Check>
            {
                new JointCheck(far: false, elbow: false, findMallet),
                new JointCheck(far: false, elbow: true, findMallet),
                new JointCheck(far: true, elbow: false, findMallet),
                new JointCheck(far: true, elbow: true, findMallet),
                new StraightElbowCheck(),
                new RailSlideCheck(),
                new BounceCheck("side rail bounce", Control.Absent,
                    (1, 4, 5, 20), (5, -20 * RailRestitution), Materials),
                new BounceCheck("shallow rail bounce", Control.Absent,
                    (1, 5.5, 5, 1), (5, -RailRestitution), "See Physics.bounceThreshold."),
                new BounceCheck("end rail bounce", Control.Absent,
                    (9, 4, 20, 0), (-20 * RailRestitution, 0), Materials),
                new BounceCheck("bounce off the arm's mallet", Control.Absent,
                    (-6, 0, -20, 0), (20 * MalletRestitution, 0), Materials),
                new BounceCheck("COM's strike", Control.Com,
                    (6, 0, 0, 0), (-ComTopSpeed * (1 + MalletRestitution), 0), "See FreeMallet.cs."),
                new GoalCheck(),
                new ObservationCheck(),
                cardCheck,
            };
            if (!cardCheck.CardMayFit)
                return;
            checks.Add(new ActionCheck(card, show));
            checks.Add(new ScoreCheck("attacks against COM", Kind.Attack, card.seed, card.attacks, card.scored));
            checks.Add(new ScoreCheck("points against COM", Kind.Points, card.seed, card.points, card.won));
        }

        public bool Finished => done == checks.Count;
        public IEnumerable<Check> Failures => checks.Where(check => check.Fault != null);

        public bool TryStart(Table table, bool afterReset)
        {
            if (!Finished)
                checks[done].Start(table, episode);
            return !Finished;
        }

        public bool TryDecide(Table table, Orders orders)
        {
            checks[done].Decide(table, orders);
            return true;
        }

        public void Stepped(Table table) => checks[done].Stepped(table);

        public void Decided(Table table)
        {
            Check check = checks[done];
            check.Decided(table);
            if (table.Ending == Ending.Playing || ++episode < check.Episodes)
                return;
            check.Conclude(table);
            (done, episode) = (done + 1, 0);
            report(check);
        }
    }
}
