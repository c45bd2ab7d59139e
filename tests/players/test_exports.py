"""Models as other programs export them: fixed batches, other precisions, and memory."""

import copy
import pickle
from types import SimpleNamespace

import gymnasium
import numpy as np
import onnx
import pytest
import torch

from airhockey.cli import main
from airhockey.errors import UserError
from airhockey.evaluation import play_trials
from airhockey.inference import ACTIONS
from airhockey.players import load_player, model_player
from airhockey.players.network import Network
from airhockey.settings import GameSettings
from airhockey.sim.game import FAR, NEAR, Game
from airhockey.spec import Control, Observation
from airhockey.unity.contract import check_contract
from airhockey.unity.model import install_model
from airhockey.unity.project import Project
from tests.players.models import chasing_weights

pytestmark = pytest.mark.filterwarnings("ignore")  # Those of torch's exporter.
SEEN = np.random.default_rng(0).uniform(-1, 1, (7, 22)).astype(np.float32)
WEIGHTS = torch.tensor(chasing_weights())


def exported(folder, act=lambda x: x @ WEIGHTS, batch=None, dtype=torch.float32, **others):
    """`others` are further outputs, each a function of the observations."""
    module = torch.nn.Module()
    module.forward = lambda x: tuple(f(x.float()) for f in (act, *others.values()))
    path = folder / "model.onnx"
    torch.onnx.export(
        module,
        torch.zeros(batch or 1, 22, dtype=dtype),
        path,
        input_names=["obs_0"],
        output_names=[ACTIONS, *others],
        dynamic_axes=None if batch else {"obs_0": {0: "batch"}},
        dynamo=False,
    )
    return path


@pytest.mark.parametrize(
    "options", [{"batch": 1}, {"batch": 3}, {"dtype": torch.float16}, {"dtype": torch.float64}]
)
def test_a_fixed_batch_or_another_precision_plays(tmp_path, options):
    actions = load_player(exported(tmp_path, **options)).policy(SEEN)
    np.testing.assert_allclose(actions, SEEN @ chasing_weights(), atol=0.01)


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({"act": lambda x: x[:1] @ WEIGHTS}, r"1 action\(s\) for 4 observations"),
        ({"act": lambda x: (x - x.mean(0)) @ WEIGHTS}, "alone and in a batch"),
        ({"act": lambda x: x @ WEIGHTS + torch.randn_like(x[:, :2])}, "without noise"),
        ({"act": lambda x: x.reshape(1, 22) @ WEIGHTS}, "fails on a batch of 4"),
        ({"dtype": torch.int64}, "takes int64"),
    ],
)
def test_a_model_that_cannot_be_scored_is_refused(tmp_path, options, message):
    with pytest.raises(UserError, match=message):
        load_player(exported(tmp_path, **options))


FOR_UNITY = {
    "version_number": lambda x: torch.tensor([3.0]),
    "memory_size": lambda x: torch.tensor([0.0]),
    "continuous_action_output_shape": lambda x: torch.tensor([2.0]),
    "continuous_actions": lambda x: x[:, :2],
}


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ({}, "lacks the outputs version_number, memory_size, .*continuous_actions"),
        (FOR_UNITY | {"batch": 1}, "batch of obs_0 is fixed at 1"),
        (FOR_UNITY | {"dtype": torch.float16}, "takes float16"),
        (FOR_UNITY | {"version_number": lambda x: torch.tensor([3])}, "int64, not float32"),
        (FOR_UNITY | {"version_number": lambda x: torch.tensor([2.0])}, r"\[2.0\], not \[3\]"),
        (FOR_UNITY | {"memory_size": lambda x: torch.tensor([8.0])}, "memory_size is"),
        (FOR_UNITY | {"continuous_actions": lambda x: x[:1, :2]}, r"shape \(1, 2\) for 3"),
    ],
)
def test_a_model_that_unity_cannot_run_is_refused(tmp_path, options, message):
    model = exported(tmp_path, **options).read_bytes()
    with pytest.raises(UserError, match=message):
        check_contract(Network("model", model), model)


