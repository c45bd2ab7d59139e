using UnityEngine;

namespace AirHockey
{
    static class Pace
    {
        /// <summary>More physics steps in each frame. The steps themselves stay the same.</summary>
        public static void Fastest()
        {
            Time.timeScale = 100; // The most that the Editor allows.
            QualitySettings.vSyncCount = 0;
            Application.targetFrameRate = -1;
        }
    }
}
