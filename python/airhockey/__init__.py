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
    """Write an ONNX file for `eval`, `play` and Unity, and check that it acts as `policy` does.

    `policy` is a torch module from observations [rows, 22] to actions [rows, 2], or a
    Stable-Baselines3 model.
    """
    from airhockey.files import user_path
    from airhockey.learn.foreign import export_foreign
    from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE

    export_foreign(policy, user_path(os.fspath(path)), OBSERVATION_SIZE, ACTION_SIZE)


def parallel_env(**options: Any) -> "AirHockeyParallelEnv":
    """The two-arm game, as a PettingZoo parallel environment."""
    from airhockey.envs.parallel import AirHockeyParallelEnv

    return AirHockeyParallelEnv(**options)


def env(**options: Any) -> "AECEnv":
    """The same game in PettingZoo's turn-by-turn form."""
    from pettingzoo.utils.conversions import parallel_to_aec_wrapper
    from pettingzoo.utils.wrappers import OrderEnforcingWrapper

    return OrderEnforcingWrapper(parallel_to_aec_wrapper(parallel_env(**options)))
