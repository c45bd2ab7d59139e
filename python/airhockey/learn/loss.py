"""PPO's loss. To change it, copy this file and name the copy under `hyperparameters.loss`."""

import torch
from torch import Tensor

from airhockey.learn.batch import Batch
from airhockey.learn.policy import Policy

VALUE_WEIGHT = 0.5
# Keeps the ratio finite for an action that the old policy all but ruled out.
MAX_LOG_RATIO = 20.0


def ppo_loss(
    batch: Batch, policy: Policy, epsilon: float, beta: float
) -> tuple[Tensor, dict[str, Tensor]]:
    """Return the loss of one mini-batch, and tensors whose means are logged under their names.

    Args:
        batch: the steps to learn from.
        policy: the actor and the critic.
        epsilon: how far the probability ratio may move from 1, at this point of its schedule.
        beta: the weight of the entropy bonus, at this point of its schedule.
    """
    distribution, values = policy.evaluate(batch.observations, batch.memory)

    log_ratio = distribution.log_prob(batch.actions) - batch.log_probs
    ratio = log_ratio.clamp(max=MAX_LOG_RATIO).exp()
    clipped = ratio.clamp(1 - epsilon, 1 + epsilon)
    policy_loss = -torch.min(ratio * batch.advantages, clipped * batch.advantages).mean()

    value_loss = torch.nn.functional.mse_loss(values, batch.returns)
    entropy = distribution.entropy().mean()
    loss = policy_loss + VALUE_WEIGHT * value_loss - beta * entropy

    with torch.no_grad():
        return loss, {
            "Losses/Policy Loss": policy_loss,
            "Losses/Value Loss": value_loss,
            "Policy/Entropy": entropy / batch.actions.shape[1],  # per action, as in ML-Agents
            "Policy/Approximate KL": ratio - 1 - log_ratio,
            "Policy/Clip Fraction": ratio != clipped,
        }
