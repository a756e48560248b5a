"""The land and the streets round a course, made up, or from a raster and a map that are made here."""

from dataclasses import replace

import numpy as np
import pytest
import rasterio

from peloton import Course
from peloton.course.surroundings import Surroundings
from peloton.viewer.graphics.drawing import Box
from peloton.viewer.graphics.perspective import Perspective, places
from peloton.viewer.race.render.meshes import Finish
from peloton.viewer.race.scene.stage import FINEST_M, Stage

M_PER_DEG = 111_195
# The course runs east along the equator. A street runs north from 500 m to 700 m away, 1,112 m along.
MAP = """<osm version="0.6">
<node id="1" version="1" lat="0.0045" lon="10.01"/><node id="2" version="1" lat="0.0063" lon="10.01"/>
<node id="3" version="1" lat="0.005" lon="10.012"><tag k="place" v="village"/><tag k="name" v="Upton"/></node>
<way id="1" version="1"><nd ref="1"/><nd ref="2"/><tag k="highway" v="secondary"/></way></osm>"""
STREET = 0.01 * M_PER_DEG + 600j


def stage_of(course):
    return Stage(course, np.ones(len(course.grid.distance_m), complex))


def triangles(stage, target, width_m, *finishes):
    """What is drawn of the ground round a place that is seen from above, as [triangle, corner, xyz]."""
    view = Perspective(Box(0, 0, 1000, 1000), target, 0, np.pi / 2, width_m, width_m)
    meshes = [mesh for mesh in stage.in_view(view, 1.2, FINEST_M, np.inf) if mesh.finish in finishes]
    nears = [(mesh.vertices["near"], mesh.origin) for mesh in meshes]
    return np.concatenate(
        [places(near["ground"], near["height_m"]) + origin for near, origin in nears]
    ).reshape(-1, 3, 3)


def tops_m(corners, spots):
    """The height of the highest triangle over each spot, by casting a ray at every one."""
    flat = corners[..., 0] + 1j * corners[..., 1] - (spots[:, 0] + 1j * spots[:, 1])[:, None, None]
    areas = (np.roll(flat, -1, axis=2).conj() * np.roll(flat, -2, axis=2)).imag
    over = (areas >= 0).all(axis=2) & (areas.sum(axis=2) > 1e-6)
    return np.where(
        over, (areas * corners[..., 2]).sum(axis=2) / np.where(over, areas.sum(axis=2), 1), -np.inf
    ).max(axis=1)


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
    return stage_of(replace(Course.load(folder / "road.geojson"), surroundings=around))


def test_the_land_has_the_rasters_heights(stage):
    assert stage.land.height_m(np.array([1000 + 1500j, 1000 - 1500j])) == pytest.approx([750, 600], abs=3)


def test_the_maps_streets_lie_on_the_land_and_its_towns_are_known(stage):
    spots = places(STREET + np.array([-80j, 80j, 30]), 840)
    streets_m = tops_m(triangles(stage, spots[0], 300, Finish.DECAL), spots)
    assert streets_m[:2] == pytest.approx([848, 832], abs=3)
    assert stage.streets.town_names == ["Upton"]
    assert stage.towns[0] == pytest.approx([0.012 * M_PER_DEG, 0.005 * M_PER_DEG, 844], abs=6)


@pytest.mark.parametrize("width_m", [60, 500])
@pytest.mark.parametrize("name", ["mountain", "circuit"])
def test_the_road_is_drawn_under_the_wheels_and_the_land_meets_it_from_below(name, width_m):
    stage = stage_of(Course.load(name))
    line = stage.line
    hairpin_m = line.distance_m[np.abs(line.bend_pm).argmax()]
    for along_m in (hairpin_m, *np.random.default_rng(1).uniform(0, line.length_m, 3)):
        spots = line.place(
            along_m + np.linspace(-20, 20, 41),
            0.8 * line.half_width_m[line.index(along_m)] * np.cos(np.arange(41)),
        )
        road_m, land_m = (
            tops_m(triangles(stage, spots[20], width_m, *finishes), spots)
            for finishes in ([Finish.ROAD], [Finish.GROUND, Finish.FIELDS])
        )
        assert road_m == pytest.approx(spots[:, 2], abs=0.002 * width_m)
        assert (land_m < road_m).all()
        assert (road_m - land_m).max() < width_m / 40


def test_made_up_land_is_as_hilly_as_its_road():
    spreads_m = []
    for name in ("flat", "mountain"):
        stage = stage_of(Course.load(name))
        around = stage.line.at(0.97 * stage.line.length_m)[0] + 4000 * np.exp(1j * np.arange(60))
        spreads_m.append(np.ptp(stage.land.height_m(around)))
    assert spreads_m[0] < 60 and spreads_m[1] > 800


def test_laps_that_a_device_drew_apart_become_one_road(tmp_path):
    turns_rad = np.linspace(0, 6 * np.pi, 900)
    ring = (500 + 0.3 * turns_rad) * np.exp(1j * turns_rad) / M_PER_DEG
    corners = np.column_stack([10 + ring.real, ring.imag, 100 + 0.4 * turns_rad]).tolist()
    (tmp_path / "laps.geojson").write_text(f'{{"type": "LineString", "coordinates": {corners}}}')
    stage = stage_of(Course.load(tmp_path / "laps.geojson"))
    spots = stage.line.place(1000 + np.arange(10))
    assert tops_m(triangles(stage, spots[0], 60, Finish.ROAD), spots) == pytest.approx(spots[:, 2], abs=0.1)


def test_the_upper_leg_of_a_narrow_hairpin_does_not_roof_the_lower(tmp_path):
    along_m = np.arange(-400, 401, 10.0)
    ground = (400 - np.abs(along_m) + 0.07j * along_m) / M_PER_DEG
    corners = np.column_stack([10 + ground.real, ground.imag, 900 + 0.09 * along_m]).tolist()
    (tmp_path / "hairpin.geojson").write_text(f'{{"type": "LineString", "coordinates": {corners}}}')
    stage = stage_of(Course.load(tmp_path / "hairpin.geojson"))
    line = stage.line
    apex_m = line.distance_m[np.abs(line.bend_pm).argmax()]
    spots = line.place(apex_m + np.linspace(-40, 40, 81), 2 * np.cos(np.arange(81)))
    drawn = triangles(stage, spots[40], 120, Finish.ROAD, Finish.GROUND, Finish.FIELDS)
    assert tops_m(drawn, spots) == pytest.approx(spots[:, 2], abs=0.2)
