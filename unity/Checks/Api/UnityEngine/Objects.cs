using System;
using System.Collections.Generic;
using System.Linq;
using System.Reflection;
using System.Runtime.CompilerServices;

[assembly: InternalsVisibleTo("Harness"), InternalsVisibleTo("UnityEditor")]

namespace UnityEngine
{
    public class Object
    {
        internal static Func<Object, Vector3, Quaternion, Transform, Object> Copy;
        internal string m_Name, AssetPath;

        public string name => this is Component part ? part.gameObject.m_Name : m_Name;

        public static T Instantiate<T>(T original, Vector3 position, Quaternion rotation, Transform parent)
            where T : Object => (T)Copy(original, position, rotation, parent);
    }

    public class ScriptableObject : Object { }

    public class TextAsset : Object
    {
        internal string m_Script;

        public string text => m_Script;
    }

    public sealed class GameObject : Object
    {
        internal readonly List<Component> Components = new List<Component>();
        internal bool m_IsActive;
        internal int m_Layer;

        internal Transform Transform => (Transform)Components[0];
        internal bool IsLive => m_IsActive && (Transform.m_Father?.gameObject.IsLive ?? true);

        public void SetActive(bool value)
        {
            m_IsActive = value;
            foreach (MonoBehaviour script in GetComponentsInChildren<MonoBehaviour>(true))
                script.Refresh();
        }

        public T[] GetComponentsInChildren<T>(bool includeInactive) => includeInactive || m_IsActive
            ? Components.OfType<T>()
                .Concat(Transform.m_Children.SelectMany(t => t.gameObject.GetComponentsInChildren<T>(includeInactive)))
                .ToArray()
            : new T[0];
    }

    public class Component : Object
    {
        internal GameObject m_GameObject;
        internal bool m_Enabled = true;

        public GameObject gameObject => m_GameObject;
        public Transform transform => m_GameObject.Transform;

        public T GetComponent<T>() => m_GameObject.Components.OfType<T>().FirstOrDefault();
        public T[] GetComponentsInChildren<T>() => m_GameObject.GetComponentsInChildren<T>(false);
    }

    public class Transform : Component
    {
        internal Vector3 m_LocalPosition, m_LocalScale;
        internal Quaternion m_LocalRotation;
        internal Transform m_Father;
        internal Transform[] m_Children;

        public Vector3 position => m_Father?.TransformPoint(m_LocalPosition) ?? m_LocalPosition;
        public Quaternion rotation => m_Father?.rotation * m_LocalRotation ?? m_LocalRotation;
        public Vector3 lossyScale => Vector3.Scale(m_Father?.lossyScale ?? Vector3.one, m_LocalScale);

        public Vector3 TransformDirection(Vector3 direction) => rotation * direction;
        public Vector3 TransformVector(Vector3 vector) => rotation * Vector3.Scale(lossyScale, vector);
        public Vector3 TransformPoint(Vector3 position) => this.position + TransformVector(position);
        public Vector3 InverseTransformDirection(Vector3 direction) => rotation.Inverse * direction;
        public Vector3 InverseTransformPoint(Vector3 position) => rotation.Inverse * (position - this.position);

        internal void MoveTo(Vector3 place) => m_LocalPosition = m_Father?.InverseTransformPoint(place) ?? place;
    }

    public class Behaviour : Component
    {
        public bool enabled
        {
            get => m_Enabled;
            set
            {
                m_Enabled = value;
                (this as MonoBehaviour)?.Refresh();
            }
        }
    }

    public class MonoBehaviour : Behaviour
    {
        const BindingFlags Declared =
            BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly;

        readonly Dictionary<string, MethodInfo> messages = new Dictionary<string, MethodInfo>();
        bool awake;
        internal bool Running, Started;

        internal int Order => GetType().GetCustomAttribute<DefaultExecutionOrder>()?.order ?? 0;

        /// <summary>Sends Awake, OnEnable or OnDisable if one is due.</summary>
        internal void Refresh()
        {
            if (!awake && gameObject.IsLive)
            {
                awake = true;
                Send("Awake");
            }
            if (Running != (m_Enabled && gameObject.IsLive))
                Send((Running = !Running) ? "OnEnable" : "OnDisable");
        }

        internal void Send(string message, params object[] arguments)
        {
            if (!messages.TryGetValue(message, out MethodInfo method))
            {
                for (Type type = GetType(); type != null && method == null; type = type.BaseType)
                    method = type.GetMethod(message, Declared);
                messages[message] = method;
            }
            method?.Invoke(this, arguments);
        }
    }

    public class Renderer : Component
    {
        public bool enabled { get => m_Enabled; set => m_Enabled = value; }
    }

    public class MeshRenderer : Renderer { }

    public sealed class Camera : Behaviour
    {
        internal float fieldofview;

        public float fieldOfView { get => fieldofview; set => fieldofview = value; }
        public float aspect => (float)Screen.width / Screen.height;

        public static float VerticalToHorizontalFieldOfView(float verticalFieldOfView, float aspectRatio) =>
            2 * Mathf.Rad2Deg * (float)Math.Atan(Math.Tan(verticalFieldOfView / 2 / Mathf.Rad2Deg) * aspectRatio);

        public static float HorizontalToVerticalFieldOfView(float horizontalFieldOfView, float aspectRatio) =>
            VerticalToHorizontalFieldOfView(horizontalFieldOfView, 1 / aspectRatio);

        public Ray ScreenPointToRay(Vector3 pos)
        {
            float depth = Screen.height / 2f / (float)Math.Tan(fieldofview / 2 / Mathf.Rad2Deg);
            var local = new Vector3(pos.x - Screen.width / 2f, pos.y - Screen.height / 2f, depth);
            return new Ray { Origin = transform.position, Direction = transform.rotation * local * (1 / local.magnitude) };
        }
    }

    [AttributeUsage(AttributeTargets.Class)]
    public class DefaultExecutionOrder : Attribute
    {
        public DefaultExecutionOrder(int order) => this.order = order;

        public int order { get; }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class SerializeField : Attribute { }

    public sealed class HideInInspector : Attribute { }

    [AttributeUsage(AttributeTargets.Field)]
    public class HeaderAttribute : Attribute
    {
        public HeaderAttribute(string header) { }
    }

    public class TooltipAttribute : Attribute
    {
        public TooltipAttribute(string tooltip) { }
    }

    [AttributeUsage(AttributeTargets.Field)]
    public sealed class MinAttribute : Attribute
    {
        public MinAttribute(float min) { }
    }
}

namespace UnityEngine.SceneManagement
{
    public struct Scene
    {
        internal GameObject[] Roots;

        public string path => throw null;
        public bool isDirty => throw null;

        public GameObject[] GetRootGameObjects() => Roots;
    }

    public class SceneManager
    {
        public static Scene GetActiveScene() => throw null;
    }
}
