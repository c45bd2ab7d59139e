"""Following the puck and the mallets through the trials that a build plays."""

from collections import defaultdict
from collections.abc import Mapping
from typing import Any

import numpy as np

from airhockey.sim.statistics import FRAME_STATISTICS
from airhockey.spec import HALF_LENGTH, POSITION_SCALE, Observation


class Frames:
    """Keeps none."""

    def follow(
        self, decisions: Any, endings: Any, stats: Mapping[str, list], numbers: np.ndarray
    ) -> list[list]:
        """Take one step of the near team, and return the frames of the trials that it ended."""
        return [[] for _ in numbers]


class ObservedFrames(Frames):
    """Reads them from what the near arm sees, which costs the build nothing."""

    def __init__(self) -> None:
        self._by_agent: defaultdict[int, list] = defaultdict(list)

    def follow(
        self, decisions: Any, endings: Any, stats: Mapping[str, list], numbers: np.ndarray
    ) -> list[list]:
        self._add(endings)
        ended = [self._by_agent.pop(agent) for agent in endings.agent_id]
        self._add(decisions)
        return ended

    def _add(self, steps: Any) -> None:
        seen = Observation(*steps.obs[0].T.astype(float))
        places = seen.puck_x, seen.puck_y, seen.mallet_x, seen.mallet_y
        places_seen = np.stack([*places, seen.opponent_x, seen.opponent_y], axis=1)
        rows = (places_seen * POSITION_SCALE - [HALF_LENGTH, 0] * 3).round(3)
        for agent, frame in zip(steps.agent_id, rows.tolist(), strict=True):
            self._by_agent[agent].append(frame)


class ReportedFrames(Frames):
    """For an arm that sees late or with noise: the build tells the truth in its statistics."""

    def __init__(self) -> None:
        self._by_trial: defaultdict[int, list] = defaultdict(list)

    def follow(
        self, decisions: Any, endings: Any, stats: Mapping[str, list], numbers: np.ndarray
    ) -> list[list]:
        columns = np.array([[value for value, _ in stats[name]] for name in FRAME_STATISTICS])
        for number, *frame in columns.T.round(3).tolist():
            self._by_trial[int(number)].append(frame)
        return [self._by_trial.pop(number) for number in numbers.tolist()]
