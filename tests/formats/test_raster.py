import gzip
import io
import zipfile

import numpy as np
import pandas as pd
import pyproj
import pytest
import rasterio
from rasterio.windows import Window

from peloton import Course, InputError
from peloton.formats.geo.raster import read_ground
from peloton.formats.geo.raster_values import metres_per_unit, require_heights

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


PLACE = {"crs": "EPSG:4326", "transform": rasterio.Affine(0.001, 0, 2.95, 0, -0.001, 45.05)}
ROWS, COLUMNS = np.indices((100, 100))
OTHERS = {
    "water.tif": (ROWS > 50).astype("uint8"),
    "land.tif": (ROWS > 50).astype("float32"),
    "cover.tif": (10 * (COLUMNS // 12)).astype("uint8"),
    "a_HEM.tif": (ROWS / 30).astype("float32"),
    "stretched.tif": (ROWS * 255 // 99).astype("uint8"),
    "photo.tif": np.random.default_rng(1).integers(40, 200, (100, 100)).astype("uint8"),
    "shade.tif": np.where(ROWS < 60, 181, 60 + COLUMNS).astype("uint8"),
}


def zipped(files):
    packed = io.BytesIO()
    with zipfile.ZipFile(packed, "w", zipfile.ZIP_DEFLATED) as archive:
        for name, content in files.items():
            archive.writestr(name, content)
    return packed.getvalue()


@pytest.mark.parametrize("named", ["", "set/all.zip"])
def test_every_tile_is_found_in_subfolders_and_zips_within_zips(tmp_path, named):
    low, middle, high = (np.full((1201, 1201), height_m, ">i2").tobytes() for height_m in (300, 400, 500))
    files = {
        "__MACOSX/L31/._N45E003.hgt": b"no tile",
        "L31/N45E003.hgt": low,
        "L31/more.zip": zipped({"deep/n45e004.HGT": middle}),
        "L31/N45E005.hgt.gz": gzip.compress(high),
    }
    (tmp_path / "set").mkdir()
    (tmp_path / "set/all.zip").write_bytes(zipped(files))
    ground = read_ground([tmp_path / named], np.full(3, 45.5), np.array([3.5, 4.5, 5.5]))
    assert ground.height_m == pytest.approx([300, 400, 500])


@pytest.mark.parametrize("name", OTHERS)
def test_a_mask_or_a_picture_is_refused_alone_and_passed_over_beside_heights(tmp_path, name):
    with pytest.raises(InputError, match=f"{name}: is .*, not heights"):
        read_ground([write(tmp_path / name, OTHERS[name], **PLACE)], LAT, LON)
    write(tmp_path / "zone.tif", np.full((100, 100), 700, "int16"), **PLACE)
    assert read_ground([tmp_path], LAT, LON).height_m == pytest.approx(700)


def test_low_land_may_be_stored_in_bytes(tmp_path):
    path = write(tmp_path / "low.tif", COLUMNS.astype("uint8"), **PLACE)
    assert read_ground([path], LAT, LON).height_m == pytest.approx([51.5, 69.5])


def test_a_raster_laid_out_in_feet_must_say_the_unit_of_its_heights(tmp_path):
    x, y = pyproj.Transformer.from_crs("EPSG:4326", "EPSG:6529", always_xy=True).transform(-106, 35.6)
    place = {"crs": "EPSG:6529", "transform": rasterio.Affine(50, 0, x - 200, 0, -50, y + 200)}

    def height_m(name):
        path = write(tmp_path / name, np.full((9, 9), 5000, "float32"), **place)
        return read_ground([path], np.array([35.6]), np.array([-106.0])).height_m

    with pytest.raises(InputError, match=r"feet or in metres.*county_3_ft-in-feet\.tif"):
        height_m("county_3_ft.tif")
    assert height_m("county_3_ft-in-feet.tif") == pytest.approx(1524)
    assert height_m("county_3_ft-in-metres.tif") == pytest.approx(5000)


def test_real_rasters_are_taken_as_heights(shared_data):
    for path in (shared_data / "roads").rglob("*.tif"):
        with rasterio.open(path) as raster:
            require_heights(path, raster)
            assert metres_per_unit(path, raster) == (0.3048 if "feet" in path.name else 1)
