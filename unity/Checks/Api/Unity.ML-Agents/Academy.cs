using System;
using System.Collections.Generic;
using System.Linq;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Harness")]

namespace Unity.MLAgents
{
    public class Academy
    {
        internal readonly List<Agent> Agents = new List<Agent>();
        internal readonly List<AgentRecord> Records = new List<AgentRecord>();
        /// <summary>Gives the queued records their actions. Returns true for a trainer's reset.</summary>
        internal Func<bool> Decide;
        bool hadFirstReset;
        int stepCount;

        public static Academy Instance { get; } = new Academy();
        public static bool IsInitialized => true;
        public bool IsCommunicatorOn { get; internal set; }
        public int NumAreas { get; internal set; }
        public EnvironmentParameters EnvironmentParameters { get; } = new EnvironmentParameters();
        public StatsRecorder StatsRecorder { get; } = new StatsRecorder();

        public event Action<int> AgentPreStep;
        public event Action OnEnvironmentReset;

        internal void Step()
        {
            if (!hadFirstReset)
                Reset();
            AgentPreStep?.Invoke(stepCount++);
            Agents.ForEach(agent => agent.SendIfAsked());
            if (Records.Count > 0 && Decide())
                Reset();
            Records.Clear();
            Agents.ForEach(agent => agent.ActIfAsked());
        }

        void Reset()
        {
            (hadFirstReset, stepCount) = (true, 0);
            OnEnvironmentReset?.Invoke();
        }
    }

    public sealed class EnvironmentParameters
    {
        internal readonly Dictionary<string, float> Values = new Dictionary<string, float>();

        public IList<string> Keys() => Values.Keys.ToList();

        public float GetWithDefault(string key, float defaultValue) =>
            Values.TryGetValue(key, out float value) ? value : defaultValue;
    }

    public enum StatAggregationMethod { Average = 0 }

    public class StatsRecorder
    {
        internal readonly List<object[]> Queued = new List<object[]>();

        public void Add(string key, float value, StatAggregationMethod aggregationMethod = StatAggregationMethod.Average) =>
            Queued.Add(new object[] { key, value });
    }
}
