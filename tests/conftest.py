import math
import shlex
import sys
from functools import reduce
from pathlib import Path

import numpy as np
import pytest

from peloton.base.geometry import along_m
from peloton.cli.main import main

DATA = Path(__file__).parents[2] / "shared" / "data"


def pytest_make_parametrize_id(val, argname):
    """A file's bytes make a poor name, and gzip's hold the time, on which two workers would disagree."""
    return argname if isinstance(val, bytes) else None


@pytest.fixture(scope="session")
def shared_data():
    """The folder of real stages, rides and maps, which is not part of the project."""
    if not DATA.is_dir():
        pytest.skip("the real stages, rides and maps are not here")
    return DATA


@pytest.fixture(scope="session", autouse=True)
def _own_ride_cache(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr("peloton.ride.cache.FOLDER", tmp_path_factory.mktemp("rides"))
        yield


@pytest.fixture
def peloton_command(monkeypatch, capsys, tmp_path):
    """Run `peloton ...` in an empty folder, for its exit code, output and errors."""
    monkeypatch.chdir(tmp_path)

    def run(line):
        monkeypatch.setattr(sys, "argv", ["peloton", *shlex.split(line)])
        with pytest.raises(SystemExit) as stop:
            main()
        return stop.value.code, *capsys.readouterr()

    return run


class Land:
    """Writes small maps and rasters. Points are metres east and north of 45°N 3°E."""

    def __init__(self, folder):
        self.folder = folder

    @staticmethod
    def at(east_m, north_m):
        return 45 + north_m / 111_194.93, 3 + east_m / 111_194.93 / math.cos(math.radians(45))

    def map(self, *ways, places=(), restrictions=(), name="town.osm"):
        """A way is its points and its tags, and has ids from 1. Ways meet where they share a point.

        A place is its point and tags. A restriction is the way from, the point, the way to, and tags.
        """
        ids = {}

        def tagged(tags):
            return "".join(f'<tag k="{key}" v="{value}"/>' for key, value in tags.items())

        def node(number, point, tags):
            lat_deg, lon_deg = self.at(*point)
            return f'<node id="{number}" lat="{lat_deg:.7f}" lon="{lon_deg:.7f}">{tagged(tags)}</node>'

        lines = [
            f'<way id="{number}">'
            + "".join(f'<nd ref="{ids.setdefault(point, len(ids) + 1)}"/>' for point in points)
            + f"{tagged({'highway': 'secondary', **tags})}</way>"
            for number, (points, tags) in enumerate(ways, 1)
        ]
        lines += [
            f'<relation id="{number}"><member type="way" ref="{before}" role="from"/>'
            f'<member type="node" ref="{ids[point]}" role="via"/><member type="way" ref="{after}" role="to"/>'
            f"{tagged({'type': 'restriction', **tags})}</relation>"
            for number, (before, point, after, tags) in enumerate(restrictions, 1)
        ]
        nodes = [node(number, point, {}) for point, number in ids.items()]
        nodes += [node(number, *place) for number, place in enumerate(places, len(ids) + 1)]
        path = self.folder / name
        path.write_text("\n".join(['<osm version="0.6">', *nodes, *lines, "</osm>"]), encoding="utf-8")
        return path

    def raster(self, height_m, name="ground.tif"):
        """A GeoTIFF in 20 m cells from -1 to 5 km each way, of a function of east and north."""
        import rasterio

        top_deg, left_deg = self.at(-1000, 5000)
        down_deg, across_deg = np.subtract(self.at(20, 20), self.at(0, 0))
        east_m, north_m = np.meshgrid(np.arange(-990, 5000, 20), np.arange(4990, -1000, -20))
        shape = {"width": 300, "height": 300, "count": 1, "dtype": "float32", "crs": "EPSG:4326"}
        corner = rasterio.Affine(across_deg, 0, left_deg, 0, -down_deg, top_deg)
        with rasterio.open(self.folder / name, "w", transform=corner, **shape) as file:
            file.write(np.broadcast_to(height_m(east_m, north_m), east_m.shape).astype("float32"), 1)
        return self.folder / name


@pytest.fixture
def land(tmp_path, tmp_path_factory, monkeypatch):
    """Maps that a test opens are cached apart from the user's."""
    monkeypatch.setattr("peloton.maps.cache.CACHE", tmp_path_factory.mktemp("maps"))
    return Land(tmp_path)


@pytest.fixture(scope="session")
def nmea_drive():
    """Drives along points of latitude and longitude at 12 m/s, for the true positions and a line a second."""

    def drive(points, *, noise_m=4.0, lost=(), kind="RMC"):
        along = along_m(*np.transpose(points))
        at_m = np.append(np.arange(0, along[-1], 12), along[-1])
        true = np.column_stack([np.interp(at_m, along, axis) for axis in np.transpose(points)])
        degree_m = 111_195 * np.array([1, math.cos(math.radians(true[0, 0]))])
        seen = true + np.random.default_rng(1).normal(0, noise_m, true.shape) / degree_m
        north_m, east_m = (np.gradient(true, axis=0) * degree_m).T
        lines = []
        for second, heading_deg in enumerate(np.degrees(np.arctan2(east_m, north_m)) % 360):
            lat, lon = (f"{int(deg):02}{deg % 1 * 60:08.5f}" for deg in seen[second])
            told = {"RMC": f"A,{lat},N,0{lon},E,23.33,{heading_deg:.1f},010625,,,A"}
            told["GGA"] = f"{lat},N,0{lon},E,1,08,1.0,900,M,,M,,"
            clock = f"12{second // 60:02}{second % 60:02}.00"
            body = f"GPRMC,{clock},V,,,,,,,010625,,,N" if second in lost else f"GP{kind},{clock},{told[kind]}"
            lines.append(f"${body}*{reduce(int.__xor__, body.encode()):02X}\r\n")
        return true, lines

    return drive
