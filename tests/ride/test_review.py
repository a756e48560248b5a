"""A simulated ride that differs from its plan in one known way has that, and nothing else, to blame."""

import numpy as np
import pytest
from matplotlib.image import imread

from peloton import Course, InputError, pace, review

FROM_M, TO_M = 1000, 25_000


@pytest.fixture
def plan(truth, athlete, tmp_path):
    frame = truth(wind_mps=0).ride(np.full(3400, 200.0), noise=0)
    frame[frame["distance_m"].between(FROM_M, TO_M)].to_csv(tmp_path / "course.csv", index=False)
    return pace(
        Course.load(tmp_path / "course.csv"),
        athlete,
        position="road",
        cda_m2=0.28,
        crr=0.006,
        max_power_w=200,
    )


def course_s(frame):
    return np.diff(np.interp([FROM_M, TO_M], frame["distance_m"], frame["time_s"]))[0]


@pytest.mark.parametrize(
    ("cause", "day", "power_w"),
    [("power", {}, 180), ("wind", {"wind_mps": 7}, 200), ("model", {"cda_m2": 0.32}, 200)],
)
def test_lost_time_is_put_down_to_its_cause(truth, as_ride, plan, cause, day, power_w):
    frame = truth(**{"wind_mps": 0} | day).ride(np.full(3800, float(power_w)))
    lost_s = course_s(frame) - course_s(truth(wind_mps=0).ride(np.full(3400, 200.0)))
    found = review(plan, as_ride(frame))
    causes_s = {key: getattr(found.whole, f"{key}_s") for key in ("power", "wind", "stops", "model")}
    assert lost_s > 60 and found.whole.ridden_s == pytest.approx(course_s(frame), abs=3)
    assert causes_s == pytest.approx(dict.fromkeys(causes_s, 0) | {cause: lost_s}, abs=20)
    assert sum(causes_s.values()) == pytest.approx(found.whole.lost_s)
    assert sum(each.lost_s for each in found.segments) == pytest.approx(found.whole.lost_s)
    assert found.wind_mps == pytest.approx(day.get("wind_mps", 0), abs=0.5)


def test_a_short_ride_shows_a_drag_far_from_the_plans(truth, as_ride, athlete, tmp_path):
    ride = as_ride(truth(cda_m2=0.24, crr=0.005, wind_mps=0, lap_m=2000, hills_m=1).ride(np.full(600, 230.0)))
    assert review(pace(Course.load(tmp_path / "ride.csv"), athlete), ride).cda_m2 < 0.27


def test_a_long_stop_and_an_early_end_are_told_as_such(truth, as_ride, plan):
    frame = truth(wind_mps=0).ride(np.full(2200, 200.0))
    frame.loc[1200:, "time_s"] += 2400
    found = review(plan, as_ride(frame))
    assert found.whole.stops_s == pytest.approx(2410, abs=12) and abs(found.whole.model_s) < 25
    assert "only from km 0.0 to 1" in found.notes[0]


def test_another_road_or_no_meter_is_refused(as_ride, steady, plan, athlete):
    with pytest.raises(InputError, match="no measured power"):
        review(plan, as_ride(steady.drop(columns="power_w")))
    with pytest.raises(InputError, match="does not follow"):
        review(pace(Course.load("time-trial"), athlete), as_ride(steady))


def test_the_command_gives_a_table_and_a_picture(peloton, truth, plan, tmp_path):
    truth().ride(np.full(3400, 210.0)).to_csv(tmp_path / "race.csv", index=False)
    text = peloton("ride review race.csv course.csv --ftp 250 --mass 80 -o lost.png -o lost.csv")
    assert "in all" in text and "from the west" in text
    assert np.std(imread(tmp_path / "lost.png")) > 0.02 and "wind_s" in (tmp_path / "lost.csv").read_text()
