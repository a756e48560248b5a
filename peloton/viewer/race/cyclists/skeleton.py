"""Where the joints of a cyclist and his bicycle are, in each posture and at each point of the pedal stroke.

Joints are arrays of [joint, xyz, rider], in metres from the ground between the wheels: x is forward, y is
left and z is up. The sizes are those of a 56 cm racing bicycle and a rider of 1.80 m.
"""

from enum import IntEnum, auto

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats

WHEEL_M, CRANK_M = 0.335, 0.1725  # their radii
THIGH_M = SHIN_M = 0.44

_ARM_M = 0.29  # from the shoulder to the elbow, and from there to the hand
_HELMET_M = 0.13  # above the middle of the head
_ON_THE_ROAD = (0.08, 0.3, 0.0)  # a left foot
_BRACKET = (-0.08, 0.0, 0.27)


class Posture(IntEnum):
    """A way of sitting on a bicycle. A rider is a blend of them."""

    UPRIGHT = 0
    LOW = auto()
    TUCK = auto()
    TIME_TRIAL = auto()
    DANCE = auto()
    SPRINT = auto()
    SALUTE = auto()
    FOOT_DOWN = auto()


# The hips, the shoulders, the middle of the head, the left hand, and the way that the left elbow points
_POSTURES = np.array(
    [
        [(-0.26, 0, 1.04), (0.17, 0, 1.33), (0.29, 0, 1.48), (0.56, 0.2, 0.93), (-0.6, 0.45, -0.6)],
        [(-0.23, 0, 1.04), (0.27, 0, 1.19), (0.43, 0, 1.3), (0.6, 0.19, 0.93), (-0.6, 0.25, -0.8)],
        [(-0.3, 0, 1.03), (0.22, 0, 1.06), (0.4, 0, 1.13), (0.53, 0.19, 0.77), (-0.9, 0.2, -0.3)],
        [(-0.2, 0, 1.05), (0.32, 0, 1.2), (0.49, 0, 1.27), (0.72, 0.04, 1.03), (0, 0.02, -1)],
        [(-0.07, 0, 1.06), (0.31, 0, 1.42), (0.43, 0, 1.56), (0.58, 0.2, 0.93), (-0.6, 0.8, -0.1)],
        [(-0.11, 0, 1.06), (0.4, 0, 1.17), (0.57, 0, 1.25), (0.54, 0.2, 0.77), (-0.5, 0.9, 0.2)],
        [(-0.26, 0, 1.04), (-0.22, 0, 1.56), (-0.21, 0, 1.76), (-0.1, 0.52, 2.0), (0, 1, -0.6)],
        [(-0.03, 0, 0.92), (0.2, 0, 1.39), (0.26, 0, 1.58), (0.56, 0.2, 0.93), (-0.6, 0.45, -0.6)],
    ]
)
_ROCKS_RAD = np.array([0.012, 0.015, 0, 0.008, 0.13, 0.21, 0, 0])  # how far the bicycle swings to each side

_ON_THE_BICYCLE = {
    "bracket": _BRACKET,
    "seat_lug": (-0.225, 0, 0.76),
    "saddle_back": (-0.39, 0, 0.955),
    "saddle_nose": (-0.13, 0, 0.95),
    "seat_clamp": (-0.28, 0, 0.94),
    "crown": (0.405, 0, 0.69),
    "headset": (0.355, 0, 0.84),
    "stem": (0.47, 0, 0.875),
    "bottle_foot": (0.03, 0, 0.43),
    "bottle_top": (0.18, 0, 0.56),
    "rear_hub": (-0.49, 0, WHEEL_M),
    "front_hub": (0.5, 0, WHEEL_M),
}
_ON_EACH_SIDE = {
    "rear_axle": (-0.49, 0.05, WHEEL_M),
    "front_axle": (0.5, 0.05, WHEEL_M),
    "spindle": (-0.08, 0.06, 0.27),
    "bar": (0.47, 0.2, 0.875),
    "hood": (0.6, 0.2, 0.89),
    "drop": (0.57, 0.2, 0.755),
    "bar_end": (0.45, 0.2, 0.735),
    "arm_rest": (0.42, 0.06, 0.885),
    "extension": (0.71, 0.04, 1.0),
}
_ON_THE_BODY = ("hips", "neck", "head", "chin", "scalp", "helmet_back", "helmet_front")
_OF_EACH_LIMB = ("hip", "knee", "ankle", "heel", "toe", "pedal", "shoulder", "elbow", "hand")
SIDES = ("left", "right")
JOINTS = (
    *_ON_THE_BICYCLE,
    *(f"{side}_{name}" for name in _ON_EACH_SIDE for side in SIDES),
    *_ON_THE_BODY,
    *(f"{side}_{name}" for name in _OF_EACH_LIMB for side in SIDES),
)

