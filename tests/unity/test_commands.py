"""`airhockey unity`, with a script in place of the Editor."""

import hashlib
import json
import shlex
import sys

import onnx.version_converter
import pytest

from airhockey.cli import main
from airhockey.players.network import Network
from airhockey.players.shipped import SHIPPED_MODELS
from airhockey.unity.contract import check_contract
from airhockey.unity.editor import find_editor
from tests.unity.dotnet import PROJECT

on_linux = pytest.mark.skipif(sys.platform != "linux", reason="the stand-in Editor is for Linux")


@pytest.fixture(autouse=True)
def home(tmp_path, monkeypatch):
    monkeypatch.setenv("HOME", str(tmp_path))
    monkeypatch.delenv("UNITY_EDITOR", raising=False)
    return tmp_path


def script(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(f"#!/bin/sh\n{text}\n")
    path.chmod(0o755)
    return path


def unity(project, *words):
    return main(["unity", *map(str, words), "--project", str(project.path)])


def test_the_projects_copy_of_a_shipped_model_is_current():
    card = json.loads(PROJECT.model_card.read_bytes())
    if card["name"] not in SHIPPED_MODELS:
        pytest.skip("the project holds a model of the user's own")
    shipped = hashlib.sha256(SHIPPED_MODELS[card["name"]].read_bytes()).hexdigest()
    assert card["sha256"] == shipped, f"Run `airhockey unity model {card['name']}`."


def test_model_replaces_the_model_and_its_card_and_nothing_else(copy, capsys):
    def contents():
        return {path: path.read_bytes() for path in copy.path.rglob("*") if path.is_file()}

    copy.model.write_bytes(b"old")
    copy.model_card.write_bytes(b"old")
    before = contents()
    assert unity(copy, "model", "paper") == 0
    changed = {path for path, content in contents().items() if before.get(path) != content}
    assert changed == {copy.model, copy.model_card}
    assert copy.model.read_bytes() == SHIPPED_MODELS["paper"].read_bytes()
    card = json.loads(copy.model_card.read_bytes())
    assert card["sha256"] == hashlib.sha256(copy.model.read_bytes()).hexdigest()
    assert f"wins {card['won']} of 200" in capsys.readouterr().out


@pytest.mark.parametrize(
    ("model", "complaint"),
    [
        ("com", "not a trained model"),
        ("still.py:Still", "not a trained model"),
        ("notes.onnx", "not an ONNX model"),
    ],
)
def test_a_bad_model_leaves_the_old_one(copy, home, monkeypatch, capsys, model, complaint):
    monkeypatch.chdir(home)
    (home / "notes.onnx").write_text("notes")
    (home / "still.py").write_text("class Still:\n    act = lambda _, seen, new: 0 * seen[:, :2]")
    assert unity(copy, "model", model) == 2
    assert complaint in capsys.readouterr().err
    assert copy.model.read_bytes() == PROJECT.model.read_bytes()


@pytest.mark.parametrize("opset", [11, 20])
def test_a_model_with_an_operator_that_unity_lacks_is_refused(copy, home, capsys, opset):
    model = onnx.version_converter.convert_version(onnx.load(SHIPPED_MODELS["paper-1"]), opset)
    if opset == 20:
        model.graph.node.append(onnx.helper.make_node("Gelu", ["obs_0"], ["smooth"]))
    check_contract(Network("plain", model.SerializeToString()), model.SerializeToString())
    outputs = ["whole", "scale", "zero"]
    model.graph.node.append(onnx.helper.make_node("DynamicQuantizeLinear", ["obs_0"], outputs))
    onnx.save(model, home / "quantised.onnx")
    assert unity(copy, "model", home / "quantised.onnx") == 2
    assert "DynamicQuantizeLinear" in capsys.readouterr().err
    assert copy.model.read_bytes() == PROJECT.model.read_bytes()


def test_a_model_of_another_width_than_the_prefabs_is_refused(copy, capsys):
    prefab = copy.assets / "Prefabs" / "AirHockey.prefab"
    prefab.write_bytes(prefab.read_bytes().replace(b"ObservationSize: 22", b"ObservationSize: 99"))
    assert unity(copy, "model", "paper") == 2
    assert "paper takes 22 observations" in capsys.readouterr().err
    assert copy.model.read_bytes() == PROJECT.model.read_bytes()


@on_linux
@pytest.mark.parametrize(
    ("words", "complaint"),
    [
        (["build"], "No Unity Editor 6000."),
        (["self-test", "--editor", "nowhere"], "no Unity Editor at nowhere"),
        (["build", "training"], "Did you mean 'Training'?"),
    ],
)
def test_what_is_missing_is_named(copy, capsys, words, complaint):
    assert unity(copy, *words) == 2
    assert complaint in capsys.readouterr().err


def test_a_folder_that_is_not_the_project_is_refused(home, capsys):
    assert main(["unity", "sync", "--project", str(home)]) == 2
    assert "is not the air hockey Unity project" in capsys.readouterr().err


@on_linux
def test_the_nearest_editor_is_found(copy, home, monkeypatch):
    def install(root, version):
        return script(root / version / "Editor" / "Unity", "")

    (copy.path / "ProjectSettings" / "ProjectVersion.txt").write_text("m_EditorVersion: 6000.3.5f2")
    hub, elsewhere = home / "Unity" / "Hub" / "Editor", home / "other disk"
    older, newest, _ = (install(hub, v) for v in ("6000.3.9f1", "6000.3.10f1", "6000.4.0f1"))
    assert find_editor(copy) == newest
    exact = install(elsewhere, "6000.3.5f2")
    (home / ".config" / "UnityHub").mkdir(parents=True)
    moved = home / ".config" / "UnityHub" / "secondaryInstallPath.json"
    moved.write_text(json.dumps(str(elsewhere)))
    assert find_editor(copy) == exact
    monkeypatch.setenv("UNITY_EDITOR", str(older.parents[1]))
    assert find_editor(copy) == older


@on_linux
def test_build_calls_the_real_build_method(dotnet, copy, home, capsys):
    command = f'DOTNET_SYSTEM_GLOBALIZATION_INVARIANT=1 {shlex.join(dotnet.command("editor"))} "$@"'
    assert unity(copy, "build", "--editor", script(home / "Unity", command)) == 0
    said = capsys.readouterr().out
    for scene in "Training", "AirHockeySim":
        player = home / "builds" / scene / f"{scene}.x86_64"
        assert f"Built {player}" in said
        assert player.read_bytes() == (copy.assets / "Scenes" / f"{scene}.unity").read_bytes()
        # Where gRPC looks for its native library. Unity leaves it elsewhere.
        assert (player.parent / f"{scene}_Data/Managed/libgrpc_csharp_ext.x64.so").is_file()


@on_linux
def test_a_failed_build_shows_its_cause(copy, home, capsys):
    editor = script(home / "Unity", 'printf "noise\\nArm.cs(3,1): error CS1002\\n" > "$4"; exit 1')
    assert unity(copy, "build", "--editor", editor) == 2
    complaint = capsys.readouterr().err
    assert "Arm.cs(3,1): error CS1002" in complaint
    assert "noise" not in complaint


@on_linux
@pytest.mark.parametrize(
    ("line", "status", "result"), [("passed", 0, 0), ("1 off", 1, 1), ("ok    goal", 0, 1)]
)
def test_the_self_test_passes_only_if_it_says_so(copy, home, capsys, line, status, result):
    player = home / "builds" / "SelfTest" / "SelfTest.x86_64"
    script(player, f'printf "noise\\nSelf-test: {line}\\n" > "$4"; exit {status}')
    assert unity(copy, "self-test", "--editor", script(home / "Unity", "")) == result
    assert capsys.readouterr().out.endswith(f"minutes.\n{line}\n")
