import datetime

import numpy as np
import pytest

import peloton
from peloton import Course, Field, InputError, NoAnswerError, Scenario
from peloton.course.course import Mark
from peloton.formats.racing.closure_text import ClosureText, parse_closure

from .gridtown import LOOP, course_through, line_of, place, town

SHUT = place(3.5, 1)  # km 1 of the loop


@pytest.fixture(scope="module")
def roadmap():
    return town()


def passes(course, x, y):
    near = np.abs(line_of(course) - complex(x, y)) < 0.03
    return int(np.diff(near, prepend=False).sum() + 1) // 2


def test_the_ways_round_a_block_lie_on_either_side_of_it(roadmap):
    ways = peloton.detour(course_through(roadmap), SHUT).ways
    assert all(passes(way.course, 3.5, 1) == 0 for way in ways)
    assert {(passes(way.course, 3.5, 0), passes(way.course, 3.5, 2)) for way in ways} >= {(1, 0), (0, 1)}
    assert (ways[0].extra_m, ways[0].kept_frac) == pytest.approx((1000, 7.5 / 8), rel=0.01)
    assert all(way.extra_s == pytest.approx(way.extra_m / 13, abs=10) for way in ways)


@pytest.mark.parametrize(
    "unfit", [{"width": "3"}, {"surface": "gravel"}, {"bicycle": "no"}, {"highway": "cycleway"}]
)
def test_a_road_that_does_not_suit_a_race_is_not_taken(unfit):
    course = course_through(town(Row2=unfit))
    assert not any(passes(way.course, 3.5, 2) for way in peloton.detour(course, SHUT).ways)


def test_no_way_runs_against_the_race(roadmap):
    course = course_through(roadmap, [(0.5, 0), (5, 0), (5, 1), (0.5, 1)])
    for way in peloton.detour(course, place(2.5, 0), alternatives=5).ways:
        line = line_of(way.course)
        on_row_1 = (np.abs(line.imag - 1) < 0.005) & (line.real > 1.1) & (line.real < 4.9)
        assert (np.gradient(line.real)[on_row_1] < 0.005).all()


def test_every_lap_goes_round_and_none_is_lost(roadmap):
    course = course_through(roadmap, laps=3)
    way = peloton.detour(course, "km 9").ways[0]
    assert (passes(way.course, 3.5, 1), passes(way.course, 3, 5), len(way.course.diversions)) == (0, 3, 3)


def test_only_the_laps_within_its_hours_go_round(roadmap):
    scenario = Scenario(
        course_through(roadmap, laps=3), field=Field.load(riders=16), start_time=datetime.time(13)
    )
    found = peloton.detour(scenario, [f"{SHUT} from 13:08 until 13:18", "km 5 until 12:30"], runs=1)
    assert passes(found.ways[0].course, 3.5, 1) == 2
    assert [one.start_m // 8000 for one in found.ways[0].course.diversions] == [1]
    assert "while the race is there" in found.notes[0]


def test_closures_next_to_each_other_are_passed_as_one(roadmap):
    way = peloton.detour(
        course_through(roadmap), [place(2.5, 1), SHUT, "within 100 m of " + place(4, 2)]
    ).ways[0]
    assert [passes(way.course, *spot) for spot in ((2.5, 1), (3.5, 1), (4, 2))] == [0, 0, 0]


def test_marks_shift_move_or_are_lost():
    course = course_through(
        town(Row2={"width": "3"}, Row3={"width": "3"}),
        sprints=(Mark("On it", 1230),),
        feeds=(Mark("Later", 5000),),
    )
    way = peloton.detour(course, SHUT).ways[0]
    assert list(way.marks.change) == ["moved", "shifted"]
    assert way.course.feeds[0].distance_m == pytest.approx(5000 + way.extra_m, abs=1)
    way = peloton.detour(course, ["within 600 m of " + place(4, 1)]).ways[0]
    assert way.course.sprints == ()
    assert "Sprint On it is lost." in way.changes[0]


@pytest.mark.parametrize(
    ("close", "note"), [("Row3", "does not touch"), (SHUT + " for cars", "does not stop")]
)
def test_a_closure_that_misses_the_riders_changes_nothing(roadmap, close, note):
    found = peloton.detour(course_through(roadmap, [(1.5, 1), (5, 1), (5, 2)]), close)
    assert found.ways == ()
    assert note in found.notes[0]


def test_the_only_road_to_the_finish_has_no_way_round(roadmap):
    with pytest.raises(NoAnswerError, match="no way round Lane"):
        peloton.detour(course_through(roadmap, [(2.5, 6), (8.5, 6)]), place(6.5, 6))


def test_a_spur_that_is_closed_is_left_out(roadmap):
    course = course_through(roadmap, [(0.5, 6), (8, 6), (6, 6), (6, 0.5)])
    assert peloton.detour(course, place(6.5, 6)).ways[0].extra_m == pytest.approx(-2000, abs=100)


def test_a_saved_course_remembers_its_detour(roadmap, tmp_path):
    new = peloton.detour(course_through(roadmap, LOOP), SHUT).ways[0].course
    new.save(tmp_path / "new.course")
    assert Course.load(tmp_path / "new.course").diversions == new.diversions != ()
    assert Course.load(tmp_path / "new.course", last_km=2).diversions == ()


@pytest.mark.parametrize(
    ("text", "read"),
    [
        ("KM 35,5 to 33", {"stretch_m": (33_000, 35_500)}),
        ("0.3 km around Pal for cars and bikes", {"place": "Pal", "radius_m": 300, "modes": "car+bike"}),
        (
            "42.5,1.5 9h30-11:00 for foot",
            {"place": "42.5,1.5", "starts": datetime.time(9, 30), "modes": "foot"},
        ),
        ("Road to Pal until 14:00", {"place": "Road to Pal", "starts": None, "ends": datetime.time(14)}),
    ],
)
def test_closures_are_read_as_people_type_them(text, read):
    assert isinstance(closure := parse_closure(text), ClosureText)
    assert {name: getattr(closure, name) for name in read} == read


@pytest.mark.parametrize("text", ["33.3", "km 99", "Row1 from 15:00 to 14:00", "Row1 from 25:00", "x" * 400])
def test_a_closure_that_makes_no_sense_is_refused(roadmap, text):
    with pytest.raises(InputError):
        peloton.detour(course_through(roadmap), text)
