"""Frozen copies of one policy, taken as it learns."""

from collections.abc import Callable, Mapping

import numpy as np
from torch import Tensor

from airhockey.config.behavior import SelfPlay
from airhockey.learn.policy import Policy


class Pool:
    """One member at a time is offered to new episodes, so a step takes few network passes.

    Attributes:
        members: by name, oldest first.
        offered: the name and policy of the one on offer. The learning policy has no name.
    """

    def __init__(self, settings: SelfPlay, latest: Policy, random: np.random.Generator) -> None:
        self._settings, self.latest, self._random = settings, latest, random
        self.members: dict[str, Policy] = {}
        self.offered: tuple[str | None, Policy] = None, latest

    def admit(self, name: str, weights: Mapping[str, Tensor]) -> list[str]:
        """Returns the names of those who had to leave."""
        self.members[name] = self.latest.frozen_copy(int(self._random.integers(2**63)))
        self.members[name].load_weights(weights)
        leavers = list(self.members)[: -self._settings.window]
        for leaver in leavers:
            del self.members[leaver]
        return leavers

    def swap(self, priority: Callable[[str], float]) -> None:
        self.offered = None, self.latest
        if self.members and self._random.random() >= self._settings.play_against_latest_model_ratio:
            names = list(self.members)
            priorities = np.array([priority(name) for name in names])
            name = names[self._random.choice(len(names), p=priorities / priorities.sum())]
            self.offered = name, self.members[name]

    def weights(self) -> dict[str, dict[str, Tensor]]:
        return {name: policy.get_weights() for name, policy in self.members.items()}
