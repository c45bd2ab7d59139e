using System;
using static AirHockey.Core.Spec;

namespace AirHockey.Core
{
    /// <summary>Touches, crossings, goals, faults and the end of an episode.</summary>
    public static class Referee
    {
        /// <summary>At the start of a decision.</summary>
        public static void ClearEvents(Table table, Side side)
        {
            bool sameVisit = table.RallyDecisions > 0 && !side.Sent;
            side.EarlierTouch = sameVisit && (side.EarlierTouch || side.Touched);
            side.Touched = side.Sent = side.Received = side.Scored = false;
            (side.LastX, side.LastY) = (side.X, side.Y);
        }

        /// <summary>After each physics step.</summary>
        public static void Watch(Table table)
        {
            Side side = table.SideWithPuck, other = table.Other(side);
            if (Geometry.IsTouching(side, table.PuckX, table.PuckY))
                side.Touched = true;
            if (table.PuckX * table.Half < 0)
            {
                table.Half = -table.Half;
                table.HalfDecisions = 0;
                table.Crossings++;
                side.Received = other.Sent = true;
            }
            if (Math.Abs(table.PuckX) > HalfLength)
                AwardGoal(other);
        }

        /// <summary>At the end of a decision: sets the ending, if this is one.</summary>
        public static void Judge(Table table)
        {
            table.Decisions++;
            table.RallyDecisions++;
            table.HalfDecisions++;
            if (table.Kind == Kind.Game)
            {
                if (IsStalled(table))
                    CallStall(table);
                if (Math.Max(table.Near.Score, table.Far.Score) >= WinningScore)
                    table.Ending = Ending.Goal;
            }
            else if (!table.InPlay)
                table.Ending = Ending.Goal;
            else if (table.Crossings >= 2 && table.Kind <= Kind.Shots)
                table.Ending = Ending.Returned;
            if (table.Ending == Ending.Playing && table.Decisions >= table.DecisionLimit)
                table.Ending = Ending.TimeUp;
        }

        /// <summary>Serves a game's next rally, if one is due. The side that conceded serves.</summary>
        public static void ContinueGame(Table table)
        {
            if (!table.InPlay)
                Serves.Serve(table, table.Near.Scored ? table.Far : table.Near);
            else if (IsStalled(table))
                Serves.Serve(table, table.Half < 0 ? table.Far : table.Near);
        }

        static bool IsStalled(Table table) => table.HalfDecisions >= StallDecisions && table.InPlay;

        static void CallStall(Table table)
        {
            Side side = table.Half < 0 ? table.Near : table.Far;
            var (x, y, _, _) = table.PuckSeenBy(side);
            if (Geometry.Length(x + HalfLength, y) > OuterReach + HitDistance)
                return;
            if (++side.Faults == FaultsPerGoal)
            {
                side.Faults = 0;
                AwardGoal(table.Other(side));
            }
        }

        static void AwardGoal(Side side)
        {
            side.Scored = true;
            side.Score++;
        }
    }
}
