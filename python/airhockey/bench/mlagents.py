"""Steps/s under the real mlagents-learn, airhockey_ppo against stock ppo, and of the player."""

import json
import subprocess
import sys
import time
from collections.abc import Mapping
from contextlib import closing
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Any

import yaml

from airhockey.bench.figure import Figure
from airhockey.bench.scripts import HEADLESS
from airhockey.config.behavior import TRAINER_TYPE
from airhockey.errors import UserError
from airhockey.launching import free_port, require_mlagents
from airhockey.spec import BEHAVIOR_NAME

# Areas, then steps (a little over a whole number of updates) and the target.
COMPARISONS = [(16, 43_000, "at least 2"), (256, 90_000, "at least 3")]
PLAYER_AREAS = (1, 16, 256, 2048)


def run(quick: bool) -> list[Figure]:
    figures = []
    for areas, steps, target in [(16, 1000, "")] if quick else COMPARISONS:
        ours, stock = (training_speed(trainer, areas, steps) for trainer in (TRAINER_TYPE, "ppo"))
        figures += [
            Figure(f"mlagents-learn, {TRAINER_TYPE}, {areas} areas", ours, "steps/s"),
            Figure(f"mlagents-learn, stock ppo, {areas} areas", stock, "steps/s"),
            Figure(f"{TRAINER_TYPE} over stock ppo, {areas} areas", ours / stock, "x", target),
        ]
    if not quick:
        areas, steps, _ = COMPARISONS[0]
        speed = training_speed(TRAINER_TYPE, areas, steps, players=2)
        what = f"mlagents-learn, {TRAINER_TYPE}, {areas} areas, --num-envs 2"
        figures.append(Figure(what, speed, "steps/s"))
    for areas in PLAYER_AREAS[:1] if quick else PLAYER_AREAS:
        speed = player_speed(areas, seconds=0.2 if quick else 1.5)
        figures.append(Figure(f"UnityEnvironment.step, {areas:,} areas", speed, "steps/s"))
    return figures


def training_speed(trainer_type: str, areas: int, steps: int, players: int = 1) -> float:
    """Steps played over the time in the training loop, both from ML-Agents' own timers."""
    behavior = behavior_like_stock(trainer_type, batch_size=2048, buffer_size=20480) | {
        "network_settings": {"normalize": True, "hidden_units": 128, "num_layers": 2},
        "max_steps": steps,
    }
    config = {
        "behaviors": {BEHAVIOR_NAME: behavior},
        "env_settings": {"num_areas": areas, "num_envs": players, "seed": 1},
    }
    with TemporaryDirectory() as folder:
        timers = timers_of(mlagents_learn(config, Path(folder)))
    loop = _child(timers, "TrainerController.start_learning", "TrainerController.advance")
    return (
        _child(loop, "env_step", "SubprocessEnvManager._take_step")["count"] * areas / loop["total"]
    )


def behavior_like_stock(trainer_type: str, **hyperparameters: object) -> dict[str, Any]:
    """Three epochs, and the activation that stock networks have."""
    activation = {"activation": "swish"} if trainer_type == TRAINER_TYPE else {}
    hyperparameters |= {"num_epoch": 3, **activation}
    return {"trainer_type": trainer_type, "hyperparameters": hyperparameters}


def timers_of(run_folder: Path) -> dict[str, Any]:
    return json.loads((run_folder / "run_logs" / "timers.json").read_bytes())


def mlagents_learn(config: Mapping[str, Any], folder: Path) -> Path:
    """Train on the headless player, and return the run's folder."""
    require_mlagents()
    path = folder / "config.yaml"
    path.write_text(yaml.safe_dump(config), encoding="ascii")
    port = free_port(config["env_settings"].get("num_envs", 1))
    command = [sys.executable, "-m", "airhockey.launching.learn", str(path), f"--env={HEADLESS}"]
    command += ["--run-id=run", f"--results-dir={folder}", f"--base-port={port}"]
    process = subprocess.run(command, capture_output=True, text=True, errors="replace")
    if process.returncode:
        raise UserError(f"mlagents-learn failed:\n{process.stderr[-2000:]}")
    return folder / "run"


def player_speed(areas: int, seconds: float) -> float:
    """With no trainer. Most of the time goes to ML-Agents' own encoding and decoding."""
    from mlagents_envs import logging_util
    from mlagents_envs.side_channel.stats_side_channel import StatsSideChannel

    from airhockey.launching.loopback import LoopbackEnvironment

    logging_util.set_log_level(logging_util.ERROR)
    options = {"base_port": free_port(), "num_areas": areas, "side_channels": [StatsSideChannel()]}
    with closing(LoopbackEnvironment(HEADLESS, **options)) as env:
        env.reset()
        env.step()
        start, steps = time.perf_counter(), 0
        while (elapsed := time.perf_counter() - start) < seconds:
            env.step()
            steps += areas
    return steps / elapsed


def _child(timer: dict[str, Any], *names: str) -> dict[str, Any]:
    for name in names:
        timer = timer["children"][name]
    return timer
