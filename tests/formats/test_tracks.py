import gzip
import json
from xml.etree import ElementTree

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton.base.errors import InputError
from peloton.formats.common.files import read_bytes
from peloton.formats.tracks.geojson import read_geojson
from peloton.formats.tracks.gpx import read_gpx, write_gpx
from peloton.formats.tracks.profile_csv import read_profile
from peloton.formats.tracks.track import Track, Waypoint

READERS = {"gpx": read_gpx, "geojson": read_geojson, "csv": read_profile}
POINTS = [(45.0, 3.5, 1200.5), (45.001, 3.5, 1210.0), (45.002, 3.501, 1215.0)]
LINE = [[lon, lat, height] for lat, lon, height in POINTS]


def points(tag, rows=POINTS):
    return "\n".join(
        f'<{tag} lat="{lat}" lon="{lon}"><ele>{height}</ele></{tag}>' for lat, lon, height in rows
    )


def trk(rows=POINTS):
    return f"<trk><trkseg>{points('trkpt', rows)}</trkseg></trk>"


GPX = f'<?xml version="1.0"?>\n<gpx xmlns="http://www.topografix.com/GPX/1/0">{trk()}</gpx>'
GEOJSON = json.dumps({"type": "Feature", "geometry": {"type": "LineString", "coordinates": LINE}})
CSV = "Latitude,Longitude,Altitude (m)\n" + "".join(f"{lat},{lon},{height}\n" for lat, lon, height in POINTS)


def read(folder, kind, content):
    path = folder / f"stage.{kind}"
    path.write_bytes(content.encode() if isinstance(content, str) else content)
    return READERS[kind](path)


@pytest.mark.parametrize(
    ("kind", "content"),
    [
        ("gpx", GPX),
        ("gpx", "\ufeff\n  " + GPX),
        ("gpx", GPX.encode("utf-16")),
        ("gpx", gzip.compress(GPX.encode())),
        ("gpx", GPX.replace("<ele>", "<time>2024-07-13T12:00:00Z</time><ele>")),
        ("gpx", f"<gpx><rte>{points('rtept')}</rte></gpx>"),
        ("gpx", f"<gpx><rte>{points('rtept', POINTS[::2])}</rte>{trk()}</gpx>"),
        ("gpx", f"<gpx>{trk(POINTS[:1])}{trk(POINTS[1:])}</gpx>"),
        ("gpx", f"<gpx>{trk([(50, 3, 0), (50.001, 3, 0)])}{trk()}</gpx>"),
        ("geojson", GEOJSON),
        ("geojson", json.dumps({"type": "MultiLineString", "coordinates": [LINE[:1], LINE[1:]]})),
        ("csv", CSV),
        ("csv", CSV.replace(",", ";").replace(".", ",") + "0;0;0\n;;3\n"),
    ],
    ids=lambda value: value if value in READERS else "",
)
def test_every_form_of_a_track_gives_its_points(tmp_path, kind, content):
    track = read(tmp_path, kind, content)
    np.testing.assert_array_equal(np.transpose([track.lat_deg, track.lon_deg, track.height_m]), POINTS)


@pytest.mark.parametrize(
    "text",
    [
        "distance_km,height_m\n0,1200\n1.609344,1219.2\n",
        "Queen stage, day 4\n\nHöhe [m]\tKM\n1 200\t0\n\n1.219,2\t1,609344\n",
        'Distance (mi),Elevation (ft)\n0,"3,937.008"\n1,"4,000"\nTotal,63\n',
        "Distance,Altitude\nkm,m\n0,1200\n1.609344,1219.2\n",
        "distance in metres|elevation in metres\n0 m|1200 m\n1609.344 m|1219.2 m\n",
        "distance,elevation\n0,1200\n1609.344,1219.2\n",
    ],
)
def test_every_spelling_of_a_profile_gives_metres(tmp_path, text):
    track = read(tmp_path, "csv", text)
    np.testing.assert_allclose([track.distance_m, track.height_m], [[0, 1609.344], [1200, 1219.2]])


