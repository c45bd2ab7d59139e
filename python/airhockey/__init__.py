"""A two-joint robot arm that learns air hockey with PPO.

Importing the package registers `AirHockey-v0` with Gymnasium.
"""

import os
from typing import TYPE_CHECKING, Any

import gymnasium

if TYPE_CHECKING:
    from pettingzoo import AECEnv

    from airhockey.envs.parallel import AirHockeyParallelEnv

gymnasium.register(
    "AirHockey-v0",
    entry_point="airhockey.envs.single:AirHockeyEnv",
    vector_entry_point="airhockey.envs.vector:AirHockeyVectorEnv",
)


def export_policy(policy: Any, path: "str | os.PathLike[str]") -> None:
    """Write a policy as an ONNX file for `airhockey eval`, `airhockey play` and Unity.

    The file is run once, to check that it acts as the policy does.

    Args:
        policy: a Stable-Baselines3 model, or a torch module from observations [rows, 22] to
            actions [rows, 2].
        path: the file to write or replace.
    """
    from airhockey.files import user_path
    from airhockey.learn.foreign import export_foreign
    from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE

    export_foreign(policy, user_path(os.fspath(path)), OBSERVATION_SIZE, ACTION_SIZE)


def parallel_env(**options: Any) -> "AirHockeyParallelEnv":
    """Make the game between two arms, as a PettingZoo parallel environment.

    The options are those of `airhockey.envs.parallel.AirHockeyParallelEnv`.
    """
    from airhockey.envs.parallel import AirHockeyParallelEnv

    return AirHockeyParallelEnv(**options)


def env(**options: Any) -> "AECEnv":
    """Make the game of `parallel_env` in PettingZoo's turn-by-turn (AEC) form."""
    from pettingzoo.utils.conversions import parallel_to_aec_wrapper
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    return OrderEnforcingWrapper(parallel_to_aec_wrapper(parallel_env(**options)))
