import pytest

from peloton import InputError
from peloton.formats.transport.car_trips import read_trips

HEADER = "depart_s,from_lat,from_lon,to_lat,to_lon\n"


def trips_of(tmp_path, text):
    (tmp_path / "trips.csv").write_text(text)
    return read_trips(tmp_path / "trips.csv")


@pytest.mark.parametrize(
    "text",
    [
        HEADER + "-90,42.5,1.52,42.56,1.6\n",
        "Cars\n\nDeparture (min);Origin latitude;Origin longitude;TO LAT;TO LON\n-1,5;42,5;1,52;42,56;1,6\n",
        "to_lon\tto_lat\tdepart\tlat_from\tlon_from\n1.6\t42.56\t-0:01:30\t42.5\t1.52\n",
    ],
)
def test_a_trip_is_read_however_it_was_saved(tmp_path, text):
    trips = trips_of(tmp_path, text)
    assert [*trips.depart_s, *trips.start[0], *trips.end[0]] == [-90, 42.5, 1.52, 42.56, 1.6]


@pytest.mark.parametrize(
    ("row", "cause"),
    [
        ("0,42.5,,42.56,1.6", "from_lon is blank"),
        ("0,142.5,1.5,42.56,1.6", "latitude"),
        ("8:30,42.5,1.5,42.56,1.6", "unclear"),
        ("1750000000,42.5,1.5,42.56,1.6", "start of the race"),
    ],
)
def test_a_bad_trip_is_refused_with_its_line(tmp_path, row, cause):
    with pytest.raises(InputError, match=f"line 2: .*{cause}"):
        trips_of(tmp_path, HEADER + row)


def test_a_lone_typographic_minus_is_read_as_utf_8(tmp_path):
    rows = "depart_s,from_lat,from_lon,to_lat,to_lon\n" + "1800,42.55610,1.57231,42.56615,1.59843\n" * 3
    (tmp_path / "trips.csv").write_text(rows + "−90.5,42.50712,1.52218,42.53401,1.58792\n", "utf-8")
    assert read_trips(tmp_path / "trips.csv").depart_s[-1] == -90.5
