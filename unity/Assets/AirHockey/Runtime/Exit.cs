using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    /// <summary>Stopping on bad input.</summary>
    static class Exit
    {
        const int BadInput = 2;

        /// <summary>Quits a build, or pauses the Editor. Python finds the log line by "ERROR ".</summary>
        public static void Refusing(UserError error, MonoBehaviour source)
        {
            Debug.LogError("ERROR " + error.Message, source);
            source.enabled = false;
            Application.Quit(BadInput);
            Debug.Break();
        }
    }
}
