"""Counting records into rows, and the intervals for people."""

import numpy as np
import pytest

from airhockey.evaluation.scores import wilson
from airhockey.report.estimates import clustered_wilson
from airhockey.report.motion import last_shot
from airhockey.report.results import MAX_DRAWN_ROWS, PEOPLE, POINTERS, Results
from tests.report.made_up import MODEL, attack, sitting


def counted(records):
    results = Results()
    for record in records:
        results.add(record)
    return results


def test_a_trial_counts_once_under_any_name_of_its_model():
    renamed = MODEL.model_copy(update={"name": "copy.onnx"})
    results = counted([attack(0), attack(0, player=renamed), attack(0, 0), attack(0, seed=1)])
    [row] = results.rows.values()
    assert row.scores.attack.counts == {"success": 2}
    assert (results.trials, results.repeated, results.conflicting) == (2, 2, 1)


def test_models_engines_and_settings_are_never_pooled():
    namesake = MODEL.model_copy(update={"sha256": "b" * 64})
    changes = [{}, {"player": namesake}, {"source": "unity"}, {"settings": {"action_delay": 1}}]
    people = sitting("Anna", 1) + sitting("Anna", 1, player=namesake)
    results = counted([attack(0, **change) for change in changes] + people)
    assert [row.scores.attack.trials for row in results.rows.values()] == [1, 1, 1, 1, 10, 10]


def test_people_are_pooled_across_programs_but_never_with_scripted_pointers():
    results = counted(
        sitting("Anna", 1)
        + sitting("Anna", 9, session="another", source="unity")
        + sitting("robot", 10, human=False)
    )
    people, pointers = results.rows.values()
    assert (people.key.opponent, pointers.key.opponent) == (PEOPLE, POINTERS)
    assert len(people.participants) == 2 and not pointers.participants
    estimate = people.estimates()["Attack scored"]
    assert (estimate.rate, estimate.interval) == (0.5, clustered_wilson([(1, 10), (9, 10)]))


def test_a_hand_worked_clustered_interval():
    # Rates .2, .4, .6, .8 have a mean with variance 1/60, as 15 independent trials would give.
    effective = 15 * (1.959964 / 3.182446) ** 2
    interval = clustered_wilson([(4, 20), (8, 20), (12, 20), (16, 20), (0, 0)])
    assert interval == pytest.approx(wilson(effective / 2, effective))
    assert clustered_wilson([(4, 20), (0, 0)]) is None


@pytest.mark.parametrize(("people", "rate"), [(25, 0.5), (25, 0.9), (5, 0.7)])
def test_the_interval_covers_the_rate_where_people_differ(people, rate):
    random = np.random.default_rng(0)
    studies = random.binomial(20, random.beta(4 * rate, 4 * (1 - rate), (1000, people)))

    def coverage(intervals):
        return np.mean([low <= rate <= high for low, high in intervals])

    assert 0.92 < coverage(clustered_wilson([(n, 20) for n in study]) for study in studies) < 0.99
    assert coverage(wilson(study.sum(), 20 * people) for study in studies) < 0.75


def test_a_tournament_does_not_crowd_other_matches_out_of_the_pictures():
    frames = [(0, 0, -9, 0, 9, 0)] * 3
    rivals = [MODEL.model_copy(update={"sha256": f"{n:064}"}) for n in range(MAX_DRAWN_ROWS + 1)]
    results = counted(
        [*(attack(0, opponent=r, frames=frames) for r in rivals), attack(0, frames=frames)]
    )
    assert [row.motion is not None for row in results.rows.values()][-3:] == [True, False, True]


def test_a_goal_is_traced_back_to_the_last_hit():
    corners = np.array([(3.0, 0), (-6, 0), (2, 5), (11, 0)])
    puck = np.vstack([corners[:1], *(np.linspace(*corners[i : i + 2], 20)[1:] for i in range(3))])
    path, was_shot = last_shot(puck, np.tile((-7, 0), (len(puck), 1)))
    assert was_shot and path.tolist() == corners[1:].tolist()
    path, was_shot = last_shot(puck, np.tile((-9, 4), (len(puck), 1)))
    assert not was_shot and 7 < np.hypot(*(path[0] - corners[-1])) <= 8
