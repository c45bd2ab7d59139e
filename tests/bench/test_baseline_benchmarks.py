"""The CartPole and Reacher benchmarks, with the real Stable-Baselines3 at the quick size."""

import numpy as np
import pytest

from airhockey.baselines.tasks import score
from airhockey.bench import cartpole, classic, reacher


def test_each_seeds_own_policy_is_scored():
    def learn(seed):
        """With seed 1 it pushes the way that the pole is falling, and with seed 0 the other way."""
        return lambda seen: ((seen[:, 2] + seen[:, 3] > 0) == seed).astype(int)

    wrong, right = classic.measure("CartPole-v1", learn, range(2), episodes=5)
    assert wrong.score < 12 and right.score > 400 and len(right.returns) == 5


def test_times_are_means_over_seeds_and_the_peers_are_divided_by_ours():
    ours = [classic.Outcome(np.zeros(1), cpu, wall) for cpu, wall in [(1, 4), (3, 6)]]
    figures = classic.times(ours, [classic.Outcome(np.zeros(1), 14, 15)])
    assert [figure.value for figure in figures] == [2, 14, 7, 5, 15, 3]


@pytest.mark.parametrize(("module", "peer"), [(cartpole, "DQN"), (reacher, "PPO")])
def test_the_peers_figure_is_the_score_of_the_model_that_it_trained(module, peer, monkeypatch):
    algorithm = getattr(pytest.importorskip("stable_baselines3"), peer)
    trained, learn = [], algorithm.learn
    monkeypatch.setattr(algorithm, "learn", lambda *a: trained.append(learn(*a)) or trained[0])
    returns = [figure for figure in module.run(quick=True) if figure.unit == "mean return"]
    [model] = trained

    def act(seen):
        normalizer = model.get_vec_normalize_env()
        seen = normalizer.normalize_obs(seen) if normalizer else seen
        return model.predict(seen, deterministic=True)[0]

    assert model.num_timesteps == module.QUICK_STEPS
    assert [figure.what.split(",")[0] for figure in (returns[0], returns[-1])] == [
        "airhockey",
        classic.PEER,
    ]
    assert returns[-1].value == score(module.ENV_ID, act, 0, 5).returns.mean() != returns[0].value
