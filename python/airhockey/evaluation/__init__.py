"""Seeded trials between two players, their records and their scores. Nothing imports torch."""

from airhockey.evaluation.scores import Scores
from airhockey.evaluation.trials import evaluate, play_trials

__all__ = ["Scores", "evaluate", "play_trials"]
