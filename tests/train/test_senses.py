"""Training with samplers of a robot's senses."""

import pytest

from airhockey.errors import UserError
from airhockey.train.trainer import Trainer
from tests.train.runs import tiny_config

RANGES = {"sensing_delay": (2, 4), "action_delay_decisions": (0, 2)}
RANGES |= {"sensing_noise": (0.1, 0.2), "sensing_velocity_noise": (1, 2)}


def test_each_episode_draws_its_own_senses():
    changes = {
        f"environment_parameters.{name}": {
            "sampler_type": "uniform",
            "sampler_parameters": {"min_value": low, "max_value": high},
        }
        for name, (low, high) in RANGES.items()
    }
    trainer = Trainer(tiny_config(changes))
    list(trainer.updates())
    played = trainer.env._game.results
    assert set(played["sensing_delay"]) == {2, 3, 4} and set(played["action_delay"]) == {0, 1, 2}
    for name in "sensing_noise", "sensing_velocity_noise":
        assert (played[name].min(), played[name].max()) == pytest.approx(RANGES[name], rel=0.1)


@pytest.mark.parametrize(
    ("name", "value", "hint"),
    [
        ("sensing_delay", 0.06, "decisions, which last 20 ms"),
        ("action_delay_decisions", 60, "decisions, which last 20 ms"),
        ("action_delay", 2, "action_delay_decisions gives a longer delay"),
    ],
)
def test_a_delay_in_another_unit_is_refused_with_the_right_one(name, value, hint):
    with pytest.raises(UserError, match=hint):
        tiny_config({f"environment_parameters.{name}": value})
