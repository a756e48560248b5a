"""Text as pieces of one grey sheet, drawn at the screen's own resolution.

A piece is a word or a single digit, so that a number that changes every frame adds nothing to the sheet.
"""

import re
from functools import cache, lru_cache
from importlib.metadata import distribution
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw, ImageFont

SHEET_PX = 2048

_PIECES = re.compile(r"\d| |[^\d ]{1,24}")
_EM = {False: 0.92, True: 0.85}  # of the size asked for, by boldness: DejaVu is a large, wide face
_CAPITALS = 0.73  # their height, in ems
_FINE = 4  # discs are drawn this much larger, and then shrunk


class Line(NamedTuple):
    """A line of text, laid out.

    `pieces` has a row for each: its left and top from the middle of a first capital, its width and height,
    and its left and top on the sheet.
    """

    pieces: NDArray[np.float32]
    width_px: float


@cache
def font(size_px: int, bold: bool) -> ImageFont.FreeTypeFont:
    """Load DejaVu Sans from matplotlib's files, without the time that importing matplotlib takes."""
    name = f"matplotlib/mpl-data/fonts/ttf/DejaVuSans{'-Bold' * bold}.ttf"
    path = distribution("matplotlib").locate_file(name)
    return ImageFont.truetype(str(path), max(_EM[bold] * size_px, 1), layout_engine=ImageFont.Layout.BASIC)


class Lettering:
    """Lays out text with `line` and dots with `disc`, and keeps their pictures on `sheet`.

    A full sheet is wiped. `edition` then rises, and what was laid out before must be laid out again.
    """

    def __init__(self) -> None:
        self.sheet = np.zeros((SHEET_PX, SHEET_PX), np.uint8)
        self.edition = 0
        self.line = lru_cache(4096)(self._line)
        self.disc = cache(self._disc)
        self._piece = cache(self._new_piece)
        self._left = self._top = self._bottom = 0
        self._unsent = SHEET_PX

    def fresh_rows(self) -> range:
        """Return the rows of the sheet that have changed since this was last asked."""
        rows, self._unsent = range(self._unsent, self._bottom), SHEET_PX
        return rows

    def _line(self, text: str, size_px: int, bold: bool) -> Line:
        rows, pen_px = [], 0.0
        for piece in _PIECES.findall(text):
            (left, *rest), advance_px = self._piece(piece, size_px, bold)
            if piece != " ":
                rows.append((round(pen_px) + left, *rest))
            pen_px += advance_px
        return Line(np.array(rows, np.float32).reshape(-1, 6), pen_px)

    def _new_piece(self, text: str, size_px: int, bold: bool) -> tuple[tuple[int, ...], float]:
        face = font(size_px, bold)
        left, top, right, bottom = map(int, face.getbbox(text, anchor="ls"))
        image = Image.new("L", (min(right - left, SHEET_PX), bottom - top))
        ImageDraw.Draw(image).text((-left, -top), text, 255, face, anchor="ls")
        return (left, top + round(_CAPITALS * face.size / 2), *self._place(image)), face.getlength(text)

    def _disc(self, across_px: int) -> Line:
        image = Image.new("L", (_FINE * across_px,) * 2)
        ImageDraw.Draw(image).ellipse((0, 0, image.width - 1, image.height - 1), 255)
        corner = -(across_px // 2)
        return Line(np.array([(corner, corner, *self._place(image.reduce(_FINE)))], np.float32), 0.0)

    def _place(self, image: Image.Image) -> tuple[int, int, int, int]:
        width, height = image.size
        if self._left + width > SHEET_PX:
            self._left, self._top = 0, self._bottom
        if self._top + height > SHEET_PX:
            for memory in (self.line, self.disc, self._piece):
                memory.cache_clear()
            self._left = self._top = self._bottom = 0
            self.edition += 1
        left, top = self._left, self._top
        self.sheet[top : top + height, left : left + width] = np.asarray(image)
        self._left, self._bottom = left + width, max(self._bottom, top + height)
        self._unsent = min(self._unsent, top)
        return width, height, left, top
