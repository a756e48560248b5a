"""A course from a track and what the organiser says about it."""

from dataclasses import dataclass, replace

from peloton.base.errors import InputError, require_range
from peloton.base.text import one_line
from peloton.course.climbs import Climb, find_climbs, foot_of_climb_m, measure_climb
from peloton.course.course import Course, Mark
from peloton.course.road import NARROWEST_M, SHORTEST_M, WIDEST_M, Road, require_length
from peloton.course.route import Route
from peloton.course.waypoints import MAX_MARKS, Sign, layout_of_signs
from peloton.formats.racing.course_file import Layout, Line, Summit
from peloton.physics.surface import Surface

MAX_LAPS = 500
_OVERSHOOT_SHARE = 0.005  # a road book's finish may lie this much past the track's


@dataclass(frozen=True)
class _Laps:
    """Where a kilometre of the track falls in the race."""

    count: int
    start_m: float
    end_m: float

    def along_m(self, what: str, km: float) -> float:
        if not 0 <= km * 1000 <= self.end_m * (1 + _OVERSHOOT_SHARE):
            first_lap = ", counting the first lap only" * (self.count > 1)
            raise InputError(
                f"{what} is at km {km:g}; it must be from km 0 to {self.end_m / 1000:.1f}{first_lap}"
            )
        return min(km * 1000, self.end_m)

    def passes_m(self, what: str, km: float, laps: tuple[int, ...] = ()) -> list[float]:
        at_m = self.along_m(what, km)
        if not all(1 <= lap <= self.count for lap in laps):
            raise InputError(f"a lap of {what} must be from 1 to {self.count}")
        if at_m < self.start_m:
            return [at_m]
        return [
            at_m + (lap - 1) * (self.end_m - self.start_m)
            for lap in sorted({*laps}) or range(1, self.count + 1)
        ]


def build_course(road: Road, signs: list[Sign], layout: Layout, notes: list[str]) -> Course:
    """Lay out a course on a clean road: its start, laps, sectors, climbs, sprints and feed zones.

    `signs` are the track's own waypoints. `layout` adds to them, and overrules them.
    """
    zeros_m = [sign.passes_m[0] for sign in signs if sign.kind == "zero"]
    zero_m = min(zeros_m, default=0.0) if layout.km_zero is None else layout.km_zero * 1000
    require_range("kilometre zero", zero_m / 1000, 0, (road.length_m - SHORTEST_M) / 1000, "km")
    if zero_m and layout.km_zero is None:
        notes = [*notes, f"the race starts at the waypoint for kilometre zero, {zero_m / 1000:.1f} km in"]
    signed, sign_notes = layout_of_signs(signs, zero_m, road.length_m)
    layout = _merged(signed, layout)
    neutral = road.section(0, zero_m) if zero_m >= SHORTEST_M else None
    road = road.section(zero_m, road.length_m)
    laps = _laps(road, layout)
    road = _paved(road, layout, laps)
    route = Route.along(road) if laps.count == 1 else Route.with_laps(road, laps.start_m, laps.count)
    climbs, climb_notes = _climbs(route.road, layout.climbs, laps)
    return Course(
        one_line(layout.name),
        route,
        climbs,
        _marks("Sprint", layout.sprints, laps),
        _marks("Feed zone", layout.feeds, laps),
        layout.time_trial,
        (*notes, *sign_notes, *climb_notes),
        layout.one_day,
        neutral=neutral,
    )


def _merged(signed: Layout, layout: Layout) -> Layout:
    laps = layout if layout.laps is not None else signed
    return replace(
        layout,
        laps=laps.laps,
        lap_from_km=layout.lap_from_km or laps.lap_from_km,
        sprints=signed.sprints + layout.sprints,
        feeds=signed.feeds + layout.feeds,
        climbs=signed.climbs + layout.climbs,
        sectors=signed.sectors + layout.sectors,
    )


def _laps(road: Road, layout: Layout) -> _Laps:
    count = 1 if layout.laps is None else layout.laps
    if not 1 <= count <= MAX_LAPS:
        raise InputError(f"laps must be from 1 to {MAX_LAPS}, not {count}")
    require_range("lap_from_km", layout.lap_from_km, 0, (road.length_m - SHORTEST_M) / 1000)
    start_m = layout.lap_from_km * 1000 if layout.lap_from_km * 1000 >= SHORTEST_M / 2 else 0.0
    require_length(start_m + count * (road.length_m - start_m))
    marks = len(layout.sprints + layout.feeds + layout.climbs)
    if marks * count + len(layout.sectors) > 2 * MAX_MARKS:
        raise InputError(f"has over {2 * MAX_MARKS} marks and sectors, counting every lap; remove some")
    return _Laps(count, start_m, road.length_m)


