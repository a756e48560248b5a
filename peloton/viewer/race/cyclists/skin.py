"""The skin of a cyclist and his bicycle: tubes round the bones of a skeleton, at four levels of detail.

Every vertex is a weighted sum of the ends and the cross directions of one bone, so that a whole bunch is
skinned by one product of matrices.
"""

from enum import IntEnum, auto
from functools import cache
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from scipy import sparse

from peloton.viewer.race.cyclists.skeleton import JOINTS, SIDES, WHEEL_M, Posture, pose

LEVELS = 4  # from 0, which is the finest

_Singles = NDArray[np.float32]


class Cloth(IntEnum):
    """What a part is made of. Each rider has his own colour for each."""

    JERSEY = 0
    BAND = auto()
    FLANK = auto()
    SLEEVE = auto()
    TRIM = auto()
    SHORTS = auto()
    HELMET = auto()
    FRAME = auto()
    SKIN = auto()
    WHITE = auto()
    BLACK = auto()
    RIM = auto()
    METAL = auto()
    LENS = auto()


class _Ring(NamedTuple):
    """A section of a tube, at a share of its bone's length, with the cloth from there to the next.

    `wide_m` and `deep_m` are its radii. It is left out at levels coarser than `level`.
    """

    along: float
    wide_m: float
    deep_m: float
    cloth: Cloth = Cloth.BLACK
    level: int = LEVELS


class _Patch(NamedTuple):
    """Another cloth on part of a tube: along its bone, and round it from the back, to both sides."""

    cloth: Cloth
    along: tuple[float, float]
    around_deg: tuple[float, float]
    level: int = 1


class _Tube(NamedTuple):
    """A tube between two joints, with so many `sides` at each level; with none it is left out."""

    start: str
    end: str
    sides: tuple[int, int, int, int]
    rings: tuple[_Ring, ...]
    patches: tuple[_Patch, ...] = ()


def _rod(start: str, end: str, radius_m: float, cloth: Cloth, sides: tuple[int, int, int, int]) -> _Tube:
    return _Tube(
        start, end, sides, tuple(_Ring(at, radius_m, 1.25 * radius_m, cloth) for at in (-0.03, 1.03))
    )


def _round(*rings: tuple[float, float, Cloth, int]) -> tuple[_Ring, ...]:
    return tuple(_Ring(along, radius_m, radius_m, cloth, level) for along, radius_m, cloth, level in rings)


