import math
from datetime import UTC, datetime
from functools import reduce

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton.formats.tracks.nmea import FixReader, backdated, read_nmea


def sentences(*bodies):
    return "".join(f"${body}*{reduce(int.__xor__, body.encode()):02X}\r\n" for body in bodies).encode()


def fixes(*pieces):
    reader = FixReader()
    return [*(fix for piece in pieces for fix in reader.feed(piece)), *reader.flush()]


NIGHT = sentences(
    "GNGGA,235958.00,4807.038,S,01131.000,W,1,08,0.9,545.4,M,46.9,M,,",
    "GNVTG,054.7,T,034.4,M,005.5,N,010.2,K",
    "GLGLL,4807.040,S,01131.000,W,235959.00,A,A",
    "GPGGA,000000.00,4807.042,S,01131.000,W,6,00,,,M,,M,,",
    "GPRMC,000000.00,V,4807.042,S,01131.000,W,,,060180,,,N",
    "GARMC,000001.00,A,4807.044,S,01131.000,W,10.0,180.0,010125,,,A",
)


def test_sentences_of_any_talker_make_one_fix_a_moment_across_midnight():
    first, second, lost, last = backdated(fixes(NIGHT))
    new_year_s = datetime(2025, 1, 1, tzinfo=UTC).timestamp()
    assert [fix.time_s - new_year_s for fix in (first, second, lost, last)] == [-2, -1, 0, 1]
    assert (first.lat_deg, first.lon_deg, first.height_m) == pytest.approx((-48.1173, -11.516667, 545.4))
    assert (first.speed_mps, first.satellites) == (pytest.approx(10.2 / 3.6), 8)
    assert (second.lost, lost.lost, last.heading_rad) == (False, True, math.pi)


def test_a_sentence_with_a_wrong_or_missing_checksum_is_dropped():
    damaged = NIGHT.replace(b"4807.040", b"4907.040") + b"$GPGLL,4807.050,S,01131.000,W,000002.00,A,A\r\n"
    assert [round(fix.lat_deg) for fix in fixes(damaged) if not fix.lost] == [-48, -48]


@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, len(NIGHT)), st.integers(1, 90), st.binary(max_size=20))
def test_pieces_of_any_size_give_the_same_fixes_and_noise_gives_no_false_one(at, size, noise):
    clean = fixes(NIGHT)
    assert repr(fixes(*(NIGHT[start : start + size] for start in range(0, len(NIGHT), size)))) == repr(clean)
    places = {fix.lat_deg for fix in fixes(NIGHT[:at], noise, NIGHT[at:]) if not fix.lost}
    assert len(places) >= 2 and places <= {fix.lat_deg for fix in clean}


def test_a_live_moment_is_given_with_its_last_sentence():
    reader, given = FixReader(), []
    for second in range(3):
        for body in (
            f"GPGGA,12000{second},4807.038,N,01131.000,E,1,08,0.9,545.4,M,46.9,M,,",
            f"GPRMC,12000{second},A,4807.038,N,01131.000,E,10.0,180.0,010125,,,A",
        ):
            given.append([*reader.feed(sentences(body)), *reader.promptly()])
    assert list(map(len, given)) == [0, 0, 1, 1, 0, 1] and not list(reader.flush())
    assert (given[-1][0].height_m, given[-1][0].heading_rad) == (545.4, math.pi)


def gga(clock, quality=1):
    return f"GPGGA,{clock},4807.038,N,01131.000,E,{quality},08,0.9,545.4,M,46.9,M,,"


def rmc(clock, day):
    return f"GPRMC,{clock},A,4807.038,N,01131.000,E,10.0,180.0,{day},,,A"


BEFORE, AFTER = gga("235959"), gga("000001")


@pytest.mark.parametrize(
    "bodies",
    [
        (BEFORE, AFTER, "GPZDA,000002,02,06,2024,00,00"),
        (BEFORE, "GPZDA,000000,02,06,2024,00,00", AFTER),
        ("GPZDA,235958,01,06,2024,00,00", BEFORE, AFTER),
        (BEFORE, AFTER, "GPZDA,,02,06,24,,"),
        (BEFORE, gga("120000", 0), rmc("000001", "020624")),
        (gga("235950", 0), "GPZDA,235951,22,08,1999,00,00", BEFORE, rmc("000001", "020624")),
        (rmc("235959", "060180"), rmc("000001", "020624")),
        (rmc("235959", "161004"), rmc("000001", "171004")),
        (rmc("235959", "010624"), rmc("000001", "171004")),
        (BEFORE, AFTER, "GPZDA,000002,17,10,2004,00,00"),
    ],
)
def test_a_date_counts_wherever_it_comes_and_a_rollover_of_weeks_is_undone(tmp_path, bodies):
    (tmp_path / "log.nmea").write_bytes(sentences(*bodies))
    midnight_s = datetime(2024, 6, 2, tzinfo=UTC).timestamp()
    assert (read_nmea(tmp_path / "log.nmea").samples["time_s"] - midnight_s).tolist() == [-1, 1]


def test_an_old_log_keeps_its_date():
    (fix,) = fixes(sentences(rmc("120000", "180710")))
    assert fix.time_s == datetime(2010, 7, 18, 12, tzinfo=UTC).timestamp()