def _paved(road: Road, layout: Layout, laps: _Laps) -> Road:
    width_m, surface = road.width_m.copy(), road.surface.copy()
    if layout.width_m is not None:
        require_range("width_m", layout.width_m, NARROWEST_M, WIDEST_M, "m")
        width_m[:] = layout.width_m
    for sector in layout.sectors:
        what = f"the sector from km {sector.from_km:g}"
        start_m, end_m = laps.along_m(what, sector.from_km), laps.along_m(f"the end of {what}", sector.to_km)
        if end_m <= start_m:
            raise InputError(f"{what} ends at km {sector.to_km:g}; it must end after it starts")
        if sector.surface is None and sector.width_m is None:
            raise InputError(f"{what} changes nothing; give it a surface or a width_m")
        start, stop = (round(at_m / road.distance_m[1]) for at_m in (start_m, end_m))
        within = slice(start, None if stop == len(width_m) - 1 else stop)
        if sector.surface is not None:
            surface[within] = Surface[sector.surface.upper()]
        if sector.width_m is not None:
            require_range(f"the width of {what}", sector.width_m, NARROWEST_M, WIDEST_M, "m")
            width_m[within] = sector.width_m
    return replace(road, width_m=width_m, surface=surface)


def _marks(kind: str, lines: tuple[Line, ...], laps: _Laps) -> tuple[Mark, ...]:
    marks = {
        at_m: Mark(one_line(line.name) or kind, at_m)
        for line in lines
        for at_m in laps.passes_m(f"the {kind.lower()} {line.name}".strip(), line.km, line.laps)
    }
    return tuple(marks[at_m] for at_m in sorted(marks))


def _climbs(road: Road, summits: tuple[Summit, ...], laps: _Laps) -> tuple[tuple[Climb, ...], list[str]]:
    """The named climbs, and those found that do not overlap one."""
    found = find_climbs(road)
    tops = [
        (top_m, top) for top in summits for top_m in laps.passes_m(f"the climb {top.name}".strip(), top.km)
    ]
    named: list[Climb] = []
    notes = []
    for top_m, top in sorted(tops, key=lambda each: each[0]):
        top_m = min(top_m, road.length_m)
        if named and top_m - named[-1].end_m < SHORTEST_M:  # named twice
            named.pop()
        foot_m = _foot_m(road, top, top_m, named[-1].end_m if named else 0.0, found)
        if foot_m is None:
            notes.append(
                f"left out the climb {top.name!r} at km {top_m / 1000:.1f}: the road does not climb to it"
            )
        else:
            named.append(measure_climb(road, foot_m, top_m, one_line(top.name) or None, top.category))
    others = [
        climb
        for climb in found
        if not any(climb.start_m < other.end_m and other.start_m < climb.end_m for other in named)
    ]
    others += _rests_of_climbs(road, found, named)
    return tuple(sorted(named + others, key=lambda climb: climb.end_m)), notes


def _rests_of_climbs(road: Road, found: list[Climb], named: list[Climb]) -> list[Climb]:
    """A name part of the way up a mountain leaves a climb above it."""
    rests = []
    for climb in found:
        ends_m = [
            other.end_m for other in named if other.start_m < climb.end_m and climb.start_m < other.end_m
        ]
        if ends_m and climb.end_m - max(ends_m) > SHORTEST_M:
            above = find_climbs(road.section(max(ends_m), climb.end_m))
            rests += [
                measure_climb(road, rest.start_m + max(ends_m), rest.end_m + max(ends_m)) for rest in above
            ]
    return rests


def _foot_m(road: Road, top: Summit, top_m: float, after_m: float, found: list[Climb]) -> float | None:
    if top.from_km is None:
        feet_m = (
            max(climb.start_m, after_m)
            for climb in found
            if climb.start_m < top_m <= climb.end_m + SHORTEST_M
        )
        foot_m = next(feet_m, None)
        return foot_of_climb_m(road, after_m, top_m) if foot_m is None else foot_m
    require_range(f"from_km of the climb {top.name}".strip(), top.from_km, 0, top.km - SHORTEST_M / 1000)
    foot_m = max(top_m - (top.km - top.from_km) * 1000, after_m)
    return foot_m if foot_m < top_m and measure_climb(road, foot_m, top_m).gain_m > 0 else None
