"""How episodes and rallies start."""

import math
from typing import Any

import numpy as np

from airhockey.settings import OPPONENTS
from airhockey.sim.geometry import bank_rise, length
from airhockey.sim.jit import jitable
from airhockey.sim.kinematics import joint_angles, place_arm
from airhockey.sim.random import choose, next_bits, scramble, uniform
from airhockey.sim.scripted import top_speed
from airhockey.sim.state import Setup, Side, Table
from airhockey.spec import (
    GAME_DECISIONS,
    HOME_X,
    PHYSICS_TIME,
    POST_RADIUS,
    POST_X,
    POST_Y,
    PUCK_RADIUS,
    Control,
    Ending,
    Kind,
)

FIRED_SPREAD = math.radians(60)

_OPPONENT_CONTROLS = tuple(control.value for control in OPPONENTS.values())


@jitable
def next_number(number: Any, first: int, tables: int) -> Any:
    """The episode that follows on the same table, where play began with episode `first`.

    Even and odd episodes must alternate, since the serve goes by them. So where the number of
    tables is even, neighbours trade places in each round.
    """
    return first + ((number - first + tables) ^ (1 - tables % 2))


@jitable
def start_episode(table: Table, setup: Setup, number: int) -> None:
    """All that is drawn here depends on the seed and the number alone, never on other tables."""
    table.number = number
    table.random.state = scramble(scramble(setup.key) + np.uint64(number))
    table.kind = choose(table.random, setup.trials)
    opponent = _OPPONENT_CONTROLS[choose(table.random, setup.opponents)]
    if table.kind == Kind.SHOTS or table.kind == Kind.FIRED:
        opponent = Control.ABSENT.value
    elif setup.far >= 0:
        opponent = setup.far
    one_more = uniform(table.random, 0.0, 1.0) < setup.action_delay
    table.action_delay = setup.action_delay_decisions + one_more
    table.sensing_delay = setup.sensing_delay
    table.sensing_noise = setup.sensing_noise
    table.sensing_velocity_noise = setup.sensing_velocity_noise
    table.restitution_scale = setup.restitution_scale
    table.drive_scale = setup.drive_scale
    for term in range(len(setup.weights)):
        table.weights[term] = setup.weights[term]
    table.sign_rule = setup.sign_rule and opponent == Control.ARM
    table.ending = Ending.PLAYING.value
    table.decisions = 0
    table.decision_limit = GAME_DECISIONS if table.kind == Kind.GAME else setup.episode_decisions
    _seat(table.near, 1.0, setup.near, next_bits(table.random))
    _seat(table.far, -1.0, opponent, next_bits(table.random))

    in_turn = table.kind == Kind.POINTS or table.kind == Kind.GAME
    far_serves = number % 2 == 1 if in_turn else table.kind != Kind.ATTACK
    serve(table, table.far if far_serves else table.near)
    if table.kind == Kind.SHOTS:
        _shoot_at_goal(table)
    elif table.kind == Kind.FIRED:
        speed = _place_shot(table)
        angle = uniform(table.random, -FIRED_SPREAD, FIRED_SPREAD)
        table.puck_vx, table.puck_vy = -speed * math.cos(angle), speed * math.sin(angle)


@jitable
def serve(table: Table, server: Side) -> None:
    """Send both mallets home, and lay the puck in front of the server."""
    _rest(table.near)
    _rest(table.far)
    table.puck_x = server.facing * uniform(table.random, -7.0, -4.5)
    table.puck_y = server.facing * uniform(table.random, -3.0, 3.0)
    table.puck_vx = table.puck_vy = 0.0
    table.half = -server.facing
    table.rally_decisions = table.half_decisions = table.crossings = 0


@jitable
def _seat(side: Side, facing: float, control: int, seed: np.uint64) -> None:
    side.facing = facing
    side.control = control
    side.top_speed = top_speed(control)
    side.random.state = side.seed = seed
    side.score = side.faults = 0
    side.action_change = 0.0
    side.touched = side.sent = side.received = side.scored = False
    for term in range(len(side.returns)):
        side.returns[term] = 0.0


@jitable
def _rest(side: Side) -> None:
    side.shoulder_speed = side.elbow_speed = side.shoulder_drive = side.elbow_drive = 0.0
    side.shoulder_action = side.elbow_action = 0.0
    side.last_shoulder_action = side.last_elbow_action = 0.0
    side.shoulder_command = side.elbow_command = 0.0
    side.effort = 1.0
    shoulder, elbow = joint_angles(HOME_X, 0.0)
    place_arm(side, shoulder, elbow)
    side.x = side.last_x = side.target_x = HOME_X
    side.y = side.last_y = side.target_y = 0.0
    side.earlier_touch = side.shot_seen = False
    side.timer = side.aim = 0
    side.guard_error = side.aim_offset = 0.0


@jitable
def _place_shot(table: Table) -> float:
    """Put the puck in the far half, and draw its speed."""
    table.puck_x = uniform(table.random, 1.0, 6.0)
    table.puck_y = uniform(table.random, -5.0, 5.0)
    return uniform(table.random, 10.0, 40.0)


@jitable
def _shoot_at_goal(table: Table) -> None:
    """Half the shots are direct and half bank once. All pass clear of both posts."""
    speed = _place_shot(table)
    path = uniform(table.random, -2.0, 2.0)
    banks = abs(path) > 1.0
    run = POST_X + table.puck_x
    while True:
        aim = uniform(table.random, -POST_Y, POST_Y)
        rise = aim - table.puck_y
        if banks:
            rise = bank_rise(table.puck_y, aim, math.copysign(1.0, path))
        distance = length(run, rise)
        table.puck_vx, table.puck_vy = -speed * run / distance, speed * rise / distance
        # A bounce comes up to one physics step late, which moves the arrival.
        slack = abs(table.puck_vy) * PHYSICS_TIME if banks else 0.0
        if (POST_Y - abs(aim) - slack) * run / distance > POST_RADIUS + PUCK_RADIUS:
            return
