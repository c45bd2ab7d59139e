"""PPO's loss on one mini-batch, and its gradient.

loss = mean(-min(ratio * advantage, clip(ratio) * advantage)
            + VALUE_WEIGHT * (value - return)^2
            - beta * entropy)

These arrays are narrow, so the cost of a call outweighs the arithmetic, and NumPy's is a fraction
of torch's.
"""

import math

import numpy as np

from airhockey.learn.backprop import Prediction
from airhockey.learn.networks import log_density

VALUE_WEIGHT = 0.5
MAX_LOG_RATIO = 20.0

# A step's record is a column: its action, and then these three rows.
LOG_PROB, ADVANTAGE, RETURN = -3, -2, -1


class Objective:
    """Scores a prediction against the records [entry, row] of the same steps."""

    def __init__(
        self, prediction: Prediction, records: np.ndarray, epsilon: float, beta: float
    ) -> None:
        self._beta = beta
        self._deviations = prediction.deviations
        self._noise = (records[:LOG_PROB] - prediction.means) / prediction.deviations
        self._log_ratios = log_density(self._noise, prediction.deviations) - records[LOG_PROB]
        self._ratios = np.exp(np.minimum(self._log_ratios, MAX_LOG_RATIO))
        self._clipped = np.minimum(np.maximum(self._ratios, 1 - epsilon), 1 + epsilon)
        self._gains = self._ratios * records[ADVANTAGE]
        self._clipped_gains = self._clipped * records[ADVANTAGE]
        self._value_errors = prediction.values - records[RETURN]

    def gradient(self) -> Prediction:
        """Of the loss, by each entry of the prediction."""
        share = 1 / len(self._gains)
        # A gain is its own derivative by the log-probability, and a clipped gain is constant.
        by_log_probs = self._gains * (self._gains <= self._clipped_gains) * -share
        by_log_deviations = by_log_probs * (self._noise**2 - 1) - self._beta * share
        if self._deviations.shape != by_log_deviations.shape:
            by_log_deviations = by_log_deviations.sum(1, keepdims=True)
        return Prediction(
            means=by_log_probs * self._noise / self._deviations,
            deviations=by_log_deviations / self._deviations,
            values=self._value_errors * (2 * VALUE_WEIGHT * share),
        )

    def statistics(self) -> dict[str, float]:
        """Under their TensorBoard names. Entropy is per action, as ML-Agents reports it."""
        figures = {
            "Losses/Policy Loss": -np.minimum(self._gains, self._clipped_gains),
            "Losses/Value Loss": self._value_errors**2,
            "Policy/Entropy": np.log(self._deviations * math.sqrt(math.tau * math.e)),
            "Policy/Approximate KL": self._ratios - 1 - self._log_ratios,
            "Policy/Clip Fraction": self._ratios != self._clipped,
        }
        return {name: float(rows.mean()) for name, rows in figures.items()}
