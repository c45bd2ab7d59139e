"""Own opponents, rewards and callbacks under `airhockey train`, and `--set`."""

import sys
from itertools import islice
from pathlib import Path

import numpy as np
import pytest
import yaml

from airhockey.cli import main
from airhockey.config.training import load_config
from airhockey.errors import UserError
from airhockey.learn.checkpoint import load_checkpoint
from airhockey.players import Player, load_player
from airhockey.runs import RunFolder
from airhockey.spec import Control, Observation
from airhockey.train.trainer import Trainer
from airhockey.usercode import Code
from tests.players.replaced import replace_models
from tests.train.runs import TINY, files_in, tiny_config, train_tiny

RUN = RunFolder(Path("results/a"))


def standing_at(y):
    def controller(observations, served):
        return np.tile([-9.0, y], (len(observations), 1))

    return Player(f"at {y}", Control.POINTER, controller=controller)


def opponents_places(trainer):
    """Where each table's opponent stands after 8 decisions, in its own frame."""
    next(trainer.updates())
    return (-10 * Observation(*trainer.env.observations.T).opponent_y).round(2)


@pytest.mark.parametrize(("self_share", "expected"), [(0, 1), (1, 0.5)])
def test_a_mallet_rival_moves_as_a_mallet_and_needs_no_setting(self_share, expected):
    shares = {"environment_parameters": {"opponent_self": self_share, "opponent_idle": 1}}
    places = opponents_places(Trainer(tiny_config(shares), rival=standing_at(2)))
    assert set(places) <= {0, 2}
    assert (places == 2).mean() == pytest.approx(expected, abs=0.12 * self_share)


def test_a_scripted_rival_plays_as_that_opponent_does():
    changes = {"environment_parameters": {"trial_defence": 1, "episode_decisions": 600}}
    rival = Trainer(tiny_config(changes), rival=load_player("striker"))
    named = Trainer(load_config(TINY, changes, ["striker"]))
    for trainer in rival, named:
        list(trainer.updates())
    assert np.array_equal(rival.env.observations, named.env.observations)
    assert np.ptp(Observation(*rival.env.observations.T).opponent_y) > 0.1


def test_opponents_are_met_by_their_shares_which_follow_lessons():
    criteria = {"behavior": "AirHockey", "measure": "progress", "threshold": 0.1}
    lessons = [
        {"name": "a", "value": 2, "completion_criteria": criteria},
        {"name": "b", "value": 0},
    ]
    changes = {
        "train_settings.opponents": {"left": standing_at(2), "right": standing_at(-2)},
        "environment_parameters": {"opponent_left": {"curriculum": lessons}, "opponent_idle": 1},
        "environment_parameters.episode_decisions": 9,
        "env_settings.num_areas": 1024,
        "hyperparameters.buffer_size": 8192,
        "max_steps": 32768,
    }
    trainer = Trainer(tiny_config(changes))
    for expected in [0.5, 0.25, 0.25], [0, 0.5, 0.5]:
        places = opponents_places(trainer)
        assert [(places == y).mean() for y in (2, -2, 0)] == pytest.approx(expected, abs=0.05)


def test_the_option_replaces_the_configs_opponents_and_is_recorded():
    train_tiny("--run-id", "old")
    mix = ["results/old=3", "results/old/AirHockey.onnx", "keeper=0.5", "self", "champion"]
    assert train_tiny("--run-id", "a", *(f"--opponent={player}" for player in mix)) == 0
    record = yaml.safe_load(RUN.configuration.read_text())
    shares = {n[9:]: v for n, v in record["environment_parameters"].items() if "opponent" in n}
    assert shares == {"old": 3, "airhockey": 1, "keeper": 0.5, "self": 1, "champion": 1}
    assert record["train_settings"]["opponents"]["old"] == Path("results/old").absolute().as_posix()
    assert set(load_config("default", {}, ["idle"]).parameters) & {"opponent_com"} == set()


