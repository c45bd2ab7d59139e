"""The same play in the simulator and in PhysX, and how far apart the two end up."""

from collections.abc import Callable

import numpy as np

from airhockey import spec
from airhockey.physx.engine import PhysXEngine
from airhockey.settings import GameSettings
from airhockey.sim.game import NEAR, Game, Restart
from airhockey.spec import Control, Ending

# Gives `tables` a starting state, and returns the near side's action, which is then held.
Setup = Callable[[np.ndarray, np.random.Generator], np.ndarray]

_ONE_SECOND = round(1 / spec.DECISION_TIME)
_EXIT_DECISIONS = 2  # from a hit to where its exit is measured


def joint_gaps(count: int, seed: int = 0, **settings: float) -> np.ndarray:
    """Each table's largest gap in degrees, over any joint of two arms and 1 s of random commands.

    Tables hold each command for 1 to 25 decisions, so that arms both shake and run into rails.
    """
    games = _pair(count, Control.ARM, Control.ARM, **settings)
    rng = np.random.default_rng(seed)
    holds = rng.integers(1, 26, count)
    actions, gaps = np.zeros((2, count, spec.ACTION_SIZE)), np.zeros(count)
    for game in games:
        game.tables["puck_x"] = 0.0  # out of both arms' reach
    for decision in range(_ONE_SECOND):
        due = decision % holds == 0
        actions[:, due] = rng.uniform(-1.0, 1.0, actions.shape)[:, due]
        for game in games:
            game.actions[:] = actions
            game.step()
        for side in "near", "far":
            for joint in "shoulder", "elbow":
                ours, theirs = (game.tables[side][joint] for game in games)
                gaps = np.maximum(gaps, np.degrees(abs(ours - theirs)))
    return gaps


