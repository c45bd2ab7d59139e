"""Training steps/s against Stable-Baselines3's PPO: same simulator, networks, batch and epochs."""

import time
from collections.abc import Callable
from functools import partial
from statistics import median

import torch

from airhockey.bench.figure import Figure
from airhockey.bench.sb3 import sb3_ppo
from airhockey.config.behavior import TRAINER_TYPE
from airhockey.config.training import TrainConfig
from airhockey.learn.hardware import working_dtype
from airhockey.spec import BEHAVIOR_NAME
from airhockey.train.trainer import Trainer

NETWORKS = [(64, 64), (128, 128), (256, 256, 128)]
TARGETS = {"float32": "at least 1.3", "bfloat16": "at least 3"}
TABLES, BUFFER_SIZE, BATCH_SIZE, EPOCHS = 1024, 65536, 4096, 2
ROUNDS = 5


def run(quick: bool) -> list[Figure]:
    # Emulated bfloat16 would say nothing about a processor that has it.
    has_bfloat16 = working_dtype("auto", torch.device("cpu")) == torch.bfloat16
    precisions = list(TARGETS) if has_bfloat16 else ["float32"]
    steps = BATCH_SIZE if quick else BUFFER_SIZE
    figures = []
    for layers in NETWORKS[:1] if quick else NETWORKS:
        # Only ours pays for normalising observations.
        peer = sb3_ppo(_config(layers, steps, normalize=False))
        trainers = [Trainer(_config(layers, steps, precision)) for precision in precisions]
        theirs, *ours = _median_seconds(
            [
                partial(peer.learn, steps, reset_num_timesteps=False),
                *(partial(next, trainer.updates()) for trainer in trainers),
            ],
            1 if quick else ROUNDS,
        )
        shape = "x".join(map(str, layers))
        figures.append(Figure(f"{shape}, Stable-Baselines3", steps / theirs, "steps/s"))
        for precision, seconds in zip(precisions, ours, strict=True):
            what = f"{shape}, airhockey in {precision}"
            figures += [
                Figure(what, steps / seconds, "steps/s"),
                Figure(f"{what} over Stable-Baselines3", theirs / seconds, "x", TARGETS[precision]),
            ]
    return figures


def _config(
    layers: tuple[int, ...], steps: int, precision: str = "float32", normalize: bool = True
) -> TrainConfig:
    hyperparameters = {
        "buffer_size": steps,
        "batch_size": BATCH_SIZE,
        "num_epoch": EPOCHS,
        "actor_layers": layers,
        "critic_layers": layers,
        "precision": precision,
    }
    behavior = {
        "trainer_type": TRAINER_TYPE,
        "hyperparameters": hyperparameters,
        "network_settings": {"normalize": normalize},
        "max_steps": steps * (ROUNDS + 1),
    }
    return TrainConfig.from_data(
        {"behaviors": {BEHAVIOR_NAME: behavior}, "env_settings": {"num_areas": TABLES, "seed": 1}}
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
