using System;

namespace UnityEngine
{
    public class Physics
    {
        public static float bounceThreshold { get; set; } = 2;
    }

    public class PhysicsMaterial : Object
    {
        internal float m_Bounciness;

        public float bounciness { get => m_Bounciness; set => m_Bounciness = value; }
    }

    struct BitField
    {
        internal uint m_Bits;
    }

    public class Collider : Component
    {
        internal BitField m_ExcludeLayers;
        internal PhysicsMaterial m_Material;
        internal Vector3 m_Center, m_Size;
        internal float m_Radius, m_Height;
        internal int m_Direction;
        internal bool m_IsTrigger;

        public bool enabled { get => m_Enabled; set => m_Enabled = value; }
        public PhysicsMaterial sharedMaterial => m_Material;
        public PhysicsMaterial material => m_Material = new PhysicsMaterial { bounciness = m_Material.bounciness };
    }

    public class BoxCollider : Collider { }

    public class SphereCollider : Collider { }

    public class CapsuleCollider : Collider { }

    public class Rigidbody : Component
    {
        internal bool m_IsKinematic;
        internal Vector3? Target;

        public Vector3 position { get => transform.position; set => transform.MoveTo(value); }
        public Vector3 linearVelocity { get; set; }
        public int solverIterations { get; set; }
        public int solverVelocityIterations { get; set; }
        public float sleepThreshold { get; set; }
        public float maxDepenetrationVelocity { get; set; }

        public void MovePosition(Vector3 position) => Target = position;
    }

    public struct ArticulationDrive
    {
        public float lowerLimit;
        public float upperLimit;
        public float damping;
        public float targetVelocity;
    }

    public struct ArticulationReducedSpace
    {
        readonly float value;

        public ArticulationReducedSpace(float a) => value = a;

        public float this[int i] => i == 0 ? value : throw new IndexOutOfRangeException();
    }

    public class ArticulationBody : Behaviour
    {
        internal Vector3 m_ParentAnchorPosition, m_AnchorPosition;
        internal Quaternion m_ParentAnchorRotation, m_AnchorRotation;
        internal int m_ArticulationJointType, m_Twist;
        internal float m_Mass;
        internal Vector3 m_CenterOfMass, m_InertiaTensor;
        /// <summary>The true speed, and the share of it that jointVelocity reports.</summary>
        internal float Speed, Reported = 1;
        internal ArticulationDrive m_XDrive;
        float angle;

        public ArticulationDrive xDrive { get => m_XDrive; set => m_XDrive = value; }
        public ArticulationReducedSpace jointVelocity
        {
            get => new ArticulationReducedSpace(Speed * Reported);
            set => Speed = value[0];
        }
        public int solverIterations { get; set; }
        public int solverVelocityIterations { get; set; }
        public float sleepThreshold { get; set; }
        public float maxAngularVelocity { get; set; }
        public float maxJointVelocity { get; set; }
        public float maxLinearVelocity { get; set; }
        public float maxDepenetrationVelocity { get; set; }

        // A revolute joint turns about its anchor's x axis.
        public ArticulationReducedSpace jointPosition
        {
            get => new ArticulationReducedSpace(angle);
            set
            {
                angle = value[0];
                var turn = new Quaternion(new Vector3((float)Math.Sin(angle / 2), 0, 0), (float)Math.Cos(angle / 2));
                transform.m_LocalRotation = m_ParentAnchorRotation * turn * m_AnchorRotation.Inverse;
                transform.m_LocalPosition = m_ParentAnchorPosition - transform.m_LocalRotation * m_AnchorPosition;
            }
        }
    }
}
