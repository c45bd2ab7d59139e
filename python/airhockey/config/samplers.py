"""ML-Agents' samplers of environment parameters, and drawing game settings from them."""

import zlib
from collections.abc import Mapping
from dataclasses import fields
from typing import ClassVar

import numpy as np
from pydantic import Field, model_validator

from airhockey.config.section import Integer, Number, Section
from airhockey.settings import GameSettings, check_setting
from airhockey.spec import USER_PREFIX

DRAWS = 1024

_LIMITS = {setting.name: setting.metadata for setting in fields(GameSettings)}


class Sampler(Section):
    sampler_type: ClassVar[str]
    seed: Integer = Field(default=-1, ge=-1)  # -1 follows the run's seed

    def draw(self, random: np.random.Generator, count: int) -> np.ndarray:
        raise NotImplementedError

    def stated_values(self) -> list[float]:
        """The values that the user wrote, which the setting must allow."""
        raise NotImplementedError


class Constant(Sampler):
    sampler_type = "constant"
    value: Number = 0.0

    def draw(self, random: np.random.Generator, count: int) -> np.ndarray:
        return np.full(count, self.value)

    def stated_values(self) -> list[float]:
        return [self.value]


class Uniform(Sampler):
    sampler_type = "uniform"
    min_value: Number = 0.0
    max_value: Number = 1.0

    @model_validator(mode="after")
    def _is_ordered(self) -> "Uniform":
        if self.min_value > self.max_value:
            raise ValueError("min_value is greater than max_value.")
        return self

    def draw(self, random: np.random.Generator, count: int) -> np.ndarray:
        return random.uniform(self.min_value, self.max_value, count)

    def stated_values(self) -> list[float]:
        return [self.min_value, self.max_value]


class Gaussian(Sampler):
    sampler_type = "gaussian"
    mean: Number = 1.0
    st_dev: Number = Field(default=1.0, ge=0)

    def draw(self, random: np.random.Generator, count: int) -> np.ndarray:
        return random.normal(self.mean, self.st_dev, count)

    def stated_values(self) -> list[float]:
        return [self.mean]


class MultiRangeUniform(Sampler):
    """Picks an interval in proportion to its width, as Unity does, then a value inside it."""

    sampler_type = "multirangeuniform"
    intervals: list[tuple[Number, Number]] = Field(default=[(0.0, 1.0)], min_length=1)

    @model_validator(mode="after")
    def _is_ordered(self) -> "MultiRangeUniform":
        if any(low > high for low, high in self.intervals):
            raise ValueError("each of the intervals should be [minimum, maximum].")
        return self

    def draw(self, random: np.random.Generator, count: int) -> np.ndarray:
        lows, highs = np.array(self.intervals).T
        widths = highs - lows
        picks = random.choice(len(widths), count, p=widths / widths.sum() if widths.any() else None)
        return random.uniform(lows[picks], highs[picks])

    def stated_values(self) -> list[float]:
        return [end for interval in self.intervals for end in interval]


SAMPLERS = {kind.sampler_type: kind for kind in (Constant, Uniform, Gaussian, MultiRangeUniform)}


def check_sampler(name: str, sampler: Sampler, like: Mapping[str, str] | None = None) -> None:
    if name.startswith(USER_PREFIX):
        return
    for value in sampler.stated_values():
        if like and name in like:
            check_setting(name, value, _LIMITS[like[name]])
        else:
            GameSettings.from_parameters({name: value})


def draw_values(name: str, sampler: Sampler, seed: int, count: int, like: str = "") -> np.ndarray:
    """Clipped to the range of the setting `like`, or else `name`, and rounded if that is whole."""
    # The name is part of the seed, so that two parameters never rise and fall together.
    stream = [seed if sampler.seed < 0 else sampler.seed, zlib.crc32(name.encode())]
    limits = _LIMITS[like or name]
    draws = sampler.draw(np.random.default_rng(stream), count).clip(limits["low"], limits["high"])
    return draws.round() if limits["whole"] else draws


def count_draws(samplers: Mapping[str, Sampler]) -> int:
    return 1 if all(isinstance(sampler, Constant) for sampler in samplers.values()) else DRAWS


def draw_settings(samplers: Mapping[str, Sampler], seed: int) -> list[GameSettings]:
    """Settings for episodes to pick from: many draws, or just one if every sampler is constant."""
    samplers = {name: own for name, own in samplers.items() if not name.startswith(USER_PREFIX)}
    count = count_draws(samplers)
    columns = {}
    for name, sampler in samplers.items():
        check_sampler(name, sampler)
        columns[name] = draw_values(name, sampler, seed, count).tolist()
    return [
        GameSettings.from_parameters({name: column[row] for name, column in columns.items()})
        for row in range(count)
    ]
