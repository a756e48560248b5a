"""The things that stand in the country and beside the road, each with plainer models for further off."""

from dataclasses import dataclass
from functools import reduce
from operator import add

import numpy as np
from numpy.typing import NDArray

from peloton.viewer.graphics.colours import WHITE, rgb
from peloton.viewer.race.render.shapes import FIRST, SECOND, THIRD, Ink, Model, box, face, lathe, panel, prism

RANGES_M = (16.0, 130.0, 400.0)  # from the eye: beyond each, things take their next model


@dataclass(frozen=True, eq=False)
class Prop:
    """A kind of thing, with its `models` from the nearest to the furthest. None is not drawn.

    `shade` is the radius of its shadow and the height that casts it. One that `swells` is drawn larger from
    afar, where it stands for its neighbours too.
    """

    models: tuple[Model | None, ...]
    shade: tuple[float, float] | None = None
    swells: bool = False

    def model(self, beyond: int) -> Model | None:
        """Give the model for a thing that is beyond so many of `RANGES_M`."""
        return self.models[min(beyond, len(self.models) - 1)]


Things = dict[Prop, NDArray[np.void]]

_BARK, _GLASS, _TYRE, _STEEL = rgb("#5d4834"), rgb("#27384a"), rgb("#1a1b1e"), rgb("#c3c8cc")
_SKIN, _WOOD = rgb("#e3ad88"), rgb("#6b5039")


def _all(parts: list[Model]) -> Model:
    return reduce(add, parts)


def _post(radius_m: float, top_m: float, ink: Ink) -> Model:
    """It goes on below the ground, which may lie lower in a coarse tile."""
    return lathe([(radius_m, -1.5), (radius_m, top_m)], 3, ink)


# Trees are one metre tall
_OAK = lathe([(0.045, -0.2), (0.025, 0.4)], 3, _BARK)
_OAK += lathe([(0, 0.2), (0.31, 0.33), (0.38, 0.58), (0.25, 0.86), (0, 0.95)], 6, FIRST, 0.16)
_CROWN = lathe([(0.2, 0), (0.42, 0.55), (0, 0.88)], 5, FIRST, 0.12)
BROADLEAF = Prop((_OAK, _OAK, _CROWN, lathe([(0.52, 0), (0, 0.72)], 5, FIRST)), (0.4, 0.55), swells=True)
_SPRUCE = lathe([(0.03, -0.2), (0.02, 0.2)], 3, _BARK)
_SPRUCE += lathe([(0.25, 0.12), (0, 0.68)], 6, FIRST, 0.08).shaded(0.88)
_SPRUCE += lathe([(0.19, 0.38), (0, 0.86)], 6, FIRST, 0.08).turned(30)
_SPRUCE += lathe([(0.12, 0.64), (0, 1)], 5, FIRST).shaded(1.1)
_CONES = lathe([(0.27, 0.02), (0, 1)], 5, FIRST), lathe([(0.36, 0), (0, 0.9)], 3, FIRST)
FIR = Prop((_SPRUCE, _SPRUCE, *_CONES), (0.26, 0.4), swells=True)
_POPLAR = lathe([(0.025, -0.2), (0.015, 0.3)], 3, _BARK)
_POPLAR += lathe([(0, 0.14), (0.11, 0.3), (0.1, 0.68), (0, 1)], 5, FIRST, 0.12)
POPLAR = Prop((_POPLAR, _POPLAR, lathe([(0, 0), (0.13, 0.4), (0, 1)], 3, FIRST)), (0.15, 0.5))
_SHRUB = lathe([(0.68, -0.2), (0.55, 0.5), (0, 0.75)], 5, FIRST, 0.16)
BUSH = Prop((_SHRUB, _SHRUB, lathe([(0.85, -0.2), (0, 0.75)], 4, FIRST), None))
_BOULDER = lathe([(0.9, -0.5), (0.6, 0.42), (0, 0.55)], 5, FIRST, 0.3)
ROCK = Prop((_BOULDER, _BOULDER, lathe([(1, -0.3), (0, 0.7)], 4, FIRST), None))
_BLADE = face([(0, -0.12, 0), (0, 0.12, 0), (0.45, 0, 1)], FIRST).two_sided()
TUFT = Prop((_BLADE + _BLADE.turned(120) + _BLADE.turned(240), None))


