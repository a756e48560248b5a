"""Trees, houses and whatever else stands on the ground, as small flat models seen from above."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.geodesy import Floats
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.drawing import Drawing, Points, fan

SUN = 0.5 + 0.62j  # the shadow, on the screen, of something one unit tall

# `axis` is its direction and half its length in metres. It shrinks away as the view widens to `reach_m`.
PROP = np.dtype(
    [("point", complex), ("axis", complex), ("reach_m", float), ("colour", np.uint8, 4), ("kind", np.int32)]
)

_SHADOW = (18, 34, 30, 70)
_PLAIN_BELOW = 11.0  # a prop whose axis is shorter on the screen is drawn as its plain model


class Kind(IntEnum):
    TREE = 0
    FIR = 1
    ROCK = 2
    HOUSE = 3
    CAMPER = 4
    TUFT = 5
    PARASOL = 6


class _Model(NamedTuple):
    """For each vertex: its place, how far it is moved along the sun's rays, and its share of the colour."""

    points: Points
    sunward: Points
    shades: Floats


def _model(*faces: tuple[ArrayLike, float, float]) -> _Model:
    """A face is an outline, a shade, and how far it is moved toward the sun."""
    rows = [
        (point, -lit * SUN, shade)
        for outline, shade, lit in faces
        for point in np.asarray(outline)[fan(np.size(outline))]
    ]
    points, sunward, shades = np.array(rows).T
    return _Model(points, sunward, shades.real)


def _round(radius: float, corners: int, centre: complex = 0, lobes: int = 0, depth: float = 0.0) -> Points:
    angles = np.arange(corners) * 2 * np.pi / corners
    lobed = 1 - depth * (1 - np.abs(np.sin(lobes * angles / 2))) + depth / 4 * np.sin(2 * angles + 1)
    outline = centre + radius * lobed * np.exp(1j * angles)
    return np.asarray(np.concatenate([[centre], outline, outline[:1]]) if lobes else outline)


def _oblong(left: float, right: float, top: float, bottom: float) -> list[complex]:
    return [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)]


_ROCK = [1, 0.55 + 0.7j, -0.4 + 0.8j, -0.95 + 0.1j, -0.6 - 0.65j, 0.45 - 0.75j]
_ROOF = [(_oblong(-1, 1, -0.62, 0), 1.05, 0), (_oblong(-1, 1, 0, 0.62), 0.82, 0)]
_VAN = _oblong(-1, 1, -0.36, 0.36)
_WEDGES = [([0, *_round(1, 8)[[at, (at + 1) % 8]]], 1.0 if at % 2 else 1.7, 0) for at in range(8)]
_TUFT = _model(([-1, -0.2 + 0.6j, 1, 0.3 - 0.55j], 1, 0))

