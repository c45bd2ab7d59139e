"""What the environments share: their keywords, spaces, seeding and rendering."""

import os
from numbers import Integral
from typing import Any

import gymnasium
import numpy as np
from gymnasium.spaces import Box

from airhockey.errors import UserError, suggest
from airhockey.players import Player, load_player
from airhockey.settings import GameSettings
from airhockey.sim.frames import body_of, frames_of
from airhockey.sim.game import FAR, NEAR, Game, Restart
from airhockey.spec import (
    ACTION_SIZE,
    DECISION_TIME,
    GAME_DECISIONS,
    OBSERVATION_BOUND,
    OBSERVATION_SIZE,
    PAPER_OBSERVATION_SIZE,
    REWARD_NAMES,
)

METADATA: dict[str, Any] = {"render_modes": ["rgb_array"], "render_fps": round(1 / DECISION_TIME)}
NOT_PLAYING = "No episode is in play. Call reset() first."
_WIDTHS = {"full": OBSERVATION_SIZE, "paper": PAPER_OBSERVATION_SIZE}


class Tables:
    """A `Game` and its opponent. With no `opponent`, the `opponent_` settings choose one."""

    def __init__(
        self,
        count: int,
        restart: Restart,
        render_mode: str | None,
        opponent: str | os.PathLike[str] | Player | None = None,
        observation: str = "full",
        max_episode_steps: int | None = None,
        **settings: float,
    ) -> None:
        if observation not in _WIDTHS:
            raise UserError(f"Unknown observation '{observation}'. {suggest(observation, _WIDTHS)}")
        if render_mode not in (None, *METADATA["render_modes"]):
            raise UserError(f"Unknown render_mode '{render_mode}'. Use 'rgb_array'.")
        game_settings = GameSettings.from_parameters(settings)
        if opponent is not None and any(name.startswith("opponent_") for name in settings):
            raise UserError("Give either one opponent or opponent_ shares, not both.")
        if max_episode_steps is not None and not (
            isinstance(max_episode_steps, Integral) and max_episode_steps >= 1
        ):
            raise UserError(f"A limit on steps must be 1 or more, not {max_episode_steps!r}.")
        if not (opponent is None or isinstance(opponent, Player)):
            opponent = load_player(opponent)
        self.opponent = opponent
        self.setting_keywords = settings
        far = opponent.control if opponent else None
        self.game = Game(count, game_settings, far=far, restart=restart)
        longest = GAME_DECISIONS if game_settings.trial_game else game_settings.episode_decisions
        self.longest_episode = int(min(longest, max_episode_steps or longest))
        self._step_limit = max_episode_steps
        self._in_trial_order = game_settings.evaluation_seed >= 0
        self.width = _WIDTHS[observation]
        self.observation_space = Box(-OBSERVATION_BOUND, OBSERVATION_BOUND, (self.width,))
        self.action_space = Box(-1.0, 1.0, (ACTION_SIZE,))
        self._render_mode = render_mode
        self._generator: np.random.Generator | None = None

    def reset(
        self, generator: np.random.Generator, seed: int | None, mask: np.ndarray | None = None
    ) -> None:
        """Start the next episode on all tables, or on those of `mask`.

        A generator other than the last starts a new series of episodes. `seed` is its own, if that
        is known.
        """
        game = self.game
        chosen = np.ones(len(game.tables), bool) if mask is None else mask
        if generator is self._generator:
            game.restart(chosen)
            return
        if seed is None or seed < 0:
            seed = int(generator.integers(2**62))
        # The serve goes by the episode's number. A lone table's first must not always be its own.
        first = seed % 2 if len(game.tables) == 1 and not self._in_trial_order else 0
        going_on = ~chosen if self._generator else np.zeros_like(chosen)
        state = game.tables, game.observations.swapaxes(0, 1), game.terminated, game.truncated
        kept = [array[going_on] for array in state]
        game.reset(seed, first_episode=first)
        for array, rows in zip(state, kept, strict=True):
            array[going_on] = rows
        self._generator = generator

    def step(self) -> None:
        if self._generator is None:
            raise UserError(NOT_PLAYING)
        if self._step_limit is not None:
            limits = self.game.tables["decision_limit"]
            np.minimum(limits, self._step_limit, out=limits)
        if self.opponent and not self.opponent.scripted:
            self.opponent.act(self.game, FAR)
        self.game.step()

    def observations(self) -> np.ndarray:
        """Those of the near sides."""
        return self.game.observations[NEAR, :, : self.width].copy()

    def can_render(self) -> bool:
        if self._render_mode is None:
            gymnasium.logger.warn("There is nothing to render without render_mode='rgb_array'.")
        return self._render_mode is not None

    def picture(self, index: int) -> np.ndarray:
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
    own = result[side]
    return {
        "goals": int(own["score"]) - int(result[other]["score"]),
        "reward_terms": dict(zip(REWARD_NAMES, own["returns"].tolist(), strict=True)),
    }


def refuse_self_play(options: dict[str, Any]) -> None:
    if options.get("opponent_self") or options.get("opponent") == "self":
        raise UserError("To control both arms, use airhockey.parallel_env().")
