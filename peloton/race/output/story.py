"""The story of a race: what the engine did, what the commentary saw and what the clocks read."""

import math
from collections import deque
from collections.abc import Iterable, Iterator
from dataclasses import replace

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.course.course import Course
from peloton.course.diversion import longer
from peloton.engine.enums import EventKind, Reason
from peloton.race.output.commentary import Commentary
from peloton.race.output.event import Event, Line
from peloton.race.output.headlines import Editor
from peloton.race.output.looks import looks_at
from peloton.race.output.sentences import sentence
from peloton.race.output.timings import Timings, lines_crossed, overall, road_finish
from peloton.race.output.trial_times import time_trial

_CLIMB_OFFS_S = 900.0  # those who climb off are told together, this often


def tell_story(
    timings: Timings, rows: NDArray[np.void], sightings: Iterable[NDArray[np.void]], lead_time_s: Floats
) -> pd.DataFrame:
    """Tell a finished race from the engine's event rows and sightings, as a table in the order of time."""
    cast, course = timings.cast, timings.cast.scenario.course
    winner_s = float(np.fmin.reduce(timings.passed_s[-1], initial=math.inf))
    done, commentary = deque(_tidied(_engine_events(course, rows), winner_s)), Commentary(cast)
    events: list[Event] = []
    for look in looks_at(sightings, course.distance_m, winner_s):
        while done and done[0].time_s < look.time_s:
            events.append(commentary.placed(done.popleft()))
        events += commentary.follow(look)
    events += map(commentary.placed, done)

    editor = Editor(cast)
    lines = [_line(timings, *edited) for event in events for edited in editor.edit(event)]
    lines += _detours(course, lead_time_s)
    if cast.scenario.time_trial:
        lines += time_trial(timings)
    else:
        lines += lines_crossed(timings)
        sprinted = any(event.kind == EventKind.SPRINT for event in events)
        lines += road_finish(timings, sprinted=sprinted, leaders=commentary.lead) if timings.order else ()
    lines += overall(timings)
    return pd.DataFrame(sorted(lines, key=lambda line: line.time_s), columns=Line._fields)


def _engine_events(course: Course, rows: NDArray[np.void]) -> list[Event]:
    events: list[Event] = []
    names = ("opens", "time_s", "distance_m", "kind", "rider", "gap_s", "count", "reason")
    riders: list[int] = []
    for opens, time_s, distance_m, kind, rider, gap_s, count, reason in zip(
        *(rows[name].tolist() for name in names), strict=True
    ):
        if opens:
            riders, distance_m = [], min(max(distance_m, 0.0), course.distance_m)
            events.append(
                Event(
                    time_s,
                    distance_m,
                    EventKind(kind),
                    riders,
                    gap_s=gap_s,
                    count=count,
                    reason=Reason(reason),
                )
            )
        riders.append(rider)
    return events


def _tidied(events: list[Event], winner_s: float) -> Iterator[Event]:
    """Keep one opening of the sprint, gather those who climb off, and leave the break to the commentary."""
    sprinted, told_s = False, -math.inf
    last_to_climb_off = next((event for event in reversed(events) if event.kind == EventKind.CLIMB_OFF), None)
    climbed_off: list[int] = []
    for event in events:
        if event.kind == EventKind.SPRINT:
            if not sprinted and event.time_s < winner_s:
                yield event
            sprinted = True
        elif event.kind == EventKind.CLIMB_OFF:
            climbed_off += event.riders
            if event.time_s - told_s >= _CLIMB_OFFS_S or event is last_to_climb_off:
                yield replace(event, riders=climbed_off)
                climbed_off, told_s = [], event.time_s
        elif event.kind != EventKind.BREAK:
            yield event


def _line(timings: Timings, event: Event, headline: bool) -> Line:
    cast, kind = timings.cast, event.kind.name.lower()
    text = sentence(cast, event)
    if event.kind == EventKind.ABANDON and timings.time_s[event.riders[0]] > 0:  # he fell in the last 3 km
        kind, text = "placed_last", f"{cast.names(event.riders)} cannot go on, but keeps the group's time"
    return Line(
        event.time_s, event.distance_m, kind, cast.bibs([*event.riders, *event.others]), text, headline
    )


def _detours(course: Course, lead_time_s: Floats) -> Iterator[Line]:
    """Tell each time that the head of the race turns off its planned road."""
    for one in course.diversions:
        if (time_s := lead_time_s[max(round(one.start_m / course.grid.step_m), 0) + 1]) > 0:
            text = f"The race is sent round {one.closure}: {longer(one.extra_m)}"
            yield Line(float(time_s), one.start_m, "detour", [], text, True)
