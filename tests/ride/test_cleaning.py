import numpy as np
import pandas as pd
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton import InputError, Ride
from peloton.formats.tracks.device_log import CHANNELS, log_of_segments
from peloton.ride.ride import ride_of_log
from peloton.ride.summary import ridden_climbs, summarise_power

YEAR_S = 365 * 86_400


def shifted(column, rows, by):
    def damage(frame):
        frame.loc[rows, column] += by
        return frame

    return damage


def stalled(frame):
    frame.loc[200:260, "distance_m"] = frame["distance_m"][200]
    return frame


def lost_distance(frame):
    frame.loc[200:, "distance_m"] = frame["distance_m"][200]
    return frame


def split(frame):
    parts = [
        frame[["time_s", "lat", "lon", "height_m"]],
        frame[["time_s", "power_w"]],
        frame[["time_s", "distance_m"]],
    ]
    return pd.concat(parts).sort_values("time_s", kind="stable")


FAULTS = {
    "one time years ahead": (shifted("time_s", 300, 9 * YEAR_S), "mended the clock"),
    "the first times years ahead": (shifted("time_s", slice(0, 3), 9 * YEAR_S), "mended the clock"),
    "most times years ahead": (shifted("time_s", slice(100, None), 30 * YEAR_S), "mended the clock"),
    "an hour ahead for a while": (shifted("time_s", slice(300, 340), 3600), "mended the clock"),
    "an hour back for good": (shifted("time_s", slice(400, None), -3600), "mended the clock"),
    "a little back": (shifted("time_s", slice(400, None), -30), "mended the clock"),
    "a rollover of GPS weeks": (shifted("time_s", slice(100, None), -1024 * 7 * 86_400), "rolled over"),
    "newest first": (lambda frame: frame[::-1], "order"),
    "a block written twice": (lambda frame: pd.concat([frame[:300], frame[250:]]), "merged 50"),
    "samples in pieces": (split, "merged 1,200"),
    "a position far off": (shifted("lat", 300, 0.5), "1 position far off"),
    "positions a little off": (shifted("lon", slice(300, 304), 0.002), "5 positions far off"),
    "a stale first fix": (shifted("lat", 0, 1.0), "1 position far off"),
    "a stalled distance": (stalled, "mended the distance"),
    "a distance that never resumes": (lost_distance, "mended the distance"),
    "a distance that starts again": (shifted("distance_m", slice(300, None), -2000), "mended the distance"),
    "one wild distance": (shifted("distance_m", 300, 90_000), "mended the distance"),
    "a wrong wheel size": (
        lambda frame: frame.assign(distance_m=1.6 * frame["distance_m"]),
        "by the positions",
    ),
    "a power spike": (shifted("power_w", 300, 1800), "1 power spike"),
}


@pytest.mark.parametrize("fault", FAULTS)
def test_a_fault_is_mended_and_named(steady, as_ride, fault):
    damage, note = FAULTS[fault]
    sound, ride = as_ride(steady), as_ride(damage(steady.copy()))
    assert not sound.notes
    assert note in " ".join(ride.notes)
    assert ride.started == sound.started
    assert ride.elapsed_s == pytest.approx(599, abs=1)
    assert ride.distance_m == pytest.approx(sound.distance_m, rel=0.005)
    assert ride.ascent_m == pytest.approx(sound.ascent_m, abs=2)
    assert ride.mean_power_w == pytest.approx(220, abs=1.5)


def second_count(offset_m):
    return lambda at_m, random: at_m + offset_m * np.pad(random.random(len(at_m) - 8) < 0.25, 4)


