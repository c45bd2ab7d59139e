// Written from the Python package by `airhockey unity sync`. Make changes there.
namespace AirHockey.Core
{
    public enum Control
    {
        Arm,
        Idle,
        Random,
        Com,
        Keeper,
        Striker,
        Absent,
        Pointer,
        Amateur,
    }

    public enum Kind
    {
        Attack,
        Defence,
        Shots,
        Points,
        Fired,
        Game,
    }

    public enum Ending
    {
        Playing,
        Goal,
        Returned,
        TimeUp,
    }

    public enum Observation
    {
        ElbowX,
        ElbowY,
        ElbowAngle,
        ShoulderSpeed,
        ElbowSpeed,
        PuckX,
        PuckY,
        PuckVx,
        PuckVy,
        MalletX,
        MalletY,
        MalletVx,
        MalletVy,
        OpponentX,
        OpponentY,
        OpponentVx,
        OpponentVy,
        ShoulderAction,
        ElbowAction,
        MalletToPuckX,
        MalletToPuckY,
        ShoulderAngle,
    }

    public enum Reward
    {
        ActionChange,
        PuckSpeed,
        Goal,
        Crease,
        Concede,
        Approach,
        Touch,
        Shot,
        OnTarget,
        Returned,
        OwnHalf,
    }

    public static class Spec
    {
        public const double HalfLength = 11;
        public const double HalfWidth = 6;
        public const double GoalHalfWidth = 2;
        public const double PostRadius = 0.2;
        public const double PostX = 11.2;
        public const double PostY = 2.2;
        public const double CreaseRadius = 3;
        public const double PuckRadius = 0.4;
        public const double PuckHeight = 0.2;
        public const double PuckMass = 0.01;
        public const double PuckTopSpeed = 40;
        public const double RailRestitution = 0.9;
        public const double MalletRestitution = 0.7;
        public const double MalletRadius = 0.6;
        public const double HomeX = -9;
        public const double PointerTopSpeed = 60;
        public const double LinkLength = 5;
        public const double LinkMass = 1;
        public const double ElbowLimit = 2.94960643587042;
        public const double JointTopSpeed = 6.28318530717959;
        public const double DriveDamping = 500000;
        public const double BrakingTime = 0.0075;
        public const double OuterReach = 10;
        public const double InnerReach = 0.958457525202241;
        public const double ContactOffset = 0.01;
        public const double BounceThreshold = 0.01;
        public const double MaxDepenetrationSpeed = 1000;
        public const int SolverIterations = 32;
        public const double PhysxLimitMargin = 0.0872664625997165;
        public const double PhysxDriveDamping = 28647889.7565412;
        public const double DecisionTime = 0.02;
        public const int PhysicsSteps = 4;
        public const double PhysicsTime = 0.005;
        public const int EpisodeDecisions = 600;
        public const int MaxDelayDecisions = 25;
        public const int WinningScore = 7;
        public const int FaultsPerGoal = 3;
        public const int StallDecisions = 350;
        public const int GameDecisions = 15000;
        public const int ActionSize = 2;
        public const double PositionScale = 10;
        public const double VelocityScale = 40;
        public const double ObservationBound = 5;
        public const int ObservationSize = 22;
        public const int PaperObservationSize = 9;
        public const int MaxEvaluationSeed = 16777216;
        public const int ReactionDecisions = 5;
        public const int HistorySlots = 27;
        public const int SightSize = 8;
        public const double PuckMaxX = 10.6;
        public const double PuckMaxY = 5.6;
        public const double HitDistance = 1;
        public const double ContactGap = 0.02;
        public const double MalletMinX = -10.4;
        public const double MalletMaxY = 5.4;
        public const double LeastRailBounce = 0.5;
        public const double FiredSpread = 1.0471975511966;
        public const double FarthestSensed = 39;
        public const double FastestSensed = 200;
        public const double AmateurTopSpeed = 35;
        public const double ComTopSpeed = 20;
        public const double ComRange = 6;
        public const int ComPhaseDecisions = 25;
        public const double KeeperTopSpeed = 15;
        public const double GuardX = -10.4;
        public const double GuardY = 1.6;
        public const double GuardError = 0.3;
        public const double SlowShare = 0.7;
        public const double RunUp = 1.4;
        public const double CrampedX = -9;
        public const double StrikerTopSpeed = 40;
        public const double DirectShare = 0.05;
        public const double SingleBankShare = 0.3;
        public const double DirectAim = 1.4;
        public const double LeastBankAim = -1;
        public const double BesideRail = 4.8;
        public const int LeastReaction = 10;
        public const int MostReaction = 15;
        public const double LeastStance = -9.6;
        public const double MostStance = -7;
        public const double LeastHandShare = 0.6;
        public const double LeastAcceleration = 120;
        public const double MostAcceleration = 260;
        public const double LeastSpeedError = 0.05;
        public const double MostSpeedError = 0.15;
        public const double LeastAngleError = 0.0174532925199433;
        public const double MostAngleError = 0.0698131700797732;
        public const double LeastAimError = 0.0349065850398866;
        public const double MostAimError = 0.10471975511966;
        public const double GuardWidth = 2;
        public const double PlayableSpeed = 9;
        public const double BankShare = 0.4;
        public const double Backswing = 2;
        public const double SwingTolerance = 0.2;
        public const int SwingDecisions = 9;
        public const double CorneredX = -8.8;
        public const string UserPrefix = "user_";