@pytest.mark.parametrize("again", [[], [TINY, "--opponent", "champion"]], ids=["alone", "repeated"])
def test_a_resumed_run_meets_the_champion_that_it_began_with(again, monkeypatch, tmp_path):
    def noting(name):
        met.append(load_player(name).sha256)
        return load_player(name)

    met = []
    monkeypatch.setattr("airhockey.train.hockey.load_player", noting)
    train_tiny("--run-id", "a", "--opponent", "champion", "--max-steps", 1024)
    kept = replace_models(monkeypatch, tmp_path / "models")["champion"]
    assert main(["train", *again, "--resume", "--run-id", "a", "--max-steps", "2048"]) == 0
    assert load_config(RUN.configuration).train_settings.opponents == {"champion": kept}
    train_tiny("--run-id", "b", "--opponent", "champion", "--max-steps", 1024)
    assert met[0] == met[1] != met[2] == load_player("champion").sha256


def test_an_own_reward_is_paid_on_every_decision_and_logged_by_episode():
    def touch(decision):
        return decision.touched

    def moved(decision):
        return decision.after.mallet_y - decision.before.mallet_y

    changes = {
        "train_settings.rewards": {"one": lambda d: np.ones(128), "end": lambda d: d.ended},
        "train_settings.rewards.moved": moved,
        "train_settings.rewards.touched": touch,
        "environment_parameters.reward_one": 0.5,
        "environment_parameters.reward_end": {
            "sampler_type": "uniform",
            "sampler_parameters": {"min_value": 2, "max_value": 3},
        },
    }
    trainer, paid = Trainer(tiny_config(changes)), 0
    for _ in range(10):
        trainer.env.step(np.full((128, 2), -1, np.float32))
        paid += trainer.env.rewards
    logged = trainer.env.after_update(0)
    assert logged["Environment/Cumulative Reward"] == pytest.approx(paid, abs=1e-4)
    assert set(logged["Reward/one"]) == {5}
    assert 2 <= logged["Reward/end"].min() < 2.1 < 2.9 < logged["Reward/end"].max() <= 3
    last = Observation(*trainer.env.final_observations.T)
    assert logged["Reward/moved"] == pytest.approx(last.mallet_y, abs=1e-5)
    assert np.array_equal(logged["Reward/touched"] > 0, logged["Reward/touch"] > 0)


def test_a_callback_sees_each_update_and_may_log_and_stop():
    def callback(trainer, statistics):
        if trainer.step == 2048:
            trainer.stop()
        return {"Mine/Rate": 2 * statistics["Policy/Learning Rate"]}

    updates = islice(Trainer(tiny_config(), callbacks=[callback]).updates(), 9)
    assert [update["Mine/Rate"] for update in updates] == pytest.approx([2e-3, 1.5e-3])


MINE = """
import sys
import numpy as np
from torch import nn

def short(decision): return np.zeros(3)
def nan(decision): return np.full(len(decision.ended), np.nan)
def wordy(trainer, statistics): return "done"
def late(trainer, statistics):
    if trainer.step > 3000:
        open("no such file")
class Wide:
    def act(self, observations, served): return np.zeros((len(served), 3))
def no(trainer, statistics): return False
def undefined(trainer, statistics): return {"Mine": np.nan}
def notes(trainer, statistics): (trainer.folder.path / "notes.txt").write_text("mine")
class Reading:
    def act(self, observations, served): open("no such file")
class Opening(nn.Identity):
    def forward(self, rows): open("no such file")
class Leaving(nn.Identity):
    def forward(self, rows): sys.exit()
class Turning(nn.Identity):
    learned = False
    def forward(self, rows):
        self.learned |= self.training
        return rows.digamma().nan_to_num(0, 0, 0) if self.learned and not self.training else rows
"""


