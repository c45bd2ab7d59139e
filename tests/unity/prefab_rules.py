"""Checking that the prefab's physics is that of the rules. Names and looks are free to change."""

import math

import numpy as np
from scipy.spatial.transform import Rotation

from airhockey import spec

HEIGHT = spec.PUCK_HEIGHT
MALLET_BOUNCINESS = 2 * spec.MALLET_RESTITUTION - spec.RAIL_RESTITUTION
AVERAGE, FORCE_DRIVE, REVOLUTE, LIMITED, FREE, FLAT_AND_UNSPINNING = 0, 0, 2, 1, 2, 116


def rule_faults(assets):
    prefab = _Prefab(assets)
    prefab.check()
    return prefab.faults


def _numbers(value):
    return np.array([float(n) for n in value.values()] if isinstance(value, dict) else value, float)


class _Prefab:
    def __init__(self, assets):
        self.faults = []
        self._assets = assets
        self._objects = assets.objects(assets.prefab)
        self._physics = assets.settings("DynamicsManager")

    def check(self):
        (arena,) = self._all("Arena")
        bodies = self._at(arena["bodies"])
        self._check_puck(self._at(self._at(bodies["puck"])["body"]))
        self._check_rails()
        for team, end in enumerate(("near", "far")):
            self._check_arm(self._at(bodies[f"{end}Arm"]), 1 - 2 * team)
            self._check_agent(self._at(arena[f"{end}Agent"]), team)
        free = self._at(bodies["freeMallet"])
        self._check_mallet(self._beside(free, "SphereCollider"))
        self._expect_fields(self._at(free["body"]), m_IsKinematic=1)
        self._expect(
            "free mallet's frame", self._place(self._at(free["frame"]), [1, 0, 1]), [-1, 0, -1]
        )
        listed = [self._at(shape) for shape in bodies["railBouncers"] + bodies["mallets"]]
        if any(shape not in listed for shape in self._solids("")):
            self.faults.append("a collider is not in the lists of TableBodies")
        self._check_settings()

    def _check_puck(self, body):
        self._expect_fields(body, m_Mass=spec.PUCK_MASS, m_Constraints=FLAT_AND_UNSPINNING)
        self._expect_fields(body, m_LinearDamping=0, m_UseGravity=0, m_IsKinematic=0)
        self._expect_fields(body, m_CollisionDetection=0)
        self._check_sphere(self._beside(body, "SphereCollider"), spec.PUCK_RADIUS)
        self._check_material(self._beside(body, "SphereCollider"), spec.RAIL_RESTITUTION)

    def _check_rails(self):
        faces, posts = [], []
        for box in self._solids("Box"):
            centre, half = _numbers(box["m_Center"]), _numbers(box["m_Size"]) / 2
            low, high = np.sort([self._place(box, centre + s * half) for s in (-1, 1)], axis=0)
            faces.append(min(low[2], high[2], key=abs))
            covers = min(-low[0], high[0]) >= spec.HALF_LENGTH and low[1] < HEIGHT < high[1]
            self._expect("side rail covers the side", covers, True)
        self._expect("side rails' faces", sorted(faces), [-spec.HALF_WIDTH, spec.HALF_WIDTH])
        for capsule in self._solids("Capsule"):
            self._expect_fields(capsule, m_Radius=spec.POST_RADIUS)
            half = float(capsule["m_Height"]) / 2 - spec.POST_RADIUS
            axis = np.eye(3)[int(capsule["m_Direction"])] * half
            ends = [self._place(capsule, _numbers(capsule["m_Center"]) + s * axis) for s in (-1, 1)]
            post, corner = sorted(ends, key=lambda end: abs(end[2]))
            posts.append(post.round(4).tolist())
            self._expect("end rail reaches the side", abs(corner[2]) >= spec.HALF_WIDTH, True)
            self._expect("end rail is straight", corner[:2], post[:2])
        wanted = [[x * spec.POST_X, HEIGHT, z * spec.POST_Y] for x in (-1, 1) for z in (-1, 1)]
        self._expect("posts", sorted(posts), wanted)
        for rail in self._solids("Box") + self._solids("Capsule"):
            self._check_material(rail, spec.RAIL_RESTITUTION)

    def _check_arm(self, arm, facing):
        root, shoulder, elbow, mallet = (
            self._at(arm[part]) for part in ("root", "shoulder", "elbow", "mallet")
        )
        base = np.array([-facing * spec.HALF_LENGTH, HEIGHT, 0])
        self._expect("arm's base", self._place(root, [1, 0, 0]), base + np.array([facing, 0, 0]))
        self._expect_fields(root, m_Immovable=1)
        for link, anchor, twist in (shoulder, 0, FREE), (elbow, spec.LINK_LENGTH, LIMITED):
            self._check_link(link, anchor, twist)
        low, high = np.degrees([0, spec.ELBOW_LIMIT])
        margin = math.degrees(spec.PHYSX_LIMIT_MARGIN)
        self._expect_fields(elbow["m_XDrive"], lowerLimit=low - margin, upperLimit=high + margin)
        self._expect(
            "mallet on the forearm",
            self._place(mallet),
            self._place(elbow, [spec.LINK_LENGTH, 0, 0]),
        )
        self._check_mallet(mallet)

    def _check_link(self, link, anchor, twist):
        self._expect_fields(link, m_ArticulationJointType=REVOLUTE, m_Twist=twist, m_MatchAnchors=0)
        self._expect_fields(link, m_ParentAnchorPosition=[anchor, 0, 0], m_AnchorPosition=[0, 0, 0])
        for name in "m_ParentAnchorRotation", "m_AnchorRotation":
            axes = Rotation.from_quat(_numbers(link[name])).apply([[1, 0, 0], [0, 0, 1]])
            self._expect(f"{name}'s x and z axes", axes, [[0, -1, 0], [0, 0, 1]])
        self._expect_fields(link, m_Mass=spec.LINK_MASS, m_ImplicitCom=0, m_ImplicitTensor=0)
        self._expect_fields(link, m_CenterOfMass=[spec.LINK_LENGTH / 2, 0, 0])
        self._expect_fields(link, m_InertiaTensor=[spec.LINK_MASS * spec.LINK_LENGTH**2 / 12] * 3)
        self._expect_fields(
            link, m_LinearDamping=0, m_AngularDamping=0, m_JointFriction=0, m_UseGravity=0
        )
        self._expect_fields(
            link["m_XDrive"], stiffness=0, damping=spec.PHYSX_DRIVE_DAMPING, driveType=FORCE_DRIVE
        )
        self._expect("drive has no force limit", float(link["m_XDrive"]["forceLimit"]) > 1e30, True)

    def _check_mallet(self, mallet):
        self._check_sphere(mallet, spec.MALLET_RADIUS)
        self._check_material(mallet, MALLET_BOUNCINESS)
        excluded = int(mallet["m_ExcludeLayers"]["m_Bits"])
        matrix = np.frombuffer(bytes.fromhex(self._physics["m_LayerCollisionMatrix"]), "<u4")
        masks = {"its excluded layers": ~excluded, "the matrix": int(matrix[self._layer(mallet)])}
        for shape in self._solids(""):
            for by, mask in masks.items():
                met, is_puck = mask >> self._layer(shape) & 1, bool(self._beside(shape, "Puck"))
                self._expect(f"by {by}, a mallet meets only the puck", met, is_puck)

    def _layer(self, component):
        return int(self._at(component["m_GameObject"])["m_Layer"])

    def _check_sphere(self, sphere, radius):
        self._expect_fields(sphere, m_Radius=radius, m_Center=[0, 0, 0])
        sizes = [math.dist(self._place(sphere, axis), self._place(sphere)) for axis in np.eye(3)]
        self._expect(
            "sphere's scale and height", [*sizes, self._place(sphere)[1]], [1, 1, 1, HEIGHT]
        )

    def _check_material(self, shape, bounciness):
        path = self._assets.paths.get(shape["m_Material"].get("guid"))
        if path is None:
            self.faults.append(f"a {shape['class']} has no physics material")
            return
        (material,) = self._assets.objects(path).values()
        self._expect_fields(material, m_Bounciness=bounciness, m_BounceCombine=AVERAGE)
        self._expect_fields(material, m_DynamicFriction=0, m_StaticFriction=0)

    def _check_agent(self, agent, team):
        behavior = self._beside(agent, "BehaviorParameters")
        brain = behavior["m_BrainParameters"]
        self._expect("m_BehaviorName", behavior["m_BehaviorName"] == spec.BEHAVIOR_NAME, True)
        self._expect_fields(behavior, TeamId=team)
        self._expect_fields(brain, VectorObservationSize=spec.OBSERVATION_SIZE)
        self._expect_fields(brain["m_ActionSpec"], m_NumContinuousActions=spec.ACTION_SIZE)
        self._expect_fields(agent, MaxStep=0)  # The rules end episodes.
        requester = self._beside(agent, "DecisionRequester")
        self._expect("only the near arm has a DecisionRequester", bool(requester), team == 0)
        if requester:
            self._expect_fields(requester, DecisionPeriod=spec.PHYSICS_STEPS, DecisionStep=0)

    def _check_settings(self):
        physics = self._physics
        self._expect_fields(physics, m_DefaultContactOffset=spec.CONTACT_OFFSET, m_SolverType=0)
        self._expect_fields(physics, m_SimulationMode=0)

    def _expect(self, what, value, wanted):
        value, wanted = _numbers(value), _numbers(wanted)
        if value.shape != wanted.shape or not np.allclose(value, wanted, atol=1e-4):
            self.faults.append(f"{what}: {value.tolist()}, but the rules say {wanted.tolist()}")

    def _expect_fields(self, fields, **wanted):
        for name, value in wanted.items():
            self._expect(f"{fields.get('class', '')}.{name}", fields[name], value)

    def _at(self, reference):
        return self._objects[reference["fileID"]]

    def _all(self, name):
        return [fields for fields in self._objects.values() if fields["class"].endswith(name)]

    def _solids(self, shape):
        return [found for found in self._all(f"{shape}Collider") if found["m_IsTrigger"] == "0"]

    def _beside(self, component, name):
        same = (c for c in self._all(name) if c["m_GameObject"] == component["m_GameObject"])
        return next(same, None)

    def _place(self, component, point=(0, 0, 0)):
        """Where a point in a component's own space is, in the space of the prefab's root."""
        transform, point = self._beside(component, "Transform"), np.array(point, float)
        while transform["m_Father"]["fileID"] != "0":
            turn = Rotation.from_quat(_numbers(transform["m_LocalRotation"]))
            point = turn.apply(point * _numbers(transform["m_LocalScale"]))
            point += _numbers(transform["m_LocalPosition"])
            transform = self._at(transform["m_Father"])
        return point
