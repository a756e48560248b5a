import json

import pytest
from PIL import Image

from peloton.formats.tracks.geojson import read_geojson
from peloton.formats.tracks.gpx import read_gpx


@pytest.fixture
def command(peloton_command, land):
    """Beside `town.osm` and `ground.tif`."""
    land.raster(lambda east_m, north_m: 100 + 0.05 * east_m)
    land.map(
        ([(0, 0), (2000, 0), (2100, 0)], {"name": "High &lt;b&gt; $treet$"}),
        ([(2000, 0), (2000, 1000), (2000, 2000)], {"name": "Mill Lane"}),
        ([(0, 0), (2000, 2000)], {"highway": "track"}),
        places=[
            ((0, 0), {"place": "town", "name": "Aval"}),
            ((2000, 2000), {"place": "town", "name": "Amont"}),
        ],
    )
    return peloton_command


def test_route_prints_directions_and_writes_every_format(command, tmp_path):
    code, output, _ = command(
        "route town.osm --from aval --to amont --dem ground.tif -o a.gpx -o a.geojson -o a.png"
    )
    assert code == 0
    assert output.startswith("Aval to Amont by bike: 4.0 km in ")
    assert "2.00  Turn left onto Mill Lane" in output
    for track in (read_gpx(tmp_path / "a.gpx"), read_geojson(tmp_path / "a.geojson")):
        assert track.height_m[[0, -1]] == pytest.approx([100, 200], abs=8)
        assert track.waypoints[0].name == "Head east on High <b> $treet$"
    assert Image.open(tmp_path / "a.png").width > 1000


def test_a_route_without_heights_exports_none(command, tmp_path):
    code, output, _ = command(
        "route town.osm --from Aval --to Amont --mode gravel --shortest --json -o a.geojson"
    )
    facts = json.loads(output)
    assert (code, facts["ascent_m"], facts["points"][0]) == (0, None, [45, 3])
    assert facts["distance_m"] == pytest.approx(2828, abs=2)
    assert json.loads((tmp_path / "a.geojson").read_text())["features"][0]["geometry"]["coordinates"][0] == [
        3,
        45,
    ]


def test_no_route_exits_1_with_an_offer_and_writes_nothing(command, tmp_path):
    code, output, errors = command(
        "route town.osm --from Aval --to Amont --close 'mill lane' --json -o a.gpx"
    )
    facts = json.loads(output)
    assert (code, facts["distance_m"], facts["offer"]["mode"]) == (1, None, "bike+gravel")
    assert "no route by bike from Aval to Amont" in errors
    assert not (tmp_path / "a.gpx").exists()


@pytest.mark.parametrize(
    ("line", "message"),
    [
        ("route town.osm --from Aval --to Atlantis", "Atlantis"),
        ("route town.osm --from Aval --to Amont --mode boat", "'boat' is no mode"),
        ("route town.osm --from Aval --to Amont --flattest", "needs heights"),
        ("route town.osm --from Aval --to Amont -o a.doc", "ends in"),
        ("route lost.osm --from Aval --to Amont", "lost.osm: cannot be read"),
        ("course info 'Aval > Amont' --map town.osm --dem town.osm", "neither a GeoTIFF"),
        ("course build a.png --length-km 9 -o a.course", "needs all of"),
        ("course recon flat --wind 99@0", "from 0 to 40"),
    ],
)
def test_bad_input_exits_2(command, line, message):
    code, output, errors = command(line)
    assert (code, output) == (2, "")
    assert message in errors


def test_a_course_from_towns_is_saved_drawn_and_reconnoitred(command, tmp_path):
    around = "--map town.osm --dem ground.tif"
    assert command(f"course build 'Aval > Amont' {around} -o a.course")[1].startswith(
        "Wrote Aval – Amont, 4.0 km"
    )
    assert command(f"course plot a.course {around} -o a.svg")[0] == 0
    assert all(part in (tmp_path / "a.svg").read_text("utf-8") for part in ("<image", "OpenStreetMap"))
    code, output, _ = command("course recon a.course --wind 9@270 -o notes.gpx")
    assert code == 0
    assert "Crosswind from the left for 2.0 km" in output
    assert {"Recon climb", "Recon crosswind", "Recon finale"} <= {
        one.kind for one in read_gpx(tmp_path / "notes.gpx").waypoints
    }
    assert json.loads(command("course info notes.gpx --json")[1])["notes"] == []


def test_places_that_begin_with_a_minus_sign_are_no_option(command):
    code, _, error = command("course info '-45.0,3.0 > Amont' --map town.osm --dem ground.tif")
    assert code == 2 and "from any road" in error
