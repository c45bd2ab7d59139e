namespace AirHockey.Core
{
    /// <summary>The puck meets one thing, and leaves it at the velocity that the rules give.</summary>
    public sealed class BounceCheck : Check
    {
        const int Decisions = 10;

        readonly Control far;
        readonly (double x, double y, double vx, double vy) puck;
        readonly (double vx, double vy) exit;
        readonly string cause;

        public BounceCheck(
            string name, Control far, (double, double, double, double) puck, (double, double) exit, string cause)
            : base(name) => (this.far, this.puck, this.exit, this.cause) = (far, puck, exit, cause);

        public override void Start(Table table, int episode) => Stage(table, far, Decisions, puck);

        public override void Conclude(Table table)
        {
            double tolerance = 0.05 * Geometry.Length(exit.vx, exit.vy);
            Expect("The puck's speed along the table", table.PuckVx, exit.vx, tolerance, cause);
            Expect("The puck's speed across the table", table.PuckVy, exit.vy, tolerance, cause);
        }
    }
}
