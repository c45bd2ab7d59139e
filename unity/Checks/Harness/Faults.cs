namespace Harness
{
    /// <summary>Ways in which a real Unity may differ from its documentation, for tests to plant.</summary>
    class Faults
    {
        /// <summary>The share of their value at which drives' gains act.</summary>
        public float gain = 1;
        /// <summary>A joint that rests on a limit no longer follows its drive.</summary>
        public bool stickyLimits;
        /// <summary>jointVelocity reads about 0, however the joint moves.</summary>
        public bool wrongJointVelocity;
        /// <summary>A collider's excludeLayers has no effect.</summary>
        public bool noExcludeLayers;
        /// <summary>The Editor does not process the scene.</summary>
        public bool noModelStamp;
    }
}
