"""How long a learner takes to win 95% of points against COM."""

import math
import time
from collections.abc import Callable

from airhockey.config.training import TrainConfig, load_config
from airhockey.evaluation import evaluate
from airhockey.players import Player, load_player
from airhockey.train.trainer import Trainer

SEEDS = tuple(range(1, 10))
TRIALS = 1000
# Models are scored this far apart: in seconds, and as a share of the time so far.
MIN_GAP_SECONDS, MIN_GAP_SHARE = 0.5, 0.05


class Race:
    """One run's clock and scores. The clock starts with training, and stops during scoring.

    Attributes:
        seconds: when the goal was reached, by interpolation, or else the time of the last score.
        won: the last score.
    """

    def __init__(self, goal: float, limit: float = math.inf) -> None:
        self.seconds = self.won = 0.0
        self._goal, self._limit = goal, limit
        self._start = time.perf_counter()

    @property
    def finished(self) -> bool:
        return self.won >= self._goal

    def is_over(self, player: Callable[[], Player]) -> bool:
        """Call after each update. True once the goal is reached or the time is up."""
        seconds = time.perf_counter() - self._start
        gap = max(MIN_GAP_SECONDS, MIN_GAP_SHARE * self.seconds)
        if seconds >= min(self.seconds + gap, self._limit):
            self.score(seconds, player())
            self._start = time.perf_counter() - seconds
        return self.finished or seconds >= self._limit

    def score(self, seconds: float, player: Player) -> None:
        """Take in the model that existed after `seconds` of training."""
        points = evaluate(player, load_player("com"), TRIALS, kinds=["points"]).points
        won = points.counts["won"] / points.trials
        share = (self._goal - self.won) / (won - self.won) if won >= self._goal else 1.0
        self.seconds += share * (seconds - self.seconds)
        self.won = won

    def outcome(self) -> str:
        return f"won {self._goal:.0%}" if self.finished else f"stopped at {self.won:.0%} won"


def goal_and_seeds(quick: bool) -> tuple[float, tuple[int, ...]]:
    """An untrained arm meets the quick goal."""
    return (0.01, SEEDS[:1]) if quick else (0.95, SEEDS)


def default_config(seed: int) -> TrainConfig:
    return load_config("default", {"env_settings.seed": seed})


def our_race(goal: float, seed: int) -> Race:
    """Of what `airhockey train` does when it is given no config."""
    next(Trainer(default_config(seed)).updates())  # Loads the compiled code, off the clock.
    trainer = Trainer(default_config(seed))
    race = Race(goal)
    for _ in trainer.updates():
        if race.is_over(trainer.player):
            break
    return race
