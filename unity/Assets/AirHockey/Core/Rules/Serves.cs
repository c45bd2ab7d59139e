using System;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>How episodes and rallies start.</summary>
    public static class Serves
    {
        /// <summary>
        /// The episode that follows on the same table. Even and odd episodes must alternate, since the
        /// serve goes by them. So where the number of tables is even, neighbours trade places in each round.
        /// </summary>
        public static long NextNumber(long number, int tables) => (number + tables) ^ (1 - tables % 2);

        /// <summary>All that is drawn here depends on the seed and the number alone.</summary>
        /// <param name="seed">Used unless the settings hold an evaluation seed.</param>
        /// <param name="far">The far side's control, in place of one drawn from the settings.</param>
        /// <param name="signRule">
        /// ML-Agents' self-play reads the winner from the last reward's sign. With this, the last
        /// decision of an episode between two agents pays for goals alone.
        /// </param>
        public static void StartEpisode(
            Table table, GameSettings settings, long number, int seed = 0, Control? far = null,
            bool signRule = false)
        {
            // Training keys are even and evaluation keys odd, so no trial is ever trained on.
            long key = settings.Evaluating ? 2 * (long)settings["evaluation_seed"] + 1 : 2L * seed;
            RandomStream random = table.Random;
            table.Number = number;
            random.State = RandomStream.Scramble(
                unchecked(RandomStream.Scramble((ulong)key) + (ulong)number));
            table.Kind = (Kind)random.Choose(settings.TrialShares());
            Control drawn = OpponentControls[random.Choose(settings.OpponentShares())];
            bool alone = table.Kind == Kind.Shots || table.Kind == Kind.Fired;
            bool oneMore = random.Uniform(0, 1) < settings["action_delay"];
            table.ActionDelay = (int)settings["action_delay_decisions"] + (oneMore ? 1 : 0);
            table.SensingDelay = (int)settings["sensing_delay"];
            table.SensingNoise = settings["sensing_noise"];
            table.SensingVelocityNoise = settings["sensing_velocity_noise"];
            table.RestitutionScale = settings["restitution_scale"];
            table.DriveScale = settings["drive_scale"];
            settings.RewardWeights().CopyTo(table.Weights, 0);
            table.Ending = Ending.Playing;
            table.Decisions = 0;
            table.DecisionLimit =
                table.Kind == Kind.Game ? GameDecisions : (int)settings["episode_decisions"];
            Seat(table.Near, Control.Arm, random.NextBits());
            Seat(table.Far, alone ? Control.Absent : far ?? drawn, random.NextBits());
            table.SignRule = signRule && table.Far.Control == Control.Arm;

            bool inTurn = table.Kind == Kind.Points || table.Kind == Kind.Game;
            bool farServes = inTurn ? number % 2 == 1 : table.Kind != Kind.Attack;
            Serve(table, farServes ? table.Far : table.Near);
            if (table.Kind == Kind.Shots)
                ShootAtGoal(table);
            else if (table.Kind == Kind.Fired)
            {
                double speed = PlaceShot(table);
                double angle = random.Uniform(-FiredSpread, FiredSpread);
                (table.PuckVx, table.PuckVy) = (-speed * Math.Cos(angle), speed * Math.Sin(angle));
            }
        }

        /// <summary>Sends both mallets home, and lays the puck in front of the server.</summary>
        public static void Serve(Table table, Side server)
        {
            Rest(table.Near);
            Rest(table.Far);
            table.PuckX = server.Facing * table.Random.Uniform(-7, -4.5);
            table.PuckY = server.Facing * table.Random.Uniform(-3, 3);
            table.PuckVx = table.PuckVy = 0;
            table.Half = -server.Facing;
            table.RallyDecisions = table.HalfDecisions = table.Crossings = 0;
        }

        static void Seat(Side side, Control control, ulong seed)
        {
            side.Control = control;
            side.TopSpeed = Scripted.TopSpeed(control);
            side.Random.State = side.Seed = seed;
            side.Score = side.Faults = 0;
            side.ActionChange = 0;
            side.Touched = side.Sent = side.Received = side.Scored = false;
            Array.Clear(side.Returns, 0, side.Returns.Length);
        }

        static void Rest(Side side)
        {
            side.ShoulderSpeed = side.ElbowSpeed = side.ShoulderDrive = side.ElbowDrive = 0;
            side.ShoulderAction = side.ElbowAction = 0;
            side.LastShoulderAction = side.LastElbowAction = 0;
            side.ShoulderCommand = side.ElbowCommand = 0;
            side.Effort = 1;
            var (shoulder, elbow) = Kinematics.JointAngles(HomeX, 0);
            Kinematics.PlaceArm(side, shoulder, elbow);
            side.X = side.LastX = side.TargetX = HomeX;
            side.Y = side.LastY = side.TargetY = 0;
            side.EarlierTouch = side.ShotSeen = false;
            side.Timer = side.Aim = 0;
            side.GuardError = side.AimOffset = 0;
        }

        /// <summary>Puts the puck in the far half, and draws its speed.</summary>
        static double PlaceShot(Table table)
        {
            table.PuckX = table.Random.Uniform(1, 6);
            table.PuckY = table.Random.Uniform(-5, 5);
            return table.Random.Uniform(10, 40);
        }

        /// <summary>Half the shots are direct and half bank once. All clear both posts.</summary>
        static void ShootAtGoal(Table table)
        {
            double speed = PlaceShot(table);
            double path = table.Random.Uniform(-2, 2);
            bool banks = Math.Abs(path) > 1;
            double run = PostX + table.PuckX;
            while (true)
            {
                double aim = table.Random.Uniform(-PostY, PostY);
                double rise =
                    banks ? Geometry.BankRise(table.PuckY, aim, Math.Sign(path)) : aim - table.PuckY;
                double distance = Geometry.Length(run, rise);
                (table.PuckVx, table.PuckVy) = (-speed * run / distance, speed * rise / distance);
                // A bounce comes up to one physics step late, which moves the arrival.
                double slack = banks ? Math.Abs(table.PuckVy) * PhysicsTime : 0;
                if ((PostY - Math.Abs(aim) - slack) * run / distance > PostRadius + PuckRadius)
                    return;
            }
        }
    }
}
