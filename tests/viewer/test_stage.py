"""The land and the streets round a course, from a raster and a map that are made here."""

from dataclasses import replace

import numpy as np
import pytest
import rasterio

from peloton import Course
from peloton.course.surroundings import Surroundings
from peloton.viewer.graphics.camera import Camera
from peloton.viewer.graphics.drawing import VERTEX, Box, Drawing
from peloton.viewer.graphics.lettering import Lettering
from peloton.viewer.race.scene.stage import Look, Stage

M_PER_DEG = 111_195
# The course runs east along the equator. A street runs north from 500 m to 700 m away, 1,112 m along.
MAP = """<osm version="0.6">
<node id="1" version="1" lat="0.0045" lon="10.01"/><node id="2" version="1" lat="0.0063" lon="10.01"/>
<node id="3" version="1" lat="0.005" lon="10.012"><tag k="place" v="village"/><tag k="name" v="Upton"/></node>
<way id="1" version="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="secondary"/></way></osm>"""
STREET = 0.01 * M_PER_DEG - 600j


@pytest.fixture(scope="module")
def stage(tmp_path_factory):
    """A ridge runs along the course, and falls by 1 in 10 to the north and 1 in 5 to the south."""
    folder = tmp_path_factory.mktemp("stage")
    (folder / "map.osm").write_text(MAP)
    (folder / "road.geojson").write_text(
        '{"type": "LineString", "coordinates": [[10, 0, 900], [10.02, 0, 900]]}'
    )
    north_m = (0.04 - 0.0005 * (np.arange(160) + 0.5)) * M_PER_DEG
    heights_m = np.tile(900 - np.maximum(0.1 * north_m, -0.2 * north_m)[:, None], 200).astype(np.float32)
    where = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.0005, 0, 9.96, 0, -0.0005, 0.04)}
    with rasterio.open(folder / "dem.tif", "w", "GTiff", 200, 160, 1, dtype="float32", **where) as file:
        file.write(heights_m, 1)
    around = Surroundings.of([folder / "dem.tif"], folder / "map.osm")
    return Stage(replace(Course.load(folder / "road.geojson"), surroundings=around))


def test_the_land_has_the_rasters_heights_and_is_lit_from_the_north_west(stage):
    north_and_south = np.array([1000 - 1500j, 1000 + 1500j])
    assert stage.land.height_m(north_and_south) == pytest.approx([750, 600], abs=3)
    sunny, shaded = stage.land.light(north_and_south)
    assert sunny > 1 > shaded


def test_the_maps_streets_and_towns_are_drawn_with_its_credit(stage):
    frame, lettering = Box(0, 0, 1000, 600), Lettering()
    camera = Camera(frame, frame.centre, STREET, 1000)
    corners = np.frombuffer(stage.scenery(lettering, 1, camera, 0, Look()).ground.packed[0], VERTEX)["point"]
    for end in (frame.centre - 100j, frame.centre + 100j):
        assert np.abs(corners - end).min() < 5
    labels = Drawing(lettering, 1)
    stage.streets.draw_names(labels, camera, [])
    assert {"Upton", "© OpenStreetMap contributors"} <= {*labels.words}
