"""The road book's papers as pages to print, which need no other file, no script and no network."""

import base64
import io
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from functools import cached_property
from itertools import groupby
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
from matplotlib.figure import Figure

from peloton.base.errors import InputError
from peloton.base.files import PAGES, FilePath, require_output
from peloton.base.text import KMH_PER_MPS
from peloton.course.laps import lap_lines_m
from peloton.course.recon import recon, steepest_ramp
from peloton.course.safety.at_speed import FINALE_M
from peloton.plots import papers as pictures
from peloton.plots.common.style import letters_may_be_missing
from peloton.plots.course import hardest
from peloton.plots.pages.render import write_page
from peloton.race.conditions.weather import draw_conditions
from peloton.raceday.day import neutral_s
from peloton.raceday.roadbook.book import RoadBook

PAPERS = ("teams", "police", "marshals")

_DOTS_PER_INCH = 200
_MOST_DRAWN = 6  # climbs
_SAME_PLACE_M = 150.0


def write_papers(book: RoadBook, path: FilePath, papers: str | Sequence[str] = PAPERS) -> None:
    """Write a road book as an HTML file to print on A4.

    Args:
        book: From `peloton.roadbook`.
        path: The file, ending in `.html`.
        papers: One or more of `teams`, `police` and `marshals`. Each starts on a new page.
    """
    require_output(Path(path), PAGES)
    papers = [papers] if isinstance(papers, str) else papers
    if not papers or {*papers} - {*PAPERS}:
        raise InputError(f"the papers are {', '.join(PAPERS)}, not {papers!r:.60}")
    day = _Day(book)
    write_page(
        Path(path), "papers.html", papers=papers, book=book, course=book.course, day=day, teams=_Teams(book)
    )


@dataclass(frozen=True)
class _Day:
    """What the papers share. Each part is worked out only if a page asks for it."""

    book: RoadBook

    @property
    def date(self) -> str:
        date = self.book.scenario.date
        return f"{date:%A} {date.day} {date:%B %Y}" if date else ""

    @property
    def rolls_out(self) -> str:
        return self.book.clock.early(-neutral_s(self.book.scenario))

    @cached_property
    def laps(self) -> int:
        """How many the race ends with; none if it is no circuit."""
        lines_m = lap_lines_m(self.book.course)
        return len(lines_m) + (abs(lines_m[0] - self.lap_m) < _SAME_PLACE_M) if lines_m else 0

    @property
    def lap_m(self) -> float:
        """The length of the last lap."""
        return self.book.course.distance_m - lap_lines_m(self.book.course)[-1]

    @property
    def mapped(self) -> bool:
        return self.located and self.book.course.surroundings.roadmap is not None

    @property
    def located(self) -> bool:
        return self.book.course.route.road.located

    @cached_property
    def finish(self) -> Any:
        return self.book.on_the_clock(self.book.timetable).iloc[-1]

    @cached_property
    def sections(self) -> pd.DataFrame:
        return self.book.on_the_clock(self.book.police).set_index("section")

    @cached_property
    def posts(self) -> pd.DataFrame:
        return self.book.on_the_clock(self.book.posts)

    @property
    def post_blocks(self) -> list[tuple[Any, int, list[Any]]]:
        """The posts in runs that lie on one section: that section, its openings to tape, and the run."""
        runs = [
            (number, [*run]) for number, run in groupby(self.posts.itertuples(), lambda post: post.section)
        ]
        taped = self.sections["taped"].to_dict()
        runs += [(number, []) for number in taped.keys() - {*self.posts["section"]} if taped[number]]
        runs.sort(key=lambda run: run[1][0].km if run[1] else self.sections.loc[run[0], "start_km"])
        return [(self.sections.loc[number], taped.pop(number, 0), run) for number, run in runs]

    @property
    def alerts(self) -> list[tuple[Any, Any]]:
        """Each serious hazard that has a post, with that post."""
        passes_m, found = self.book.posts["passes_m"], []
        for hazard in self.book.hazards.query("serious and kind != 'finish'").itertuples():
            off_m = [min(abs(at_m - hazard.distance_m) for at_m in own_m) for own_m in passes_m]
            found.append((hazard, self.posts.iloc[int(np.argmin(off_m))]))
        return found

    @property
    def sections_map(self) -> str:
        return _embedded(pictures.sections_figure(self.book.course, self.book.police), "jpeg")


