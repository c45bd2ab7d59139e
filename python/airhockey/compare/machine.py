"""How many runs this machine can train at once."""

import os
from collections.abc import Iterable, Iterator
from contextlib import suppress
from pathlib import Path

import psutil

from airhockey.config.memory import memory_needs
from airhockey.config.training import TrainConfig
from airhockey.learn.spaces import Spaces
from airhockey.spec import ACTION_SIZE, BEHAVIOR_NAME, OBSERVATION_SIZE

# What Python, torch, Numba and ONNX Runtime take that workers cannot share, rounded up.
WORKER_BYTES = 600_000_000

# Containers and cluster jobs get a share of a Linux machine through a control group.
_GROUPS, _OWN_GROUP = Path("/sys/fs/cgroup"), Path("/proc/self/cgroup")


def usable_cores() -> int:
    process = psutil.Process()
    cores = len(process.cpu_affinity()) if hasattr(process, "cpu_affinity") else os.cpu_count()
    quotas = (-(-quota // period) for quota, period in _limits("cpu.max"))
    return min([cores or 1, *quotas])


def workers_that_fit(configs: Iterable[TrainConfig]) -> int:
    """In the memory that is free now, if each trains the largest of these. At least one."""
    free = min([psutil.virtual_memory().available, *(most for (most,) in _limits("memory.max"))])
    return max(1, free // (WORKER_BYTES + max(map(_bytes_needed, configs))))


def _bytes_needed(config: TrainConfig) -> int:
    pool = config.behavior.self_play.window if config.behavior.self_play else 0
    spaces = Spaces(OBSERVATION_SIZE, ACTION_SIZE)
    needs = memory_needs(config.ppo, config.tables, pool, BEHAVIOR_NAME, spaces)
    exploiter = _bytes_needed(config.exploiter_config()) if config.train_settings.exploiter else 0
    return sum(needs.values()) + exploiter


def _limits(name: str) -> Iterator[tuple[int, ...]]:
    """The numbers in this file of the process's group, and of each group around it."""
    try:
        group = Path(_OWN_GROUP.read_text().rpartition("0::/")[2].strip())
    except OSError:
        return
    for folder in (group, *group.parents):
        with suppress(OSError, ValueError):  # It has no such file, or the word "max".
            yield tuple(map(int, (_GROUPS / folder / name).read_text().split()))
