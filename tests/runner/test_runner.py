from airhockey.runner.runner import LENGTH, RETURN, Runner
from tests.learn.probes import Chain, new_learner


def test_episodes_are_counted_whole_across_updates():
    env = Chain(time_limit=11)
    updates = list(Runner(env, new_learner(env), max_steps=3 * 256).updates())
    assert RETURN not in updates[0]
    for update in updates[1:]:
        assert (update[RETURN].tolist(), update[LENGTH].tolist()) == ([10] * 32, [11] * 32)
