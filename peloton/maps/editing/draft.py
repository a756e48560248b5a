"""Edits applied one after another. Only the roads that they touch are lifted out of the map's arrays."""

from copy import copy
from dataclasses import replace

import numpy as np

from peloton.base.arrays import Points
from peloton.base.errors import InputError
from peloton.base.geometry import Plane, apart_m
from peloton.base.text import one_line
from peloton.formats.geo.map_edits import Edit
from peloton.maps.cache import PreparedMap
from peloton.maps.editing.pieces import Piece, crossings
from peloton.maps.network import ROAD, Records
from peloton.maps.places import position
from peloton.maps.tags import KIND_CODES, road_traits

JOIN_M = 1.5  # roads that come this near the end of a drawn one are joined to it

_FIND_M = 15.0  # a new download may have moved a road so far
_FARTHEST_M = 1_000_000.0  # from the middle of the map
_MOST_JUNCTIONS = 20_000  # that drawn roads make
_DRAWN = {"highway": "tertiary"}
_FIRST_WAY = -(10**12)  # far below the numbers that other editors give to new ways


def degrees(text: str) -> tuple[float, float]:
    """Read `LAT,LON`, and refuse anything else."""
    if (place := position(text)) is None:
        raise InputError(f"{text[:40]!r} is no position; give LAT,LON in degrees, as 42.507,1.522")
    return place.lat_deg, place.lon_deg


def place_text(lat_deg: float, lon_deg: float) -> str:
    """Write a position as `LAT,LON`."""
    return f"{lat_deg:.6f},{lon_deg:.6f}"


def _at_grade(roads: Records) -> Records:
    return np.asarray(~(roads["tunnel"] | roads["bridge"]) & (roads["kind"] != KIND_CODES["motorway"]))


