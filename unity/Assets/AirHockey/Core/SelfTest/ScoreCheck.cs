namespace AirHockey.Core
{
    /// <summary>The model wins about as many points against COM as it does in Python.</summary>
    public sealed class ScoreCheck : Check
    {
        // Five percentage points for the change of engine, and five for chance.
        const double Tolerance = 10;

        readonly ModelCard card;
        readonly bool isCardsModel;
        int won;

        public ScoreCheck(ModelCard card, Contestant player) : base("the model's score against COM") =>
            (this.card, isCardsModel) = (card, card.sha256 == player.Sha256);

        public override int Episodes => isCardsModel ? card.points : 1;

        public override void Start(Table table, int episode) =>
            Serves.StartEpisode(table, GameSettings.ForTrials(Kind.Points, card.seed), episode);

        public override void Decide(Table table, Orders orders) { }

        public override void Decided(Table table)
        {
            if (table.Near.Scored)
                won++;
        }

        public override void Conclude(Table table)
        {
            if (!isCardsModel)
                Fail("This model has no recorded score. Put it in with `airhockey unity model`.");
            Expect("The percentage of points won", 100.0 * won / card.points, 100.0 * card.won / card.points,
                Tolerance, "If nothing else is off, see the agent's Behavior Parameters.");
        }
    }
}
