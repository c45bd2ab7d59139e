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
    """What `Runner.assess` returns.

    Attributes:
        cells: the text of a line of progress, by heading.
        scalars: values for TensorBoard, by name.
    """

    cells: dict[str, str]
    scalars: dict[str, float]


class Runner:
    """The training loop, in memory. `for _ in runner.updates(): pass` is a whole run.

    A task can adapt it by overriding `review`, `assess`, `statistics`, `state` and `resume`.

    Args:
        env: the batch of environments to play in.
        learner: a `PPO`, or an instance of a subclass with its own `update`.
        max_steps: the length of the run, in steps summed over all tables.
        callbacks: functions that are called as `callback(runner, statistics)` after each update.
            Each may return a dict of numbers to log.

    Attributes:
        learner: the learner that it was given.
        folder: the `RunFolder` in which the run is kept, or None for a run in memory.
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
        """The number of steps played so far, summed over all tables."""
        return self.schedule.step

    @property
    def seconds(self) -> float:
        """The time spent in the current call of `updates`."""
        return self.schedule.seconds

    @property
    def progress(self) -> float:
        """The share of the run that is done, by the nearer limit. Schedules follow it."""
        return self.schedule.progress

    def updates(self, max_seconds: float | None = None) -> Iterator[Statistics]:
        """Train until `max_steps` or `max_seconds`, and yield the statistics of each update."""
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
        """Return what to log of the episodes that ended. It is called after each update."""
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
        """Say how well the policy does, for each line of progress and at the end of the run."""
        latest = self._latest_return
        return Assessment({"return": "-" if latest is None else f"{latest:.2f}"}, {})

    def statistics(self) -> dict[str, float]:
        """Return values to log as they stand at each summary, without averaging."""
        return {}

    def state(self) -> dict[str, Any]:
        """Return what a checkpoint's `extra` must hold for `resume`."""
        return {STATE_KEY: self.schedule.state()}

    def resume(self, checkpoint: Checkpoint) -> None:
        """Restore the learner and the step count from a checkpoint."""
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
