"""Moving environment parameters through their lessons, by ML-Agents' rules."""

from collections import deque
from collections.abc import Iterable, Mapping
from statistics import fmean
from typing import Any

from airhockey.config.lessons import CompletionCriteria, Lesson
from airhockey.config.samplers import Sampler


class Curriculum:
    def __init__(self, parameters: Mapping[str, list[Lesson]]) -> None:
        self._parameters = parameters
        self._numbers = dict.fromkeys(parameters, 0)
        self._smoothed = dict.fromkeys(parameters, 0.0)
        lengths = [
            lesson.completion_criteria.min_lesson_length
            for lessons in parameters.values()
            for lesson in lessons
            if lesson.completion_criteria
        ]
        self._returns: deque[float] = deque(maxlen=max([1, *lengths]))

    def samplers(self) -> dict[str, Sampler]:
        """Those of the current lessons."""
        return {name: self._parameters[name][n].value for name, n in self._numbers.items()}

    def advance(self, progress: float, returns: Iterable[float]) -> list[CompletionCriteria]:
        """Take in the returns of newly finished episodes. Gives the criteria that were just met."""
        self._returns.extend(returns)
        met = []
        for name, lessons in self._parameters.items():
            number = self._numbers[name]
            criteria = lessons[number].completion_criteria
            if number + 1 < len(lessons) and criteria and self._is_met(name, criteria, progress):
                self._numbers[name] += 1
                met.append(criteria)
        if met:
            self._returns.clear()
        return met

    def statistics(self) -> dict[str, float]:
        return {
            f"Environment/Lesson Number/{name}": number
            for name, number in self._numbers.items()
            if len(self._parameters[name]) > 1
        }

    def state(self) -> dict[str, Any]:
        return {"numbers": dict(self._numbers), "smoothed": dict(self._smoothed)}

    def restore(self, state: Mapping[str, Any]) -> None:
        """The config may have gained or lost lessons since `state` was saved."""
        for name in self._parameters.keys() & state["numbers"].keys():
            self._numbers[name] = min(state["numbers"][name], len(self._parameters[name]) - 1)
            self._smoothed[name] = state["smoothed"][name]

    def _is_met(self, name: str, criteria: CompletionCriteria, progress: float) -> bool:
        if len(self._returns) < criteria.min_lesson_length:
            return False
        if criteria.measure == "progress":
            return progress > criteria.threshold
        if not self._returns:
            return False
        measure = fmean(self._returns)
        if criteria.signal_smoothing:
            measure = self._smoothed[name] = 0.25 * self._smoothed[name] + 0.75 * measure
        return measure > criteria.threshold
