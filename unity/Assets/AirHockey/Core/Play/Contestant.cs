using System;

namespace AirHockey.Core
{
    /// <summary>Who played at one end, as a trial's record names them.</summary>
    public sealed class Contestant
    {
        public readonly string Name;
        public readonly Control Control;
        /// <summary>Of a model's ONNX file, or null.</summary>
        public readonly string Sha256;
        public readonly bool Human;

        public Contestant(string name, Control control, string sha256 = null, bool human = false) =>
            (Name, Control, Sha256, Human) = (name, control, sha256, human);

        public static Contestant Script(Control control) =>
            new Contestant(Spec.OpponentNames[Array.IndexOf(Spec.OpponentControls, control)], control);

        internal string ToJson() => Json.Object(
            ("name", Json.Text(Name)),
            ("body", Json.Text(Control == Control.Absent ? "none" : Control <= Control.Random ? "arm" : "mallet")),
            ("sha256", Json.Text(Sha256)),
            ("human", Human ? "true" : "false"));
    }
}