C = Cloth
_TRUNK = _Tube(
    "hips",
    "neck",
    (12, 8, 5, 4),
    (
        _Ring(-0.2, 0, 0, C.SHORTS),
        _Ring(-0.13, 0.125, 0.08, C.SHORTS, 0),
        _Ring(0.0, 0.17, 0.115, C.SHORTS, 1),
        _Ring(0.14, 0.165, 0.115, C.JERSEY),
        _Ring(0.36, 0.15, 0.115, C.JERSEY, 1),
        _Ring(0.56, 0.168, 0.128, C.BAND, 2),
        _Ring(0.74, 0.188, 0.13, C.JERSEY, 2),
        _Ring(0.96, 0.19, 0.1, C.JERSEY),
        _Ring(1.08, 0.1, 0.06, C.TRIM, 0),
        _Ring(1.12, 0, 0),
    ),
    (_Patch(C.FLANK, (0.14, 0.74), (70, 115)), _Patch(C.WHITE, (0.14, 0.36), (0, 35))),
)
_FACE = _Tube(
    "chin",
    "scalp",
    (8, 6, 4, 0),
    (
        _Ring(0, 0, 0, C.SKIN),
        _Ring(0.12, 0.05, 0.055, C.SKIN, 0),
        _Ring(0.44, 0.074, 0.092, C.SKIN),
        _Ring(0.72, 0.08, 0.098),
    ),
    (_Patch(C.LENS, (0.44, 0.72), (100, 180)),),
)
_HELMET = _Tube(
    "helmet_back",
    "helmet_front",
    (10, 6, 4, 3),
    (
        _Ring(0, 0, 0, C.HELMET),
        _Ring(0.14, 0.068, 0.05, C.HELMET, 1),
        _Ring(0.36, 0.1, 0.076, C.HELMET, 0),
        _Ring(0.58, 0.106, 0.082, C.HELMET),
        _Ring(0.86, 0.08, 0.056, C.HELMET, 1),
        _Ring(1, 0, 0),
    ),
    (_Patch(C.BLACK, (0.58, 0.86), (30, 60), 0),),
)
_THIGH = _round(
    (-0.12, 0.05, C.SHORTS, 0),
    (0.04, 0.094, C.SHORTS, 3),
    (0.4, 0.088, C.SHORTS, 0),
    (0.62, 0.076, C.TRIM, 0),
    (0.7, 0.072, C.SKIN, 2),
    (1, 0.054, C.SKIN, 3),
    (1.1, 0, C.SKIN, 1),
)
_SHIN = _round(
    (-0.04, 0.052, C.SKIN, 3), (0.3, 0.058, C.SKIN, 1), (0.68, 0.038, C.WHITE, 1), (1.08, 0.033, C.WHITE, 3)
)
_SHOE = _round((0, 0, C.WHITE, 3), (0.12, 0.04, C.WHITE, 1), (0.68, 0.042, C.WHITE, 0), (1, 0, C.WHITE, 3))
_UPPER_ARM = _round(
    (-0.2, 0, C.SLEEVE, 1),
    (0, 0.06, C.SLEEVE, 3),
    (0.52, 0.05, C.TRIM, 0),
    (0.62, 0.046, C.SKIN, 1),
    (1, 0.039, C.SKIN, 3),
    (1.12, 0, C.SKIN, 0),
)
_FOREARM = _round(
    (-0.04, 0.039, C.SKIN, 3),
    (0.25, 0.041, C.SKIN, 0),
    (0.8, 0.027, C.BLACK, 1),
    (1, 0.042, C.SKIN, 3),
    (1.16, 0, C.SKIN, 1),
)
_WHEEL = _round(
    (0.5, 0.265, C.RIM, 3),
    (0.36, 0.31, C.BLACK, 3),
    (0.5, WHEEL_M + 0.006, C.BLACK, 0),
    (0.64, 0.311, C.RIM, 3),
    (0.5, 0.265, C.RIM, 3),
)
_DISC = _round((0, 0, C.METAL, 3), (0.05, 0.075, C.METAL, 3), (0.1, 0.02, C.BLACK, 3), (1, 0.02, C.BLACK, 3))
_BOTTLE = _round((0, 0, C.TRIM, 3), (0.02, 0.037, C.TRIM, 3), (0.8, 0.037, C.WHITE, 3), (1.1, 0, C.WHITE, 3))
_SADDLE = (_Ring(0, 0, 0), _Ring(0.15, 0.07, 0.022), _Ring(1, 0.015, 0.012))
# From afar the whole bicycle is one dark blade
_BLADE = (_Ring(-0.33, 0, 0, C.SHORTS), _Ring(0.5, 0.04, 0.3, C.RIM), _Ring(1.33, 0, 0))
_FINE, _THIN, _STOUT = (4, 0, 0, 0), (4, 3, 0, 0), (6, 3, 3, 0)

