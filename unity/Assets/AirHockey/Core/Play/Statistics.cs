using System.Collections.Generic;

namespace AirHockey.Core
{
    /// <summary>What a finished episode reports to the trainer, as in sim/statistics.py.</summary>
    public static class Statistics
    {
        public static IEnumerable<(string name, double value)> OfEpisode(Table table)
        {
            int lead = table.Near.Score - table.Far.Score;
            yield return ("Game/Won", lead > 0 ? 1 : 0);
            yield return ("Game/Lost", lead < 0 ? 1 : 0);
            yield return ("Game/Drawn", lead == 0 ? 1 : 0);
            for (int term = 0; term < Spec.RewardNames.Length; term++)
                yield return ("Reward/" + Spec.RewardNames[term], table.Near.Returns[term]);
        }

        /// <summary>From these, `airhockey eval --env` scores a trial.</summary>
        public static IEnumerable<(string name, double value)> OfTrial(Table table)
        {
            yield return ("Trial/number", table.Number);
            yield return ("Trial/scored", table.Near.Score);
            yield return ("Trial/conceded", table.Far.Score);
            yield return ("Trial/crossings", table.Crossings);
            yield return ("Trial/decisions", table.Decisions);
            yield return ("Trial/action_change", table.Near.ActionChange);
        }

        /// <summary>Where things truly are, which an arm that sees late or with noise cannot tell.</summary>
        public static IEnumerable<(string name, double value)> OfFrame(Table table)
        {
            yield return ("Frame/number", table.Number);
            yield return ("Frame/puck_x", table.PuckX);
            yield return ("Frame/puck_y", table.PuckY);
            yield return ("Frame/near_x", table.Near.X);
            yield return ("Frame/near_y", table.Near.Y);
            yield return ("Frame/far_x", -table.Far.X);
            yield return ("Frame/far_y", -table.Far.Y);
        }
    }
}
