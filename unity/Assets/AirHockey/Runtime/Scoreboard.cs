using System;
using System.Linq;
using AirHockey.Core;
using UnityEngine;

namespace AirHockey
{
    /// <summary>The score and the controls of the AirHockeySim scene.</summary>
    public sealed class Scoreboard : MonoBehaviour
    {
        // Everything is laid out for a window of this width, and scaled to the real one.
        const float Width = 1120, Row = 30, Margin = 10;
        const int MaxNameLength = 40;

        static readonly string[] OpponentLabels = { "COM", "Keeper", "Striker", "Amateur", "Itself", "You" };
        static readonly Control[] Opponents =
            { Control.Com, Control.Keeper, Control.Striker, Control.Amateur, Control.Arm, Control.Pointer };
        static readonly string[] ModeLabels = { "Game", "Attack", "Defence", "Both" };
        static readonly Kind[][] Modes =
        {
            new[] { Kind.Game }, new[] { Kind.Attack }, new[] { Kind.Defence }, new[] { Kind.Attack, Kind.Defence },
        };

        [SerializeField] Session session;

        int opponent, mode;
        string personName = "";

        void Update()
        {
            if (session.Series != null && Input.GetKeyDown(KeyCode.Escape))
                TogglePause();
        }

        void OnGUI()
        {
            if (session.Series == null)
                return;
            float scale = Screen.width / Width, bottom = Screen.height / scale - Row - Margin;
            GUI.matrix = Matrix4x4.Scale(new Vector3(scale, scale, 1));
            GUI.Label(new Rect(0, Margin, Width, 46), Headline(), Style(34));
            GUI.Label(new Rect(0, Margin + 46, Width, Row), Status(), Style(15));
            if (session.Series.Changes.Length > 0)
                GUI.Label(new Rect(0, bottom - 2 * Row, Width, Row), Conditions(), Style(15));
            if (session.Series.Played > 0)
                GUI.Label(new Rect(0, bottom - Row, Width, Row), "Saved in " + session.RecordsPath, Style(15));
            DrawControls(bottom);
        }

        void DrawControls(float top)
        {
            var before = (opponent, mode, personName);
            opponent = GUI.Toolbar(new Rect(Margin, top, 410, Row), opponent, OpponentLabels);
            mode = GUI.Toolbar(new Rect(430, top, 260, Row), mode, ModeLabels);
            bool restart = GUI.Button(new Rect(940, top, 80, Row), "Restart");
            if (GUI.Button(new Rect(1030, top, 80, Row), session.Series.Paused ? "Start" : "Pause"))
                TogglePause();
            // The name can change only before play, since changing it starts a new series.
            if (Opponents[opponent] == Control.Pointer && session.Series.Paused && session.Series.Played == 0)
            {
                GUI.Label(new Rect(690, top, 85, Row), "Your name", Style(15));
                personName = GUI.TextField(new Rect(780, top + 3, 145, Row - 6), personName, MaxNameLength);
            }
            if (restart || before != (opponent, mode, personName))
                session.Play(Opponents[opponent], Modes[mode], personName);
        }

        void TogglePause()
        {
            if (session.Series.Paused)
                session.Series.Resume();
            else
                session.Series.Pause();
        }

        string Headline()
        {
            TrialSeries series = session.Series;
            Table table = session.Table;
            if (series.Plan.Kinds[0] == Kind.Game)
                return $"{series.Player.Name}   {table.Near.Score} : {table.Far.Score}   {series.Opponent.Name}";
            int trial = Math.Min(series.Played + 1, series.Total);
            return $"{series.Player.Name} against {series.Opponent.Name}: trial {trial} of {series.Total}";
        }

        string Status()
        {
            TrialSeries series = session.Series;
            string results = series.Plan.Kinds[0] == Kind.Game ? "" : string.Join("     ", series.Summary());
            if (series.Finished)
                return $"Finished. Restart plays again.     {results}";
            if (series.Paused)
                return $"Paused. Press Start or Esc.     {results}";
            if (series.Countdown > 0)
                return $"Get ready: {Math.Ceiling(2 * series.Countdown)}. The yellow mallet follows the mouse.";
            return results;
        }

        string Conditions() => string.Join(
            ", ", session.Series.Changes.Select(each => FormattableString.Invariant($"{each.name}={each.value}")));

        // Rich text is off, so that a name is never read as markup.
        static GUIStyle Style(int size) =>
            new GUIStyle(GUI.skin.label) { fontSize = size, alignment = TextAnchor.MiddleCenter, richText = false };
    }
}
