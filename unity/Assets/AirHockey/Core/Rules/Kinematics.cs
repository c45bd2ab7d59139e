using System;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>Where an arm's joints put its mallet, and the reverse.</summary>
    public static class Kinematics
    {
        /// <summary>The angles that put the mallet at a place in the side's own frame.</summary>
        public static (double shoulder, double elbow) JointAngles(double x, double y)
        {
            double reach = Geometry.Length(x + HalfLength, y) / OuterReach;
            double halfElbow = Math.Acos(Math.Min(reach, 1));
            return (Math.Atan2(y, x + HalfLength) - halfElbow, 2 * halfElbow);
        }

        public static (double vx, double vy) MalletVelocity(
            Side side, double shoulderSpeed, double elbowSpeed)
        {
            double foreSpeed = shoulderSpeed + elbowSpeed;
            return (
                -LinkLength * (side.UpperY * shoulderSpeed + side.ForeY * foreSpeed),
                LinkLength * (side.UpperX * shoulderSpeed + side.ForeX * foreSpeed));
        }

        /// <summary>Sets the angles, and all that follows from them and the joint speeds.</summary>
        public static void PlaceArm(Side side, double shoulder, double elbow)
        {
            (side.Shoulder, side.Elbow) = (shoulder, elbow);
            (side.UpperX, side.UpperY) = (Math.Cos(shoulder), Math.Sin(shoulder));
            (side.ForeX, side.ForeY) = (Math.Cos(shoulder + elbow), Math.Sin(shoulder + elbow));
            side.X = LinkLength * (side.UpperX + side.ForeX) - HalfLength;
            side.Y = LinkLength * (side.UpperY + side.ForeY);
            (side.Vx, side.Vy) = MalletVelocity(side, side.ShoulderSpeed, side.ElbowSpeed);
        }
    }
}
