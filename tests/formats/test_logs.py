import gzip
import io
import struct
import zipfile
from datetime import UTC, datetime

import fitdecode
import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton.base.errors import InputError
from peloton.formats.tracks.any_log import read_log

START_S = datetime(2024, 7, 13, 23, 59, 58, tzinfo=UTC).timestamp()
ROWS = [(START_S + at, 45 + at / 1e4, -3.5, 1200.0 + at, 200.0 + at) for at in range(4)]
CHANNELS = ("time_s", "lat_deg", "lon_deg", "height_m", "power_w")


def each(form, stamp="%Y-%m-%dT%H:%M:%SZ"):
    return "".join(
        form.format(datetime.fromtimestamp(row[0], UTC).strftime(stamp), *row[1:], s=row[0], ms=1000 * row[0])
        for row in ROWS
    )


def fit(endian="<", compressed=False):
    """Written from the protocol: a definition of a record, and a record for each row."""

    def definition(local, fields):
        head = struct.pack(endian + "BBBHB", 0x40 + local, 0, endian == ">", 20, len(fields))
        return head + b"".join(map(bytes, fields))

    fields = [(0, 4, 0x85), (1, 4, 0x85), (2, 2, 0x84), (99, 3, 0x0D), (7, 2, 0x84), (3, 1, 2)]
    body = definition(0, [(253, 4, 0x86), *fields]) + definition(1, fields)
    for at, (time_s, lat, lon, height_m, power_w) in enumerate(ROWS):
        stamp = int(time_s) - 631_065_600
        body += bytes([0xA0 + stamp % 32]) if compressed and at else struct.pack(endian + "BI", 0, stamp)
        place = round(lat * 2**31 / 180), round(lon * 2**31 / 180), int(5 * (height_m + 500))
        body += struct.pack(endian + "iiH3xHB", *place, int(power_w), 0xFF)
    return struct.pack("<BBHI4s", 12, 16, 100, len(body), b".FIT") + body + b"\0\0"


def kmz(text):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w") as archive:
        archive.writestr("doc.kml", text)
    return packed.getvalue()


GPX_POINT = (
    '<trkpt lat="{1}" lon="{2}"><ele>{3}</ele><time>{0}</time>'
    "<extensions><power>{4}</power></extensions></trkpt>\n"
)
GPX = f"<gpx><trk><trkseg>\n{each(GPX_POINT)}</trkseg></trk></gpx>"
TCX_POINT = (
    "<Trackpoint><Time>{0}</Time><Position><LatitudeDegrees>{1}</LatitudeDegrees>"
    "<LongitudeDegrees>{2}</LongitudeDegrees></Position><AltitudeMeters>{3}</AltitudeMeters>"
    '<Extensions><x:TPX xmlns:x="x"><x:Watts>{4}</x:Watts></x:TPX></Extensions></Trackpoint>\n'
)
TCX = f"<TrainingCenterDatabase><Lap><Track>{each(TCX_POINT)}</Track></Lap></TrainingCenterDatabase>"
KML = (
    f'<kml xmlns:gx="gx"><Placemark><gx:Track>{each("<when>{0}</when>")}'
    f"{each('<gx:coord>{2} {1} {3}</gx:coord>')}"
    f'<gx:SimpleArrayData name="Power">{each("<gx:value>{4}</gx:value>")}</gx:SimpleArrayData>'
    "</gx:Track></Placemark></kml>"
)
HEADER, CELLS = "time,lat,lon,height_m,power\n", ",{1},{2},{3},{4}\n"
CSV = HEADER + each("{0}" + CELLS)
FILES = {
    "plain.fit": fit(),
    "big-endian.fit": fit(">"),
    "compressed-times.FIT.gz": gzip.compress(fit(compressed=True)),
    "plain.gpx": GPX,
    "garmin.gpx": GPX.replace("<power>", '<p:PowerInWatts xmlns:p="p">').replace(
        "</power>", "</p:PowerInWatts>"
    ),
    "undeclared-prefix.gpx": GPX.replace("power>", "gpxpx:power>"),
    "plain.tcx": TCX,
    "wide.tcx": TCX.encode("utf-16"),
    "plain.kml": KML,
    "plain.kmz": kmz(KML),
    "plain.csv": CSV,
    "german.csv": "Zeit;Lat;Lon;Höhe (m);Leistung\n"
    + each("{0}" + CELLS, "%d/%m/%Y %H:%M:%S").replace(",", ";").replace(".", ",").replace("/", "."),
    "american.csv": HEADER + each("{0}" + CELLS, "%m/%d/%Y %I:%M:%S %p"),
    "named-month.csv": HEADER + each("{0}" + CELLS, "%d %b %Y %H:%M:%S"),
    "two-columns.csv": "date," + HEADER + each("{0}" + CELLS, "%Y/%m/%d,%H:%M:%S"),
    "epoch.csv": HEADER + each("{s:.0f}" + CELLS),
    "milliseconds.txt": HEADER + each("{ms:.0f}" + CELLS),
}


def read(folder, name, content):
    (folder / name).write_bytes(content.encode() if isinstance(content, str) else content)
    return read_log(folder / name)


