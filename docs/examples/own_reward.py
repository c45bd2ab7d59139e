"""Your own reward term, logged as Reward/home. The same from the command line:

airhockey train --set train_settings.rewards.home=docs/examples/own_reward.py:home environment_parameters.reward_home=0.05
"""  # noqa: E501 (no way of breaking a line suits every shell)

import numpy as np

from airhockey.config.training import load_config
from airhockey.train.run import train


def home(decision):
    """While the puck is in the far half, minus the mallet's distance from its rest point."""
    seen = decision.after  # Positions are in tens of units, from the arm's base.
    distance = np.hypot(seen.mallet_x - 0.2, seen.mallet_y)
    return np.where(seen.puck_x > 1.1, -distance, 0.0)


if __name__ == "__main__":
    changes = {"train_settings.rewards.home": home, "environment_parameters.reward_home": 0.05}
    config = load_config("default", changes | {"max_steps": 100_000})
    print(train(config, name="own-reward").folder.model)
