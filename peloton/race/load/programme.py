"""From what a scenario file says of race day to a `Programme`."""

import datetime
from dataclasses import replace

from peloton.base.errors import InputError, blaming, require_range
from peloton.base.text import KMH_PER_MPS, one_line
from peloton.course.course import Course
from peloton.course.detour.closures import MOST_CLOSURES, closed_road, require_on_course
from peloton.course.on_map import footprint
from peloton.formats.common.times import parse_time_of_day, seconds_between
from peloton.formats.racing.closure_text import ClosureText, parse_closure
from peloton.formats.racing.scenario_file import NeutralTable, ScenarioFile
from peloton.race.programme import Contact, Programme

_MOST_CONTACTS = 30
_NEUTRAL_KMH = (2.0, 50.0)  # the slowest allows for a long halt on the way


def programme_of(
    written: ScenarioFile, course: Course, start: datetime.datetime | datetime.time | None
) -> Programme:
    """Read the arrangements of a scenario file, whose race starts at `start`."""
    require_range("the number of fixed closures", len(written.fixed_closures), 0, MOST_CLOSURES)
    require_range("the number of contacts", len(written.contacts), 0, _MOST_CONTACTS)
    fixed = []
    for number, text in enumerate(written.fixed_closures, 1):
        with blaming(f"fixed closure no. {number}"):
            fixed.append(_fixed_closure(text, course))
    start_time = start.time() if isinstance(start, datetime.datetime) else start
    if fixed and start_time is None:
        raise InputError('fixed closures need the time of the start, such as `start = "13:00"`')
    with blaming("[neutral]"):
        neutral_s = _neutral_s(written.neutral, course, start_time) if written.neutral else None
    return Programme(
        speeds_mps=tuple(speed_kmh / KMH_PER_MPS for speed_kmh in written.speed_kmh),
        last_rider_mps=None if written.last_rider_kmh is None else written.last_rider_kmh / KMH_PER_MPS,
        neutral_s=neutral_s,
        before_s=Programme.before_s if written.close_before_min is None else 60 * written.close_before_min,
        after_s=Programme.after_s if written.reopen_after_min is None else 60 * written.reopen_after_min,
        fixed_closures=tuple(fixed),
        contacts=tuple(
            Contact(*(one_line(str(part)) for part in (one.role, one.name, one.phone)))
            for one in written.contacts
        ),
        zone=start.tzinfo if start else None,
    )


def after_cut(programme: Programme, cut_m: float) -> Programme:
    """The programme of a race that has lost its first `cut_m`, and its neutral section with them."""
    fixed = []
    for text in programme.fixed_closures:
        if not text.stretch_m:
            fixed += [text] * (text.end != "start")
        elif text.stretch_m[1] >= cut_m:
            from_m, to_m = (max(at_m - cut_m, 0.0) for at_m in text.stretch_m)
            fixed.append(replace(text, stretch_m=(from_m, to_m)))
    return replace(programme, neutral_s=None, fixed_closures=tuple(fixed))


def _fixed_closure(written: str, course: Course) -> ClosureText:
    text = parse_closure(written, ends_of_course=True)
    if not (text.starts and text.ends):
        raise InputError(f'needs its hours; write it as "{text.place[:40]} from 10:00 until 13:30"')
    if text.modes:
        raise InputError(f"is for all traffic but the race; remove `for {text.modes}`")
    require_on_course(text, course)
    if (roadmap := course.surroundings.roadmap) and not (text.end or text.stretch_m):
        closed_road(text, course, footprint(roadmap, course), text.starts)  # refuses what is not on the map
    return text


def _neutral_s(table: NeutralTable, course: Course, start: datetime.time | None) -> float:
    if not course.neutral:
        raise InputError("needs its length, as `km = 3.5`, since the course marks no kilometre zero")
    if start is None or table.start is None:
        raise InputError(
            'needs two times: its own `start`, when the riders roll out, and above it the `start = "13:10"` '
            "of the race, at kilometre zero"
        )
    rolls_out = table.start if isinstance(table.start, datetime.time) else parse_time_of_day(str(table.start))
    if (neutral_s := seconds_between(rolls_out, start)) <= 0:
        raise InputError(f"must start before the race, which is at kilometre zero at {start:%H:%M}")
    speed_kmh = round(course.neutral_m / neutral_s * KMH_PER_MPS, 1)
    require_range("the speed that its length and times give", speed_kmh, *_NEUTRAL_KMH, "km/h")
    return neutral_s
