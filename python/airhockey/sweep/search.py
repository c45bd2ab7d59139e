"""Running trials: each trains one set of values with several seeds, and is scored on goals."""

import time
from collections.abc import Callable
from dataclasses import dataclass, replace
from pathlib import Path
from statistics import fmean

import numpy as np
import optuna
from optuna.trial import FrozenTrial, TrialState

from airhockey.config.section import ConfigError
from airhockey.config.training import TrainConfig
from airhockey.evaluation import evaluate
from airhockey.learn.export import export_onnx
from airhockey.learn.ppo import DivergedError
from airhockey.players import Player
from airhockey.sweep.space import Space
from airhockey.train.trainer import Trainer

POINTS = 500
# Not the default of `airhockey eval`, which so stays a fair test of the winner.
EVALUATION_SEED = 1_000_000
# The first seed is also scored at these stages of its training.
EARLY_STAGES = (0.25, 0.5, 0.75)
# So many trials run to their end before any is pruned.
UNPRUNED_TRIALS = 5
PROGRESS_SECONDS = 20


@dataclass(frozen=True)
class Search:
    space: Space
    seeds: range
    opponent: Player
    max_seconds: float | None
    prune: bool
    folder: Path
    say: Callable[[str], None]  # Takes a line of progress now and then, during a long trial.

    def run(
        self, study: optuna.Study, trials: int, after_trial: Callable[[FrozenTrial], None]
    ) -> None:
        """Work until the study, with all its workers, has finished this many trials."""
        median = optuna.pruners.MedianPruner(n_startup_trials=UNPRUNED_TRIALS, n_warmup_steps=1)
        study.pruner = median if self.prune else optuna.pruners.NopPruner()
        while len(finished_trials(study)) < trials:
            study.optimize(self._try, n_trials=1, callbacks=[lambda _, trial: after_trial(trial)])

    def model(self, number: int) -> Path:
        """Where a trial keeps the model of its first seed."""
        return self.folder / "models" / f"trial-{number}.onnx"

    def _try(self, trial: optuna.Trial) -> float:
        # Seeded by the trial's number, so that no other worker or restart draws the same values.
        seed = int(np.random.SeedSequence([self.seeds.start, trial.number]).generate_state(1)[0])
        trial.study.sampler = optuna.samplers.TPESampler(seed=seed, constant_liar=True)
        values = self.space.suggest(trial)
        trial.set_user_attr("values", values)
        try:
            return self._mean_over_seeds(trial, self.space.config(values))
        except (ConfigError, DivergedError) as error:
            trial.set_user_attr("problem", str(error))
            raise optuna.TrialPruned from None

    def _mean_over_seeds(self, trial: optuna.Trial, config: TrainConfig) -> float:
        scores: list[float] = []
        last_line = time.monotonic()
        for seed in self.seeds:
            if scores:
                _report(trial, len(EARLY_STAGES) + len(scores) - 1, fmean(scores))
            trainer = Trainer(replace(config, seed=seed))
            stages = list(enumerate(EARLY_STAGES)) if self.prune and not scores else []
            for _ in trainer.updates(self.max_seconds):
                while stages and trainer.progress >= stages[0][1]:
                    _report(trial, stages.pop(0)[0], self._score(trainer))
                if time.monotonic() - last_line > PROGRESS_SECONDS:
                    last_line = time.monotonic()
                    self.say(f"  trial {trial.number}, seed {seed}: {trainer.progress:.0%}")
            if not scores:
                export_onnx(self.model(trial.number), trainer.learner)
            scores.append(self._score(trainer))
            trial.set_user_attr("scores", scores)
        return fmean(scores)

    def _score(self, trainer: Trainer) -> float:
        """Goals for minus goals against, for each point played. Rewards play no part."""
        scores = evaluate(
            trainer.player(),
            self.opponent,
            POINTS,
            EVALUATION_SEED,
            kinds=["points"],
            settings=trainer.config.arm_settings,
        )
        return (scores.points.counts["won"] - scores.points.counts["lost"]) / POINTS


def finished_trials(study: optuna.Study) -> list[FrozenTrial]:
    """A trial that was killed or interrupted does not count, so another takes its place."""
    return study.get_trials(deepcopy=False, states=(TrialState.COMPLETE, TrialState.PRUNED))


def _report(trial: optuna.Trial, stage: int, score: float) -> None:
    trial.report(score, stage)
    if trial.should_prune():
        raise optuna.TrialPruned
