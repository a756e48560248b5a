import datetime
import re
from dataclasses import replace
from itertools import combinations

import numpy as np
import pandas as pd
import pytest
from lxml import html
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.text import Text

from peloton import Course, Scenario, write_papers
from peloton.course.course import Mark
from peloton.course.passing import Passing, Timetable
from peloton.formats.racing.closure_text import parse_closure
from peloton.plots.papers import map_figure
from peloton.race.programme import Contact, Programme
from peloton.raceday.roadbook.book import make_roadbook

from .gridtown import LOOP, course_through, town, write_town

FIGURE_OF_EIGHT = [(0.5, 3), (6, 3), (6, 6), (3, 6), (3, 0.5)]
OUT_AND_BACK = [(0.5, 1), (4, 1), (4, 4), (3, 4), (3, 1), (0.5, 1)]


def book_of(course, speed_mps=10.0, **programme):
    days = Timetable(*(Passing.steady(course.distance_m, speed_mps, speed_mps) for _ in range(3)), "Steady.")
    return make_roadbook(
        Scenario(course, start_time=datetime.time(12), programme=Programme(**programme)), days
    )


@pytest.mark.parametrize("mapped", [True, False])
def test_laps_add_no_post_and_no_road(mapped):
    corners = [(1.5, 1), (5, 1), (5, 5), (0.993, 5), (0.993, 1), (1.5, 1)]  # no whole number of samples
    one, many = (book_of(course_through(town() if mapped else None, corners, laps)) for laps in (1, 12))
    assert one.marshals == many.marshals == many.rows["marshals"].sum() > 0
    assert {len(passes_m) for passes_m in many.posts["passes_m"]} == {12}
    assert (many.police["end_m"] - many.police["start_m"]).sum() == pytest.approx(8000, abs=60)


def test_a_closed_finish_straight_leaves_the_rest_of_a_circuit_open():
    fixed = parse_closure("finish from 8:00 until 18:00", ends_of_course=True)
    roads = book_of(Course.load("circuit"), fixed_closures=(fixed,)).police.query("fixed")
    assert (roads["end_m"] - roads["start_m"]).tolist() == [pytest.approx(300, abs=40)]


def test_the_police_get_each_road_from_junction_to_junction_with_a_spell_for_each_lap():
    book = book_of(course_through(town(), laps=2), 2.0, before_s=120, after_s=60)
    roads = book.on_the_clock(book.police)
    assert roads[["road", "start", "end"]].to_numpy().tolist() == [
        ["Row1", "Start and finish line", "Column5"],
        ["Column5", "Row1", "Row5"],
        ["Row5", "Column5", "Column1"],
        ["Column1", "Row5", "Row1"],
        ["Row1", "Column1", "Start and finish line"],
    ]
    column5_m = np.array([[1750, 3750], [9750, 11_750]])
    assert np.array(book.police["hours_s"][1]) == pytest.approx(column5_m / 2 + [-120, 60], abs=30)
    assert len(book_of(course_through(town(), laps=2)).police["hours_s"][1]) == 1


@pytest.mark.parametrize("corners", [LOOP, FIGURE_OF_EIGHT, OUT_AND_BACK])
@pytest.mark.parametrize("mapped", [True, False])
def test_wherever_a_rider_is_his_road_is_shut(corners, mapped):
    course = course_through(town() if mapped else None, corners, laps=1 + 2 * (corners is LOOP))
    book, grid = book_of(course, 1.0, before_s=60, after_s=60), course.grid
    points, shut = grid.east_m + 1j * grid.north_m, np.zeros(len(grid.east_m), bool)
    for row in book.police.itertuples():
        own = points[(grid.distance_m >= row.start_m) & (grid.distance_m <= row.end_m)]
        on_it = np.abs(points[:, None] - own).min(axis=1) < 30
        for closes_s, reopens_s in row.hours_s:
            shut |= on_it & (closes_s <= grid.distance_m) & (grid.distance_m <= reopens_s)
    assert shut.all()


