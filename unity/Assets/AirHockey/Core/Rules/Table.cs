namespace AirHockey.Core
{
    /// <summary>The whole state of one table. The twin of Table in sim/state.py.</summary>
    public sealed class Table
    {
        // The puck, in the board frame, and its place before this physics step.
        public double PuckX, PuckY, PuckVx, PuckVy, LastPuckX, LastPuckY;

        /// <summary>Of the episode: with the seed, it fixes every random draw.</summary>
        public long Number;
        public Kind Kind;
        public Ending Ending;
        public int Decisions, DecisionLimit, RallyDecisions;
        /// <summary>-1 while the puck is in the near half, else 1.</summary>
        public double Half;
        public int HalfDecisions, Crossings;

        public double RestitutionScale = 1, DriveScale = 1;
        // In decisions.
        public int ActionDelay, SensingDelay;
        public double SensingNoise, SensingVelocityNoise;
        public readonly double[] Weights = new double[Spec.RewardNames.Length];
        /// <summary>The last decision pays for goals alone.</summary>
        public bool SignRule;
        public readonly RandomStream Random = new RandomStream();

        public readonly Side Near = new Side { Facing = 1 };
        public readonly Side Far = new Side { Facing = -1 };

        public Side Other(Side side) => side == Near ? Far : Near;

        /// <summary>Only this side's mallet can touch the puck: neither reaches the centre.</summary>
        public Side SideWithPuck => PuckX < 0 ? Near : Far;

        /// <summary>A goal stops the physics for the rest of its decision.</summary>
        public bool InPlay => !(Near.Scored || Far.Scored);

        public (double x, double y, double vx, double vy) PuckSeenBy(Side side) =>
            (side.Facing * PuckX, side.Facing * PuckY, side.Facing * PuckVx, side.Facing * PuckVy);
    }
}
