"""A road that is being edited, as a line of complex numbers: east + i north, in metres."""

import cmath
import math
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np

from peloton.base.arrays import Floats, Points
from peloton.base.errors import InputError
from peloton.base.geometry import nearest_on_segments
from peloton.base.text import COMPASS, compass_point
from peloton.formats.geo.map_edits import Edit
from peloton.maps.modes import Mode
from peloton.maps.network import Records

_LANE_M, _NARROWEST_M, _SLOWEST_MPS = 3.2, 4.5, 30 / 3.6
_ACROSS_RAD = math.radians(10)


@dataclass(frozen=True, eq=False)
class Piece:
    """A road under edit.

    `record` is one `ROAD`. It is the part of the road `origin` that starts `offset_m` along it.
    """

    record: Records
    points: Points
    origin: int
    offset_m: float = 0.0
    closed: bool = False

    @cached_property
    def along_m(self) -> Floats:
        """The distance along the road to each of its points."""
        return np.append(0.0, np.cumsum(np.abs(np.diff(self.points))))

    def passes(self, point: complex) -> tuple[Floats, Floats]:
        """For each segment, how far along the road it comes nearest a point, and how near."""
        steps = np.diff(self.points)
        share, off_m = nearest_on_segments(point, self.points[:-1], steps)
        return self.along_m[:-1] + share * np.abs(steps), off_m

    def split(self, at_m: float, junction: int) -> tuple["Piece", "Piece"]:
        """Cut the road in two at a new junction."""
        cut = np.interp([at_m], self.along_m, self.points)
        before, after = self.record.copy(), self.record.copy()
        before["junctions"][0, 1] = after["junctions"][0, 0] = junction
        return (
            replace(self, record=before, points=np.append(self.points[self.along_m < at_m - 0.01], cut)),
            replace(
                self,
                record=after,
                points=np.append(cut, self.points[self.along_m > at_m + 0.01]),
                offset_m=self.offset_m + at_m,
            ),
        )

    def set_by(self, edit: Edit, at_m: float) -> "Piece":
        """The road with an edit's lanes, direction and modes. Walkers may go against a one-way road."""
        record = self.record.copy()
        lanes, modes = record["lanes"][0], record["modes"][0]
        driven = lanes > 0
        if edit.direction == "both":
            driven[:] = True
        elif edit.direction:
            behind, ahead = np.interp([at_m - 1, at_m + 1], self.along_m, self.points)
            wanted = cmath.rect(1, math.pi / 2 - math.pi / 4 * COMPASS.index(edit.direction))
            off_rad = abs(cmath.phase((ahead - behind) * wanted.conjugate()))
            if abs(off_rad - math.pi / 2) < _ACROSS_RAD:
                runs = compass_point(90 - math.degrees(cmath.phase(ahead - behind)))
                raise InputError(f"{edit.direction} is across the road; give {runs}, or its opposite")
            driven[0] = off_rad < math.pi / 2
            driven[1] = not driven[0]
        lanes[:] = driven * (edit.lanes or np.where(lanes, lanes, lanes.max()))
        if edit.lanes:
            record["width_m"] = max(_LANE_M * lanes.sum(), _NARROWEST_M)
        if edit.direction or edit.modes is not None:
            was = Mode(int(modes[0] | modes[1]))
            allowed = was if edit.modes is None else Mode.parse(edit.modes) if edit.modes else Mode(0)
            modes[:] = np.where(driven, allowed, allowed & Mode.FOOT)
            if edit.modes is not None:
                record["local"] = record["pushed"] = 0
            if Mode.CAR in allowed & ~was:
                record["speed_mps"] = np.maximum(record["speed_mps"], _SLOWEST_MPS)
        return replace(self, record=record)


def crossings(line: Points, starts: Points, ends: Points) -> Points:
    """The points at which a line crosses some segments."""
    found = []
    others = ends - starts
    for start, step in zip(line[:-1], np.diff(line), strict=True):
        across = (step.conjugate() * others).imag
        with np.errstate(divide="ignore", invalid="ignore"):
            share, other_share = (((starts - start).conj() * side).imag / across for side in (others, step))
        found.append(start + step * share[(np.abs(share - 0.5) <= 0.5) & (np.abs(other_share - 0.5) <= 0.5)])
    return np.concatenate(found)
