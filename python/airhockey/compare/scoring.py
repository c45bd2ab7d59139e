"""When a comparison's runs are scored, against whom, and in which game."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace

from airhockey.config.samplers import Constant, Sampler
from airhockey.config.training import TrainConfig
from airhockey.errors import UserError
from airhockey.evaluation.matches import Schedule
from airhockey.evaluation.records import TrialKind
from airhockey.evaluation.trials import TRIAL_SETTINGS, changed_settings, play_series
from airhockey.players import Player
from airhockey.players.loading import as_stored
from airhockey.report.comparison import Score, scores_at
from airhockey.settings import GameSettings


@dataclass(frozen=True)
class Scoring:
    """A run's last scores are those that `airhockey eval` gives its model with the same options.

    Attributes:
        opponents: by name. None stands for the run's own model.
        trials: how many of each kind.
        times: how often each run is scored.
        settings: changes to the game, for every variant.
        as_trained: whether each variant's own changes to the game apply too.
    """

    opponents: Mapping[str, Player | None]
    trials: Mapping[TrialKind, int]
    times: int
    settings: Mapping[str, float]
    as_trained: bool

    def hashes(self) -> dict[str, str | None]:
        return {name: other.sha256 if other else None for name, other in self.opponents.items()}

    def as_begun(self, hashes: Mapping[str, str | None]) -> "Scoring":
        """With the opponents of these hashes, if a release has replaced a shipped model since."""
        opponents = self.opponents.items()
        return replace(self, opponents={n: x and as_stored(x, hashes.get(n)) for n, x in opponents})

    def interval(self, config: TrainConfig) -> int:
        return max(1, config.behavior.max_steps // self.times)

    def steps(self, config: TrainConfig) -> list[int]:
        """Where the first update to reach each multiple of the interval ends, and the last one."""
        update = _round_up(config.ppo.steps_per_update, config.tables)
        whole, rest = divmod(config.behavior.max_steps, update)
        last = whole * update + _round_up(rest, config.tables)
        earlier = (_round_up(n * self.interval(config), update) for n in range(1, self.times))
        return sorted({last, *(step for step in earlier if step < last)})

    def game(self, config: TrainConfig) -> dict[str, float]:
        """How the game that scores this variant differs from the standard one."""
        own = {}
        for name, sampler in self.left_open(config).items() if self.as_trained else ():
            if not isinstance(sampler, Constant):
                raise UserError(
                    f"it draws {name} at random, so --eval-as-trained has no one value to score "
                    f"it with. Add --eval-set {name}=VALUE."
                )
            own[name] = sampler.value
        game = changed_settings({**own, **self.settings})
        GameSettings.from_parameters(game)
        return game

    def left_open(self, config: TrainConfig) -> dict[str, Sampler]:
        """The changes to the game at the end of this variant's training, but for `settings`."""
        standard = GameSettings()
        return {
            name: lessons[-1].value
            for name, lessons in config.parameters.items()
            if name in TRIAL_SETTINGS
            and name not in self.settings
            and lessons[-1].value != Constant(value=getattr(standard, name))
        }

    def score(self, player: Player, config: TrainConfig, step: int) -> list[Score]:
        pairs = {name: (player, other or player) for name, other in self.opponents.items()}
        schedule = Schedule(pairs.values(), self.trials)
        schedule.score(play_series(schedule.series, settings=self.game(config)))
        played = {(match.player, match.opponent): match.scores for match in schedule.matches}
        scores = (score for name in pairs for score in scores_at(step, name, played[pairs[name]]))
        return list(dict.fromkeys(scores))  # Shots have no opponent, and are listed once.


def shared_arm_settings(configs: Sequence[TrainConfig]) -> dict[str, float]:
    """A policy relies on the senses that it trained with. These leave all variants one test."""
    return {
        name: value
        for name, value in configs[0].arm_settings.items()
        if all(config.arm_settings.get(name) == value for config in configs)
    }


def _round_up(number: int, unit: int) -> int:
    return -(-number // unit) * unit
