namespace AirHockey.Core
{
    /// <summary>The near arm runs the model that the card describes.</summary>
    public sealed class CardCheck : Check
    {
        const string Install = "Put the model in with `airhockey unity model`.";

        public CardCheck(ModelCard card, Contestant player) : base("the model's hash and card")
        {
            if (player.Human)
                Fail("The near arm runs no model. See Model and Behavior Type in its Behavior Parameters.");
            else if (player.Sha256 != null && player.Sha256 != card.sha256)
                Fail("This model is not the one that Models/AirHockey.json describes. " + Install);
            else if (card.format < ModelCard.Format)
                Fail("Models/AirHockey.json does not hold the model's actions. " + Install);
            CardMayFit = Fault == null;
            if (player.Sha256 == null)
            {
                Fail("The model's hash is missing, so records cannot say which model played. " +
                    "Editor/ModelStamp.cs should set it as Play mode or a build starts.");
            }
        }

        /// <summary>Whether the model is worth comparing with the card.</summary>
        public bool CardMayFit { get; }

        public override void Start(Table table, int episode) => Stage(table, Control.Absent, 1, (5, 5, 0, 0));
    }
}
