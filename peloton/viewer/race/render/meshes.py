"""What the renderer is given: triangles in the world, and the light and air of one view. It needs no OpenGL.

A point of the ground is east + i north, in metres. Triangles run anticlockwise as seen from outside.
"""

from collections.abc import Iterable
from dataclasses import dataclass, field
from enum import Enum, auto
from typing import Any, NamedTuple

import numpy as np
from numpy.typing import ArrayLike, NDArray

from peloton.base.arrays import Floats
from peloton.viewer.graphics.drawing import joined
from peloton.viewer.graphics.perspective import Perspective

_PLACE = np.dtype([("ground", np.complex64), ("height_m", np.float32)])
# With distance a vertex slides from `near` to `far`, which is how a coarser tile has it, so nothing jumps
VERTEX = np.dtype([("near", _PLACE), ("far", _PLACE), ("colour", np.uint8, 4), ("far_colour", np.uint8, 4)])
# `lane` is the metres left of the middle, the metres along, half the width, and the `Surface`
PAVED = np.dtype([("near", _PLACE), ("lane", np.float32, 4), ("colour", np.uint8, 4)])
SKINNED = np.dtype([("place", np.float32, 3), ("normal", np.float32, 3), ("colour", np.uint8, 4)])

SUN = np.array([-0.52, -0.53, 0.67])  # toward it: an afternoon in July
CAST = complex(*-SUN[:2]) / SUN[2]  # the shadow of a post one metre tall
SKYLIGHT, SUNLIGHT = (0.58, 0.62, 0.72), (0.64, 0.57, 0.42)
# Fields lie in rows: so wide, turned so from the east, and swaying by so many rows in waves so long
PLOT_M, PLOT_TURN, PLOT_SWAY, PLOT_WAVES_M = 150.0, 0.92 + 0.39j, 1.3, (900.0, 1100.0)


class Finish(Enum):
    """How a mesh is painted, in the order of painting. The fourth part of a colour differs for each."""

    SOLID = auto()  # how much it sways in the wind
    ROAD = auto()
    FIELDS = auto()  # how far it is farmed
    GROUND = auto()
    SKY = auto()
    DECAL = auto()  # its opacity. It lies on the ground or the road
    SHADOW = auto()  # of a figure
    FIGURE = auto()


@dataclass(frozen=True, eq=False)
class Mesh:
    """Triangles, measured from `origin`: every three vertices, or every three of `corners` if it has them.

    Its vertices are all the way to their far places at `reach_m` from the eye.
    """

    finish: Finish
    vertices: NDArray[np.void]
    origin: tuple[float, float, float]
    reach_m: float = 1e9
    corners: NDArray[np.uint32] | None = None


class Air(NamedTuple):
    """The colour of the haze, the distance that hides two thirds of a hill, and how wet the day is."""

    haze: tuple[float, float, float]
    visibility_m: float
    wet: float


@dataclass(frozen=True)
class Take:
    """All that one camera sees in one frame.

    `lasting` meshes are worth keeping in OpenGL's memory, and `passing` ones are not. `keenness` stretches
    the reach of the lasting ones, and `clock_s` moves what sways.
    """

    view: Perspective
    air: Air
    clock_s: float
    keenness: float
    lasting: list[Mesh]
    passing: list[Mesh] = field(default_factory=list)


def mesh_of(finish: Finish, parts: Iterable[NDArray[np.void]], origin: complex, reach_m: float = 1e9) -> Mesh:
    """Join parts into one mesh, whose points are measured from a point of the ground."""
    vertices = joined([*parts], PAVED if finish is Finish.ROAD else VERTEX)
    return Mesh(finish, vertices, (origin.real, origin.imag, 0.0), reach_m)


def still(ground: NDArray[Any], height_m: ArrayLike, colours: ArrayLike) -> NDArray[np.void]:
    """Make vertices that are the same from near and far. Heights and colours are broadcast."""
    vertices = np.empty(ground.shape, VERTEX)
    for place, colour in (("near", "colour"), ("far", "far_colour")):
        vertices[place]["ground"], vertices[place]["height_m"] = ground, height_m
        paint(vertices, colour, colours)
    return vertices


def paint(vertices: NDArray[np.void], name: str, colours: ArrayLike) -> None:
    """Set a colour of vertices, four bytes at a time. The colours are broadcast."""
    packed = np.ascontiguousarray(colours, np.uint8).view(np.uint32)[..., 0]
    vertices[name].view(np.uint32)[..., 0] = packed


def daylight(level: NDArray[Any], up: NDArray[Any], bounce: float = 0.15) -> Floats:
    """Give the factors on a colour's four parts for faces whose normals have these level and upward parts.

    `bounce` is the light that a wall gets from the ground.
    """
    sunny = np.maximum(level.real * SUN[0] + level.imag * SUN[1] + up * SUN[2], 0)
    open_sky = 1 + bounce * (np.abs(level) ** 4 + 0.5 * level.real)
    return np.asarray(open_sky[..., None] * (*SKYLIGHT, 0) + sunny[..., None] * (*SUNLIGHT, 0) + (0, 0, 0, 1))
