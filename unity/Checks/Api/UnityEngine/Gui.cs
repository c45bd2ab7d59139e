using System;
using System.Collections.Generic;

namespace UnityEngine
{
    public struct Rect
    {
        public Rect(float x, float y, float width, float height) { }
    }

    public enum TextAnchor { MiddleCenter = 4 }

    public sealed class GUIStyle
    {
        public GUIStyle(GUIStyle other) { }

        public int fontSize { get; set; }
        public TextAnchor alignment { get; set; }
        public bool richText { get; set; }
    }

    public sealed class GUISkin : ScriptableObject
    {
        public GUIStyle label { get; set; }
        public GUIStyle textArea { get; set; }
    }

    public class GUI
    {
        // The text drawn in this frame, the label of the button clicked, and the text typed.
        internal static readonly List<string> Shown = new List<string>();
        internal static string Clicked, Typed;

        public static GUISkin skin { get; set; } = new GUISkin();
        public static Matrix4x4 matrix { get; set; }

        public static void Label(Rect position, string text, GUIStyle style) => Shown.Add(text);
        public static void Box(Rect position, string text, GUIStyle style) => Shown.Add(text);
        public static bool Button(Rect position, string text) => text == Clicked;
        public static string TextField(Rect position, string text, int maxLength) => Typed ?? text;

        public static int Toolbar(Rect position, int selected, string[] texts) =>
            Array.IndexOf(texts, Clicked) is var index && index >= 0 ? index : selected;
    }
}
