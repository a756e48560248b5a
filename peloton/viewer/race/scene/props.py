"""Trees, houses and whatever else stands on the ground, as small flat models seen from above."""

from enum import IntEnum
from typing import NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats, Points
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.colours import Colours, palette
from peloton.viewer.graphics.drawing import Drawing, fan
from peloton.viewer.race.scene import figures

SUN = 0.5 + 0.62j  # the shadow, on the screen, of something one unit tall

# `axis` is its direction and half its length in metres. It shrinks away as the view widens to `reach_m`.
PROP = np.dtype(
    [("point", complex), ("axis", complex), ("reach_m", float), ("colour", np.uint8, 4), ("kind", np.int32)]
)

TILES, STONE = palette("#c4714d #b9623f #cf8a63 #7c828c #a85a40"), palette("#b0afa5 #a0a298 #bdbaaf")

_LEAVES = palette("#4f8d41 #42803e #5f9846 #4a853c #6f9f44")
_NEEDLES = palette("#356b49 #3d754c #306246")
SHADOW = (18, 34, 30, 70)
_SPRITE_BELOW = 19.0  # the radius on the screen


class Kind(IntEnum):
    """The kinds of thing that stand on the ground, from the lowest to the tallest."""

    PATCH = 0
    TUFT = 1
    ROCK = 2
    CAMPER = 3
    PARASOL = 4
    HOUSE = 5
    FIR = 6
    TREE = 7


class _Model(NamedTuple):
    """Each vertex has a place, a shift along the sun's rays and a face; each face a share of the colour."""

    points: Points
    sunward: Points
    faces: NDArray[np.intp]
    shades: Floats


def _model(*faces: tuple[ArrayLike, float, float]) -> _Model:
    """A face is an outline, a shade, and how far it is moved toward the sun. A shade of 0 is the shadow."""
    outlines = [np.asarray(outline)[fan(np.size(outline))] for outline, _, _ in faces]
    face = np.arange(len(faces)).repeat([*map(len, outlines)])
    shades, lit = np.array([(shade, lit) for _, shade, lit in faces]).T
    return _Model(np.concatenate(outlines), -lit[face] * SUN, face, shades)


def _round(radius: float, corners: int, centre: complex = 0, lobes: int = 0, depth: float = 0.0) -> Points:
    angles = np.arange(corners) * 2 * np.pi / corners
    lobed = 1 - depth * (1 - np.abs(np.sin(lobes * angles / 2))) + depth / 4 * np.sin(2 * angles + 1)
    outline = centre + radius * lobed * np.exp(1j * angles)
    return np.asarray(np.concatenate([[centre], outline, outline[:1]]) if lobes else outline)


def _oblong(left: float, right: float, top: float, bottom: float) -> list[complex]:
    return [complex(left, top), complex(right, top), complex(right, bottom), complex(left, bottom)]


_ROCK = [1, 0.55 + 0.7j, -0.4 + 0.8j, -0.95 + 0.1j, -0.6 - 0.65j, 0.45 - 0.75j]
_WALLS, _VAN = _oblong(-1, 1, -0.62, 0.62), _oblong(-1, 1, -0.36, 0.36)
_ROOF = [(_oblong(-1, 1, -0.62, 0), 1.05, 0), (_oblong(-1, 1, 0, 0.62), 0.82, 0)]
_MODELS = {
    Kind.TREE: _model(
        (_round(0.95, 12), 0, -0.62),
        (_round(1, 21, lobes=7, depth=0.17), 0.8, 0),
        (_round(0.74, 18, lobes=6, depth=0.2), 0.98, 0.2),
        (_round(0.4, 10, lobes=5, depth=0.16), 1.14, 0.42),
    ),
    Kind.FIR: _model(
        (_round(0.88, 9), 0, -0.8),
        (_round(1, 22, lobes=11, depth=0.24), 0.8, 0),
        (_round(0.68, 16, lobes=8, depth=0.28), 1.0, 0.1),
        (_round(0.34, 10, lobes=5, depth=0.36), 1.22, 0.2),
    ),
    Kind.ROCK: _model((_ROCK, 0, -0.3), (_ROCK, 0.88, 0), (np.multiply(_ROCK[1:], 0.68), 1.08, 0.24)),
    Kind.HOUSE: _model(
        (_WALLS, 0, -0.36),
        *_ROOF,
        ([-1 - 0.62j, -0.5, -1 + 0.62j], 0.95, 0),
        ([1 - 0.62j, 0.5, 1 + 0.62j], 0.72, 0),
        (_oblong(0.15, 0.3, -0.36, -0.2), 0.55, 0),
    ),
    Kind.CAMPER: _model(
        (_VAN, 0, -0.3),
        (_oblong(0.6, 1.15, -0.32, 0.32), 0.88, 0),
        (_oblong(0.7, 0.92, -0.29, 0.29), 0.25, 0),
        (_oblong(-1, 0.72, -0.36, 0.36), 1, 0),
        (_oblong(-0.7, -0.45, -0.13, 0.13), 0.7, 0),
        (_oblong(-0.1, 0.35, -0.2, 0.2), 0.42, 0),
    ),
    Kind.PATCH: _model((_round(1, 7) * [1, 0.8, 0.9, 1.1, 0.75, 0.95, 0.7], 1, 0)),
    Kind.TUFT: _model(([-1, -0.2 + 0.7j, 1, 0.3 - 0.65j], 1, 0)),
    Kind.PARASOL: _model(
        (_round(1, 8), 0, -0.9),
        *(([0, *_round(1, 8)[[at, (at + 1) % 8]]], 1.0 if at % 2 else 1.9, 0) for at in range(8)),
    ),
}
_CROWNS = {Kind.TREE: figures.TREE, Kind.FIR: figures.FIR}  # when small, a sprite is quicker and smoother