@pytest.fixture(scope="module")
def stock(tmp_path_factory):
    """A recurrent actor of stock ML-Agents, and the file that its own serialiser wrote."""
    pytest.importorskip("mlagents")
    from mlagents.trainers.settings import NetworkSettings
    from mlagents.trainers.torch_entities.model_serialization import ModelSerializer
    from mlagents.trainers.torch_entities.networks import SimpleActor
    from mlagents_envs import base_env

    sensor = base_env.ObservationSpec(
        (22,), (base_env.DimensionProperty.NONE,), base_env.ObservationType.DEFAULT, "sensor"
    )
    spec = base_env.BehaviorSpec([sensor], base_env.ActionSpec.create_continuous(2))
    memory = NetworkSettings.MemorySettings(memory_size=16)
    torch.manual_seed(0)
    actor = SimpleActor([sensor], NetworkSettings(hidden_units=16, memory=memory), spec.action_spec)
    for weights in actor.action_model.parameters():
        weights.data *= 30
    stem = tmp_path_factory.mktemp("stock") / "recurrent"
    policy = SimpleNamespace(actor=actor, behavior_spec=spec, export_memory_size=16)
    ModelSerializer(policy).export_policy_model(str(stem))
    return SimpleNamespace(actor=actor, path=stem.with_suffix(".onnx"))


@pytest.mark.parametrize("side", [NEAR, FAR])
@pytest.mark.parametrize("settings", [{"episode_decisions": 20}, {"trial_game": 1}], ids=str)
def test_a_recurrent_model_remembers_an_episode_as_its_torch_actor_does(stock, side, settings):
    player = load_player(stock.path)
    near, far = (Control.ARM, Control.STRIKER)[:: -1 if side else 1]
    game = Game(3, GameSettings(**settings), near=near, far=far)
    memory, serves = torch.zeros(1, 3, 16), 0
    for _ in range(200):
        with torch.no_grad():
            seen = [torch.tensor(game.observations[side])]
            encoding, memory = stock.actor.network_body(seen, memories=memory)
            expected = stock.actor.action_model.get_action_out(encoding, None)[3]
        player.act(game, side)
        np.testing.assert_allclose(game.actions[side], expected, atol=1e-4)
        game.step()
        memory[:, game.terminated | game.truncated] = 0
        serves += (game.tables["rally_decisions"] == 0).sum()
    assert serves


def test_copies_of_a_recurrent_player_go_on_from_its_memory(stock):
    player, going_on = load_player(stock.path), np.zeros(7, bool)
    first = player.controller(SEEN, ~going_on)
    copies = copy.deepcopy(player), pickle.loads(pickle.dumps(player))
    second = player.controller(SEEN, going_on)
    assert not np.allclose(first, second)
    assert all(np.array_equal(each.controller(SEEN, going_on), second) for each in copies)


def test_a_recurrent_trial_goes_alike_in_any_company(stock):
    player, short = load_player(stock.path), {"settings": {"episode_decisions": 30}, "frames": True}
    among_others = next(play_trials(player, player, "points", 4, **short))
    alone = next(play_trials(player, load_player(stock.path), "points", 1, **short))
    np.testing.assert_allclose(among_others.frames, alone.frames, atol=0.01)


def test_the_commands_take_a_recurrent_model(stock, tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    short = ["--trials", "2", "--set", "episode_decisions=10"]
    saved = ["--save", "t.jsonl", "--no-frames"]
    assert main(["tournament", str(stock.path), "com", *short, *saved]) == 0
    assert main(["replay", "t.jsonl", "2", "--gif", "t.gif", "--width", "200"]) == 0
    monkeypatch.setattr(Project, "observation_sizes", {22})
    install_model(Project(tmp_path), str(stock.path))
    assert Project(tmp_path).model.read_bytes() == stock.path.read_bytes()


def test_a_recurrent_opponent_forgets_the_last_episode(stock):
    env, episodes = gymnasium.make("AirHockey-v0", opponent=stock.path), []
    for _ in range(2):
        env.reset(seed=0)
        episodes.append([env.step([0, 0])[0] for _ in range(10)])
    assert np.array_equal(*episodes) and Observation(*episodes[0][-1]).opponent_vy


def test_a_recurrent_model_must_hand_its_memory_back(stock):
    model = onnx.load(stock.path)
    model.graph.output.pop()
    with pytest.raises(UserError, match="no output recurrent_out"):
        model_player("cut", model.SerializeToString())
