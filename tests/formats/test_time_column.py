import numpy as np
import pytest

from peloton import InputError
from peloton.formats.tracks.any_log import read_log

NOON_S = 12 * 3600 + 55 * 60


@pytest.fixture
def times_s(tmp_path):
    def read(heading, texts, metres_a_row=None):
        more = ",distance_m" if metres_a_row else ""
        rows = [f"{text},200" + (f",{at * metres_a_row}" if more else "") for at, text in enumerate(texts)]
        (tmp_path / "ride.csv").write_text("\n".join([f"{heading},power{more}", *rows]))
        return read_log(tmp_path / "ride.csv").samples["time_s"]

    return read


def clocks(form, start_s, step_s, count=120):
    return [
        form.format(h=s // 3600 % 24, h12=(s // 3600 + 11) % 12 + 1, half="AP"[s // 43_200 % 2])
        .replace("M", f"{s // 60 % 60:02}")
        .replace("T", f"{s // 60}")
        .replace("S", f"{s % 60:02}")
        for s in range(start_s, start_s + count * step_s, step_s)
    ]


@pytest.mark.parametrize(
    ("heading", "form", "start_s", "step_s", "metres_a_row"),
    [
        ("time", "{h}:M", NOON_S, 60, None),
        ("time", "{h:02}:M", 23 * 3600, 60, None),
        ("time", "{h}hM", NOON_S, 60, None),
        ("time", "{h12}:M {half}m", 11 * 3600, 60, None),
        ("time", "13/07/2024 {h}:M", NOON_S, 60, None),
        ("time", "{h}:M Aug 13 2024", NOON_S, 60, None),
        ("date,time", "13.07.2024,{h}:M", NOON_S, 60, None),
        ("time", "{h}:M", 0, 60, 480),
        ("time (hh:mm)", "{h}:M", 0, 60, None),
        ("time", "{h}M", NOON_S, 60, None),
        ("time", "T:S", 0, 5, None),
        ("time", "T:S", 0, 60, None),
        ("time", "T:S", NOON_S // 60, 1, 8),
        ("time", "M:S", 59 * 60, 1, None),
        ("time", "M:S.0", NOON_S, 1, None),
        ("time (mm:ss)", "T:S", 0, 1, None),
        ("time", "{h}MS", NOON_S, 1, None),
        ("time (hhmmss)", "{h:02}MS", 86_340, 1, None),
        ("time", "20240713{h}MS", NOON_S, 1, None),
    ],
)
def test_a_clock_is_read_as_it_was_meant(times_s, heading, form, start_s, step_s, metres_a_row):
    assert np.diff(times_s(heading, clocks(form, start_s, step_s), metres_a_row)) == pytest.approx(step_s)


def test_a_clock_may_leave_off_its_hours_or_its_seconds(times_s):
    assert np.diff(times_s("time", ["59:58", "59:59", "1:00:00", "1:00:01"])) == pytest.approx(1)
    assert np.diff(times_s("time", ["12:54:59", "12:55", "12:55:01"])) == pytest.approx(1)


def test_many_rows_with_each_time_make_it_hours_and_minutes(times_s):
    assert np.ptp(times_s("time", clocks("{h}:M", 0, 1, 1201))) == 1200


def test_a_clock_that_could_be_either_is_refused(times_s):
    with pytest.raises(InputError, match=r"1:59 could be hours and minutes.*`time \(mm:ss\)`"):
        times_s("time", clocks("T:S", 0, 1))


@pytest.mark.parametrize("per_s", [1, 10**3, 10**6, 10**9])
def test_a_count_since_1970_may_be_in_any_unit(times_s, per_s):
    expected_s = [1_720_000_001 + at for at in range(200)]
    assert times_s("time", [per_s * each for each in expected_s]) == pytest.approx(expected_s, abs=1e-3)


@pytest.mark.parametrize(
    "row",
    [
        "45486,14:05:0{}",
        "2024-07-13 00:00:00,14:05:0{}",
        "2024-07-13,16:05:0{} CEST",
        "2024-07-13 14:05:0{0},0:0{0}",
    ],
)
def test_a_date_and_a_time_as_spreadsheets_leave_them(times_s, row):
    assert times_s("date,time", map(row.format, range(4))).tolist() == [1_720_879_500 + at for at in range(4)]


def test_a_date_may_stand_only_where_it_changes(times_s):
    time_s = times_s("date,time", ["2024-07-13,23:59:58", ",23:59:59", "2024-07-14,0:00:00", ",0:00:01"])
    assert time_s.tolist() == [1_720_915_198 + at for at in range(4)]