def trees(
    random: np.random.Generator, points: Points, height_m: ArrayLike, radius_m: Floats, reach_m: ArrayLike
) -> NDArray[np.void]:
    """Make trees at points: broadleaves, which give way to firs with height."""
    count = len(points)
    fir = np.less(random.uniform(600, 1300, count), height_m)
    colour = np.where(fir[:, None], pick(random, _NEEDLES, count), pick(random, _LEAVES, count))
    axis = radius_m * np.where(fir, 0.8, 1) * np.exp(2j * np.pi * random.random(count))
    return props(np.where(fir, Kind.FIR, Kind.TREE), points, axis, colour, reach_m)


def pick(random: np.random.Generator, colours: Colours, count: int) -> Colours:
    """Draw `count` of the colours at random."""
    return colours[random.integers(len(colours), size=count)]


def props(
    kind: ArrayLike, points: Points, axis: ArrayLike, colour: ArrayLike, reach_m: ArrayLike
) -> NDArray[np.void]:
    """Make the records of things of one kind that stand at points."""
    made = np.empty(len(points), PROP)
    made["kind"], made["point"], made["axis"], made["reach_m"] = kind, points, axis, reach_m
    made["colour"] = np.minimum(colour, 255)
    made["colour"][:, 3] = 255
    return made


def draw_props(
    ground: Drawing, drawing: Drawing, camera: Camera, standing: NDArray[np.void], detailed: bool
) -> None:
    """Draw the things that stand in view.

    What lies flat goes on `ground`. Unless `detailed`, things shrink away sooner.
    """
    width_m = camera.width_m * (1 if detailed else 1.9)
    standing = standing.compress(standing["reach_m"] > width_m)
    points = camera.to_screen(standing["point"])
    seen = np.flatnonzero(camera.sees(points, 20 * camera.zoom))
    standing, points = standing.take(seen), points[seen]
    grown = np.minimum(4 * (1 - width_m / standing["reach_m"]), 1)
    axes = standing["axis"] * grown * (camera.zoom * camera.turn)
    sizes = np.abs(axes)
    kinds = np.where(camera.sees(points, 1.7 * sizes), standing["kind"], -1)
    for kind in map(Kind, sorted({*kinds.tolist()} - {-1})):
        chosen = kinds == kind
        if kind in _CROWNS:
            small = chosen & (sizes < _SPRITE_BELOW)
            chosen &= ~small
            across = sizes[small] * figures.CROWN_M.real / 0.8
            tints = np.minimum(standing["colour"][small, None] * 1.25, 255)
            drawing.sprites(
                points[small] + 0.31 * (1 + 1j) * sizes[small], across, 1j * across, _CROWNS[kind], tints
            )
        model, at = _MODELS[kind], np.flatnonzero(chosen)[:, None]
        colours = np.minimum(standing["colour"][at] * model.shades[:, None], 255).astype(np.uint8)
        colours[..., 3] = 255
        colours[:, model.shades == 0] = SHADOW
        corners = points[at] + axes[at] * model.points + sizes[at] * model.sunward
        packed = colours.view(np.uint32)[:, model.faces].view(np.uint8)
        (ground if kind <= Kind.TUFT else drawing).triangles(corners, packed)
