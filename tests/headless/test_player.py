"""The player, launched and driven by `UnityEnvironment`, changed only to keep to loopback."""

import os
import subprocess
from contextlib import closing

import numpy as np
import pytest

pytest.importorskip("mlagents_envs")
from mlagents_envs import env_utils
from mlagents_envs.base_env import ActionTuple
from mlagents_envs.exception import UnityEnvironmentException
from mlagents_envs.side_channel.engine_configuration_channel import EngineConfigurationChannel
from mlagents_envs.side_channel.environment_parameters_channel import EnvironmentParametersChannel
from mlagents_envs.side_channel.stats_side_channel import StatsSideChannel

from airhockey.config.areas import MAX_AREAS
from airhockey.headless.main import main
from airhockey.launching import free_port
from airhockey.launching.loopback import LoopbackEnvironment
from airhockey.settings import GameSettings
from airhockey.sim.game import Game
from airhockey.spec import Control
from tests.headless.launching import LAUNCHER, PLAYER

TEAMS = ["AirHockey?team=0", "AirHockey?team=1"]
posix_only = pytest.mark.skipif(os.name != "posix", reason="Windows has no shell launcher")


class Session:
    def __init__(self, folder, areas, seed=0, **parameters):
        self.log = folder / "Player-0.log"
        self.parameters, self.stats = EnvironmentParametersChannel(), StatsSideChannel()
        self.engine = EngineConfigurationChannel()
        self.set(**parameters)
        self.env = LoopbackEnvironment(
            str(PLAYER),
            base_port=free_port(),
            seed=seed,
            num_areas=areas,
            no_graphics=True,
            timeout_wait=300,  # Time for a first compilation on a busy machine.
            log_folder=str(folder),
            side_channels=[self.parameters, self.stats, self.engine],
        )

    def set(self, **parameters):
        for name, value in parameters.items():
            self.parameters.set_float_parameter(name, value)

    def take_stats(self):
        stats = self.stats.get_and_reset_stats()
        return {name: np.array([value for value, _ in values]) for name, values in stats.items()}

    def close(self):
        self.env.close()


def test_the_trainer_sees_exactly_the_game(tmp_path, monkeypatch):
    for name in ("http_proxy", "https_proxy", "grpc_proxy"):
        monkeypatch.setenv(name, f"http://127.0.0.1:{free_port()}")
    for name in ("no_proxy", "no_grpc_proxy"):
        monkeypatch.delenv(name, raising=False)
    parameters = {
        "opponent_self": 1,
        "opponent_com": 1,
        "opponent_amateur": 0.5,
        "trial_shots": 1,
        "trial_points": 2,
        "episode_decisions": 40,
        "restitution_scale": 1.11,
        "action_delay_decisions": 2,
        "sensing_delay": 3,
        "sensing_noise": 0.05,
        "sensing_velocity_noise": 1.1,
    }
    game = Game(10, GameSettings(**parameters), seed=7, sign_rule=True)
    random = np.random.default_rng(0)
    endings, conceded = set(), []
    with closing(Session(tmp_path / "기록 logs", 10, seed=7, **parameters)) as session:
        env = session.env
        session.engine.set_configuration_parameters(width=84, height=48, time_scale=20)
        env.reset()
        assert sorted(env.behavior_specs) == TEAMS
        for _ in range(150):
            present = [np.ones(10, bool), game.tables["far"]["control"] == Control.ARM]
            for side, team in enumerate(TEAMS):
                decisions, _ = env.get_steps(team)
                tables = np.flatnonzero(present[side])
                fresh = game.tables["decisions"][tables] == 0
                np.testing.assert_array_equal(decisions.agent_id, 2 * tables + side)
                np.testing.assert_array_equal(decisions.obs[0], game.observations[side, tables])
                np.testing.assert_array_equal(decisions.reward, game.rewards[side, tables] * ~fresh)
                game.actions[side, tables] = random.uniform(-1, 1, (len(tables), 2))
                env.set_actions(team, ActionTuple(game.actions[side, tables]))
            env.step()
            game.step()
            ended = game.terminated | game.truncated
            conceded += (game.results["far"]["score"][ended] > 0).tolist()
            for side, team in enumerate(TEAMS):
                _, last = env.get_steps(team)
                tables = np.flatnonzero(present[side] & ended)
                np.testing.assert_array_equal(last.agent_id, 2 * tables + side)
                np.testing.assert_array_equal(last.obs[0], game.final_observations[side, tables])
                np.testing.assert_array_equal(last.reward, game.rewards[side, tables])
                np.testing.assert_array_equal(last.interrupted, game.truncated[tables])
                endings |= {(side, interrupted) for interrupted in last.interrupted}
        assert endings >= {(0, False), (0, True), (1, True)}
        stats = session.take_stats()
        np.testing.assert_array_equal(stats["Game/Lost"], conceded)
        assert "Trial/number" not in stats

        env.reset()
        game.reset()
        decisions, last = env.get_steps(TEAMS[0])
        np.testing.assert_array_equal(decisions.obs[0], game.observations[0])
        assert len(last) == 0 and not decisions.reward.any()
    log = session.log.read_text(encoding="utf-8")
    assert "screen_resolution: 84x48" in log and "time_scale: 20.0" in log
    assert "The trainer has gone" in log and "Killing" not in log