def test_a_road_that_is_ridden_both_ways_is_listed_once_and_its_fork_has_both_ways():
    book = book_of(course_through(town(), OUT_AND_BACK), 1.0)
    assert book.police[["road", "passes"]].to_numpy().tolist()[:2] == [["Row1", 2], ["Row1", 1]]
    assert (book.police["road"] == "Row1").sum() == 2
    (fork,) = book.posts[book.posts["distance_m"].between(1200, 1300)].itertuples()
    assert len(fork.passes_m) == 2 and fork.way.startswith("Turn right onto Row1 (km 5.")


def test_fixed_closures_are_on_the_police_paper_on_the_course_or_off_it():
    texts = "last 1 km from 9:00 until 17:00", "Lane from 8:00 until 10:00"
    fixed = tuple(parse_closure(text, ends_of_course=True) for text in texts)
    book = book_of(course_through(town()), fixed_closures=fixed)
    roads = book.on_the_clock(book.police).query("fixed")
    assert roads[["road", "hours"]].to_numpy().tolist() == [
        ["Column1", "09:00–17:00"],
        ["Row1", "09:00–17:00"],
        ["Lane", "08:00–10:00"],
    ]
    assert roads["start_km"].iloc[0] == pytest.approx(7, abs=0.07)


@pytest.mark.parametrize("source", ["grid", "classic", "profile"])
def test_the_papers_have_their_parts_and_keep_what_users_wrote_as_text(tmp_path, source):
    (tmp_path / "profile").with_suffix(".csv").write_text("distance_km,height_m\n0,0\n3,0\n6,200")
    course = {
        "grid": lambda: course_through(town(), laps=2, feeds=(Mark("<i>$x^$", 900),)),
        "classic": lambda: Course.load("classic", last_km=30),
        "profile": lambda: Course.load(tmp_path / "profile.csv"),
    }[source]()
    book = book_of(replace(course, name="</style><b>A"), contacts=(Contact("Doctor", "<script>", "112"),))
    write_papers(book, tmp_path / "all.html")
    page = html.parse(tmp_path / "all.html")
    assert [title.text for title in page.findall(".//h1")] == ["</style><b>A"] * 3
    teams, police, marshals = (paper.text_content() for paper in page.findall(".//article"))
    assert all(
        "Steady." in text and "<script>" in text and not re.search(r"\bnan\b", text)
        for text in (teams, police, marshals)
    )
    assert all(part in teams for part in ("Profile", "Descents and hazards", "The last 5 km", "36.0 km/h"))
    assert len(page.xpath("//article[3]//tr[count(td) = 7]")) == len(book.posts)


def test_each_paper_has_its_own_file(peloton_command, tmp_path, land):
    write_town(tmp_path / "town.osm")
    course_through(None, laps=2).save(tmp_path / "a.course")
    line = "roadbook a.course --map town.osm --riders 8 --runs 1 --speed-kmh 36 --start 2027-06-13T09:30"
    assert peloton_command(f"{line} --police p.html --marshals m.csv --teams t.csv")[0] == 0
    page = (tmp_path / "p.html").read_text(encoding="utf-8")
    assert "Sunday 13 June 2027" in page and "34 to 38 km/h" in page and page.count("<article") == 1
    assert pd.read_csv(tmp_path / "m.csv")["post"].tolist() == [*range(1, 17)]
    assert pd.read_csv(tmp_path / "t.csv")["expected"].iloc[-1] == "09:57:00"
    assert peloton_command(f"{line} --police p.html --teams p.html")[0] == 2


def test_names_on_a_crowded_map_do_not_collide():
    marks = {"sprints": (Mark("", 10), Mark("", 120)), "feeds": (Mark("", 20), Mark("", 7990))}
    figure = map_figure(course_through(town(), **marks))
    canvas = FigureCanvasAgg(figure)
    canvas.draw()
    shown = [text for text in figure.axes[0].texts if text.get_visible()]
    assert {"Start and finish", "S", "F"} <= {text.get_text() for text in shown}
    boxes = [Text.get_window_extent(text, canvas.get_renderer()) for text in shown]
    assert not any(one.overlaps(other) for one, other in combinations(boxes, 2))
