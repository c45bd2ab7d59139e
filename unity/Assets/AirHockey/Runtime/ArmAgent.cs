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

        public (double shoulder, double elbow) Action { get; private set; }

        public void Seat(Table atTable, Side atSide) => (table, side) = (atTable, atSide);

        /// <summary>Takes a decision's reward, and ends the episode if the rules have.</summary>
        public void Settle(double reward, Ending ending)
        {
            AddReward((float)reward);
            if (ending == Ending.TimeUp)
                EpisodeInterrupted();
            else if (ending != Ending.Playing)
                EndEpisode();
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
            sensor.AddObservation(observations);
        }

        public override void OnActionReceived(ActionBuffers actions) =>
            Action = (actions.ContinuousActions[0], actions.ContinuousActions[1]);

        public override void Heuristic(in ActionBuffers actionsOut)
        {
            ActionSegment<float> actions = actionsOut.ContinuousActions;
            actions[0] = Pressed(shoulderLeft) - Pressed(shoulderRight);
            actions[1] = Pressed(elbowClose) - Pressed(elbowOpen);
        }

        static float Pressed(KeyCode key) => Input.GetKey(key) ? KeyboardSpeed : 0;
    }
}