def _building(deep_m: float, long_m: float, eaves_m: float, ridge_m: float) -> Model:
    """Walls in the first tint under a roof in the second. The ridge runs across, so the front has eaves."""
    walls = prism(
        [(deep_m, -2), (deep_m, eaves_m), (0, ridge_m), (-deep_m, eaves_m), (-deep_m, -2)], long_m, FIRST
    )
    out_m, end_m = 1.12 * deep_m, long_m + 0.35
    low_m, top_m = eaves_m - 0.12 * (ridge_m - eaves_m) + 0.12, ridge_m + 0.12
    slope = face(
        [(out_m, -end_m, low_m), (out_m, end_m, low_m), (0, end_m, top_m), (0, -end_m, top_m)], SECOND
    )
    return walls + slope + slope.turned(180)


def _windows(x: float, across_m: tuple[float, ...], sills_m: tuple[float, ...]) -> Model:
    return _all(
        [panel(x + 0.04, (y - 0.45, y + 0.45), (z, z + 1.3), _GLASS) for y in across_m for z in sills_m]
    )


_FRONT = _windows(3.6, (-3, 3), (1, 3.6)) + _windows(3.6, (0,), (3.6,))
_FRONT += panel(3.64, (-0.55, 0.55), (0, 2.2), _WOOD) + _windows(4.8, (-1.5, 1.5), (1, 3.6)).turned(90)
_SHELL = _building(3.6, 4.8, 5.6, 8)
_HOUSE = _SHELL + _FRONT + _FRONT.turned(180) + box((-1.4, -0.7), (2, 2.9), (6.5, 8.7), FIRST)
HOUSE = Prop((_HOUSE, _HOUSE, _SHELL), (6.0, 4.0))
_TOWER = box((-2.4, 2.4), (-2.4, 2.4), (-4, 17), FIRST) + lathe([(3.7, 17), (0, 27)], 4, SECOND)
_TOWER += _all([panel(2.45, (-0.6, 0.6), (13, 15.6), _GLASS).turned(90 * side) for side in range(4)])
CHURCH = Prop((_building(4.5, 9, 7.5, 12) + _TOWER.moved(y=10),), (9.0, 6.0))

_TRUNK = lathe([(0, 0.1), (0.28, 1.44)], 3, FIRST)
_HEAD = lathe([(0.045, 1.44), (0.105, 1.53), (0.11, 1.64)], 4, _SKIN)
_HEAD += lathe([(0.118, 1.64), (0.085, 1.73), (0, 1.75)], 4, SECOND)
_LEG = lathe([(0.055, -0.1), (0.115, 0.9)], 3, THIRD).moved(y=0.095)
_FAN = lathe([(0.24, 0.82), (0.28, 1.38), (0, 1.48)], 4, FIRST).scaled(0.62, 1, 1) + _LEG.mirrored() + _HEAD
_FAR_FAN = lathe([(0, -0.6), (0.22, 0.9)], 3, THIRD) + _TRUNK + face(_TRUNK.corners[:, 1], FIRST)
_FAR_FAN += lathe([(0, 1.36), (0.135, 1.62)], 3, _SKIN) + lathe([(0.135, 1.62), (0, 1.76)], 3, SECOND)
_ARM = lathe([(0.058, 0), (0.034, 0.64)], 3, _SKIN)
_SPECK = lathe([(0.34, 0), (0, 2)], 3, FIRST)
_DOWN = _ARM.turned(-174, 0).turned(-12, 1).moved(0, 0.22, 1.38)
_UP = _ARM.turned(-20, 0).turned(28, 1).moved(0, 0.17, 1.33)
FAN = Prop((_FAN + _DOWN.mirrored(), _FAR_FAN, _SPECK))
CHEERING_FAN = Prop((_FAN + _UP.mirrored().swaying(0.4), _FAR_FAN, _SPECK))


def _cloth(from_m: float, to_m: float, ink: Ink) -> Model:
    corners = [(from_m, 0, 3.2), (to_m, 0, 3.2), (to_m, 0, 4.05), (from_m, 0, 4.05)]
    return face(corners, ink).two_sided().swaying(1)


# It streams forward, so its axis is the way that the wind blows
_TRICOLOUR = _cloth(0, 0.45, FIRST) + _cloth(0.45, 0.9, WHITE) + _cloth(0.9, 1.35, SECOND)
FLAG = Prop((_post(0.025, 4.1, _STEEL) + _TRICOLOUR,))
PARASOL = Prop(
    (_post(0.025, 2.1, _STEEL) + lathe([(1.25, 1.95), (0, 2.45)], 6, FIRST).two_sided(),), (1.2, 2.0)
)

PIECE_M = 2.5  # of a fence, which runs along the road and is the same from both sides


def _fence(z: tuple[float, float], ink: Ink) -> Model:
    return panel(0, (-0.51 * PIECE_M, 0.51 * PIECE_M), z, ink).two_sided().turned(90)


