"""The field test, on the simulated mornings of `benchmarks/aero_tests.py`."""

import runpy
from datetime import UTC, datetime
from pathlib import Path

import numpy as np
import pandas as pd
import pytest
from matplotlib.image import imread

from peloton import InputError, Ride, aero_test
from peloton.ride.aero.differences import compare_setups

morning = runpy.run_path(Path(__file__).parents[2] / "benchmarks/aero_tests.py")["morning"]
KNOWN = {"total_mass_kg": 80, "temperature_c": 20, "crr": 0.004}


@pytest.fixture
def rides(as_ride):
    return lambda frames: [as_ride(frame, f"run-{run}") for run, frame in enumerate(frames)]


@pytest.mark.parametrize(
    ("ground", "lacking"),
    [
        ("loop", []),
        ("loop", ["height_m"]),
        ("out-and-back", []),
        ("out-and-back", ["height_m"]),
        ("velodrome", []),
    ],
)
def test_five_thousandths_are_told_apart_on_any_ground(rides, ground, lacking):
    frames = [frame.drop(columns=lacking) for frame in morning(1, ground, wind_mps=0.25)]
    test = aero_test(rides(frames), setups="ABBA", total_mass_kg=80, crr=0.004, air_density_kgpm3=1.185)
    (difference,) = test.differences
    assert difference.low_m2 < -0.005 < difference.high_m2 < 0 and "B is faster" in difference.verdict
    assert test.setups == pytest.approx({"A": 0.24, "B": 0.235}, abs=0.003) and not test.warnings


def test_the_same_set_up_twice_shows_no_difference(rides):
    (difference,) = aero_test(rides(morning(2, "loop", less_m2=0)), setups="ABBA", **KNOWN).differences
    assert not difference.can_be_told and "no difference that can be told" in difference.verdict


def test_the_runs_share_a_fitted_crr_and_find_the_wind(truth, rides):
    powers_w = np.repeat([120.0, 300.0, 200.0], 300)
    days = (truth(cda_m2=cda_m2, lap_m=3000, hills_m=2) for cda_m2 in (0.28, 0.26))
    frames = [day.ride(powers_w, seed=run, start_s=1.75e9 + 1200 * run) for run, day in enumerate(days)]
    test = aero_test(rides(frames), total_mass_kg=80, air_density_kgpm3=1.178)
    assert (test.crr, test.differences[0].cda_m2) == (
        pytest.approx(0.006, abs=0.0005),
        pytest.approx(-0.02, abs=0.002),
    )
    assert (test.runs[0].wind_mps, test.runs[0].wind_from_deg) == (
        pytest.approx(4, abs=0.5),
        pytest.approx(250, abs=8),
    )
    assert "no set-up is named twice" in test.warnings[0]


def test_a_velodrome_with_no_heights_gives_the_closed_form(as_ride):
    speed_mps = np.repeat([9.0, 12.0], 300)
    power_w = (
        (0.5 * 1.2 * 0.2044 * speed_mps**2 + 80 * 9.81 * 0.003 + 0.091 + 0.0087 * speed_mps)
        * speed_mps
        / 0.976
    )
    power_w[295:305] = 0  # the leap in speed is no part of the test
    ride = as_ride(pd.DataFrame({"time_s": range(600), "speed_mps": speed_mps, "power_w": power_w}))
    test = aero_test([ride], total_mass_kg=80, air_density_kgpm3=1.2)
    assert (test.runs[0].cda_m2, test.crr) == (pytest.approx(0.2, abs=0.002), pytest.approx(0.003, abs=2e-4))


def test_runs_that_do_not_repeat_widen_the_interval():
    tight, loose = (
        compare_setups(list("ABBA"), np.array(cdas_m2), 1e-7 * np.eye(4))[0][0]
        for cdas_m2 in ([0.24, 0.235, 0.235, 0.24], [0.25, 0.225, 0.245, 0.23])
    )
    assert tight.cda_m2 == pytest.approx(loose.cda_m2) and tight.can_be_told and not loose.can_be_told


