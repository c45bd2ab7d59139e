"""What a learner sees and does, and how each is laid out in one row."""

import math
from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import numpy as np

Shape = tuple[int, ...]


def vector_and_images(sensors: Sequence[Shape]) -> tuple[int, tuple[Shape, ...]]:
    """The size of all vector sensors together, and the shapes of the others."""
    size = sum(shape[0] for shape in sensors if len(shape) == 1)
    return size, tuple(shape for shape in sensors if len(shape) > 1)


@dataclass(frozen=True)
class Spaces:
    """An observation's row holds the vector, each image flattened, and then the action mask.

    The mask has a 1 for each allowed choice of each branch, and may be left off. An action's row
    holds the continuous values, and then the index chosen in each branch.
    """

    observation_size: int  # of the vector
    action_size: int  # continuous values
    images: tuple[Shape, ...] = ()  # each is [channel, height, width]
    branches: tuple[int, ...] = ()  # the number of choices in each discrete action

    @cached_property
    def sensor_sizes(self) -> list[int]:
        return [self.observation_size, *map(math.prod, self.images)]

    @cached_property
    def sensed_size(self) -> int:
        """Of a row without its mask."""
        return sum(self.sensor_sizes)

    @cached_property
    def row_size(self) -> int:
        return self.sensed_size + sum(self.branches)

    def clipped(self, actions: np.ndarray) -> np.ndarray:
        """Sampled actions as the environment takes them, with the continuous ones in [-1, 1]."""
        clipped = np.minimum(np.maximum(actions, -1), 1)
        if self.branches:
            clipped[:, self.action_size :] = actions[:, self.action_size :]
        return clipped
