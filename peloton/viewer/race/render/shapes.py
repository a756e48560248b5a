"""Small rigid models, made of boxes, turned profiles and lettering, and their copies in the world.

A model's x is forward, its y is left and its z is up, in metres.
"""

from collections.abc import Sequence
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import groupby
from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray
from PIL import Image, ImageDraw

from peloton.base.arrays import Floats, Points, runs
from peloton.viewer.graphics.colours import WHITE, Colour
from peloton.viewer.graphics.drawing import QUAD, fan
from peloton.viewer.graphics.lettering import font
from peloton.viewer.race.render.meshes import VERTEX, daylight, paint

FIRST, SECOND, THIRD = 1, 2, 3  # in place of a colour: one of the tints of each copy
Ink = Colour | int

# One copy of a model. `axis` is its forward direction, times its size, and `tilt` the slope along that.
# A copy whose height is NaN stands on the ground.
THING = np.dtype(
    [
        ("point", complex),
        ("height_m", float),
        ("axis", complex),
        ("tall", float),
        ("tilt", float),
        ("tints", np.uint8, (4, 4)),
    ]
)

_LETTER_ROWS, _LETTER_PX = 22, 88


@dataclass(frozen=True, eq=False)
class Model:
    """Triangles, as [triangle, corner, xyz], each with a colour to multiply one of a copy's tints by."""

    corners: Floats
    colours: Floats
    tint: NDArray[np.intp]

    def __add__(self, other: "Model") -> "Model":
        corners, colours = np.vstack([self.corners, other.corners]), np.vstack([self.colours, other.colours])
        return Model(corners, colours, np.append(self.tint, other.tint))

    def moved(self, x: float = 0, y: float = 0, z: float = 0) -> "Model":
        """Shift the model."""
        return replace(self, corners=self.corners + np.array([x, y, z]))

    def turned(self, angle_deg: float, axis: int = 2) -> "Model":
        """Turn the model anticlockwise about the x, y or z axis."""
        corners, (one, other) = self.corners.copy(), ((axis + 1) % 3, (axis + 2) % 3)
        flat = (corners[..., one] + 1j * corners[..., other]) * np.exp(1j * np.radians(angle_deg))
        corners[..., one], corners[..., other] = flat.real, flat.imag
        return replace(self, corners=corners)

    def scaled(self, x: float, y: float, z: float) -> "Model":
        """Stretch the model."""
        return replace(self, corners=self.corners * (x, y, z))

    def shaded(self, factor: float) -> "Model":
        """Make the model darker or lighter."""
        return replace(self, colours=self.colours * (factor, factor, factor, 1))

    def swaying(self, share: float) -> "Model":
        """Let the model wave, by a share of the most that anything does."""
        return replace(self, colours=self.colours + np.array([0, 0, 0, share]))

    def mirrored(self) -> "Model":
        """Add the model's image on the other side of y = 0."""
        return self + replace(self, corners=self.corners[:, ::-1] * (1, -1, 1))

    def two_sided(self) -> "Model":
        """Add a back to every face."""
        return self + replace(self, corners=self.corners[:, ::-1])

    @cached_property
    def normals(self) -> Floats:
        """The direction in which each triangle faces."""
        normals = np.cross(self.corners[:, 1] - self.corners[:, 0], self.corners[:, 2] - self.corners[:, 0])
        return np.asarray(normals / (np.linalg.norm(normals, axis=1, keepdims=True) + 1e-12))


def _triangles(corners: ArrayLike, ink: Ink) -> Model:
    shaped = np.reshape(np.asarray(corners, float), (-1, 3, 3))
    shaped = shaped[np.cross(shaped[:, 1] - shaped[:, 0], shaped[:, 2] - shaped[:, 0]).any(axis=1)]
    colour, tint = (WHITE, ink) if isinstance(ink, int) else (ink, 0)
    return Model(
        shaped, np.tile(np.array([*colour[:3], 0]) / 255, (len(shaped), 1)), np.full(len(shaped), tint)
    )


def face(corners: ArrayLike, ink: Ink) -> Model:
    """Make a flat shape, whose corners run anticlockwise as seen from its front."""
    points = np.asarray(corners, float)
    return _triangles(points[fan(len(points))], ink)


def panel(x: float, y: tuple[float, float], z: tuple[float, float], ink: Ink) -> Model:
    """Make an upright rectangle that faces forward."""
    return face([(x, y[0], z[0]), (x, y[1], z[0]), (x, y[1], z[1]), (x, y[0], z[1])], ink)


