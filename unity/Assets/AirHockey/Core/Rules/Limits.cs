using System;
using static AirHockey.Core.Geometry;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>The rules that bound motion, applied around each physics step.</summary>
    public static class Limits
    {
        /// <summary>Sets an arm's drive targets, or a free mallet's velocity.</summary>
        public static void Steer(Table table, Side side)
        {
            if (side.IsArm)
                SteerArm(side, side.ShoulderCommand, side.ElbowCommand, table.DriveScale);
            else
                SteerFreeMallet(side);
        }

        /// <summary>A place near (x, y), in a side's own frame, that an arm could reach.</summary>
        public static (double x, double y) WithinReach(double x, double y)
        {
            (x, y) = (Math.Max(x, MalletMinX), Clamp(y, -MalletMaxY, MalletMaxY));
            double distance = Length(x + HalfLength, y);
            if (InnerReach <= distance && distance <= OuterReach)
                return (x, y);
            double scale = Clamp(distance, InnerReach, OuterReach) / distance;
            return ((x + HalfLength) * scale - HalfLength, y * scale);
        }

        public static void HeadFor(Side side, double x, double y) =>
            (side.TargetX, side.TargetY) = WithinReach(x, y);

        /// <summary>Holds the puck to its top speed, and inside the rails.</summary>
        public static void ConfinePuck(Table table)
        {
            double x = table.PuckX, y = table.PuckY;
            double dx = x - table.LastPuckX, dy = y - table.LastPuckY;
            const double usualStride = PuckTopSpeed * PhysicsTime;
            if (dx * dx + dy * dy > usualStride * usualStride + 1e-9)
            {
                double stride = TopSpeed(table, table.LastPuckX, table.LastPuckY) * PhysicsTime;
                (dx, dy) = Shortened(dx, dy, stride);
                (x, y) = (table.LastPuckX + dx, table.LastPuckY + dy);
            }

            // The puck keeps its velocity, so the engine bounces it on the next step.
            y = Clamp(y, -PuckMaxY, PuckMaxY);
            if (Math.Abs(x) > PuckMaxX)
            {
                var (gap, nx, ny) = EndRailGap(x, y);
                if (gap < 0)
                    (x, y) = (x - gap * nx, y - gap * ny);
            }
            (table.PuckX, table.PuckY) = (x, y);

            table.PuckVy = OffRail(y, table.PuckVy, PuckMaxY);
            if (Math.Abs(y) > PostY)
                table.PuckVx = OffRail(x, table.PuckVx, PuckMaxX);
            double vx = table.PuckVx, vy = table.PuckVy;
            if (vx * vx + vy * vy > PuckTopSpeed * PuckTopSpeed + 1e-9)
                (table.PuckVx, table.PuckVy) = Shortened(vx, vy, TopSpeed(table, x, y));
        }

        static void SteerArm(Side side, double shoulderAction, double elbowAction, double scale)
        {
            double top = JointTopSpeed * scale;
            double least = -side.Elbow / BrakingTime, most = (ElbowLimit - side.Elbow) / BrakingTime;
            double shoulder = shoulderAction * top, elbow = Clamp(elbowAction * top, least, most);
            var (vx, vy) = Kinematics.MalletVelocity(side, shoulder, elbow);
            double keptVx = Math.Max(vx, (MalletMinX - side.X) / BrakingTime);
            double keptVy = Clamp(
                vy, (-MalletMaxY - side.Y) / BrakingTime, (MalletMaxY - side.Y) / BrakingTime);
            if (keptVx != vx || keptVy != vy)
                (shoulder, elbow) = JointSpeeds(side, keptVx, keptVy, top, least, most);
            (side.ShoulderDrive, side.ElbowDrive) = (shoulder, elbow);
        }

        /// <summary>Speeds that move the mallet along (vx, vy), slowed to what the joints can do.</summary>
        static (double shoulder, double elbow) JointSpeeds(
            Side side, double vx, double vy, double top, double least, double most)
        {
            // A straight arm would need infinite speeds: the floor on the sine keeps their direction.
            double sin = Math.Max(side.UpperX * side.ForeY - side.UpperY * side.ForeX, 1e-4);
            double shoulder = (side.ForeX * vx + side.ForeY * vy) / (LinkLength * sin);
            double elbow = -(side.UpperX * vx + side.UpperY * vy) / (LinkLength * sin) - shoulder;
            double share = top / Math.Max(Math.Max(Math.Abs(shoulder), Math.Abs(elbow)), top);
            if (elbow * share < Math.Min(least, 0))
                share = Math.Min(least, 0) / elbow;
            else if (elbow * share > Math.Max(most, 0))
                share = Math.Max(most, 0) / elbow;
            return (shoulder * share, elbow * share);
        }

        static void SteerFreeMallet(Side side)
        {
            double stride = side.Effort * side.TopSpeed * PhysicsTime;
            var (dx, dy) = Shortened(side.TargetX - side.X, side.TargetY - side.Y, stride);
            if (side.X + dx < InnerReach - HalfLength) // The straight way may cross the arm's base.
            {
                var (x, y) = WithinReach(side.X + dx, side.Y + dy);
                (dx, dy) = Shortened(x - side.X, y - side.Y, stride);
            }
            (side.Vx, side.Vy) = (dx / PhysicsTime, dy / PhysicsTime);
        }

        /// <summary>A pinch can leave the puck running along a rail, out of every mallet's way.</summary>
        static double OffRail(double place, double speed, double limit)
        {
            bool clings = Math.Abs(place) > limit - ContactGap && Math.Abs(speed) < LeastRailBounce;
            return clings ? -CopySign(LeastRailBounce, place) : speed;
        }

        static double TopSpeed(Table table, double x, double y)
        {
            Side side = table.SideWithPuck;
            bool pushed = IsTouching(side, x, y);
            return pushed ? Math.Max(PuckTopSpeed, Length(side.Vx, side.Vy)) : PuckTopSpeed;
        }
    }
}
