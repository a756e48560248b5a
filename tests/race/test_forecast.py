import json

import numpy as np
import pytest

from peloton import InputError, Race, Scenario, Weather

PLACE = (
    "latitude,longitude,elevation,utc_offset_seconds,timezone,timezone_abbreviation\n"
    "45.0,3.0,100.0,7200,Europe/Paris,GMT+2\n\n"
)
HOURS = (
    "time,temperature_2m (°C),precipitation (mm),wind_speed_10m (km/h),wind_direction_10m (°)\n"
    "2026-07-14T12:00,20.0,0.00,0.0,350\n"
    "2026-07-14T13:00,20.0,0.00,18.0,350\n"
    "2026-07-14T14:00,25.0,0.00,36.0,30\n"
    "2026-07-14T15:00,30.0,2.54,36.0,180\n"
    "2026-07-14T16:00,30.0,0.00,36.0,180\n"
)
NOW = "time,wind_speed_10m (km/h),wind_direction_10m (°)\n2026-07-14T09:15,70.0,90\n\n"
DAYS = "\ntime,a (),b (),c (),d (),wind_speed_10m_max (km/h)\n2026-07-14,1,2,3,4,50.0\n"
AS_JSON = {
    "latitude": 45.0,
    "longitude": 3.0,
    "elevation": 100.0,
    "utc_offset_seconds": 7200,
    "hourly_units": {
        "time": "unixtime",
        "temperature_2m": "°F",
        "rain": "inch",
        "windspeed_10m": "mp/h",
        "winddirection_10m": "°",
    },
    "hourly": {
        "time": [1784023200 + 3600 * hour for hour in range(5)],
        "temperature_2m": [68, 68, 77, 86, 86],
        "rain": [0, 0, 0, 0.1, 0],
        "windspeed_10m": [0, 11.185, 22.369, 22.369, 22.369],
        "winddirection_10m": [350, 350, 30, 180, 180],
    },
}


@pytest.fixture
def load(tmp_path):
    """A flat road of 67 km, due north, under a forecast."""
    points = "".join(f'<trkpt lat="{45 + step / 100}" lon="3"><ele>100</ele></trkpt>' for step in range(61))
    (tmp_path / "road.gpx").write_text(f"<gpx><trk><trkseg>{points}</trkseg></trk></gpx>")

    def read(forecast, start="2026-07-14T13:00:00", **options):
        (tmp_path / "forecast").write_text(forecast, encoding="utf-8")
        text = f'course = "road.gpx"\nriders = 2\nstart = {start}\n[weather]\nforecast = "forecast"'
        (tmp_path / "day.toml").write_text(text)
        return Scenario.load(tmp_path / "day.toml", **options)

    return read


@pytest.mark.parametrize(
    ("forecast", "start"),
    [
        (PLACE + HOURS, "2026-07-14T13:00:00"),
        (PLACE + HOURS, "2026-07-14T11:00:00Z"),
        (PLACE + NOW + HOURS + DAYS, '"13:00"'),
        ((PLACE + HOURS).replace(",", ";").replace(".", ",").replace("\n", "\r\n"), '"2026-07-14 13:00"'),
        ((PLACE + HOURS).replace("2026-07-14T", "7/14/2026 ").replace("\n", "\r"), "2026-07-14T13:00:00"),
        (json.dumps(AS_JSON), "13:00:00"),
    ],
    ids=[
        "csv",
        "utc start",
        "with current and daily",
        "semicolons",
        "respelled dates",
        "json in other units",
    ],
)
def test_the_weather_follows_the_forecast_however_it_was_saved(load, forecast, start):
    weather = Race(load(forecast, start)).weather
    wind_mps, from_deg, temperature_c, rain = weather.along(np.array([0, 1800, 4500]))
    assert wind_mps == pytest.approx([5, 7.5, 10])
    assert from_deg == pytest.approx([350, 10, 67.5])
    assert temperature_c == pytest.approx([20, 22.5, 26.25])
    assert rain.tolist() == [False, False, True]


def test_riders_feel_the_wind_change(load):
    race = Race(load(PLACE + HOURS, '"13:30"'), record=True)
    race.run()
    headwind_mps = race.telemetry()["headwind_mps"]
    assert headwind_mps.iloc[0] > 3
    assert headwind_mps.iloc[-1] < -3


def test_a_flag_overrides_only_its_own_part(load):
    later = Race(load(PLACE + HOURS, weather=Weather(wind_mps=1, wind_from_deg=90))).weather.at(3600)
    assert (later.wind_mps, later.wind_from_deg, later.temperature_c) == (1, 90, 25)


def test_of_several_places_the_nearest_counts_and_its_height_is_allowed_for(load):
    hours = AS_JSON["hourly"] | {"windspeed_10m": [0] * 5}
    finish = AS_JSON | {"latitude": 45.6, "elevation": 1100.0, "hourly": hours}
    weather = Race(load(json.dumps([finish, AS_JSON]))).weather
    assert (weather.wind_mps, weather.at(3600).wind_mps, weather.at(3600).temperature_c) == (5, 0, 31.5)


