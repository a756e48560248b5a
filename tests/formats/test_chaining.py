"""A file's pieces give one line, the same as a course and as a ride, in every format."""

import json
from datetime import UTC, datetime

import numpy as np
import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from peloton import Course, InputError, Ride

METRES_PER_DEGREE = 111_194.93
LAP_M = 6283


def placed(east_m, north_m):
    """Rows of latitude, longitude and a time that is not known."""
    east_m, north_m = np.broadcast_arrays(east_m, north_m)
    lat_deg = 45 + north_m / METRES_PER_DEGREE
    lon_deg = 5 + east_m / METRES_PER_DEGREE / np.cos(np.radians(45))
    return np.transpose([lat_deg, lon_deg, np.full(len(lat_deg), np.nan)])


def road(from_km, to_km, east_m=0.0):
    return placed(east_m, np.linspace(1000 * from_km, 1000 * to_km, round(abs(to_km - from_km) * 20) + 1))


def lap(from_turns=0.0, to_turns=1.0):
    angle = 2 * np.pi * np.linspace(from_turns, to_turns, round((to_turns - from_turns) * 120) + 1)
    return placed(1000 - 1000 * np.cos(angle), 1000 * np.sin(angle))


def timed(line, start_s=0):
    return np.column_stack([line[:, :2], 1.7e9 + start_s + 6 * np.arange(len(line))])


def stamp(time_s, template="{}"):
    return "" if np.isnan(time_s) else template.format(datetime.fromtimestamp(time_s, UTC).isoformat())


def each(lines, wrapper, point, time=""):
    return "".join(
        wrapper.format("".join(point.format(lat, lon, stamp(time_s, time)) for lat, lon, time_s in line))
        for line in lines
    )


def geojson(lines):
    features = [
        {
            "type": "Feature",
            "properties": {"coordTimes": [stamp(time_s) for time_s in line[:, 2]]},
            "geometry": {"type": "LineString", "coordinates": [[lon, lat, 200] for lat, lon, _ in line]},
        }
        for line in lines
    ]
    return json.dumps({"type": "FeatureCollection", "features": features})


def kml(lines):
    if np.isnan(lines[0][0, 2]):
        body = each(lines, "<LineString><coordinates>{}</coordinates></LineString>", "{1},{0},200 ")
    else:
        body = each(lines, "<Track>{}</Track>", "{2}<coord>{1} {0} 200</coord>", "<when>{}</when>")
    return f"<kml>{body}</kml>"


GPX = '<trkpt lat="{}" lon="{}"><ele>200</ele>{}</trkpt>', "<time>{}</time>"
TCX = (
    "<Trackpoint><LatitudeDegrees>{}</LatitudeDegrees><LongitudeDegrees>{}</LongitudeDegrees>"
    "<AltitudeMeters>200</AltitudeMeters>{}</Trackpoint>",
    "<Time>{}</Time>",
)
FORMATS = {
    "tracks.gpx": lambda lines: f"<gpx>{each(lines, '<trk><trkseg>{}</trkseg></trk>', *GPX)}</gpx>",
    "segments.gpx": lambda lines: f"<gpx><trk>{each(lines, '<trkseg>{}</trkseg>', *GPX)}</trk></gpx>",
    "a.tcx": lambda lines: (
        f"<TrainingCenterDatabase>{each(lines, '<Track>{}</Track>', *TCX)}</TrainingCenterDatabase>"
    ),
    "a.kml": kml,
    "a.geojson": geojson,
    "a.csv": lambda lines: "lat,lon,height_m,time\n" + each(lines, "{}", "{},{},200,{}\n", "{}"),
}
IN_PIECES = [name for name in FORMATS if name != "a.csv"]


def write(folder, name, lines):
    (folder / name).write_text(FORMATS[name](lines))
    return folder / name


def assert_length(path, length_m):
    assert Course.load(path).distance_m == pytest.approx(length_m, rel=0.005)
    if path.suffix != ".geojson":
        assert Ride.load(path).distance_m == pytest.approx(length_m, rel=0.005)


