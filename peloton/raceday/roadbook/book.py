"""The road book: the route with its times, the roads for the police, and the posts for the marshals."""

import datetime
from bisect import bisect
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field
from functools import cached_property
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd

from peloton.base.files import FilePath, require_output
from peloton.base.text import length
from peloton.course.course import Course
from peloton.course.footprint import Footprint
from peloton.course.on_map import footprint
from peloton.course.passing import Timetable
from peloton.course.safety.check import find_hazards
from peloton.course.safety.finish import stretches_of
from peloton.formats.common.frames import write_frame
from peloton.race.scenario import Scenario
from peloton.raceday.clocks import DayClock
from peloton.raceday.day import clock_of
from peloton.raceday.detour import changes_of
from peloton.raceday.fixed_closures import FixedClosure, fixed_closures
from peloton.raceday.hazards import hazard_table
from peloton.raceday.roadbook.hours import Hours, Spell
from peloton.raceday.roadbook.itinerary import SETTLEMENTS, Stop, itinerary, landmarks
from peloton.raceday.roadbook.junctions import find_junctions, likely_junctions
from peloton.raceday.roadbook.posts import Post, find_posts
from peloton.raceday.roadbook.repeats import Samples
from peloton.raceday.roadbook.sections import Section, find_sections, kilometre

TIMES = ("slow", "expected", "fast", "closes", "reopens")

_TOWN_M = 900.0
_LEAST_LISTED_M = 60.0  # of a tunnel, or of course that is off the map
_BLANK = {"road": "", "post": None, "marshals": 0, "main_road": False, "duty": ""}
_POST = ("post", "section", "distance_m", "passes_m", "marshals", "way", "duty", "main_road", "town")
_POST_TIMES = ("first_rider_s", "closes_s", "reopens_s", "hours_s", "lat", "lon")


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
    under = footprint(roadmap, course, with_neutral=True) if roadmap else None
    fixed, hazards = fixed_closures(scenario, roadmap), find_hazards(course, days.days)
    samples = Samples(course, roadmap.network, under) if roadmap else Samples(course)
    junctions = find_junctions(roadmap.network, under) if roadmap and under else []
    sections = find_sections(samples, junctions, landmarks(course), fixed)
    turnings = sorted([*junctions, *likely_junctions(samples)], key=lambda one: one.distance_m)
    posts = find_posts(samples, turnings, hazards)
    tables = _Tables(
        course, days, Hours(days.any_day, programme.before_s, programme.after_s), sections, fixed
    )
    return RoadBook(
        scenario,
        days.basis,
        tuple(changes_of(course)),
        timetable=tables.timetable(itinerary(samples, sections)),
        hazards=hazard_table(course, hazards),
        police=tables.police(posts),
        posts=tables.posts([post for post in posts if post.marshals]),
        roads=tables.roads(),
        rows=tables.rows([*_on_the_way(course, under), *_at_junctions(posts)]),
    )


