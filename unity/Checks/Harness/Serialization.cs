using System;
using System.Collections.Generic;
using System.Globalization;
using System.Linq;
using System.Reflection;
using System.Text.Json;
using UnityEngine;
using Object = UnityEngine.Object;

namespace Harness
{
    /// <summary>Makes objects from an asset file, which Python has turned into JSON.</summary>
    class Serialization
    {
        static readonly Type[] Types = new[]
        {
            typeof(Object), typeof(Unity.InferenceEngine.ModelAsset),
            typeof(Unity.MLAgents.Agent), typeof(AirHockey.Arena),
        }.SelectMany(type => type.Assembly.GetTypes()).Where(typeof(Object).IsAssignableFrom).ToArray();

        readonly JsonElement files;
        readonly Dictionary<string, Dictionary<string, Object>> assets = new();

        public Serialization(JsonElement files) => this.files = files;

        /// <summary>Prints the fields that Unity would save for each script.</summary>
        public static int Describe()
        {
            var scripts = Types.Where(type => type.IsSubclassOf(typeof(MonoBehaviour)));
            Console.WriteLine(JsonSerializer.Serialize(scripts.ToDictionary(type => type.Name, Layout)));
            return 0;
        }

        /// <summary>New objects, by their file ids. Classes that are not declared are left out.</summary>
        public Dictionary<string, Object> Load(string guid)
        {
            var loaded = new Dictionary<string, Object>();
            JsonElement file = files.GetProperty(guid);
            foreach (JsonProperty entry in file.EnumerateObject())
            {
                string name = entry.Value.GetProperty("class").GetString();
                if (Types.FirstOrDefault(type => type.Name == name) is Type type)
                    loaded[entry.Name] = (Object)Activator.CreateInstance(type);
            }
            foreach (var (id, made) in loaded)
                Fill(made, file.GetProperty(id), loaded);
            foreach (Component part in loaded.Values.OfType<Component>().OrderBy(part => !(part is Transform)))
                part.gameObject.Components.Add(part);
            return loaded;
        }

        /// <summary>A new copy of the prefab that holds the original, and the original's twin in it.</summary>
        public (IEnumerable<Object> objects, Object twin) Copy(Object original)
        {
            var (guid, objects) = assets.Single(asset => asset.Value.ContainsValue(original));
            Dictionary<string, Object> copy = Load(guid);
            return (copy.Values, copy[objects.Single(entry => entry.Value == original).Key]);
        }

        static IEnumerable<FieldInfo> Fields(Type type) => type == null
            ? Enumerable.Empty<FieldInfo>()
            : Fields(type.BaseType).Concat(type.GetFields(
                BindingFlags.Instance | BindingFlags.Public | BindingFlags.NonPublic | BindingFlags.DeclaredOnly));

        static object Layout(Type type) => Fields(type)
            .Where(field => field.IsPublic || field.IsDefined(typeof(SerializeField)))
            .ToDictionary(field => field.Name, field => Kind(field.FieldType));

        static object Kind(Type type) =>
            type.IsArray ? new[] { Kind(type.GetElementType()) }
            : type.IsSubclassOf(typeof(Object)) ? "&" + type.Name
            : type == typeof(string) ? "text"
            : type.IsPrimitive || type.IsEnum ? "number"
            : Layout(type);

        object Fill(object target, JsonElement saved, Dictionary<string, Object> local)
        {
            foreach (JsonProperty entry in saved.EnumerateObject())
            {
                string name = entry.Name.Replace(" ", "");
                if (Fields(target.GetType()).FirstOrDefault(field => field.Name == name) is FieldInfo field)
                    field.SetValue(target, Read(field.FieldType, entry.Value, local));
            }
            return target;
        }

        object Read(Type type, JsonElement saved, Dictionary<string, Object> local)
        {
            if (typeof(Object).IsAssignableFrom(type))
            {
                if (saved.TryGetProperty("guid", out JsonElement file) && file.GetString() is var guid)
                    local = assets.TryGetValue(guid, out var asset) ? asset : assets[guid] = Load(guid);
                return local.GetValueOrDefault(saved.GetProperty("fileID").GetString());
            }
            if (type.IsArray)
            {
                // Arrays of numbers are saved as hexadecimal text, and nothing here reads them.
                JsonElement[] items = saved.ValueKind == JsonValueKind.Array
                    ? saved.EnumerateArray().ToArray()
                    : new JsonElement[0];
                var array = Array.CreateInstance(type.GetElementType(), items.Length);
                for (int index = 0; index < items.Length; index++)
                    array.SetValue(Read(type.GetElementType(), items[index], local), index);
                return array;
            }
            if (saved.ValueKind == JsonValueKind.Object)
                return Fill(Activator.CreateInstance(type), saved, local);
            if (type == typeof(string))
                return saved.GetString();
            double number = double.Parse(saved.GetString(), CultureInfo.InvariantCulture);
            return Convert.ChangeType(number, type.IsEnum ? typeof(int) : type);
        }
    }
}