@pytest.mark.parametrize("name", FILES)
def test_every_format_and_spelling_gives_the_same_samples(tmp_path, name):
    log = read(tmp_path, name, FILES[name])
    np.testing.assert_allclose(np.transpose([log.samples[key] for key in CHANNELS]), ROWS, rtol=0, atol=1e-6)
    assert np.isnan(log.samples["heart_rate_bpm"]).all()


@pytest.mark.parametrize(
    ("name", "content"),
    [
        ("cut.fit", fit()[:-9]),
        ("no-length.fit", fit()[:4] + bytes(4) + fit()[8:-9]),
        ("cut.gpx", GPX[: GPX.rindex("03.0</ele>")]),
        ("zeros.gpx", GPX[: GPX.rindex("<trkpt")] + "\0" * 99),
        ("cut.tcx", TCX[: TCX.rindex("03.0</Alt")]),
        ("cut.csv", CSV[: CSV.rindex("03.0,")]),
    ],
    ids=lambda value: value if isinstance(value, str) and len(value) < 20 else "",
)
def test_a_flat_battery_loses_only_the_last_sample(tmp_path, name, content):
    log = read(tmp_path, name, content)
    assert log.samples["height_m"].tolist() == [1200, 1201, 1202]
    assert "cut off" in log.notes[0]


def test_fit_files_that_follow_one_another_are_all_read(tmp_path):
    (tmp_path / "two.fit").write_bytes(fit() + fit(">", compressed=True))
    log = read_log(tmp_path / "two.fit")
    assert log.samples["time_s"].tolist() == 2 * [row[0] for row in ROWS]
    assert not log.notes


def test_a_date_that_could_be_either_way_round_is_not_guessed(tmp_path):
    log = read(tmp_path, "ride.csv", "time,watts\n01/02/2024 10:00:00,200\n01/02/2024 10:00:01,200\n")
    assert log.samples["time_s"].tolist() == [36_000, 36_001]
    assert "left undated" in log.notes[0]


@pytest.mark.parametrize(
    ("name", "content", "message"),
    [
        ("ride.fit", "<html>Sign in</html>", "is not a FIT file"),
        ("ride.tcx", GPX, "is not TCX but <gpx>"),
        ("ride.gpx", GPX.replace(">201.0", ">lots"), "line 3: power must be a number"),
        ("ride.gpx", GPX.replace("2024-07-1", "noon "), "is not a time"),
        ("ride.gpx", "<a>" * 5000, "is not GPX"),
        ("ride.kml", '<!DOCTYPE k [<!ENTITY a "aaaa"><!ENTITY b "&a;&a;&a;">]><kml>&b;</kml>', "entities"),
        (
            "ride.kml",
            "<kml><LineString><coordinates>3,5,45,1,9</coordinates></LineString></kml>",
            "decimal points",
        ),
        ("ride.kmz", "plain text", "is not a zip"),
        ("ride.csv", "time,speed\n0,20\n1,21\n", "'speed' has no unit"),
        ("ride.csv", "time,distance\n0,0\n30,0.2\n", "'distance' has no unit"),
        ("ride.csv", "time,watts\n1.33804E+12,200\n1.33804E+12,210\n", "rounded the times"),
        ("all.csv", "time,km\n" + "3600,30\n7000,62\n" * 3, "a list of rides"),
        ("ride.doc", "x", "is not a ride"),
    ],
    ids=lambda value: value[:16],
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, name, content, message):
    with pytest.raises(InputError, match=f"{name}.*{message}"):
        read(tmp_path, name, content)


@pytest.mark.parametrize(
    "name", ["plain.fit", "plain.gpx", "plain.tcx", "plain.kml", "plain.kmz", "american.csv"]
)
@settings(derandomize=True, max_examples=60, deadline=None)
@given(st.integers(0, 1200), st.integers(0, 3), st.binary(max_size=3))
def test_a_damaged_file_gives_columns_or_a_refusal(tmp_path_factory, name, at, cut, inserted):
    content = FILES[name].encode() if isinstance(FILES[name], str) else FILES[name]
    at %= len(content)
    try:
        log = read(tmp_path_factory.getbasetemp(), name, content[:at] + inserted + content[at + cut :])
    except InputError as error:
        assert name in str(error)
    else:
        assert len({len(column) for column in log.samples.values()}) == 1


@pytest.mark.parametrize("name", ["zwift-virtual.fit", "edge500-irregular.fit", "edge1000-devfields.fit"])
def test_decoding_by_columns_equals_decoding_by_fields(shared_data, name):
    with fitdecode.FitReader(shared_data / "rides" / name, processor=None) as reader:
        records = [
            frame
            for frame in reader
            if frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == "record"
        ]
    samples = read_log(shared_data / "rides" / name).samples
    for channel, field in {
        "height_m": "altitude",
        "power_w": "power",
        "temperature_c": "temperature",
    }.items():
        expected = np.array([record.get_value(field, fallback=None) for record in records], float)
        np.testing.assert_allclose(samples[channel], expected)