def exit_gaps(
    setup: Setup, near: Control, count: int, seed: int = 0, **settings: float
) -> tuple[np.ndarray, np.ndarray]:
    """The gaps in the puck's speed (in percent) and direction (in degrees) after its first hit.

    PhysX says when that is. Tables on which nothing is hit in half a second are left out, and
    so are speeds that both engines hold at the cap, which would agree for nothing.
    """
    games = _pair(count, near, Control.ABSENT, **settings)
    for game in games:
        game.actions[NEAR] = setup(game.tables, np.random.default_rng(seed))
    start = _velocities(games[1])
    since_hit = np.zeros(count, int)
    exits = np.zeros((2, count), complex)
    for _ in range(_ONE_SECOND // 2):
        for game in games:
            game.step()
        since_hit += (since_hit > 0) | (abs(_velocities(games[1]) - start) > 0.1)
        due = since_hit == _EXIT_DECISIONS
        for index, game in enumerate(games):
            exits[index, due] = _velocities(game)[due]
            game.tables["ending"][due] = Ending.TIME_UP
    ours, theirs = exits[:, exits[1] != 0.0]
    uncapped = np.minimum(abs(ours), abs(theirs)) < spec.PUCK_TOP_SPEED - 0.01
    return 100 * abs(abs(ours / theirs) - 1)[uncapped], abs(np.angle(ours / theirs, deg=True))


def arm_strikes(tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """The arm swings out from home at a resting or incoming puck."""
    count, near = len(tables), tables["near"]
    actions = np.stack([rng.uniform(0.2, 1.0, count), rng.uniform(-1.0, -0.7, count)], axis=1)
    pace = rng.uniform(0.4, 1.0, count)
    actions, time = actions * pace[:, None], rng.uniform(0.08, 0.16, count) / pace
    shoulder, elbow = (actions * time[:, None] * spec.JOINT_TOP_SPEED).T
    shoulder, elbow = shoulder + near["shoulder"], elbow + near["elbow"]
    mallet = spec.LINK_LENGTH * (np.exp(1j * shoulder) + np.exp(1j * (shoulder + elbow)))
    meeting = mallet - spec.HALF_LENGTH + 1j * rng.uniform(-0.6, 0.6, count)
    speed = pace * rng.uniform(-10.0, 30.0, count).clip(0.0)
    velocity = -speed * np.exp(1j * rng.uniform(-0.4, 0.4, count))
    _put_puck(tables, meeting - velocity * time, velocity)
    return actions


def mallet_strikes(tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A free mallet at 10 to 40 runs through a resting puck."""
    count = len(tables)
    puck = rng.uniform(-7.0, -5.0, count) + 1j * rng.uniform(-2.0, 2.0, count)
    _put_puck(tables, puck, np.zeros(count))
    tables["near"]["top_speed"] = rng.uniform(10.0, 40.0, count)
    return np.stack([puck.real + 1.0, puck.imag + rng.uniform(-0.6, 0.6, count)], axis=1)


def rail_bounces(tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """Into a side rail, an end rail or the corner between them."""
    count = len(tables)
    heading = np.exp(1j * rng.uniform(0.0, 2.5, count))
    _put_puck(tables, np.full(count, 8.5 + 3.5j), heading * rng.uniform(10.0, 40.0, count))
    return np.zeros((count, spec.ACTION_SIZE))


def post_bounces(tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    count = len(tables)
    post = spec.POST_X + 1j * (spec.POST_Y - rng.uniform(0.0, 0.55, count))
    heading = np.exp(1j * rng.uniform(-0.2, 1.0, count))
    _put_puck(tables, post - 3.0 * heading, heading * rng.uniform(10.0, 40.0, count))
    return np.zeros((count, spec.ACTION_SIZE))


def pinches(tables: np.ndarray, rng: np.random.Generator) -> np.ndarray:
    """A free mallet crushes a puck that lies beside the side rail."""
    count = len(tables)
    x = rng.uniform(-9.5, -6.0, count)
    y = spec.HALF_WIDTH - spec.PUCK_RADIUS - 0.03  # Any nearer, and it would leave by itself.
    _put_puck(tables, x + 1j * y, np.zeros(count))
    tables["near"]["top_speed"] = rng.uniform(15.0, spec.POINTER_TOP_SPEED, count)
    return np.stack([x + rng.uniform(-0.5, 0.5, count), np.full(count, spec.HALF_WIDTH)], axis=1)


def lost_pucks(act: Callable[[Game, int], None], points: int, tables: int = 128) -> int:
    """In how many of so many PhysX points against COM the puck was ever off the table.

    That is: past a rail or inside a post, over the end line outside the goal, or not a number.
    """
    game = Game(
        min(tables, points), far=Control.COM, restart=Restart.NEVER, engine=PhysXEngine(), seed=1
    )
    lost: set[int] = set()
    state = game.tables
    while (state["ending"] == Ending.PLAYING).any():
        act(game, NEAR)
        game.step()
        lost.update(state["number"][~is_on_table(state)].tolist())
        more = game.next_numbers() < points
        game.restart(more & (state["ending"] != Ending.PLAYING))
    return len(lost)


def is_on_table(tables: np.ndarray) -> np.ndarray:
    x, y = abs(tables["puck_x"]), abs(tables["puck_y"])
    to_end_rail = np.hypot((spec.POST_X - x).clip(0.0), (spec.POST_Y - y).clip(0.0))
    clearance = np.minimum(spec.HALF_WIDTH - y, to_end_rail - spec.POST_RADIUS)
    return clearance > spec.PUCK_RADIUS - 1e-4


def _pair(count: int, near: Control, far: Control, **settings: float) -> tuple[Game, Game]:
    game_settings = GameSettings.from_parameters(settings)
    ours, theirs = (
        Game(count, game_settings, near=near, far=far, restart=Restart.NEVER, engine=engine)
        for engine in (None, PhysXEngine())
    )
    return ours, theirs


def _put_puck(tables: np.ndarray, place: np.ndarray, velocity: np.ndarray) -> None:
    """Vectors here are complex numbers."""
    tables["puck_x"], tables["puck_y"] = place.real, place.imag
    tables["puck_vx"], tables["puck_vy"] = velocity.real, velocity.imag


def _velocities(game: Game) -> np.ndarray:
    return game.tables["puck_vx"] + 1j * game.tables["puck_vy"]


# What is hit, how that is set up, and what moves the near mallet.
HITS: dict[str, tuple[Setup, Control]] = {
    "arm strikes": (arm_strikes, Control.ARM),
    "free mallet strikes": (mallet_strikes, Control.POINTER),
    "rail bounces": (rail_bounces, Control.IDLE),
    "post bounces": (post_bounces, Control.IDLE),
    "pinches": (pinches, Control.POINTER),
}
