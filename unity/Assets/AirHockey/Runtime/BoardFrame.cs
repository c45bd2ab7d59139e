using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    /// <summary>
    /// Between the rules' plane and the world. The rules' x is a transform's x and their y is its z,
    /// so the table looks the same from above in both.
    /// </summary>
    static class BoardFrame
    {
        /// <summary>A place at the puck's height.</summary>
        public static Vector3 WorldPoint(this Transform frame, double x, double y) =>
            frame.TransformPoint(new Vector3((float)x, (float)Spec.PuckHeight, (float)y));

        public static Vector3 WorldVelocity(this Transform frame, double vx, double vy) =>
            frame.TransformDirection(new Vector3((float)vx, 0, (float)vy));

        public static (double x, double y) BoardPoint(this Transform frame, Vector3 point) =>
            Flat(frame.InverseTransformPoint(point));

        public static (double x, double y) BoardVelocity(this Transform frame, Vector3 velocity) =>
            Flat(frame.InverseTransformDirection(velocity));

        static (double x, double y) Flat(Vector3 local) => (local.x, local.z);
    }
}
