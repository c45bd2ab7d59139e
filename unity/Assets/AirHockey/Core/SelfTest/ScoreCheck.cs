namespace AirHockey.Core
{
    /// <summary>The model scores in about as many trials against COM as it does in Python.</summary>
    public sealed class ScoreCheck : Check
    {
        // Five percentage points for the change of engine, and five for chance.
        const double Tolerance = 10;

        readonly GameSettings settings;
        readonly int expected;
        int scored;

        /// <param name="expected">In how many of the trials the model scored in Python.</param>
        public ScoreCheck(string name, Kind kind, int seed, int trials, int expected) : base(name) =>
            (settings, Episodes, this.expected) = (GameSettings.ForTrials(kind, seed), trials, expected);

        public override int Episodes { get; }

        public override void Start(Table table, int episode) => Serves.StartEpisode(table, settings, episode);

        public override void Decide(Table table, Orders orders) { }

        public override void Decided(Table table)
        {
            if (table.Near.Scored)
                scored++;
        }

        public override void Conclude(Table table) => Expect(
            "The percentage with a goal", 100.0 * scored / Episodes, 100.0 * expected / Episodes,
            Tolerance, "If nothing else is off, see the agent's Behavior Parameters.");
    }
}
