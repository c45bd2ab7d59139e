"""Players for `FILE.py:CLASS` that make for short tests."""

import numpy as np

from airhockey import spec


def places(observations, name):
    """In the player's own frame."""
    first = spec.OBSERVATION_NAMES.index(f"{name}_x")
    return observations[:, first : first + 2] * spec.POSITION_SCALE - [spec.HALF_LENGTH, 0]


class OwnGoals:
    """Waits by a rail, and knocks any puck at rest in its half into its own goal."""

    body = "mallet"

    def act(self, observations, served):
        if served[0]:
            self.route = []
            puck = places(observations, "puck")[0]
            if puck[0] < 0:
                away = puck - [-spec.HALF_LENGTH, 0]
                behind = puck + 1.6 * away / np.linalg.norm(away)
                lane = -5.0 if puck[1] > 0 else 5.0
                stops = [-9, lane], [behind[0], lane], behind
                self.route = [stop for stop in stops for _ in range(8)] + [puck] * 20
        return [self.route.pop(0) if self.route else [-6, 5.4]]


class Broken:
    """Fails once play has begun."""

    def act(self, observations, served):
        self.calls = getattr(self, "calls", 0) + 1
        return np.full((1, 2), np.nan if self.calls > 5 else 0.0)
