"""`airhockey compare` and its function, with the workers' code run in this process."""

import json
import shutil
import sqlite3
from contextlib import closing
from dataclasses import astuple, replace
from pathlib import Path

import pytest

from airhockey.cli import main
from airhockey.compare import compare
from airhockey.config.training import load_config
from airhockey.errors import UserError
from airhockey.evaluation import evaluate
from airhockey.players import load_player
from airhockey.report.comparison import scores_at
from airhockey.report.comparison_files import FILES
from airhockey.runs import RunFolder
from tests.compare.comparing import LOSSES, RATE, InlinePool, run
from tests.open_files import hold_open
from tests.train.runs import TINY, files_in, train_tiny

FOLDER = Path("results/c")


@pytest.fixture(autouse=True)
def inline_workers_and_no_figures(monkeypatch, request):
    monkeypatch.setattr("airhockey.compare.command.Pool", InlinePool)
    if "figures" not in request.fixturenames:
        monkeypatch.setattr("airhockey.report.comparison_files.write_comparison", lambda *_: [])
    Path("mine.py").write_text(LOSSES)


@pytest.fixture
def figures():
    """Drawing them takes longer than the training."""


def small(*configs, **options):
    options = {"seeds": 1, "trials": 4, "scorings": 2, "run_id": "c", **options}
    return compare(*configs or [TINY], **options)


def steps_of(run):
    return sorted({score.step for score in run.scores})


def test_every_variant_and_seed_is_an_ordinary_run(figures, monkeypatch, capsys):
    hold_open(monkeypatch, "table.csv")
    assert run("--vary", f"{RATE}=0.001,1e-2", "--opponent", "com", "self", "--json") == 0
    output, progress = capsys.readouterr()
    variants = json.loads(output)["variants"]
    assert [variant["name"] for variant in variants] == [
        "learning_rate=0.001",
        "learning_rate=0.01",
    ]
    assert [[run["seed"] for run in variant["runs"]] for variant in variants] == [[0, 1]] * 2
    assert "[4/4] learning_rate-0.01-seed-1 finished" in progress
    assert f"its new content is in {FOLDER / 'table.latest.csv'}" in progress
    assert all((FOLDER / name).stat().st_size for name in set(FILES) - {"table.csv"})

    last = variants[1]["runs"][1]
    assert {(score["step"], score["opponent"]) for score in last["scores"]} == {
        (step, opponent) for step in (2048, 4096) for opponent in ("com", "self", "")
    }
    folder = RunFolder(FOLDER / last["name"])
    assert train_tiny("--seed", 1, "--set", f"{RATE}=0.01", "--run-id", "alone") == 0
    assert folder.model.read_bytes() == RunFolder(Path("results/alone")).model.read_bytes()
    assert main(["report", str(FOLDER), "--trials", "0", "--out", "page/report.html"]) == 0
    assert "learning_rate=0.01" in Path("page/report.html").read_text("utf-8")
    where = ["--results-dir", str(FOLDER), "--run-id", last["name"]]
    assert main(["train", "--resume", *where, "--max-steps", "5120"]) == 0
    assert folder.saved_steps() == [2048, 4096, 5120]


@pytest.mark.parametrize(
    ("options", "game"),
    [
        ({}, {}),
        ({"eval_settings": {"action_delay": 1}}, {"action_delay": 1}),
        ({"eval_as_trained": True}, {"episode_decisions": 10}),
    ],
)
def test_the_last_scores_are_those_of_eval_in_the_chosen_game(options, game):
    comparison = small(trials=20, **options)
    [run] = comparison.variants[0].runs
    scores = evaluate(load_player(FOLDER / run.name), load_player("com"), 20, settings=game)
    assert [score for score in run.scores if score.step == 4096] == scores_at(4096, "com", scores)
    warned = any("Training changes episode_decisions" in note for note in comparison.notes)
    assert warned == ("episode_decisions" not in game)