@pytest.mark.parametrize("start", [["--resume"], ["--force"], ["--run-id", "b"]], ids=str)
@pytest.mark.parametrize(
    ("option", "message"),
    [
        ("--set=train_settings.rewards.x=my.py:short", "my.py:short) should return a NumPy array"),
        ("--set=train_settings.rewards.x=my.py:nan", "my.py:nan) is NaN"),
        ("--set=train_settings.rewards.x=my.py:shrot", "Did you mean 'short'"),
        ("--set=train_settings.rewards.goal=my.py:nan", "the game has its own reward goal"),
        ("--set=train_settings.callbacks=[my.py:wordy]", "my.py:wordy should return nothing"),
        ("--set=train_settings.callbacks=[my.py:no]", "call trainer.stop()"),
        ("--set=train_settings.callbacks=[my.py:undefined]", "my.py:undefined gave nan for Mine"),
        ("--set=hyperparameters.network=me.py:Body", "network: there is no file"),
        ("--set=hyperparameters.network=Body", "as my.py:Name"),
        ("--set=hyperparameters.betta=1", "Did you mean 'beta'"),
        ("--set=hyperparameters.actor_layers=[1,024]", "024"),
        ("--set=max_steps", "KEY=VALUE"),
        ("--opponent=my.py:Wide", "Wide returned actions of shape"),
        ("--opponent=kepper", "Did you mean 'keeper'"),
        ("--opponent=com=-1", "opponent_com"),
    ],
)
def test_a_wrong_part_is_named_and_the_folder_stays_as_it_was(start, option, message, capsys):
    Path("my.py").write_text(MINE)
    RUN.path.mkdir(parents=True)
    for path, content in files_in(SAVED).items():
        (RUN.path / path.relative_to(SAVED)).parent.mkdir(exist_ok=True)
        (RUN.path / path.relative_to(SAVED)).write_bytes(content)
    before = files_in(RUN.path)
    words = ["train", str(RUN.configuration), "--run-id=a", "--max-steps=9999", option, *start]
    assert main(words) == 2
    assert message in capsys.readouterr().err
    assert {path: x for path, x in files_in(RUN.path).items() if x} == before
    assert list(RUN.path.parent.iterdir()) == [RUN.path]


SAVED = Path(__file__).parent / "samples" / "format-1"


def test_the_users_own_exception_keeps_its_traceback_and_the_checkpoint():
    Path("my.py").write_text(MINE)
    with pytest.raises(RuntimeError, match="late raised FileNotFoundError") as error:
        train_tiny("--run-id", "a", "--set", "train_settings.callbacks=[my.py:late]")
    assert error.value.__cause__.__traceback__.tb_next.tb_lineno == 11
    assert load_checkpoint(RUN.checkpoint).step == 2048


def test_a_config_finds_code_beside_it_and_its_run_resumes_from_anywhere(monkeypatch, capsys):
    Path("study").mkdir()
    Path("study/my.py").write_text("def end(decision): return decision.ended")
    own = "train_settings:\n  rewards: {end: my.py:end}\n"
    Path("study/my.yaml").write_text(Path(TINY).read_text() + own)
    assert main(["train", "study/my.yaml", "--run-id", "a"]) == 0
    assert main(["check", "study/my.yaml"]) == 0
    assert "airhockey train: OK" in (verdict := capsys.readouterr().out)
    assert "only airhockey train reads train_settings" in verdict
    monkeypatch.chdir("results")
    assert main(["train", "--resume", "--results-dir", ".", "--max-steps", "5120"]) == 0


def test_a_size_that_would_change_nothing_is_refused(capsys):
    assert main(["train", "paper", "--set", "network_settings.hidden_units=8"]) == 2
    assert "would change nothing" in capsys.readouterr().err
    with pytest.raises(UserError, match="network takes the place"):
        tiny_config({"hyperparameters.network": "my.py:Body", "hyperparameters.actor_layers": [8]})
    unshadowed = {"hyperparameters.actor_layers": None, "network_settings.hidden_units": 8}
    assert set(load_config("paper", unshadowed).ppo.actor_layers) == {8}


