using System;
using System.Collections.Generic;
using Unity.MLAgents.Actuators;
using Unity.MLAgents.Policies;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace Unity.MLAgents
{
    class AgentRecord
    {
        internal Agent Agent;
        public int id, team;
        public List<float> observation;
        public float reward;
        public bool done, interrupted;
    }

    public class Agent : MonoBehaviour
    {
        [Serializable]
        internal struct AgentParameters
        {
            public int maxStep;
        }

        [SerializeField] internal AgentParameters agentParameters;
        [SerializeField] internal bool hasUpgradedFromAgentParameters;
        public int MaxStep;

        internal float[] Actions = new float[2];
        bool decisionAsked, actionAsked, ended;
        float reward;

        public virtual void CollectObservations(VectorSensor sensor) { }
        public virtual void OnActionReceived(ActionBuffers actions) { }
        public virtual void Heuristic(in ActionBuffers actionsOut) { }

        public void AddReward(float increment) => reward += increment;
        public void RequestDecision() => decisionAsked = actionAsked = true;
        public void EndEpisode() => End(interrupted: false);
        public void EpisodeInterrupted() => End(interrupted: true);

        protected virtual void OnEnable() => Academy.Instance.Agents.Add(this);

        protected virtual void OnDisable()
        {
            End(interrupted: false);
            Academy.Instance.Agents.Remove(this);
        }

        internal void SendIfAsked()
        {
            if (decisionAsked)
                Queue(done: false, interrupted: false);
            decisionAsked = false;
        }

        internal void ActIfAsked()
        {
            var buffers = new ActionBuffers(Actions);
            if (actionAsked && GetComponent<BehaviorParameters>().IsInHeuristicMode())
                Heuristic(buffers);
            if (actionAsked)
                OnActionReceived(buffers);
            actionAsked = false;
        }

        void End(bool interrupted)
        {
            if (ended)
                return;
            Queue(done: true, interrupted);
            decisionAsked = actionAsked = false;
        }

        void Queue(bool done, bool interrupted)
        {
            var sensor = new VectorSensor();
            CollectObservations(sensor);
            Academy.Instance.Records.Add(new AgentRecord
            {
                Agent = this,
                id = Academy.Instance.Agents.IndexOf(this),
                team = GetComponent<BehaviorParameters>().TeamId,
                observation = sensor.Values,
                reward = reward,
                done = done,
                interrupted = interrupted,
            });
            (reward, ended) = (0, done);
        }
    }

    [DefaultExecutionOrder(-10)]
    public class DecisionRequester : MonoBehaviour
    {
        public int DecisionPeriod = 5;
        public int DecisionStep;
        public bool TakeActionsBetweenDecisions = true;

        internal void Awake() => Academy.Instance.AgentPreStep += step =>
        {
            if (step % DecisionPeriod == DecisionStep)
                GetComponent<Agent>().RequestDecision();
        };
    }
}

namespace Unity.MLAgents.Sensors
{
    public class VectorSensor
    {
        internal readonly List<float> Values = new List<float>();

        public void AddObservation(IList<float> observation) => Values.AddRange(observation);
    }
}

namespace Unity.MLAgents.Actuators
{
    public readonly struct ActionSegment<T> where T : struct
    {
        readonly T[] values;

        public ActionSegment(T[] actionArray) => values = actionArray;

        public T this[int index] { get => values[index]; set => values[index] = value; }
    }

    public readonly struct ActionBuffers
    {
        internal ActionBuffers(float[] values) => ContinuousActions = new ActionSegment<float>(values);

        public ActionSegment<float> ContinuousActions { get; }
    }
}
