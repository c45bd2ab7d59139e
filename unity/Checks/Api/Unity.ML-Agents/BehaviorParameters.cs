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

    public class BehaviorParameters : MonoBehaviour
    {
        [SerializeField] BrainParameters m_BrainParameters;
        [SerializeField] ModelAsset m_Model;
        [SerializeField] int m_InferenceDevice, m_BehaviorType, m_ObservableAttributeHandling;
        [SerializeField] string m_BehaviorName;
        [SerializeField] bool m_UseChildSensors, m_UseChildActuators, m_DeterministicInference;
        public int TeamId;

        public ModelAsset Model => m_Model;

        public bool IsInHeuristicMode() => m_BehaviorType == 1;
    }
}
