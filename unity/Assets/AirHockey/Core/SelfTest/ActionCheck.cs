using System;
using System.Linq;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>On the card's observations, the model acts as it did in Python. Physics has no part.</summary>
    public sealed class ActionCheck : Check
    {
        const double Tolerance = 0.01;
        const string Cause = "See Deterministic Inference and Inference Device in the agent's Behavior Parameters.";

        readonly ModelCard card;
        readonly Action<float[]> show;

        /// <param name="show">Sets what the near agent observes, or with null gives it back the table.</param>
        public ActionCheck(ModelCard card, Action<float[]> show) : base("the model's actions against Python's") =>
            (this.card, this.show) = (card, show);

        public override void Start(Table table, int episode)
        {
            Stage(table, Control.Absent, card.actions.Length / ActionSize, (5, 5, 0, 0));
            ShowNext(table);
        }

        public override void Decide(Table table, Orders orders)
        {
            int first = table.Decisions * ActionSize;
            string when = $"action on observation {table.Decisions + 1}";
            Expect("The shoulder's " + when, orders.Near.first, card.actions[first], Tolerance, Cause);
            Expect("The elbow's " + when, orders.Near.second, card.actions[first + 1], Tolerance, Cause);
            base.Decide(table, orders);
        }

        public override void Decided(Table table) => ShowNext(table);

        void ShowNext(Table table) => show(table.Ending == Ending.Playing
            ? card.observations.Skip(table.Decisions * ObservationSize).Take(ObservationSize).ToArray()
            : null);
    }
}
