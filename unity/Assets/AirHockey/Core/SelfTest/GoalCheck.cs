namespace AirHockey.Core
{
    /// <summary>A shot at the empty goal goes in, and counts.</summary>
    public sealed class GoalCheck : Check
    {
        public GoalCheck() : base("goal") { }

        public override void Start(Table table, int episode) =>
            Stage(table, Control.Absent, 25, (5, 0, 20, 0));

        public override void Conclude(Table table) => Expect(
            "The score", table.Near.Score, 1, 0, "A collider blocks the goal, or the puck does not move.");
    }
}
