namespace AirHockey.Core
{
    /// <summary>Under the same actions, the near arm sees what it saw in the Python simulator.</summary>
    public sealed class ObservationCheck : Check
    {
        const double Tolerance = 0.02;

        readonly float[] seen = new float[Spec.ObservationSize];

        public ObservationCheck() : base("observations against recorded values") { }

        public override void Start(Table table, int episode) =>
            Stage(table, Control.Arm, Recording.Actions.Length, Recording.Puck);

        public override void Decide(Table table, Orders orders)
        {
            double[] actions = Recording.Actions[table.Decisions];
            (orders.Near, orders.Far) = ((actions[0], actions[1]), (actions[2], actions[3]));
        }

        public override void Decided(Table table)
        {
            Observations.Observe(table, table.Near, seen);
            double[] recorded = Recording.Observations[table.Decisions - 1];
            for (int index = 0; index < seen.Length; index++)
            {
                Expect($"{(Observation)index} after decision {table.Decisions}", seen[index],
                    recorded[index], Tolerance, "Mend any fault above first, and see the fixed timestep.");
            }
        }
    }
}
