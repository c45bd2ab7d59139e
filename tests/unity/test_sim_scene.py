"""The AirHockeySim scene's scripts, on the stand-in."""

import hashlib
import re

import numpy as np
import pytest

from airhockey.evaluation.records import read_records
from airhockey.evaluation.trials import play_trials
from airhockey.players import load_player
from airhockey.spec import Observation
from tests.unity.stand_in import StandIn, idle, waving

ESCAPE, KEY_A = 27, 97


def batch(dotnet, project, *arguments, policy=idle):
    return StandIn(dotnet, project, "AirHockeySim", "-batchmode", *arguments).run(policy)


def test_a_batch_writes_the_trials_that_python_plays(dotnet, copy, tmp_path):
    path = tmp_path / "new folder" / "trials.jsonl"
    options = "--kinds", "defence,shots", "--trials", 6, "--seed", 9, "--records", path
    scene = batch(dotnet, copy, *options)
    assert scene.exit == 0
    assert re.search(r"defence: \d of \d held, \d void", scene.log)
    records = list(read_records(path))
    sha256 = hashlib.sha256(copy.model.read_bytes()).hexdigest()
    assert {(record.source, record.player.sha256) for record in records} == {("unity", sha256)}
    for kind in "defence", "shots":
        ours = [record for record in records if record.kind == kind]
        twins = play_trials(load_player("idle"), load_player("com"), kind, 6, 9, frames=True)
        for record, twin in zip(ours, twins, strict=True):
            assert (record.number, record.seed, record.opponent) == (twin.number, 9, twin.opponent)
            assert len(record.frames) == record.decisions + 1
            np.testing.assert_allclose(record.frames[:4], twin.frames[:4], atol=0.05)

    batch(dotnet, copy, "--kinds", "shots", "--trials", 1, "--records", path, policy=waving)
    *kept, added = read_records(path)
    assert kept == records
    assert added.action_change > 0


def test_settings_from_the_inspector_and_the_command_line_are_played_and_recorded(dotnet, copy):
    path, views = copy.path / "trials.jsonl", []
    inspector = {"sensing_delay": 9, "sensing_noise": 0.00005, "drive_scale": 1, "trial_shots": 1}
    options = "--set", "sensing_delay=3", "episode_decisions=40", "--kinds", "defence"
    options += "--opponent", "amateur", "--trials", 1, "--records", path
    scene = StandIn(dotnet, copy, "AirHockeySim", "-batchmode", *options, inspector=inspector)
    assert scene.run(lambda seen: views.append(seen[0]) or idle(seen)).exit == 0
    (record,) = read_records(path)
    assert record.settings == {"sensing_delay": 3, "sensing_noise": 5e-5, "episode_decisions": 40}
    players = load_player("idle"), load_player("amateur")
    (twin,) = play_trials(*players, "defence", 1, settings=record.settings, frames=True)
    assert record.opponent == twin.opponent
    np.testing.assert_allclose(record.frames[:10], twin.frames[:10], atol=0.01)
    seen = Observation(*np.array(views[3:20]).T)
    true = np.array(record.frames[:17])[:, 5]
    assert np.ptp(true) > 0.1
    np.testing.assert_allclose(10 * seen.opponent_y, true, atol=0.002)


def test_the_amateur_is_chosen_on_screen_where_changed_settings_are_shown(dotnet, copy):
    moves = {1: {"click": "Amateur"}, 2: {"click": "Defence"}}
    record, shown = play_by_hand(dotnet, copy, moves, inspector={"sensing_noise": 0.05})
    assert (record.opponent.name, record.settings) == ("amateur", {"sensing_noise": 0.05})
    assert "sensing_noise=0.05" in shown


@pytest.mark.parametrize(
    ("arguments", "complaint"),
    [
        (["--opponent", "cmo"], "Unknown opponent 'cmo'"),
        (["--records", "."], "cannot be saved"),
        (["--set", "sensing_delay=60"], "'sensing_delay' must be a whole number from 0 to 25"),
    ],
)
def test_a_bad_batch_is_refused(dotnet, copy, arguments, complaint):
    scene = batch(dotnet, copy, *arguments)
    assert scene.exit == 2
    assert complaint in scene.log


def play_by_hand(dotnet, project, moves, **options):
    """Makes each frame's move until a trial is saved. Returns it, and all that was shown."""
    scene = StandIn(dotnet, project, "AirHockeySim", editor=True, **options)
    shown = []
    for message in scene:
        if "shown" in message:
            shown.append("\n".join(message["shown"]))
            scene.reply(quit="Saved in" in shown[-1], **moves.get(len(shown), {}))
        else:
            scene.act(message, idle)
    (path,) = project.path.parent.glob("trials-*.jsonl")
    (record,) = read_records(path)
    return record, "\n".join(shown)


def test_a_person_plays_with_the_mouse(dotnet, copy):
    name = '김 "<b>'
    moves = {1: {"click": "You"}, 2: {"click": "Attack"}, 3: {"text": name}, 4: {"click": "Start"}}
    moves |= {5: {"mouse": [900, 300]}, 150: {"unfocus": True}, 160: {"key": ESCAPE}}
    record, shown = play_by_hand(dotnet, copy, moves | {300: {"mouse": [1279, 719]}})
    assert (record.kind, record.opponent.name, record.opponent.human) == ("attack", name, True)
    assert record.study.interruptions == 1
    assert len(record.study.pointer) == record.decisions
    assert f"against {name}: trial 1 of" in shown
    assert "Get ready: 3" in shown
    np.testing.assert_allclose(record.frames[50][4:], record.study.pointer[49], atol=2e-3)
    # A pointer beyond the table leaves the mallet within the arm's reach.
    assert record.study.pointer[-1][1] > 6
    assert record.frames[-1][5] == 5.4


def test_the_keyboard_drives_a_heuristic_arm(dotnet, copy):
    moves = {frame: {"key": KEY_A} for frame in range(2, 20)}
    record, _ = play_by_hand(dotnet, copy, moves | {1: {"click": "Defence"}}, keyboard=True)
    assert record.player.name == "keyboard"
    assert record.frames[10][3] > 0.5  # A turns the shoulder counter-clockwise.


def test_a_recurrent_model_starts_every_trial_with_no_memory(dotnet, copy):
    """Also at the far end, which sits out the shots."""
    remembered = []

    def step(observation, memory):
        remembered.append((memory, Observation(*observation).shoulder_action))
        return np.array([(memory + 1) / 1000, 0]), memory + 1

    options = "--kinds", "shots,points", "--opponent", "self", "--trials", 2
    scene = StandIn(dotnet, copy, "AirHockeySim", "-batchmode", *options)
    assert scene.run_recurrent(step).exit == 0
    # The action counts the observations seen, and the next one holds it, unless it is a first one.
    memories, previous = np.array(remembered).T
    assert (previous == 0).sum() > 5 and not memories[previous == 0].any()
    assert np.isclose(previous * 1000, memories).mean() > 0.9
