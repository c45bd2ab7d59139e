"""Setting up tables by hand, and rough play that reaches rails, corners and pinches."""

import numpy as np

from airhockey.settings import GameSettings
from airhockey.sim.game import FAR, NEAR, Game, Restart
from airhockey.sim.jit import kernel
from airhockey.sim.physics import step_physics
from airhockey.spec import Control, Ending


def new_game(tables=1, near=Control.ARM, far=Control.IDLE, engine=None, seed=0, **settings):
    settings = GameSettings(**settings)
    return Game(tables, settings, seed, near=near, far=far, restart=Restart.NEVER, engine=engine)


def put_puck(game, x, y, vx=0.0, vy=0.0):
    tables = game.tables
    tables["puck_x"], tables["puck_y"], tables["puck_vx"], tables["puck_vy"] = x, y, vx, vy
    tables["half"] = np.where(tables["puck_x"] < 0, -1.0, 1.0)
    game.restart(np.zeros(len(tables), bool))


def play(game, decisions):
    for _ in range(decisions):
        game.step()


def play_out(game):
    while (game.tables["ending"] == Ending.PLAYING).any():
        game.step()
    return game.results


def puck(tables):
    """Position and velocity, as complex numbers."""
    return tables["puck_x"] + 1j * tables["puck_y"], tables["puck_vx"] + 1j * tables["puck_vy"]


def mallet(tables, name):
    """Position and velocity in the board frame, as complex numbers."""
    side = tables[name]
    facing = side["facing"]
    return facing * (side["x"] + 1j * side["y"]), facing * (side["vx"] + 1j * side["vy"])


def brawl(game, decisions, seed=0):
    """Both sides run at the puck, some wildly. Yields after each decision."""
    rng = np.random.default_rng(seed)
    wildness = (np.arange(len(game.tables)) % 3)[:, None] ** 2 / 2
    for decision in range(decisions):
        if decision % 15 == 0:
            noise = rng.normal(size=game.actions.shape) * wildness
        for index, name in (NEAR, "near"), (FAR, "far"):
            side = game.tables[name]
            place = side["facing"] * puck(game.tables)[0]
            reach = np.minimum(place.real, -1.5) + 11 + 1j * place.imag
            half_elbow = np.arccos(np.minimum(abs(reach) / 10, 1))
            turns = np.angle(reach) - half_elbow - side["shoulder"], 2 * half_elbow - side["elbow"]
            game.actions[index] = noise[index] + np.where(
                (side["control"] == Control.POINTER)[:, None],
                np.stack([place.real, place.imag], axis=1),
                np.clip(8 * np.stack(turns, axis=1), -1, 1),
            )
        game.step()
        yield


@kernel
def _step_tables(tables, moving):
    for index in moving:
        step_physics(tables[index])


class OwnPhysics:
    """The simulator's physics as an outside engine, so that each physics step can be watched."""

    advance = staticmethod(_step_tables)


class Watched:
    """Calls `look(before, after)` around each of an engine's steps, before the rules mend it."""

    def __init__(self, engine, look):
        self._engine, self._look = engine, look

    def advance(self, tables, moving):
        before = tables[moving]
        self._engine.advance(tables, moving)
        self._look(before, tables[moving])


class Inspector:
    """A `look` that asserts what must hold at every physics step, and counts the hard cases."""

    def __init__(self, overshoot):
        self._overshoot = overshoot
        self.pinches = self.corners = self.fast = 0

    def __call__(self, before, after):
        place, velocity = puck(before)
        x, y = abs(place.real), abs(place.imag)
        assert (y <= 5.6 + 1e-9).all()
        assert (np.hypot(11.2 - x, (2.2 - y).clip(0)) >= 0.6 - 1e-9).all()
        assert (x <= 11).all()
        at_rail = (y > 5.3) | (x > 10.3)

        top_speed = np.full(len(before), 40.0)
        for name in "near", "far":
            side, (centre, _) = before[name], mallet(before, name)
            assert (abs(side["y"]) < 5.4 + self._overshoot).all()
            assert (side["x"] > -10.4 - self._overshoot).all()
            assert (abs(np.degrees(side["elbow"]) - 84.5) < 84.5 + 10 * self._overshoot).all()

            offset, later = place - centre, puck(after)[0] - mallet(after, name)[0]
            touching = abs(offset) < 1.02
            passed = ((offset * later.conj()).real < 0) & (abs(offset) < 2)
            assert not (passed & ~at_rail).any()  # A pinched puck may slide out on either side.
            top_speed[touching] = np.inf
            self.pinches += (at_rail & (abs(offset) < 0.9)).sum()
        assert (abs(velocity) <= top_speed + 1e-6).all()
        self.corners += ((y > 5.5) & (x > 10.5)).sum()
        self.fast += (abs(velocity) > 41).sum()
