using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;

namespace AirHockey.Core
{
    /// <summary>Writes JSON. Unity's JsonUtility can neither nest arrays nor leave a field out.</summary>
    static class Json
    {
        public static string Text(string text) => text == null
            ? null
            : "\"" + string.Concat(text.Select(Escaped)) + "\"";

        public static string Number(double value, int decimals = 0) =>
            Math.Round(value, decimals).ToString("0.####", CultureInfo.InvariantCulture);

        public static string Exact(double value) => value.ToString("R", CultureInfo.InvariantCulture);

        public static string Array(IEnumerable<string> items) => "[" + string.Join(",", items) + "]";

        /// <summary>Leaves out each field whose value is null.</summary>
        public static string Object(params (string name, string value)[] fields)
        {
            var present = fields.Where(field => field.value != null);
            return "{" + string.Join(",", present.Select(f => Text(f.name) + ":" + f.value)) + "}";
        }

        static string Escaped(char letter) =>
            letter < ' ' || letter == '"' || letter == '\\' ? $"\\u{(int)letter:x4}" : letter.ToString();
    }
}
