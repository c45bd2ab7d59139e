using System;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>Seeing and acting late. Neither reaches back past the serve.</summary>
    public static class Delays
    {
        /// <summary>The puck and the other mallet, in the side's own frame.</summary>
        public static (Motion puck, Motion other) SightNow(Table table, Side side)
        {
            var (x, y, vx, vy) = table.PuckSeenBy(side);
            Side other = table.Other(side);
            return (new Motion(x, y, vx, vy), new Motion(-other.X, -other.Y, -other.Vx, -other.Vy));
        }

        /// <summary>As a decision begins, for a side that will ask for LateSight.</summary>
        public static void RememberSight(Table table, Side side)
        {
            var (puck, other) = SightNow(table, side);
            double[] sights = side.History.Sights;
            int at = SightSize * (table.RallyDecisions % HistorySlots);
            (sights[at], sights[at + 1], sights[at + 2], sights[at + 3]) = puck;
            (sights[at + 4], sights[at + 5], sights[at + 6], sights[at + 7]) = other;
        }

        /// <summary>What there was to see so many decisions ago, or at the serve if that is more recent.</summary>
        public static (Motion puck, Motion other) LateSight(Table table, Side side, int delay)
        {
            int age = Math.Min(table.RallyDecisions, delay);
            if (age == 0)
                return SightNow(table, side);
            double[] sights = side.History.Sights;
            int at = SightSize * ((table.RallyDecisions - age) % HistorySlots);
            return (
                new Motion(sights[at], sights[at + 1], sights[at + 2], sights[at + 3]),
                new Motion(sights[at + 4], sights[at + 5], sights[at + 6], sights[at + 7]));
        }

        /// <summary>Passes on the action that is due. Until the first of a rally arrives, the arm is still.</summary>
        public static void CommandJoints(Table table, Side side)
        {
            if (table.ActionDelay == 0)
            {
                (side.ShoulderCommand, side.ElbowCommand) = (side.ShoulderAction, side.ElbowAction);
                return;
            }
            double[] actions = side.History.Actions;
            int now = ActionSize * (table.RallyDecisions % HistorySlots);
            (actions[now], actions[now + 1]) = (side.ShoulderAction, side.ElbowAction);
            if (table.RallyDecisions >= table.ActionDelay)
            {
                int due = ActionSize * ((table.RallyDecisions - table.ActionDelay) % HistorySlots);
                (side.ShoulderCommand, side.ElbowCommand) = (actions[due], actions[due + 1]);
            }
        }
    }

    /// <summary>The place and velocity of the puck or a mallet, as one side sees them.</summary>
    public readonly struct Motion
    {
        public readonly double X, Y, Vx, Vy;

        public Motion(double x, double y, double vx, double vy) => (X, Y, Vx, Vy) = (x, y, vx, vy);

        public void Deconstruct(out double x, out double y, out double vx, out double vy) =>
            (x, y, vx, vy) = (X, Y, Vx, Vy);
    }
}
