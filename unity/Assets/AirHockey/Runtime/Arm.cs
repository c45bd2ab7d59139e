using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    /// <summary>
    /// An arm's ArticulationBodies. Both joints' anchors point their x axis down, so that a positive
    /// angle is counter-clockwise from above, as in the rules.
    /// </summary>
    public sealed class Arm : MonoBehaviour
    {
        // Far above any speed in the game. Unity's default of 7 rad/s would slow the forearm.
        const float NoSpeedLimit = 1000;

        [SerializeField] ArticulationBody root;
        [SerializeField] ArticulationBody shoulder;
        [SerializeField] ArticulationBody elbow;
        [SerializeField] Collider mallet;

        // What PhysX holds, or null if that is not known.
        (double, double, double, double)? motion;

        public Vector3 MalletPosition => mallet.transform.position;

        public void Drive(Side side, double driveScale)
        {
            if (motion != MotionOf(side))
            {
                Place(shoulder, side.Shoulder, side.ShoulderSpeed);
                Place(elbow, side.Elbow, side.ElbowSpeed);
            }
            Aim(shoulder, side.ShoulderDrive, driveScale);
            Aim(elbow, side.ElbowDrive, driveScale);
        }

        /// <summary>Speeds come from the angles: jointVelocity is reported to miss driven motion.</summary>
        public void Read(Side side)
        {
            double shoulderAngle = shoulder.jointPosition[0], elbowAngle = elbow.jointPosition[0];
            side.ShoulderSpeed = (shoulderAngle - side.Shoulder) / Spec.PhysicsTime;
            side.ElbowSpeed = (elbowAngle - side.Elbow) / Spec.PhysicsTime;
            Kinematics.PlaceArm(side, shoulderAngle, elbowAngle);
            motion = MotionOf(side);
        }

        public void Hold(Side side)
        {
            Place(shoulder, side.Shoulder, 0);
            Place(elbow, side.Elbow, 0);
            Stop();
        }

        /// <summary>An unused arm stays active: activating one makes Unity rebuild its joints.</summary>
        public void Show(bool shown)
        {
            mallet.enabled = shown;
            foreach (Renderer part in GetComponentsInChildren<Renderer>())
                part.enabled = shown;
            Stop();
        }

        // Unity does not save these with an ArticulationBody.
        void Start()
        {
            root.solverIterations = Spec.SolverIterations;
            root.solverVelocityIterations = 1;
            root.sleepThreshold = 0;
            foreach (ArticulationBody link in new[] { shoulder, elbow })
            {
                link.maxAngularVelocity = link.maxJointVelocity = link.maxLinearVelocity = NoSpeedLimit;
                link.maxDepenetrationVelocity = (float)Spec.MaxDepenetrationSpeed;
            }
        }

        void Stop()
        {
            Aim(shoulder, 0, 1);
            Aim(elbow, 0, 1);
            motion = null;
        }

        static (double, double, double, double) MotionOf(Side side) =>
            (side.Shoulder, side.Elbow, side.ShoulderSpeed, side.ElbowSpeed);

        // A joint's state is in radians, but its drive's target is in degrees.
        static void Place(ArticulationBody joint, double angle, double speed)
        {
            joint.jointPosition = new ArticulationReducedSpace((float)angle);
            joint.jointVelocity = new ArticulationReducedSpace((float)speed);
        }

        static void Aim(ArticulationBody joint, double speed, double driveScale)
        {
            ArticulationDrive drive = joint.xDrive;
            drive.targetVelocity = (float)speed * Mathf.Rad2Deg;
            drive.damping = (float)(Spec.PhysxDriveDamping * driveScale);
            joint.xDrive = drive;
        }
    }
}