_TUBES = (
    *(_TRUNK, _FACE, _HELMET, _rod("neck", "head", 0.045, C.SKIN, (6, 3, 0, 0))),
    _Tube("rear_hub", "front_hub", (0, 0, 0, 4), _BLADE),
    *(_Tube(f"left_{axle}", f"right_{axle}", (24, 12, 7, 0), _WHEEL) for axle in ("rear_axle", "front_axle")),
    *(_Tube(f"left_{axle}", f"right_{axle}", (8, 0, 0, 0), _DISC) for axle in ("rear_axle", "front_axle")),
    _Tube(
        "right_spindle",
        "left_spindle",
        (10, 0, 0, 0),
        _round((0, 0, C.BLACK, 3), (0.02, 0.105, C.METAL, 3), (0.1, 0, C.BLACK, 3)),
    ),
    _Tube("bottle_foot", "bottle_top", (6, 0, 0, 0), _BOTTLE),
    _Tube("saddle_back", "saddle_nose", _THIN, _SADDLE),
    _rod("bracket", "crown", 0.026, C.FRAME, _STOUT),
    _rod("bracket", "seat_lug", 0.019, C.FRAME, _THIN),
    _rod("seat_lug", "headset", 0.02, C.FRAME, _THIN),
    _rod("crown", "headset", 0.028, C.FRAME, _THIN),
    _rod("seat_lug", "seat_clamp", 0.014, C.BLACK, _THIN),
    _rod("headset", "stem", 0.017, C.BLACK, _FINE),
    _rod("left_bar", "right_bar", 0.015, C.BLACK, _THIN),
    *(
        tube
        for side in SIDES
        for tube in (
            _Tube(f"{side}_hip", f"{side}_knee", (8, 5, 3, 0), _THIGH),
            _Tube(f"{side}_knee", f"{side}_ankle", (7, 4, 3, 0), _SHIN),
            _Tube(f"{side}_heel", f"{side}_toe", (6, 3, 0, 0), _SHOE),
            _Tube(f"{side}_shoulder", f"{side}_elbow", (7, 4, 3, 0), _UPPER_ARM),
            _Tube(f"{side}_elbow", f"{side}_hand", (6, 3, 3, 0), _FOREARM),
            _rod("crown", f"{side}_front_axle", 0.015, C.FRAME, _THIN),
            _rod("seat_lug", f"{side}_rear_axle", 0.009, C.FRAME, _THIN),
            _rod("bracket", f"{side}_rear_axle", 0.012, C.FRAME, _FINE),
            _rod(f"{side}_spindle", f"{side}_pedal", 0.012, C.BLACK, _FINE),
            _rod(f"{side}_bar", f"{side}_hood", 0.015, C.BLACK, _FINE),
            _rod(f"{side}_hood", f"{side}_drop", 0.014, C.BLACK, _THIN),
            _rod(f"{side}_drop", f"{side}_bar_end", 0.014, C.BLACK, _FINE),
        )
    ),
)
# A bicycle for a time trial has a disc wheel, and bars to lie on
_AGAINST_THE_CLOCK = (
    _Tube(
        "left_rear_axle",
        "right_rear_axle",
        (24, 12, 7, 0),
        _round((0.3, 0, C.RIM, 3), (0.5, 0.29, C.RIM, 3), (0.7, 0, C.RIM, 3)),
    ),
    *(_rod(f"{side}_arm_rest", f"{side}_extension", 0.016, C.BLACK, _THIN) for side in SIDES),
)
_AT_REST = pose(np.eye(len(Posture))[:, :1], np.zeros(1), np.zeros(1))[..., 0]


