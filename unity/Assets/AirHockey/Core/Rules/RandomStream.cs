using System;

namespace AirHockey.Core
{
    /// <summary>SplitMix64, which draws exactly what sim/random.py draws.</summary>
    public sealed class RandomStream
    {
        public ulong State;

        public static ulong Scramble(ulong value)
        {
            value = unchecked((value ^ (value >> 30)) * 0xBF58476D1CE4E5B9);
            value = unchecked((value ^ (value >> 27)) * 0x94D049BB133111EB);
            return value ^ (value >> 31);
        }

        public ulong NextBits()
        {
            State = unchecked(State + 0x9E3779B97F4A7C15);
            return Scramble(State);
        }

        public double Uniform(double low, double high) =>
            low + (high - low) * ((long)(NextBits() >> 11) / (double)(1L << 53));

        public double Normal()
        {
            double radius = Math.Sqrt(-2 * Math.Log(1 - Uniform(0, 1)));
            return radius * Math.Cos(Uniform(0, 2 * Math.PI));
        }

        /// <summary>An index, drawn in proportion to its share.</summary>
        public int Choose(double[] shares)
        {
            double total = 0;
            foreach (double share in shares)
                total += share;
            double left = Uniform(0, total);
            int chosen = 0;
            for (int index = 0; index < shares.Length; index++)
            {
                if (shares[index] > 0 && left >= 0)
                    chosen = index;
                left -= shares[index];
            }
            return chosen;
        }
    }
}
