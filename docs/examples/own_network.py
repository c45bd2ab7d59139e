"""Your own network, for the actor and the critic. The same from the command line:

airhockey train --set hyperparameters.network=docs/examples/own_network.py:Body
"""

from torch import nn

from airhockey.config.training import load_config
from airhockey.train.run import train


class Body(nn.Module):
    """From [rows, inputs] to [rows, features]. The learner adds the heads."""

    def __init__(self, input_size):
        super().__init__()
        self.first = nn.Linear(input_size, 64)
        self.block = nn.Sequential(nn.LayerNorm(64), nn.Linear(64, 64), nn.ReLU())

    def forward(self, inputs):
        features = self.first(inputs).relu()
        return features + self.block(features)


if __name__ == "__main__":
    config = load_config("default", {"hyperparameters.network": Body, "max_steps": 100_000})
    print(train(config, name="own-network").folder.model)