def test_a_forecast_in_gmt_or_for_another_place_is_pointed_out(load):
    notes = " ".join(
        load(PLACE.replace("7200,Europe/Paris", "0,GMT").replace("45.0,3.0", "52.5,13.4") + HOURS).notes
    )
    assert "taken as 13:00 GMT" in notes
    assert "km from the course" in notes


@pytest.mark.parametrize(
    ("forecast", "start", "cause"),
    [
        (PLACE + HOURS, "2026-07-15T13:00:00", "runs from 2026-07-14 12:00 to 2026-07-14 16:00"),
        (PLACE + HOURS, '"15:30"', "change the start or the forecast"),
        (PLACE + HOURS + "2026-07-15T16:00,1,0,1,1\n", '"13:00"', "the start needs its date"),
        (PLACE + HOURS.replace("36.0,30", "NaN,30"), '"13:00"', "lacks a value for 2026-07-14 14:00"),
        (PLACE + HOURS.replace("36.0,30", "calm,30"), '"13:00"', "line 7: .*must be a number"),
        (PLACE + HOURS.replace(" (km/h)", ""), '"13:00"', "has no unit"),
        (PLACE + HOURS.replace("2026-07-14T", "day one "), '"13:00"', "must be written as"),
        (PLACE + HOURS.replace("wind_direction", "gusts"), '"13:00"', "needs hourly"),
        (json.dumps(AS_JSON)[:-20], '"13:00"', "not a whole hourly forecast"),
        ('{"error": true, "reason": "no"}', '"13:00"', "not a whole hourly forecast"),
    ],
    ids=range(10),
)
def test_a_forecast_that_cannot_serve_is_refused(load, forecast, start, cause):
    with pytest.raises(InputError, match=f"forecast[:,] .*{cause}"):
        load(forecast, start)


WIND = "wind_speed_10m (km/h),wind_direction_10m (°)"


def table(header, cells, step_min=60, day="2026-07-14"):
    minutes = range(11 * 60, 17 * 60, step_min)
    return f"time,{header}\n" + "".join(f"{day}T{at // 60}:{at % 60:02},{cells}\n" for at in minutes) + "\n"


@pytest.mark.parametrize(
    ("tables", "wet"),
    [
        (table(f"{WIND},rain (mm),showers (mm)", "9,0,0,4"), True),
        (table(f"{WIND},rain (mm),showers (mm)", "9,0,0.1,0.1"), True),
        (table(f"{WIND},rain (in)", "9,0,0.02"), True),
        (table(f"{WIND},snowfall (cm)", "9,0,0.7"), True),
        (table(f"{WIND},precipitation (mm),rain (mm),showers (mm)", "9,0,0.1,0.1,0.1"), False),
        (table(f"{WIND},precipitation (mm)", "9,0,0.1", 15), True),
        (table(f"{WIND},precipitation (mm)", "9,0,0.3", 150), False),
        (table("precipitation (mm)", "0.05", 15) + table(WIND, "9,0"), True),
        (table(WIND, "9,0", 15) + table("rain (mm)", "0.1"), False),
        (table(WIND, "9,0", 15) + table("showers (mm)", "0.3"), True),
    ],
    ids=range(10),
)
def test_all_that_falls_in_an_hour_wets_the_road(load, tables, wet):
    assert Race(load(PLACE + tables, "2026-07-14T12:00:00")).weather.rain == wet


@pytest.mark.parametrize("hourly", [(f"{WIND},temperature_2m (°C)", "36,0,5"), ("temperature_2m (°C)", "5")])
def test_a_table_of_quarters_does_not_hide_the_hours(load, hourly):
    weather = Race(load(PLACE + table(WIND, "36,0", 15) + table(*hourly))).weather
    assert (weather.wind_mps, weather.temperature_c) == (10, 5)


def test_quarters_are_read_from_json_too(load):
    quarters = {name.replace("hourly", "minutely_15"): value for name, value in AS_JSON.items()}
    assert Race(load(json.dumps(quarters))).weather.wind_mps == 5


@pytest.mark.parametrize(
    ("day", "offset_s", "start", "wind_mps"),
    [("2026-03-29", 3600, "14:00", 5), ("2026-10-25", 7200, "12:00", 5), ("2026-10-24", 7200, "12:00", 0)],
)
def test_a_start_after_a_change_of_the_clocks_is_on_the_new_time(load, day, offset_s, start, wind_mps):
    """Open-Meteo writes the whole forecast with the offset of the day on which it was asked."""
    forecast = PLACE.replace("7200", str(offset_s)) + HOURS.replace("2026-07-14", day)
    assert Race(load(forecast, f'"{start}"')).weather.wind_mps == wind_mps
