import gzip
import zipfile

import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio
from rasterio.windows import Window

from peloton import Course, InputError
from peloton.formats.raster import read_ground

LAT, LON = np.array([45.001, 45.01]), np.array([3.002, 3.02])


def write(path, values, **profile):
    height, width = values.shape
    with rasterio.open(path, "w", width=width, height=height, count=1, dtype=values.dtype, **profile) as file:
        file.write(values, 1)
    return path


@pytest.mark.parametrize("crs", ["EPSG:32631", "EPSG:2154", "EPSG:3035", "EPSG:3857"])
def test_a_slope_in_scaled_feet_is_read_in_any_projection(tmp_path, crs):
    x, y = pyproj.Transformer.from_crs("EPSG:4326", crs, always_xy=True).transform(LON, LAT)
    rows, columns = np.indices((100, 100))
    corner = rasterio.Affine(50, 0, x[0] - 1000, 0, -50, y[0] + 3000)
    path = write(tmp_path / "feet.tif", (30 * columns + 7 * rows).astype("uint16"), crs=crs, transform=corner)
    with rasterio.open(path, "r+") as file:
        file.scales, file.offsets, file.units = [0.5], [-100], ["ft"]
    stored = 30 * ((x - corner.c) / 50 - 0.5) + 7 * ((corner.f - y) / 50 - 0.5)
    assert read_ground([path], LAT, LON).height_m == pytest.approx((0.5 * stored - 100) * 0.3048)


def test_srtm_tiles_packed_or_not_and_side_by_side(tmp_path):
    for name, height_m in (("N45E003.hgt", 300), ("N45E004.hgt", 400), ("N45E005.hgt", 500)):
        tile = np.full((1201, 1201), height_m, ">i2")
        tile[:20] = -32768
        if height_m == 400:
            with zipfile.ZipFile(tmp_path / "tile.zip", "w") as file:
                file.writestr(name, tile.tobytes())
        elif height_m == 500:
            (tmp_path / f"{name}.gz").write_bytes(gzip.compress(tile.tobytes(), 1))
        else:
            tile.tofile(tmp_path / name)
    ground = read_ground(
        [tmp_path], np.array([45.5, 45.5, 45.5, 45.99, 47]), np.array([3.5, 4.5, 5.5, 3.5, 3.5])
    )
    assert ground.height_m == pytest.approx([300, 400, 500, np.nan, np.nan], nan_ok=True)
    assert ground.covered.tolist() == [True, True, True, True, False]
    assert len(list(tmp_path.iterdir())) == 3


def test_a_second_raster_fills_the_voids_of_the_first(land):
    holed = land.raster(lambda east_m, _: np.where(east_m < 1000, -9999, 120), "holed.tif")
    assert read_ground([holed, land.raster(lambda *_: 80)], LAT, LON).height_m == pytest.approx([80, 120])


def test_only_the_needed_cells_of_a_huge_raster_are_read(tmp_path):
    """Whole, it would take 160 GB."""
    shape = {"width": 200_000, "height": 200_000, "count": 1, "dtype": "float32", "nodata": -1}
    layout = {"tiled": True, "sparse_ok": True, "blockxsize": 1024, "blockysize": 1024, "compress": "deflate"}
    corner = rasterio.Affine(1e-5, 0, 3, 0, -1e-5, 47)
    with rasterio.open(
        tmp_path / "huge.tif", "w", crs="EPSG:4326", transform=corner, **shape, **layout
    ) as file:
        for start in (0, 199_990):
            file.write(np.full((10, 10), 7, "float32"), 1, window=Window(start, start, 10, 10))
    ground = read_ground(
        [tmp_path / "huge.tif"], np.array([46.99995, 45.00005]), np.array([3.00005, 4.99995])
    )
    assert ground.height_m == pytest.approx([7, 7])


@pytest.mark.filterwarnings("ignore::rasterio.errors.NotGeoreferencedWarning")
def test_what_is_no_raster_of_heights_is_refused(tmp_path, land):
    (tmp_path / "page.tif").write_text("<html>Please sign in</html>")
    (tmp_path / "cut.tif").write_bytes(land.raster(lambda *_: 5).read_bytes()[:5000])
    write(tmp_path / "bare.tif", np.ones((9, 9), "int16"))
    faults = {
        "page": "neither a GeoTIFF",
        "cut": "cut off",
        "bare": "has no projection",
        "lost": "cannot be read",
    }
    for name, message in faults.items():
        with pytest.raises(InputError, match=rf"{name}\.tif: .*{message}"):
            read_ground([tmp_path / f"{name}.tif"], LAT, LON)


def test_a_course_that_leaves_the_raster_is_told_which_area_it_needs(land):
    path = land.folder / "road.csv"
    path.write_text("lat,lon,ele\n45,3,0\n45,2.9,0\n")
    with pytest.raises(InputError, match=r"ground\.tif; it needs .* longitudes 2\.\d\d to 3\.0\d.* N45E002"):
        Course.load(path, dem=land.raster(lambda *_: 5))


def test_real_rasters_give_their_known_heights(shared_data):
    for name, spots in pd.read_csv(shared_data / "roads/rasters/heights.csv").groupby("file"):
        ground = read_ground([shared_data / "roads/rasters" / name], spots["lat"].values, spots["lon"].values)
        assert ground.height_m == pytest.approx(spots["height_m"].values, abs=0.5, nan_ok=True)