EVEN_PASTED = {
    "a road twice": ([road(0, 10)] * 2, 10_000),
    "a recorded road twice": ([timed(road(0, 10))] * 2, 10_000),
    "a recorded lap twice": ([timed(lap())] * 2, LAP_M),
    "two recorded laps": ([timed(lap()), timed(lap(), 726)], 2 * LAP_M),
    "three drawn laps": ([lap()] * 3, 3 * LAP_M),
    "a run-in and two laps": ([road(-4, 0), lap(), lap()], 4000 + 2 * LAP_M),
    "laps in halves": ([lap(0, 0.5), lap(0.5, 1)] * 3, 3 * LAP_M),
    "a lap and a part": ([lap(), lap(0, 0.25)], 1.25 * LAP_M),
    "out and back": ([road(0, 5), road(5, 0)], 10_000),
    "shuffled": ([road(0, 2), road(6, 8), road(2, 4), road(8, 10), road(4, 6)], 10_000),
    "one turned round": ([road(0, 3), road(7, 3), road(7, 10)], 10_000),
    "recorded and shuffled": ([timed(road(5, 10), 606), timed(road(0, 5))], 10_000),
    "a road three times": ([road(0, 10)] * 3, 10_000),
    "halves swapped": ([road(5, 10), road(0, 5)], 10_000),
    "laps that stop a step short": ([lap()[:-1]] * 4, 4 * LAP_M - 52),
    "recorded laps in halves": (
        [timed(lap(at % 1, at % 1 + 0.5), 732 * at) for at in (0, 0.5, 1, 1.5)],
        2 * LAP_M,
    ),
    "a stray point halfway": ([road(0, 5), road(0, 0, 9000), road(5, 10)], 10_000),
    "a stray line": ([road(0, 10), road(0, 1, 9000)], 10_000),
    "a stray point": ([road(0, 10), road(0, 0, 9000)], 10_000),
    "a recorded stray point": ([timed(road(0, 0, 9000), -6), timed(road(0, 10))], 10_000),
}
ONLY_IN_PIECES = {
    "a lap twice": ([lap()] * 2, LAP_M),
    "a lap and its rounded copy": ([lap(), lap().round(5)], LAP_M),
    "a copy in another time zone": ([timed(road(0, 10)), timed(road(0, 10), 3600)], 10_000),
    "each timed from the start": ([timed(road(km, km + 2)) for km in (0, 6, 2, 8, 4)], 10_000),
    "a thinned copy": ([lap()[::2], lap()], LAP_M),
    "a lap and its copy backward": ([lap(), lap()[::-1]], LAP_M),
    "a lap in halves, twice": ([lap(0, 0.5), lap(0.5, 1)] * 2, LAP_M),
    "the whole and its parts": ([lap(), lap(0, 0.5), lap(0.5, 1)], LAP_M),
    "a climb picked out": ([road(3, 9), road(0, 10)], 10_000),
    "one piece twice": ([road(0, 3), road(3, 6), road(3, 6), road(6, 10)], 10_000),
    "pieces that overlap": ([road(0, 6), road(5, 10)], 10_000),
    "short and shuffled": ([road(0, 0.3), road(0.6, 0.9), road(0.3, 0.6), road(0.9, 1.2)], 1200),
    "a stray between": ([road(0, 5), road(0, 2, 9000), road(5, 10)], 10_000),
    "a stray first": ([road(20, 23), road(0, 10)], 10_000),
    "a short side road": ([road(0, 5), road(5, 10), placed([0, 200], 5000)], 10_000),
}


@pytest.mark.parametrize("name", FORMATS)
@pytest.mark.parametrize("case", EVEN_PASTED)
def test_ride_and_course_find_the_one_line(tmp_path, name, case):
    lines, length_m = EVEN_PASTED[case]
    assert_length(write(tmp_path, name, lines), length_m)


@pytest.mark.parametrize("name", IN_PIECES)
@pytest.mark.parametrize("case", ONLY_IN_PIECES)
def test_copies_and_strays_are_left_out_with_a_note(tmp_path, name, case):
    lines, length_m = ONLY_IN_PIECES[case]
    assert_length(path := write(tmp_path, name, lines), length_m)
    assert Course.load(path).notes


@pytest.mark.parametrize("name", IN_PIECES)
@pytest.mark.parametrize(
    ("lines", "cause"),
    [
        ([road(0, 10), road(0, 9, 20_000)], "10.0 and 9.0 km that do not meet"),
        ([road(0, 5), road(5, 10), placed(np.arange(0, 3001, 50), 5000)], "that fork"),
    ],
    ids=["apart", "fork"],
)
def test_an_unclear_line_is_refused(tmp_path, name, lines, cause):
    with pytest.raises(InputError, match=f"{name}: .*{cause}"):
        Course.load(write(tmp_path, name, lines))


