"""The default CartPole DQN on 10 seeds, against Stable-Baselines3's DQN with RL Zoo's settings."""

from dataclasses import replace

from airhockey.baselines.cartpole import ENV_ID, PASS_MARK, PRESETS, CartPoleTraining
from airhockey.baselines.tasks import SCORED_EPISODES, Act, make_task
from airhockey.bench.classic import PEER, measure, require_peer, scores, times
from airhockey.bench.figure import Figure

SEEDS, PEER_SEEDS = 10, 1
PEER_STEPS, QUICK_STEPS = 50_000, 1024


def run(quick: bool) -> list[Figure]:
    require_peer()
    from stable_baselines3 import DQN

    recipe = replace(PRESETS["default"], max_steps=QUICK_STEPS) if quick else PRESETS["default"]
    late_scores = []  # These show whether learning is stable, which the best network cannot.

    def airhockey(seed: int) -> Act:
        training = CartPoleTraining(recipe, seed)
        late_scores.extend([score for score in training.learn() if training.progress > 0.75])
        return training.act

    def stable_baselines3(seed: int) -> Act:
        model = DQN(
            "MlpPolicy",
            make_task(ENV_ID),
            learning_rate=2.3e-3,
            batch_size=64,
            buffer_size=100_000,
            learning_starts=1000,
            gamma=0.99,
            target_update_interval=10,
            train_freq=256,
            gradient_steps=128,
            exploration_fraction=0.16,
            exploration_final_eps=0.04,
            policy_kwargs={"net_arch": [256, 256]},
            seed=seed,
            device="cpu",
        ).learn(QUICK_STEPS if quick else PEER_STEPS)
        return lambda observations: model.predict(observations, deterministic=True)[0]

    episodes = 5 if quick else SCORED_EPISODES
    ours = measure(ENV_ID, airhockey, range(1 if quick else SEEDS), episodes)
    theirs = measure(ENV_ID, stable_baselines3, range(PEER_SEEDS), episodes)
    passed = 100 * sum(score >= PASS_MARK for score in late_scores) / len(late_scores)
    return [
        *scores("airhockey", ours, f"at least {PASS_MARK}"),
        Figure(f"airhockey, passes in the last quarter's {len(late_scores)} checks", passed, "%"),
        *scores(PEER, theirs),
        *times(ours, theirs),
    ]
