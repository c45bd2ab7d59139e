"""What finished episodes report to TensorBoard, under both training commands."""

import numpy as np

from airhockey.sim.frames import frames_of
from airhockey.spec import REWARD_NAMES

# The trial, and then its `Frame`.
FRAME_STATISTICS = tuple(
    f"Frame/{name}" for name in ("number", "puck_x", "puck_y", "near_x", "near_y", "far_x", "far_y")
)


def episode_statistics(results: np.ndarray) -> dict[str, np.ndarray]:
    """One value per episode under each name, from rows of `Game.results`, for the near side."""
    lead = results["near"]["score"] - results["far"]["score"]
    returns = results["near"]["returns"]
    return {
        "Game/Won": (lead > 0).astype(float),
        "Game/Lost": (lead < 0).astype(float),
        "Game/Drawn": (lead == 0).astype(float),
        **{f"Reward/{name}": returns[:, term] for term, name in enumerate(REWARD_NAMES)},
    }


def trial_statistics(results: np.ndarray) -> dict[str, np.ndarray]:
    """What a player also reports while `evaluation_seed` is set, so that trials can be scored."""
    return {
        "Trial/number": results["number"],
        "Trial/scored": results["near"]["score"],
        "Trial/conceded": results["far"]["score"],
        "Trial/crossings": results["crossings"],
        "Trial/decisions": results["decisions"],
        "Trial/action_change": results["near"]["action_change"],
    }


def frame_statistics(tables: np.ndarray) -> dict[str, np.ndarray]:
    """What a player reports at each start and decision while `evaluation_frames` is set."""
    return dict(zip(FRAME_STATISTICS, [tables["number"], *frames_of(tables).T], strict=True))
