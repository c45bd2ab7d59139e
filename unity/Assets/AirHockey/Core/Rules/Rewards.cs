using System;
using static AirHockey.Core.Geometry;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>The reward terms. docs/game.md gives each formula.</summary>
    public static class Rewards
    {
        /// <summary>The decision's weighted reward, which is also added to the side's returns.</summary>
        public static double Pay(Table table, Side side)
        {
            side.ActionChange -= Term(table, side, Reward.ActionChange);
            bool goalsAlone = table.SignRule && table.Ending != Ending.Playing;
            double total = 0;
            for (int index = 0; index < side.Returns.Length; index++)
            {
                var term = (Reward)index;
                if (!goalsAlone || term == Reward.Goal || term == Reward.Concede)
                {
                    double reward = table.Weights[index] * Term(table, side, term);
                    side.Returns[index] += reward;
                    total += reward;
                }
            }
            return total;
        }

        /// <summary>One term of the decision that has just been played, before weighting.</summary>
        public static double Term(Table table, Side side, Reward term)
        {
            var (x, y, vx, vy) = table.PuckSeenBy(side);
            bool ownHalf = x < 0, conceded = table.Other(side).Scored;
            return term switch
            {
                Reward.ActionChange => -Length(
                    side.ShoulderAction - side.LastShoulderAction,
                    side.ElbowAction - side.LastElbowAction),
                Reward.PuckSpeed => PuckSpeed(ownHalf, vx, vy),
                Reward.Goal => Flag(side.Scored) - Flag(conceded),
                Reward.Crease => Flag(Length(side.X + HalfLength, side.Y) < CreaseRadius),
                Reward.Concede => -Flag(conceded),
                Reward.Approach =>
                    ownHalf && !side.EarlierTouch && !side.Touched ? Approach(side, x, y) : 0,
                Reward.Touch => Flag(side.Touched && !side.EarlierTouch),
                Reward.Shot => side.Sent ? vx / PuckTopSpeed : 0,
                Reward.OnTarget => side.Sent && OnTarget(x, y, vx, vy) ? vx / PuckTopSpeed : 0,
                Reward.Returned => -Flag(side.Received && table.Crossings >= 2),
                Reward.OwnHalf => -Flag(ownHalf),
                _ => throw new NotImplementedException($"The reward term {term} has no C# twin."),
            };
        }

        static double Flag(bool condition) => condition ? 1 : 0;

        /// <summary>Only the mallet's motion counts: a puck that comes by itself earns nothing.</summary>
        static double Approach(Side side, double x, double y) =>
            Length(x - side.LastX, y - side.LastY) - Length(x - side.X, y - side.Y);

        static double PuckSpeed(bool ownHalf, double vx, double vy)
        {
            double danger = (Length(vx, vy) + (ownHalf ? -vx : vx)) / (2 * PuckTopSpeed);
            return ownHalf ? -0.1 - danger : danger;
        }

        static bool OnTarget(double x, double y, double vx, double vy) =>
            vx > 0 && Math.Abs(Coast(y, vy, (HalfLength - x) / vx).y) < GoalHalfWidth - PuckRadius;
    }
}
