"""All the runs of a comparison."""

from dataclasses import dataclass, replace
from pathlib import Path

from airhockey.compare.scoring import Scoring
from airhockey.compare.variants import Variant
from airhockey.config.schema import CheckpointSettings
from airhockey.config.training import TrainConfig
from airhockey.runs import RunFolder
from airhockey.settings import setting_words


@dataclass(frozen=True)
class Job:
    """One variant on one seed."""

    variant: Variant
    seed: int
    scoring: Scoring
    results_dir: Path

    @property
    def name(self) -> str:
        return f"{self.variant.folder_name}-seed-{self.seed}"

    @property
    def folder(self) -> RunFolder:
        return RunFolder(self.results_dir / self.name)

    def config(self, resume: bool) -> TrainConfig:
        """It keeps a model at every step that is scored, also if `train --resume` continues it."""
        config = self.variant.config
        saving = {
            "checkpoint_interval": self.scoring.interval(config),
            "keep_checkpoints": 0,
            "even_checkpoints": False,
        }
        return replace(
            config,
            seed=self.seed,
            behavior=config.behavior.model_copy(update=saving),
            checkpoint_settings=CheckpointSettings(
                run_id=self.name, results_dir=str(self.results_dir), resume=resume, force=not resume
            ),
        )


@dataclass(frozen=True)
class Plan:
    variants: list[Variant]
    seeds: range
    scoring: Scoring
    folder: Path
    package: str  # a digest of the code that trains and scores

    def job(self, variant: Variant, seed: int) -> Job:
        return Job(variant, seed, self.scoring, self.folder)

    def jobs(self) -> list[Job]:
        """Seed by seed, so that every variant has a result early."""
        return [self.job(variant, seed) for seed in self.seeds for variant in self.variants]

    def method(self) -> str:
        """How the runs are scored, for whoever reads the results."""
        scoring = self.scoring
        counts = ", ".join(f"{count:,} {kind}" for kind, count in scoring.trials.items() if count)
        game = "the game that its variant trains in" if scoring.as_trained else "the standard game"
        if scoring.settings:
            game += ", with " + ", ".join(setting_words(scoring.settings))
        return f"Every run is scored on the same trials ({counts}), in {game}."

    def cautions(self) -> list[str]:
        scoring = self.scoring
        ignored = {name for variant in self.variants for name in scoring.left_open(variant.config)}
        if scoring.as_trained or not ignored:
            return []
        return [
            f"Training changes {', '.join(sorted(ignored))}, and scoring does not. "
            "--eval-set and --eval-as-trained change the game that is scored."
        ]
