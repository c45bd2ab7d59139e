using System;
using static AirHockey.Core.Geometry;
using static AirHockey.Core.Limits;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>A model of a casual player, fitted to no one's data. It plays in its own frame.</summary>
    public static class Amateur
    {
        public static void Play(Table table, Side side)
        {
            Person person = side.Person;
            if (table.Decisions == 0)
                DrawTraits(person, side.Random);
            var (x, y, vx, vy) = JudgedPuck(table, side);
            side.Timer = Math.Max(side.Timer - 1, 0);
            // After a swing, it goes back on guard until it has seen what the swing did.
            if (side.Timer > person.Reaction)
                Swing(side, x, y, vx, vy);
            else if (side.Timer == 0 && x < 0 && Length(vx, vy) < PlayableSpeed)
                LineUp(side, x, y, vx, vy);
            else
            {
                side.Aim = 0;
                double arrival = vx < 0 ? Coast(y, vy, Math.Max((person.Stance - x) / vx, 0)).y : 0;
                ReachFor(side, person.Stance, Clamp(arrival, -GuardWidth, GuardWidth), 0, 0);
            }
        }

        static void DrawTraits(Person person, RandomStream random)
        {
            person.Reaction = (int)random.Uniform(LeastReaction, MostReaction + 1);
            person.Stance = random.Uniform(LeastStance, MostStance);
            person.HandShare = random.Uniform(LeastHandShare, 1);
            person.Acceleration = random.Uniform(LeastAcceleration, MostAcceleration);
            person.SpeedError = random.Uniform(LeastSpeedError, MostSpeedError);
            person.AngleError = random.Uniform(LeastAngleError, MostAngleError);
            person.AimError = random.Uniform(LeastAimError, MostAimError);
        }

        /// <summary>Where it takes the puck to be now. It judges afresh each time that the puck turns back.</summary>
        static (double x, double y, double vx, double vy) JudgedPuck(Table table, Side side)
        {
            Person person = side.Person;
            Delays.RememberSight(table, side);
            var (x, y, vx, vy) = Delays.LateSight(table, side, person.Reaction).puck;
            if (table.RallyDecisions == 0 || (vx < 0) != side.ShotSeen)
            {
                person.SpeedFactor = 1 + person.SpeedError * side.Random.Normal();
                person.Turn = person.AngleError * side.Random.Normal();
            }
            side.ShotSeen = vx < 0;
            (vx, vy) = Turned(vx * person.SpeedFactor, vy * person.SpeedFactor, person.Turn);
            double age = Math.Min(table.RallyDecisions, person.Reaction) * DecisionTime;
            (y, vy) = Coast(y, vy, age);
            return (Clamp(x + vx * age, -PuckMaxX, PuckMaxX), y, vx, vy);
        }

        /// <summary>Gets behind the puck, by way of its side if need be, and then begins a swing.</summary>
        static void LineUp(Side side, double x, double y, double vx, double vy)
        {
            var (dx, dy) = ShotDirection(side, x, y);
            var (startX, startY) = WithinReach(x - Backswing * dx, y - Backswing * dy);
            double behind = (x - side.X) * dx + (y - side.Y) * dy;
            double aside = (side.Y - y) * dx - (side.X - x) * dy;
            bool linedUp =
                HitDistance < behind && behind < Backswing + SwingTolerance && Math.Abs(aside) < SwingTolerance;
            if (linedUp || Length(startX - side.X, startY - side.Y) < SwingTolerance)
            {
                // A hand that has been slowed needs longer to reach the puck.
                int swing = (int)Math.Round(SwingDecisions * AmateurTopSpeed / side.TopSpeed);
                side.Timer = swing + side.Person.Reaction;
                Swing(side, x, y, vx, vy);
            }
            else if (behind < 0)
            {
                double wide = CopySign(Backswing, aside);
                ReachFor(side, x - dx - wide * dy, y - dy + wide * dx, vx, vy);
            }
            else
                ReachFor(side, startX, startY, vx, vy);
        }

        /// <summary>A unit vector. For each shot it draws a rail (1 or -1, or 2 for none) and an error.</summary>
        static (double x, double y) ShotDirection(Side side, double x, double y)
        {
            if (side.Aim == 0)
            {
                double draw = side.Random.Uniform(-1, 1);
                side.Aim = Math.Abs(draw) > BankShare ? 2 : draw > 0 ? 1 : -1;
                side.AimOffset = side.Person.AimError * side.Random.Normal();
            }
            double run = HalfLength - x, rise = side.Aim == 2 ? -y : BankRise(y, 0, side.Aim);
            if (x < CorneredX) // Knock it away from the goal, off the end rail where there is one.
                (run, rise) = (Math.Abs(y) > GoalHalfWidth + 0.5 ? -0.7 : 0, CopySign(1, y));
            double distance = Length(run, rise);
            return Turned(run / distance, rise / distance, side.AimOffset);
        }

        /// <summary>Drives through the puck, and follows through once it is reached.</summary>
        static void Swing(Side side, double x, double y, double vx, double vy)
        {
            double dx = x - side.X, dy = y - side.Y;
            double distance = Length(dx, dy);
            if (distance < HitDistance)
            {
                side.Timer = Math.Min(side.Timer, side.Person.Reaction + 1);
                MoveHand(side, side.Vx, side.Vy);
            }
            else
            {
                double scale = side.TopSpeed / distance;
                MoveHand(side, vx + dx * scale, vy + dy * scale);
            }
        }

        /// <summary>Makes for a place that moves at (vx, vy), and brakes in time to stay with it.</summary>
        static void ReachFor(Side side, double x, double y, double vx, double vy)
        {
            (x, y) = WithinReach(x, y);
            double dx = x - side.X, dy = y - side.Y;
            double distance = Math.Max(Length(dx, dy), 1e-9);
            double speed = Math.Min(Math.Sqrt(side.Person.Acceleration * distance), distance / DecisionTime);
            MoveHand(side, vx + dx * speed / distance, vy + dy * speed / distance);
        }

        /// <summary>For this decision, moves as nearly at (vx, vy) as the hand's speed and inertia allow.</summary>
        static void MoveHand(Side side, double vx, double vy)
        {
            Person person = side.Person;
            (vx, vy) = Shortened(vx, vy, person.HandShare * side.TopSpeed);
            var (pushX, pushY) = Shortened(vx - side.Vx, vy - side.Vy, person.Acceleration * DecisionTime);
            (vx, vy) = (side.Vx + pushX, side.Vy + pushY);
            side.Effort = Length(vx, vy) / side.TopSpeed;
            HeadFor(side, side.X + vx * DecisionTime, side.Y + vy * DecisionTime);
        }

        static (double x, double y) Turned(double x, double y, double angle)
        {
            double cos = Math.Cos(angle), sin = Math.Sin(angle);
            return (x * cos - y * sin, x * sin + y * cos);
        }
    }
}
