"""PhysX in place of the simulator's physics step, under the same rules."""

import numpy as np

from airhockey.physx import scene as parts
from airhockey.sim.jit import inlined, kernel
from airhockey.sim.kinematics import is_arm, place_arm
from airhockey.sim.state import Side
from airhockey.spec import PHYSICS_TIME, Control

_ARM, _FREE, _ABSENT = range(3)

# A table's row of motion: four numbers each for the puck, the near side and the far side.
_MOTION = 12
# Its row of orders: two numbers for each side, then all that fixes how its scene is built.
_ORDERS = 8


class PhysXEngine:
    """A `sim.game.PhysicsEngine` for one `Game`. Each table is a PhysX scene of its own.

    PhysX keeps the state, as it does in Unity. A body is put somewhere else only when the rules
    have moved it, as a serve does.
    """

    def __init__(self) -> None:
        self._scenes: dict[int, _Scene] = {}

    def advance(self, tables: np.ndarray, moving: np.ndarray) -> None:
        motion, orders = _read(tables, moving)
        moved = []
        for index, before, order in zip(
            moving.tolist(), motion.tolist(), orders.tolist(), strict=True
        ):
            scene, build = self._scenes.get(index), order[4:]
            if scene is None or scene.build != build:
                scene = self._scenes[index] = _Scene(build)
            moved.append(scene.step(before, order))
        _write(tables, moving, np.array(moved, np.float64).reshape(-1, _MOTION))


class _Scene:
    def __init__(self, build: list[float]) -> None:
        near, far, restitution_scale, drive_scale = self.build = build
        self._scene = parts.create_scene()
        parts.add_rails(self._scene, restitution_scale)
        self._puck = parts.add_puck(self._scene, restitution_scale)
        # Each body comes with its first column in the motion, and in the orders.
        self._arms, self._mallets = [], []
        for facing, body, columns in (1, near, (4, 0)), (-1, far, (8, 2)):
            if body == _ARM:
                arm = parts.add_arm(self._scene, facing, restitution_scale, drive_scale)
                self._arms.append((arm, *columns))
            elif body == _FREE:
                mallet = parts.add_free_mallet(self._scene, restitution_scale)
                self._mallets.append((mallet, *columns))
        self._motion = [np.nan] * _MOTION

    def step(self, motion: list[float], orders: list[float]) -> list[float]:
        """Turns `motion` from the state before one physics step into the state after it."""
        if motion != self._motion:
            self._place(motion)
        for arm, _, order in self._arms:
            arm.set_drive_velocity_target(orders[order : order + 2])
        for mallet, column, order in self._mallets:
            motion[column : column + 2] = target = orders[order : order + 2]
            mallet.set_root_pose(parts.Pose((*target, 0.0)))
        self._scene.step()
        motion[0], motion[1], _ = self._puck.pose.p.tolist()
        motion[2], motion[3], _ = self._puck.velocity.tolist()
        for arm, column, _ in self._arms:
            motion[column : column + 4] = arm.get_qpos().tolist() + arm.get_qvel().tolist()
        self._motion = motion
        return motion

    def _place(self, motion: list[float]) -> None:
        if motion[4:] != self._motion[4:]:
            # SAPIEN cannot teleport a kinematic link, so it takes a spare step to get there.
            for mallet, column, _ in self._mallets:
                mallet.set_root_pose(parts.Pose((*motion[column : column + 2], 0.0)))
            if self._mallets:
                self._scene.step()
            for arm, column, _ in self._arms:
                arm.set_qpos(motion[column : column + 2])
                arm.set_qvel(motion[column + 2 : column + 4])
        self._puck.set_pose(parts.Pose((motion[0], motion[1], 0.0)))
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