        public static readonly string[] OpponentNames =
        {
            "self",
            "idle",
            "random",
            "com",
            "keeper",
            "striker",
            "amateur",
            "none",
        };

        public static readonly string[] KindNames =
        {
            "attack",
            "defence",
            "shots",
            "points",
            "fired",
            "game",
        };

        public static readonly string[] RewardNames =
        {
            "action_change",
            "puck_speed",
            "goal",
            "crease",
            "concede",
            "approach",
            "touch",
            "shot",
            "on_target",
            "returned",
            "own_half",
        };

        public static readonly string[] TrialSettings =
        {
            "episode_decisions",
            "restitution_scale",
            "drive_scale",
            "action_delay",
            "action_delay_decisions",
            "sensing_delay",
            "sensing_noise",
            "sensing_velocity_noise",
        };

        public static readonly Control[] OpponentControls =
        {
            Control.Arm,
            Control.Idle,
            Control.Random,
            Control.Com,
            Control.Keeper,
            Control.Striker,
            Control.Amateur,
            Control.Absent,
        };

        public static readonly System.Collections.Generic.Dictionary<string, (double standard, double low, double high, bool whole)>
            Settings = new()
        {
            ["opponent_self"] = (0, 0, 1000000, false),
            ["opponent_idle"] = (0, 0, 1000000, false),
            ["opponent_random"] = (0, 0, 1000000, false),
            ["opponent_com"] = (0, 0, 1000000, false),
            ["opponent_keeper"] = (0, 0, 1000000, false),
            ["opponent_striker"] = (0, 0, 1000000, false),
            ["opponent_amateur"] = (0, 0, 1000000, false),
            ["opponent_none"] = (0, 0, 1000000, false),
            ["trial_attack"] = (0, 0, 1000000, false),
            ["trial_defence"] = (0, 0, 1000000, false),
            ["trial_shots"] = (0, 0, 1000000, false),
            ["trial_points"] = (0, 0, 1000000, false),
            ["trial_fired"] = (0, 0, 1000000, false),
            ["trial_game"] = (0, 0, 1000000, false),
            ["reward_action_change"] = (0.02, -1000000, 1000000, false),
            ["reward_puck_speed"] = (0, -1000000, 1000000, false),
            ["reward_goal"] = (20, -1000000, 1000000, false),
            ["reward_crease"] = (0, -1000000, 1000000, false),
            ["reward_concede"] = (0, -1000000, 1000000, false),
            ["reward_approach"] = (0.2, -1000000, 1000000, false),
            ["reward_touch"] = (0.5, -1000000, 1000000, false),
            ["reward_shot"] = (1, -1000000, 1000000, false),
            ["reward_on_target"] = (2, -1000000, 1000000, false),
            ["reward_returned"] = (0, -1000000, 1000000, false),
            ["reward_own_half"] = (0.02, -1000000, 1000000, false),
            ["episode_decisions"] = (600, 1, 600, true),
            ["restitution_scale"] = (1, 0.5, 1.11, false),
            ["drive_scale"] = (1, 0.5, 1.5, false),
            ["action_delay"] = (0, 0, 1, false),
            ["action_delay_decisions"] = (0, 0, 25, true),
            ["sensing_delay"] = (0, 0, 25, true),
            ["sensing_noise"] = (0, 0, 5, false),
            ["sensing_velocity_noise"] = (0, 0, 40, false),
            ["evaluation_seed"] = (-1, -1, 16777216, true),
            ["evaluation_frames"] = (0, 0, 1, true),
        };
    }
}
