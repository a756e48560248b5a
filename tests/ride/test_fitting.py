from dataclasses import replace
from pathlib import Path

import numpy as np
import pandas as pd
import pytest

from peloton import Athlete, InputError, Ride, fit_rider, replay
from peloton.ride.fit.rider import merged
from peloton.ride.summary import normalised_w, summarise_power


@pytest.mark.parametrize(("seed", "cda_m2", "crr"), [(1, 0.28, 0.006), (2, 0.40, 0.003), (3, 0.33, 0.008)])
def test_a_noisy_simulated_ride_gives_back_its_rider_and_wind(truth, intervals_w, as_ride, seed, cda_m2, crr):
    ride = as_ride(truth(cda_m2=cda_m2, crr=crr).ride(intervals_w, seed=seed))
    fit = fit_rider([ride], total_mass_kg=80)
    found, (day,) = fit.athlete, fit.athlete.rides
    assert (found.cda_m2, found.crr) == (pytest.approx(cda_m2, rel=0.04), pytest.approx(crr, abs=0.0008))
    assert (found.cp_w, found.w_prime_j) == (pytest.approx(270, rel=0.03), pytest.approx(20_000, rel=0.15))
    assert found.peak_w == pytest.approx(1000, rel=0.1)
    assert (day.wind_mps, day.wind_from_deg) == (pytest.approx(4, abs=0.4), pytest.approx(250, abs=6))
    assert abs(found.cda_m2 - cda_m2) < 2 * found.uncertainty["cda_m2"] < 0.04
    assert {180, 300} <= {effort.duration_s for effort in fit.efforts}
    assert not fit.warnings


def test_spikes_do_not_make_a_sprinter(truth, intervals_w, as_ride):
    frame = truth().ride(intervals_w)
    clean = fit_rider([as_ride(frame)], total_mass_kg=80).athlete
    frame.loc[[100, 1300, 1301, 3500], "power_w"] = 2400, 2000, 2100, 65_000
    spiked = fit_rider([as_ride(frame)], total_mass_kg=80).athlete
    assert (spiked.cp_w, spiked.peak_w) == pytest.approx((clean.cp_w, clean.peak_w), rel=0.01)


def test_an_easy_flat_ride_admits_what_it_cannot_tell(truth, as_ride):
    ride = as_ride(truth(hills_m=0.5, wind_mps=0).ride(np.full(2400, 150.0)))
    warnings = " ".join(fit_rider([ride], total_mass_kg=80).warnings)
    assert all(words in warnings for words in ("no hard effort", "cannot separate Crr", "no sprint"))


def test_a_group_ride_is_named_and_left_out_of_drag(truth, intervals_w, as_ride):
    turns = np.where(np.arange(len(intervals_w)) % 900 < 300, 1.0, 0.55)
    group = as_ride(truth(cda_m2=0.34).ride(intervals_w, exposure=turns, start_s=1.75e9), "club run")
    assert "group ride (club run), so CdA may be too low" in " ".join(
        fit_rider([group], total_mass_kg=80).warnings
    )
    both = fit_rider([group, as_ride(truth(cda_m2=0.34).ride(intervals_w))], total_mass_kg=80)
    assert both.athlete.cda_m2 == pytest.approx(0.34, rel=0.04)


def test_a_wrong_mass_is_noticed_and_does_not_spoil_drag(truth, intervals_w, as_ride):
    fit = fit_rider([as_ride(truth(mass_kg=92).ride(intervals_w))], total_mass_kg=80)
    assert "as if by 9" in " ".join(fit.warnings)
    assert fit.athlete.cda_m2 == pytest.approx(0.28, rel=0.05)


def test_rides_on_several_days_share_a_rider_and_not_a_wind(truth, intervals_w, as_ride):
    rides = [
        as_ride(truth(wind_from_deg=from_deg).ride(powers_w, start_s=1.75e9 + 86_400 * from_deg))
        for from_deg, powers_w in ((30, intervals_w[:2400]), (200, intervals_w[2900:]))
    ]
    found = fit_rider(rides, total_mass_kg=80).athlete
    assert [day.wind_from_deg for day in found.rides] == pytest.approx([30, 200], abs=10)
    assert (found.cp_w, found.cda_m2) == pytest.approx((270, 0.28), rel=0.05)


def test_a_rider_fitted_on_some_days_predicts_another(truth, intervals_w, as_ride):
    def day(number, **weather):
        return as_ride(
            truth(mass_kg=86, **weather).ride(intervals_w, seed=number, start_s=1.75e9 + 86_400 * number)
        )

    found = fit_rider([day(1, wind_from_deg=30), day(2, wind_from_deg=200)], total_mass_kg=80).athlete
    assert abs(replay(day(3, wind_mps=0, hills_m=45), found).error_frac) < 0.015


