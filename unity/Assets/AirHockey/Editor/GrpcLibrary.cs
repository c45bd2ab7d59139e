using System.IO;
using UnityEditor.Build;
using UnityEditor.Build.Reporting;

namespace AirHockey.Editor
{
    /// <summary>
    /// From 6000.3.16f1, Unity puts ML-Agents' native gRPC library for Linux into Plugins/AnyCPU, where
    /// gRPC does not look, and the player then cannot reach a trainer. This copies it to Managed.
    /// With an earlier Editor there is nothing to copy.
    /// </summary>
    public sealed class GrpcLibrary : IPostprocessBuildWithReport
    {
        public int callbackOrder => 0;

        public void OnPostprocessBuild(BuildReport report)
        {
            string data = Path.ChangeExtension(report.summary.outputPath, null) + "_Data";
            string plugins = Path.Combine(data, "Plugins", "AnyCPU"), managed = Path.Combine(data, "Managed");
            if (!Directory.Exists(plugins) || !Directory.Exists(managed))
                return;
            foreach (string library in Directory.GetFiles(plugins, "*grpc_csharp_ext*"))
                File.Copy(library, Path.Combine(managed, Path.GetFileName(library)), overwrite: true);
        }
    }
}