@pytest.mark.parametrize(
    ("asked", "game"), [({}, {"sensing_delay": 3}), ({"sensing_delay": 0}, {"sensing_delay": 0})]
)
def test_senses_that_all_variants_share_are_kept_unless_others_are_asked_for(asked, game):
    comparison = small(
        overrides={"environment_parameters.sensing_delay": 3, "max_steps": 1024},
        vary={"environment_parameters.sensing_noise": [0.5, 1]},
        eval_settings=asked,
    )
    [run] = comparison.variants[0].runs
    scores = evaluate(load_player(FOLDER / run.name), load_player("com"), 4, settings=game)
    assert run.scores == scores_at(1024, "com", scores)
    assert comparison.notes[0].endswith(f"with sensing_delay={game['sensing_delay']}.")
    assert "Training changes episode_decisions, sensing_noise," in comparison.notes[1]


@pytest.mark.parametrize(
    ("max_steps", "tables", "steps"),
    [(4096, 128, [2048, 3072, 4096]), (3200, 100, [1100, 2200, 3200]), (1000, 128, [1024])],
)
def test_runs_are_scored_at_the_steps_where_they_are_saved(max_steps, tables, steps):
    overrides = {"env_settings.num_areas": tables}
    [run] = small(max_steps=max_steps, overrides=overrides, scorings=3).variants[0].runs
    assert steps_of(run) == RunFolder(FOLDER / run.name).saved_steps() == steps


def test_a_run_that_a_callback_ends_keeps_its_last_score():
    stop = {"train_settings.callbacks": [lambda trainer, statistics: trainer.stop()]}
    [run] = small(overrides=stop).variants[0].runs
    assert RunFolder(FOLDER / run.name).saved_steps() == [1024]
    assert (run.status, steps_of(run)) == ("finished", [2048, 4096])


def test_a_run_that_diverges_is_failed_and_is_not_tried_again(capsys):
    losses = "hyperparameters.extra_losses.x=mine.py:none,mine.py:nan_at_1,mine.py:nan_at_3"
    assert run("--vary", losses, "--seeds", 1, "--json") == 0
    first = json.loads(capsys.readouterr().out)
    runs = [variant["runs"][0] for variant in first["variants"]]
    assert [run["status"] for run in runs] == ["finished", "failed", "failed"]
    assert all("diverged" in run["reason"] for run in runs[1:])
    assert [{score["step"] for score in run["scores"]} for run in runs[1:]] == [set(), {2048}]

    assert run("--vary", losses, "--seeds", 1, "--json") == 0
    output, progress = capsys.readouterr()
    assert json.loads(output) == first and "seed-0" not in progress


def test_the_status_is_1_when_no_run_finished():
    assert run("--set", "hyperparameters.extra_losses.x=mine.py:nan_at_1", "--seeds", 1) == 1


