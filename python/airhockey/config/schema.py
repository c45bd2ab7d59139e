"""The whole file: every section and key that ML-Agents 1.1.0 knows, and `train_settings`."""

from collections.abc import Mapping
from typing import Annotated, Any

from pydantic import BeforeValidator, Field, model_validator

from airhockey.config.behavior import Behavior
from airhockey.config.leftovers import without_leftovers
from airhockey.config.lessons import Lesson, parse_lessons
from airhockey.config.own_parts import TrainSettings
from airhockey.config.section import Count, Integer, Number, Section, parse, under


class CheckpointSettings(Section):
    run_id: str | None = None
    results_dir: str = "results"
    initialize_from: str | None = None
    resume: bool = False
    force: bool = False
    inference: bool = False
    load_model: bool = False  # ML-Agents' old name for resume
    train_model: bool = False  # Has had no effect in ML-Agents since training became the default.


class EnvSettings(Section):
    num_areas: Count = 1
    num_envs: Count = 1
    seed: Integer = Field(default=-1, ge=-1, lt=2**31)  # -1 picks one at random
    # The rest say how to launch and reach a Unity player.
    env_path: str | None = None
    env_args: list[str] | None = None
    base_port: Integer = 5005
    timeout_wait: Integer = 60
    max_lifetime_restarts: Integer = 10
    restarts_rate_limit_n: Integer = 1
    restarts_rate_limit_period_s: Integer = 60


class EngineSettings(Section):
    width: Integer = 84
    height: Integer = 84
    quality_level: Integer = 5
    time_scale: Number = 20.0
    target_frame_rate: Integer = -1
    capture_frame_rate: Integer = 60
    no_graphics: bool = False
    no_graphics_monitor: bool = False


class TorchSettings(Section):
    device: str | None = None


class ConfigFile(Section):
    default_settings: Behavior | None = None
    behaviors: dict[str, Behavior] = Field(default={})
    environment_parameters: (
        dict[str, Annotated[list[Lesson], BeforeValidator(parse_lessons)]] | None
    ) = None
    env_settings: EnvSettings = EnvSettings()
    engine_settings: EngineSettings = EngineSettings()
    checkpoint_settings: CheckpointSettings = CheckpointSettings()
    torch_settings: TorchSettings = TorchSettings()
    train_settings: TrainSettings = TrainSettings()  # Ours alone.
    debug: bool = False

    @model_validator(mode="before")
    @classmethod
    def _drop_leftovers_and_inherit(cls, data: Mapping[str, Any]) -> Mapping[str, Any]:
        data = without_leftovers(data)
        defaults, behaviors = data.get("default_settings"), data.get("behaviors")
        if defaults is None or not isinstance(behaviors, Mapping):
            return data
        with under("default_settings"):
            parse(Behavior, defaults)
        return {**data, "behaviors": {n: merged(defaults, own) for n, own in behaviors.items()}}


def merged(base: Any, changes: Any) -> Any:
    """`base` with `changes` laid over it, block by block. Neither is altered."""
    if not (isinstance(base, Mapping) and isinstance(changes, Mapping)):
        return changes
    return {**base, **{key: merged(base.get(key), value) for key, value in changes.items()}}
