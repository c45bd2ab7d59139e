"""An entry of `environment_parameters`: a number, a sampler, or a curriculum of them."""

from collections.abc import Mapping
from typing import Annotated, Any, Literal

from pydantic import BeforeValidator, Field, model_validator

from airhockey.config.samplers import SAMPLERS, Constant, Sampler, check_sampler
from airhockey.config.section import ConfigError, Integer, Number, Section, parse, under
from airhockey.errors import suggest
from airhockey.settings import ARM_SETTINGS
from airhockey.spec import BEHAVIOR_NAME


class SamplerBlock(Section):
    sampler_type: str
    sampler_parameters: dict[str, Any]


def parse_sampler(value: object) -> Sampler:
    if not isinstance(value, Mapping):
        return Constant(value=parse(Number, value))
    block = parse(SamplerBlock, value)
    if block.sampler_type not in SAMPLERS:
        problem = f"unknown sampler. {suggest(block.sampler_type, SAMPLERS)}"
        raise ConfigError(["sampler_type"], problem)
    with under("sampler_parameters"):
        return parse(SAMPLERS[block.sampler_type], block.sampler_parameters)


class CompletionCriteria(Section):
    behavior: str
    measure: Literal["progress", "reward"] = "reward"
    threshold: Number = 0.0
    min_lesson_length: Integer = Field(default=0, ge=0, le=10**7)
    signal_smoothing: bool = True
    require_reset: bool = False

    @model_validator(mode="after")
    def _progress_is_a_fraction(self) -> "CompletionCriteria":
        if self.measure == "progress" and not 0 <= self.threshold <= 1:
            raise ConfigError(["threshold"], "should be from 0 to 1 when the measure is progress.")
        return self


class Lesson(Section):
    name: str
    value: Annotated[Sampler, BeforeValidator(parse_sampler)]
    completion_criteria: CompletionCriteria | None = None


class CurriculumBlock(Section):
    curriculum: list[Lesson] = Field(min_length=1)


def parse_lessons(entry: object) -> list[Lesson]:
    """The entry's lessons. A number or a sampler is a curriculum of one."""
    if not isinstance(entry, Mapping) or not any(isinstance(v, list) for v in entry.values()):
        return [Lesson.model_construct(name="", value=parse_sampler(entry))]
    lessons = parse(CurriculumBlock, entry).curriculum
    for number, lesson in enumerate(lessons[:-1]):
        if lesson.completion_criteria is None:
            problem = "every lesson but the last needs completion_criteria."
            raise ConfigError(["curriculum", number], problem)
    return lessons


def check_game_lessons(
    parameters: Mapping[str, list[Lesson]], like: Mapping[str, str] | None = None
) -> None:
    """Refuse now what the game would refuse later, in any lesson.

    `like` gives each of the user's own settings a built-in one, whose range it has.
    """
    for name, lessons in parameters.items():
        for number, lesson in enumerate(lessons):
            in_curriculum = ("curriculum", number) if len(lessons) > 1 else ()
            with under("environment_parameters", name, *in_curriculum):
                check_sampler(name, lesson.value, like)
                criteria = lesson.completion_criteria
                if criteria and criteria.behavior != BEHAVIOR_NAME:
                    problem = f"should be {BEHAVIOR_NAME}, or the lesson would never end."
                    raise ConfigError(["completion_criteria", "behavior"], problem)


def lessons_to_data(lessons: list[Lesson]) -> object:
    """The inverse of `parse_lessons`."""
    if len(lessons) == 1:
        return _sampler_to_data(lessons[0].value)
    curriculum = [
        lesson.model_dump(exclude_none=True) | {"value": _sampler_to_data(lesson.value)}
        for lesson in lessons
    ]
    return {"curriculum": curriculum}


def _sampler_to_data(sampler: Sampler) -> object:
    if isinstance(sampler, Constant):
        return sampler.value
    parameters = sampler.model_dump(mode="json")
    return {"sampler_type": sampler.sampler_type, "sampler_parameters": parameters}


def fixed_arm_settings(parameters: Mapping[str, list[Lesson]]) -> dict[str, float]:
    """Those that the last lesson turns on for every episode, and at one value."""
    last = {name: parameters[name][-1].value for name in ARM_SETTINGS if name in parameters}
    return {
        name: one.value for name, one in last.items() if isinstance(one, Constant) and one.value
    }
