"""Built-in names, run folders and ONNX files."""

import sys

import numpy as np
import pytest

from airhockey.errors import UserError
from airhockey.evaluation import play_trials
from airhockey.players import BUILT_IN_NAMES, load_player
from airhockey.players.shipped import SHIPPED_MODELS
from tests.players.models import chasing_weights, write_model


@pytest.fixture(params=["onnxruntime", "numpy"])
def either_runtime(request, monkeypatch):
    if request.param == "numpy":
        monkeypatch.setitem(sys.modules, "onnxruntime", None)


@pytest.mark.parametrize("name", SHIPPED_MODELS)
def test_a_model_acts_alike_without_onnxruntime(name, monkeypatch):
    observations = np.random.default_rng(0).normal(size=(64, 22)).astype(np.float32)

    def actions():
        player = load_player(name)
        if player.controller:
            return player.controller(observations, np.ones(len(observations), bool))
        return player.policy(observations)

    expected = actions()
    monkeypatch.setitem(sys.modules, "onnxruntime", None)
    np.testing.assert_allclose(actions(), expected, atol=1e-4)


@pytest.mark.parametrize("name", BUILT_IN_NAMES)
def test_every_built_in_player_plays_either_end(name):
    player, com = load_player(name), load_player("com")
    short = {"settings": {"episode_decisions": 60}, "frames": True}
    [near] = play_trials(player, com, "attack", 1, **short)
    [far] = play_trials(com, player, "defence", 1, **short)
    assert near.player == far.opponent and near.player.name == name
    # With the serve in its half, each has a reason to move.
    for mallet in np.array(near.frames)[:, 2:4], np.array(far.frames)[:, 4:6]:
        assert (np.ptp(mallet, axis=0).max() > 0.5) == (name not in ("idle", "none"))


def test_a_run_folder_stands_for_its_model(tmp_path):
    model = write_model(tmp_path / "하키 run" / "AirHockey.onnx")
    assert load_player(model.parent).sha256 == load_player(model).sha256 is not None


@pytest.mark.parametrize("padding", ["", "x" * 300_000], ids=["small", "large"])
def test_a_model_gives_each_row_its_own_action(tmp_path, padding):
    player = load_player(write_model(tmp_path / "a.onnx", padding=padding))
    random = np.random.default_rng(0)
    observations = np.float32(random.normal(size=(8, 22)))[random.integers(8, size=40)]
    observations[:, :9] = 0  # Rows differ only in what a model of the paper's kind would ignore.
    np.testing.assert_allclose(player.policy(observations), observations @ chasing_weights())


def test_the_paper_model_acts_on_repeated_views_as_on_each_alone():
    policy, random = load_player("paper-1").policy, np.random.default_rng(0)
    observations = np.float32(random.uniform(-1, 1, (12, 22)))
    observations[6:, :9] = observations[:6, :9]
    alone = np.concatenate([policy(row[None]) for row in observations])
    np.testing.assert_allclose(policy(observations), alone, atol=1e-6)
    assert len(np.unique(alone, axis=0)) > 1


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"weights": np.zeros((8, 2))}, "one input obs_0 of 22 values"),
        ({"weights": np.zeros((22, 3))}, r"actions have shape \(3,\)"),
        ({"weights": np.full((22, 2), np.nan)}, "NaN"),
        ({"output": "discrete_actions"}, "no output deterministic_continuous_actions"),
        ({"airhockey.format": "2"}, "format 2. Upgrade"),
    ],
)
def test_a_foreign_model_is_refused(tmp_path, options, message, either_runtime):
    with pytest.raises(UserError, match=message):
        load_player(write_model(tmp_path / "foreign.onnx", **options))


@pytest.mark.parametrize("length", [0, 1, 100])
def test_a_cut_off_model_is_refused(tmp_path, length, capfd, either_runtime):
    path = write_model(tmp_path / "cut.onnx")
    path.write_bytes(path.read_bytes()[:length])
    with pytest.raises(UserError, match=r"cut\.onnx is not an ONNX model"):
        load_player(path)
    assert capfd.readouterr() == ("", "")


@pytest.mark.parametrize(
    ("name", "message"),
    [
        ("stirker", "Did you mean 'striker'"),
        ("missing.onnx", "no file missing.onnx"),
        (".", "no file AirHockey.onnx"),
        ("checkpoint.pt", "is a checkpoint"),
        ("mine.py", "Name the class too"),
        ("mine.py:Mine", "no file mine.py"),
    ],
)
def test_a_wrong_name_gets_its_cause(tmp_path, monkeypatch, name, message):
    monkeypatch.chdir(tmp_path)
    with pytest.raises(UserError, match=message):
        load_player(name)


@pytest.mark.parametrize("padding", ["", "x" * 300_000], ids=["small", "large"])
def test_a_model_of_an_earlier_width_gets_the_first_values(tmp_path, monkeypatch, padding):
    monkeypatch.setattr("airhockey.players.network.MODEL_WIDTHS", (21, 22))
    weights = chasing_weights()[:21]
    player = load_player(write_model(tmp_path / "old.onnx", weights, padding=padding))
    observations = np.float32(np.random.default_rng(0).normal(size=(8, 22)))
    np.testing.assert_allclose(player.policy(observations), observations[:, :21] @ weights)
    with pytest.raises(UserError, match="of 21 or 22 values"):
        load_player(write_model(tmp_path / "foreign.onnx", weights[:20]))
