"""The committed assets pass every check, and each check notices a planted fault."""

import json
import shutil

import pytest

from tests.unity.asset_files import Assets
from tests.unity.dotnet import PROJECT
from tests.unity.editing import PHYSICS, PREFAB, edit
from tests.unity.links import meta_faults, reference_faults, script_faults
from tests.unity.prefab_rules import rule_faults

TRAINING = "Assets/AirHockey/Scenes/Training.unity"
SIM = "Assets/AirHockey/Scenes/AirHockeySim.unity"
RAIL = "Assets/AirHockey/Materials/Rail.physicMaterial"
NO_GUID = "guid: " + "1" * 32


@pytest.fixture
def faults(request):
    """Runs one check by name. Only that of scripts needs .NET, and only the schema UnityPy."""

    def run(check, project):
        assets = Assets(project)
        if check == "schema":
            pytest.importorskip("UnityPy")
            from tests.unity.schema import schema_faults

            return list(schema_faults(assets))
        if check == "scripts":
            layouts = json.loads(request.getfixturevalue("dotnet").harness("fields"))
            return list(script_faults(assets, layouts))
        checks = {"metas": meta_faults, "references": reference_faults, "rules": rule_faults}
        return list(checks[check](assets))

    return run


CHECKS = ["schema", "metas", "references", "scripts", "rules"]


@pytest.mark.parametrize("check", CHECKS)
def test_the_project_passes(faults, check):
    assert faults(check, PROJECT) == []


@pytest.mark.parametrize(
    ("check", "file", "pattern", "replacement", "complaint"),
    [
        ("schema", RAIL, "m_Bounciness", "m_Bounce", "m_Bounciness is missing"),
        ("schema", PHYSICS, "m_BounceThreshold", "m_BounceTreshold", "is it m_BounceThreshold?"),
        ("schema", RAIL, r"  m_StaticFriction.*\n", "", "m_StaticFriction is missing"),
        ("schema", RAIL, "!u!134", "!u!135", "SphereCollider, not PhysicsMaterial"),
        ("schema", RAIL, "serializedVersion: 2", "serializedVersion: 0", "serializedVersion"),
        ("schema", RAIL, r"(?s)--- .*", "", "holds no objects"),
        ("schema", PHYSICS, r"m_SolverType: \d", "m_SolverType: PGS", "m_SolverType is not a"),
        ("metas", RAIL + ".meta", "guid: .*", "guid: 12", "Rail.physicMaterial has no .meta"),
        ("references", PREFAB, r"(m_Script: .*)guid: \w+", rf"\1{NO_GUID}", "no asset has"),
        ("references", PREFAB, r"nearAgent: .*", "nearAgent: {fileID: 5}", "has no object 5"),
        ("references", PREFAB, "5022602860645237092", "7", "AirHockey.onnx has no object 7"),
        ("references", TRAINING, r"prefab: \{fileID: \d+", "prefab: {fileID: 5", "no object 5"),
        ("references", TRAINING + ".meta", "guid: .*", NO_GUID, "EditorBuildSettings"),
        ("scripts", PREFAB, "railBouncers:", "rails:", "TableBodies has no field rails"),
        ("scripts", PREFAB, "VectorObservationSize", "Size", "m_BrainParameters has no field"),
        ("scripts", SIM, r"  view: .*", "  view: {fileID: 0}", "view should be a Camera"),
        ("scripts", PREFAB, r"m_Model: .*", "m_Model: {fileID: 0}", "m_Model should be"),
        ("scripts", PREFAB, r"(bodies: (.*)\n  nearAgent:).*", r"\1 \2", "but is TableBodies"),
        ("rules", PREFAB, r"m_Radius: 0\.4\b", "m_Radius: 0.5", "m_Radius"),
        ("rules", PREFAB, r"z: 6\.5\}", "z: 6.6}", "side rails' faces"),
        ("rules", PREFAB, r"m_Height: 4\.4\b", "m_Height: 4.8", "posts"),
        ("rules", PREFAB, r"(Rotation: \{x: 0, y: 0, z: )-0\.7", r"\g<1>0.7", "x and z axes"),
        ("rules", PREFAB, r"damping: [1-9].*", "damping: 500000", "damping"),
        ("rules", PREFAB, "lowerLimit: -5", "lowerLimit: 0", "lowerLimit"),
        ("rules", PHYSICS, "bfffffff", "ffffffff", "by the matrix, a mallet meets only"),
        ("rules", PREFAB, "m_Bits: 64", "m_Bits: 0", "meets only the puck"),
        ("rules", PREFAB, "DecisionPeriod: 4", "DecisionPeriod: 5", "DecisionPeriod"),
        ("rules", RAIL, "m_DynamicFriction: 0", "m_DynamicFriction: 0.6", "m_DynamicFriction"),
    ],
)
def test_a_planted_fault_is_named(faults, copy, check, file, pattern, replacement, complaint):
    edit(copy, file, pattern, replacement)
    assert complaint in "\n".join(faults(check, copy))


