using System;

namespace AirHockey.Core
{
    /// <summary>One joint turns at once as fast as it is told, and counter-clockwise from above.</summary>
    public sealed class JointCheck : Check
    {
        const double Action = 0.5;
        const int Decisions = 3; // The drive has 0.06 s to reach a new command.

        readonly bool far, elbow;
        readonly Func<Side, (double x, double y)> findMallet;
        double? firstSpeed;

        /// <param name="findMallet">Where the engine really has the mallet, in the side's frame.</param>
        public JointCheck(bool far, bool elbow, Func<Side, (double x, double y)> findMallet)
            : base($"{(far ? "far" : "near")} {(elbow ? "elbow" : "shoulder")} speed and direction") =>
            (this.far, this.elbow, this.findMallet) = (far, elbow, findMallet);

        public override void Start(Table table, int episode)
        {
            Stage(table, Control.Arm, Decisions, (0, 5, 0, 0));
            // Far from every rail, so that no limit slows it.
            Kinematics.PlaceArm(far ? table.Far : table.Near, -0.8, 1.5);
        }

        public override void Decide(Table table, Orders orders)
        {
            var turn = elbow ? (0.0, Action) : (Action, 0.0);
            (orders.Near, orders.Far) = far ? ((0.0, 0.0), turn) : (turn, (0.0, 0.0));
        }

        public override void Stepped(Table table) => firstSpeed ??= Speed(table);

        public override void Conclude(Table table)
        {
            Side side = far ? table.Far : table.Near;
            double expected = Action * Spec.JointTopSpeed * Degrees;
            Expect("The speed in degrees/s", Speed(table), expected, 0.05 * expected,
                "See the units and damping of the drive in Arm.cs.");
            // A weak drive gets there too, but late enough to spoil a model's shots.
            Expect("The speed after one physics step", firstSpeed ?? 0, expected, 0.05 * expected,
                "The drive is weak: see its damping in Arm.cs.");
            var (x, y) = findMallet(side);
            Expect("The mallet's distance from where its angles put it",
                Geometry.Length(x - side.X, y - side.Y), 0, 0.05, "See the joints' anchors in the prefab.");
        }

        double Speed(Table table)
        {
            Side side = far ? table.Far : table.Near;
            return (elbow ? side.ElbowSpeed : side.ShoulderSpeed) * Degrees;
        }
    }
}
