"""A scenario's closed roads, each of which sends the race round by a detour or stops it.

Where a closure has hours, the usual pace for the road tells on which laps the leaders would meet it. The
course is then the same for every seed, so that a batch compares like with like.
"""

import math
from collections.abc import Sequence
from dataclasses import replace

import numpy as np

from peloton.base.errors import InputError, NoAnswerError, blaming, require_range
from peloton.course.course import Course
from peloton.course.detour.closures import (
    MOST_CLOSURES,
    ClosedRoad,
    Occupied,
    blocks_of,
    closed_road,
    keeping,
    neutral_note,
    require_on_course,
    roadmap_of,
)
from peloton.course.detour.ways_round import find_ways_round
from peloton.course.on_map import footprint
from peloton.formats.common.times import parse_duration_s
from peloton.formats.racing.closure_text import ClosureText, parse_closure
from peloton.formats.racing.scenario_file import ClosureTable
from peloton.maps.modes import Mode
from peloton.race.conditions.stoppages import Stoppage
from peloton.race.scenario import Scenario

_LONGEST_STOP_S = 7200.0
_SHORT_OF_THE_LINE_M = 100.0


def with_closures(scenario: Scenario, tables: Sequence[ClosureTable]) -> Scenario:
    """Give the scenario with these roads closed. Kilometres are those of the course as it was planned."""
    require_range("the number of closures", len(tables), 0, MOST_CLOSURES)
    course, read = scenario.course, []
    for number, table in enumerate(tables, 1):
        with blaming(f"closure no. {number}"):
            read.append(_read(scenario, table))
    if any(text.starts or text.ends for text, _ in read):
        scenario = scenario.changed(programme=replace(scenario.programme, start_binds=True))
    stoppages = [stop for text, stop in read if text.stretch_m and stop.for_s < math.inf]
    mapped = [(text, stop) for text, stop in read if stop not in stoppages]
    if not mapped:
        return scenario.changed(stoppages=tuple(stoppages))
    roadmap, notes = roadmap_of(course), []
    under, shut, detoured = footprint(roadmap, course), list[ClosedRoad](), list[ClosedRoad]()
    timed = any(stop.from_s > 0 or stop.until_s < math.inf for _, stop in mapped)
    occupied = _head_of_the_race(scenario) if timed else None
    for text, stop in mapped:
        road = closed_road(text, course, under, scenario.start_time)
        road = replace(road, from_s=stop.from_s or -math.inf, until_s=stop.until_s)
        blocks = blocks_of(roadmap.network, under, [road], occupied)
        if note := neutral_note(course, road):
            notes.append(note)
        elif not blocks:
            notes.append(f"the closure of {road.name} does not touch the race")
        if stop.for_s == math.inf:
            shut.append(road)
            try:
                find_ways_round(course, under, [road], occupied=occupied)
                detoured.append(road)
                continue
            except NoAnswerError:
                if (
                    not occupied
                    or stop.until_s > occupied(blocks[0].from_m, blocks[0].to_m)[0] + _LONGEST_STOP_S
                ):
                    raise
            notes.append(f"there is no way round {road.name}, so the race waits until it opens")
        stoppages += [replace(stop, distance_m=block.from_m, from_s=0.0) for block in blocks[:1]]
    ways = find_ways_round(course, under, detoured, occupied=occupied)
    diverted = keeping(replace(ways[0].course, notes=course.notes) if ways else course, shut)
    notes += [one.text for one in diverted.diversions] if ways else []
    moved = tuple(replace(stop, distance_m=_now_m(course, diverted, stop.distance_m)) for stop in stoppages)
    return scenario.changed(course=diverted, stoppages=moved, notes=(*scenario.notes, *notes))


def _read(scenario: Scenario, table: ClosureTable) -> tuple[ClosureText, Stoppage]:
    """The stoppage has the closure's hours, and lasts for ever if the table asks for none."""
    text = parse_closure(table.road)
    require_on_course(text, scenario.course)
    if text.modes and not Mode.parse(text.modes) & Mode.BIKE:
        raise InputError(f"is only for {text.modes}, and stops no rider; remove it")
    from_s, until_s = text.hours_s(scenario.start_time)
    if table.after is not None and text.starts:
        raise InputError("has both `after` and a time of day from which it is closed; remove one")
    from_s = max(from_s, 0.0) if table.after is None else parse_duration_s(table.after)
    stop_s = math.inf if table.stop is None else parse_duration_s(table.stop)
    if table.stop is not None:
        require_range("`stop`", stop_s, 1, _LONGEST_STOP_S, "s")
    at_m = (
        min(text.stretch_m[0], scenario.course.distance_m - _SHORT_OF_THE_LINE_M)
        if text.stretch_m
        else math.inf
    )
    return text, Stoppage(at_m, stop_s, from_s, until_s)


def _head_of_the_race(scenario: Scenario) -> Occupied:
    """Those behind the leaders are let through a road that closes after the leaders have passed."""
    distance_m, to_go_s = scenario.course.grid.distance_m, scenario.terrain.to_go_s[1:]
    first_s = to_go_s[0] - to_go_s
    if scenario.programme.speeds_mps:
        first_s *= distance_m[-1] / scenario.programme.three_speeds_mps[1] / first_s[-1]
    return lambda from_m, _: (at_s := float(np.interp(from_m, distance_m, first_s)), at_s + 1)


def _now_m(old: Course, new: Course, was_m: float) -> float:
    """Where a spot of the old course lies on the new. One that is given up goes to the end of its detour."""
    now_m = was_m
    for one in new.diversions:
        if one.given_up not in [earlier.given_up for earlier in old.diversions] and now_m > one.start_m:
            now_m = max(now_m + one.extra_m, one.end_m)
    return now_m
