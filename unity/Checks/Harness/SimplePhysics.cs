using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Harness
{
    /// <summary>
    /// Just enough physics to run the scripts against the prefab's real colliders and joints: drives
    /// are perfect, and a free sphere bounces off whatever it meets. It says nothing about PhysX.
    /// </summary>
    class SimplePhysics
    {
        const int Revolute = 2;
        const float ContactGap = 0.02f;

        readonly List<Collider> colliders = new();
        readonly List<Rigidbody> bodies = new();
        readonly List<ArticulationBody> joints = new();

        public void Add(IEnumerable<UnityEngine.Object> objects)
        {
            colliders.AddRange(objects.OfType<Collider>().Where(shape => !shape.m_IsTrigger));
            bodies.AddRange(objects.OfType<Rigidbody>());
            joints.AddRange(objects.OfType<ArticulationBody>().Where(link => link.m_ArticulationJointType == Revolute));
        }

        public void Step(float time)
        {
            Collider[] solid = colliders.Where(shape => shape.enabled && shape.gameObject.IsLive).ToArray();
            Vector3[] starts = solid.Select(Centre).ToArray();
            foreach (ArticulationBody joint in joints)
            {
                float speed = joint.xDrive.damping > 0 ? joint.xDrive.targetVelocity / Mathf.Rad2Deg : 0;
                joint.jointVelocity = new ArticulationReducedSpace(speed);
                joint.jointPosition = new ArticulationReducedSpace(joint.jointPosition[0] + speed * time);
            }
            foreach (Rigidbody body in bodies.Where(body => body.m_IsKinematic))
                (body.position, body.Target) = (body.Target ?? body.position, null);
            foreach (Rigidbody body in bodies.Where(body => !body.m_IsKinematic && body.gameObject.IsLive))
            {
                var ball = body.GetComponent<SphereCollider>();
                Vector3 place = body.position;
                // Spheres first, so that a rail wins a pinch.
                foreach (int index in Enumerable.Range(0, solid.Length).OrderBy(i => !(solid[i] is SphereCollider)))
                {
                    if (solid[index] != ball && (starts[index] - place).magnitude < 14)
                        Bounce(body, ball, solid[index], starts[index], time);
                }
                body.position = place + body.linearVelocity * time;
            }
        }

        static Vector3 Centre(Collider shape) => shape.transform.TransformPoint(shape.m_Center);

        static void Bounce(Rigidbody body, Collider ball, Collider shape, Vector3 start, float time)
        {
            // Every shape is a box, perhaps flat or a point, grown by a radius.
            float half = shape is CapsuleCollider ? shape.m_Height / 2 - shape.m_Radius : 0;
            float Outside(float at, float size, int axis)
            {
                float reach = size / 2 + (shape.m_Direction == axis ? half : 0);
                return at - Math.Clamp(at, -reach, reach);
            }

            Vector3 local = shape.transform.InverseTransformDirection(body.position - start), size = shape.m_Size;
            var away = new Vector3(Outside(local.x, size.x, 0), Outside(local.y, size.y, 1), Outside(local.z, size.z, 2));
            float gap = away.magnitude - shape.m_Radius - ball.m_Radius;
            if (gap >= ContactGap || away.magnitude == 0)
                return;
            Vector3 normal = shape.transform.TransformDirection(away * (1 / away.magnitude));
            float closing = Vector3.Dot((Centre(shape) - start) * (1 / time) - body.linearVelocity, normal);
            if (closing <= 0 || closing * time <= gap)
                return;
            float bounciness = (ball.sharedMaterial.bounciness + shape.sharedMaterial.bounciness) / 2;
            body.linearVelocity += normal * closing * (1 + (closing > Physics.bounceThreshold ? bounciness : 0));
        }
    }
}
