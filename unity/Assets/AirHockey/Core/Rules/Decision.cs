using static AirHockey.Core.Geometry;

namespace AirHockey.Core
{
    /// <summary>
    /// The stages of one decision, as in sim/decision.py: Begin, then four times (BeforePhysics,
    /// the engine's step, AfterPhysics) while the puck is in play, then Finish.
    /// </summary>
    public static class Decision
    {
        public static void Begin(Table table, Orders orders)
        {
            Begin(table, table.Near, orders.Near.first, orders.Near.second);
            Begin(table, table.Far, orders.Far.first, orders.Far.second);
        }

        public static void BeforePhysics(Table table)
        {
            (table.LastPuckX, table.LastPuckY) = (table.PuckX, table.PuckY);
            Limits.Steer(table, table.Near);
            Limits.Steer(table, table.Far);
        }

        public static void AfterPhysics(Table table)
        {
            Limits.ConfinePuck(table);
            Referee.Watch(table);
        }

        /// <summary>Judges the decision, and returns each side's reward.</summary>
        public static (double near, double far) Finish(Table table)
        {
            Referee.Judge(table);
            double near = Rewards.Pay(table, table.Near);
            bool paid = table.Far.Control == Control.Arm || table.Far.Control == Control.Pointer;
            double far = paid ? Rewards.Pay(table, table.Far) : 0;
            if (table.Ending == Ending.Playing && table.Kind == Kind.Game)
                Referee.ContinueGame(table);
            return (near, far);
        }

        static void Begin(Table table, Side side, double first, double second)
        {
            if (double.IsNaN(first + second) || double.IsInfinity(first + second))
                throw new UserError("Actions must be finite, but an arm got NaN or infinity.");
            Referee.ClearEvents(table, side);
            (side.LastShoulderAction, side.LastElbowAction) = (side.ShoulderAction, side.ElbowAction);
            if (side.Control == Control.Arm)
            {
                if (table.SensingDelay > 0)
                    Delays.RememberSight(table, side);
                (side.ShoulderAction, side.ElbowAction) = (Clamp(first, -1, 1), Clamp(second, -1, 1));
            }
            else if (side.Control == Control.Pointer)
                Limits.HeadFor(side, first, second);
            else
                Scripted.Play(table, side);
            Delays.CommandJoints(table, side);
        }
    }

    /// <summary>
    /// What each side is told for one decision: two joint speeds for an arm, or a place in its own
    /// frame for a pointer. Scripted players ignore theirs.
    /// </summary>
    public sealed class Orders
    {
        public (double first, double second) Near, Far;
    }
}
