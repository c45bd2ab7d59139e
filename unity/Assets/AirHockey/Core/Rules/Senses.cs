using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>What a camera tells an arm of the puck and the other mallet. It feels its joints exactly.</summary>
    public static class Senses
    {
        public static (Motion puck, Motion other) Sense(Table table, Side side)
        {
            bool exact = table.SensingDelay == 0 && table.SensingNoise + table.SensingVelocityNoise == 0;
            if (exact || side.Control != Control.Arm)
                return Delays.SightNow(table, side);
            var (puck, other) = Delays.LateSight(table, side, table.SensingDelay);
            // The noise depends on the decision alone, so that looking twice changes nothing.
            side.Noise.State = RandomStream.Scramble(unchecked(side.Seed + (ulong)table.Decisions));
            return (Blurred(table, side, puck), Blurred(table, side, other));
        }

        static Motion Blurred(Table table, Side side, Motion seen) => new Motion(
            Blurred(side, seen.X, table.SensingNoise, FarthestSensed),
            Blurred(side, seen.Y, table.SensingNoise, FarthestSensed),
            Blurred(side, seen.Vx, table.SensingVelocityNoise, FastestSensed),
            Blurred(side, seen.Vy, table.SensingVelocityNoise, FastestSensed));

        static double Blurred(Side side, double value, double deviation, double most) =>
            deviation == 0 ? value : Geometry.Clamp(value + deviation * side.Noise.Normal(), -most, most);
    }
}