class Draft:
    """A map part of the way through its edits.

    The map is the roads of `base` that are not `lifted`, and the `pieces`.
    """

    def __init__(self, base: PreparedMap) -> None:
        network = base.network
        self.base, self.plane, self.names = base, network.plane, list(network.names)
        self.lifted = np.zeros(len(network.roads), bool)
        self.pieces: dict[int, Piece] = {}
        self._boxes = np.empty((0, 4))  # by key of `pieces`: west, south, east and north
        self.edits: tuple[Edit, ...] = ()
        self._junction = self._first_junction = int(network.tail.max(initial=0)) + 1

    def copied(self) -> "Draft":
        """A copy that later edits leave alone."""
        draft = copy(self)
        draft.names, draft.lifted, draft.pieces = self.names.copy(), self.lifted.copy(), self.pieces.copy()
        return draft

    def apply(self, edit: Edit) -> None:
        """Apply one edit."""
        self.edits += (edit,)
        if edit.action == "draw":
            self._draw(edit)
            return
        point = self._project([edit.at])[0]
        passes = {key: self.pieces[key].passes(point) for key in self._near(point, _FIND_M)}
        key = min(passes, key=lambda key: passes[key][1].min(), default=None)
        if key is None or passes[key][1].min() > _FIND_M:
            raise InputError(f"no road is within {_FIND_M:g} m of {edit.at}; move this edit or remove it")
        along_m, off_m = passes[key]
        if edit.action == "delete":
            del self.pieces[key]
        elif edit.action == "set":
            self.pieces[key] = self._set(self.pieces[key], edit, along_m[off_m.argmin()])
        else:
            self.pieces[key] = replace(self.pieces[key], closed=edit.action == "close")

    def _project(self, texts: list[str]) -> Points:
        lat_deg, lon_deg = np.array([degrees(text) for text in texts]).T
        if not len(self.lifted) and not len(self._boxes):
            self.plane = Plane(float(lat_deg[0]), float(lon_deg[0]))
        if (away_m := apart_m(lat_deg, lon_deg, self.plane.lat_deg, self.plane.lon_deg)).max() > _FARTHEST_M:
            raise InputError(
                f"{texts[away_m.argmax()]} is {away_m.max() / 1000:,.0f} km from the map; "
                "check whether latitude and longitude are swapped"
            )
        east_m, north_m = self.plane.project(lat_deg, lon_deg)
        return east_m + 1j * north_m

    def _set(self, piece: Piece, edit: Edit, at_m: float) -> Piece:
        piece = piece.set_by(edit, at_m)
        if edit.name is not None:
            piece.record["name"] = len(self.names)
            self.names.append(one_line(edit.name))
        return piece

    def _draw(self, edit: Edit) -> None:
        """A drawn road joins those at its ends, and those that it crosses on the level."""
        line = self._project(list(edit.points))
        line = line[np.append(True, np.abs(np.diff(line)) > 0.01)]
        ends = self._new_junction(), self._new_junction()
        record = np.array([(*(road_traits(_DRAWN) or ()), ends, 0, _FIRST_WAY - len(self.edits), 0)], ROAD)
        piece = Piece(record, line, len(self.lifted) + len(self.edits))
        if piece.along_m[-1] < 4 * JOIN_M:
            raise InputError(f"the road is under {4 * JOIN_M:g} m long; draw it longer")
        met = crossings(line, *self._segments_round(line))
        own = [crossings(line[at : at + 2], line[at + 2 : -1], line[at + 3 :]) for at in range(len(line) - 1)]
        self._add(self._set(piece, edit, piece.along_m[-1] / 2))
        for point in np.concatenate([line[[0, -1]], met, *own]).tolist():
            self._join(point, any_level=point in (line[0], line[-1]))

    def _segments_round(self, line: Points) -> tuple[Points, Points]:
        """The starts and ends of all that lie on the level and that the line may cross."""
        network = self.base.network
        points = network.east_north_m[0] + 1j * network.east_north_m[1]
        there = (_at_grade(network.roads) & ~self.lifted)[network.road_of_point[1:]]
        firsts = np.flatnonzero(there & (np.diff(network.road_of_point) == 0))
        low, high = (complex(end(line.real), end(line.imag)) for end in (np.min, np.max))
        near = (self.pieces[key] for key in self._within(low, high))
        lines = [piece.points for piece in near if _at_grade(piece.record)[0]]
        starts = np.concatenate([points[firsts], *(one[:-1] for one in lines)])
        ends = np.concatenate([points[firsts + 1], *(one[1:] for one in lines)])
        close = np.abs(starts - (low + high) / 2) <= abs(high - low) / 2 + np.abs(ends - starts)
        return starts[close], ends[close]

    def _join(self, point: complex, *, any_level: bool) -> None:
        """Make one junction of all roads at a point."""
        junction = self._new_junction()
        keys = [k for k in self._near(point, JOIN_M) if any_level or _at_grade(self.pieces[k].record)[0]]
        met = set()
        while keys:
            piece = self.pieces[key := keys.pop()]
            along_m, off_m = piece.passes(point)
            inner = (along_m > 3 * JOIN_M) & (along_m < piece.along_m[-1] - 3 * JOIN_M)
            if off_m[inner].min(initial=np.inf) < JOIN_M:
                del self.pieces[key]
                keys += map(self._add, piece.split(along_m[inner][off_m[inner].argmin()], junction))
            else:
                ends = along_m[off_m < JOIN_M] > piece.along_m[-1] / 2
                met |= {*piece.record["junctions"][0, ends.astype(int)].tolist()}
        for key in self._near(point, 5 * JOIN_M):
            record = self.pieces[key].record.copy()  # a copy of the draft may hold the piece too
            if not met.isdisjoint(ends := record["junctions"][0].tolist()):
                record["junctions"] = [min(met) if end in met else end for end in ends]
                self.pieces[key] = replace(self.pieces[key], record=record)

    def _new_junction(self) -> int:
        self._junction += 1
        if self._junction - self._first_junction > _MOST_JUNCTIONS:
            raise InputError(f"the drawn roads make over {_MOST_JUNCTIONS:,} junctions; draw fewer")
        return self._junction

    def _near(self, point: complex, within_m: float) -> list[int]:
        """The keys of the pieces that may be so near. The map's own roads there become pieces."""
        network = self.base.network
        lat_deg, lon_deg = map(float, self.plane.locate(np.array(point.real), np.array(point.imag)))
        roads = self.base.index.near(lat_deg, lon_deg, within_m).road.tolist() if len(self.lifted) else []
        for road in roads:
            if not self.lifted[road]:
                self.lifted[road] = True
                part = slice(*network.first_point[road : road + 2])
                east_m, north_m = (axis[part] for axis in network.east_north_m)
                self._add(Piece(network.roads[road : road + 1].copy(), east_m + 1j * north_m, road))
        return self._within(point - within_m * (1 + 1j), point + within_m * (1 + 1j))

    def _within(self, low: complex, high: complex) -> list[int]:
        west, south, east, north = self._boxes.T
        overlap = (west <= high.real) & (south <= high.imag) & (east >= low.real) & (north >= low.imag)
        return [key for key in np.flatnonzero(overlap).tolist() if key in self.pieces]

    def _add(self, piece: Piece) -> int:
        key, east_m, north_m = len(self._boxes), piece.points.real, piece.points.imag
        self.pieces[key] = piece
        self._boxes = np.vstack([self._boxes, [east_m.min(), north_m.min(), east_m.max(), north_m.max()]])
        return key
