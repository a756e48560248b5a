"""What the numbers in a raster are: heights in some unit, or a mask or a picture that came with them."""

import re
from pathlib import Path
from typing import Any

import numpy as np
import pyproj
from rasterio.enums import ColorInterp
from rasterio.windows import Window

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.files import OtherKindError, stem
from peloton.formats.common.headings import FEET, METRES

LOWEST_M, HIGHEST_M = -450.0, 9000.0  # beyond these a value is a nodata mark that the file does not declare
_METRES = {
    **(METRES | FEET | {"international foot": FEET["foot"]}),
    **dict.fromkeys(("us survey foot", "us survey feet", "ftus", "us-ft", "foot_us"), 1200 / 3937),
    **{"dm": 0.1, "decimetre": 0.1, "cm": 0.01, "centimetre": 0.01, "centimeter": 0.01, "mm": 0.001},
}
_UNIT_TAGS = ("units", "unit", "unittype", "z_units", "zunits", "vertical_units", "elevation_units")
_UNIT_IN_NAME = re.compile(r"(?<![a-z0-9])(?<!\d[-_ ])(feet|ft|metres|meters)(?![a-z])")  # not `3 ft` cells
# The layers that come beside the heights of Copernicus, ALOS and ASTER, and what programs draw from heights.
_OTHER_LAYER = re.compile(r"(?:^|[-_ .])(wbm|edm|flm|hem|msk|stk|num|swb|mask|hillshade|aspect)$")
_SAMPLE_CELLS = 256
_FEW_VALUES = 16
_ROUGH_FRAC = 0.02  # of a picture's range, the usual step between its cells; a guess, and land's is far less
_DARK, _WHITE = 64, 250  # land that fits into bytes lies mostly low, though a hill may reach the top
_FLAT_SHADES = (180, 181)  # level ground under the usual sun of 45 degrees


def require_heights(path: Path, raster: Any) -> None:
    """Refuse a mask or a picture. Bytes can be the heights of low land, so their pattern must tell."""
    if layer := _OTHER_LAYER.search(stem(path).lower()):
        raise _other_kind(path, f"by its name a `{layer[1]}` layer")
    in_bytes = raster.dtypes[0] in ("uint8", "int8")
    if (in_bytes and raster.count >= 3) or raster.colorinterp[0] == ColorInterp.red:
        raise _other_kind(path, "a picture in colour")
    if raster.driver != "GTiff" or _declared_unit(raster) or raster.scales[0] != 1:
        return
    middle = _middle(raster)
    if not in_bytes and not np.isin(middle[~np.isnan(middle)], (0, 1, 255)).all():
        return
    whole = _whole(raster) if in_bytes or not np.isnan(middle).all() else middle
    values = np.unique(np.append(whole[~np.isnan(whole)], middle[~np.isnan(middle)]))
    if (0 < len(values) <= _FEW_VALUES) if in_bytes else values.tolist() in ([0, 1], [1], [0, 255]):
        raise _other_kind(path, f"a mask, with no more than {len(values)} different values")
    if in_bytes and len(values) and _is_picture(raster, middle, whole):
        raise _other_kind(path, "a picture in grey")


def metres_per_unit(path: Path, raster: Any) -> float:
    """The metres in one unit of a raster's heights.

    By the band, the projection's vertical axis or the file's name; else metres, unless feet are likely.
    """
    if unit := _declared_unit(raster):
        if unit not in _METRES:
            raise OtherKindError(
                f"{path}: its values are in {unit[:30]!r}; heights must be in metres or feet"
            )
        return _METRES[unit]
    crs = pyproj.CRS(raster.crs.to_wkt())
    if len(crs.axis_info) > 2:
        return float(crs.axis_info[2].unit_conversion_factor)
    if raster.driver != "GTiff":
        return 1.0
    if named := _UNIT_IN_NAME.search(stem(path).lower()):
        return _METRES[named[1]]
    if crs.is_projected and crs.axis_info[0].unit_conversion_factor != 1:
        doubt = f"its projection is in {crs.axis_info[0].unit_name}"
    elif _is_too_high(_middle(raster) * raster.scales[0] + raster.offsets[0]):
        doubt = f"they pass {HIGHEST_M:,.0f}"
    else:
        return 1.0
    raise InputError(
        f"{path}: does not say whether its heights are in feet or in metres, and {doubt}; "
        f"rename it {stem(path)}-in-feet.tif or {stem(path)}-in-metres.tif"
    )


def _other_kind(path: Path, what: str) -> OtherKindError:
    return OtherKindError(f"{path}: is {what}, not heights; download the elevation data itself")


def _declared_unit(raster: Any) -> str:
    tags = {key.lower(): text for key, text in (raster.tags() | raster.tags(1)).items()}
    tagged = (unit for key in _UNIT_TAGS if (unit := tags.get(key, "").strip().lower()) in _METRES)
    return (raster.units[0] or "").strip().lower() or next(tagged, "")


def _middle(raster: Any) -> Floats:
    """The cells round the centre, with NaN for no data."""
    width, height = min(raster.width, _SAMPLE_CELLS), min(raster.height, _SAMPLE_CELLS)
    window = Window((raster.width - width) // 2, (raster.height - height) // 2, width, height)
    return np.asarray(raster.read(1, window=window, masked=True).astype(float).filled(np.nan))


def _whole(raster: Any) -> Floats:
    """Cells spread over all of it, with NaN for no data."""
    shape = min(raster.height, _SAMPLE_CELLS), min(raster.width, _SAMPLE_CELLS)
    return np.asarray(raster.read(1, out_shape=shape, masked=True).astype(float).filled(np.nan))


def _is_too_high(values: Floats) -> bool:
    """One value that is too high is a mark for no data; many different ones are in another unit."""
    return len(np.unique(values[values > HIGHEST_M])) > _FEW_VALUES


def _is_picture(raster: Any, middle: Floats, whole: Floats) -> bool:
    """A picture has colours or a clear layer, or is bright up to white, or shaded, or rough."""
    if raster.count > 1 or raster.colorinterp[0] == ColorInterp.palette:
        return True
    values = whole[~np.isnan(whole)]
    counts = np.bincount(values.astype(int) % 256, minlength=256)
    bright = counts[_WHITE:].any() and np.median(values) > _DARK
    shaded = counts[list(_FLAT_SHADES)].sum() > len(values) / 4
    bends = np.abs(np.diff(middle, 2))
    rough = not np.isnan(bends).all() and np.nanmedian(bends) > max(_ROUGH_FRAC * np.ptp(values), 4)
    return bool(bright or shaded or rough)
