using System;
using static AirHockey.Core.Geometry;
using static AirHockey.Core.Limits;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>The scripted players. Each decides once per decision, in its own frame.</summary>
    public static class Scripted
    {
        public static double TopSpeed(Control control) => control switch
        {
            Control.Com => ComTopSpeed,
            Control.Keeper => KeeperTopSpeed,
            Control.Striker => StrikerTopSpeed,
            Control.Amateur => AmateurTopSpeed,
            _ => PointerTopSpeed,
        };

        public static void Play(Table table, Side side)
        {
            if (side.Control == Control.Com)
                Com(table, side);
            else if (side.Control == Control.Keeper || side.Control == Control.Striker)
                KeepGoal(table, side);
            else if (side.Control == Control.Amateur)
                Amateur.Play(table, side);
            else if (side.Control == Control.Random)
            {
                side.ShoulderAction = side.Random.Uniform(-1, 1);
                side.ElbowAction = side.Random.Uniform(-1, 1);
            }
        }

        static void Com(Table table, Side side)
        {
            var (x, y, _, _) = table.PuckSeenBy(side);
            if (side.Timer == 0 && x < 0 && Length(x - side.X, y - side.Y) <= ComRange)
                side.Timer = 2 * ComPhaseDecisions;
            if (side.Timer > ComPhaseDecisions)
                HeadFor(side, x, y);
            else
                HeadFor(side, HomeX, 0);
            side.Timer = Math.Max(side.Timer - 1, 0);
        }

        /// <summary>Where the puck would be now, going by what was seen one reaction time ago.</summary>
        static (double x, double y, double vx, double vy) BelievedPuck(Table table, Side side)
        {
            var now = table.PuckSeenBy(side);
            int age = Math.Min(table.RallyDecisions, ReactionDecisions);
            double[] seen = side.Seen;
            int slot = 4 * ((table.RallyDecisions - age) % ReactionDecisions);
            var (x, y, vx, vy) = age > 0 ? (seen[slot], seen[slot + 1], seen[slot + 2], seen[slot + 3]) : now;
            slot = 4 * (table.RallyDecisions % ReactionDecisions);
            (seen[slot], seen[slot + 1], seen[slot + 2], seen[slot + 3]) = now;
            (y, vy) = Coast(y, vy, age * DecisionTime);
            return (Clamp(x + vx * age * DecisionTime, -PuckMaxX, PuckMaxX), y, vx, vy);
        }

        /// <summary>Keeper and striker differ in top speed, and in where they send a slow puck.</summary>
        static void KeepGoal(Table table, Side side)
        {
            var (x, y, vx, vy) = BelievedPuck(table, side);
            if (vx < 0 && !side.ShotSeen)
                side.GuardError = GuardError * side.Random.Normal();
            side.ShotSeen = vx < 0;
            if (x < 0 && Length(vx, vy) < SlowShare * side.TopSpeed && PlayPuck(table, side))
                return;
            side.Aim = 0;
            double guardY = 0;
            if (side.ShotSeen) // Stand where the puck's edge will reach the goal line.
                guardY = Coast(y, vy, Math.Max((-PuckMaxX - x) / vx, 0)).y + side.GuardError;
            HeadFor(side, GuardX, Clamp(guardY, -GuardY, GuardY));
        }

        /// <summary>Goes for a slow puck, seen without delay. False if it is better left for now.</summary>
        static bool PlayPuck(Table table, Side side)
        {
            var (x, y, vx, vy) = table.PuckSeenBy(side);
            if (x >= 0 || Length(vx, vy) >= SlowShare * side.TopSpeed)
                return false;
            double run = 1, rise = 0;
            if (x < CrampedX)
            {
                if (Math.Abs(vx) > 1 || Math.Abs(vy) > 3)
                    return false;
                // Knock it away from the goal, off the end rail where there is one behind it.
                (run, rise) = (Math.Abs(y) > GoalHalfWidth + 0.5 ? -0.7 : 0, CopySign(1, y));
            }
            else if (side.Control == Control.Striker)
                (run, rise) = (HalfLength - x, Aim(side, table.Other(side), y));
            // The push that turns the puck's own velocity into one along (run, rise).
            double scale = (1 + MalletRestitution) * side.TopSpeed / Length(run, rise);
            double pushX = run * scale - vx, pushY = rise * scale - vy;
            double push = Length(pushX, pushY);
            Strike(side, x, y, vx, vy, pushX / push, pushY / push);
            return true;
        }

        /// <summary>
        /// The rise of a shot at the open side. Side.Aim holds that side, times one more than its banks.
        /// </summary>
        static double Aim(Side side, Side other, double y)
        {
            if (side.Aim == 0)
            {
                int openSide = other.Y + side.Random.Uniform(-0.3, 0.3) > 0 ? 1 : -1;
                double draw = side.Random.Uniform(0, 1);
                side.Aim = openSide * (draw < DirectShare ? 1 : draw < DirectShare + SingleBankShare ? 2 : 3);
                side.AimOffset = side.Random.Uniform(LeastBankAim, DirectAim);
            }
            double rail = Math.Sign(side.Aim);
            if (Math.Abs(side.Aim) == 1 && Math.Abs(y) <= BesideRail)
                return rail * DirectAim - y;
            if (Math.Abs(y) > BesideRail) // Only a bank off this rail leaves room for the run-up.
                rail = Math.Sign(y);
            if (Math.Abs(side.Aim) < 3)
                return BankRise(y, rail * side.AimOffset, rail);
            // Off one rail, then across the whole table and off the other.
            double second = BankRise(rail * PuckMaxY, rail * side.AimOffset, -rail);
            return rail * PuckMaxY - y - second / RailRestitution;
        }

        /// <summary>Circles the puck until behind it, then drives through it along (dx, dy).</summary>
        static void Strike(Side side, double x, double y, double vx, double vy, double dx, double dy)
        {
            double stride = side.TopSpeed * DecisionTime;
            var (startX, startY) = WithinReach(x - RunUp * dx, y - RunUp * dy);
            double behind = (x - side.X) * dx + (y - side.Y) * dy;
            double aside = (side.Y - y) * dx - (side.X - x) * dy;
            bool linedUp = 0 < behind && behind < RunUp + 0.1 && Math.Abs(aside) < 0.1;
            if (linedUp || Length(startX - side.X, startY - side.Y) < 0.1)
            {
                double time = Math.Max(behind - HitDistance, 0) / side.TopSpeed;
                HeadFor(side, x + vx * time, y + vy * time);
                return;
            }

            (x, y) = (x + vx * DecisionTime, Coast(y, vy, DecisionTime).y);
            double distance = Math.Max(Length(side.X - x, side.Y - y), RunUp);
            double bearing = Math.Atan2(aside, behind);
            // The mallet sees this much of the circle, and can go straight to any of it.
            double visible = Math.Max(Math.Acos(RunUp / distance), 0.8 * stride / RunUp);
            bearing -= Clamp(bearing, -visible, visible);
            double back = RunUp * Math.Cos(bearing), wide = RunUp * Math.Sin(bearing);
            HeadFor(side, x - back * dx - wide * dy, y - back * dy + wide * dx);
        }
    }
}
