"""The road book: the route with its times, the roads for the police, and the posts for the marshals."""

import datetime
from dataclasses import dataclass, field
from pathlib import Path
from typing import Any

import pandas as pd

from peloton.base.files import FilePath, require_output
from peloton.course.course import Course
from peloton.course.on_map import footprint
from peloton.course.passing import Timetable
from peloton.course.safety.check import find_hazards
from peloton.formats.common.frames import write_frame
from peloton.race.scenario import Scenario
from peloton.raceday.clocks import DayClock
from peloton.raceday.day import clock_of
from peloton.raceday.detour import changes_of
from peloton.raceday.fixed_closures import fixed_closures
from peloton.raceday.hazards import hazard_table
from peloton.raceday.roadbook.hours import Hours
from peloton.raceday.roadbook.itinerary import itinerary, landmarks, lines_at_posts, lines_on_the_way
from peloton.raceday.roadbook.junctions import find_junctions, likely_junctions
from peloton.raceday.roadbook.posts import find_posts
from peloton.raceday.roadbook.repeats import Samples
from peloton.raceday.roadbook.sections import find_sections, kilometre
from peloton.raceday.roadbook.tables import Tables

TIMES = ("slow", "expected", "fast", "closes", "reopens")


@dataclass(frozen=True, eq=False)
class RoadBook:
    """What `peloton.roadbook` made. Times are in seconds from `clock.start`, at kilometre zero.

    A neutral section lies at negative distances and times. `hours_s` lists each spell for which a place is
    shut, as a pair; `closes_s` and `reopens_s` are then the start of the first and the end of the last.

    Attributes:
        scenario: The day, with its course.
        basis: What field or speed the times are for, in words.
        changes: What detours have done to the course, in sentences.
        timetable: For the teams, a row for each landmark, lap, town and new road: `distance_m`, `to_go_m`,
            `kind`, `place`, the first rider's `fast_s`, `expected_s` and `slow_s`, and `last_rider_s`.
        hazards: As `peloton.hazards` gives them.
        police: A row for each physical road: its number `section`, `road`, the other `streets` along it, the
            junctions `start` and `end`, their `start_town` and `end_town`, `start_m` and `end_m` on the first
            of its `passes`, the openings to be `taped` between posts, whether it has `fixed` hours,
            `closes_s`, `reopens_s`, `hours_s`, and the `lat` and `lon` of its start. A fixed closure off
            the course has no passes.
        posts: A row for each place that needs marshals: its number `post`, its `section`, `distance_m`, all
            `passes_m`, the number of `marshals`, the `way` that they signal, their `duty`, whether it is on a
            `main_road`, `town`, `first_rider_s`, `closes_s`, `reopens_s`, `hours_s`, `lat` and `lon`.
        roads: A row for each pass over a section: `road`, `start_m`, `end_m`, `closes_s` and `reopens_s`.
        rows: Every junction and landmark at every pass, in race order.

    Columns of `rows`:
        distance_m, to_go_m, lat, lon, town: Where it is.
        kind: `junction`, `turn`, `landmark`, `hazard` or `detour`.
        text, road: What riders are told, and the road by which they leave.
        post, marshals, duty: Its post, the people there (counted on the first pass only) and what they do.
        main_road: Whether through traffic must be stopped.
        slow_s, expected_s, fast_s: When the first rider passes, on each kind of day.
        closes_s, reopens_s: When the road shuts for a fast day, and reopens after a slow one.
    """

    scenario: Scenario = field(repr=False)
    basis: str
    changes: tuple[str, ...]
    timetable: pd.DataFrame = field(repr=False)
    hazards: pd.DataFrame = field(repr=False)
    police: pd.DataFrame = field(repr=False)
    posts: pd.DataFrame = field(repr=False)
    roads: pd.DataFrame = field(repr=False)
    rows: pd.DataFrame = field(repr=False)

    @property
    def course(self) -> Course:
        """The course that is raced."""
        return self.scenario.course

    @property
    def clock(self) -> DayClock:
        """Turns the tables' seconds into times of day."""
        return clock_of(self.scenario)

    @property
    def marshals(self) -> int:
        """How many people the posts need."""
        return int(self.posts["marshals"].sum())

    def on_the_clock(self, frame: pd.DataFrame) -> pd.DataFrame:
        """Any of the tables as people read it: kilometres, and times of day rounded to the safe side."""
        early, late = self.clock.early, self.clock.late
        words: dict[str, Any] = {
            "closes_s": early,
            "first_rider_s": early,
            "reopens_s": late,
            "last_rider_s": late,
        }
        words["hours_s"] = lambda spells: ", ".join(f"{early(shut)}–{late(open_)}" for shut, open_ in spells)
        columns = {}
        for key, column in frame.items():
            name = str(key)
            if name.endswith("_s"):
                columns[name[:-2]] = column.map(words.get(name, self.clock.near))
            elif name in ("passes_m", "again_m"):
                columns[name[:-2]] = column.map(lambda at_m: ", ".join(map(kilometre, at_m)))
            elif name.endswith("_m"):
                columns[f"{name[:-2]}_km".removeprefix("distance_")] = (column.astype(float) / 1000).round(2)
            else:
                columns[name] = column.map(", ".join) if name == "streets" else column
        return pd.DataFrame(columns)

    def save(self, path: FilePath, table: pd.DataFrame | None = None) -> None:
        """Write `rows`, or another `table` of the book, as `.csv`, with times that a spreadsheet can use."""
        require_output(Path(path), (".csv",))
        rows = self.on_the_clock(self.rows if table is None else table)
        if "hours" in rows:
            rows["hours"] = "from " + rows["hours"]  # or a spreadsheet would take it for a time
        clocks = rows.columns.intersection([*TIMES, "first_rider", "last_rider"])
        write_frame(
            Path(path), rows.assign(**{name: rows[name].map(datetime.time.fromisoformat) for name in clocks})
        )


def make_roadbook(scenario: Scenario, days: Timetable) -> RoadBook:
    """Work out every table of the book. Junctions and the names of roads need the course to be on a map."""
    course, programme = scenario.course, scenario.programme
    roadmap = course.surroundings.roadmap if course.route.road.located else None
    samples, junctions = Samples(course), []
    if roadmap:
        under = footprint(roadmap, course, with_neutral=True)
        samples, junctions = Samples(course, roadmap.network, under), find_junctions(roadmap.network, under)
    fixed, hazards = fixed_closures(scenario, roadmap), find_hazards(course, days.days)
    sections = find_sections(samples, junctions, landmarks(course), fixed)
    turnings = sorted([*junctions, *likely_junctions(samples)], key=lambda one: one.distance_m)
    posts = find_posts(samples, turnings, hazards)
    tables = Tables(course, days, Hours(days.any_day, programme.before_s, programme.after_s), sections, fixed)
    return RoadBook(
        scenario,
        days.basis,
        tuple(changes_of(course)),
        timetable=tables.timetable(itinerary(samples, sections)),
        hazards=hazard_table(course, hazards),
        police=tables.police(posts),
        posts=tables.posts(posts),
        roads=tables.roads(),
        rows=tables.rows([*lines_on_the_way(samples), *lines_at_posts(posts)]),
    )