_LOGO = face([(0.02, -0.75, 0.35), (0.02, 0.45, 0.35), (0.02, 0.75, 0.72), (0.02, -0.45, 0.72)], SECOND)
_HOARDING = _fence((0, 1.05), FIRST) + _LOGO.turned(90) + _LOGO.turned(-90)
BARRIER = Prop((_HOARDING, _HOARDING, _fence((0, 1.05), FIRST)))
_RAIL = _fence((0.42, 0.74), _STEEL) + lathe([(0.07, -0.3), (0.07, 0.7)], 3, _WOOD)
RAIL = Prop((_RAIL, _RAIL, _fence((0.42, 0.74), _STEEL), None))
_PARAPET = box((-1.05, 1.05), (-0.22, 0.22), (-0.4, 0.55), FIRST)
WALL = Prop((_PARAPET, _PARAPET, _fence((0, 0.6), FIRST), None))
_MARKER = _post(0.07, 0.75, WHITE) + lathe([(0.07, 0.75), (0.07, 0.95), (0, 1)], 3, rgb("#d23a2e"))
MARKER = Prop((_MARKER, _MARKER, None))


def _wheels(axles_m: tuple[float, float], track_m: float, radius_m: float) -> Model:
    tyre = lathe([(radius_m, -0.2), (radius_m, 0), (0.6 * radius_m, 0.01)], 8, _TYRE)
    wheel = (tyre + lathe([(0.6 * radius_m, 0.01), (0, 0.03)], 8, _STEEL)).turned(-90, 0)
    return _all([wheel.moved(x, track_m, radius_m) for x in axles_m]).mirrored()


_VAN = prism([(3, 0.35), (3, 1.15), (2, 2.7), (-3, 2.7), (-3, 0.35)], 1.1, rgb("#f4f3ee"))
_VAN_SIDE = panel(1.12, (-2.1, 3), (0.95, 1.15), FIRST) + panel(1.12, (-0.4, 1.4), (1.5, 2.1), _GLASS)
_VAN_SIDE += panel(1.12, (-2.2, -1.4), (1.4, 2.1), _GLASS)
_WINDSCREEN = face([(2.9, -0.95, 1.35), (2.9, 0.95, 1.35), (2.42, 0.95, 2.1), (2.42, -0.95, 2.1)], _GLASS)
_CAMPER = _VAN + _VAN_SIDE.turned(90).mirrored() + _WINDSCREEN + _wheels((-1.7, 1.9), 1.13, 0.38)
_CAMPER += panel(3.02, (-0.7, 0.7), (1.5, 2.1), _GLASS).turned(180)
_CAMPER += box((-1.6, -0.6), (-0.4, 0.4), (2.7, 2.85), _STEEL)
CAMPER = Prop((_CAMPER, _CAMPER, _VAN), (2.6, 1.5))

_HOOP = lathe([(0.27, 0), (0.34, 0)], 7, _TYRE).two_sided().turned(90, 0)
_SPARE = _HOOP.moved(-0.5, 0, 0.34) + _HOOP.moved(0.5, 0, 0.34)
_SPARE += face([(-0.08, 0, 0.27), (0.4, 0, 0.85), (-0.27, 0, 0.85)], SECOND).two_sided()
FAR_CAR = prism([(2.3, 0.22), (2.3, 0.68), (1.2, 0.95), (-2.3, 0.95), (-2.3, 0.22)], 0.88, FIRST)
FAR_CAR += prism([(1.2, 0.95), (0.45, 1.42), (-1.85, 1.42), (-2.25, 0.95)], 0.78, _GLASS)
FAR_CAR += box((-1.9, 0.5), (-0.8, 0.8), (1.4, 1.46), FIRST)
CAR = FAR_CAR + panel(0.89, (-1, 1), (0.45, 0.75), SECOND).turned(90).mirrored()
CAR += panel(2.31, (0.45, 0.82), (0.5, 0.64), WHITE).mirrored() + panel(2.31, (-0.4, 0.4), (0.3, 0.6), _TYRE)
CAR += _wheels((-1.4, 1.45), 0.9, 0.33) + _all([_SPARE.moved(-0.7, y, 1.48) for y in (-0.55, 0, 0.55)])
CAR_SHADOW = panel(0.03, (-1.05, 1.05), (-2.45, 2.45), rgb("#3d4048")).turned(-90, 1)

# It is two metres across
ROAD_BLOCK = _all(
    [box((-0.1, 0.1), (at / 4, (at + 1) / 4), (0.1, 0.3), FIRST + at % 2) for at in range(-4, 4)]
)
ROAD_BLOCK += box((-0.06, 0.06), (0.9, 0.96), (0, 0.3), _STEEL).mirrored()
