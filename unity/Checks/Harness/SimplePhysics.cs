using System;
using System.Collections.Generic;
using System.Linq;
using UnityEngine;

namespace Harness
{
    /// <summary>
    /// Just enough physics to run the scripts against the prefab's real colliders and joints: an arm
    /// catches on a rail that it collides with, and a free sphere bounces off whatever it meets.
    /// It says nothing about PhysX.
    /// </summary>
    class SimplePhysics
    {
        const int Revolute = 2;
        const float ContactGap = 0.02f;

        readonly List<Collider> colliders = new();
        readonly List<Rigidbody> bodies = new();
        readonly List<SimpleDrive> drives = new();
        readonly Faults faults;
        readonly byte[] matrix;

        /// <param name="matrix">The layer collision matrix, as the project's settings hold it.</param>
        public SimplePhysics(Faults faults, string matrix) =>
            (this.faults, this.matrix) = (faults, Convert.FromHexString(matrix));

        public void Add(IEnumerable<UnityEngine.Object> objects)
        {
            colliders.AddRange(objects.OfType<Collider>().Where(shape => !shape.m_IsTrigger));
            bodies.AddRange(objects.OfType<Rigidbody>());
            var joints = objects.OfType<ArticulationBody>().Where(link => link.m_ArticulationJointType == Revolute);
            drives.AddRange(joints.Select(joint => new SimpleDrive(joint, faults)));
        }

        public void Step(float time)
        {
            Collider[] solid = colliders.Where(shape => shape.enabled && shape.gameObject.IsLive).ToArray();
            Vector3[] starts = solid.Select(Centre).ToArray();
            drives.ForEach(drive => drive.Step(time));
            Collider[] rails = solid.Where(shape => !(shape is SphereCollider)).ToArray();
            drives.FindAll(drive => drive.Shapes.Any(mallet => rails.Any(rail => Catches(mallet, rail))))
                .ForEach(drive => drive.Block());
            foreach (Rigidbody body in bodies.Where(body => body.m_IsKinematic))
                (body.position, body.Target) = (body.Target ?? body.position, null);
            foreach (Rigidbody body in bodies.Where(body => !body.m_IsKinematic && body.gameObject.IsLive))
            {
                var ball = body.GetComponent<SphereCollider>();
                Vector3 place = body.position;
                // Spheres first, so that a rail wins a pinch.
                foreach (int index in Enumerable.Range(0, solid.Length).OrderBy(i => !(solid[i] is SphereCollider)))
                {
                    if (solid[index] != ball && Collide(ball, solid[index]) && (starts[index] - place).magnitude < 14)
                        Bounce(body, ball, solid[index], starts[index], time);
                }
                body.position = place + body.linearVelocity * time;
            }
        }

        static Vector3 Centre(Collider shape) => shape.transform.TransformPoint(shape.m_Center);

        bool Collide(Collider one, Collider other)
        {
            int layer = one.gameObject.m_Layer, otherLayer = other.gameObject.m_Layer;
            uint excluded = one.m_ExcludeLayers.m_Bits >> otherLayer | other.m_ExcludeLayers.m_Bits >> layer;
            uint allowed = BitConverter.ToUInt32(matrix, 4 * layer) >> otherLayer;
            return (allowed & 1) == 1 && (faults.noExcludeLayers || (excluded & 1) == 0);
        }

        bool Catches(Collider mallet, Collider rail) => mallet.enabled && Collide(mallet, rail)
            && Away(Centre(mallet), rail, Centre(rail)).magnitude - rail.m_Radius - mallet.m_Radius < ContactGap;

        /// <summary>From the core of a shape with this centre to a point, in the shape's own axes.</summary>
        static Vector3 Away(Vector3 point, Collider shape, Vector3 centre)
        {
            // Every shape is a box, perhaps flat or a point, grown by a radius.
            float half = shape is CapsuleCollider ? shape.m_Height / 2 - shape.m_Radius : 0;
            float Outside(float at, float size, int axis)
            {
                float reach = size / 2 + (shape.m_Direction == axis ? half : 0);
                return at - Math.Clamp(at, -reach, reach);
            }

            Vector3 local = shape.transform.InverseTransformDirection(point - centre), size = shape.m_Size;
            return new Vector3(Outside(local.x, size.x, 0), Outside(local.y, size.y, 1), Outside(local.z, size.z, 2));
        }

        static void Bounce(Rigidbody body, Collider ball, Collider shape, Vector3 start, float time)
        {
            Vector3 away = Away(body.position, shape, start);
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
