"""All that runs on the day: the feeds and the shuttles as one network, and what each vehicle carries."""

import difflib
import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, replace
from functools import cached_property

import numpy as np
import pandas as pd

from peloton.base.arrays import Floats, Ints
from peloton.base.errors import InputError, blaming, require_range
from peloton.base.geometry import Plane, apart_m, steps_m
from peloton.base.text import listed
from peloton.course.course import Course
from peloton.formats.common.headings import plain_words
from peloton.formats.racing.closure_text import parse_km_m
from peloton.formats.tracks.track import position_fault
from peloton.formats.transport.gtfs import MAX_CALLS, Service
from peloton.formats.transport.shuttles import CARGOES, MAX_ROOM, Shuttle
from peloton.raceday.spectators.walking import find_hubs

# People a vehicle, seated and standing: round figures for common city stock.
USUAL_ROOM = {"bus": 80, "tram": 200, "metro": 800, "rail": 1000, "ferry": 300, "lift": 40, "other": 80}

_STOP = ("id", "name", "lat", "lon")
_WINDING = 1.3  # a guess at the length of a road over that of the straight line
_DWELL_S = 30.0
_NAMESAKES_M = 500.0  # stops of one name that lie further apart are different places
_LONGEST_HOP_M = 300_000.0
_NUMBER = r"[+-]?\d{1,4}(?:\.\d+)?"


@dataclass(frozen=True, eq=False)
class Transit:
    """Every vehicle of the day, in the frames of a `Service`.

    A trip also has its room for `people`, `mail` and `goods`, and its `delay_s`.
    """

    stops: pd.DataFrame
    trips: pd.DataFrame
    calls: pd.DataFrame
    shapes: Mapping[str, Floats]
    plane: Plane

    @classmethod
    def of(cls, services: Sequence[Service], plane: Plane, capacity: int | None = None) -> "Transit":
        """Join services.

        A trip that states no room takes `capacity` people, or what is usual for its mode.
        """
        calls, stops, trips = [], 0, 0
        for service in services:
            calls.append(
                service.calls.assign(stop=service.calls["stop"] + stops, trip=service.calls["trip"] + trips)
            )
            stops, trips = stops + len(service.stops), trips + len(service.trips)
        vehicles = pd.concat([service.trips for service in services], ignore_index=True)
        room = vehicles.reindex(columns=list(CARGOES)).fillna(0).astype(int)
        usual = capacity or vehicles["mode"].map(USUAL_ROOM)
        room["people"] = room["people"].where(room.any(axis=1), usual).astype(int)
        return cls(
            pd.concat([service.stops for service in services], ignore_index=True),
            vehicles.assign(**room, delay_s=0.0),
            pd.concat(calls, ignore_index=True),
            {name: shape for service in services for name, shape in service.shapes.items()},
            plane,
        )

    @cached_property
    def stops_m(self) -> Floats:
        """Each stop, in metres east and north."""
        return np.column_stack(self.plane.project(*self.stops[["lat", "lon"]].to_numpy(float).T))

    def shape_m(self, name: str) -> Floats | None:
        """The line that a trip follows, in metres east and north, if its feed has it."""
        return np.column_stack(self.plane.project(*self.shapes[name].T)) if name in self.shapes else None

    def hubs(self, walk_m: float) -> Ints:
        """For each stop, the stop at the heart of the hub in which people may change."""
        return find_hubs(self.stops_m, np.bincount(self.calls["stop"], minlength=len(self.stops)), walk_m)

    def carrying(self, rooms: Mapping[str, Mapping[str, int]]) -> "Transit":
        """A copy with other room, by cargo, on each line or mode that is named."""
        trips = self.trips.copy()
        for name, room in rooms.items():
            chosen = (trips["line"].str.casefold() == name.casefold()) | (trips["mode"] == name.casefold())
            if not chosen.any():
                running = [*trips["mode"].unique(), *trips["line"].unique()]
                raise InputError(f"no line or mode {name!r:.40} runs then{_suggestion(name, running)}")
            for cargo, count in room.items():
                if cargo not in CARGOES:
                    raise InputError(f"a vehicle carries {listed(list(CARGOES))}, not {cargo!r:.40}")
                require_range(f"the room for {cargo}", count, 0, MAX_ROOM)
                trips.loc[chosen, cargo] = count
        return replace(self, trips=trips)


