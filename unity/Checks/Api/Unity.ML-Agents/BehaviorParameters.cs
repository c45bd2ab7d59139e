using System;
using Unity.InferenceEngine;
using UnityEngine;

namespace Unity.MLAgents.Policies
{
    [Serializable]
    struct ActionSpec
    {
        public int m_NumContinuousActions;
        public int[] BranchSizes;
    }

    [Serializable]
    class BrainParameters
    {
        public int VectorObservationSize, NumStackedVectorObservations, VectorActionSpaceType;
        public ActionSpec m_ActionSpec;
        public int[] VectorActionSize;
        public string[] VectorActionDescriptions;
        public bool hasUpgradedBrainParametersWithActionSpec;
    }

    public enum BehaviorType { Default, HeuristicOnly, InferenceOnly }

    public class BehaviorParameters : MonoBehaviour
    {
        [SerializeField] BrainParameters m_BrainParameters;
        [SerializeField] ModelAsset m_Model;
        [SerializeField] int m_InferenceDevice, m_ObservableAttributeHandling;
        [SerializeField] BehaviorType m_BehaviorType;
        [SerializeField] string m_BehaviorName;
        [SerializeField] bool m_UseChildSensors, m_UseChildActuators, m_DeterministicInference;
        public int TeamId;

        public ModelAsset Model => m_Model;
        public BehaviorType BehaviorType => m_BehaviorType;

        public bool IsInHeuristicMode() => m_BehaviorType == BehaviorType.HeuristicOnly;
    }
}
