using System;

namespace UnityEngine
{
    public struct Vector3
    {
        public float x, y, z;

        public Vector3(float x, float y, float z) => (this.x, this.y, this.z) = (x, y, z);

        public static Vector3 zero => default;
        public static Vector3 one => new Vector3(1, 1, 1);
        public static Vector3 up => new Vector3(0, 1, 0);
        public float magnitude => (float)Math.Sqrt(Dot(this, this));

        public static Vector3 operator +(Vector3 a, Vector3 b) => new Vector3(a.x + b.x, a.y + b.y, a.z + b.z);
        public static Vector3 operator -(Vector3 a, Vector3 b) => new Vector3(a.x - b.x, a.y - b.y, a.z - b.z);
        public static Vector3 operator *(Vector3 a, float d) => new Vector3(a.x * d, a.y * d, a.z * d);

        internal static float Dot(Vector3 a, Vector3 b) => a.x * b.x + a.y * b.y + a.z * b.z;
        internal static Vector3 Scale(Vector3 a, Vector3 b) => new Vector3(a.x * b.x, a.y * b.y, a.z * b.z);

        internal static Vector3 Cross(Vector3 a, Vector3 b) =>
            new Vector3(a.y * b.z - a.z * b.y, a.z * b.x - a.x * b.z, a.x * b.y - a.y * b.x);
    }

    public struct Quaternion
    {
        public float x, y, z, w;

        internal Quaternion(Vector3 v, float w) => (x, y, z, this.w) = (v.x, v.y, v.z, w);

        Vector3 Axis => new Vector3(x, y, z);
        internal Quaternion Inverse => new Quaternion(Axis * -1, w);

        public static Quaternion operator *(Quaternion lhs, Quaternion rhs) => new Quaternion(
            rhs.Axis * lhs.w + lhs.Axis * rhs.w + Vector3.Cross(lhs.Axis, rhs.Axis),
            lhs.w * rhs.w - Vector3.Dot(lhs.Axis, rhs.Axis));

        public static Vector3 operator *(Quaternion rotation, Vector3 point) =>
            point + Vector3.Cross(rotation.Axis, Vector3.Cross(rotation.Axis, point) + point * rotation.w) * 2;
    }

    public struct Matrix4x4
    {
        public static Matrix4x4 Scale(Vector3 vector) => default;
    }

    public struct Mathf
    {
        public const float Rad2Deg = 57.29578f;
    }

    public struct Ray
    {
        internal Vector3 Origin, Direction;

        public Vector3 GetPoint(float distance) => Origin + Direction * distance;
    }

    public struct Plane
    {
        readonly Vector3 normal, point;

        public Plane(Vector3 inNormal, Vector3 inPoint) => (normal, point) = (inNormal, inPoint);

        public bool Raycast(Ray ray, out float enter) =>
            (enter = Vector3.Dot(point - ray.Origin, normal) / Vector3.Dot(ray.Direction, normal)) > 0;
    }

    public static class Random
    {
        internal static System.Random Source = new System.Random(0);

        public static int Range(int minInclusive, int maxExclusive) => Source.Next(minInclusive, maxExclusive);
    }
}
