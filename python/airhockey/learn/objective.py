"""PPO's loss on one mini-batch, and its gradient.

loss = mean(-min(ratio * advantage, clip(ratio) * advantage)
            + VALUE_WEIGHT * (value - return)^2
            - beta * entropy)
"""

import math

import torch
from torch import Tensor

from airhockey.learn.backprop import Prediction
from airhockey.learn.networks import log_density

VALUE_WEIGHT = 0.5
MAX_LOG_RATIO = 20.0

# A step's record is a column: its action, and then these three rows.
LOG_PROB, ADVANTAGE, RETURN = -3, -2, -1


class Objective:
    """Scores a prediction against the records [entry, row] of the same steps."""

    def __init__(
        self, prediction: Prediction, records: Tensor, epsilon: float, beta: float
    ) -> None:
        self._beta = beta
        self._deviations = prediction.deviations
        self._noise = (records[:LOG_PROB] - prediction.means).div_(prediction.deviations)
        self._log_ratios = log_density(self._noise, prediction.deviations) - records[LOG_PROB]
        self._ratios = self._log_ratios.clamp(max=MAX_LOG_RATIO).exp_()
        self._clipped = self._ratios.clamp(1 - epsilon, 1 + epsilon)
        self._gains = self._ratios * records[ADVANTAGE]
        self._clipped_gains = self._clipped * records[ADVANTAGE]
        self._value_errors = prediction.values - records[RETURN]

    def gradient(self) -> Prediction:
        """Of the loss, by each entry of the prediction."""
        share = 1 / len(self._gains)
        # A gain is its own derivative by the log-probability, and a clipped gain is constant.
        by_log_probs = self._gains * (self._gains <= self._clipped_gains) * -share
        by_log_deviations = by_log_probs * (self._noise.square() - 1) - self._beta * share
        return Prediction(
            means=by_log_probs * self._noise / self._deviations,
            deviations=by_log_deviations.sum_to_size(self._deviations.shape) / self._deviations,
            values=self._value_errors * (2 * VALUE_WEIGHT * share),
        )

    def statistics(self) -> dict[str, float]:
        """Under their TensorBoard names. Entropy is per action, as ML-Agents reports it."""
        figures = {
            "Losses/Policy Loss": -torch.min(self._gains, self._clipped_gains),
            "Losses/Value Loss": self._value_errors.square(),
            "Policy/Entropy": (self._deviations * math.sqrt(math.tau * math.e)).log(),
            "Policy/Approximate KL": self._ratios - 1 - self._log_ratios,
            "Policy/Clip Fraction": (self._ratios != self._clipped).float(),
        }
        return {name: float(rows.mean()) for name, rows in figures.items()}