@pytest.mark.parametrize("name", ["segments.gpx", "a.csv"])
def test_a_hole_in_one_track_is_crossed(tmp_path, name):
    assert_length(write(tmp_path, name, [road(0, 4), road(6, 10)]), 10_000)


def test_laps_keep_a_long_straight_that_has_no_points(tmp_path):
    assert_length(write(tmp_path, "a.csv", [lap(0, 0.5)] * 3 + [lap()[:1]]), 3 * (LAP_M / 2 + 2000))


def test_samples_stored_newest_first_run_forward(tmp_path):
    course = Course.load(write(tmp_path, "a.csv", [timed(road(0, 10))[::-1]]))
    assert course.samples()["lat"].is_monotonic_increasing


def test_a_shuffled_lap_starts_where_the_file_does(tmp_path):
    lines = [lap(0, 0.25), lap(0.5, 0.75), lap(0.75, 1)[::-1], lap(0.25, 0.5)]
    samples = Course.load(write(tmp_path, "tracks.gpx", lines)).samples()
    assert samples["lat"].iloc[0] == pytest.approx(45, abs=1e-4)
    assert samples["lat"].iloc[150] > 45.008


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.sets(st.integers(1, 49), max_size=12), st.randoms(use_true_random=False))
def test_any_cutting_and_shuffling_gives_the_road_back(tmp_path_factory, cuts, random):
    lines = np.split(road(0, 10), [4 * cut for cut in sorted(cuts)])
    lines = [line[:: random.choice([1, -1])] for line in random.sample(lines, len(lines))]
    assert_length(write(tmp_path_factory.getbasetemp(), "tracks.gpx", lines), 10_000)


def test_a_garmin_route_follows_its_road_points(tmp_path):
    route = "".join(
        f'<rtept lat="{part[0, 0]}" lon="{part[0, 1]}"><ele>9</ele><extensions><x:RoutePointExtension>'
        + each([part[1:]], "{}", '<x:rpt lat="{}" lon="{}"/>')
        + "</x:RoutePointExtension></extensions></rtept>"
        for part in np.split(lap(), [60, 120])
    )
    (tmp_path / "a.gpx").write_text(f'<gpx xmlns:x="x"><rte>{route}</rte></gpx>')
    assert_length(tmp_path / "a.gpx", LAP_M)


RING = each([lap()], "<LinearRing><coordinates>{}</coordinates></LinearRing>", "{1},{0},200 ")
POLYGON = f"<Polygon><outerBoundaryIs>{RING}</outerBoundaryIs></Polygon>"


@pytest.mark.parametrize(
    ("content", "length_m"),
    [
        (f"<kml>{RING}</kml>", LAP_M),
        (f"<kml>{POLYGON}</kml>", LAP_M),
        (kml([road(0, 2)]).replace("<kml>", f"<kml>{POLYGON}"), 2000),
    ],
    ids=["ring", "polygon", "a line beside an area"],
)
def test_a_ring_is_a_lap(tmp_path, content, length_m):
    (tmp_path / "a.kml").write_text(content)
    assert_length(tmp_path / "a.kml", length_m)


@pytest.mark.parametrize("line", [road(0, 2), timed(road(0, 2))], ids=["line", "track"])
@pytest.mark.parametrize("mode", ["relativeToGround", "relativeToSeaFloor", "clampToGround"])
def test_heights_above_the_ground_are_not_the_roads(tmp_path, line, mode):
    content = kml([line]).replace("</LineString>", "{}</LineString>").replace("</Track>", "{}</Track>")
    (tmp_path / "a.kml").write_text(content.format(f"<altitudeMode>{mode}</altitudeMode>"))
    with pytest.raises(InputError, match="has no heights"):
        Course.load(tmp_path / "a.kml")


def test_the_run_after_a_ride_is_no_part_of_its_line(tmp_path):
    tracks = (
        each([line], f"<trk><type>{sport}</type><trkseg>{{}}</trkseg></trk>", *GPX)
        for sport, line in (("cycling", timed(road(0, 10))), ("running", timed(road(10, 13), 1206)))
    )
    (tmp_path / "a.gpx").write_text(f"<gpx>{''.join(tracks)}</gpx>")
    assert_length(tmp_path / "a.gpx", 10_000)
