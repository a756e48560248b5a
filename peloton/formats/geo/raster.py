"""Heights from GeoTIFF files and SRTM tiles, in any projection. Only the cells that are needed are read."""

import warnings
from collections.abc import Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import pyproj
import rasterio
from numpy.typing import NDArray
from rasterio.windows import Window

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.geometry import EARTH_RADIUS_M
from peloton.formats.common.files import OtherKindError
from peloton.formats.geo.raster_values import HIGHEST_M, LOWEST_M, metres_per_unit, require_heights
from peloton.formats.geo.tiles import Tile, tiles_in

_TILE = 256  # cells along the side of one read


class Ground(NamedTuple):
    """Heights that were read from rasters.

    A height is NaN in a void, and wherever no raster covers the position.
    """

    height_m: Floats
    covered: NDArray[np.bool_]


def read_ground(paths: Sequence[Path], lat_deg: Floats, lon_deg: Floats) -> Ground:
    """Read the height at each position, bilinearly, from the first raster that has one."""
    ground = Ground(np.full(lat_deg.shape, np.nan), np.zeros(lat_deg.shape, dtype=bool))
    for path in paths:
        others: list[OtherKindError] = []
        covered = np.zeros_like(ground.covered)
        for tile in tiles_in(path):
            try:
                covered |= _fill(ground.height_m, tile, lat_deg, lon_deg)
            except OtherKindError as other:
                others.append(other)
        if others and not covered.any() and not ground.covered.all():
            raise others[0]
        ground.covered[covered] = True
    return ground


def finest_cell_m(paths: Sequence[Path], lat_deg: float, lon_deg: float) -> float:
    """From north to south, the side of a cell of the finest raster at a position."""
    lats_deg, sides_m = lat_deg + np.degrees([0, 1 / EARTH_RADIUS_M]), []
    for tile in (tile for path in paths for tile in tiles_in(path)):
        with suppress(OtherKindError), _opened(tile) as raster:
            sides_m.append(1 / np.hypot(*np.diff(_cells(raster, lats_deg, np.full(2, lon_deg)))).item())
    return float(min(sides_m))


def _fill(height_m: Floats, tile: Tile, lat_deg: Floats, lon_deg: Floats) -> NDArray[np.bool_]:
    """Fill in from one raster the heights that are still NaN. Returns which positions it covers."""
    with _opened(tile) as raster:
        column, row = _cells(raster, lat_deg, lon_deg)
        inside = (column >= 0) & (column <= raster.width) & (row >= 0) & (row <= raster.height)
        if (wanted := inside & np.isnan(height_m)).any():
            require_heights(tile.path, raster)
            spacing = np.hypot(np.diff(column), np.diff(row))[inside[:, 1:]] if column.ndim == 2 else ()
            stride = max(int(np.min(spacing) / 2), 1) if len(spacing) else 1
            metres = metres_per_unit(tile.path, raster)
            height_m[wanted] = _sample(raster, column[wanted], row[wanted], stride, metres)
    return np.asarray(inside)


@contextmanager
def _opened(tile: Tile) -> Iterator[Any]:
    try:
        with warnings.catch_warnings(), rasterio.Env(CPL_VSIL_GZIP_WRITE_PROPERTIES=False):
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            with rasterio.open(tile.address, driver=tile.driver) as raster:
                _require_place(tile.path, raster)
                yield raster
    except (rasterio.errors.RasterioError, pyproj.exceptions.ProjError) as error:
        raise InputError(
            f"{tile.path}: is cut off, damaged, or neither a GeoTIFF nor an SRTM tile; download it again "
            "(a tile must keep its name, such as N42E001.hgt)"
        ) from error


def _require_place(path: Path, raster: Any) -> None:
    placed = raster.crs and (raster.crs.is_geographic or raster.crs.is_projected)
    if not placed or raster.transform.is_identity or raster.transform.is_degenerate:
        raise OtherKindError(
            f"{path}: has no projection, so it cannot be placed on Earth; export it as a GeoTIFF with one, "
            "or add one with `gdal_edit -a_srs EPSG:...`"
        )


def _cells(raster: Any, lat_deg: Floats, lon_deg: Floats) -> tuple[Floats, Floats]:
    """Columns and rows, counted from the raster's corner."""
    crs = pyproj.CRS(raster.crs.to_wkt()).to_2d()
    x, y = pyproj.Transformer.from_crs("EPSG:4326", crs, always_xy=True).transform(lon_deg, lat_deg)
    if crs.is_geographic:  # some run from 0 to 360
        x = np.where(x < raster.bounds.left, x + 360, x)
    to = ~raster.transform
    return to.a * x + to.b * y + to.c, to.d * x + to.e * y + to.f


def _sample(raster: Any, column: Floats, row: Floats, stride: int, metres: float) -> Floats:
    height_m, side = np.empty(len(column)), _TILE * stride
    tiles = (row // side * (raster.width + 1) + column // side).astype(np.int64)
    order = np.argsort(tiles, kind="stable")
    for points in np.split(order, np.flatnonzero(np.diff(tiles[order])) + 1):
        (left, right), (top, bottom) = (
            (max(int(axis[points].min()) - stride, 0), min(int(axis[points].max()) + stride + 1, size))
            for axis, size in ((column, raster.width), (row, raster.height))
        )
        shape = max((bottom - top) // stride, 1), max((right - left) // stride, 1)
        cells = raster.read(
            1, window=Window(left, top, right - left, bottom - top), out_shape=shape, masked=True
        )
        cells_m = (cells.astype(float).filled(np.nan) * raster.scales[0] + raster.offsets[0]) * metres
        cells_m[(cells_m < LOWEST_M) | (cells_m > HIGHEST_M)] = np.nan
        down = (row[points] - top) * shape[0] / (bottom - top)
        across = (column[points] - left) * shape[1] / (right - left)
        height_m[points] = _bilinear(cells_m, down - 0.5, across - 0.5)
    return height_m


def _bilinear(cells_m: Floats, row: Floats, column: Floats) -> Floats:
    """Of the four cells round each point, those with a height share the weight, if they hold half of it."""
    (top, down), (left, across) = np.divmod(row, 1), np.divmod(column, 1)
    sum_m, weight = np.zeros((2, len(row)))
    for rows, row_share in ((top, 1 - down), (top + 1, down)):
        for columns, share in ((left, 1 - across), (left + 1, across)):
            cell_m = cells_m.take(
                np.ravel_multi_index((rows.astype(int), columns.astype(int)), cells_m.shape, "clip")
            )
            sum_m += np.nan_to_num(cell_m) * row_share * share
            weight += ~np.isnan(cell_m) * row_share * share
    return np.where(weight >= 0.5, sum_m / np.maximum(weight, 0.5), np.nan)
