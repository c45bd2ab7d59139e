"""The shipped champion against every test that it is held to, but for PhysX and the exploiter."""

from collections.abc import Iterator

from airhockey.bench.figure import Figure, percent
from airhockey.evaluation import evaluate
from airhockey.players import Player, load_player

# Not 0, the seed that a run's progress lines are scored on.
SEED = 2024
DISTURBANCES = (
    {"action_delay": 1.0},
    {"sensing_delay": 1},
    {"restitution_scale": 0.9, "drive_scale": 0.9},
    {"restitution_scale": 0.9, "drive_scale": 1.1},
    {"restitution_scale": 1.1, "drive_scale": 0.9},
    {"restitution_scale": 1.1, "drive_scale": 1.1},
)


def run(quick: bool) -> list[Figure]:
    trials, games = (20, 1) if quick else (2000, 200)
    return measure(load_player("champion"), trials, games)


def measure(player: Player, trials: int, games: int) -> list[Figure]:
    return [*_against_com(player, trials), *_against_guards(player, trials), *_games(player, games)]


def _against_com(champion: Player, trials: int) -> Iterator[Figure]:
    com = load_player("com")
    scores = evaluate(champion, com, trials, SEED)
    yield percent("attacks scored against com", scores.attack.rate(), "at least 85")
    yield percent("defences held against com", scores.defence.rate(), "at least 99.9")
    yield percent("points won against com", scores.points.rate("won"), "at least 99")
    yield percent("points lost against com", scores.points.rate("lost"))
    yield percent("shots saved", scores.shots.rate(), "at least 99.5")
    yield Figure("mean change in action", scores.action_change or 0.0, "per decision")
    for settings in DISTURBANCES:
        points = evaluate(champion, com, trials, SEED, kinds=["points"], settings=settings).points
        changes = ", ".join(f"{name} {value:g}" for name, value in settings.items())
        yield percent(f"points won with {changes}", points.rate("won"), "at least 92")


def _against_guards(champion: Player, trials: int) -> Iterator[Figure]:
    # The amateur's target is 1.5 times what champion-1 scores.
    for name, attacks, points in ("keeper", 10, ""), ("amateur", 40, "at least 85"):
        scores = evaluate(champion, load_player(name), trials, SEED, kinds=["attack", "points"])
        yield percent(f"attacks scored against {name}", scores.attack.rate(), f"at least {attacks}")
        yield percent(f"points won against {name}", scores.points.rate("won"), points)
        yield percent(f"points lost against {name}", scores.points.rate("lost"))


def _games(champion: Player, games: int) -> Iterator[Figure]:
    for name, target in ("striker", "at least 95"), ("champion-1", "at least 70"):
        tally = evaluate(champion, load_player(name), games, SEED, kinds=["game"]).game
        yield percent(f"games won against {name}", tally.rate("won"), target)
        yield percent(f"games lost against {name}", tally.rate("lost"))
