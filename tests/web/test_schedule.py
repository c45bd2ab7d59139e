from collections import Counter

from airhockey.study.store import Plan
from airhockey.web.schedule import counted_trials


def orders(seed, people):
    plan = Plan("model", "hash", seed, trials=20, practice=4)
    return [counted_trials(plan, block) for block in range(people)]


def test_25_people_play_the_papers_500_trials_of_each_kind_once():
    played = sorted((trial.kind, trial.number) for order in orders(0, 25) for trial in order)
    assert played == [(kind, number) for kind in ("attack", "defence") for number in range(500)]


def test_the_order_is_balanced_within_and_across_people():
    for seed in range(5):
        kinds = [[trial.kind for trial in order] for order in orders(seed, 24)]
        assert all(order[i] != order[i + 1] for order in kinds for i in range(0, 40, 2))
        for position in zip(*kinds, strict=True):
            assert Counter(position) == {"attack": 12, "defence": 12}
        assert len(set(map(tuple, kinds))) == 24


def test_the_seed_fixes_the_order():
    """A study that outlives an upgrade must keep its order."""
    assert "".join(trial.kind[0] for trial in orders(0, 1)[0][:12]) == "daadaddaadad"
    assert orders(0, 1) != orders(1, 1)
