"""Your own opponent, in a mix with a shipped model and `com`. The same from the command line:

airhockey train --opponent docs/examples/own_opponent.py:Wall=2 --opponent champion --opponent com
"""

import numpy as np

from airhockey.config.training import load_config
from airhockey.spec import Observation
from airhockey.train.run import train


class Wall:
    """A free mallet that stays in front of its goal, level with the puck."""

    body = "mallet"

    def act(self, observations, served):
        puck_y = 10 * Observation(*observations.T).puck_y
        return np.column_stack([np.full_like(puck_y, -9), puck_y.clip(-2, 2)])


if __name__ == "__main__":
    opponents = [f"{__file__}:Wall=2", "champion", "com"]
    config = load_config("default", {"max_steps": 100_000}, opponents)
    print(train(config, name="own-opponent").folder.model)
