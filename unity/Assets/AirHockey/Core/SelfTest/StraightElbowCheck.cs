namespace AirHockey.Core
{
    /// <summary>An elbow that has been straight for a while bends again when it is told to.</summary>
    public sealed class StraightElbowCheck : Check
    {
        const int Straightening = 60, Bending = 5;
        const double Action = 0.5;

        public StraightElbowCheck() : base("the elbow straightens, waits and bends again") { }

        public override void Start(Table table, int episode)
        {
            Stage(table, Control.Absent, Straightening + Bending, (5, 5, 0, 0));
            Kinematics.PlaceArm(table.Near, -0.3, 0.6);
        }

        public override void Decide(Table table, Orders orders) =>
            orders.Near = (0, table.Decisions < Straightening ? -1 : Action);

        public override void Decided(Table table)
        {
            if (table.Decisions == Straightening)
                Expect("The straight elbow's angle", table.Near.Elbow * Degrees, 0, 1, "See its limits in the prefab.");
        }

        public override void Conclude(Table table) => Expect(
            "The angle after bending", table.Near.Elbow * Degrees,
            Action * Spec.JointTopSpeed * Bending * Spec.DecisionTime * Degrees, 1,
            "The joint sticks. In the prefab, its limits must lie outside the elbow's range.");
    }
}
