namespace AirHockey.Core
{
    /// <summary>An arm's mallet that is pressed against a rail slides along it.</summary>
    public sealed class RailSlideCheck : Check
    {
        const int Decisions = 5;
        const double StartX = -5, Action = 0.5;

        public RailSlideCheck() : base("the mallet slides along a rail") { }

        public override void Start(Table table, int episode)
        {
            Stage(table, Control.Absent, Decisions, (5, 5, 0, 0));
            var (shoulder, elbow) = Kinematics.JointAngles(StartX, Spec.MalletMaxY);
            Kinematics.PlaceArm(table.Near, shoulder, elbow);
        }

        public override void Decide(Table table, Orders orders) => orders.Near = (Action, 0);

        // The shoulder swings the mallet into the rail, and the rules keep the part that is along it.
        public override void Conclude(Table table) => Expect(
            "The distance that it slid", StartX - table.Near.X,
            Action * Spec.JointTopSpeed * Spec.MalletMaxY * Decisions * Spec.DecisionTime, 0.1,
            "If the joints are right, it catches on the rail: see the layer collision matrix.");
    }
}
