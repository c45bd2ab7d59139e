"""PhysX in place of the simulator's physics step, under the same rules."""

from collections import defaultdict
from typing import Any

import numpy as np

from airhockey.physx import scene as parts
from airhockey.sim.jit import inlined, kernel
from airhockey.sim.kinematics import is_arm, place_arm
from airhockey.sim.state import Side
from airhockey.spec import PHYSICS_TIME, Control

_ARM, _FREE, _ABSENT = range(3)

# A table's row of motion: four numbers each for the puck, the near side and the far side.
_MOTION = 12
# Its row of orders: two numbers for each side, then all that fixes how its bodies are built.
_ORDERS = 8

# As in Unity's training scene. A scene for each table would be slower.
_TABLES_PER_SCENE = 16
_SPACING = 2.0


class PhysXEngine:
    """A `sim.game.PhysicsEngine` for one `Game`.

    PhysX keeps the state, as it does in Unity: only the puck is written back, when the rules have
    confined it. A table's bodies are built for one rally, so finished tables cost nothing.
    """

    def __init__(self) -> None:
        self._scenes: dict[int, Any] = defaultdict(parts.create_scene)
        self._rallies: dict[int, _Rally] = {}

    def advance(self, tables: np.ndarray, moving: np.ndarray) -> None:
        indices, rallies = moving.tolist(), self._rallies
        motions, orders = _read(tables, moving)
        for index in rallies.keys() - indices:
            rallies.pop(index).remove()
        for index, motion, order in zip(indices, motions.tolist(), orders.tolist(), strict=True):
            if index in rallies and not rallies[index].goes_on(motion, order[4:]):
                rallies.pop(index).remove()
            if index not in rallies:
                scene, level = divmod(index, _TABLES_PER_SCENE)
                rallies[index] = _Rally(self._scenes[scene], level * _SPACING, motion, order[4:])
            rallies[index].prepare(motion, order)
        for scene in {index // _TABLES_PER_SCENE for index in indices}:
            self._scenes[scene].step()
        moved = [rallies[index].read() for index in indices]
        _write(tables, moving, np.array(moved, np.float64).reshape(-1, _MOTION))


class _Rally:
    """One table's bodies."""

    def __init__(self, scene: Any, z: float, motion: list[float], build: list[float]) -> None:
        near, far, restitution_scale, drive_scale = self._build = build
        self._scene, self._z = scene, z
        self._rails = parts.add_rails(scene, z, restitution_scale)
        self._puck = parts.add_puck(scene, restitution_scale)
        # Each body comes with its first column in the motion, and in the orders.
        self._arms, self._mallets = [], []
        for facing, body, column, order in (1, near, 4, 0), (-1, far, 8, 2):
            place, speeds = motion[column : column + 2], motion[column + 2 : column + 4]
            if body == _ARM:
                arm = parts.add_arm(scene, z, facing, restitution_scale, drive_scale)
                arm.set_qpos(place)
                arm.set_qvel(speeds)
                self._arms.append((arm, column, order))
            elif body == _FREE:
                mallet = parts.FreeMallet(scene, place[0], place[1], z, restitution_scale)
                self._mallets.append((mallet, column, order))
        self._place_puck(motion)
        self._motion = motion

    def goes_on(self, motion: list[float], build: list[float]) -> bool:
        """Whether the mallets are where PhysX left them. After a serve they are not."""
        return motion[4:] == self._motion[4:] and build == self._build

    def prepare(self, motion: list[float], orders: list[float]) -> None:
        if motion != self._motion:
            self._place_puck(motion)
        for arm, _, order in self._arms:
            arm.set_drive_velocity_target(orders[order : order + 2])
        for mallet, column, order in self._mallets:
            motion[column : column + 2] = target = orders[order : order + 2]
            mallet.move_to(*target)
        self._motion = motion

    def read(self) -> list[float]:
        """The motion after the scene's step."""
        motion = self._motion
        motion[0], motion[1], _ = self._puck.pose.p.tolist()
        motion[2], motion[3], _ = self._puck.velocity.tolist()
        for arm, column, _ in self._arms:
            # Speeds come from the angles, as in Unity.
            shoulder, elbow = arm.get_qpos().tolist()
            motion[column + 2] = (shoulder - motion[column]) / PHYSICS_TIME
            motion[column + 3] = (elbow - motion[column + 1]) / PHYSICS_TIME
            motion[column], motion[column + 1] = shoulder, elbow
        return motion

    def remove(self) -> None:
        self._scene.remove_actor(self._rails)
        self._scene.remove_actor(self._puck)
        for arm, _, _ in self._arms:
            self._scene.remove_articulation(arm)
        for mallet, _, _ in self._mallets:
            self._scene.remove_kinematic_articulation(mallet.body)

    def _place_puck(self, motion: list[float]) -> None:
        self._puck.set_pose(parts.Pose((motion[0], motion[1], self._z)))
        self._puck.set_velocity((motion[2], motion[3], 0.0))


@kernel
def _read(tables: np.ndarray, moving: np.ndarray) -> tuple[np.ndarray, np.ndarray]:
    motion, orders = np.zeros((len(moving), _MOTION)), np.zeros((len(moving), _ORDERS))
    for row, index in enumerate(moving):
        table = tables[index]
        motion[row, 0], motion[row, 1] = table.puck_x, table.puck_y
        motion[row, 2], motion[row, 3] = table.puck_vx, table.puck_vy
        orders[row, 4] = _read_side(table.near, motion[row, 4:8], orders[row, 0:2])
        orders[row, 5] = _read_side(table.far, motion[row, 8:12], orders[row, 2:4])
        orders[row, 6], orders[row, 7] = table.restitution_scale, table.drive_scale
    return motion, orders


@inlined
def _read_side(side: Side, motion: np.ndarray, orders: np.ndarray) -> int:
    """An arm has joint angles and speeds, and drive targets. A free mallet has two places."""
    if is_arm(side):
        motion[0], motion[1] = side.shoulder, side.elbow
        motion[2], motion[3] = side.shoulder_speed, side.elbow_speed
        orders[0], orders[1] = side.shoulder_drive, side.elbow_drive
        return _ARM
    motion[0], motion[1] = side.facing * side.x, side.facing * side.y
    orders[0] = side.facing * (side.x + side.vx * PHYSICS_TIME)
    orders[1] = side.facing * (side.y + side.vy * PHYSICS_TIME)
    return _ABSENT if side.control == Control.ABSENT else _FREE


@kernel
def _write(tables: np.ndarray, moving: np.ndarray, motion: np.ndarray) -> None:
    for row, index in enumerate(moving):
        table = tables[index]
        table.puck_x, table.puck_y = motion[row, 0], motion[row, 1]
        table.puck_vx, table.puck_vy = motion[row, 2], motion[row, 3]
        _write_side(table.near, motion[row, 4:8])
        _write_side(table.far, motion[row, 8:12])


@inlined
def _write_side(side: Side, motion: np.ndarray) -> None:
    if is_arm(side):
        side.shoulder_speed, side.elbow_speed = motion[2], motion[3]
        place_arm(side, motion[0], motion[1])
    else:
        side.x, side.y = side.facing * motion[0], side.facing * motion[1]