@dataclass(frozen=True)
class _Tables:
    """Puts times, towns and positions to what was found along a course."""

    course: Course
    days: Timetable
    hours: Hours
    sections: Sequence[Section]
    fixed: Sequence[FixedClosure]

    def timetable(self, stops: Sequence[Stop]) -> pd.DataFrame:
        rows = self._timed(pd.DataFrame(stops, columns=Stop._fields))
        return rows.assign(last_rider_s=self.hours.passing.last_at(rows["distance_m"]))

    def police(self, posts: Sequence[Post]) -> pd.DataFrame:
        taped = np.zeros(len(self.sections), int)
        for post in posts:
            taped[self._section_at(post.passes_m[0])] += post.taped * (not post.marshals)
        rows = []
        for section, openings in zip(self.sections, taped.tolist(), strict=True):
            (from_m, to_m), spells = (
                section.passes_m[0],
                self.hours.of_place(section.passes_m, self._fixed(section)),
            )
            ends: dict[str, Any] = {"start": section.start, "end": section.end}
            ends |= {
                "start_town": self._town(from_m),
                "end_town": self._town(to_m),
                "start_m": from_m,
                "end_m": to_m,
            }
            facts = {"passes": len(section.passes_m), "taped": openings, "fixed": bool(section.fixed)}
            where = dict(zip(("lat", "lon"), self.course.whole_road.position(from_m), strict=True))
            rows.append(
                {
                    "road": section.road,
                    "streets": list(section.streets),
                    **ends,
                    **facts,
                    **_shut(spells),
                    **where,
                }
            )
        for number, (road, stretch_m) in enumerate(self.fixed):
            if stretch_m is None:
                on_course = any(number in section.fixed for section in self.sections)
                name = road.name[:1].upper() + road.name[1:] + ", off the course too" * on_course
                blank = dict.fromkeys(("start", "end", "start_town", "end_town"), "")
                facts = {"passes": 0, "taped": 0, "fixed": True}
                rows.append(
                    {"road": name, "streets": [], **blank, **facts, **_shut([(road.from_s, road.until_s)])}
                )
        table = pd.DataFrame(rows)
        table.insert(0, "section", table.index + 1)
        return table

    def posts(self, posts: Sequence[Post]) -> pd.DataFrame:
        rows = []
        for number, post in enumerate(posts, 1):
            at_m, section = post.passes_m[0], self._section_at(post.passes_m[0])
            spells = self.hours.of_place(((m, m) for m in post.passes_m), self._fixed(self.sections[section]))
            facts = post.marshals, post.way, post.duty, post.main_road, self._town(at_m)
            times = float(self.hours.passing.first_at(at_m)), *_shut(spells).values()
            rows.append(
                (
                    number,
                    section + 1,
                    at_m,
                    post.passes_m,
                    *facts,
                    *times,
                    *self.course.whole_road.position(at_m),
                )
            )
        return pd.DataFrame(rows, columns=[*_POST, *_POST_TIMES])

    def roads(self) -> pd.DataFrame:
        passes = sorted((ends_m, section.road) for section in self.sections for ends_m in section.passes_m)
        rows = [(road, *ends_m, *self.hours.of_pass(*ends_m)) for ends_m, road in passes]
        return pd.DataFrame(rows, columns=["road", "start_m", "end_m", "closes_s", "reopens_s"])

    def rows(self, lines: list[dict[str, Any]]) -> pd.DataFrame:
        rows = pd.DataFrame(lines).sort_values("distance_m", kind="stable", ignore_index=True)
        at_m = rows["distance_m"].tolist()
        rows = self._timed(rows.astype({"post": "Int64"}).assign(town=[*map(self._town, at_m)]))
        rows[["closes_s", "reopens_s"]] = [self.hours.of_pass(m, m) for m in at_m]
        rows[["lat", "lon"]] = [*map(self.course.whole_road.position, at_m)]
        return rows

    def _timed(self, rows: pd.DataFrame) -> pd.DataFrame:
        at_m, days = rows["distance_m"].to_numpy(), self.days
        rows.insert(1, "to_go_m", np.maximum(self.course.distance_m - at_m, 0))
        kinds = {"slow_s": days.slow, "expected_s": days.expected, "fast_s": days.fast}
        return rows.assign(**{name: day.first_at(at_m) for name, day in kinds.items()})

    def _fixed(self, section: Section) -> list[Spell]:
        return [(self.fixed[number].road.from_s, self.fixed[number].road.until_s) for number in section.fixed]

    def _section_at(self, at_m: float) -> int:
        """A junction at the very end of one section is the start of the next."""
        return self._starts[max(bisect(self._starts, (at_m + 1, len(self.sections))) - 1, 0)][1]

    @cached_property
    def _starts(self) -> list[tuple[float, int]]:
        return sorted((from_m, at) for at, one in enumerate(self.sections) for from_m, _ in one.passes_m)

    def _town(self, at_m: float) -> str:
        roadmap, position = self.course.surroundings.roadmap, self.course.whole_road.position(at_m)
        town = roadmap and roadmap.prepared.gazetteer.nearest(*position, _TOWN_M, SETTLEMENTS)
        return town.name if town else ""


def _shut(spells: list[Spell]) -> dict[str, Any]:
    return {"closes_s": spells[0][0], "reopens_s": spells[-1][1], "hours_s": [*map(list, spells)]}


def _line(distance_m: float, kind: str, text: str, **more: Any) -> dict[str, Any]:
    return {"distance_m": distance_m, "kind": kind, "text": text, **_BLANK, **more}


def _on_the_way(course: Course, under: Footprint | None) -> Iterator[dict[str, Any]]:
    for mark in landmarks(course):
        if mark.name or not under:
            yield _line(mark.distance_m, "landmark", mark.name)
    for from_m, to_m, kind in course.route.road.rough_sectors():
        yield _line(from_m, "hazard", f"{kind.word.capitalize()}, {length(to_m - from_m)}")
    for one in course.diversions:
        yield _line(max(one.start_m, 0), "detour", "Detour starts")
        yield _line(one.end_m, "detour", "Detour ends")
    if under and (roadmap := course.surroundings.roadmap):
        for from_m, to_m, _ in stretches_of("tunnel", roadmap.network, under):
            if to_m - from_m > _LEAST_LISTED_M:
                yield _line(from_m, "hazard", f"Tunnel, {length(to_m - from_m)}")
        for left_m, back_m in zip(under.to_m[:-1], under.from_m[1:], strict=True):
            if back_m - left_m > _LEAST_LISTED_M:
                yield _line(
                    left_m, "hazard", f"Off the map for {length(back_m - left_m)}: check its junctions"
                )


def _at_junctions(posts: Sequence[Post]) -> Iterator[dict[str, Any]]:
    """A post's marshals are counted on its first pass, so that the column adds up to the people needed."""
    number = 0
    for post in posts:
        number += bool(post.marshals)
        told = {"post": number if post.marshals else None, "main_road": post.main_road, "duty": post.duty}
        for lap, one in enumerate(post.junctions):
            kind, marshals = "turn" if one.turns else "junction", post.marshals * (not lap)
            yield _line(one.distance_m, kind, one.text, road=one.road, marshals=marshals, **told)
        for lap, at_m in enumerate(() if post.junctions else post.passes_m):
            yield _line(at_m, "hazard", post.hazards[0].text, marshals=post.marshals * (not lap), **told)