def test_a_warmer_run_is_not_taken_for_a_faster_one(rides):
    runs = rides(morning(1, "velodrome")[:2])
    alike, warmer = (aero_test(runs, **KNOWN | {"temperature_c": given}) for given in (20, [20, 26]))
    assert warmer.runs[1].cda_m2 / alike.runs[1].cda_m2 == pytest.approx(1.023, abs=0.003)
    with pytest.raises(InputError, match="one for each of the 2"):
        aero_test(runs, **KNOWN | {"temperature_c": [20, 21, 22]})


def test_laps_of_one_file_are_runs(peloton, tmp_path):
    def stamp(time_s):
        return datetime.fromtimestamp(time_s, UTC).isoformat()

    laps, before_m = [], 0
    for frame in morning(1, "velodrome"):
        points = "".join(
            f"<Trackpoint><Time>{stamp(row.time_s)}</Time><DistanceMeters>{before_m + row.distance_m}"
            f"</DistanceMeters><Extensions><Watts>{row.power_w}</Watts></Extensions></Trackpoint>"
            for row in frame.itertuples()
        )
        laps.append(f'<Lap StartTime="{stamp(frame.time_s[0])}"><Track>{points}</Track></Lap>')
        before_m += frame["distance_m"].max()
    activity = f'<Activities><Activity Sport="Biking">{"".join(laps)}</Activity></Activities>'
    (tmp_path / "track.tcx").write_text(f"<TrainingCenterDatabase>{activity}</TrainingCenterDatabase>")
    line = "ride aero track.tcx --mass 80 --crr 0,004 --air-density 1.185"
    assert "Against old, $new$ is faster" in peloton(
        f"{line} --laps all --setups 'old,$new$,$new$,old' -o test.png"
    )
    assert np.std(imread(tmp_path / "test.png")) > 0.02
    runs = peloton(f"{line} --laps 4,2 --json")["runs"]
    assert [run["cda_m2"] for run in runs] == pytest.approx([0.24, 0.235], abs=0.003)
    assert "no lap 5" in peloton(f"{line} --laps 4-5", status=2)
    assert "name a set-up for each" in peloton(f"{line} --laps all --setups A,B", status=2)


def test_a_real_fit_file_has_its_laps_and_one_ride_in_two_formats_has_one_cda(shared_data):
    lapped = Ride.load(shared_data / "rides/edge810-vector.fit")
    assert len(lapped.lap_starts_s) == 8
    assert lapped.lap_starts_s[0] == pytest.approx(lapped.started.timestamp(), abs=2)
    test = aero_test([lapped], total_mass_kg=80, laps="all")
    assert list(test.setups) == [f"lap {number}" for number in (1, 2, 3, 5, 6, 7, 8)]
    assert any("too high for road tyres" in warning for warning in test.warnings)
    twice = [
        Ride.load(shared_data / "rides" / name) for name in ("edge1000-hilly.fit", "strava-power.gpx.gz")
    ]
    (difference,) = aero_test(twice, total_mass_kg=96).differences
    assert abs(difference.cda_m2) < 0.003


@pytest.mark.parametrize(
    ("columns", "options", "message"),
    [
        (["time_s", "power_w"], "", "covers no distance"),
        (["time_s", "distance_m"], "", "no measured power"),
        (["time_s", "distance_m", "power_w"], "--laps 1", "has no laps"),
        (["time_s", "distance_m", "power_w"], "--km 1-1.25", "too little for a run"),
    ],
)
def test_a_ride_that_cannot_tell_drag_is_refused(peloton, tmp_path, steady, columns, options, message):
    steady[columns].to_csv(tmp_path / "ride.csv", index=False)
    assert message in peloton(f"ride aero ride.csv --mass 80 {options}", status=2)
