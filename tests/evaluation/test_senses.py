"""Scoring, saving and replaying trials in which the arms sense late and with noise."""

import json
from pathlib import Path

import pytest

from airhockey.evaluation.records import read_records
from airhockey.evaluation.replay import with_frames

ROBOT = {"sensing_delay": 3, "sensing_noise": 0.05, "sensing_velocity_noise": 1}
ROBOT |= {"action_delay_decisions": 2}
SET = "--set " + " ".join(f"{name}={value}" for name, value in ROBOT.items())


@pytest.mark.parametrize("players", ["champion-1 --opponent amateur", "amateur --opponent com"])
def test_a_trial_saved_without_frames_replays_as_it_was_played(airhockey, players):
    trials = f"eval {players} --kinds points --trials 3 {SET}"
    airhockey(f"{trials} --save whole.jsonl")
    airhockey(f"{trials} --save bare.jsonl --no-frames")
    whole = list(read_records(Path("whole.jsonl")))
    assert [record.settings for record in whole] == [ROBOT] * 3
    assert [with_frames(record) for record in read_records(Path("bare.jsonl"))] == whole


def test_a_tournament_holds_back_the_arm_and_not_the_scripts(airhockey):
    def order(options):
        command = f"tournament champion-1 amateur keeper --trials 60 --json {options}"
        return [rating["player"] for rating in json.loads(airhockey(command))["ratings"]]

    assert order("") == ["champion-1", "keeper", "amateur"]
    assert order("--set sensing_delay=10") == ["keeper", "amateur", "champion-1"]
