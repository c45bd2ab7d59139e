using System;
using System.IO;
using System.Security.Cryptography;
using Unity.MLAgents.Policies;
using UnityEditor;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;
using UnityEngine;
using UnityEngine.SceneManagement;

namespace AirHockey.Editor
{
    /// <summary>
    /// Tells each agent the hash of its model's file, which a build does not carry, so that records
    /// of different models are never pooled. Unity calls this for builds and on entering Play mode.
    /// </summary>
    public sealed class ModelStamp : IProcessSceneWithReport
    {
        public int callbackOrder => 0;

        public void OnProcessScene(Scene scene, BuildReport report)
        {
            foreach (GameObject root in scene.GetRootGameObjects())
            {
                foreach (ArmAgent agent in root.GetComponentsInChildren<ArmAgent>(true))
                {
                    var model = agent.GetComponent<BehaviorParameters>().Model;
                    agent.modelSha256 = model == null ? "" : Hash(AssetDatabase.GetAssetPath(model));
                }
            }
        }

        static string Hash(string path)
        {
            using var sha256 = SHA256.Create();
            byte[] hash = sha256.ComputeHash(File.ReadAllBytes(path));
            return BitConverter.ToString(hash).Replace("-", "").ToLowerInvariant();
        }
    }
}
