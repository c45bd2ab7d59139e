using System;

namespace AirHockey.Core
{
    /// <summary>One item of the self-test: it stages episodes, and says what is off in them.</summary>
    public abstract class Check
    {
        protected const double Degrees = 180 / Math.PI;

        protected Check(string name) => Name = name;

        public string Name { get; }
        public virtual int Episodes => 1;
        /// <summary>What is off, or null.</summary>
        public string Fault { get; private set; }

        public abstract void Start(Table table, int episode);

        /// <summary>Unless a check says otherwise, the arms keep still.</summary>
        public virtual void Decide(Table table, Orders orders) => orders.Near = orders.Far = (0, 0);

        /// <summary>After each physics step.</summary>
        public virtual void Stepped(Table table) { }

        public virtual void Decided(Table table) { }

        /// <summary>Judges the table as the last episode left it.</summary>
        public virtual void Conclude(Table table) { }

        /// <summary>Starts a point of a set length, with the puck placed by hand.</summary>
        protected static void Stage(
            Table table, Control far, int decisions, (double x, double y, double vx, double vy) puck)
        {
            Serves.StartEpisode(table, new GameSettings { ["episode_decisions"] = decisions }, 0, far: far);
            (table.PuckX, table.PuckY, table.PuckVx, table.PuckVy) = puck;
            table.Half = puck.x < 0 ? -1 : 1;
        }

        protected void Expect(string what, double value, double expected, double tolerance, string cause)
        {
            if (!(Math.Abs(value - expected) <= tolerance))
                Fail(FormattableString.Invariant($"{what} is {value:0.###}, not {expected:0.###}. {cause}"));
        }

        /// <summary>Only the first fault is kept: the rest follow from it.</summary>
        protected void Fail(string fault) => Fault ??= fault;
    }
}
