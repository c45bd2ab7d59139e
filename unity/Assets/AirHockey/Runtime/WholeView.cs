using UnityEngine;

namespace AirHockey
{
    /// <summary>Widens the camera's view in a narrow window, so that nothing is cut off at the sides.</summary>
    public sealed class WholeView : MonoBehaviour
    {
        [SerializeField] Camera view;
        [Tooltip("The width over the height of the window that the camera was set up for.")]
        [SerializeField, Min(0.1f)] float designedAspect = 16f / 9;

        float designedHeight;

        void Start() => designedHeight = view.fieldOfView;

        void Update()
        {
            float width = Camera.VerticalToHorizontalFieldOfView(designedHeight, designedAspect);
            view.fieldOfView = view.aspect < designedAspect
                ? Camera.HorizontalToVerticalFieldOfView(width, view.aspect)
                : designedHeight;
        }
    }
}
