"""Change any value of a config. The same from the command line:

airhockey train --set hyperparameters.beta=0.002 environment_parameters.reward_goal=30
"""

from airhockey.config.training import load_config
from airhockey.train.run import train

changes = {
    "hyperparameters.beta": 0.002,
    "environment_parameters.reward_goal": 30,
    "max_steps": 100_000,
}
result = train(load_config("default", changes), name="set-values")
print(result.folder.configuration, result.scores.points.rate("won"))
