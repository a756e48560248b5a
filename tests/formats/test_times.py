from datetime import UTC, datetime, time, timedelta, timezone

import pytest

from peloton import InputError
from peloton.formats.common.times import parse_clock_s, parse_start, parse_time_of_day
from peloton.formats.racing.closure_text import parse_km_m


@pytest.mark.parametrize("text", ["13:05", "13h05", "13H05", "13.05", "1:05 pm", "1:05P.M.", " 13:05:00 "])
def test_a_time_of_day_is_read_however_it_is_spelled(text):
    assert parse_time_of_day(text) == parse_start(text) == time(13, 5)


@pytest.mark.parametrize(
    "text", ["", "13", "13:5", "13:60", "24:00", "noon", "2026-07-14", "2026-13-01T10:00"]
)
def test_what_is_no_time_of_day_is_refused(text):
    for parse in (parse_time_of_day, parse_start):
        with pytest.raises(InputError, match="no time of day"):
            parse(text)


def test_a_timetables_clock_runs_past_midnight():
    assert parse_clock_s("25:10:00") == 90_600
    assert parse_clock_s("12:10 am") == 600


def test_a_start_keeps_its_date_and_zone():
    assert parse_start("2026-07-14 13h05") == datetime(2026, 7, 14, 13, 5)
    assert parse_start("2026-07-14T13:05:00Z") == datetime(2026, 7, 14, 13, 5, tzinfo=UTC)
    assert parse_start("13:05 UTC-3:30") == time(13, 5, tzinfo=timezone(-timedelta(hours=3.5)))


def test_a_kilometre_needs_its_unit():
    assert [*map(parse_km_m, ["km 12,5", "KM12.5", "12.5 km", "12.5"])] == [12_500, 12_500, 12_500, None]
