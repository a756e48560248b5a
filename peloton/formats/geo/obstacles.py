"""Which cells are open, from a Moving AI `.map` file or a picture with dark obstacles."""

import re
from pathlib import Path

import numpy as np
from numpy.typing import NDArray

from peloton.base.errors import InputError
from peloton.formats.common.files import read_text

MAX_CELLS = 16_000_000

_OPEN, _BLOCKED = ".GS", "@OTW"  # ground and swamp; out of bounds, trees and water (Sturtevant 2012)
_HEADER = re.compile(r"type\s+\S+|(height|width)\s+(\d{1,9})|map", re.IGNORECASE)
_STRANGE = re.compile(f"[^{_OPEN}{_BLOCKED}]")
_LUMA, _DARK = np.array([0.299, 0.587, 0.114], np.float32), 128  # ITU-R BT.601; half of white


def read_map(path: Path) -> NDArray[np.bool_]:
    """Read a typed grid of open and blocked cells.

    Rows from the top. A map that is typed by hand may leave out the header.
    """
    told: dict[str, int] = {}
    rows: list[str] = []
    for number, line in enumerate(read_text(path, 2 * MAX_CELLS).splitlines(), 1):
        row = line.strip().upper()
        if not rows and (header := _HEADER.fullmatch(row)):
            told |= {header[1].lower(): int(header[2])} if header[1] else {}
        elif strange := _STRANGE.search(row):
            raise InputError(
                f"{path}, line {number}: {strange[0]!r} is no cell; use . for open and @ for blocked"
            )
        elif row:
            if len(row) != (width := told.setdefault("width", len(row))):
                raise InputError(f"{path}, line {number}: has {len(row):,} cells, but the width is {width:,}")
            rows.append(row)
    if not rows:
        raise InputError(f"{path}: has no rows of cells; it may be cut off")
    if len(rows) != told.get("height", len(rows)):
        raise InputError(
            f"{path}: has {len(rows):,} rows, but the height is {told['height']:,}; is it cut off?"
        )
    _require_few(path, len(rows) * len(rows[0]))
    cells = np.frombuffer("".join(rows).encode(), np.uint8).reshape(len(rows), -1)
    return np.isin(cells, list(_OPEN.encode()))


def read_obstacle_picture(path: Path) -> NDArray[np.bool_]:
    """Read a picture as a grid of cells. A pixel is open if it is light or transparent."""
    from peloton.formats.common.picture import read_picture

    pixels = read_picture(path, longest_side=MAX_CELLS)
    _require_few(path, pixels.shape[0] * pixels.shape[1])
    return np.asarray(pixels @ _LUMA >= _DARK)


def _require_few(path: Path, cells: int) -> None:
    if cells > MAX_CELLS:
        raise InputError(f"{path}: has over {MAX_CELLS:,} cells; crop it or shrink it")
