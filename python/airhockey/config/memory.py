"""Refusing a run that cannot fit, before it takes any memory."""

from itertools import pairwise

import psutil

from airhockey.config.section import ConfigError, Keys
from airhockey.learn.settings import PPOSettings
from airhockey.learn.spaces import Spaces
from airhockey.spec import ACTION_SIZE, BEHAVIOR_NAME, OBSERVATION_SIZE

_AIR_HOCKEY = Spaces(OBSERVATION_SIZE, ACTION_SIZE)

# Bytes at the peak, rounded up.
_PER_TABLE = 8000  # Half of it only where something is delayed
_PER_BUFFERED_STEP = 200  # Besides its observations and its memory
_PER_BUFFERED_NUMBER = 14  # Of a vector or of memory, with the copies that an update makes
_PER_BUFFERED_PIXEL = 6  # In float32, and as the game sent it
_PER_WEIGHT = 64  # Master, working and last good copies, gradients, Adam, and saving all that.
_PER_ACTIVATION = 12
_PER_POOLED_WEIGHT = 16
_LSTM_GATES = 4


def check_memory(
    ppo: PPOSettings,
    tables: int,
    pool: int,
    name: str = BEHAVIOR_NAME,
    spaces: Spaces = _AIR_HOCKEY,
) -> None:
    """`pool` is the number of past policies that self-play keeps, and `name` the behaviour's."""
    needs = memory_needs(ppo, tables, pool, name, spaces)
    needed, present = sum(needs.values()), psutil.virtual_memory().total
    if needed > present:
        raise ConfigError(
            max(needs, key=needs.__getitem__),
            f"the run would need about {needed / 1e9:,.0f} GB of memory, and this machine has "
            f"{present / 1e9:,.1f} GB. This setting takes the most.",
        )


def memory_needs(
    ppo: PPOSettings, tables: int, pool: int, name: str, spaces: Spaces
) -> dict[Keys, int]:
    """Bytes, by the setting that decides them."""
    networks = [ppo.actor_layers] + [ppo.critic_layers] * (not ppo.shared_critic)
    weights, widths = zip(*(_network_size(ppo, net, spaces) for net in networks), strict=True)
    activations = max(ppo.batch_size, tables) * (spaces.row_size + sum(widths))
    pixels = spaces.sensed_size - spaces.observation_size
    numbers = spaces.row_size - pixels + ppo.memory_size * len(networks)
    # A rolling buffer is copied as it moves on.
    copies = 1 if ppo.steps_per_update == ppo.buffer_size else 2
    step = (
        _PER_BUFFERED_STEP + numbers * _PER_BUFFERED_NUMBER + pixels * _PER_BUFFERED_PIXEL * copies
    )
    lstm = _LSTM_GATES * (ppo.memory_size // 2) ** 2 * len(networks)

    behavior = ("behaviors", name)
    learner = (*behavior, "hyperparameters")
    larger_network = "actor_layers" if weights[0] >= weights[-1] else "critic_layers"
    return {
        ("env_settings", "num_areas"): tables * _PER_TABLE,
        (*learner, "buffer_size"): ppo.buffer_size * step,
        (*learner, "batch_size"): activations * _PER_ACTIVATION,
        (*learner, larger_network): sum(weights) * _PER_WEIGHT,
        (*behavior, "network_settings", "memory", "memory_size"): lstm * _PER_WEIGHT,
        (*behavior, "self_play", "window"): pool * (weights[0] + lstm) * _PER_POOLED_WEIGHT,
    }


def _network_size(ppo: PPOSettings, layers: tuple[int, ...], spaces: Spaces) -> tuple[int, int]:
    """Its weights, but for the LSTM's on its own output, and its activations for one row."""
    inputs, weights, activations = spaces.observation_size, 0, 0
    for shape in spaces.images:
        from airhockey.learn.networks import encoder_size  # Only images need torch imported.
        from airhockey.learn.trunk import IMAGE_FEATURES

        flat, inner = encoder_size(ppo.vis_encode_type, shape)
        features = layers[0] if layers else IMAGE_FEATURES
        inputs, weights, activations = (
            inputs + features,
            weights + flat * features,
            activations + inner,
        )
    widths = (*layers, _LSTM_GATES * ppo.memory_size // 2)
    return weights + sum(a * b for a, b in pairwise((inputs, *widths))), activations + sum(widths)
