"""Training steps/s against the faster of Stable-Baselines3 and SBX, with the same sizes.

SBX takes part where it is installed. It needs a newer Python than ML-Agents runs on.
"""

import time
from collections.abc import Callable
from functools import partial
from importlib.util import find_spec
from statistics import median
from typing import Any

import torch
from torch import Tensor, nn

from airhockey.bench.figure import Figure
from airhockey.bench.sb3 import sb3_ppo, sbx_ppo
from airhockey.config.behavior import TRAINER_TYPE
from airhockey.config.training import TrainConfig
from airhockey.learn.hardware import find_device, working_dtype
from airhockey.spec import BEHAVIOR_NAME
from airhockey.train.trainer import Trainer

WIDTHS = [(64, 64), (128, 128), (256, 256, 128)]
TARGETS = {"float32": "at least 1.3", "bfloat16": "at least 2"}
OWN_TARGETS = {"float32": "", "bfloat16": "at least 1.5"}
TABLES, BUFFER_SIZE, BATCH_SIZE, EPOCHS = 1024, 65536, 4096, 2
ROUNDS = 7


class OwnBody(nn.Module):
    """As a user might write one, of torch's own layers: a residual block with a layer norm."""

    def __init__(self, input_size: int) -> None:
        super().__init__()
        self.first = nn.Linear(input_size, 128)
        self.block = nn.Sequential(nn.LayerNorm(128), nn.Linear(128, 128), nn.ReLU())

    def forward(self, inputs: Tensor) -> Tensor:
        features = self.first(inputs).relu()
        return features + self.block(features)


def run(quick: bool) -> list[Figure]:
    figures = []
    for widths in WIDTHS[:1] if quick else WIDTHS:
        networks = {"actor_layers": widths, "critic_layers": widths}
        figures += compare("x".join(map(str, widths)), networks, TARGETS, quick)
    return figures + compare("a user's network", {"network": OwnBody}, OWN_TARGETS, quick)


def compare(
    name: str, networks: dict[str, Any], targets: dict[str, str], quick: bool, device: str = "cpu"
) -> list[Figure]:
    # Emulated bfloat16 would say nothing about a processor that has it.
    has_bfloat16 = working_dtype("auto", find_device(device)) == torch.bfloat16
    precisions = list(targets) if has_bfloat16 else ["float32"]
    steps = BATCH_SIZE if quick else BUFFER_SIZE
    plain = _config(networks, steps, device, normalize=False)  # Only ours pays for normalising.
    peers = {"Stable-Baselines3": sb3_ppo(plain)}
    if find_spec("sbx") and "network" not in networks and device == "cpu":
        peers["SBX"] = sbx_ppo(plain)
    updates: dict[str, Callable[[], object]] = {
        peer: partial(model.learn, steps, reset_num_timesteps=False)
        for peer, model in peers.items()
    }
    for precision in precisions:
        trainer = Trainer(_config(networks | {"precision": precision}, steps, device))
        updates[f"airhockey in {precision}"] = partial(next, trainer.updates())
    times = _median_seconds(list(updates.values()), 1 if quick else ROUNDS)
    speeds = {who: steps / seconds for who, seconds in zip(updates, times, strict=True)}

    figures = [Figure(f"{name}, {who}", speed, "steps/s") for who, speed in speeds.items()]
    fastest = max(peers, key=speeds.__getitem__)
    for precision in precisions:
        ratio = speeds[f"airhockey in {precision}"] / speeds[fastest]
        figures.append(
            Figure(f"{name}, {precision} over {fastest}", ratio, "x", targets[precision])
        )
    return figures


def _config(
    options: dict[str, Any], steps: int, device: str, normalize: bool = True
) -> TrainConfig:
    sizes = {"buffer_size": steps, "batch_size": BATCH_SIZE, "num_epoch": EPOCHS}
    behavior = {
        "trainer_type": TRAINER_TYPE,
        "hyperparameters": sizes | options,
        "network_settings": {"normalize": normalize},
        "max_steps": steps * (ROUNDS + 1),
    }
    return TrainConfig.from_data(
        {
            "behaviors": {BEHAVIOR_NAME: behavior},
            "env_settings": {"num_areas": TABLES, "seed": 1},
            "torch_settings": {"device": device},
        }
    )


def _median_seconds(updates: list[Callable[[], object]], rounds: int) -> list[float]:
    """Of each, after one call to warm up. They take turns, so that other load hits all alike."""
    seconds: list[list[float]] = [[] for _ in updates]
    for _ in range(rounds + 1):
        for update, times in zip(updates, seconds, strict=True):
            start = time.perf_counter()
            update()
            times.append(time.perf_counter() - start)
    return [median(times[1:]) for times in seconds]
