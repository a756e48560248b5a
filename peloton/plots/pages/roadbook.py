"""The road book's papers as pages to print, which need no other file, no script and no network."""

import base64
import io
from collections.abc import Sequence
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
from peloton.course.laps import lap_lines_m
from peloton.plots import papers as figures
from peloton.plots.common.style import letters_may_be_missing
from peloton.plots.course import hardest
from peloton.plots.pages.render import write_page
from peloton.raceday.day import neutral_s
from peloton.raceday.roadbook.book import RoadBook
from peloton.raceday.roadbook.briefing import Briefing

PAPERS = ("teams", "police", "marshals")

_DOTS_PER_INCH = 200
_MOST_DRAWN = 6  # climbs
_WHOLE_LAP_M = 150.0  # a run-in that differs less from a lap is one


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
    teams = Briefing(book)
    parts = {"day": _Day(book), "teams": teams, "pictures": _Pictures(book, teams)}
    write_page(Path(path), "papers.html", papers=papers, book=book, course=book.course, **parts)


@dataclass(frozen=True)
class _Day:
    """The book as its pages lay it out."""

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
        return len(lines_m) + (abs(lines_m[0] - self.lap_m) < _WHOLE_LAP_M) if lines_m else 0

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
    def timetable(self) -> pd.DataFrame:
        return self.book.on_the_clock(self.book.timetable)

    @property
    def finish(self) -> Any:
        return self.timetable.iloc[-1]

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


@dataclass(frozen=True)
class _Pictures:
    """Each picture as the address of an image, drawn only if a page asks for it."""

    book: RoadBook
    teams: Briefing

    def map(self) -> str:
        return _embedded(figures.map_figure(self.book.course), "jpeg")

    def sections(self) -> str:
        return _embedded(figures.sections_figure(self.book.course, self.book.police), "jpeg")

    def profile(self) -> str:
        return _embedded(figures.profile_figure(self.book.course), "png")

    def climbs(self) -> list[str]:
        climbs = hardest(tuple(ascent.climb for ascent in self.teams.ascents), _MOST_DRAWN)
        pairs = (climbs[at : at + 2] for at in range(0, len(climbs), 2))
        return [_embedded(figures.climbs_figure(self.book.course, pair), "png") for pair in pairs]

    def last_part(self, length_m: float) -> str:
        return _embedded(figures.last_part_figure(self.book.course, length_m), "png")

    def finale(self) -> str:
        hazards_m = [at_m for at_m, _ in self.teams.finale]
        return _embedded(figures.finale_map_figure(self.book.course, hazards_m, self.book.roads), "jpeg")


def _embedded(figure: Figure, kind: str) -> str:
    drawing = io.BytesIO()
    with letters_may_be_missing():
        figure.savefig(drawing, format=kind, dpi=_DOTS_PER_INCH, pil_kwargs={"quality": 88})
    return f"data:image/{kind};base64," + base64.b64encode(drawing.getvalue()).decode()