class Skin:
    """The triangles of a cyclist at one level of detail.

    Each takes the `cloth` of its last vertex.
    """

    def __init__(self, level: int, time_trial: bool) -> None:
        tubes = [tube for tube in _TUBES + _AGAINST_THE_CLOCK * time_trial if tube.sides[level]]
        self._starts, self._ends = (np.array([JOINTS.index(tube[end]) for tube in tubes]) for end in (0, 1))
        spans = _AT_REST[self._ends] - _AT_REST[self._starts]
        lengths_m = np.linalg.norm(spans, axis=1)
        self._crosswise = (np.abs(spans[:, 1]) > 0.99 * lengths_m)[:, None, None]
        parts = [_skinned(tube, level, length_m) for tube, length_m in zip(tubes, lengths_m, strict=True)]
        weights, normals, cloths, triangles = zip(*parts, strict=True)
        firsts = np.cumsum([0, *map(len, cloths[:-1])])
        self._places, self._normals = (
            sparse.block_diag(rows, "csr", np.float32) for rows in (weights, normals)
        )
        self.cloth = np.concatenate(cloths)
        self._triangles = (
            np.concatenate([some + first for some, first in zip(triangles, firsts, strict=True)])
            .astype(np.uint32)
            .ravel()
        )

    def bones(self, joints: _Singles, left: _Singles, up: _Singles) -> _Singles:
        """Give each bone's start, span, width and depth, as [bone, those four, xyz, rider].

        `left` and `up` are each rider's own directions, and as long as he is enlarged.
        """
        start = joints[self._starts]
        span, wide = joints[self._ends] - start, np.where(self._crosswise, up, left)
        deep = span[:, [1, 2, 0]] * wide[:, [2, 0, 1]] - span[:, [2, 0, 1]] * wide[:, [1, 2, 0]]
        deep *= np.sqrt((up * up).sum(axis=0) / (deep * deep).sum(axis=1, keepdims=True))
        wide = deep[:, [1, 2, 0]] * span[:, [2, 0, 1]] - deep[:, [2, 0, 1]] * span[:, [1, 2, 0]]
        return np.stack([start, span, wide / np.sqrt((span * span).sum(axis=1, keepdims=True)), deep], axis=1)

    def corners(self, riders: int) -> NDArray[np.uint32]:
        """Give the triangles of so many riders, as indices of their vertices."""
        return (self._triangles * np.uint32(riders))[None] + np.arange(riders, dtype=np.uint32)[:, None]

    def places(self, bones: _Singles) -> _Singles:
        """Give the vertices, as [vertex, rider, xyz]."""
        return _product(self._places, bones)

    def normals(self, bones: _Singles) -> _Singles:
        """Give the directions in which the vertices face, as [vertex, rider, xyz]."""
        return _product(self._normals, bones)


@cache
def skin(level: int, time_trial: bool) -> Skin:
    """Give the skin of one level of detail."""
    return Skin(level, time_trial)


def _product(weights: sparse.csr_matrix, bones: _Singles) -> _Singles:
    by_rider = bones.transpose(0, 1, 3, 2).reshape(4 * len(bones), -1)
    return np.asarray(weights @ by_rider).reshape(weights.shape[0], -1, 3)


def _skinned(tube: _Tube, level: int, length_m: float) -> tuple[NDArray[np.generic], ...]:
    """The weights of a tube's vertices and of their normals, their cloths, and its triangles."""
    rings, sides = [ring for ring in tube.rings if ring.level >= level], tube.sides[level]
    along, wide_m, deep_m, cloth, _ = np.array(rings, float).T[..., None]
    around_rad = 2 * np.pi * np.arange(sides) / sides
    plump = (
        np.sqrt(2 * np.pi / sides / np.sin(2 * np.pi / sides)) if max(wide_m) < 0.25 else 1
    )  # keeps its area
    sin, cos = plump * np.sin(around_rad), plump * np.cos(around_rad)
    weights = np.stack(np.broadcast_arrays(1, along, wide_m * sin, deep_m * cos), axis=-1)
    outward, onward = np.gradient(length_m * along, axis=0), -np.gradient((wide_m + deep_m) / 2, axis=0)
    normals = np.stack(np.broadcast_arrays(0, onward / length_m, outward * sin, outward * cos), axis=-1)
    normals /= np.hypot(outward, onward)[..., None]
    cloths = np.repeat(cloth.astype(int), sides, axis=1)
    from_back_deg = 180 - np.abs(180 - np.degrees(around_rad + np.pi / sides))
    for patch in (patch for patch in tube.patches if patch.level >= level):
        covered = (along >= patch.along[0]) & (along < patch.along[1])
        cloths[covered & (from_back_deg >= patch.around_deg[0]) & (from_back_deg <= patch.around_deg[1])] = (
            patch.cloth
        )
    own = np.arange(len(rings) * sides).reshape(-1, sides)
    beside, solid = np.roll(own, -1, axis=1), wide_m[:, 0] > 0
    triangles = (
        np.stack([own[1:], beside[1:], own[:-1]], axis=-1)[solid[1:]],
        np.stack([beside[1:], beside[:-1], own[:-1]], axis=-1)[solid[:-1]],
    )
    return (
        weights.reshape(-1, 4),
        normals.reshape(-1, 4),
        cloths.ravel(),
        np.concatenate(triangles).reshape(-1, 3),
    )
