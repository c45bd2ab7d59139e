using System;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>What each side sees of the table.</summary>
    public static class Observations
    {
        /// <summary>Fills values, which is indexed by Observation.</summary>
        public static void Observe(Table table, Side side, float[] values)
        {
            void Set(Observation name, double value) => values[(int)name] = (float)value;

            var ((x, y, vx, vy), other) = Senses.Sense(table, side);
            Set(Observation.ElbowX, side.UpperX * LinkLength / PositionScale);
            Set(Observation.ElbowY, side.UpperY * LinkLength / PositionScale);
            Set(Observation.ElbowAngle, side.Elbow / Math.PI);
            Set(Observation.ShoulderSpeed, side.ShoulderSpeed / JointTopSpeed);
            Set(Observation.ElbowSpeed, side.ElbowSpeed / JointTopSpeed);
            Set(Observation.PuckX, (x + HalfLength) / PositionScale);
            Set(Observation.PuckY, y / PositionScale);
            Set(Observation.PuckVx, vx / VelocityScale);
            Set(Observation.PuckVy, vy / VelocityScale);
            Set(Observation.MalletX, (side.X + HalfLength) / PositionScale);
            Set(Observation.MalletY, side.Y / PositionScale);
            Set(Observation.MalletVx, side.Vx / VelocityScale);
            Set(Observation.MalletVy, side.Vy / VelocityScale);
            Set(Observation.OpponentX, (other.X + HalfLength) / PositionScale);
            Set(Observation.OpponentY, other.Y / PositionScale);
            Set(Observation.OpponentVx, other.Vx / VelocityScale);
            Set(Observation.OpponentVy, other.Vy / VelocityScale);
            Set(Observation.ShoulderAction, side.ShoulderAction);
            Set(Observation.ElbowAction, side.ElbowAction);
            Set(Observation.MalletToPuckX, (x - side.X) / PositionScale);
            Set(Observation.MalletToPuckY, (y - side.Y) / PositionScale);
            Set(Observation.ShoulderAngle, side.Shoulder / Math.PI);
        }
    }
}
