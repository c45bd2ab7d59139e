"""Refusing a run that cannot fit, before it takes any memory."""

from itertools import pairwise

import psutil

from airhockey.config.section import ConfigError, Keys
from airhockey.learn.settings import PPOSettings
from airhockey.spec import BEHAVIOR_NAME, OBSERVATION_SIZE

# Bytes at the peak, rounded up.
_PER_TABLE = 4000
_PER_BUFFERED_STEP = 500
_PER_WEIGHT = 64  # Master, working and last good copies, gradients, Adam, and saving all that.
_PER_ACTIVATION = 12
_PER_POOLED_WEIGHT = 16


def check_memory(ppo: PPOSettings, tables: int, pool: int, name: str = BEHAVIOR_NAME) -> None:
    """`pool` is the number of past policies that self-play keeps, and `name` the behaviour's."""
    networks = [ppo.actor_layers] + [ppo.critic_layers] * (not ppo.shared_critic)
    weights = [sum(a * b for a, b in pairwise((OBSERVATION_SIZE, *net))) for net in networks]
    activations = max(ppo.batch_size, tables) * sum(map(sum, networks))
    behavior = ("behaviors", name)
    learner = (*behavior, "hyperparameters")
    larger_network = "actor_layers" if weights[0] >= weights[-1] else "critic_layers"
    needs: dict[Keys, int] = {
        ("env_settings", "num_areas"): tables * _PER_TABLE,
        (*learner, "buffer_size"): ppo.buffer_size * _PER_BUFFERED_STEP,
        (*learner, "batch_size"): activations * _PER_ACTIVATION,
        (*learner, larger_network): sum(weights) * _PER_WEIGHT,
        (*behavior, "self_play", "window"): pool * weights[0] * _PER_POOLED_WEIGHT,
    }
    needed, present = sum(needs.values()), psutil.virtual_memory().total
    if needed > present:
        raise ConfigError(
            max(needs, key=needs.__getitem__),
            f"the run would need about {needed / 1e9:,.0f} GB of memory, and this machine has "
            f"{present / 1e9:,.1f} GB. This setting takes the most.",
        )
