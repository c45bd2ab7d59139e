"""The runner for air hockey. `run.train` adds the folder, the logs and the progress display."""

import secrets
from collections.abc import Iterable, Mapping
from dataclasses import replace
from typing import Any

from airhockey.config.own_parts import EXPLOITER
from airhockey.config.training import TrainConfig
from airhockey.evaluation import Scores, evaluate
from airhockey.evaluation.scores import MEASURES
from airhockey.learn.checkpoint import Checkpoint
from airhockey.learn.experience import Experience
from airhockey.learn.export import onnx_bytes
from airhockey.learn.hardware import find_device
from airhockey.learn.policy import Policy
from airhockey.learn.ppo import PPO
from airhockey.players import Player, load_player, model_player
from airhockey.runner.runner import RETURN, STATE_KEY, Assessment, Callback, Runner, Statistics
from airhockey.settings import setting_words
from airhockey.sim.game import Game
from airhockey.spec import ACTION_SIZE, OBSERVATION_SIZE
from airhockey.train.curriculum import Curriculum
from airhockey.train.exploiter import Exploiter
from airhockey.train.hockey import Hockey

TRIALS, FINAL_TRIALS = 100, 500
_HEADINGS = {
    "won": "Points Won",
    "lost": "Points Lost",
    "attack": "Attack Scored",
    "defence": "Defence Held",
    "shots": "Shots Saved",
}


class Trainer(Runner):
    """The `Runner` for air hockey. `for _ in Trainer(config).updates(): pass` is a whole run.

    It trains in memory, and writes no file.

    Args:
        config: what to train.
        rival: plays the config's `opponent_self` share, or every episode if it has none.
        callbacks: functions that are called as `callback(trainer, statistics)` after each update.

    Attributes:
        config: the config as given, with its seed chosen.
        scores: the `Scores` against COM, from the last call of `assess`.
    """

    scores: Scores

    def __init__(
        self,
        config: TrainConfig,
        rival: Player | Policy | None = None,
        callbacks: Iterable[Callback] = (),
    ) -> None:
        if config.seed < 0:
            config = replace(config, seed=secrets.randbelow(10_000))
        self.config = config
        conditions = against_com(config.arm_settings)
        self.legend = f"Points won and lost, and success in each kind of trial, {conditions}."
        config.check_code()
        device = find_device(config.device)
        learner = PPO(config.ppo, OBSERVATION_SIZE, ACTION_SIZE, config.seed, device)
        self._curriculum = Curriculum(config.parameters)
        self._exploiter = exploiting = None
        if config.train_settings.exploiter:
            self._exploiter = Exploiter(config, lambda recipe: Trainer(recipe, learner.policy))
            exploiting = self._exploiter.policy
        samplers = self._curriculum.samplers()
        self._hockey = Hockey(config, samplers, learner.policy, rival, exploiting)
        callbacks = [*config.train_settings.callbacks, *callbacks]
        super().__init__(self._hockey, learner, config.behavior.max_steps, callbacks)
        Game(1).step()  # A first run compiles the simulator here, before the clock starts.

    def player(self) -> Player:
        """Return the policy as it is now, as a player that runs the exported model."""
        return model_player(f"the model of step {self.step:,}", onnx_bytes(self.learner))

    def evaluate(self, trials: int = 500, opponent: str = "com", **options: Any) -> Scores:
        """As `airhockey eval` would score the model. It has no effect on training.

        Unless `settings` are given, the arm has the delays and noise that it trains with.
        """
        options = {"settings": self.config.arm_settings} | options
        return evaluate(self.player(), load_player(opponent), trials, **options)

    def review(self, experience: Experience) -> Statistics:
        """Report the episodes that ended, and move the league and the curriculum on."""
        statistics: dict[str, Any] = self._hockey.after_update(self.step)
        if self._exploiter and self._hockey.meets(EXPLOITER):
            statistics |= self._exploiter.keep_up(len(experience))
        if met := self._curriculum.advance(self.progress, statistics.get(RETURN, ())):
            self._hockey.configure(self._curriculum.samplers())
            if any(criteria.require_reset for criteria in met):
                self._hockey.reset()
                self.forget_episodes()
        return statistics

    def assess(self, final: bool) -> Assessment:
        scores = self.scores = self.evaluate(FINAL_TRIALS if final else TRIALS)
        rates = {
            heading.title(): rate
            for heading, kind, outcome in MEASURES
            if (rate := getattr(scores, kind).rate(outcome)) is not None
        }
        cells = {short: f"{rates[n]:.0%}" if n in rates else "-" for short, n in _HEADINGS.items()}
        scalars = rates | {"Action Change": scores.action_change or 0.0}
        return Assessment(cells, {f"Evaluation/{name}": value for name, value in scalars.items()})

    def statistics(self) -> dict[str, float]:
        return self._curriculum.statistics() | self._hockey.statistics()

    def state(self) -> dict[str, Any]:
        own = {"curriculum": self._curriculum.state(), "hockey": self._hockey.state()}
        own |= {EXPLOITER: self._exploiter.state()} if self._exploiter else {}
        return {STATE_KEY: super().state()[STATE_KEY] | {"seed": self.config.seed} | own}

    def resume(self, checkpoint: Checkpoint) -> None:
        super().resume(checkpoint)
        state = checkpoint.extra.get(STATE_KEY, {})
        if "curriculum" in state:
            self._curriculum.restore(state["curriculum"])
        if self._exploiter and EXPLOITER in state:
            self._exploiter.restore(state[EXPLOITER])
        # Under mlagents-learn, the run went on without this curriculum.
        while self._curriculum.advance(self.progress, ()):
            pass
        # No run has played more episodes than it has steps and tables.
        unplayed = {"next_episode": self.step + self.config.tables}
        self._hockey.restore(state.get("hockey", unplayed), self._curriculum.samplers())


def against_com(settings: Mapping[str, float]) -> str:
    return " ".join(["against COM", *["with"] * bool(settings), *setting_words(settings)])
