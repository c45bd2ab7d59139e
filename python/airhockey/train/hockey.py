"""The game as the learner sees it: the near arm of every table."""

from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

import numpy as np

from airhockey.config.own_parts import EXPLOITER
from airhockey.config.samplers import Sampler, count_draws, draw_settings, draw_values
from airhockey.config.training import TrainConfig
from airhockey.learn.policy import Policy
from airhockey.players import Player, load_player
from airhockey.runner.runner import LENGTH, RETURN
from airhockey.settings import OPPONENTS, GameSettings
from airhockey.sim.game import NEAR, Game
from airhockey.sim.statistics import episode_statistics
from airhockey.spec import Control
from airhockey.train.far_side import FarSide, Opponent
from airhockey.train.league import League
from airhockey.train.own_rewards import OwnRewards


class Hockey:
    """A `rollout.BatchedEnv`.

    Where the opponent is `self`, the far side is played by `rival` if there is one, else from the
    league if the config has a `self_play` block, else by the learner's own policy. An `exploiter`
    and its past selves play a share of their own in the same way.
    """

    def __init__(
        self,
        config: TrainConfig,
        samplers: Mapping[str, Sampler],
        policy: Policy,
        rival: Player | Policy | None = None,
        exploiter: Policy | None = None,
    ) -> None:
        self._seed, self._own = config.seed, config.train_settings
        self._game = game = Game(config.tables, seed=config.seed)
        self.observations = game.observations[NEAR]
        self.final_observations = game.final_observations[NEAR]
        self.rewards = game.rewards[NEAR]
        self.terminated, self.truncated = game.terminated, game.truncated

        self_play = config.behavior.self_play
        self._league = League(self_play, policy, config.seed, exploiter) if self_play else None
        self._rival = rival
        self._only_rival = rival is not None and not config.meets_itself
        self._far_side = None
        if rival or self._own.opponent_names or config.meets_itself:
            players = {"self": Opponent(None, rival or policy)}
            for name, one in self._own.opponents.items():
                players[name] = Opponent(name, one if isinstance(one, Player) else load_player(one))
            if exploiter:
                players[EXPLOITER] = Opponent(None, exploiter)
            self._far_side = FarSide(game, players, config.seed)
        self._own_rewards = OwnRewards(game, self._own.rewards) if self._own.rewards else None
        self._finished = bytearray()  # NumPy joins nested records far more slowly than bytes.
        self.configure(samplers)
        self.reset(first_episode=0)

    def step(self, actions: np.ndarray) -> None:
        game = self._game
        game.actions[NEAR] = actions
        if self._far_side:
            self._far_side.act()
        if self._own_rewards:
            self._own_rewards.before_step()
        game.step()
        if self._own_rewards:
            self._own_rewards.pay()
        ended = np.flatnonzero(self.terminated | self.truncated)
        if len(ended):
            self._finished += game.results.take(ended).tobytes()
            for part in (self._far_side, self._own_rewards):
                if part:
                    part.finish(ended)
            self._begin(ended)

    def after_update(self, step: int) -> dict[str, np.ndarray]:
        """Move the league on. Returns a value for each episode that ended since the last call."""
        finished = np.frombuffer(self._finished, self._game.results.dtype)
        self._finished = bytearray()
        names = self._far_side.take_names() if self._far_side else [None] * len(finished)
        own = self._own_rewards.take_returns() if self._own_rewards else {}
        if league := self._league:
            league.rate(finished, names)
            if league.advance(step):
                self._apply_settings()
                for share, pool in league.pools.items():
                    if self._far_side and not (share == "self" and self._rival):
                        self._far_side.offer(share, *pool.offered)
        if not len(finished):
            return {}
        return {
            RETURN: finished["near"]["returns"].sum(axis=1) + sum(own.values()),
            LENGTH: finished["decisions"],
            **episode_statistics(finished),
            **{f"Reward/{name}": returns for name, returns in own.items()},
        }

    def meets(self, opponent: str) -> bool:
        """Whether the present lesson gives a share to this one of the config's own opponents."""
        return bool(self._shares[:, self._own.opponent_names.index(opponent)].any())

    def configure(self, samplers: Mapping[str, Sampler]) -> None:
        """Move to a new lesson, as each table's episode ends."""
        count, like = count_draws(samplers), self._own.parameters()
        settings = draw_settings({n: s for n, s in samplers.items() if n not in like}, self._seed)
        self._settings = settings * (count // len(settings))

        def columns(kind: str, names: Iterable[str]) -> np.ndarray:
            keys = [f"{kind}_{name}" for name in names]
            draws = [draw_values(key, samplers[key], self._seed, count, like[key]) for key in keys]
            return np.reshape(draws, (len(keys), count)).T

        self._shares = columns("opponent", self._own.opponent_names)
        self._weights = columns("reward", self._own.rewards)
        self._apply_settings()

    def reset(self, first_episode: int | None = None) -> None:
        """Drop the episodes that are under way."""
        self._game.reset(first_episode=first_episode)
        self._begin(np.arange(len(self.rewards)))

    def statistics(self) -> dict[str, float]:
        """Current values for TensorBoard, read once for each summary."""
        return self._league.statistics() if self._league else {}

    def state(self) -> dict[str, Any]:
        """Tensors and plain Python values, for the checkpoint."""
        return {
            "next_episode": int(self._game.tables["number"].max()) + 1,
            "league": self._league.state() if self._league else None,
        }

    def restore(self, state: Mapping[str, Any], samplers: Mapping[str, Sampler]) -> None:
        """No episode is played twice."""
        if self._league and state.get("league"):
            self._league.restore(state["league"])
        self.configure(samplers)
        self.reset(state["next_episode"])

    def _apply_settings(self) -> None:
        """To the simulator, all that `FarSide` seats is the share `self`."""
        priority = self._league.priority if self._league else lambda name: 1.0
        settings, shares = [], []
        for choice, own in zip(self._settings, self._shares, strict=True):
            if self._only_rival:
                choice, own = _with_opponents(choice, {"self": 1.0}), 0 * own
            given = [getattr(choice, f"opponent_{name}") for name in OPPONENTS]
            given = given if own.any() else choice.opponent_shares()
            names = [*OPPONENTS, *self._own.opponent_names]
            scaled = np.array([*given, *own]) * [priority(name) for name in names]
            scaled /= scaled.sum()
            built_in, others = np.split(scaled, [len(OPPONENTS)])
            shares.append([built_in[Control.ARM], *others])
            built_in[Control.ARM] += others.sum()
            settings.append(_with_opponents(choice, dict(zip(OPPONENTS, built_in, strict=True))))
        self._far_shares = np.array(shares)
        self._game.configure(settings)

    def _begin(self, tables: np.ndarray) -> None:
        """Give new episodes what the simulator does not know of."""
        if self._far_side:
            self._far_side.begin(tables, self._far_shares[self._game.choices(tables)])
        if self._own_rewards:
            self._own_rewards.begin(tables, self._weights[self._game.choices(tables)])


def _with_opponents(settings: GameSettings, shares: Mapping[str, float]) -> GameSettings:
    return replace(settings, **{f"opponent_{name}": shares.get(name, 0.0) for name in OPPONENTS})
