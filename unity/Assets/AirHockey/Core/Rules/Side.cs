namespace AirHockey.Core
{
    /// <summary>One end of the table, in its own frame. The twin of Side in sim/state.py.</summary>
    public sealed class Side
    {
        /// <summary>1 near, -1 far: multiplies a vector between this frame and the board's.</summary>
        public double Facing;
        public Control Control;

        // The mallet.
        public double X, Y, Vx, Vy;

        public double Shoulder, Elbow, ShoulderSpeed, ElbowSpeed;
        // Unit vectors along the links.
        public double UpperX, UpperY, ForeX, ForeY;

        public double ShoulderAction, ElbowAction, LastShoulderAction, LastElbowAction;
        // The action that is being carried out, after any delay.
        public double ShoulderCommand, ElbowCommand;
        // This physics step's target speeds, after the limits.
        public double ShoulderDrive, ElbowDrive;

        // Where a free mallet is heading.
        public double TargetX, TargetY, TopSpeed;
        /// <summary>The share of its top speed at which it moves.</summary>
        public double Effort = 1;

        // What happened during this decision.
        public double LastX, LastY;
        public bool Touched, Sent, Received, Scored;

        /// <summary>On this visit of the puck to this half, before this decision.</summary>
        public bool EarlierTouch;
        public int Score, Faults;
        /// <summary>The episode's weighted rewards so far, indexed by Reward.</summary>
        public readonly double[] Returns = new double[Spec.RewardNames.Length];
        /// <summary>The lengths of the episode's changes of action, added up.</summary>
        public double ActionChange;

        // The memory of scripted players.
        public int Timer, Aim;
        public bool ShotSeen;
        public double GuardError, AimOffset;
        public readonly RandomStream Random = new RandomStream();
        public readonly double[] Seen = new double[Spec.ReactionDecisions * 4];
        public readonly Person Person = new Person();

        // For the noise in an arm's senses.
        public ulong Seed;
        public readonly RandomStream Noise = new RandomStream();

        public readonly History History = new History();

        public bool IsArm => Control <= Control.Random;
    }

    /// <summary>The traits that the amateur drew for this episode, and how it misjudges the present shot.</summary>
    public sealed class Person
    {
        /// <summary>In decisions.</summary>
        public int Reaction;
        public double Stance, HandShare, Acceleration, SpeedError, AngleError, AimError;
        public double SpeedFactor, Turn;
    }

    /// <summary>A side's latest decisions, each in the slot of its RallyDecisions, round and round.</summary>
    public sealed class History
    {
        public readonly double[] Sights = new double[Spec.HistorySlots * Spec.SightSize];
        public readonly double[] Actions = new double[Spec.HistorySlots * Spec.ActionSize];
    }
}