_MIRROR = np.array([[1, 1, 1], [1, -1, 1]])[..., None]
_FRAME = np.concatenate(
    [[*_ON_THE_BICYCLE.values()], *(np.array(at) * _MIRROR[..., 0] for at in _ON_EACH_SIDE.values())]
)
_HEAD = np.array([(0, 0, 0), (0.035, 0, -0.125), (-0.01, 0, 0.09), (-0.165, 0, 0.05), (0.14, 0, 0.045)])[
    ..., None
]


def pose(postures: Floats, crank_rad: Floats, pedalling: Floats) -> NDArray[np.float32]:
    """Place every joint of `JOINTS`.

    `postures` has a row for each `Posture`, with each rider's share of it. `crank_rad` is how far his left
    crank has turned from the top. As `pedalling` falls from 1 to 0, his cranks come to rest level.
    """
    hips, neck, head, hand, elbow_way = np.einsum("pjx,pr->jxr", _POSTURES, postures)
    stroke = pedalling * np.exp(1j * crank_rad) + (1 - pedalling) * 1j  # its parts are up and forward
    rock_rad = _ROCKS_RAD @ postures * pedalling * np.sin(crank_rad)
    hips, neck, head = (
        _rolled(joint, share * rock_rad) for joint, share in ((hips, 0.5), (neck, 0.1), (head, 0.05))
    )
    up, forward = (CRANK_M * part * np.array([[1], [-1]]) for part in (stroke.real, stroke.imag))
    pedal = _rolled(
        np.stack([forward, 0 * up, up], axis=1) + _offset(*_BRACKET) + _offset(0, 0.11, 0), rock_rad
    )
    foot = pedal.copy()
    foot[0] += postures[Posture.FOOT_DOWN] * (np.array(_ON_THE_ROAD)[:, None] - foot[0])
    toe_down = (0.025 - 0.2 * forward[:, None]) * _offset(0, 0, 1)
    ankle, hip = foot + _offset(-0.09, 0, 0.075) + toe_down, hips + _offset(0, 0.085, -0.01)
    shoulder, hand = neck + _offset(-0.02, 0.165, -0.015), _rolled(hand * _MIRROR, rock_rad)
    limbs = (
        *(hip, _bent(hip, ankle, THIGH_M, _offset(1, 0.03, 0.3)), ankle),
        *(
            foot + _offset(-0.16, 0, 0.035) + 1.4 * toe_down,
            foot + _offset(0.1, 0, 0.025) - 0.6 * toe_down,
            pedal,
        ),
        *(shoulder, _bent(shoulder, hand, _ARM_M, elbow_way * _MIRROR), hand),
    )
    return np.concatenate(
        [_rolled(_FRAME[..., None], rock_rad), [hips, neck], head + _HEAD, *limbs], dtype=np.float32
    )


def head_height_m(postures: Floats) -> Floats:
    """Give the height of the top of each rider's helmet."""
    return np.asarray(_POSTURES[:, 2, 2] @ postures + _HELMET_M)


def _offset(x: float, y: float, z: float) -> Floats:
    """For the left side and the right."""
    return np.asarray(np.array([x, y, z])[:, None] * _MIRROR)


def _rolled(joints: Floats, angle_rad: Floats) -> Floats:
    """Leant to the right about the line where the wheels touch the road."""
    across = (joints[..., 1, :] + 1j * joints[..., 2, :]) * np.exp(1j * angle_rad)
    rolled = np.empty((*joints.shape[:-1], len(angle_rad)))
    rolled[..., 0, :], rolled[..., 1, :], rolled[..., 2, :] = joints[..., 0, :], across.real, across.imag
    return np.asarray(rolled)


def _bent(root: Floats, end: Floats, bone_m: float, way: Floats) -> Floats:
    """The joint between two bones of one length that reach from a root to an end, bent a given way."""
    span = end - root
    squared = (span * span).sum(axis=1, keepdims=True)
    aside = way - span * (way * span).sum(axis=1, keepdims=True) / squared
    aside /= np.sqrt((aside * aside).sum(axis=1, keepdims=True))
    return np.asarray(root + span / 2 + aside * np.sqrt(np.maximum(bone_m**2 - squared / 4, 0)))