def test_a_lost_asset_and_a_copied_meta_are_named(faults, copy):
    (copy.path / RAIL).unlink()
    shutil.copy(copy.path / f"{TRAINING}.meta", copy.path / f"{SIM}.meta")
    complaints = "\n".join(faults("metas", copy))
    assert "Rail.physicMaterial.meta has no asset" in complaints
    assert "2 assets share the GUID" in complaints


SENSOR = """--- !u!114 &42
MonoBehaviour:
  m_ObjectHideFlags: 0
  m_CorrespondingSourceObject: {fileID: 0}
  m_PrefabInstance: {fileID: 0}
  m_PrefabAsset: {fileID: 0}
  m_GameObject: \\1
  m_Enabled: 1
  m_EditorHideFlags: 0
  m_Script: {fileID: 11500000, guid: 22222222222222222222222222222222, type: 3}
  m_Name:
  m_EditorClassIdentifier: Unity.ML-Agents::Unity.MLAgents.Demonstrations.DemonstrationRecorder
  Record: 1
"""


@pytest.mark.parametrize("check", CHECKS)
def test_a_users_own_edits_pass(faults, copy, check):
    edit(copy, SIM, r"field of view: .*", "field of view: 61.5")
    edit(copy, TRAINING, r"(?s)m_GameObject: (\{.*?\})(.*)", rf"m_GameObject: \1\2{SENSOR}")
    edit(copy, PREFAB, r"m_Name: \w.*", "m_Name: Mon Plateau")
    edit(copy, TRAINING, r"(m_LocalPosition.y\s+value:) .*", r"\1 3")
    edit(copy, PREFAB, r"m_BehaviorType: \d", "m_BehaviorType: 1")
    edit(
        copy,
        "Assets/AirHockey/Materials/Puck.mat",
        r"_Color: .*",
        "_Color: {r: 0, g: 1, b: 0, a: 1}",
    )
    (copy.path / "Assets" / "Mine.prefab").write_text("not yet imported")
    assert faults(check, copy) == []


@pytest.mark.parametrize("check", CHECKS)
@pytest.mark.parametrize("editor", ["6000.3.5f2", "6000.3.19f1", "6000.3.99f1"])
def test_what_an_editor_has_saved_passes(faults, copy, check, editor):
    def add(file, after, *lines):
        edit(copy, file, rf"( *){after}.*", r"\g<0>" + "".join(rf"\n\1{line}" for line in lines))

    edit(copy, "ProjectSettings/ProjectVersion.txt", r"6000\S+", editor)
    thermal = "adjustIOSFPSUsingThermalState: 1", "thermalStateSeriousIOSFPS: 30"
    symbols = "scriptingDefineSymbols:", "  Standalone: APP_UI_EDITOR_ONLY"
    add("ProjectSettings/ProjectSettings.asset", "runInBackground", *thermal, *symbols)
    rational = (
        "\n    m_Count: 705600\n    m_Rate:\n      m_Denominator: 1\n      m_Numerator: 141120000"
    )
    edit(copy, "ProjectSettings/TimeManager.asset", r"(Fixed Timestep:).*", rf"\1{rational}")
    add(PHYSICS, "m_SolverType", "m_NotYetInvented: 1")
    add(PREFAB, "m_JointFriction", "m_NotYetInvented: 1")
    add(PREFAB, "m_DeterministicInference", "m_NotYetInvented: 1")
    edit(copy, PREFAB, r"(ArticulationBody:\n(?:.*\n)*?  serializedVersion:) \d", r"\1 6")
    if editor.endswith("99f1"):
        edit(copy, PHYSICS, r"serializedVersion: \d+", "serializedVersion: 99")
    assert faults(check, copy) == []
