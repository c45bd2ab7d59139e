using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    /// <summary>The kinematic mallet of a scripted player or a person.</summary>
    public sealed class FreeMallet : MonoBehaviour
    {
        [SerializeField] Rigidbody body;
        [Tooltip("The table's centre, turned to face from this end.")]
        [SerializeField] Transform frame;

        // Where the next physics step leaves it, or null if that is not known.
        (double x, double y)? place;

        public void Drive(Side side) => Move(side, Spec.PhysicsTime);

        public void Read(Side side) => (side.X, side.Y) = place.Value;

        public void Hold(Side side) => Move(side, 0);

        public void Show(bool shown)
        {
            gameObject.SetActive(shown);
            place = null;
        }

        // Setting the position jumps. Only MovePosition gives the mallet a speed to strike with.
        void Move(Side side, double time)
        {
            if (place != (side.X, side.Y))
                body.position = frame.WorldPoint(side.X, side.Y);
            place = (side.X + side.Vx * time, side.Y + side.Vy * time);
            body.MovePosition(frame.WorldPoint(place.Value.x, place.Value.y));
        }
    }
}
