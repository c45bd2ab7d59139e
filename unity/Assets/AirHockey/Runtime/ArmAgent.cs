using AirHockey.Core;
using Unity.MLAgents;
using Unity.MLAgents.Actuators;
using Unity.MLAgents.Policies;
using Unity.MLAgents.Sensors;
using UnityEngine;

namespace AirHockey
{
    /// <summary>Observes and acts for one arm. The Arena scores, and starts episodes.</summary>
    public sealed class ArmAgent : Agent
    {
        const float KeyboardSpeed = 0.5f;

        [Header("Heuristic control")]
        [SerializeField] KeyCode shoulderLeft = KeyCode.A;
        [SerializeField] KeyCode shoulderRight = KeyCode.D;
        [SerializeField] KeyCode elbowOpen = KeyCode.W;
        [SerializeField] KeyCode elbowClose = KeyCode.S;

        /// <summary>Of the model's file. ModelStamp fills it in for Play mode and builds.</summary>
        [HideInInspector] public string modelSha256;

        readonly float[] observations = new float[Spec.ObservationSize];
        Table table;
        Side side;
        bool actedInEpisode;

        public (double shoulder, double elbow) Action { get; private set; }
        /// <summary>If set, the agent observes this in place of the table.</summary>
        public float[] Shown { get; set; }

        /// <summary>Whether a model decides here, and not a trainer or the keyboard.</summary>
        bool RunsModel
        {
            get
            {
                var behavior = GetComponent<BehaviorParameters>();
                bool trained = behavior.BehaviorType == BehaviorType.Default && Academy.Instance.IsCommunicatorOn;
                return !trained && !behavior.IsInHeuristicMode();
            }
        }

        public void Seat(Table atTable, Side atSide) => (table, side) = (atTable, atSide);

        /// <summary>Requests a decision. A recurrent model starts each episode with no memory, as in Python.</summary>
        public void Ask()
        {
            // ML-Agents clears a model's memory only at the end of an episode. The agent may have acted
            // since: between episodes, in one that was dropped, or while a person got ready.
            if (table.Decisions == 0 && actedInEpisode && RunsModel)
                End(Ending.TimeUp);
            RequestDecision();
        }

        /// <summary>Takes a decision's reward, and ends the episode if the rules have.</summary>
        public void Settle(double reward, Ending ending)
        {
            AddReward((float)reward);
            if (ending == Ending.Playing)
                return;
            End(ending);
            // A model is also run on the last observation, and remembers it unless a decision follows at
            // once. ML-Agents would ignore Ask's later attempt to end an episode that has no decision.
            if (RunsModel)
                RequestDecision();
        }

        /// <summary>Who moves this arm, for the record of a trial.</summary>
        public Contestant Identify(ModelCard card)
        {
            var behavior = GetComponent<BehaviorParameters>();
            if (behavior.IsInHeuristicMode() || behavior.Model == null)
                return new Contestant("keyboard", Control.Arm, human: true);
            string sha256 = string.IsNullOrEmpty(modelSha256) ? null : modelSha256;
            return new Contestant(sha256 == card.sha256 ? card.name : behavior.Model.name, Control.Arm, sha256);
        }

        public override void CollectObservations(VectorSensor sensor)
        {
            Observations.Observe(table, side, observations);
            sensor.AddObservation(Shown ?? observations);
        }

        public override void OnActionReceived(ActionBuffers actions)
        {
            Action = (actions.ContinuousActions[0], actions.ContinuousActions[1]);
            actedInEpisode = true;
        }

        public override void Heuristic(in ActionBuffers actionsOut)
        {
            ActionSegment<float> actions = actionsOut.ContinuousActions;
            actions[0] = Pressed(shoulderLeft) - Pressed(shoulderRight);
            actions[1] = Pressed(elbowClose) - Pressed(elbowOpen);
        }

        void End(Ending ending)
        {
            actedInEpisode = false;
            if (ending == Ending.TimeUp)
                EpisodeInterrupted();
            else
                EndEpisode();
        }

        static float Pressed(KeyCode key) => Input.GetKey(key) ? KeyboardSpeed : 0;
    }
}
