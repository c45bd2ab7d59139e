"""Time to win 80% of points against COM, against stock mlagents-learn. It runs up to 50x ours."""

from pathlib import Path
from statistics import median
from tempfile import TemporaryDirectory

from airhockey.bench.figure import Figure
from airhockey.bench.mlagents import mlagents_learn, training_speed
from airhockey.bench.race import Race, default_config, goal_and_seeds, our_race
from airhockey.config.samplers import draw_settings
from airhockey.launching import require_mlagents
from airhockey.players import load_player
from airhockey.runs import RunFolder
from airhockey.spec import BEHAVIOR_NAME
from airhockey.train.curriculum import Curriculum

# The peer is stopped at this many times our median.
LIMIT = 50
# Its models are scored afterwards, so it gets more steps than it is expected to play in that time.
SPARE_STEPS = 2
AREAS = 256  # Fewer are slower.
MODELS = 25


def run(quick: bool) -> list[Figure]:
    require_mlagents()
    goal, seeds = goal_and_seeds(quick)
    our_seconds = median(our_race(goal, seed).seconds for seed in seeds)
    limit = LIMIT * our_seconds
    steps = 500 if quick else SPARE_STEPS * limit * training_speed("ppo", AREAS, 65_000)
    stock = stock_race(goal, seeds[0], 16 if quick else AREAS, round(steps), limit)
    bound = "" if stock.finished else ", at most"
    return [
        Figure(f"airhockey, median of {len(seeds)} seeds, won {goal:.0%}", our_seconds, "s"),
        Figure(f"mlagents-learn, stock ppo, one seed, {stock.outcome()}", stock.seconds, "s"),
        Figure(f"ours over theirs{bound}", our_seconds / stock.seconds, "x", "under 0.02"),
    ]


def stock_race(goal: float, seed: int, areas: int, steps: int, limit: float) -> Race:
    """With the first lesson and the discount of our default config. Models are scored later."""
    default = default_config(seed)
    ours, (first_lesson,) = (
        default.ppo,
        draw_settings(Curriculum(default.parameters).samplers(), seed),
    )
    hyperparameters: dict[str, float] = {"batch_size": 1024, "buffer_size": 8192, "num_epoch": 1}
    hyperparameters |= {"learning_rate": 0.005, "epsilon": ours.epsilon}
    hyperparameters |= {"beta": ours.beta, "lambd": ours.lambd}
    behavior = {
        "trainer_type": "ppo",
        "hyperparameters": hyperparameters,
        "network_settings": {"normalize": True, "hidden_units": 64, "num_layers": 2},
        "reward_signals": {"extrinsic": {"gamma": ours.gamma}},
        "max_steps": steps,
        "checkpoint_interval": steps // MODELS,
        "keep_checkpoints": 2 * MODELS,
    }
    config = {
        "behaviors": {BEHAVIOR_NAME: behavior},
        "env_settings": {"num_areas": areas, "seed": seed},
        "environment_parameters": {
            name: getattr(first_lesson, name) for name in default.parameters
        },
    }
    race = Race(goal)
    with TemporaryDirectory() as temporary:
        folder = RunFolder(mlagents_learn(config, Path(temporary)))
        # TensorBoard names its file by the second in which training wrote its first event.
        (events,) = folder.behavior.glob("events.out.tfevents.*")
        start = int(events.name.split(".")[3])
        for step in folder.saved_steps():
            model = folder.numbered(step, ".onnx")
            race.score(model.stat().st_mtime - start, load_player(model))
            if race.finished or race.seconds > limit:
                break
    return race