def test_values_that_change_nothing_are_pointed_out(capsys):
    words = "--vary", "hyperparameters={num_epoch: 1},{beta: 0.005}", "--set", "keep_checkpoints=1"
    assert run(*words, "--seeds", 1, "--max-steps", 1024) == 0
    output = capsys.readouterr().out
    assert "num_epoch=1 and beta=0.005 have the same config" in output
    assert "whatever --set says" in output


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["--vary", f"{RATE}=0.001,7"], "in the variant learning_rate=7: "),
        (["--vary", "hyperparameters.lerning_rate=1,0"], "Did you mean 'learning_rate'"),
        (["--vary", "hyperparameters.batch_size=512,2048"], "must not exceed buffer_size"),
        (["--vary", "hyperparameters.loss=null,absent.py:loss"], "there is no file"),
        (["--vary", "hyperparameters.loss=null,mine.py:nome"], "Did you mean 'none'"),
        (["--vary", "train_settings.callbacks=[],[mine.py:absent]"], "no function or class absent"),
        (["--vary", "action_delay=0,1"], "write it as environment_parameters.action_delay"),
        (["--vary", "env_settings.seed=1,2"], "Use --seeds"),
        (["--vary", f"{RATE}=0.1,1e-1"], "is given 2 times"),
        (["--vary", f"{RATE}=0.1", f"{RATE}=0.2"], "twice"),
        (["--vary", "max_steps=1024,2048", "--max-steps", "1024"], "both varied and set"),
        (["--vary", RATE], "--vary takes KEY=A,B"),
        (["--set", "checkpoint_settings.initialize_from=absent"], "no checkpoint"),
        (["--opponent", "keper"], "Did you mean 'keeper'"),
        (["--eval-set", "reward_goal=1"], "Trials have no setting"),
        (["--eval-set", "drive_scale=9"], "from 0.5 to 1.5"),
        (["--trials", "0"], "nothing to score"),
        (["--storage", "mysql://host/db"], "should look like"),
        (["--run-id", "../c"], "plain folder name"),
    ],
)
def test_a_fault_in_any_variant_is_named_before_anything_is_written(capsys, words, message):
    assert run(*words) == 2
    assert message in capsys.readouterr().err
    assert not Path("results").exists()


def test_a_setting_that_is_drawn_at_random_needs_one_value_to_be_scored_with():
    drawn = {"sampler_type": "uniform", "sampler_parameters": {"min_value": 0.9, "max_value": 1.1}}
    options = {"overrides": {"environment_parameters.drive_scale": drawn}, "eval_as_trained": True}
    with pytest.raises(UserError, match="Add --eval-set drive_scale=VALUE"):
        small(**options)
    assert "drive_scale=0.9" in small(**options, eval_settings={"drive_scale": 0.9}).notes[0]


def test_more_seeds_extend_it_and_any_other_change_is_refused(capsys):
    vary = ["--vary", "hyperparameters.extra_losses.x=mine.py:none"]
    assert run(*vary, "--seeds", 1) == 0
    first = files_in(FOLDER / "x-mine.py-none-seed-0")
    assert run(*vary, "--seeds", 2) == 0
    assert first and files_in(FOLDER / "x-mine.py-none-seed-0") == first
    assert RunFolder(FOLDER / "x-mine.py-none-seed-1").model.is_file()

    def refusal(*words):
        capsys.readouterr()
        assert run(*words) == 2
        return capsys.readouterr().err.partition("begun with a different ")[2]

    assert refusal(*vary, "--max-steps", 2048).startswith("max_steps in the variant x=mine.py:none")
    assert refusal().startswith("list of variants (x=mine.py:none)")
    assert refusal(*vary, "--opponent", "idle", "--seed", 1).startswith("--seed and --opponent,")
    assert refusal(*vary, "--trials", 5).startswith("--trials")
    Path("mine.py").write_text(LOSSES.replace("* 0", "* 1"))
    assert "the code that it names" in refusal(*vary)


def test_its_own_name_follows_the_definition_and_not_the_place_or_the_seeds(monkeypatch):
    options = {"run_id": None, "overrides": {"hyperparameters.extra_losses.x": "mine.py:none"}}
    name = small(**options, max_steps=1024).name
    Path("elsewhere").mkdir()
    monkeypatch.chdir("elsewhere")
    Path("mine.py").write_text(LOSSES, newline="\r\n")
    assert small(**options, max_steps=1024, seeds=2).name == name
    assert small(**options, max_steps=1025).name != name


def test_code_from_a_notebook_gets_a_new_folder_when_a_value_that_it_reads_changes():
    def folder(weight):
        cell = {"__name__": "__main__", "WEIGHT": weight}
        exec("first, second = lambda d: WEIGHT * d.touched, lambda d: 1.0 * d.scored", cell)
        rewards = {f"train_settings.rewards.{name}": cell[name] for name in ("first", "second")}
        return small(run_id=None, overrides=rewards, max_steps=1024).name

    assert folder(0.5) == folder(0.5) != folder(0.25)


