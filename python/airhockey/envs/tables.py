"""What the three environments share: their keywords, spaces, seeding and rendering."""

import os
from typing import Any

import numpy as np
from gymnasium.spaces import Box

from airhockey.errors import UserError, suggest
from airhockey.players import load_player
from airhockey.settings import GameSettings
from airhockey.sim.frames import body_of, frames_of
from airhockey.sim.game import FAR, Game, Restart
from airhockey.spec import (
    ACTION_SIZE,
    DECISION_TIME,
    OBSERVATION_SIZE,
    PAPER_OBSERVATION_SIZE,
    REWARD_NAMES,
)

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": round(1 / DECISION_TIME)}
NOT_PLAYING = "No episode is in play. Call reset() first."
_WIDTHS = {"full": OBSERVATION_SIZE, "paper": PAPER_OBSERVATION_SIZE}
# The largest value is a straight arm's mallet velocity, at the highest `drive_scale`.
_OBSERVATION_BOUND = 5.0


class Tables:
    """A `Game` and its opponent. With no `opponent`, the `opponent_` settings choose one."""

    def __init__(
        self,
        count: int,
        restart: Restart,
        render_mode: str | None,
        opponent: str | os.PathLike[str] | None = None,
        observation: str = "full",
        **settings: float,
    ) -> None:
        if observation not in _WIDTHS:
            raise UserError(f"Unknown observation '{observation}'. {suggest(observation, _WIDTHS)}")
        if render_mode not in (None, *METADATA["render_modes"]):
            raise UserError(f"Unknown render_mode '{render_mode}'. Use 'rgb_array'.")
        game_settings = GameSettings.from_parameters(settings)
        if opponent is not None and any(name.startswith("opponent_") for name in settings):
            raise UserError("Give either one opponent or opponent_ shares, not both.")
        self._opponent = None if opponent is None else load_player(opponent)
        far = self._opponent.control if self._opponent else None
        self.game = Game(count, game_settings, far=far, restart=restart)
        self.width = _WIDTHS[observation]
        self.observation_space = Box(-_OBSERVATION_BOUND, _OBSERVATION_BOUND, (self.width,))
        self.action_space = Box(-1.0, 1.0, (ACTION_SIZE,))
        self._seeded = False

    def reset(self, seed: int | None) -> None:
        """As Gymnasium asks, the first reset without a seed takes a random one."""
        if seed is None and not self._seeded:
            seed = int(np.random.default_rng().integers(2**62))
        self._seeded = True
        self.game.reset(seed)

    def step(self) -> None:
        if self._opponent and not self._opponent.scripted:
            self._opponent.act(self.game, FAR)
        self.game.step()

    def render(self, index: int) -> np.ndarray:
        from airhockey.drawing import draw_table

        table = self.game.tables[index : index + 1]
        bodies = [body_of(table[side]["control"][0]) for side in ("near", "far")]
        return np.array(draw_table(frames_of(table)[0], bodies))


def checked(values: Any, shape: tuple[int, ...], name: str = "Actions") -> np.ndarray:
    """NumPy would silently spread one action over both joints, or over every table."""
    values = np.asarray(values)
    if values.shape != shape:
        raise UserError(f"{name} must have shape {shape}, not {values.shape}.")
    return values


def episode_info(result: np.void, side: str = "near", other: str = "far") -> dict[str, Any]:
    """The `info` of an episode's last step, from its row of `Game.results`."""
    return {
        "goals": int(result[side]["score"] - result[other]["score"]),
        "reward_terms": dict(zip(REWARD_NAMES, result[side]["returns"].tolist(), strict=True)),
    }


def refuse_self_play(options: dict[str, Any]) -> None:
    if options.get("opponent_self") or options.get("opponent") == "self":
        raise UserError("To control both arms, use airhockey.parallel_env().")
