"""A table's bodies in PhysX, through SAPIEN, each as the Unity prefab has it.

A table lies in the xy plane, at some height z: stacked tables keep all of float32's precision.
"""

import math
import warnings
from functools import cache
from typing import Any

from airhockey import spec
from airhockey.errors import UserError, how_to_add

try:
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "pkg_resources is deprecated")
        import sapien.core as sapien
except ImportError as error:
    raise UserError(
        f"PhysX could not be loaded ({error}). It needs x86-64 Linux, Python 3.10, three system "
        f"libraries (apt install libvulkan1 libgl1 libx11-6) and SAPIEN. {how_to_add('physx')}"
    ) from error

Pose = sapien.Pose

# Rotations, as quaternions. Joints turn about their x axis, and capsules lie along theirs.
_HALF = math.sqrt(0.5)
_X_UP = (_HALF, 0.0, -_HALF, 0.0)
_X_ACROSS = (_HALF, 0.0, 0.0, _HALF)
_FACING = {1: (1.0, 0.0, 0.0, 0.0), -1: (0.0, 0.0, 0.0, 1.0)}

# Collision groups: only the puck hits anything. The rules keep mallets off the rails.
_PUCK, _OBSTACLE = (1, 2, 0, 0), (2, 1, 0, 0)
_RAIL_THICKNESS = 1.0


@cache
def _physx() -> Any:
    """SAPIEN allows one engine in a process. These tolerances are PhysX's own, and Unity's."""
    engine = sapien.Engine(thread_count=0, tolerance_length=1.0, tolerance_speed=10.0)
    # SAPIEN removes a kinematic link twice, and logs PhysX's harmless refusal as critical.
    engine.set_log_level("off")
    return engine


@cache
def _material(restitution: float) -> Any:
    return _physx().create_physical_material(0.0, 0.0, restitution)


def create_scene() -> Any:
    config = sapien.SceneConfig()
    config.gravity = (0.0, 0.0, 0.0)
    config.enable_pcm = True
    config.enable_tgs = config.enable_ccd = False
    config.solver_iterations, config.solver_velocity_iterations = spec.SOLVER_ITERATIONS, 1
    config.contact_offset = spec.CONTACT_OFFSET
    config.bounce_threshold = spec.BOUNCE_THRESHOLD
    config.sleep_threshold = 0.0
    scene = _physx().create_scene(config)
    scene.set_timestep(spec.PHYSICS_TIME)
    return scene


def add_rails(scene: Any, z: float, restitution_scale: float) -> Any:
    """An end rail is a capsule, whose round end is the post. A seam there would bend bounces."""
    material = _material(spec.RAIL_RESTITUTION * restitution_scale)
    builder = scene.create_actor_builder().set_collision_groups(*_OBSTACLE)
    half_rail = (spec.HALF_WIDTH - spec.GOAL_HALF_WIDTH) / 2
    for across in (-1, 1):
        builder.add_box_collision(
            Pose((0.0, across * (spec.HALF_WIDTH + _RAIL_THICKNESS / 2), z)),
            (spec.HALF_LENGTH + _RAIL_THICKNESS, _RAIL_THICKNESS / 2, _RAIL_THICKNESS / 2),
            material,
        )
        for along in (-1, 1):
            centre = (along * spec.POST_X, across * (spec.POST_Y + half_rail), z)
            builder.add_capsule_collision(
                Pose(centre, _X_ACROSS), spec.POST_RADIUS, half_rail, material
            )
    return builder.build_static()


def add_puck(scene: Any, restitution_scale: float) -> Any:
    builder = scene.create_actor_builder().set_collision_groups(*_PUCK)
    material = _material(spec.RAIL_RESTITUTION * restitution_scale)
    builder.add_sphere_collision(Pose(), spec.PUCK_RADIUS, material)
    inertia = 0.4 * spec.PUCK_MASS * spec.PUCK_RADIUS**2
    puck = builder.set_mass_and_inertia(spec.PUCK_MASS, Pose(), (inertia,) * 3).build()
    puck.lock_motion(x=False, y=False, z=True, rx=True, ry=True, rz=True)
    puck.set_damping(0.0, 0.0)
    return puck


def add_arm(scene: Any, z: float, facing: int, restitution_scale: float, drive_scale: float) -> Any:
    builder = scene.create_articulation_builder()
    link = builder.create_link_builder()
    inertia = spec.LINK_MASS * spec.LINK_LENGTH**2 / 12
    elbow_limits = -spec.PHYSX_LIMIT_MARGIN, spec.ELBOW_LIMIT + spec.PHYSX_LIMIT_MARGIN
    joints = (0.0, (-math.inf, math.inf)), (spec.LINK_LENGTH, elbow_limits)
    for anchor, limits in joints:
        link = builder.create_link_builder(link)
        link.set_joint_properties(
            "revolute", [limits], Pose((anchor, 0.0, 0.0), _X_UP), Pose(q=_X_UP), 0.0, 0.0
        )
        middle = Pose((spec.LINK_LENGTH / 2, 0.0, 0.0))
        link.set_mass_and_inertia(spec.LINK_MASS, middle, (inertia,) * 3)
    _add_mallet_head(link, (spec.LINK_LENGTH, 0.0, 0.0), restitution_scale)

    arm = builder.build(fix_root_link=True)
    arm.set_root_pose(Pose((-facing * spec.HALF_LENGTH, 0.0, z), _FACING[facing]))
    for joint in arm.get_active_joints():
        joint.set_drive_property(0.0, spec.PHYSX_DRIVE_DAMPING * drive_scale)
    for body in arm.get_links():
        body.set_damping(0.0, 0.0)
    return arm


class FreeMallet:
    """A kinematic body.

    SAPIEN sets PhysX's kinematic target (Unity's `MovePosition`) only for the child links of a
    kinematic articulation, so this is one, fixed to an empty root. Links always begin at the
    origin, so the collider is offset to the mallet's first place.
    """

    def __init__(self, scene: Any, x: float, y: float, z: float, restitution_scale: float) -> None:
        builder = scene.create_articulation_builder()
        link = builder.create_link_builder(builder.create_link_builder())
        link.set_joint_properties("fixed", [])
        _add_mallet_head(link, (x, y, z), restitution_scale)
        self.body = builder.build_kinematic()
        self._first = self._place = x, y

    def move_to(self, x: float, y: float) -> None:
        """Go there during the next step."""
        if (x, y) != self._place:
            self._place = x, y
            self.body.set_root_pose(Pose((x - self._first[0], y - self._first[1], 0.0)))


def _add_mallet_head(link: Any, offset: tuple[float, ...], restitution_scale: float) -> None:
    # PhysX averages the restitutions of two bodies, and the puck has the rails'.
    restitution = (2 * spec.MALLET_RESTITUTION - spec.RAIL_RESTITUTION) * restitution_scale
    link.set_collision_groups(*_OBSTACLE)
    link.add_sphere_collision(Pose(offset), spec.MALLET_RADIUS, _material(restitution))