STEPS_BACK = {
    "now and then": lambda at_m, random: at_m - 1.6 * np.gradient(at_m) * (np.arange(len(at_m)) % 20 == 9),
    "for a while": lambda at_m, random: at_m - 25 * (np.arange(len(at_m)) // 15 % 2),
    "far, for a while": lambda at_m, random: at_m - 400 * (np.arange(len(at_m)) // 20 % 3 == 1),
    "to nothing": lambda at_m, random: at_m * (random.random(len(at_m)) < 0.7),
    "to nothing for long": lambda at_m, random: at_m * (np.arange(len(at_m)) // 30 != 2),
    "by jitter": lambda at_m, random: at_m + random.uniform(-15, 15, len(at_m)),
    "at each lap": lambda at_m, random: at_m % 1000,
    "as sixteen bits do": lambda at_m, random: (at_m + 63_000) % 65_536,
    **{f"between counts {apart_m} m apart": second_count(apart_m) for apart_m in (20, 65, -200, 5000)},
}


@pytest.mark.parametrize("how", STEPS_BACK)
@pytest.mark.parametrize("without", [[], ["lat", "lon"]], ids=["outdoors", "indoors"])
@pytest.mark.parametrize("every_s", [1, 5])
def test_a_distance_that_steps_back_is_counted_once(steady, as_ride, how, without, every_s):
    frame = steady[::every_s].drop(columns=without)
    at_m = frame["distance_m"].to_numpy()
    damaged_m = STEPS_BACK[how](at_m + 400, np.random.default_rng(1))
    ride = as_ride(frame.assign(distance_m=damaged_m))
    assert ride.distance_m == pytest.approx(np.ptp(at_m), rel=0.015)


@pytest.mark.parametrize("ahead_s", [2, 7, 20])
@pytest.mark.parametrize("without", [[], ["distance_m"]])
def test_two_recordings_written_by_turns_are_one_ride(steady, as_ride, ahead_s, without):
    rows = steady.index + ahead_s * np.pad(np.random.default_rng(1).random(400) < 0.4, 100)
    mixed = steady.loc[rows].assign(time_s=steady["time_s"].to_numpy()).drop(columns=without)
    assert as_ride(mixed).distance_m == pytest.approx(as_ride(steady).distance_m, rel=0.03)


def test_a_pause_is_elapsed_but_not_moving_and_its_drift_is_no_climb(steady, as_ride):
    ascent_m = as_ride(steady).ascent_m
    steady.loc[300:, ["time_s", "height_m"]] += [1000, 30]
    ride = as_ride(steady)
    assert (ride.elapsed_s, ride.moving_s) == (1599, pytest.approx(599, abs=2))
    assert ride.mean_power_w == pytest.approx(220, abs=1.5)
    assert ride.ascent_m == pytest.approx(ascent_m, abs=2)


def test_smart_recording_is_weighted_by_time(steady, as_ride):
    steady["power_w"] = np.where(steady.index < 300, 300, 100)
    ride = as_ride(steady[(steady.index < 300) | (steady.index % 6 == 5)])
    assert (ride.mean_power_w, ride.moving_s) == (pytest.approx(200, abs=1), 599)


def test_a_distance_that_comes_in_steps_makes_no_stops(steady, as_ride):
    steady["distance_m"] = steady["distance_m"].to_numpy()[steady.index // 8 * 8]
    assert as_ride(steady).moving_s > 590


@pytest.mark.parametrize("columns", [["time_s", "power_w"], ["time_s", "distance_m"], slice(None)])
def test_a_ride_stored_twice_is_ridden_once(steady, as_ride, columns):
    once, twice = (as_ride(pd.concat([steady.loc[:, columns]] * times)) for times in (1, 2))
    assert (twice.elapsed_s, twice.distance_m) == (once.elapsed_s, once.distance_m)


def test_a_temperature_too_hot_for_celsius_is_in_fahrenheit(steady, as_ride):
    assert as_ride(steady.assign(temp=50)).samples()["temperature_c"][0] == pytest.approx(10)
    assert as_ride(steady.assign(temp=35)).samples()["temperature_c"][0] == 35


def test_an_indoor_ride_has_power_and_no_distance(steady, as_ride):
    ride = as_ride(steady[["time_s", "power_w"]])
    assert (ride.distance_m, ride.ascent_m, ride.moving_s) == (None, None, 599)
    assert ride.mean_power_w == pytest.approx(220, abs=1.5)


@settings(derandomize=True, max_examples=60, deadline=None)
@given(
    st.integers(1, 80),
    st.lists(
        st.tuples(
            st.sampled_from(CHANNELS),
            st.integers(0, 79),
            st.integers(1, 80),
            st.sampled_from([np.nan, 0, -5, 3e3, 1e9]),
        ),
        max_size=5,
    ),
)
def test_any_samples_give_rising_times_and_distances(size, faults):
    rows = np.arange(size, dtype=float)
    sound = {
        "time_s": 1.7e9 + 5 * rows,
        "lat_deg": 45 + rows / 2500,
        "lon_deg": 3 + 0 * rows,
        "height_m": 100 + rows,
    }
    samples = (
        dict.fromkeys(CHANNELS, 20 + 0 * rows) | sound | {"distance_m": 44 * rows, "power_w": 200 + rows}
    )
    for channel, start, length, value in faults:
        samples[channel] = np.where((rows >= start) & (rows < start + length), value, samples[channel])
    ride = ride_of_log("ride", log_of_segments("ride", [samples], name="ride"))
    frame = ride.samples()
    assert not (frame["time_s"].diff() <= 0).any()
    assert not (frame["distance_m"].diff() < 0).any()
    power = summarise_power(ride, None, 80)
    assert power is None or np.isfinite(power.power_w).all()
    assert all(climb.gain_m > 0 for climb, *_ in ridden_climbs(ride, power))


def test_real_files_agree_with_independent_readings(shared_data):
    for expected in pd.read_csv(shared_data / "rides/expected.csv").itertuples():
        path = shared_data / "rides" / expected.file
        if not expected.points and np.isnan(expected.elapsed_s):
            with pytest.raises(InputError, match="no recorded points"):
                Ride.load(path)
            continue
        ride = Ride.load(path)
        assert ride.samples()["lat_deg"].count() == pytest.approx(expected.points, rel=0.01), path.name
        assert (ride.distance_m or 0) == pytest.approx(np.nan_to_num(expected.distance_m), rel=0.03, abs=5), (
            path.name
        )
        assert (ride.elapsed_s or 0) == pytest.approx(np.nan_to_num(expected.elapsed_s), rel=0.002), path.name
