namespace Unity.InferenceEngine
{
    public class ModelAsset : UnityEngine.ScriptableObject { }
}
