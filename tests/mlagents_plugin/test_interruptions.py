"""One self-play run, through a killed trainer, a killed player and Ctrl-C."""

import json
import os
import signal

import pytest

pytest.importorskip("mlagents")
from airhockey.errors import UserError
from airhockey.launching.ports import loopback_hosts
from airhockey.learn.checkpoint import load_checkpoint
from tests.headless.launching import has_ended, wait_until
from tests.mlagents_plugin.running import Learn, curriculum, listeners, shipped, snapshot


def status_of(learn):
    return json.loads((learn.folder.path / "run_logs" / "training_status.json").read_bytes())


def observations_seen(checkpoint):
    return int(checkpoint.weights["normalizer.moments.count"])


def test_a_lone_player_ends_with_its_killed_trainer(tmp_path):
    learn = Learn(tmp_path, shipped("ppo"))
    with learn.started() as trainer:
        learn.wait_for(trainer, learn.folder.configuration.exists)
        assert listeners(trainer) == set(loopback_hosts())
        players = trainer.children(recursive=True)
        trainer.kill()
        wait_until(lambda: all(map(has_ended, players)))
    assert players and all(map(has_ended, players))


@pytest.mark.skipif(os.name != "posix", reason="sends POSIX signals")
def test_nothing_is_lost(tmp_path):
    config = shipped(
        "self_play",
        max_steps=1_000_000,
        keep_checkpoints=0,
        self_play={
            "save_steps": 300,
            "swap_steps": 200,
            "team_change": 900,
            # Against the latest model, ML-Agents adds and takes the same points from one rating.
            "play_against_latest_model_ratio": 0,
        },
        environment_parameters__trial_shots=curriculum(20, 10, threshold=0.0005),
        environment_parameters__episode_decisions=60,
    )
    learn = Learn(tmp_path, config)
    folder = learn.folder

    def reached(step):
        return lambda: max(folder.saved_steps(), default=0) > step

    with learn.started("--num-envs=2") as trainer:
        learn.wait_for(trainer, reached(3000))
        assert listeners(trainer) == set(loopback_hosts())
        with pytest.raises(UserError, match="another run is using"), folder.held():
            pass
        others = trainer.children(recursive=True)
        trainer.kill()
        wait_until(lambda: all(map(has_ended, others)))
    assert len(others) >= 4
    assert f"airhockey play --watch {folder.path} com" in learn.output()
    killed = load_checkpoint(folder.checkpoint)
    assert killed.step > 3000 and folder.model.exists() and folder.configuration.exists()
    assert status_of(learn)["trial_shots"]["lesson_num"] == 1
    assert status_of(learn)["AirHockey"]["elo"] != 1200

    with learn.started("--resume", "--timeout-wait=30") as trainer:
        learn.wait_for(trainer, reached(killed.step + 500))
        (player,) = [each for each in trainer.children() if "--mlagents-port" in each.cmdline()]
        player.kill()
        learn.wait_for(trainer, lambda: "Restarting worker" in learn.output())
        learn.wait_for(trainer, reached(folder.saved_steps()[-1] + 500))
        others = trainer.children(recursive=True)
        trainer.send_signal(signal.SIGINT)
        assert trainer.wait(300) == 0, learn.output()
    wait_until(lambda: all(map(has_ended, others)))
    assert f"Resuming AirHockey from step {killed.step}." in learn.output()
    assert "lesson 20" not in learn.output()
    stopped = load_checkpoint(folder.checkpoint)
    assert folder.saved_steps()[-1] == stopped.step
    assert observations_seen(stopped) > observations_seen(killed) > 2000
    steps = [each.optimizer["moments"]["value_head.bias"]["step"] for each in (stopped, killed)]
    assert steps[0] > steps[1] > 30
    rates = learn.scalars()["Policy/Learning Rate"]
    assert rates[-1] < stopped.settings.scheduled("learning_rate", killed.step / 1_000_000)

    assert folder.recorded_seed() == 1

    saved = snapshot(folder.path)
    with learn.started("--resume", "--inference", "--deterministic") as trainer:
        learn.wait_for(trainer, lambda: learn.output().count("Not Training") >= 3)
        trainer.send_signal(signal.SIGINT)
        assert trainer.wait(300) == 0, learn.output()
    assert saved == snapshot(folder.path)
