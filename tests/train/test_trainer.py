"""The loop itself: repeatability, schedules, curricula and memory."""

import gc
import tracemalloc
from itertools import count, islice
from types import SimpleNamespace

import numpy as np
import pytest
import yaml

from airhockey.config.training import TrainConfig
from airhockey.errors import UserError
from airhockey.learn.checkpoint import load_checkpoint, save_checkpoint
from airhockey.learn.export import onnx_bytes
from airhockey.train.trainer import Trainer
from tests.train.runs import tiny_config

LEARNING_RATE = "Policy/Learning Rate"
LESSON = "Environment/Lesson Number/episode_decisions"


def lessons(**criteria):
    first = {"behavior": "AirHockey", "require_reset": True, **criteria}
    curriculum = [
        {"name": "short", "value": 2, "completion_criteria": first},
        {"name": "longer", "value": 4},
    ]
    return {"environment_parameters.episode_decisions": {"curriculum": curriculum}}


def lengths(updates):
    return [set(update["Environment/Episode Length"]) for update in updates]


def resumed(trainer, path):
    save_checkpoint(path, trainer.learner, trainer.step, trainer.state())
    successor = Trainer(trainer.config)
    successor.resume(load_checkpoint(path))
    return successor


@pytest.fixture
def second_per_update(monkeypatch):
    clock = SimpleNamespace(perf_counter=count().__next__)
    monkeypatch.setattr("airhockey.runner.schedule.time", clock)


def test_a_seed_fixes_the_weights_whether_or_not_the_run_is_watched():
    def model(seed, watched):
        trainer = Trainer(tiny_config({"env_settings.seed": seed}))
        for _ in trainer.updates():
            if watched:
                trainer.evaluate(2, kinds=["shots"])
        return onnx_bytes(trainer.learner)

    assert model(3, watched=False) == model(3, watched=True) != model(4, watched=False)


def test_it_learns_to_meet_the_puck():
    changes = {
        "max_steps": 150_000,
        "hyperparameters.learning_rate": 0.005,
        "hyperparameters.buffer_size": 4096,
        "hyperparameters.num_epoch": 2,
        "network_settings.hidden_units": 32,
        "reward_signals.extrinsic.gamma": 0.9,
        "environment_parameters": {"episode_decisions": 50, "trial_attack": 1},
    }
    updates = Trainer(tiny_config(changes)).updates()
    touches = [update["Reward/touch"].mean() for update in updates if "Reward/touch" in update]
    assert np.mean(touches[-3:]) > np.mean(touches[:3]) + 0.1


def test_the_last_update_is_cut_to_the_step_limit():
    trainer = Trainer(tiny_config({"max_steps": 1200}))
    assert [trainer.step for _ in trainer.updates()] == [1024, 1280]


def test_reward_terms_add_up_to_the_return():
    update = list(Trainer(tiny_config()).updates())[1]
    terms = sum(values for name, values in update.items() if name.startswith("Reward/"))
    assert len(terms) == 128
    assert terms == pytest.approx(update["Environment/Cumulative Reward"])


@pytest.mark.parametrize(("max_steps", "max_seconds"), [(4096, 1000), (10**9, 4)])
def test_schedules_and_lessons_follow_the_nearer_limit(second_per_update, max_steps, max_seconds):
    config = tiny_config({"max_steps": max_steps} | lessons(measure="progress", threshold=0.4))
    updates = list(Trainer(config).updates(max_seconds))
    assert [u[LEARNING_RATE] for u in updates] == pytest.approx([1e-3, 7.5e-4, 5e-4, 2.5e-4])
    assert lengths(updates) == [{2}, {2}, {4}, {4}]


@pytest.mark.parametrize(("threshold", "lesson"), [(-100, 1), (100, 0)])
def test_a_reward_lesson_ends_only_above_its_threshold(threshold, lesson):
    trainer = Trainer(tiny_config(lessons(threshold=threshold, min_lesson_length=600)))
    assert [trainer.statistics()[LESSON] for _ in islice(trainer.updates(), 2)] == [0, lesson]


def test_resuming_carries_on_the_schedule_and_the_lesson(second_per_update, tmp_path):
    trainer = Trainer(tiny_config({"max_steps": 10**9} | lessons(threshold=-100)))
    list(islice(trainer.updates(max_seconds=4), 2))
    successor = resumed(trainer, tmp_path / "checkpoint.pt")
    assert onnx_bytes(successor.learner) == onnx_bytes(trainer.learner)
    updates = list(successor.updates(max_seconds=2))
    assert [update[LEARNING_RATE] for update in updates] == pytest.approx([5e-4, 2.5e-4])
    assert lengths(updates) == [{4}, {4}]
    assert successor.step == 4096


def test_resuming_keeps_the_opponent_pool(tmp_path):
    changes = {"self_play": {"save_steps": 1024}, "environment_parameters.opponent_self": 1}
    trainer = Trainer(tiny_config(changes | {"max_steps": 5120}))
    list(islice(trainer.updates(), 4))
    successor = resumed(trainer, tmp_path / "checkpoint.pt")
    assert successor.statistics() == trainer.statistics()
    list(successor.updates())
    assert successor.statistics()["Self-play/Pool Size"] == 5


def test_a_run_that_used_up_its_time_can_be_given_more(second_per_update, tmp_path):
    trainer = Trainer(tiny_config({"max_steps": 10**9}))
    list(trainer.updates(max_seconds=2))
    updates = resumed(trainer, tmp_path / "checkpoint.pt").updates(max_seconds=2)
    assert [update[LEARNING_RATE] for update in updates] == pytest.approx([5e-4, 2.5e-4])


def test_an_arm_with_memory_trains_against_its_past_selves_and_is_scored():
    changes = {"network_settings.memory": {"memory_size": 8}, "self_play": {"save_steps": 1024}}
    trainer = Trainer(tiny_config(changes | {"environment_parameters.opponent_self": 1}))
    assert all(update["Policy/Approximate KL"] < 0.01 for update in trainer.updates())
    assert trainer.player().controller and trainer.evaluate(2).points.trials == 2
    assert TrainConfig.from_data(yaml.safe_load(trainer.config.to_yaml())).ppo == trainer.config.ppo


def test_memory_is_flat():
    trainer = Trainer(tiny_config({"max_steps": 10**9, "hyperparameters.update_interval": 512}))
    updates = trainer.updates()

    def memory_after(count):
        for _ in islice(updates, count):
            pass
        gc.collect()
        return tracemalloc.get_traced_memory()[0]

    memory_after(1)
    tracemalloc.start()
    try:
        early, late = memory_after(10), memory_after(100)
    finally:
        tracemalloc.stop()
    assert late - early < 100_000  # Keeping each episode's return alone would take more.


def test_an_unknown_device_is_refused():
    with pytest.raises(UserError, match="no device 'cuda:99' here"):
        Trainer(tiny_config({"torch_settings.device": "cuda:99"}))
