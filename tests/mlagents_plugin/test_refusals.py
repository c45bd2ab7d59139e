"""Bad input. Three cases go through the command, and the rest through its checks, in process."""

import gc
import os
import socket
from contextlib import ExitStack

import pytest

pytest.importorskip("mlagents")
from mlagents.trainers.cli_utils import DetectDefault
from mlagents.trainers.learn import parse_command_line
from mlagents.trainers.settings import TrainerSettings
from mlagents.trainers.training_status import GlobalTrainingStatus
from mlagents_envs.exception import UnityEnvironmentException

from airhockey.errors import UserError
from airhockey.learn.checkpoint import save_checkpoint
from airhockey.learn.ppo import PPO
from airhockey.learn.settings import PPOSettings
from airhockey.mlagents_plugin import preflight
from airhockey.mlagents_plugin.failures import Explainer
from tests.mlagents_plugin.running import Learn, shipped


@pytest.fixture
def prepare(monkeypatch):
    """What the command does before it starts a player. It keeps state that a test must undo."""
    monkeypatch.setattr("sys.excepthook", None)
    monkeypatch.setattr(DetectDefault, "non_default_args", set())
    monkeypatch.setattr(TrainerSettings, "default_override", None)
    with ExitStack() as held:
        monkeypatch.setattr(preflight, "_until_exit", held)
        yield lambda learn, *more: preflight.prepare_run(parse_command_line(learn.arguments(*more)))
    gc.unfreeze()


def test_a_refusal_is_one_message_and_leaves_the_run_id_free(tmp_path):
    learn = Learn(tmp_path, shipped("ppo", environment_parameters__reward_gaol=1))
    output = learn.run(status=2)
    assert "config.yaml, line" in output and "Did you mean 'reward_goal'?" in output
    assert "Traceback" not in output and not learn.folder.path.exists()


def test_what_mlagents_itself_cannot_read_is_explained(tmp_path):
    output = Learn(tmp_path, shipped("ppo", hyperparameters__bacth_size=8)).run(status=1)
    assert "Did you mean 'batch_size'?" in output and "Traceback" not in output


def test_a_players_complaint_reaches_the_user_under_a_stock_trainer(tmp_path):
    learn = Learn(tmp_path, {"behaviors": {"AirHockey": {"trainer_type": "ppo"}}})
    output = learn.run("--num-areas=50000", status=1)
    assert "50,000 areas may not fit gRPC's message limit" in output


@pytest.mark.parametrize(
    ("changes", "options", "named"),
    [
        ({"network_settings__memory": {"sequence_length": 8}}, [], "memory"),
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


def test_a_run_that_is_in_use_or_does_not_fit_is_not_resumed(prepare, tmp_path):
    learn = Learn(tmp_path, shipped("ppo"))
    with learn.folder.held(), pytest.raises(UserError, match="another run is using"):
        prepare(learn, "--resume")
    save_checkpoint(learn.folder.checkpoint, PPO(PPOSettings(actor_layers=(7,)), 22, 2), 5)
    with pytest.raises(UserError, match=r"actor_layers is \(7,\) there"):
        prepare(learn, "--resume")
    assert not learn.folder.configuration.exists()


def test_force_replaces_the_old_runs_config_before_a_kill_could_leave_it(prepare, tmp_path):
    learn = Learn(tmp_path, shipped("ppo", max_steps=1234))
    learn.folder.path.mkdir(parents=True)
    learn.folder.configuration.write_text("the old run's")
    prepare(learn, "--force")
    assert "max_steps: 1234" in learn.folder.configuration.read_text()


def test_a_torn_status_file_is_explained(tmp_path, capsys):
    (tmp_path / "torn.json").write_text('{"AirHoc')
    with pytest.raises(ValueError) as raised:
        GlobalTrainingStatus.load_state(tmp_path / "torn.json")
    Explainer(fallback=None)(raised.type, raised.value, None)
    assert "training_status.json is damaged" in capsys.readouterr().err


def test_an_earlier_runs_complaint_is_not_repeated(tmp_path, capsys):
    log = tmp_path / "Player-0.log"
    log.write_text("ERROR long ago")
    error = UnityEnvironmentException("No such build.")
    for written, shown in (200, True), (50, False):
        os.utime(log, (written, written))
        Explainer(lambda *_: None, tmp_path, started=100)(type(error), error, None)
        assert ("long ago" in capsys.readouterr().err) == shown


def test_command_line_options_reach_a_behaviour_that_is_not_listed(prepare, tmp_path):
    learn = Learn(tmp_path, {"default_settings": {"trainer_type": "airhockey_ppo"}})
    prepare(learn, "--initialize-from=first", "--deterministic", "--inference")
    unlisted = TrainerSettings.DefaultTrainerDict()["Any"]
    assert unlisted.init_path == str(tmp_path / "results" / "first")
    assert unlisted.network_settings.deterministic