@pytest.mark.parametrize(
    ("option", "cause"),
    [
        ("--set=hyperparameters.network=my.py:Opening", FileNotFoundError),
        ("--set=hyperparameters.network=my.py:Leaving", SystemExit),
        ("--opponent=my.py:Reading", FileNotFoundError),
    ],
)
def test_errors_in_the_users_methods_keep_their_tracebacks_too(option, cause):
    Path("my.py").write_text(MINE)
    with pytest.raises(RuntimeError, match=r"my\.py:\w+ raised") as error:
        train_tiny(option)
    assert isinstance(error.value.__cause__, cause)


def test_force_deletes_nothing_until_a_trained_model_has_been_exported(capfd):
    Path("my.py").write_text(MINE)
    train_tiny("--run-id", "a")
    before = files_in(RUN.path)
    capfd.readouterr()
    network = "--set=hyperparameters.network=my.py:Turning"
    assert train_tiny("--run-id", "a", "--force", "--json", network) == 2
    assert files_in(RUN.path) == before
    printed = capfd.readouterr()
    assert "my.py:Turning cannot be exported" in printed.err
    assert printed.out == ""  # torch would print its graph there.


def test_a_callback_may_write_to_the_folder_from_the_first_update():
    Path("my.py").write_text(MINE)
    callback = "--set=train_settings.callbacks=[my.py:notes]"
    assert train_tiny("--run-id", "a", "--force", callback) == 0
    assert (RUN.path / "notes.txt").read_text() == "mine"


def test_a_file_in_a_package_can_import_from_it(monkeypatch):
    monkeypatch.setattr("sys.path", [*sys.path])
    Path("own_lab/terms").mkdir(parents=True)
    Path("own_lab/__init__.py").write_text("PAY = 3")
    Path("own_lab/terms/__init__.py").touch()
    Path("own_lab/terms/my.py").write_text("from .. import PAY\ndef pay(): return PAY")
    assert Code.of("own_lab/terms/my.py:pay")() == 3


def test_an_empty_block_removes_the_configs_own():
    own = {"hyperparameters.extra_losses.a": "my.py:a", "train_settings.rewards.b": "my.py:b"}
    Path("my.yaml").write_text(tiny_config(own).to_yaml())
    blocks = ["hyperparameters.extra_losses", "train_settings.rewards", "environment_parameters"]
    config = load_config("my.yaml", {block: {} for block in blocks})
    assert not (config.ppo.extra_losses or config.train_settings.rewards or config.parameters)


def test_set_names_the_run_to_resume_as_the_option_does():
    for run_id in "a", "b":
        train_tiny("--run-id", run_id, "--max-steps", 1024)
    assert (
        main(["train", "--resume", "--set", "checkpoint_settings.run_id=a", "max_steps=2048"]) == 0
    )
    assert load_checkpoint(RUN.checkpoint).step == 2048


def test_an_init_path_that_overrules_initialize_from_says_so(capsys):
    train_tiny("--run-id", "a", "--max-steps", 1024)
    Path("my.yaml").write_text(tiny_config({"init_path": "results/a"}).to_yaml())
    assert main(["train", "my.yaml", "--initialize-from", "b", "--max-steps", "1024"]) == 0
    assert f"this run starts from {RUN.checkpoint}" in capsys.readouterr().out


def test_resuming_a_complete_run_changes_nothing():
    train_tiny("--run-id", "a")
    before = files_in(RUN.path)
    assert main(["train", "--resume", "--set", "environment_parameters.reward_goal=7"]) == 0
    assert files_in(RUN.path) == before


def test_a_default_that_the_behaviour_overrules_is_refused():
    with pytest.raises(UserError, match=r"would change nothing.* Set hyperparameters\.num_epoch"):
        tiny_config({"default_settings.hyperparameters.num_epoch": 2})
    assert tiny_config({"default_settings.hyperparameters.beta": 0.5}).ppo.beta == 0.5
