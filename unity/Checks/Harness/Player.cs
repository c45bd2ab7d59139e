using System;
using System.Collections.Generic;
using System.IO;
using System.Linq;
using System.Text.Json;
using Unity.MLAgents;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Harness
{
    /// <summary>
    /// Plays a scene in Unity's order of messages. Python is the trainer, the model and the person:
    /// each line written here gets one line in reply. tests/unity/stand_in.py has the other half.
    /// </summary>
    class Player
    {
        class Reply
        {
            public bool reset, quit, unfocus;
            public Dictionary<string, float> parameters = new();
            public float[][] actions;
            public float[] mouse;
            public string click, text;
            public KeyCode key;
        }

        readonly Academy academy = Academy.Instance;
        readonly SimplePhysics physics;
        readonly Faults faults;
        readonly Serialization serialization;
        readonly string scene;
        List<MonoBehaviour> scripts = new();

        public Player(string jobFile)
        {
            JsonElement job = JsonDocument.Parse(File.ReadAllText(jobFile)).RootElement;
            serialization = new Serialization(job.GetProperty("files"));
            scene = job.GetProperty("scene").GetString();
            faults = job.GetProperty("faults").Deserialize<Faults>(Program.WithFields);
            physics = new SimplePhysics(faults, job.GetProperty("matrix").GetString());
            Screen.width = job.GetProperty("width").GetInt32();
            Application.isEditor = job.GetProperty("editor").GetBoolean();
            Application.persistentDataPath = Path.GetDirectoryName(jobFile);
            academy.NumAreas = job.GetProperty("areas").GetInt32();
            academy.IsCommunicatorOn = academy.NumAreas > 0;
            academy.Decide = Decide;
            SetParameters(job.Deserialize<Reply>(Program.WithFields));
            JsonUtility.Parse = (json, type) => JsonSerializer.Deserialize(json, type, Program.WithFields);
            Object.Copy = Instantiate;
        }

        public int Run()
        {
            ICollection<Object> objects = serialization.Load(scene).Values;
            var roots = objects.OfType<Transform>().Where(part => part.m_Father == null).Select(part => part.gameObject);
            if (!faults.noModelStamp)
                new AirHockey.Editor.ModelStamp().OnProcessScene(new() { Roots = roots.ToArray() }, null);
            Wake(objects);
            while (Application.ExitCode == null)
                Frame();
            float fieldOfView = objects.OfType<Camera>().First().fieldOfView;
            Console.WriteLine(JsonSerializer.Serialize(new { exit = Application.ExitCode, log = Debug.Lines, fieldOfView }));
            return 0;
        }

        void Wake(IEnumerable<Object> objects)
        {
            physics.Add(objects);
            MonoBehaviour[] added = objects.OfType<MonoBehaviour>().OrderBy(script => script.Order).ToArray();
            scripts = scripts.Concat(added).OrderBy(script => script.Order).ToList();
            Array.ForEach(added, script => script.Refresh());
        }

        Object Instantiate(Object original, Vector3 position, Quaternion rotation, Transform parent)
        {
            var (objects, twin) = serialization.Copy(original);
            Transform root = ((Component)twin).transform;
            (root.m_Father, root.m_LocalRotation) = (parent, parent.rotation.Inverse * rotation);
            parent.m_Children = parent.m_Children.Append(root).ToArray();
            root.MoveTo(position);
            Wake(objects);
            return twin;
        }

        /// <summary>A frame lasts 0.02 s of real time.</summary>
        void Frame()
        {
            foreach (MonoBehaviour script in scripts.Where(script => script.Running && !script.Started))
            {
                script.Started = true;
                script.Send("Start");
            }
            int steps = (int)Math.Round(0.02 * Time.timeScale / Time.fixedDeltaTime);
            for (int step = 0; step < steps && Application.ExitCode == null; step++)
            {
                // The Academy is stepped from a FixedUpdate of order 0.
                Send("FixedUpdate", script => script.Order <= 0);
                academy.Step();
                Send("FixedUpdate", script => script.Order > 0);
                physics.Step(Time.fixedDeltaTime);
            }
            Send("Update");
            GUI.Shown.Clear();
            Send("OnGUI");
            if (!Application.isBatchMode)
                ShowToPerson();
        }

        void Send(string message, Func<MonoBehaviour, bool> filter = null, params object[] arguments)
        {
            foreach (MonoBehaviour script in scripts.Where(script => script.Running && (filter?.Invoke(script) ?? true)))
                script.Send(message, arguments);
        }

        bool Decide()
        {
            Reply reply = Ask(new { agents = academy.Records, stats = academy.StatsRecorder.Queued });
            academy.StatsRecorder.Queued.Clear();
            SetParameters(reply);
            foreach (var (record, index) in academy.Records.Where(r => !r.done).Select((r, i) => (r, i)))
                record.Agent.Actions = reply.actions?[index] ?? new float[2];
            return reply.reset;
        }

        void ShowToPerson()
        {
            Reply reply = Ask(new { shown = GUI.Shown });
            (GUI.Clicked, GUI.Typed, Input.Pressed) = (reply.click, reply.text, reply.key);
            if (reply.mouse != null)
                Input.mousePosition = new Vector3(reply.mouse[0], reply.mouse[1], 0);
            if (reply.unfocus)
                Send("OnApplicationFocus", null, false);
        }

        void SetParameters(Reply reply)
        {
            foreach (var (name, value) in reply.parameters)
                academy.EnvironmentParameters.Values[name] = value;
        }

        static Reply Ask(object message)
        {
            Console.WriteLine(JsonSerializer.Serialize(message, Program.WithFields));
            var reply = JsonSerializer.Deserialize<Reply>(Console.ReadLine(), Program.WithFields);
            if (reply.quit)
                Application.Quit(0);
            return reply;
        }
    }
}