@pytest.mark.parametrize(
    ("kind", "content", "message"),
    [
        ("gpx", " \n", "is empty"),
        ("gpx", GPX[:-30], "line 4: is cut off"),
        ("gpx", gzip.compress(GPX.encode())[:-20], "gzip file is cut off"),
        ("gpx", "<!DOCTYPE html><html><body>Sign in</body></html>", "is not GPX but <html>"),
        ("gpx", "<gpx/>", "holds no track"),
        ("gpx", "\n" + GPX.replace("45.001", "145.2"), "line 4: latitude 145.2 is outside"),
        ("gpx", GPX.replace("1210.0", "high"), "line 3: ele must be a number"),
        ("gpx", '<!DOCTYPE gpx [<!ENTITY a "b">]><gpx><name>&a;</name></gpx>', "entities"),
        ("gpx", "<gpx>" * 5000, "is not GPX"),
        ("gpx", gzip.compress(b"<gpx>" + b"<a/>" * 4_000_000, 1), "over 4,000,000 XML tags"),
        ("geojson", gzip.compress(b"[" + b"[]," * 2_000_000, 1), "over 4,000,000 values"),
        ("geojson", GEOJSON[:-9], "line 1: is cut off"),
        ("geojson", '{"type": "Polygon"}', "holds no LineString"),
        ("geojson", GEOJSON.replace("45.001", "5700000"), "point 2: latitude"),
        ("geojson", GEOJSON.replace("45.001", "{}"), "point 2: must be"),
        ("geojson", "[" * 30 + "]" * 30, "nested"),
        ("geojson", "[" * 100_000, "nested|cut off"),
        ("csv", b"\x89PNG\r\n\x1a\n\0\0\0\r", "not a text file"),
        ("csv", "0,100\n1,120\n", "needs a header"),
        ("csv", "distance,elevation\n0,0\n20,300\n", "'distance' has no unit"),
        ("csv", "miles,elevation\n0,0\n20,300\n", "'elevation' has no unit"),
        ("csv", "Distance (yd),height_m\n0,0\n20,3\n", "unit of .* is unknown"),
        ("csv", "km,height_m\n0,0\n2,3\n1,4\n", "line 4: km goes backwards"),
        ("csv", "km;height_m\n0;900\n2;1.234\n", "line 3: height_m 1.234 could be"),
    ],
    ids=lambda value: value[:20] if isinstance(value, str) else "bytes",
)
def test_a_faulty_file_is_refused_with_its_cause(tmp_path, kind, content, message):
    with pytest.raises(InputError, match=f"stage.{kind}.*({message})"):
        read(tmp_path, kind, content)


def test_gzip_is_unpacked_only_up_to_the_limit(tmp_path):
    (tmp_path / "big.gz").write_bytes(gzip.compress(bytes(3_000_000)))
    with pytest.raises(InputError, match="over 1 MB"):
        read_bytes(tmp_path / "big.gz", 1_000_000)


def test_names_stay_text_in_gpx(tmp_path):
    name = "<b>Fish & Chips</b>"
    lat_deg, lon_deg, height_m = np.transpose(POINTS)
    write_gpx(
        tmp_path / "out.gpx",
        Track(height_m, lat_deg, lon_deg, name=name, waypoints=(Waypoint(name, "", 45, 3),)),
    )
    names = ElementTree.parse(tmp_path / "out.gpx").iterfind(".//{http://www.topografix.com/GPX/1/1}name")
    assert [element.text for element in names] == [name, name]


@pytest.mark.parametrize(
    ("kind", "text"), [("gpx", GPX), ("geojson", GEOJSON), ("csv", CSV)], ids=list(READERS)
)
@settings(derandomize=True, max_examples=100, deadline=None)
@given(st.integers(0, 250), st.integers(0, 12), st.text('<>/"[]{},;:.-e9 \n\0', max_size=3))
def test_a_damaged_file_gives_places_on_earth_or_a_refusal(tmp_path_factory, kind, text, at, cut, inserted):
    at %= len(text)
    try:
        track = read(tmp_path_factory.getbasetemp(), kind, text[:at] + inserted + text[at + cut :])
    except InputError as error:
        assert f"stage.{kind}" in str(error)
    else:
        assert len(track.height_m) == len(track.lat_deg)
        assert np.abs(track.lat_deg).max() <= 90