# For each kind: its height for an axis of 1; the outline of its shadow and its model, plain and then full
_MODELS: dict[Kind, tuple[float, tuple[ArrayLike, _Model], tuple[ArrayLike, _Model]]] = {
    Kind.TREE: (
        0.62,
        (_round(1, 6), _model((_round(1, 7), 0.9, 0), (_round(0.6, 5), 1.1, 0.25))),
        (
            _round(1, 21, lobes=7, depth=0.16),
            _model(
                (_round(1, 28, lobes=7, depth=0.2), 0.8, 0),
                (_round(0.74, 24, lobes=6, depth=0.22), 0.98, 0.2),
                (_round(0.4, 15, lobes=5, depth=0.22), 1.14, 0.42),
            ),
        ),
    ),
    Kind.FIR: (
        0.8,
        (_round(0.9, 5), _model((_round(0.95, 6), 0.88, 0), (_round(0.5, 4), 1.15, 0.15))),
        (
            _round(0.9, 9),
            _model(
                (_round(1, 22, lobes=11, depth=0.26), 0.78, 0),
                (_round(0.68, 18, lobes=9, depth=0.3), 0.98, 0.1),
                (_round(0.34, 12, lobes=6, depth=0.36), 1.2, 0.2),
            ),
        ),
    ),
    Kind.ROCK: (
        0.3,
        (_ROCK, _model((_ROCK, 1, 0))),
        (_ROCK, _model((_ROCK, 0.85, 0), (np.multiply(_ROCK, 0.66), 1.08, 0.24))),
    ),
    Kind.HOUSE: (
        0.42,
        (_oblong(-1, 1, -0.62, 0.62), _model(*_ROOF)),
        (
            _oblong(-1, 1, -0.62, 0.62),
            _model(
                *_ROOF,
                ([-1 - 0.62j, -0.5, -1 + 0.62j], 0.95, 0),
                ([1 - 0.62j, 0.5, 1 + 0.62j], 0.72, 0),
                (_oblong(0.15, 0.3, -0.36, -0.2), 0.55, 0),
            ),
        ),
    ),
    Kind.CAMPER: (
        0.3,
        (_VAN, _model((_VAN, 1, 0))),
        (
            _VAN,
            _model(
                (_oblong(0.6, 1.15, -0.32, 0.32), 0.88, 0),
                (_oblong(0.7, 0.92, -0.29, 0.29), 0.25, 0),
                (_oblong(-1, 0.72, -0.36, 0.36), 1, 0),
                (_oblong(-0.7, -0.45, -0.13, 0.13), 0.7, 0),
                (_oblong(-0.1, 0.35, -0.2, 0.2), 0.42, 0),
            ),
        ),
    ),
    Kind.TUFT: (0.0, ([], _TUFT), ([], _TUFT)),
    Kind.PARASOL: (0.9, (_round(1, 6), _model((_round(1, 6), 1, 0))), (_round(1, 8), _model(*_WEDGES))),
}
_LOWEST_FIRST = (Kind.TUFT, Kind.ROCK, Kind.CAMPER, Kind.PARASOL, Kind.HOUSE, Kind.FIR, Kind.TREE)


def props(
    kind: ArrayLike, points: Points, axis: ArrayLike, colour: ArrayLike, reach_m: ArrayLike
) -> NDArray[np.void]:
    made = np.empty(len(points), PROP)
    made["kind"], made["point"], made["axis"], made["reach_m"] = kind, points, axis, reach_m
    made["colour"] = np.minimum(colour, 255)
    return made


def draw_props(drawing: Drawing, camera: Camera, standing: NDArray[np.void]) -> None:
    points = camera.to_screen(standing["point"])
    grown = np.minimum(4 * (1 - camera.width_m / standing["reach_m"]), 1)
    axes = standing["axis"] * grown * (camera.zoom * camera.turn)
    sizes = np.abs(axes)
    seen = np.flatnonzero((grown > 0) & camera.sees(points, 1.7 * sizes))
    sorts = 2 * standing["kind"][seen] + (sizes[seen] > _PLAIN_BELOW)
    present = set(sorts.tolist())
    bodies = []
    for kind, full in (
        (kind, full) for kind in _LOWEST_FIRST for full in (0, 1) if 2 * kind + full in present
    ):
        chosen = seen[sorts == 2 * kind + full, None]
        height, *models = _MODELS[kind]
        outline, model = models[full]
        if height:
            shadow = np.asarray(outline)[fan(np.size(outline))]
            drawing.triangles(points[chosen] + sizes[chosen] * height * SUN + axes[chosen] * shadow, _SHADOW)
        shades, faces = np.unique(model.shades, return_inverse=True)
        colours = np.minimum(standing["colour"][chosen] * shades[:, None], 255).astype(np.uint8)
        colours[..., 3] = 255
        corners = points[chosen] + axes[chosen] * model.points + sizes[chosen] * model.sunward
        bodies.append((corners, colours.take(faces, axis=1)))
    for corners, colours in bodies:
        drawing.triangles(corners, colours)
