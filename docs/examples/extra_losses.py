"""Two extra losses, logged as Losses/kl and Losses/caps. One from the command line:

airhockey train --set hyperparameters.extra_losses.kl=docs/examples/extra_losses.py:kl
"""

import torch

from airhockey.config.training import load_config
from airhockey.train.run import train


def kl(batch, policy):
    """An estimate of the KL divergence from the policy that played the steps."""
    log_ratio = policy(batch.observations, batch.memory).log_prob(batch.actions) - batch.log_probs
    return log_ratio.exp() - 1 - log_ratio


def caps(batch, policy):
    """CAPS smoothness: like actions at consecutive steps, and in nearby states."""
    nearby = batch.observations + 0.01 * torch.randn_like(batch.observations)
    actions = policy(batch.observations, batch.memory).mode
    temporal = (policy(batch.next_observations, batch.memory).mode - actions).norm(dim=1)
    spatial = (policy(nearby, batch.memory).mode - actions).norm(dim=1)
    return temporal + spatial


if __name__ == "__main__":
    losses = {"kl": kl, "caps": {"function": caps, "weight": 0.02}}
    config = load_config("default", {"hyperparameters.extra_losses": losses, "max_steps": 100_000})
    print(train(config, name="extra-losses").scores.action_change)