class Finder:
    """Finds a place from the name or id of a stop, `LAT,LON`, `km 12` of the course, or a name on its map."""

    def __init__(self, course: Course, stops: pd.DataFrame | None = None) -> None:
        self._stops, self._course = pd.DataFrame(columns=_STOP) if stops is None else stops, course

    @cached_property
    def _names(self) -> "pd.Series[str]":
        return self._stops["name"].map(lambda name: " ".join(plain_words(name)))

    def __call__(self, text: str) -> tuple[float, float]:
        if found := re.fullmatch(rf"({_NUMBER})\s*[,; ]\s*({_NUMBER})", text.strip()):
            place = np.array([[float(found[1])], [float(found[2])]])
            if fault := position_fault(*place):
                raise InputError(fault[1])
            return place[0, 0], place[1, 0]
        if (at_m := parse_km_m(text)) is not None:
            place = np.array(self._course.plane.locate(*on_course_m(self._course, [at_m]).T))
            return place[0, 0], place[1, 0]
        named = self._stops[self._names == " ".join(plain_words(text))]
        stops = named if len(named) else self._stops[self._stops["id"] == text.strip()]
        if stops.empty and (roadmap := self._course.surroundings.roadmap):
            town = roadmap.prepared.gazetteer.find(text)
            return town.lat_deg, town.lon_deg
        if stops.empty:
            hint = _suggestion(text, self._stops["name"].unique().tolist())
            raise InputError(
                f"{text!r:.60} is no stop of the feeds, nor LAT,LON, nor 'km 12'"
                + (hint or "; a name on the map needs --map")
            )
        lat_deg, lon_deg = stops[["lat", "lon"]].to_numpy().T
        if apart_m(lat_deg[0], lon_deg[0], lat_deg, lon_deg).max() > _NAMESAKES_M:
            places = listed([f"{lat:.5f},{lon:.5f}" for lat, lon in zip(lat_deg, lon_deg, strict=True)])
            raise InputError(f"there are stops {text!r:.60} at {places}; give the position of one")
        return lat_deg[0], lon_deg[0]


def on_course_m(course: Course, distances_m: Sequence[float] | Floats) -> Floats:
    """Points of the course, in metres east and north on its plane."""
    road, last_km = course.whole_road, round(course.distance_m / 1000 + 0.05, 1)
    if not road.located:
        raise InputError(f"{course.name} is a profile with no positions, so no stop is near it")
    for distance_m in (min(distances_m), max(distances_m)):
        require_range("a kilometre of the course", distance_m / 1000, road.distance_m[0] / 1000, last_km)
    axes_m = course.plane.project(road.lat_deg, road.lon_deg)
    return np.column_stack([np.interp(distances_m, road.distance_m, axis_m) for axis_m in axes_m])


def stops_of(shuttles: Sequence[Shuttle], find: Finder, part: slice) -> pd.DataFrame:
    """Tabulate the stops in one part of each shuttle's list, each once."""
    rows = []
    for shuttle in shuttles:
        with blaming(f"the shuttle {shuttle.name}"):
            rows += [("", name, *find(name)) for name in shuttle.stops[part]]
    return pd.DataFrame(rows, columns=_STOP).drop_duplicates(["lat", "lon"], ignore_index=True)


def shuttle_service(shuttle: Shuttle, find: Finder, start_s: float) -> Service:
    """Make a shuttle's timetable, for a race that starts `start_s` after midnight."""
    with blaming(f"the shuttle {shuttle.name}"):
        lat_deg, lon_deg = np.array([find(stop) for stop in shuttle.stops]).T
        hops_m = steps_m(lat_deg, lon_deg)
        if hops_m.max() > _LONGEST_HOP_M:
            raise InputError(
                f"has stops {hops_m.max() / 1000:,.0f} km apart; check whether lat and lon are swapped"
            )
    stops, runs = len(shuttle.stops), len(shuttle.departures_s)
    depart_s = np.append(0, np.cumsum(np.round(_WINDING * hops_m / shuttle.speed_mps) + _DWELL_S))
    depart_s = (np.round(shuttle.departures_s)[:, None] - start_s + depart_s).ravel()
    calls = {"trip": np.repeat(np.arange(runs), stops), "stop": np.tile(np.arange(stops), runs)}
    times = {"arrive_s": depart_s - _DWELL_S, "depart_s": depart_s, "boards": True, "alights": True}
    room = dict(zip(CARGOES, shuttle.room, strict=True))
    return Service(
        pd.DataFrame({"id": "", "name": shuttle.stops, "lat": lat_deg, "lon": lon_deg}),
        pd.DataFrame({"line": shuttle.name, "mode": "bus", "shape": "", **room}, index=range(runs)),
        pd.DataFrame(calls | times),
    )


def require_size(feeds: Sequence[Service], shuttles: Sequence[Shuttle]) -> None:
    """Refuse more calls at stops than can be simulated."""
    calls = sum(len(feed.calls) for feed in feeds)
    if calls + sum(len(shuttle.stops) * len(shuttle.departures_s) for shuttle in shuttles) > MAX_CALLS:
        raise InputError(f"the feeds and shuttles call at stops over {MAX_CALLS:,} times; leave some out")


def _suggestion(text: str, names: list[str]) -> str:
    by_lower = {name.lower(): name for name in names}
    close = [lower for lower in by_lower if text.lower() in lower][:3]
    close = close or difflib.get_close_matches(text.lower()[:60], by_lower)
    return f"; did you mean {' or '.join(repr(by_lower[lower]) for lower in close)}?" if close else ""
