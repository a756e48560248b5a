"""One square of the stage: its ground, its road and the things that stand on it, as meshes."""

import bisect
import math
from dataclasses import dataclass, field
from functools import cached_property

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Points
from peloton.viewer.graphics.drawing import fan, joined
from peloton.viewer.graphics.perspective import Perspective
from peloton.viewer.race.render.meshes import CAST, Finish, Mesh, mesh_of, still
from peloton.viewer.race.render.shapes import THING, Model, copies
from peloton.viewer.race.scene import road
from peloton.viewer.race.scene.centreline import Centreline
from peloton.viewer.race.scene.ground import CELLS, Ground
from peloton.viewer.race.scene.land import Land
from peloton.viewer.race.scene.props import RANGES_M, Prop, Things
from peloton.viewer.race.scene.side_roads import SideRoads

QUARTERS = (0, 1, 1j, 1 + 1j)  # the corner of each, in half sides
OVERHANG_M = 25.0  # how far what belongs to a tile may reach beyond it

_ROADS_UP_TO_M, _VERGES_UP_TO_M, _SHADOWS_UP_TO_M, _STREETS_UP_TO_M = 4096, 512, 256, 2048  # sizes of tile
_SWELLING = {512: 1.25, 1024: 1.7, 2048: 2.4}
_UNSEEN, _SLIVER = 2.0, 30.0  # points on the screen
_EDGE_ON_FRAC = 0.06  # land that is seen at a lower angle shows no shadows
_FOCUS_M = 90.0  # things count as this much nearer from straight above, where few are in the picture
_SHADOW = (14, 26, 34, 84)
_SHADOW_RIM = np.exp(2j * np.pi * np.arange(7) / 7)[fan(7)]

_Parts = dict[Finish, list[NDArray[np.void]]]


@dataclass(frozen=True)
class Setting:
    """What all the tiles of a stage share. With more `detail`, things keep their finer models further off."""

    line: Centreline
    land: Land
    streets: SideRoads | None
    detail: float


@dataclass(eq=False)
class Tile:
    """A square of the stage, whose meshes are made as they are needed.

    `samples` are those of the road near it. `things` are those that its parent has too, and `fresh` those
    that it adds. `quarters` are the finer tiles that have been made of it, and `seen` is when it was last.
    """

    setting: Setting
    side_m: float
    ground: Ground
    samples: NDArray[np.intp]
    things: Things
    fresh: Things
    quarters: "list[Tile | None]" = field(default_factory=lambda: [None] * len(QUARTERS))
    seen: int = 0
    _floors: dict[bool, list[Mesh]] = field(default_factory=dict)
    _standing: dict[int, list[Mesh]] = field(default_factory=dict)

    @cached_property
    def boxes(self) -> list[tuple[float, float, float, float]]:
        """For each quarter: the east, north and height of its middle, and half its height."""
        rows, half, boxes = self.ground.near_m.reshape(CELLS + 1, -1), CELLS // 2, []
        for quarter in QUARTERS:
            part = rows[int(half * quarter.imag) :, int(half * quarter.real) :][: half + 1, : half + 1]
            middle, low_m, high_m = (
                self.ground.corner + self.side_m / 2 * (quarter + 0.5 + 0.5j),
                part.min(),
                part.max(),
            )
            boxes.append((middle.real, middle.imag, float(low_m + high_m) / 2, float(high_m - low_m) / 2))
        return boxes

    def meshes(self, away_m: float, view: Perspective) -> list[Mesh]:
        """Give the meshes for a view from so far away. Flat land that is only a sliver gets plain facets."""
        _, _, up_m, tall_m = self.boxes[0]
        zoom, above_m = view.focal / away_m, abs(view.eye[2] - up_m) + tall_m
        deep = zoom * self.side_m * above_m / (away_m + self.side_m)
        plain = zoom * self.ground.bumps_m < _UNSEEN and deep < _SLIVER
        if plain not in self._floors:
            self._floors[plain] = self._joined(self._floor(plain))
        beyond = bisect.bisect(RANGES_M, (away_m - _FOCUS_M * math.sin(view.pitch_rad)) / self.setting.detail)
        if beyond not in self._standing:
            parts: _Parts = {Finish.SOLID: [], Finish.DECAL: []}
            for prop in self.things | self.fresh:
                if model := prop.model(beyond):
                    self._stand(prop, model, parts)
            self._standing[beyond] = self._joined(parts)
        return self._floors[plain] + self._standing[beyond][: 1 if above_m < _EDGE_ON_FRAC * away_m else None]

    def _floor(self, plain: bool) -> _Parts:
        ground, line, side_m = self.ground, self.setting.line, self.side_m
        parts = dict(zip((Finish.GROUND, Finish.FIELDS), ground.vertices(plain=plain), strict=True))
        middles = self.samples[self.samples % road.BLOCK == road.BLOCK // 2]
        middles = middles[within(line.points[middles], ground.corner, side_m)]
        if side_m <= _ROADS_UP_TO_M and len(middles):
            ends = road.pieces(line, middles, ground.cell_m)
            parts[Finish.ROAD] = [road.paving(line, ends, ground.cell_m, ground.corner)]
            if side_m <= _VERGES_UP_TO_M and len(ends):
                parts[Finish.GROUND].append(road.verges(line, self.setting.land, ends, ground))
        if self.setting.streets and side_m <= _STREETS_UP_TO_M:
            parts[Finish.DECAL] = [self.setting.streets.laid_on(ground, side_m)]
        return parts

    def _stand(self, prop: Prop, model: Model, parts: _Parts) -> None:
        """Add the things of one kind, and their shadows. Fresh ones grow as the eye nears."""
        ground, side_m = self.ground, self.side_m
        these = joined([lot[prop] for lot in (self.things, self.fresh) if prop in lot], THING)
        old, own_m = np.arange(len(these)) < len(self.things.get(prop, ())), these["height_m"]
        near_m, far_m = np.where(np.isnan(own_m), ground.heights_m(these["point"]), own_m)
        growth, far_growth = (_SWELLING.get(int(size_m) * prop.swells, 1) for size_m in (side_m, 2 * side_m))
        parts[Finish.SOLID].append(
            copies(model, these, ground.corner, (near_m, growth), (far_m, far_growth * old))
        )
        if prop.shade and side_m <= _SHADOWS_UP_TO_M:
            radius_m, cast = prop.shade[0] * np.abs(these["axis"]), prop.shade[1] * these["tall"] * CAST
            oval = radius_m[:, None] * _SHADOW_RIM + 0.4 * np.abs(cast)[:, None] * _SHADOW_RIM.real
            points = (these["point"] + cast)[:, None] + oval * CAST / abs(CAST)
            near_m, far_m = ground.heights_m(points)
            shadows = still(points - ground.corner, near_m, _SHADOW)
            shadows["far"]["height_m"] = far_m
            shadows["far_colour"][..., 3] *= (old & (side_m < _SHADOWS_UP_TO_M))[:, None]
            parts[Finish.DECAL].append(shadows)

    def _joined(self, parts: _Parts) -> list[Mesh]:
        meshes = (
            mesh_of(finish, some, self.ground.corner, 2 * self.side_m) for finish, some in parts.items()
        )
        return [mesh for mesh in meshes if len(mesh.vertices)]


def within(points: Points, corner: complex, side_m: float, margin_m: float = 0.0) -> NDArray[np.bool_]:
    """Tell which points are in a square, or within a margin of it."""
    off = points - corner
    return np.asarray(
        (np.minimum(off.real, off.imag) >= -margin_m) & (np.maximum(off.real, off.imag) < side_m + margin_m)
    )
