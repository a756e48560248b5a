"""The pixels of a PNG or JPEG picture."""

import io
import warnings
from pathlib import Path

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageOps

from peloton.base.errors import InputError
from peloton.formats.common.files import read_bytes

MAX_PIXELS = 60_000_000  # a page of A3 at 400 dots an inch has half as many
_LONGEST_SIDE = 2000


def read_picture(path: Path, longest_side: int = _LONGEST_SIDE) -> NDArray[np.uint8]:
    """Rows from the top, of red, green and blue: upright, on white, and shrunk if it is very large."""
    content = read_bytes(path)
    try:
        with warnings.catch_warnings(action="ignore"):
            picture: Image.Image = Image.open(io.BytesIO(content), formats=["PNG", "JPEG", "WEBP"])
        if picture.width * picture.height > MAX_PIXELS:
            raise Image.DecompressionBombError
        picture = _in_8_bits(ImageOps.exif_transpose(picture)).convert("RGBA")
    except Image.DecompressionBombError as error:
        raise InputError(f"{path}: has over {MAX_PIXELS:,} pixels; shrink it") from error
    except (OSError, ValueError, SyntaxError) as error:
        raise InputError(f"{path}: is cut off, damaged, or neither PNG nor JPEG; save it again") from error
    picture.thumbnail((longest_side, longest_side))
    return np.asarray(Image.alpha_composite(Image.new("RGBA", picture.size, "white"), picture).convert("RGB"))


def _in_8_bits(picture: Image.Image) -> Image.Image:
    """Pillow clips 16-bit grey where it should scale it, which turns all but pure black white."""
    if not picture.mode.startswith("I"):
        return picture
    grey = np.asarray(picture)
    clear = grey == picture.info.get("transparency", -1)
    return Image.fromarray(np.where(clear, 255, grey >> 8).astype(np.uint8))
