"""The SelfTest scene, on the stand-in: it passes, and each check notices its planted fault."""

import json
import math
import re
from functools import partial

import numpy as np
import pytest

from airhockey.learn.export import export_onnx
from airhockey.learn.ppo import PPO
from airhockey.players import Player, load_player
from airhockey.players.network import Network
from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE
from airhockey.unity import model as installing
from airhockey.unity.card import model_card
from tests.learn.probes import small_settings
from tests.unity.dotnet import PROJECT
from tests.unity.editing import PHYSICS, PREFAB, edit
from tests.unity.stand_in import StandIn

SCENE = "Assets/AirHockey/Scenes/SelfTest.unity"
JOINTS = {
    f"{end} {joint} speed and direction"
    for end in ("near", "far")
    for joint in ("shoulder", "elbow")
}
CARD, ACTIONS = "the model's hash and card", "the model's actions against Python's"
ATTACKS, POINTS = "attacks against COM", "points against COM"
WEAK = math.pi / 180


@pytest.fixture(scope="module")
def champion():
    return load_player("champion-1")


@pytest.fixture
def self_test(dotnet, copy, champion):
    """Runs the scene on one trial of each kind, and returns it with each failure's words."""

    def run(*arguments, policy=champion.policy, card=None, **options):
        short = model_card(champion, points=1, attacks=1) | {"sha256": sha256_of(copy)}
        copy.model_card.write_text(json.dumps(short | (card or {})))
        scene = StandIn(dotnet, copy, "SelfTest", "-batchmode", *arguments, **options).run(policy)
        off = dict(re.findall(r"OFF +(.*?): (.*)", scene.log))
        assert scene.exit == (1 if off else 0), scene.log
        return scene, off

    return run


def sha256_of(project):
    return json.loads(project.model_card.read_bytes())["sha256"]


def physical(off):
    """Without the scores, which one trial on the stand-in's physics may or may not match."""
    return off.keys() - {ATTACKS, POINTS}


def test_the_projects_card_is_pythons():
    champion = load_player("champion")
    card = json.loads(PROJECT.model_card.read_bytes())
    if card["sha256"] != champion.sha256:
        pytest.skip("the project holds another model")
    fresh = model_card(champion, points=1, attacks=1)
    assert card.keys() == fresh.keys(), "Run `airhockey unity model champion`."
    assert card["actions"] == pytest.approx(fresh["actions"], abs=1e-3)


def test_it_passes_on_a_table_that_is_moved_and_turned_and_writes_its_result(
    copy, champion, self_test
):
    place = {"Position.x": 40, "Position.y": -7, "Rotation.y": 0.6, "Rotation.w": 0.8}
    for name, value in place.items():
        edit(copy, SCENE, rf"(m_Local{name}\s+value:) .*", rf"\1 {value}")
    scene, off = self_test(card=model_card(champion) | {"sha256": sha256_of(copy)})
    assert off == {}
    where, *said = re.findall("Self-test: (.*)", scene.log)
    result = copy.path.parent / "self-test.txt"
    assert where.endswith(str(result))
    assert result.read_text().splitlines() == said
    assert said[0].startswith("Unity stand-in, build") and sha256_of(copy) in said[1]
    assert said[-4:] == [*(f"ok    {name}" for name in (ACTIONS, ATTACKS, POINTS)), "passed"]


def test_it_passes_with_every_reported_fault(self_test):
    faults = {"stickyLimits": True, "wrongJointVelocity": True, "noExcludeLayers": True}
    assert physical(self_test(faults=faults | {"gain": WEAK})[1]) == set()


def test_it_names_wrong_anchors_and_a_closed_goal(copy, self_test):
    edit(copy, PREFAB, r"(AnchorRotation: \{x: 0, y: 0, z: )-", r"\1")
    edit(copy, PREFAB, r"m_Height: 4\.4\b", "m_Height: 9")
    _, off = self_test(card={"won": 1, "scored": 1})
    assert off.keys() >= JOINTS | {"goal", ATTACKS, POINTS}
    assert not off.keys() & {"side rail bounce", ACTIONS}


