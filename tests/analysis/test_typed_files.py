"""Files that people type keep their meaning in every later release. The samples are never edited."""

import datetime
from pathlib import Path

import pytest

from peloton import Course, Field, InputError, Scenario, Tour

TYPED = Path(__file__).parent / "samples" / "typed"


def test_a_course_file_of_version_1():
    course = Course.load(TYPED / "version-1.course.toml")
    (climb,), road = course.climbs, course.samples().set_index("distance_m")
    assert (course.name, course.distance_m) == ("Hill", pytest.approx(11_000))
    assert (climb.name, climb.category, climb.end_m) == ("Beacon", "2", pytest.approx(9000))
    assert [(mark.name, round(mark.distance_m)) for mark in course.sprints + course.feeds] == [
        ("Square", 2000),
        ("Barn", 3000),
    ]
    assert road.loc[3600:4400, ["surface", "width_m"]].drop_duplicates().to_numpy().tolist() == [
        ["cobbles", 4]
    ]


def test_a_start_list_of_version_1():
    ada, _, cy, _ = Field.load(TYPED / "version-1.startlist.csv").riders
    assert (ada.team, ada.role, ada.mass_kg, ada.cp_w, ada.w_prime_j, ada.cda_m2) == (
        "Summit",
        "leader",
        58,
        360,
        19_000,
        0.25,
    )
    assert (cy.bib, cy.type, cy.role) == (11, "sprinter", "sprinter")


def test_a_scenario_of_version_1():
    day = Scenario.load(TYPED / "version-1.scenario.toml")
    assert (day.course.name, day.start_time, day.field.riders[-1].team) == (
        "Sunday",
        datetime.time(12, 40),
        "Guests",
    )
    assert (day.weather.wind_mps, day.weather.wind_from_deg, day.weather.rain) == (5, (340, 20), 0.3)
    assert (day.standings[1], day.standings[11], day.situation.to_go_m) == (0, 130, 8000)
    assert [(order.bib, order.task, order.at_m, order.at_gap_s) for order in day.orders] == [
        (1, "attack", pytest.approx(8500), None),
        (2, "chase", None, 240),
    ]


def test_a_tour_of_version_1():
    tour = Tour.load(TYPED / "version-1.tour.toml")
    assert (tour.name, tour.bonuses_s, tour.sprint_bonuses_s, tour.rest_days) == (
        "Weekend",
        (5, 3),
        (2,),
        (2,),
    )
    assert [(day.team_trial, len(day.orders)) for day in tour.stages] == [(True, 0), (False, 1)]


def test_a_file_of_a_later_version_is_refused(tmp_path):
    (tmp_path / "next.toml").write_text('version = 2\ncourse = "flat"')
    with pytest.raises(InputError, match="version"):
        Scenario.load(tmp_path / "next.toml")


def test_the_stages_of_a_tour_take_heights_and_a_map(land):
    ends = [
        ((0, 0), {"place": "village", "name": "Aval"}),
        ((3000, 0), {"place": "village", "name": "Amont"}),
    ]
    town, hill = (
        land.map(([(0, 0), (3000, 0)], {}), places=ends),
        land.raster(lambda east_m, _: 0.05 * east_m + 100),
    )
    (land.folder / "stage.toml").write_text('places = ["Aval", "Amont"]')
    (land.folder / "tour.toml").write_text('stages = [{course = "stage.toml"}]')
    (stage,) = Tour.load(land.folder / "tour.toml", dem=hill, roadmap=town, riders=8).stages
    assert stage.course.ascent_m == pytest.approx(150, rel=0.1)