def test_samplers_and_a_second_team_can_arrive_on_any_step(tmp_path):
    """With one decision an episode, the puck's first half pays exactly -reward_own_half."""
    with closing(Session(tmp_path, 200, trial_attack=1, reward_approach=0)) as session:
        env, channel = session.env, session.parameters

        def drawn_weights():
            env.reset()
            env.step()
            return -env.get_steps(TEAMS[0])[0].reward

        channel.set_uniform_sampler_parameters("reward_own_half", 2, 3, seed=1)
        weights = drawn_weights()
        assert 2 <= weights.min() < 2.1 and 2.9 < weights.max() <= 3
        channel.set_gaussian_sampler_parameters("reward_own_half", 50, 2, seed=1)
        weights = drawn_weights()
        assert weights.mean() == pytest.approx(50, abs=0.6)
        assert weights.std() == pytest.approx(2, abs=0.5)
        channel.set_multirangeuniform_sampler_parameters("reward_own_half", [(1, 2), (5, 8)], 1)
        weights = drawn_weights()
        assert not ((weights > 2) & (weights < 5)).any()
        assert (weights >= 5).mean() == pytest.approx(0.75, abs=0.12)

        session.set(episode_decisions=2)
        env.reset()
        session.set(opponent_self=1)
        env.step()
        assert list(env.behavior_specs) == TEAMS[:1]
        env.step()
        assert len(env.get_steps(TEAMS[1])[0]) == 200


@pytest.mark.parametrize(("opponent", "paid"), [("self", 0), ("idle", -3)])
def test_only_between_two_teams_is_the_last_reward_for_goals_alone(tmp_path, opponent, paid):
    parameters = {"trial_attack": 1, "episode_decisions": 1, "reward_own_half": 3}
    with closing(Session(tmp_path, 2, **parameters, **{f"opponent_{opponent}": 1})) as session:
        session.env.reset()
        session.env.step()
        assert session.env.get_steps(TEAMS[0])[1].reward == pytest.approx([paid] * 2)
        assert session.take_stats()["Reward/own_half"].tolist() == [paid] * 2


def test_the_most_areas_fit_one_message_when_every_episode_ends_at_once(tmp_path):
    parameters = {"opponent_self": 1, "episode_decisions": 1, "evaluation_seed": 3}
    with closing(Session(tmp_path, MAX_AREAS, **parameters)) as session:
        for _ in range(2):
            session.env.reset()
            session.env.step()
            stats = session.take_stats()
            assert stats["Trial/number"].tolist() == list(range(MAX_AREAS))
            assert stats["Game/Drawn"].tolist() == [1] * 64


def test_an_unknown_parameter_is_named_in_the_log(tmp_path):
    session = Session(tmp_path, 1, reward_gaol=1)
    session.env._communicator.timeout_wait = 20  # It looks for a dead player every tenth of this.
    with closing(session), pytest.raises(UnityEnvironmentException, match="return code 2"):
        session.env.reset()
    assert "'reward_gaol'. Did you mean 'reward_goal'?" in session.log.read_text(encoding="utf-8")


@posix_only
@pytest.mark.parametrize("platform", ["linux", "darwin"])
def test_each_platform_finds_a_launcher_that_runs(platform, tmp_path, monkeypatch):
    monkeypatch.setattr(env_utils, "get_platform", lambda: platform)
    launcher = env_utils.validate_environment_path(str(LAUNCHER))
    assert (".app" in launcher) == (platform == "darwin")
    port = str(free_port())
    player = subprocess.run(
        [launcher, "-batchmode", "--mlagents-port", port],
        cwd=tmp_path,
        env=os.environ | {"PATH": f"{PLAYER.parent}:{os.defpath}", "PYTHONPROFILEIMPORTTIME": "1"},
        capture_output=True,
        text=True,
    )
    assert player.returncode == 2
    assert f"No trainer is listening on port {port}" in player.stderr
    assert " numba\n" in player.stderr and " torch\n" not in player.stderr


def test_with_the_wrong_mlagents_the_player_says_how_to_get_the_right_one(
    tmp_path, monkeypatch, caplog
):
    (tmp_path / "mlagents_envs-0.28.0.dist-info").mkdir()
    (tmp_path / "mlagents_envs-0.28.0.dist-info" / "METADATA").write_text("Version: 0.28.0\n")
    monkeypatch.syspath_prepend(tmp_path)
    assert main([]) == 2
    assert all(words in caplog.text for words in ("Python 3.10", "0.28.0", "uv run"))
