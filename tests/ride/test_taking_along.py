"""A plan on the head unit, the trainer, the card and the command line."""

import re
from dataclasses import replace
from xml.etree import ElementTree

import fitdecode
import pytest

from peloton import Course, Ride, pace
from peloton.plots.stem_card import card_figure
from peloton.ride.pacing.export import save_fit_course, save_fit_workout, save_zwift_workout
from peloton.ride.units import IMPERIAL

ME = "--ftp 250 --mass 80"


@pytest.fixture(scope="module")
def plan(athlete):
    course = replace(Course.load("mountain", last_km=70), name='<b>"Alps" & $co$')
    return pace(course, athlete, aid_m=[30_000], stops_s={30_000: 120}, cut_offs={50_000: 14_400})


def messages(path, name):
    with fitdecode.FitReader(path, check_crc=fitdecode.CrcCheck.RAISE) as reader:
        return [
            frame for frame in reader if frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == name
        ]


def test_the_fit_course_prompts_each_power_and_warns_before_each_bend(tmp_path, plan):
    save_fit_course(path := tmp_path / "course.fit", plan)
    points = [
        [each.get_value(key) for key in ("distance", "name", "type")]
        for each in messages(path, "course_point")
    ]
    assert [(at_m, name.split(" W")[0]) for at_m, name, _ in points if " W" in name] == [
        (pytest.approx(each.start_m, abs=0.1), f"{each.power_w:.0f}") for each in plan.segments
    ]
    warnings_m = [at_m for at_m, _, kind in points if kind == "danger"]
    assert plan.bends and any("descent" in name for _, name, _ in points)
    assert all(30 < bend.brake_m - at_m < 200 for at_m, bend in zip(warnings_m, plan.bends, strict=True))
    assert Ride.load(path).elapsed_s == pytest.approx(plan.time_s, abs=1)
    assert Course.load(path).distance_m == pytest.approx(plan.course.distance_m, rel=0.004)


def test_the_fit_workout_has_a_step_for_each_segment(tmp_path, plan):
    save_fit_workout(path := tmp_path / "workout.fit", plan)
    steps = messages(path, "workout_step")
    for step, segment in zip(steps, plan.segments, strict=True):
        assert step.get_value("duration_distance") == pytest.approx(segment.end_m - segment.start_m, abs=0.1)
        low_w, high_w = (step.get_value(f"custom_target_power_{end}") - 1000 for end in ("low", "high"))
        assert low_w < segment.power_w < high_w
    assert any("descent, brake to" in step.get_value("wkt_step_name") for step in steps)


def test_the_zwift_workout_does_the_plans_work_in_its_time(tmp_path, plan):
    save_zwift_workout(tmp_path / "plan.zwo", plan)
    root = ElementTree.parse(tmp_path / "plan.zwo").getroot()
    blocks = [(int(each.get("Duration")), float(each.get("Power"))) for each in root.iter("SteadyState")]
    assert (root.tag, root.findtext("name")) == ("workout_file", plan.course.name)
    assert sum(time_s for time_s, _ in blocks) == pytest.approx(plan.time_s - 120, abs=5)
    ftp_w = plan.normalised_power_w / plan.intensity
    assert ftp_w * sum(time_s * share for time_s, share in blocks) == pytest.approx(plan.work_j, rel=0.002)


def test_the_card_has_the_descents_and_nothing_on_it_overlaps(plan):
    figure = card_figure(plan, IMPERIAL)
    figure.draw_without_rendering()
    texts = [text for text in figure.axes[0].texts if text.get_text()]
    words = " ".join(text.get_text() for text in texts)
    assert all(each in words for each in ("brake×", "mph", "▼", "stop 2′", "cut-off", "43.5 mi"))
    boxes = [text.get_window_extent().shrunk(1, 0.8) for text in texts]
    assert all(box.count_overlaps(boxes) == 1 for box in boxes)


def test_a_time_is_printed_no_finer_than_it_is_known(peloton, road):
    road((100, 0))
    text = peloton(f"pace road.csv {ME}")
    assert re.search(r"About \dh\d\d,", text) and "nine days in ten" in text and "--triathlon" in text
    assert ":" not in text.split("About")[1].split("ten")[0]


def test_miles_and_pounds_give_the_same_plan(peloton, road):
    road((40, 0))
    metric = peloton("pace road.csv --ftp 250 --mass 79,832 --temperature 30 --stop 90s@16.09344 --json")
    line = "pace road.csv --ftp 250 --mass 176lb --temperature 86F --stop 1.5min@10mi --imperial"
    assert peloton(f"{line} --json")["time_s"] == pytest.approx(metric["time_s"], abs=0.1)
    text = peloton(line)
    assert all(each in text for each in ("24.9 mi", "176 lb", "86 °F", "mph")) and "km" not in text


@pytest.mark.parametrize(
    ("typed", "time_s"), [("1:15", 4500), ("75:00", 4500), ("1h15", 4500), ("1h 15m", 4500), ("75 min", 4500)]
)
def test_a_goal_time_is_read_as_it_is_meant(peloton, road, typed, time_s):
    road((40, 0))
    assert peloton(f"pace road.csv {ME} --goal-time '{typed}' --json")["time_s"] == pytest.approx(
        time_s, abs=1
    )


@pytest.mark.parametrize(
    ("typed", "places_km"), [("12,5", [12.5]), ("5,10,15", [5, 10, 15]), ("7,5; 9", [7.5, 9])]
)
def test_aid_stations_may_be_listed(peloton, road, typed, places_km):
    road((20, 0))
    splits = peloton(f"pace road.csv {ME} --aid '{typed}' --json")["splits"]
    assert [split["distance_m"] / 1000 for split in splits[:-1]] == places_km


def test_set_ups_side_by_side_favour_mass_uphill_and_drag_on_the_flat(peloton, road):
    line = f"pace road.csv {ME} --cda 0,30 --versus 'cda=0.29, mass=82' --versus 'CdA = 0.30@0, 0.27@10'"
    road((8, 8))
    assert "Set-up" in peloton(line)
    light, slim, _ = peloton(f"{line} --json")["setups"]
    assert slim["time_s"] / light["time_s"] == pytest.approx(1.023, abs=0.004)
    road((20, 0))
    light, slim, deep = peloton(f"{line} --wind 6@90 --json")["setups"]
    assert deep["time_s"] < slim["time_s"] < light["time_s"]
    assert "Set-up 3 is the best here" in peloton(f"{line} --wind 6@90")


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--imperial", "--mass needs its unit"),
        ("--intensity 0.7 --goal-time 1:00:00", "not both"),
        ("--goal-time 3600", "such as 5:50:00"),
        ("--stop 5@10", "with its unit"),
        ("--stop 5min", "then @"),
        ("--stop 5min@90", "not on"),
        ("--stop 1min@aid", "no aid stations"),
        ("--cut-off 14:30@10", "write +14:30"),
        ("--aid 5,10", "one place or two"),
        ("--cda 0.25@10", "at 0°"),
        ("--cda 25", "the CdA must be"),
        ("--crr nan", "takes a number"),
        ("--versus weight=70", "--versus takes"),
        ("--forecast absent.csv", "--start"),
        ("--start 7:00 --latest-start 9:00", "needs a forecast"),
        ("--zwift plan.fit", "ends in .zwo"),
    ],
)
def test_options_that_cannot_be_meant_are_refused(peloton, road, options, message):
    road((20, 0))
    assert message in peloton(f"pace road.csv {ME} {options}", status=2)