def test_a_time_trial_position_joins_the_road_one(truth, as_ride, athlete):
    ride = as_ride(truth(cda_m2=0.22, crr=0.0045).ride(np.full(1800, 200.0)))
    both, notes = merged(
        replace(athlete, tt_cda_m2=None), fit_rider([ride], total_mass_kg=80, position="tt").athlete
    )
    assert (both.cda_m2, both.tt_cda_m2, both.cp_w) == (0.32, pytest.approx(0.22, rel=0.06), 270)
    assert "kept cda_m2, cp_w" in notes[0]


def test_a_ride_with_no_meter_is_estimated_but_not_fitted(truth, as_ride):
    frame = truth(cda_m2=0.33, crr=0.0045, wind_mps=0).ride(np.full(1800, 220.0))
    ride = as_ride(frame.drop(columns="power_w"))
    power = summarise_power(ride, None, 80)
    assert (ride.mean_power_w, power.estimated, power.mean_w) == (None, True, pytest.approx(220, rel=0.04))
    with pytest.raises(InputError, match="pace --ftp"):
        fit_rider([ride], total_mass_kg=80)


def test_normalised_power_and_balance_follow_their_formulas(as_ride, athlete):
    assert normalised_w(np.repeat([100.0, 300.0], 36_000)) == pytest.approx(
        ((100**4 + 300**4) / 2) ** 0.25, rel=1e-3
    )
    ride = as_ride(pd.DataFrame({"time_s": range(101), "power_w": 370}))
    assert summarise_power(ride, athlete, 80).w_balance_j[-1] == pytest.approx(20_000 - 100 * 100)


def test_a_replay_predicts_the_rest_and_is_blind_to_its_clock(truth, intervals_w, as_ride):
    frame = truth().ride(intervals_w)
    found = fit_rider([as_ride(frame)], total_mass_kg=80, to_km=18).athlete
    real = replay(as_ride(frame), found, from_km=18)
    assert abs(real.error_frac) < 0.01
    frame["time_s"] += 0.2 * np.maximum(frame.index - 1500, 0)
    slow = replay(as_ride(frame), found, from_km=18)
    assert (slow.actual_s, slow.predicted_s) == pytest.approx(
        (1.2 * real.actual_s, real.predicted_s), rel=0.004
    )
    assert "taken as calm" in replay(as_ride(frame), replace(found, rides=())).notes[0]


def test_real_second_halves_are_predicted(shared_data):
    misses = []
    for row in pd.read_csv(shared_data / "rides/expected.csv").query("outdoor_power == 'yes'").itertuples():
        ride, half_km = Ride.load(shared_data / "rides" / row.file), row.distance_m / 2000
        found = fit_rider([ride], total_mass_kg=80, to_km=half_km).athlete
        misses.append(abs(replay(ride, found, from_km=half_km).error_frac))
    assert np.median(misses) < 0.02
    assert max(misses) < 0.15


def test_a_rider_file_of_version_1_opens_and_saves_the_same(tmp_path):
    athlete = Athlete.load(Path(__file__).parent / "samples/version-1.toml")
    assert (athlete.name, athlete.cp_w, athlete.tt_cda_m2, athlete.rides[0].wind_mps) == (
        "Kim",
        255,
        0.245,
        2.5,
    )
    assert athlete.mass_frac == 1.01
    athlete = replace(athlete, name='Kim "K" \\ [x]')
    athlete.save(tmp_path / "kim.toml")
    assert Athlete.load(tmp_path / "kim.toml") == athlete


def test_a_rider_file_of_version_2_opens():
    athlete = Athlete.load(Path(__file__).parent / "samples/version-2.toml")
    assert (athlete.climbing_mass_kg, athlete.yaw_factors) == (pytest.approx(79.04), ((10, 0.97), (20, 0.96)))
    assert list(athlete.warnings) == ["crr"]


@pytest.mark.parametrize(
    ("old", "new", "message"),
    [
        ("total_mass_kg", "mass_kg", "did you mean `total_mass_kg`"),
        ("17500", "17.5", "w_prime_j must be"),
        ("crr = 0.0048", "yaw_factors = [[10, 0.243]]", "10° of yaw, as a share"),
        ("version = 1", "version = 3", "upgrade"),
    ],
)
def test_a_faulty_rider_file_is_refused_with_its_key(tmp_path, old, new, message):
    (tmp_path / "kim.toml").write_text(
        (Path(__file__).parent / "samples/version-1.toml").read_text().replace(old, new)
    )
    with pytest.raises(InputError, match=f"kim.toml.*{message}"):
        Athlete.load(tmp_path / "kim.toml")


def test_a_long_day_out_with_stops_does_not_drag_cp_down(truth, intervals_w, as_ride):
    hard = as_ride(truth().ride(intervals_w))
    day_out = as_ride(pd.DataFrame({"time_s": np.arange(18_100.0), "power_w": 65.0}))
    found = fit_rider([hard, day_out], total_mass_kg=80).athlete
    assert (found.cp_w, found.w_prime_j) == (pytest.approx(270, rel=0.03), pytest.approx(20_000, rel=0.15))
