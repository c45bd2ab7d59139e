using System;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>The puck's distance to what it can hit, and its path over an empty table.</summary>
    public static class Geometry
    {
        public static double Length(double x, double y) => Math.Sqrt(x * x + y * y);

        public static double Clamp(double value, double low, double high) =>
            Math.Min(Math.Max(value, low), high);

        public static (double x, double y) Shortened(double x, double y, double most)
        {
            if (x * x + y * y <= most * most)
                return (x, y);
            double scale = most / Length(x, y);
            return (x * scale, y * scale);
        }

        public static double CopySign(double size, double sign) =>
            BitConverter.DoubleToInt64Bits(sign) < 0 ? -Math.Abs(size) : Math.Abs(size);

        /// <summary>Whether the side's mallet touches a puck at this place on the board.</summary>
        public static bool IsTouching(Side side, double puckX, double puckY)
        {
            double dx = side.Facing * puckX - side.X, dy = side.Facing * puckY - side.Y;
            const double reach = HitDistance + ContactGap;
            return dx * dx + dy * dy < reach * reach && side.Control != Control.Absent;
        }

        /// <summary>The gap to the nearest end rail or post, and the normal towards the puck.</summary>
        public static (double gap, double nx, double ny) EndRailGap(double x, double y)
        {
            double dx = Math.Max(PostX - Math.Abs(x), 1e-9), dy = Math.Max(PostY - Math.Abs(y), 0);
            double distance = Length(dx, dy);
            double gap = distance - PostRadius - PuckRadius;
            return (gap, -CopySign(dx / distance, x), -CopySign(dy / distance, y));
        }

        /// <summary>A free puck's y and vy after some time, side-rail bounces included.</summary>
        public static (double y, double vy) Coast(double y, double vy, double time)
        {
            for (int bounce = 0; bounce < 8; bounce++) // A path with more is too slow to matter.
            {
                double end = y + vy * time;
                if (Math.Abs(end) <= PuckMaxY || vy == 0)
                    return (end, vy);
                double rail = CopySign(PuckMaxY, vy);
                time -= (rail - y) / vy;
                (y, vy) = (rail, -RailRestitution * vy);
            }
            return (y, vy);
        }

        /// <summary>How far along y to aim so as to arrive at toY off the rail on side 1 or -1.</summary>
        public static double BankRise(double fromY, double toY, double rail) =>
            rail * (PuckMaxY - rail * fromY + (PuckMaxY - rail * toY) / RailRestitution);
    }
}
