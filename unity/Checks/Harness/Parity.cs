using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using AirHockey.Core;

namespace Harness
{
    /// <summary>Plays one decision from each of the states that tests/unity/test_parity.py sends.</summary>
    static class Parity
    {
        class Job
        {
            public string[] columns, histories;
            public Dictionary<string, float> parameters;
            public int seed, tables;
            public Control? far;
        }

        static readonly string[] Outcomes = { "success", "failure", "void", "won", "lost", "drawn" };

        public static int Run(string folder)
        {
            string text = File.ReadAllText(Path.Combine(folder, "job.json"));
            var job = JsonSerializer.Deserialize<Job>(text, Program.WithFields);
            var settings = GameSettings.Draw(job.parameters.Keys, name => job.parameters[name]);
            var table = new Table();
            Cell[] cells = job.columns.Select(column => new Cell(table, column)).ToArray();
            Cell[] withHistories = cells.Concat(job.histories.Select(column => new Cell(table, column))).ToArray();
            using var input = new BinaryReader(File.OpenRead(Path.Combine(folder, "before.bin")));
            using var output = new BinaryWriter(File.Create(Path.Combine(folder, "after.bin")));
            for (int row = 0; row < job.tables; row++)
            {
                foreach (Cell cell in withHistories)
                    cell.Read(input);
                var (near, far) = Decide(table, new Orders
                {
                    Near = (input.ReadDouble(), input.ReadDouble()),
                    Far = (input.ReadDouble(), input.ReadDouble()),
                });
                output.Write(near);
                output.Write(far);
                output.Write((double)Array.IndexOf(Outcomes, TrialRecord.Outcome(table)));
                WriteObservations(table, output);
                Array.ForEach(withHistories, cell => cell.Write(output));
                long next = Serves.NextNumber(table.Number, job.tables);
                Serves.StartEpisode(table, settings, next, job.seed, job.far, signRule: true);
                WriteObservations(table, output);
                Array.ForEach(cells, cell => cell.Write(output));
            }
            return 0;
        }

        static void WriteObservations(Table table, BinaryWriter output)
        {
            var seen = new float[Spec.ObservationSize];
            foreach (Side side in new[] { table.Near, table.Far })
            {
                Observations.Observe(table, side, seen);
                Array.ForEach(seen, value => output.Write((double)value));
            }
        }

        static (double near, double far) Decide(Table table, Orders orders)
        {
            Decision.Begin(table, orders);
            for (int step = 0; step < Spec.PhysicsSteps && table.InPlay; step++)
            {
                Decision.BeforePhysics(table);
                table.PuckX += table.PuckVx * Spec.PhysicsTime;
                table.PuckY += table.PuckVy * Spec.PhysicsTime;
                Drift(table.Near);
                Drift(table.Far);
                Decision.AfterPhysics(table);
            }
            return Decision.Finish(table);
        }

        static void Drift(Side side)
        {
            const double time = Spec.PhysicsTime;
            if (side.IsArm)
            {
                (side.ShoulderSpeed, side.ElbowSpeed) = (side.ShoulderDrive, side.ElbowDrive);
                Kinematics.PlaceArm(side, side.Shoulder + side.ShoulderSpeed * time, side.Elbow + side.ElbowSpeed * time);
            }
            else
                (side.X, side.Y) = (side.X + side.Vx * time, side.Y + side.Vy * time);
        }

        /// <summary>The field that Python calls, say, far.returns.3. All but random bits travel as doubles.</summary>
        class Cell
        {
            readonly object owner;
            readonly FieldInfo field;
            readonly int index;

            public Cell(Table table, string column)
            {
                owner = table;
                foreach (string part in column.Split('.'))
                {
                    owner = field?.GetValue(owner) ?? owner;
                    if (int.TryParse(part, out index))
                        return;
                    const BindingFlags anyCase = BindingFlags.Instance | BindingFlags.Public | BindingFlags.IgnoreCase;
                    field = owner.GetType().GetField(part.Replace("_", ""), anyCase)
                        ?? throw new MissingFieldException($"Python's {column} has no C# twin.");
                }
            }

            public void Read(BinaryReader input)
            {
                if (owner is double[] values)
                    values[index] = input.ReadDouble();
                else if (field.FieldType == typeof(ulong))
                    field.SetValue(owner, input.ReadUInt64());
                else
                {
                    Type type = field.FieldType.IsEnum ? typeof(int) : field.FieldType;
                    field.SetValue(owner, Convert.ChangeType(input.ReadDouble(), type));
                }
            }

            public void Write(BinaryWriter output)
            {
                if (field.FieldType == typeof(ulong))
                    output.Write((ulong)field.GetValue(owner));
                else
                    output.Write(owner is double[] values ? values[index] : Convert.ToDouble(field.GetValue(owner)));
            }
        }
    }
}
