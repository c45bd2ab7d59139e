using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    /// <summary>The puck's Rigidbody.</summary>
    public sealed class Puck : MonoBehaviour
    {
        [SerializeField] Rigidbody body;
        [Tooltip("The table's centre.")]
        [SerializeField] Transform frame;

        // What PhysX holds, or null if that is not known.
        (double, double, double, double)? motion;

        public void Drive(Table table)
        {
            if (motion == MotionOf(table))
                return;
            body.position = frame.WorldPoint(table.PuckX, table.PuckY);
            body.linearVelocity = frame.WorldVelocity(table.PuckVx, table.PuckVy);
        }

        public void Read(Table table)
        {
            (table.PuckX, table.PuckY) = frame.BoardPoint(body.position);
            (table.PuckVx, table.PuckVy) = frame.BoardVelocity(body.linearVelocity);
            motion = MotionOf(table);
        }

        public void Hold(Table table)
        {
            body.position = frame.WorldPoint(table.PuckX, table.PuckY);
            body.linearVelocity = Vector3.zero;
            motion = null;
        }

        // Unity does not save these with a Rigidbody.
        void Start()
        {
            body.solverIterations = Spec.SolverIterations;
            body.solverVelocityIterations = 1;
            body.sleepThreshold = 0;
            body.maxDepenetrationVelocity = (float)Spec.MaxDepenetrationSpeed;
        }

        static (double, double, double, double) MotionOf(Table table) =>
            (table.PuckX, table.PuckY, table.PuckVx, table.PuckVy);
    }
}