def lathe(profile: Sequence[tuple[float, float]], sides: int, ink: Ink, rough: float = 0.0) -> Model:
    """Turn a profile of radii and heights, from the bottom up, about the z axis. `rough` dents it."""
    radius_m, height_m = np.array(profile, float).T[..., None]
    dents = np.random.default_rng(sides).uniform(-rough, rough, (2, len(profile), sides))
    twist = 0.5 * bool(rough) * np.arange(len(profile))[:, None]
    flat = radius_m * (1 + dents[0]) * np.exp(2j * np.pi * (np.arange(sides) + 0.5 - twist) / sides)
    rings = np.stack([flat.real, flat.imag, height_m + radius_m * dents[1]], axis=-1)
    onward = np.roll(rings, -1, axis=1)
    quads = np.stack([rings[:-1], onward[:-1], onward[1:], rings[1:]], axis=2)
    return _triangles(quads[:, :, QUAD], ink)


def box(x: tuple[float, float], y: tuple[float, float], z: tuple[float, float], ink: Ink) -> Model:
    """Make a box with no underside."""
    unit = lathe([(0.5**0.5, 0), (0.5**0.5, 1)], 4, ink)
    unit += face([(-0.5, -0.5, 1), (0.5, -0.5, 1), (0.5, 0.5, 1), (-0.5, 0.5, 1)], ink)
    return unit.scaled(x[1] - x[0], y[1] - y[0], z[1] - z[0]).moved(sum(x) / 2, sum(y) / 2, z[0])


def prism(outline: Sequence[tuple[float, float]], half_m: float, ink: Ink) -> Model:
    """Give width to a convex side view of x and z, which runs from the front over the top to the back."""
    left, right = (np.insert(np.array(outline, float), 1, y, axis=1) for y in (half_m, -half_m))
    skin = np.stack([right[:-1], left[:-1], left[1:], right[1:]], axis=1)
    return _triangles(skin[:, QUAD], ink) + face(left[::-1], ink) + face(right, ink)


def words(text: str, height_m: float, room_m: float, ink: Ink) -> Model:
    """Write capitals that face forward, centred on the origin, and narrowed if they lack room."""
    typeface = font(round(_LETTER_PX / 0.62), True)
    image = Image.new("L", (int(typeface.getlength(text)) + 1, 2 * _LETTER_PX))
    ImageDraw.Draw(image).text((0, 1.5 * _LETTER_PX), text, 255, typeface, anchor="ls")
    step = _LETTER_PX // _LETTER_ROWS
    rows = np.asarray(image)[step // 2 :: step] > 127
    strokes = sorted((run, row) for row, inked in enumerate(rows) for run in runs(inked))
    quads = []
    for ((left, right), _), stroke in groupby(enumerate(strokes), lambda at: (at[1][0], at[1][1] - at[0])):
        lines = [row for _, (_, row) in stroke]
        top, bottom = (1.5 * _LETTER_ROWS - row for row in (lines[0], lines[-1] + 1))
        quads.append([(0, left, bottom), (0, right, bottom), (0, right, top), (0, left, top)])
    across = min(height_m / _LETTER_PX, room_m / image.width)
    letters = _triangles(np.reshape(quads, (-1, 4, 3))[:, QUAD], ink)
    return letters.moved(y=-image.width / 2).scaled(1, across, height_m / _LETTER_ROWS)


def things(
    point: Points,
    axis: ArrayLike,
    *tints: ArrayLike,
    height_m: ArrayLike = np.nan,
    tall: ArrayLike = 1.0,
    tilt: ArrayLike = 0.0,
) -> NDArray[np.void]:
    """List copies of a model, with the fields of `THING`. All but the points are broadcast."""
    made = np.empty(len(point), THING)
    made["point"], made["height_m"], made["axis"] = point, height_m, axis
    made["tall"], made["tilt"], made["tints"] = np.abs(axis) * tall, tilt, 255
    for slot, tint in enumerate(tints, 1):
        made["tints"][:, slot] = tint
    return made


def copies(
    model: Model,
    these: NDArray[np.void],
    origin: complex,
    near: tuple[Any, Any] | None = None,
    far: tuple[Any, Any] | None = None,
) -> NDArray[np.void]:
    """Give the lit vertices of copies of a model. `near` and `far` are their heights and their growth."""
    x, y, z = model.corners.reshape(-1, 3).T.astype(np.float32)
    axis, normals = these["axis"][:, None], model.normals
    flat = axis.astype(np.complex64) * (x + 1j * y)
    up_m = these["tall"][:, None].astype(np.float32) * z
    up_m += (these["tilt"][:, None] * np.abs(axis)).astype(np.float32) * x
    point = (these["point"][:, None] - origin).astype(np.complex64)
    vertices, near = np.empty(flat.shape, VERTEX), near or (these["height_m"], 1)
    for name, standing in (("near", near), ("far", far or near)):
        height_m, growth = (np.asarray(part, np.float32)[..., None] for part in standing)
        vertices[name]["ground"], vertices[name]["height_m"] = point + growth * flat, height_m + growth * up_m
    light = daylight(axis / np.abs(axis) * (normals[:, 0] + 1j * normals[:, 1]), normals[:, 2])
    colours = np.minimum(these["tints"][:, model.tint] * model.colours * light, 255).astype(np.uint8)
    for name in ("colour", "far_colour"):
        paint(vertices, name, colours.repeat(3, axis=1))
    return vertices
