using System.Collections.Generic;
using System.Linq;

namespace AirHockey.Core
{
    /// <summary>Follows one trial, and writes it in the format of docs/records.md.</summary>
    public sealed class TrialRecord
    {
        const int Format = 1;

        readonly Table table;
        readonly Setting[] changes;
        readonly List<string> frames = new List<string>();
        readonly List<string> pointer = new List<string>();

        public int Interruptions;

        public TrialRecord(Table table, params Setting[] changes)
        {
            (this.table, this.changes) = (table, changes);
            AddFrame();
        }

        public static string Outcome(Table table)
        {
            int scored = table.Near.Score, conceded = table.Far.Score;
            if (table.Kind == Kind.Points || table.Kind == Kind.Game)
                return scored > conceded ? "won" : scored < conceded ? "lost" : "drawn";
            if (table.Kind == Kind.Attack)
                return scored > 0 ? "success" : "failure";
            if (table.Crossings == 0)
                return "void";
            return conceded > 0 ? "failure" : "success";
        }

        public void AddFrame() => frames.Add(
            Row(table.PuckX, table.PuckY, table.Near.X, table.Near.Y, -table.Far.X, -table.Far.Y));

        /// <summary>In the board frame.</summary>
        public void AddPointer(double x, double y) => pointer.Add(Row(x, y));

        /// <param name="session">Tells one person from another, or null if no person played.</param>
        public string ToJson(int seed, Contestant player, Contestant opponent, string session)
        {
            return Json.Object(
                ("format", Json.Number(Format)),
                ("source", Json.Text("unity")),
                ("kind", Json.Text(Spec.KindNames[(int)table.Kind])),
                ("seed", Json.Number(seed)),
                ("number", Json.Number(table.Number)),
                ("player", player.ToJson()),
                ("opponent", opponent.ToJson()),
                ("settings", Json.Object(changes.Select(each => (each.name, Json.Exact(each.value))).ToArray())),
                ("outcome", Json.Text(Outcome(table))),
                ("scored", Json.Number(table.Near.Score)),
                ("conceded", Json.Number(table.Far.Score)),
                ("crossings", Json.Number(table.Crossings)),
                ("decisions", Json.Number(table.Decisions)),
                ("action_change", Json.Number(table.Near.ActionChange / table.Decisions, 4)),
                ("frames", Json.Array(frames)),
                ("study", session == null ? null : Json.Object(
                    ("session", Json.Text(session)),
                    ("pointer", Json.Array(pointer)),
                    ("interruptions", Json.Number(Interruptions)))));
        }

        static string Row(params double[] values) =>
            Json.Array(values.Select(value => Json.Number(value, 3)));
    }
}
