using System;
using AirHockey.Core;
using Unity.MLAgents;
using UnityEngine;

namespace AirHockey
{
    /// <summary>
    /// Runs the rules of one table around Unity's physics steps. Each fixed update goes:
    /// 1. AgentPreStep reads the last step's result, and on every fourth finishes a decision.
    /// 2. The Academy collects observations and delivers actions.
    /// 3. FixedUpdate, which is ordered after the Academy's, steers the bodies.
    /// 4. Unity simulates.
    /// </summary>
    [DefaultExecutionOrder(100)]
    public sealed class Arena : MonoBehaviour
    {
        [SerializeField] TableBodies bodies;
        [SerializeField] ArmAgent nearAgent;
        [SerializeField] ArmAgent farAgent;
        [Tooltip("Any of the game settings in docs/game.md. While a trainer is connected, its own apply instead.")]
        [SerializeField] Setting[] gameSettings = { };

        readonly Orders orders = new Orders();
        IDirector director;
        bool afterReset = true;
        Stage stage;

        enum Stage
        {
            NoEpisode,
            Waiting, // for the next decision, which the director may sit out
            Asked, // the agents decide in this Academy step
            Moving,
            Scored, // the rest of the decision passes with everything still
        }

        /// <summary>After each physics step in which the game has moved.</summary>
        public event Action<Table> Stepped;

        public Table Table { get; } = new Table();
        public Setting[] Settings => gameSettings;
        public TableBodies Bodies => bodies;
        public ArmAgent NearAgent => nearAgent;
        public ArmAgent FarAgent => farAgent;

        bool FarAgentPlays => Table.Far.Control == Control.Arm;

        /// <summary>Drops the episode in progress, and plays what this director asks for.</summary>
        public void Direct(IDirector newDirector)
        {
            director = newDirector;
            DropEpisode();
        }

        void Awake()
        {
            nearAgent.Seat(Table, Table.Near);
            farAgent.Seat(Table, Table.Far);
        }

        void OnEnable()
        {
            Academy.Instance.AgentPreStep += BeforeAgentsStep;
            Academy.Instance.OnEnvironmentReset += DropEpisode;
            director ??= new TrainerDirector(this, 0, 1);
        }

        void OnDisable()
        {
            DropEpisode();
            // While Unity quits, asking for the instance would create a new Academy.
            if (!Academy.IsInitialized)
                return;
            Academy.Instance.AgentPreStep -= BeforeAgentsStep;
            Academy.Instance.OnEnvironmentReset -= DropEpisode;
        }

        // A trainer's reset comes in the middle of an Academy step, and restarts the step count.
        // So the new episode starts with the next step, in which the agents decide again.
        void DropEpisode() => (stage, afterReset) = (Stage.NoEpisode, true);

        void BeforeAgentsStep(int academyStep)
        {
            if (stage == Stage.Moving)
            {
                bodies.Read(Table);
                Decision.AfterPhysics(Table);
                Stepped?.Invoke(Table);
                stage = Table.InPlay ? Stage.Moving : Stage.Scored;
            }
            if (academyStep % Spec.PhysicsSteps != 0)
                return;
            try
            {
                if (stage == Stage.Moving || stage == Stage.Scored)
                    FinishDecision();
                if (stage == Stage.NoEpisode && director.TryStart(Table, afterReset))
                    (stage, afterReset) = (Stage.Waiting, false);
                if (stage == Stage.Waiting)
                    AskAgents();
            }
            catch (UserError error)
            {
                Exit.Refusing(error, this);
            }
        }

        void FinishDecision()
        {
            var (near, far) = Decision.Finish(Table);
            nearAgent.Settle(near, Table.Ending);
            if (FarAgentPlays)
                farAgent.Settle(far, Table.Ending);
            stage = Table.Ending == Ending.Playing ? Stage.Waiting : Stage.NoEpisode;
            director.Decided(Table);
        }

        void AskAgents()
        {
            // The end of an episode cancels the request that the DecisionRequester has just made.
            nearAgent.Ask();
            // The far agent has no DecisionRequester, since it sits out most episodes.
            if (FarAgentPlays)
                farAgent.Ask();
            stage = Stage.Asked;
        }

        void FixedUpdate()
        {
            try
            {
                if (stage == Stage.Asked)
                    BeginDecision();
            }
            catch (UserError error)
            {
                Exit.Refusing(error, this);
            }
            if (stage == Stage.Moving)
            {
                Decision.BeforePhysics(Table);
                bodies.Drive(Table);
            }
            else if (!afterReset)
                bodies.Hold(Table);
        }

        void BeginDecision()
        {
            (orders.Near, orders.Far) = (nearAgent.Action, farAgent.Action);
            stage = Stage.Waiting;
            if (!director.TryDecide(Table, orders))
                return;
            Decision.Begin(Table, orders);
            stage = Stage.Moving;
        }
    }
}
