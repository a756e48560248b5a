"""The road book: every junction and landmark with its times, and when each road closes and reopens."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from peloton.base.arrays import runs
from peloton.base.files import FilePath, require_output
from peloton.course.course import Course, Mark
from peloton.course.diversion import length, longer
from peloton.course.on_map import Footprint, footprint
from peloton.formats.common.frames import write_frame
from peloton.maps.network import Network
from peloton.raceday.clocks import DayClock
from peloton.raceday.passing import Timetable
from peloton.raceday.roadbook.junctions import find_junctions

TIMES = ("slow", "expected", "fast", "closes", "reopens")

_TOWN_M = 900.0
_SETTLEMENTS = ("city", "town", "village")
_LEAST_TUNNEL_M, _LEAST_ROAD_M = 60.0, 400.0
_BLANK = {"road": "", "marshals": 0, "main_road": False, "duty": ""}


@dataclass(frozen=True, eq=False)
class RoadBook:
    """What `peloton.roadbook` made. Times are in seconds from `clock.start`.

    `changes` says in sentences what detours have done to the course. `roads` has a row for each stretch of
    one name: `road`, `start_m`, `end_m`, `closes_s` and `reopens_s`.

    Columns of `rows`, which are in race order:
        distance_m, to_go_m, lat, lon, town: Where it is.
        kind: `junction`, `turn`, `landmark`, `hazard` or `detour`.
        text, road: What riders are told, and the road by which they leave.
        marshals, duty: How many are needed, and what they do.
        main_road: Whether through traffic must be stopped.
        slow_s, expected_s, fast_s: When the first rider passes, on each kind of day.
        closes_s, reopens_s: When the road shuts for a fast day, and reopens after a slow one.
    """

    course: Course
    clock: DayClock
    rows: pd.DataFrame
    roads: pd.DataFrame
    changes: tuple[str, ...]

    def on_the_clock(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Either table as people read it: kilometres, and times of day rounded to the safe side."""
        words = {"closes_s": self.clock.early, "reopens_s": self.clock.late}
        columns = {}
        for name, column in frame.items():
            if str(name).endswith("_s"):
                columns[str(name)[:-2]] = column.map(words.get(str(name), self.clock.near))
            elif str(name).endswith("_m"):
                columns[f"{str(name)[:-2]}_km".removeprefix("distance_")] = (column / 1000).round(2)
            else:
                columns[str(name)] = column
        return pd.DataFrame(columns)

    def save(self, path: FilePath) -> None:
        """Write `rows` as `.csv`, with times that a spreadsheet can reckon with."""
        require_output(Path(path), (".csv",))
        rows = self.on_the_clock(self.rows)
        times = {name: rows[name].map(datetime.time.fromisoformat) for name in TIMES}
        write_frame(Path(path), rows.assign(**times))


def make_roadbook(
    course: Course,
    days: Timetable,
    landmarks: Sequence[Mark],
    clock: DayClock,
    before_s: float,
    after_s: float,
) -> RoadBook:
    """List the landmarks with their times, and the junctions too if the course is on a map."""
    roadmap, road = course.surroundings.roadmap, course.route.road
    lines = [_line(0.0, "landmark", "Start"), *(_line(m.distance_m, "landmark", m.name) for m in landmarks)]
    lines += [
        _line(from_m, "hazard", f"{kind.word.capitalize()}, {length(to_m - from_m)}")
        for from_m, to_m, kind in road.rough_sectors()
    ]
    for one in course.diversions:
        lines += [
            _line(max(one.start_m, 0), "detour", "Detour starts"),
            _line(one.end_m, "detour", "Detour ends"),
        ]
    stretches = [("The course", 0.0, course.distance_m)]
    if roadmap and road.located:
        under = footprint(roadmap, course)
        lines += _on_the_map(roadmap.network, under)
        stretches = _named_stretches(roadmap.network, under)
    rows = pd.DataFrame(lines).sort_values("distance_m", kind="stable", ignore_index=True)
    at_m, widest = rows["distance_m"].to_numpy(), days.any_day
    lat_deg, lon_deg = (
        np.interp(at_m, road.distance_m, axis).round(6) for axis in (road.lat_deg, road.lon_deg)
    )
    nearest = roadmap and roadmap.prepared.gazetteer.nearest
    towns = [nearest and nearest(*spot, _TOWN_M, _SETTLEMENTS) for spot in zip(lat_deg, lon_deg, strict=True)]
    rows.insert(1, "to_go_m", np.maximum(course.distance_m - at_m, 0))
    rows = rows.assign(
        town=[town.name if town else "" for town in towns],
        slow_s=days.slow.first_at(at_m),
        expected_s=days.expected.first_at(at_m),
        fast_s=days.fast.first_at(at_m),
        closes_s=widest.first_at(at_m) - before_s,
        reopens_s=widest.last_at(at_m) + after_s,
        lat=lat_deg,
        lon=lon_deg,
    )
    roads = pd.DataFrame(stretches, columns=["road", "start_m", "end_m"])
    roads = roads.assign(
        closes_s=widest.first_at(roads["start_m"]) - before_s,
        reopens_s=widest.last_at(roads["end_m"]) + after_s,
    )
    return RoadBook(course, clock, rows, roads, tuple(changes_of(course)))


def changes_of(course: Course) -> Iterator[str]:
    """What each detour has changed, and what they come to."""
    for one in course.diversions:
        yield " ".join([one.text, *(f"{effect[:1].upper()}{effect[1:]}." for effect in one.effects)])
    extra_m = sum(one.extra_m for one in course.diversions)
    if abs(extra_m) > 5:
        yield (
            f"The course is {longer(extra_m)}, now {course.distance_m / 1000:.1f} km. From km "
            f"{course.diversions[0].end_m / 1000:.1f} on, the old kilometres and times no longer hold."
        )


def _line(distance_m: float, kind: str, text: str, **more: Any) -> dict[str, Any]:
    return {"distance_m": distance_m, "kind": kind, "text": text, **_BLANK, **more}


def _on_the_map(network: Network, under: Footprint) -> Iterator[dict[str, Any]]:
    for one in find_junctions(network, under):
        more = {name: getattr(one, name) for name in _BLANK}
        yield _line(one.distance_m, "turn" if one.turns else "junction", one.text, **more)
    in_tunnel = network.roads["tunnel"][under.trace.edges // 2]
    for first, end in runs(in_tunnel):
        if (length_m := under.to_m[end - 1] - under.from_m[first]) > _LEAST_TUNNEL_M:
            yield _line(under.from_m[first], "hazard", f"Tunnel, {length(length_m)}")
    for left_m, back_m in zip(under.to_m[:-1], under.from_m[1:], strict=True):
        if back_m - left_m > _LEAST_TUNNEL_M:
            yield _line(left_m, "hazard", f"Off the map for {length(back_m - left_m)}: check its junctions")


def _named_stretches(network: Network, under: Footprint) -> list[tuple[str, float, float]]:
    """A short road with no name, such as a roundabout, goes with the one before it."""
    stretches: list[tuple[str, float, float]] = []
    pieces = zip(under.trace.edges.tolist(), under.from_m.tolist(), under.to_m.tolist(), strict=True)
    for name, run in groupby(pieces, key=lambda piece: network.name(piece[0] // 2)):
        (_, from_m, to_m), *rest = run
        to_m = rest[-1][2] if rest else to_m
        if stretches and (name == stretches[-1][0] or (not name and to_m - from_m < _LEAST_ROAD_M)):
            stretches[-1] = (*stretches[-1][:2], to_m)
        else:
            stretches.append((name or "Unnamed road", from_m, to_m))
    return stretches