def test_an_edit_to_the_learner_gives_a_new_folder_or_a_note(monkeypatch, tmp_path):
    monkeypatch.setattr("airhockey.compare.definition._PACKAGE", tmp_path)
    Path("learn").mkdir()
    before = small(run_id=None, max_steps=1024)
    Path("learn/loss.py").write_text("edited")
    after = small(run_id=None, max_steps=1024)
    assert after.name != before.name and after.notes == before.notes
    extended = small(run_id=before.name, max_steps=1024, seeds=2)
    assert "code trained 1 of the 2 runs" in extended.notes[-1]


def test_a_file_that_is_edited_under_way_stops_it():
    edit = [lambda trainer, statistics: Path("mine.py").write_text(LOSSES + "# edited") and None]
    changes = {"hyperparameters.extra_losses.x": "mine.py:none", "train_settings.callbacks": edit}
    with pytest.raises(UserError, match="has changed since the comparison began"):
        small(overrides=changes, seeds=2)
    assert not (FOLDER / "tiny-seed-1").exists()


def test_a_kill_between_a_checkpoint_and_its_model_loses_no_score(monkeypatch):
    def dying(path, content):
        if path.name == "AirHockey-2048.onnx":
            raise KeyboardInterrupt
        path.write_bytes(content)

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr("airhockey.runner.saving.write_atomically", dying)
        small()
    [resumed], [unbroken] = (small(run_id=name).variants[0].runs for name in "cd")
    assert steps_of(resumed) == [2048, 4096]
    early = [[score for score in run.scores if score.step == 2048] for run in (resumed, unbroken)]
    assert early[0] == early[1]


def test_variants_can_start_from_another_run():
    assert train_tiny("--run-id", "parent") == 0
    vary = {"checkpoint_settings.initialize_from": [None, "parent"]}
    fresh, tuned = (FOLDER / variant.runs[0].name for variant in small(vary=vary).variants)
    starts = [load_config(run / "configuration.yaml").behavior.init_path for run in (fresh, tuned)]
    assert starts == [None, RunFolder(Path("results/parent")).checkpoint.absolute().as_posix()]


def test_it_goes_on_against_the_shipped_model_that_it_began_with(monkeypatch):
    old = load_player("paper-1")
    with monkeypatch.context() as patch:
        patch.setattr("airhockey.compare.command.load_player", lambda _: replace(old, name="paper"))
        small(opponents=["paper"])
    later = small(opponents=["paper"], seeds=2).variants[0].runs[1]
    scores = evaluate(load_player(FOLDER / later.name), old, 4)
    assert [score for score in later.scores if score.step == 4096] == scores_at(
        4096, "paper", scores
    )


@pytest.mark.parametrize("name", ["table.csv", "tiny-seed-0/notes.txt", "configuration.yaml"])
def test_a_folder_of_other_work_is_left_alone(capsys, name):
    (FOLDER / name).parent.mkdir(parents=True)
    (FOLDER / name).write_text("mine")
    assert run() == 2
    assert "another --run-id" in capsys.readouterr().err
    assert (FOLDER / name).read_text() == "mine"


def test_a_comparison_of_format_1_still_goes_on():
    (FOLDER / ".storage").mkdir(parents=True)
    samples = Path(__file__).with_name("samples")
    with closing(sqlite3.connect(FOLDER / ".storage/comparison.db")) as database:
        database.executescript((samples / "format-1.sql").read_text())
    shutil.copy(samples / "format-1.yaml", "old.yaml")
    stored, new = small("old.yaml", seeds=2).variants[0].runs
    assert not (FOLDER / stored.name).exists()
    assert [score[:3] for score in map(astuple, stored.scores)] == [
        score[:3] for score in map(astuple, new.scores)
    ]
