"""The road book's tables: what was found along a course, with its times, towns and positions."""

import math
from bisect import bisect
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from peloton.course.course import Course
from peloton.course.passing import Timetable
from peloton.raceday.fixed_closures import FixedClosure
from peloton.raceday.roadbook.hours import Hours, Spell
from peloton.raceday.roadbook.itinerary import Line, Stop
from peloton.raceday.roadbook.posts import Post
from peloton.raceday.roadbook.sections import Section

_TOWN_M = 900.0
_SETTLEMENTS = ("city", "town", "village")


class _Road(NamedTuple):
    road: str
    hours_s: list[Spell]
    fixed: bool
    streets: tuple[str, ...] = ()
    start: str = ""
    end: str = ""
    start_town: str = ""
    end_town: str = ""
    start_m: float = math.nan
    end_m: float = math.nan
    passes: int = 0
    taped: int = 0


class _Post(NamedTuple):
    section: int
    distance_m: float
    passes_m: list[float]
    marshals: int
    way: str
    duty: str
    main_road: bool
    town: str
    first_rider_s: float
    hours_s: list[Spell]


@dataclass(frozen=True)
class Tables:
    """Makes each table of a `RoadBook`, which describes their columns."""

    course: Course
    days: Timetable
    hours: Hours
    sections: Sequence[Section]
    fixed: Sequence[FixedClosure]

    def timetable(self, stops: Sequence[Stop]) -> pd.DataFrame:
        """For the teams."""
        rows = self._timed(pd.DataFrame(stops, columns=Stop._fields))
        return rows.assign(last_rider_s=self.hours.passing.last_at(rows["distance_m"]))

    def police(self, posts: Sequence[Post]) -> pd.DataFrame:
        """The sections, and then the fixed closures that are not just a stretch of the course."""
        table = pd.DataFrame([*self._on_the_course(posts), *self._off_the_course()], columns=_Road._fields)
        return self._placed(_numbered(table, "section"), "start_m")

    def posts(self, posts: Sequence[Post]) -> pd.DataFrame:
        """Those of the posts that need marshals."""
        table = pd.DataFrame([self._post(post) for post in posts if post.marshals], columns=_Post._fields)
        return self._placed(_numbered(table, "post"), "distance_m")

    def roads(self) -> pd.DataFrame:
        """Every pass over every section."""
        passes = sorted((ends_m, section.road) for section in self.sections for ends_m in section.passes_m)
        rows = [(road, *ends_m, *self.hours.of_pass(*ends_m)) for ends_m, road in passes]
        return pd.DataFrame(rows, columns=["road", "start_m", "end_m", "closes_s", "reopens_s"])

    def rows(self, lines: Sequence[Line]) -> pd.DataFrame:
        """Every junction and landmark at every pass."""
        rows = pd.DataFrame(sorted(lines, key=lambda line: line.distance_m), columns=Line._fields)
        at_m = rows["distance_m"].tolist()
        rows = self._timed(rows.astype({"post": "Int64"}).assign(town=[*map(self._town, at_m)]))
        rows[["closes_s", "reopens_s"]] = [self.hours.of_pass(m, m) for m in at_m]
        return self._placed(rows, "distance_m")

    def _on_the_course(self, posts: Sequence[Post]) -> Iterator[_Road]:
        taped = Counter[int]()
        for post in (post for post in posts if not post.marshals):
            taped[self._section_at(post.passes_m[0])] += post.taped
        for number, one in enumerate(self.sections):
            (from_m, to_m), spells = one.passes_m[0], self.hours.of_place(one.passes_m, self._fixed(one))
            ends = one.start, one.end, self._town(from_m), self._town(to_m), from_m, to_m
            yield _Road(
                one.road, spells, bool(one.fixed), one.streets, *ends, len(one.passes_m), taped[number]
            )

    def _off_the_course(self) -> Iterator[_Road]:
        for number, (road, stretch_m) in enumerate(self.fixed):
            if stretch_m is None:
                on_it = any(number in section.fixed for section in self.sections)
                name = road.name[:1].upper() + road.name[1:] + ", off the course too" * on_it
                yield _Road(name, [(road.from_s, road.until_s)], True)

    def _post(self, post: Post) -> _Post:
        at_m, section = post.passes_m[0], self._section_at(post.passes_m[0])
        spells = self.hours.of_place(((m, m) for m in post.passes_m), self._fixed(self.sections[section]))
        duties, first_s = (
            (post.marshals, post.way, post.duty, post.main_road),
            self.hours.passing.first_at(at_m),
        )
        return _Post(section + 1, at_m, post.passes_m, *duties, self._town(at_m), float(first_s), spells)

    def _timed(self, rows: pd.DataFrame) -> pd.DataFrame:
        at_m, days = rows["distance_m"].to_numpy(), self.days
        rows.insert(1, "to_go_m", np.maximum(self.course.distance_m - at_m, 0))
        kinds = {"slow_s": days.slow, "expected_s": days.expected, "fast_s": days.fast}
        return rows.assign(**{name: day.first_at(at_m) for name, day in kinds.items()})

    def _placed(self, rows: pd.DataFrame, column: str) -> pd.DataFrame:
        lat_deg, lon_deg = np.reshape([*map(self.course.whole_road.position, rows[column])], (-1, 2)).T
        return rows.assign(lat=lat_deg, lon=lon_deg)

    def _fixed(self, section: Section) -> list[Spell]:
        return [(self.fixed[number].road.from_s, self.fixed[number].road.until_s) for number in section.fixed]

    def _section_at(self, at_m: float) -> int:
        """A junction at the very end of one section is the start of the next."""
        passed = bisect(self._starts, (at_m + self.course.grid.step_m, len(self.sections)))
        return self._starts[max(passed - 1, 0)][1]

    @cached_property
    def _starts(self) -> list[tuple[float, int]]:
        return sorted((from_m, at) for at, one in enumerate(self.sections) for from_m, _ in one.passes_m)

    def _town(self, at_m: float) -> str:
        roadmap, position = self.course.surroundings.roadmap, self.course.whole_road.position(at_m)
        town = roadmap and roadmap.prepared.gazetteer.nearest(*position, _TOWN_M, _SETTLEMENTS)
        return town.name if town else ""


def _numbered(table: pd.DataFrame, name: str) -> pd.DataFrame:
    """Number the rows from 1, and put the two ends of their `hours_s` before those."""
    table.insert(0, name, table.index + 1)
    hours_s = table.pop("hours_s")
    closes_s, reopens_s = [spells[0][0] for spells in hours_s], [spells[-1][1] for spells in hours_s]
    return table.assign(closes_s=closes_s, reopens_s=reopens_s, hours_s=hours_s)
