using System;
using System.Linq;
using UnityEngine;

namespace Harness
{
    /// <summary>One joint's implicit drive and limits, as if every other joint were locked.</summary>
    class SimpleDrive
    {
        const int Limited = 1;
        const float OnLimit = 1e-4f;

        readonly ArticulationBody joint;
        readonly ArticulationBody[] carried;
        readonly Faults faults;
        float earlierAngle;

        public SimpleDrive(ArticulationBody joint, Faults faults)
        {
            (this.joint, this.faults) = (joint, faults);
            carried = joint.gameObject.GetComponentsInChildren<ArticulationBody>(true);
            Shapes = joint.gameObject.GetComponentsInChildren<Collider>(true);
            joint.Reported = faults.wrongJointVelocity ? -0.05f : 1;
        }

        /// <summary>The colliders that this joint moves.</summary>
        public Collider[] Shapes { get; }

        public void Step(float time)
        {
            ArticulationDrive drive = joint.xDrive;
            float grip = drive.damping * faults.gain * time;
            joint.Speed += (drive.targetVelocity / Mathf.Rad2Deg - joint.Speed) * grip / (grip + carried.Sum(Inertia));
            earlierAngle = joint.jointPosition[0];
            float angle = earlierAngle + joint.Speed * time;
            if (joint.m_Twist == Limited)
            {
                float low = drive.lowerLimit / Mathf.Rad2Deg, high = drive.upperLimit / Mathf.Rad2Deg;
                bool stuck = faults.stickyLimits && Math.Min(earlierAngle - low, high - earlierAngle) < OnLimit;
                angle = stuck ? earlierAngle : Math.Clamp(angle, low, high);
                joint.Speed = (angle - earlierAngle) / time;
            }
            joint.jointPosition = new ArticulationReducedSpace(angle);
        }

        /// <summary>Takes back the last step.</summary>
        public void Block() => (joint.jointPosition, joint.Speed) = (new ArticulationReducedSpace(earlierAngle), 0);

        float Inertia(ArticulationBody link)
        {
            Vector3 lever = link.transform.TransformPoint(link.m_CenterOfMass) - joint.transform.position;
            return link.m_InertiaTensor.y + link.m_Mass * Vector3.Dot(lever, lever);
        }
    }
}
