"""The training loop, in memory. `folder.run_in_folder` adds saving, logs and progress."""

from collections.abc import Callable, Iterable, Iterator, Mapping
from typing import Any, NamedTuple

import numpy as np

from airhockey.errors import UserError
from airhockey.learn.checkpoint import Checkpoint
from airhockey.learn.checks import describe
from airhockey.learn.experience import Experience
from airhockey.learn.ppo import PPO
from airhockey.learn.rollout import BatchedEnv, collect
from airhockey.runner.schedule import Schedule
from airhockey.runs import RunFolder

# Under TensorBoard's names: one value for an update, or an array with one for each episode.
Statistics = dict[str, float | np.ndarray]
# Called after each update. What it returns is logged with the update's own statistics.
Callback = Callable[[Any, Statistics], Mapping[str, float] | None]

RETURN, LENGTH = "Environment/Cumulative Reward", "Environment/Episode Length"
STATE_KEY = "train"  # in a checkpoint's `extra`


class Assessment(NamedTuple):
    cells: dict[str, str]  # for a line of progress, by heading
    scalars: dict[str, float]  # for TensorBoard


class Runner:
    """A learner and a batch of environments. `for _ in runner.updates(): pass` is a whole run.

    A task adapts it by overriding the methods from `review` on.

    Attributes:
        folder: where the run is kept, or None for one in memory.
    """

    legend = "The mean return of the latest episodes."

    def __init__(
        self, env: BatchedEnv, learner: PPO, max_steps: int, callbacks: Iterable[Callback] = ()
    ) -> None:
        self.env, self.learner, self.callbacks = env, learner, list(callbacks)
        self.schedule = Schedule(max_steps)
        self.folder: RunFolder | None = None
        tables = len(env.observations)
        self._memory = np.zeros((tables, learner.policy.memory_size), np.float32)
        self._returns, self._lengths = np.zeros((2, tables))
        self._latest_return: float | None = None
        self._stopping = False

    @property
    def step(self) -> int:
        """Steps played so far, summed over tables."""
        return self.schedule.step

    @property
    def seconds(self) -> float:
        """Time spent in the current call of `updates`."""
        return self.schedule.seconds

    @property
    def progress(self) -> float:
        """From 0 to 1, towards whichever limit is nearer. Schedules and curricula follow it."""
        return self.schedule.progress

    def updates(self, max_seconds: float | None = None) -> Iterator[Statistics]:
        """Train until `max_steps` or `max_seconds`, pausing after each update."""
        schedule, learner, self._stopping = self.schedule, self.learner, False
        schedule.start(max_seconds)
        while schedule.progress < 1 and not self._stopping:
            wanted = min(learner.settings.steps_per_update, schedule.max_steps - schedule.step)
            steps = -(-wanted // len(self._memory))
            with learner.threads():
                experience = collect(self.env, learner.policy, steps, self._memory)
            statistics: Statistics = dict(learner.update(experience, schedule.progress))
            schedule.advance(len(experience))
            statistics |= self.review(experience)
            if RETURN in statistics:
                self._latest_return = float(np.mean(statistics[RETURN]))
            for callback in self.callbacks:
                statistics |= _figures(callback, callback(self, statistics))
            yield statistics

    def stop(self) -> None:
        """End the run after this update, as if it had reached its limit."""
        self._stopping = True

    def forget_episodes(self) -> None:
        """Call this after restarting every table."""
        self._memory[:] = self._returns[:] = self._lengths[:] = 0

    def review(self, experience: Experience) -> Statistics:
        """After each update: what there is to log of the episodes that ended."""
        returns, lengths = [], []
        endings = experience.ends
        endings[-1] = self.env.terminated | self.env.truncated  # The others are only cut off.
        for rewards, ends in zip(experience.rewards, endings, strict=True):
            self._returns += rewards
            self._lengths += 1
            returns += self._returns[ends].tolist()
            lengths += self._lengths[ends].tolist()
            self._returns[ends] = self._lengths[ends] = 0
        return {RETURN: np.array(returns), LENGTH: np.array(lengths)} if returns else {}

    def assess(self, final: bool) -> Assessment:
        """Now and then, and at the end: how well the policy does."""
        latest = self._latest_return
        return Assessment({"return": "-" if latest is None else f"{latest:.2f}"}, {})

    def statistics(self) -> dict[str, float]:
        """For each summary: values that are read off rather than averaged."""
        return {}

    def state(self) -> dict[str, Any]:
        """What a checkpoint's `extra` must hold for `resume`."""
        return {STATE_KEY: self.schedule.state()}

    def resume(self, checkpoint: Checkpoint) -> None:
        checkpoint.resume(self.learner)
        self.schedule.restore(checkpoint.step, checkpoint.extra.get(STATE_KEY, {}))


def _figures(callback: Callback, result: Any) -> Statistics:
    if result is None:
        return {}
    try:
        figures: Statistics = {str(name): float(value) for name, value in result.items()}
    except (AttributeError, TypeError, ValueError, RuntimeError):
        raise UserError(
            f"The callback {callback} should return nothing, or a dict with one number under "
            f"each name, not this {describe(result)}. To end the run, call trainer.stop()."
        ) from None
    for name, value in figures.items():
        if not np.isfinite(value):
            raise UserError(f"The callback {callback} gave {value} for {name}.")
    return figures
