"""Bad input. Two cases go through the command, and the rest through its checks, in process."""

import socket

import pytest

pytest.importorskip("mlagents")
from mlagents.trainers import learn as command
from mlagents.trainers.cli_utils import DetectDefault, StoreConfigFile
from mlagents.trainers.settings import TrainerSettings
from mlagents_envs.exception import UnityEnvironmentException

from airhockey.config.training import load_config
from airhockey.errors import UserError
from airhockey.files import write_atomically
from airhockey.learn.checkpoint import save_checkpoint
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.mlagents_plugin.preflight import prepare_run
from tests.mlagents_plugin.running import Learn, shipped


@pytest.fixture
def prepare(monkeypatch):
    """What the command does before it starts a player. It keeps state that a test must undo."""
    monkeypatch.setattr("sys.excepthook", None)
    monkeypatch.setattr(DetectDefault, "non_default_args", set())
    monkeypatch.setattr(TrainerSettings, "default_override", None)
    monkeypatch.setattr(command, "run_training", command.run_training)
    monkeypatch.setattr(StoreConfigFile, "trainer_config_path", None, raising=False)

    def prepare(learn, *more):
        options = command.parse_command_line(learn.arguments(*more))
        prepare_run(options, drawn_seed=77)
        return options

    return prepare


def test_a_refusal_is_one_message_and_leaves_the_run_id_free(tmp_path):
    learn = Learn(tmp_path, shipped("ppo", environment_parameters__reward_gaol=1))
    output = learn.run(status=2)
    assert "config.yaml, line" in output and "Did you mean 'reward_goal'?" in output
    assert "Traceback" not in output and not learn.folder.path.exists()


def test_what_mlagents_itself_cannot_read_is_explained(tmp_path):
    output = Learn(tmp_path, shipped("ppo", hyperparameters__bacth_size=8)).run(status=1)
    assert "Did you mean 'batch_size'?" in output and "Traceback" not in output


@pytest.mark.parametrize(
    ("changes", "options", "named"),
    [
        ({"hyperparameters__network": "absent.py:Body"}, [], "network: there is no file"),
        ({}, ["--torch-device=mps"], "no device 'mps'"),
        ({"network_settings__hiden_units": 8}, [], "hiden_units.*hidden_units"),
        ({"reward_signals__curiosity": {"strength": 0.1}}, [], "curiosity"),
        ({"behavioral_cloning": {"demo_path": "a.demo"}}, [], "behavioral_cloning"),
        ({"hyperparameters__batch_size": -1}, [], "batch_size"),
        ({"hyperparameters__activation": "rleu"}, [], "activation.*relu"),
        ({"environment_parameters__evaluation_seed": 1}, [], "evaluation_seed"),
        ({}, ["--num-areas=5000"], "message limit"),
        ({}, ["--run-id=../elsewhere"], "inside"),
    ],
)
def test_refused_by_name(changes, options, named, prepare, tmp_path):
    with pytest.raises(UserError, match=named):
        prepare(Learn(tmp_path, shipped("ppo", **changes)), *options)
    assert not (tmp_path / "results").exists()


def test_a_busy_port_is_named(prepare, tmp_path):
    with socket.create_server(("127.0.0.1", 0)) as server:
        port = server.getsockname()[1]
        with pytest.raises(UserError, match=f"port {port} is busy.*--base-port"):
            prepare(Learn(tmp_path, shipped("ppo")), f"--base-port={port}")


def test_a_mistyped_build_is_named(prepare, tmp_path):
    with pytest.raises(UnityEnvironmentException, match="Hedless does not match any build"):
        prepare(Learn(tmp_path, shipped("ppo"), player="Hedless"))


def test_a_torn_status_file_is_explained(prepare, tmp_path):
    learn = Learn(tmp_path, shipped("ppo"))
    write_atomically(learn.folder.status, b'{"AirHoc')
    with pytest.raises(UserError, match=r"training_status\.json is damaged"):
        prepare(learn, "--resume")


@pytest.mark.parametrize(
    ("recorded", "options", "seed"), [(5, [], 5), (5, ["--seed=6"], 6), (-1, [], 77)]
)
def test_a_resumed_run_keeps_its_seed(recorded, options, seed, prepare, tmp_path):
    learn = Learn(tmp_path, shipped("ppo"))
    config = load_config("ppo", {"env_settings.seed": recorded})
    write_atomically(learn.folder.configuration, config.to_yaml().encode())
    assert prepare(learn, "--resume", *options).env_settings.seed == seed


def test_a_run_that_does_not_fit_is_not_resumed(prepare, tmp_path):
    learn = Learn(tmp_path, shipped("ppo"))
    save_checkpoint(learn.folder.checkpoint, PPO(PPOSettings(actor_layers=(7,)), 22, 2), 5)
    with pytest.raises(UserError, match=r"actor_layers is \(7,\) there"):
        prepare(learn, "--resume")
    assert not learn.folder.configuration.exists()


def test_command_line_options_reach_a_behaviour_that_is_not_listed(prepare, tmp_path):
    learn = Learn(tmp_path, {"default_settings": {"trainer_type": "airhockey_ppo"}})
    (tmp_path / "results" / "first").mkdir(parents=True)
    prepare(learn, "--initialize-from=first", "--deterministic", "--inference")
    unlisted = TrainerSettings.DefaultTrainerDict()["Any"]
    assert unlisted.init_path == str(tmp_path / "results" / "first")
    assert unlisted.network_settings.deterministic
