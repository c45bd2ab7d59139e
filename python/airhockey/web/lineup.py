"""Who plays at each end of one page's game. A followed run's model can change at any serve."""

import asyncio
from typing import Any

from airhockey.players import Player
from airhockey.web.following import Entry, FollowedRun


class Lineup:
    def __init__(self, **sides: Player | FollowedRun) -> None:
        self._fixed = {side: who for side, who in sides.items() if isinstance(who, Player)}
        self._runs = {side: who for side, who in sides.items() if isinstance(who, FollowedRun)}
        self._entries = {side: run.stand_in() for side, run in self._runs.items()}
        self._coming: dict[str, asyncio.Future[Entry]] = {}

    @property
    def training(self) -> bool:
        return any(run.training for run in self._runs.values())

    def player(self, side: str) -> Player:
        return self._fixed.get(side) or self._entries[side].player

    def send_for_models(self) -> None:
        """Call as a rally ends, so that they load while play is stopped anyway."""
        loop = asyncio.get_running_loop()
        for side, run in self._runs.items():
            self._coming[side] = loop.run_in_executor(None, run.newest, self._entries[side])
            loop.run_in_executor(None, run.read_curve)

    def take_models(self) -> bool:
        """Whether all that were sent for have come."""
        for side in [side for side, entry in self._coming.items() if entry.done()]:
            self._entries[side] = self._coming.pop(side).result()
        return not self._coming

    def runs(self) -> dict[str, Any]:
        return {side: run.describe(self._entries[side]) for side, run in self._runs.items()}
