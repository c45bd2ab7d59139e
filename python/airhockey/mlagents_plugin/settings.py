"""The `hyperparameters` block, as the attrs class that ML-Agents parses it into."""

from typing import Any

import attr
from mlagents.trainers.ppo.optimizer_torch import PPOSettings as StockSettings

from airhockey.config.behavior import HYPERPARAMETER_TYPES, STOCK_HYPERPARAMETERS

# None stands for "left out". `behavior.ppo_settings` fills these in and checks them, as it does for
# `airhockey train`. Stock `ppo` is the base, so that its default_settings fit.
AirHockeyPPOSettings = attr.make_class(
    "AirHockeyPPOSettings",
    {
        name: attr.ib(default=None, type=Any)
        for name in HYPERPARAMETER_TYPES
        if STOCK_HYPERPARAMETERS.get(name) is None
    },
    bases=(StockSettings,),
)