@dataclass(frozen=True)
class _Teams:
    """What only the teams' paper has."""

    book: RoadBook

    @cached_property
    def recon(self) -> Any:
        """With the wind, if the day has a forecast of it or states it."""
        weather = self.book.scenario.weather
        known = all(
            getattr(weather, name) is not None or (weather.hourly and getattr(weather.hourly, name))
            for name in ("wind_mps", "wind_from_deg")
        ) and not isinstance(weather.wind_from_deg, tuple)
        midway = draw_conditions(weather, 0, 0.0).at(self.book.timetable["expected_s"].iloc[-1] / 2)
        return recon(self.book.course, (midway.wind_mps, midway.wind_from_deg) if known else None)

    @cached_property
    def climbs(self) -> list[dict[str, Any]]:
        """Each once, with the kilometres of all its summits."""
        course = self.book.course
        return [
            {
                "climb": same[0],
                "steepest_frac": steepest_ramp(course.grid, same[0])[0],
                "tops_m": [one.end_m for one in same],
            }
            for same in self._by_place(course.climbs, lambda climb: (climb.start_m + climb.end_m) / 2)
        ]

    @property
    def marks(self) -> list[dict[str, Any]]:
        """Feed zones and sprints, each once, with the kilometre and the expected time of every pass."""
        book, times = self.book, self.book.timetable
        return [
            {
                "kind": kind,
                "name": same[0].name,
                "passes": [
                    (
                        one.distance_m,
                        book.clock.near(np.interp(one.distance_m, times["distance_m"], times["expected_s"])),
                    )
                    for one in same
                ],
            }
            for kind, marks in (("Feed zone", book.course.feeds), ("Sprint", book.course.sprints))
            for same in self._by_place(marks, lambda mark: mark.distance_m)
        ]

    @cached_property
    def dangers(self) -> list[dict[str, Any]]:
        """Descents, rough roads, crosswinds and hazards, in riding order and each once."""
        found = []
        for kind in ("descent", "surface", "crosswind"):
            own = [one for one in self.recon.findings if one.kind == kind]
            for first, *again in self._by_place(own, lambda one: one.start_m):
                passes_m = [one.start_m for one in (first, *again)]
                found.append({"kind": kind, "text": first.text, "passes_m": passes_m, "serious": False})
        for one in self.book.hazards.itertuples():
            found.append(
                {
                    "kind": one.kind,
                    "text": one.text,
                    "passes_m": [one.distance_m, *one.again_m],
                    "serious": one.serious,
                }
            )
        return sorted(found, key=lambda danger: danger["passes_m"][0])

    @cached_property
    def finale_hazards(self) -> list[tuple[float, str]]:
        """The distance and the text of each that is met in the last kilometres."""
        from_m = self.book.course.distance_m - FINALE_M
        found = [(one.start_m, one.text) for one in self.recon.findings if one.kind in ("bend", "narrowing")]
        serious = self.book.hazards.query("serious").itertuples()
        found += [(max([one.distance_m, *one.again_m]), one.text) for one in serious]
        return sorted((at_m, text) for at_m, text in found if at_m >= from_m)

    @property
    def timetable(self) -> pd.DataFrame:
        return self.book.on_the_clock(self.book.timetable)

    def speed_kmh(self, day: str) -> float:
        return float(self.book.course.distance_m / self.book.timetable[f"{day}_s"].iloc[-1] * KMH_PER_MPS)

    @property
    def climb_pictures(self) -> list[str]:
        climbs = hardest(tuple(row["climb"] for row in self.climbs), _MOST_DRAWN)
        pairs = (climbs[at : at + 2] for at in range(0, len(climbs), 2))
        return [_embedded(pictures.climbs_figure(self.book.course, pair), "png") for pair in pairs]

    @property
    def map(self) -> str:
        return _embedded(pictures.map_figure(self.book.course), "jpeg")

    @property
    def profile(self) -> str:
        return _embedded(pictures.profile_figure(self.book.course), "png")

    def lap_profile(self, lap_m: float) -> str:
        return _embedded(pictures.last_part_figure(self.book.course, lap_m), "png")

    @property
    def finale_map(self) -> str:
        hazards_m = [at_m for at_m, _ in self.finale_hazards]
        return _embedded(pictures.finale_map_figure(self.book.course, hazards_m, self.book.roads), "jpeg")

    @property
    def finale_profile(self) -> str:
        return _embedded(pictures.last_part_figure(self.book.course, FINALE_M), "png")

    def _by_place(self, things: Sequence[Any], distance_m: Callable[[Any], float]) -> list[list[Any]]:
        """Gather those that are one and the same on several laps."""
        grid, groups = self.book.course.grid, list[tuple[complex, float, list[Any]]]()
        for thing in things:
            at = round(distance_m(thing) / grid.step_m)
            point, heading_rad = complex(grid.east_m[at], grid.north_m[at]), grid.heading_rad[at]
            same = (
                group
                for there, way_rad, group in groups
                if abs(point - there) < _SAME_PLACE_M and np.cos(heading_rad - way_rad) > 0
            )
            if (group := next(same, None)) is None:
                groups.append((point, heading_rad, group := []))
            group.append(thing)
        return [group for _, _, group in groups]


def _embedded(figure: Figure, kind: str) -> str:
    drawing = io.BytesIO()
    with letters_may_be_missing():
        figure.savefig(drawing, format=kind, dpi=_DOTS_PER_INCH, pil_kwargs={"quality": 88})
    return f"data:image/{kind};base64," + base64.b64encode(drawing.getvalue()).decode()
