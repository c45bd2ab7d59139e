"""A two-joint robot arm that learns air hockey with PPO.

Importing the package registers `AirHockey-v0` with Gymnasium.
"""

from typing import TYPE_CHECKING, Any

from airhockey.envs.registration import register_with_gymnasium

if TYPE_CHECKING:
    from airhockey.envs.parallel import AirHockeyParallelEnv

register_with_gymnasium()


def parallel_env(**options: Any) -> "AirHockeyParallelEnv":
    """The two-arm game, as a PettingZoo parallel environment."""
    from airhockey.envs.parallel import AirHockeyParallelEnv

    return AirHockeyParallelEnv(**options)
