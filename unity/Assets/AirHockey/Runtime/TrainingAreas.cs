using System;
using System.Collections.Generic;
using System.Linq;
using AirHockey.Core;
using Unity.MLAgents;
using UnityEngine;

namespace AirHockey
{
    /// <summary>
    /// Numbers the tables below it. In a build it first adds or removes tables to match the
    /// trainer's --num-areas, which is why it wakes before they do.
    /// </summary>
    [DefaultExecutionOrder(-100)]
    public sealed class TrainingAreas : MonoBehaviour
    {
        // When every episode ends at once, more would overflow gRPC's message limit of 4 MiB.
        const int MaxAreas = 2048;

        [SerializeField] Arena prefab;
        [Tooltip("Between the centres of added tables.")]
        [SerializeField] Vector3 spacing = new Vector3(32, 0, 18);
        [Tooltip("Where the first row of added tables is centred, clear of those in the scene.")]
        [SerializeField] Vector3 firstRow = new Vector3(0, 0, 45);

        void Awake()
        {
            try
            {
                var tables = new List<Arena>(GetComponentsInChildren<Arena>());
                Arrange(tables, AreasAskedFor() ?? tables.Count);
            }
            catch (UserError error)
            {
                Exit.Refusing(error, this);
            }
        }

        /// <summary>The trainer's --num-areas in a build, or null to keep the scene's tables.</summary>
        static int? AreasAskedFor()
        {
            bool connected = Academy.Instance.IsCommunicatorOn;
            // ML-Agents would play the model for ever, while the trainer waited and then timed out.
            if (!connected && Environment.GetCommandLineArgs().Contains("--mlagents-port"))
            {
                throw new UserError(
                    "The Unity build could not connect to the trainer. Its log gives the reason. " +
                    "See Troubleshooting in docs/unity.md.");
            }
            if (!connected || Application.isEditor)
                return null;
            int count = Math.Max(Academy.Instance.NumAreas, 1);
            if (count > MaxAreas)
            {
                throw new UserError(
                    $"A Unity build takes at most {MaxAreas} areas, not {count}. For more, add --num-envs.");
            }
            return count;
        }

        void Arrange(List<Arena> tables, int count)
        {
            for (int index = count; index < tables.Count; index++)
                tables[index].gameObject.SetActive(false);
            AddTables(tables, count - tables.Count);
            for (int index = 0; index < count; index++)
                tables[index].Direct(new TrainerDirector(tables[index], index, count));
        }

        // A square keeps every table near the origin, where floats are finest.
        void AddTables(List<Arena> tables, int missing)
        {
            int columns = 1;
            while (columns * columns < missing)
                columns++;
            for (int index = 0; index < missing; index++)
            {
                int column = index % columns - columns / 2, row = index / columns;
                Vector3 place = firstRow + new Vector3(column * spacing.x, 0, row * spacing.z);
                tables.Add(Instantiate(prefab, transform.TransformPoint(place), transform.rotation, transform));
            }
        }
    }
}
