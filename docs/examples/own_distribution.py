"""Your own distribution over actions. The same from the command line:

airhockey train ppo --set hyperparameters.policy_head=docs/examples/own_distribution.py:Head hyperparameters.min_deviation=0
"""  # noqa: E501 (no way of breaking a line suits every shell)

from torch import nn
from torch.distributions import Independent, Normal

from airhockey.config.training import load_config
from airhockey.train.run import train


class Head(nn.Module):
    """The noise depends on the state, and stays between 0.05 and 1.05."""

    def __init__(self, input_size, action_size):
        super().__init__()
        self.mean = nn.Linear(input_size, action_size)
        self.spread = nn.Linear(input_size, action_size)

    def forward(self, features):
        deviation = 0.05 + self.spread(features).sigmoid()
        return Independent(Normal(self.mean(features), deviation), 1)


if __name__ == "__main__":
    changes = {"hyperparameters.policy_head": Head, "hyperparameters.min_deviation": 0}
    config = load_config("default", changes | {"max_steps": 100_000})
    print(train(config, name="own-distribution").folder.model)