def test_it_names_a_weak_drive_by_the_first_step(self_test):
    _, off = self_test(faults={"gain": WEAK**2})
    found = re.search(r"one physics step is (\S+),", off["near shoulder speed and direction"])
    assert float(found[1]) / 180 == pytest.approx(0.5, abs=0.03)


def test_it_names_an_elbow_that_sticks(copy, self_test):
    edit(copy, PREFAB, "lowerLimit: -5", "lowerLimit: 0")
    _, off = self_test(faults={"stickyLimits": True})
    assert "The joint sticks" in off["the elbow straightens, waits and bends again"]
    assert not off.keys() & JOINTS


def test_it_names_a_mallet_that_catches_on_a_rail(copy, self_test):
    edit(copy, PHYSICS, "bfffffff", "ffffffff")
    _, off = self_test(faults={"noExcludeLayers": True})
    assert physical(off) == {"the mallet slides along a rail"}


def test_it_names_a_model_that_acts_otherwise(champion, self_test):
    _, off = self_test(policy=lambda seen: champion.policy(seen) + 0.02)
    assert physical(off) == {ACTIONS}


def test_a_missing_hash_is_named_and_the_model_is_still_checked(self_test, tmp_path):
    result = tmp_path / "elsewhere.txt"
    scene, off = self_test("-airhockeyResult", result, faults={"noModelStamp": True})
    assert physical(off) == {CARD}
    assert "hash is missing" in off[CARD] and off[CARD] in result.read_text()
    assert f"ok    {ACTIONS}" in scene.log


@pytest.mark.parametrize(
    ("options", "complaint"),
    [
        ({"card": {"sha256": "0" * 64}}, "not the one that Models/AirHockey.json describes"),
        ({"card": {"format": 1, "actions": None}}, "does not hold the model's actions"),
        ({"keyboard": True}, "runs no model"),
    ],
)
def test_a_model_that_the_card_does_not_describe_is_named(self_test, options, complaint):
    _, off = self_test(**options)
    assert list(off) == [CARD] and complaint in off[CARD]


@pytest.mark.parametrize("forgetful", [False, True])
def test_a_recurrent_models_memory_is_checked(dotnet, copy, forgetful):
    def step(observation, memory):
        memory = 0.8 * memory + observation[..., 5:7] / 10
        return np.tanh(memory), memory

    memories = {}

    def controller(observations, served):
        memory = memories.get(len(served), 0) * ~served[:, None]
        actions, memories[len(served)] = step(observations, memory)
        return actions

    player = Player("recurrent", controller=controller, sha256=sha256_of(copy))
    copy.model_card.write_text(json.dumps(model_card(player, points=1, attacks=1)))
    scene = StandIn(dotnet, copy, "SelfTest", "-batchmode")
    scene.run_recurrent(lambda seen, memory: step(seen, memory * (not forgetful)))
    assert (f"OFF   {ACTIONS}" if forgetful else f"ok    {ACTIONS}") in scene.log


def test_a_recurrent_model_of_our_trainer_goes_in_and_acts_as_in_python(dotnet, copy, monkeypatch):
    learner = PPO(small_settings(memory_size=16), OBSERVATION_SIZE, ACTION_SIZE, 0)
    for weights in learner.policy.continuous_head.parameters():
        weights.data *= 100  # A new policy's actions are all within the check's tolerance.
    export_onnx(path := copy.path.parent / "recurrent.onnx", learner)
    monkeypatch.setattr(installing, "model_card", partial(model_card, points=1, attacks=1))
    installing.install_model(copy, str(path))
    network = Network("recurrent", copy.model.read_bytes())

    for kept, verdict in (1, "ok   "), (0, "OFF  "):

        def step(seen, memory, kept=kept):
            actions, memory = network.step(seen[None], network.blank_memory(1) + kept * memory)
            return actions[0], memory

        log = StandIn(dotnet, copy, "SelfTest", "-batchmode").run_recurrent(step).log
        assert f"ok    {CARD}" in log and f"{verdict} {ACTIONS}" in log
