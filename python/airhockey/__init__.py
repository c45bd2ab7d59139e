"""A two-joint robot arm that learns air hockey with PPO.

Importing the package registers `AirHockey-v0` with Gymnasium.
"""

from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from airhockey.envs.parallel import AirHockeyParallelEnv

gymnasium.register(
    "AirHockey-v0",
    entry_point="airhockey.envs.single:AirHockeyEnv",
    vector_entry_point="airhockey.envs.vector:AirHockeyVectorEnv",
)


def parallel_env(**options: Any) -> "AirHockeyParallelEnv":
    """The two-arm game, as a PettingZoo parallel environment."""
    from airhockey.envs.parallel import AirHockeyParallelEnv

    return AirHockeyParallelEnv(**options)
