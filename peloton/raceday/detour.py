"""`peloton.detour`: the ways round closed roads, each as a new course."""

import datetime
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from typing import Unpack

import pandas as pd

from peloton.analysis.runs.runner import Workers
from peloton.base.errors import require_range
from peloton.course.course import Course
from peloton.course.detour.closures import (
    MOST_CLOSURES,
    ClosedRoad,
    blocks_of,
    closed_road,
    keeping,
    neutral_note,
    roadmap_of,
)
from peloton.course.detour.splice import MarkChange
from peloton.course.detour.ways_round import LEAST_WIDTH_M, find_ways_round
from peloton.course.diversion import longer
from peloton.course.footprint import Footprint
from peloton.course.on_map import footprint
from peloton.formats.racing.closure_text import parse_closure
from peloton.maps.modes import Mode
from peloton.race.scenario import Scenario
from peloton.raceday.clocks import DayClock
from peloton.raceday.day import clock_of, day_of
from peloton.raceday.hazards import hazard_table
from peloton.raceday.timetable import RUNS, timetable

_MOST_ALTERNATIVES = 5


@dataclass(frozen=True, eq=False)
class Detour:
    """One way round the closures.

    Attributes:
        course: The new course, ready to race or to save.
        extra_m, extra_ascent_m: What it adds to the old course's length and climbing. Either may be negative.
        extra_s: What it adds to the time of the field's median rider, at racing pace.
        kept_frac: The share of the old course that is kept.
        changes: What has changed, in sentences.
        warnings: What to check on the new roads, such as a one-way street taken the wrong way.
        hazards: Those that the old course did not have, with the columns of `peloton.hazards`.
        marks: A row for each sprint, feed and climb that changes: its `kind` and `name`, where it was
            (`was_m`) and is (`now_m`), and the `change`: `shifted` to another kilometre, `moved` to another
            road, `lost` or `new`. `moved_m` is how far a moved one has gone.
    """

    course: Course
    extra_m: float
    extra_ascent_m: float
    extra_s: float
    kept_frac: float
    changes: tuple[str, ...]
    warnings: tuple[str, ...]
    hazards: pd.DataFrame = field(repr=False)
    marks: pd.DataFrame = field(repr=False)


@dataclass(frozen=True, eq=False)
class Detours:
    """What `peloton.detour` found.

    Attributes:
        ways: The ways round, best first: one with no new serious hazard comes before any that has.
            There are none if no closure stops the race.
        notes: A sentence for each closure that does not stop the race.
        unchanged: The old course, with the closures noted on it.
    """

    ways: tuple[Detour, ...]
    notes: tuple[str, ...]
    unchanged: Course = field(repr=False)


def detour(
    scenario: Scenario | Course,
    close: str | Sequence[str],
    *,
    alternatives: int = 3,
    width_m: float = LEAST_WIDTH_M,
    start_time: datetime.time | None = None,
    speed_mps: float | None = None,
    runs: int = RUNS,
    seed: int = 1,
    **workers: Unpack[Workers],
) -> Detours:
    """Find ways round closed roads that keep as much of the course as they can.

    Args:
        scenario: The race, or a course. The course must be on a map.
        close: One closure or several, such as `"42.545,1.515"` or `"km 33-35 from 13:00 until 15:00"`.
        alternatives: The most ways to return, from 1 to 5.
        width_m: The narrowest road that will do.
        start_time: The time of day of the start. By default it is the scenario's, or else noon.
        speed_mps: The winner's average speed, in place of the scenario's.
        runs, seed: Passing times come from so many races, of this seed and those after it.
        workers: `jobs`, `scheduler` and `progress`, as for `peloton.batch`.

    Raises:
        NoAnswerError: There is no way round.
    """
    require_range("the number of alternatives", alternatives, 1, _MOST_ALTERNATIVES)
    scenario = day_of(scenario, start_time, speed_mps)
    old, roadmap = scenario.course, roadmap_of(scenario.course)
    under = footprint(roadmap, old)
    closures, notes = parse_closures(old, under, close, clock_of(scenario)), []
    met = [closure for closure in closures if blocks_of(roadmap.network, under, [closure])]
    timed = any(not closure.all_day for closure in met)
    occupied = timetable(scenario, runs=runs, seed=seed, **workers).any_day.between if timed else None
    for closure in closures:
        if note := neutral_note(old, closure):
            notes.append(note)
        elif closure not in met:
            notes.append(f"the closure of {closure.name} does not touch the course")
        elif not closure.modes & Mode.BIKE:
            cars = ", but the cars cannot follow them there" * bool(closure.modes & Mode.CAR)
            notes.append(f"the closure of {closure.name} does not stop the riders{cars}")
        elif not blocks_of(roadmap.network, under, [closure], occupied):
            notes.append(f"the closure of {closure.name} does not touch the course while the race is there")
    ways = find_ways_round(old, under, closures, occupied=occupied, most=alternatives, least_width_m=width_m)
    detours = (
        Detour(
            course=way.course,
            extra_m=way.course.distance_m - old.distance_m,
            extra_ascent_m=way.course.ascent_m - old.ascent_m,
            extra_s=float(
                scenario.changed(course=way.course, situation=None).terrain.to_go_s[0]
                - scenario.terrain.to_go_s[0]
            ),
            kept_frac=way.kept_frac,
            changes=tuple(changes_of(way.course)),
            warnings=tuple(way.warnings),
            hazards=hazard_table(way.course, way.hazards),
            marks=pd.DataFrame(way.marks, columns=list(MarkChange._fields)),
        )
        for way in ways
    )
    return Detours(tuple(detours), tuple(notes), keeping(old, closures))


def parse_closures(
    course: Course, under: Footprint, close: str | Sequence[str], clock: DayClock
) -> list[ClosedRoad]:
    """Find on the map the closures that a user typed."""
    texts = [close] if isinstance(close, str) else close
    require_range("the number of closures", len(texts), 0, MOST_CLOSURES)
    return [closed_road(parse_closure(text), course, under, clock.start) for text in texts]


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
