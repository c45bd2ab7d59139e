using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    /// <summary>
    /// A table's bodies in PhysX, in place of sim/physics.py. PhysX keeps the state: a body is put
    /// somewhere else only when the rules have moved it, as a serve does.
    /// </summary>
    public sealed class TableBodies : MonoBehaviour
    {
        [SerializeField] Puck puck;
        [SerializeField] Arm nearArm;
        [SerializeField] Arm farArm;
        [SerializeField] FreeMallet freeMallet;
        [Tooltip("The puck and the rails.")]
        [SerializeField] Collider[] railBouncers;
        [SerializeField] Collider[] mallets;

        double restitutionScale = double.NaN;
        Control? farControl;

        /// <summary>Before a physics step in which the game moves.</summary>
        public void Drive(Table table)
        {
            Fit(table);
            puck.Drive(table);
            nearArm.Drive(table.Near, table.DriveScale);
            if (table.Far.IsArm)
                farArm.Drive(table.Far, table.DriveScale);
            else if (HasFreeMallet(table))
                freeMallet.Drive(table.Far);
        }

        /// <summary>After that step.</summary>
        public void Read(Table table)
        {
            puck.Read(table);
            nearArm.Read(table.Near);
            if (table.Far.IsArm)
                farArm.Read(table.Far);
            else if (HasFreeMallet(table))
                freeMallet.Read(table.Far);
        }

        /// <summary>Before a physics step in which the game stands still.</summary>
        public void Hold(Table table)
        {
            Fit(table);
            puck.Hold(table);
            nearArm.Hold(table.Near);
            if (table.Far.IsArm)
                farArm.Hold(table.Far);
            else if (HasFreeMallet(table))
                freeMallet.Hold(table.Far);
        }

        /// <summary>Where an arm's mallet really is, in its side's frame.</summary>
        public (double x, double y) FindMallet(Side side)
        {
            var (x, y) = transform.BoardPoint((side.Facing > 0 ? nearArm : farArm).MalletPosition);
            return (side.Facing * x, side.Facing * y);
        }

        void Start()
        {
            // Unity has these two only for the whole scene. The project's settings hold the same.
            Time.fixedDeltaTime = (float)Spec.PhysicsTime;
            Physics.bounceThreshold = (float)Spec.BounceThreshold;

            bool level = (transform.TransformVector(Vector3.up) - Vector3.up).magnitude < 1e-3f;
            if (!level || (transform.lossyScale - Vector3.one).magnitude > 1e-3f)
                Exit.Refusing(new UserError($"'{name}' may be moved and turned, but not tilted or scaled."), this);
        }

        static bool HasFreeMallet(Table table) => !table.Far.IsArm && table.Far.Control != Control.Absent;

        /// <summary>Follows the episode's opponent and restitution.</summary>
        void Fit(Table table)
        {
            if (farControl != table.Far.Control)
            {
                farControl = table.Far.Control;
                farArm.Show(table.Far.IsArm);
                freeMallet.Show(HasFreeMallet(table));
            }
            if (restitutionScale != table.RestitutionScale)
            {
                restitutionScale = table.RestitutionScale;
                // PhysX averages the bounciness of two colliders, and the puck has the rails'.
                SetBounciness(railBouncers, Spec.RailRestitution);
                SetBounciness(mallets, 2 * Spec.MalletRestitution - Spec.RailRestitution);
            }
        }

        void SetBounciness(Collider[] colliders, double standard)
        {
            float bounciness = (float)(standard * restitutionScale);
            foreach (Collider shape in colliders)
            {
                // Reading `material` gives the collider a copy of its own, so the asset stays as it is.
                if (shape.sharedMaterial.bounciness != bounciness)
                    shape.material.bounciness = bounciness;
            }
        }
    }
}
