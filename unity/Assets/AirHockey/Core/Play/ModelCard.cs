using System;

namespace AirHockey.Core
{
    /// <summary>Models/AirHockey.json, which `airhockey unity model` writes beside the model.</summary>
    [Serializable]
    public sealed class ModelCard
    {
        public const int Format = 2;

        public int format;
        public string name;
        public string sha256;
        // Of this many points against COM with this seed, it won so many in the Python simulator.
        public int seed, points, won;

        // The rest is not in format 1.
        public int attacks, scored;
        // A run of observations from the start of an episode, end to end, and Python's actions on them.
        public float[] observations, actions;
    }
}
