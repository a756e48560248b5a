"""The sheet of sprites: a cyclist from above and from the side, spectators, far trees and road paint.

It holds no colours. Red, green and blue say how much of the jersey, the trim and the skin a pixel shows.
Shapes are given in metres, as points x + iy with x forward.
"""

import cmath
import math
from collections.abc import Sequence
from functools import cache

import numpy as np
from numpy.typing import NDArray
from PIL import Image, ImageDraw

from peloton.viewer.graphics.lettering import font

STROKES = 8  # pictures to a turn of the pedals
ABOVE_M, SIDE_M, FAN_M = 1.9 + 0.76j, 1.9 + 1.52j, 0.95 + 0.95j  # what each kind of picture spans

_SHEET_PX, _CELL_PX, _PX_PER_M, _FINE = 2000, 400, 160, 2

_Ink = tuple[float, float, float]
_DARK, _METAL, _SHORTS = (0, 0, 0), (0.0, 0.08, 0.12), (0.13, 0.03, 0.03)
_JERSEY, _SHADED, _TRIM, _SKIN = (1, 0, 0), (0.72, 0, 0), (0, 1, 0), (0, 0, 1)


def _cut(cell: int, size_m: complex) -> tuple[float, ...]:
    row, column = divmod(cell, _SHEET_PX // _CELL_PX)
    corner = complex(column + 0.5, row + 0.5) * _CELL_PX - size_m * _PX_PER_M / 2
    return tuple(
        part / _SHEET_PX
        for part in (corner.real, corner.imag, size_m.real * _PX_PER_M, size_m.imag * _PX_PER_M)
    )


PEDALLING = np.array([_cut(cell, ABOVE_M) for cell in range(STROKES)])
SIDE = np.array([_cut(STROKES + cell, SIDE_M) for cell in range(4)])
ARMS_UP = _cut(12, 1.9 + 1.52j)
FANS = np.array([_cut(13, FAN_M), _cut(14, FAN_M)])
DOT = _cut(15, 1.6 + 1.6j)
CROWN_M = 2.3 + 2.3j  # a crown of radius 0.8 at (-0.25, -0.25), and its shadow
TREE, FIR = _cut(16, CROWN_M), _cut(17, CROWN_M)
CHEER_M = 2.4 + 0.9j
_WORDS = ("ALLEZ", "HOP HOP", "VENGA", "FORZA", "GO GO")
CHEERS = np.array([_cut(18 + number, CHEER_M) for number in range(len(_WORDS))])


class _Pen:
    def __init__(self, image: Image.Image, cell: int) -> None:
        row, column = divmod(cell, _SHEET_PX // _CELL_PX)
        self._draw, self._origin = ImageDraw.Draw(image), complex(column + 0.5, row + 0.5) * _CELL_PX

    def shape(self, points: Sequence[complex], ink: _Ink, cover: float = 1) -> None:
        pixels = [(self._origin + point * _PX_PER_M) * _FINE for point in points]
        self._draw.polygon(
            [(p.real, p.imag) for p in pixels], tuple(round(255 * part) for part in (*ink, cover))
        )

    def oval(self, centre: complex, long_m: float, wide_m: float, ink: _Ink) -> None:
        turns = [cmath.rect(1, step * math.tau / 32) for step in range(32)]
        self.shape([centre + complex(long_m * turn.real, wide_m * turn.imag) for turn in turns], ink)

    def limb(self, start: complex, end: complex, from_m: float, to_m: float, ink: _Ink) -> None:
        """A stroke with round ends, from one half-width to another."""
        side = 1j * (end - start) / abs(end - start)
        self.shape([start + side * from_m, end + side * to_m, end - side * to_m, start - side * from_m], ink)
        self.oval(start, from_m, from_m, ink)
        self.oval(end, to_m, to_m, ink)

    def word(self, text: str) -> None:
        mask = Image.new("L", (_CELL_PX * _FINE,) * 2)
        middle = (mask.width / 2, mask.height / 2)
        ImageDraw.Draw(mask).text(middle, text, 255, font(82 * _FINE, True), anchor="mm")
        corner = self._origin * _FINE - complex(*middle)
        self._draw.bitmap(
            (round(corner.real), round(corner.imag)),
            mask.point(lambda grey: 255 * (grey > 127)),
            (255, 0, 0, 255),
        )

    def ring(self, centre: complex, radius_m: float, thick_m: float, ink: _Ink) -> None:
        turns = [cmath.rect(1, step * math.tau / 40) for step in range(41)]
        inner = [centre + (radius_m - thick_m) * turn for turn in reversed(turns)]
        self.shape([*(centre + radius_m * turn for turn in turns), *inner], ink)


def _bicycle_from_above(pen: _Pen) -> None:
    pen.limb(-0.86, -0.2, 0.03, 0.03, _DARK)
    pen.limb(0.2, 0.86, 0.03, 0.03, _DARK)
    pen.limb(-0.56, 0.58, 0.04, 0.035, (0.55, 0, 0))
    pen.limb(0.5 - 0.2j, 0.5 + 0.2j, 0.024, 0.024, _METAL)
    for side in (-1j, 1j):
        pen.limb(0.5 + 0.2 * side, 0.63 + 0.19 * side, 0.026, 0.026, _DARK)


def _legs_from_above(pen: _Pen, crank_rad: float) -> None:
    for side, angle in ((-1j, crank_rad), (1j, crank_rad + math.pi)):
        hip, foot = -0.36 + 0.1 * side, -0.14 + 0.19 * math.cos(angle) + 0.2 * side
        knee = -0.02 + 0.13 * math.cos(angle - 0.9) + 0.2 * side
        pen.limb(foot - 0.07, foot + 0.09, 0.04, 0.045, (0, 0.6, 0.35))
        pen.limb(knee, foot, 0.06, 0.04, (0, 0, 0.75))
        pen.limb(hip, knee, 0.09, 0.068, _SKIN)
        pen.limb(hip, hip + 0.58 * (knee - hip), 0.105, 0.088, _SHORTS)


def _helmet(pen: _Pen, centre: complex) -> None:
    pen.oval(centre - 0.012, 0.178, 0.135, (0.12, 0.12, 0))
    pen.oval(centre, 0.155, 0.112, _TRIM)
    for side in (-1j, 1j):
        pen.limb(centre - 0.07 + 0.04 * side, centre + 0.08 + 0.04 * side, 0.011, 0.011, (0, 0.45, 0))


def _from_above(pen: _Pen, crank_rad: float) -> None:
    _bicycle_from_above(pen)
    _legs_from_above(pen, crank_rad)
    roll = 0.014j * math.sin(crank_rad)
    for side in (-1j, 1j):
        shoulder, elbow, hand = 0.15 + 0.18 * side + roll, 0.33 + 0.26 * side, 0.58 + 0.195 * side
        pen.limb(elbow, hand, 0.05, 0.038, _SKIN)
        pen.limb(shoulder, elbow, 0.064, 0.052, _SKIN)
        pen.limb(shoulder, shoulder + 0.55 * (elbow - shoulder), 0.078, 0.066, (0.86, 0, 0))
    pen.oval(-0.38, 0.15, 0.185, _SHORTS)
    pen.limb(-0.22, 0.04 + roll, 0.175, 0.222, _SHADED)
    pen.limb(-0.21, 0.05 + roll, 0.135, 0.185, _JERSEY)
    pen.shape([x + y + roll for x, y in ((-0.1, -0.185j), (0, -0.2j), (0, 0.2j), (-0.1, 0.185j))], _TRIM)
    _helmet(pen, 0.35 + roll)


def _arms_up(pen: _Pen) -> None:
    _bicycle_from_above(pen)
    _legs_from_above(pen, 0.5)
    for side in (-1j, 1j):
        pen.limb(-0.2 + 0.2 * side, -0.02 + 0.66 * side, 0.064, 0.045, _SKIN)
        pen.limb(-0.2 + 0.18 * side, -0.14 + 0.35 * side, 0.08, 0.068, _JERSEY)
    pen.oval(-0.24, 0.19, 0.25, _JERSEY)
    _helmet(pen, -0.16)


def _from_the_side(pen: _Pen, crank_rad: float) -> None:
    """The ground is the foot of the picture."""
    rear, front, bracket, saddle, stem = -0.5 + 0.42j, 0.5 + 0.42j, -0.09 + 0.48j, -0.3 - 0.2j, 0.37 - 0.1j
    hip, shoulder = -0.3 - 0.3j, 0.2 - 0.48j
    for hub in (rear, front):
        pen.ring(hub, 0.34, 0.06, _DARK)
    for tube in ((rear, bracket), (rear, saddle), (bracket, saddle), (bracket, stem), (stem, front)):
        pen.limb(*tube, 0.022, 0.022, _SHADED)
    pen.limb(-0.26 - 0.05j, stem, 0.022, 0.022, _SHADED)
    for angle in (crank_rad, crank_rad + math.pi):
        foot = bracket + cmath.rect(0.17, angle) - 0.05j
        half = (foot - hip) / 2
        knee = hip + half - 1j * half / abs(half) * math.sqrt(max(0.47**2 - abs(half) ** 2, 0))
        pen.limb(knee, foot, 0.06, 0.04, _SKIN)
        pen.limb(hip, knee, 0.095, 0.065, _SHORTS)
    pen.limb(hip, shoulder, 0.125, 0.125, _JERSEY)
    pen.limb(shoulder, 0.3 - 0.22j, 0.055, 0.045, _SKIN)
    pen.limb(0.3 - 0.22j, 0.56 - 0.14j, 0.045, 0.04, _SKIN)
    pen.oval(0.41 - 0.6j, 0.145, 0.12, _TRIM)


def _fan(pen: _Pen, cheering: bool) -> None:
    for side in (-1j, 1j):
        hand = 0.36 + 0.33 * side if cheering else 0.27 + 0.07 * side
        pen.limb(-0.06 + 0.22 * side, hand, 0.06, 0.045, _SKIN)
    pen.oval(-0.08, 0.17, 0.3, _SHADED)
    pen.oval(-0.08, 0.135, 0.265, _JERSEY)
    pen.oval(-0.03, 0.125, 0.115, _TRIM)


def _crown(pen: _Pen, lobes: int, depth: float) -> None:
    def outline(centre: complex, radius_m: float) -> list[complex]:
        angles = np.arange(2 * lobes) * math.pi / lobes
        return list(centre + radius_m * (1 - depth * (np.arange(2 * lobes) % 2)) * np.exp(1j * angles))

    pen.shape(outline(0.16 + 0.24j, 0.8), _DARK, 0.3)
    for shift, radius_m, shade in ((0.25, 0.8, 0.62), (0.34, 0.6, 0.78), (0.42, 0.33, 0.92)):
        pen.shape(outline(-shift * (1 + 1j), radius_m), (shade, 0, 0))


@cache
def figure_sheet() -> NDArray[np.uint8]:
    """Draw the sheet that riders, spectators and other sprites are cut from."""
    image = Image.new("RGBA", (_FINE * _SHEET_PX,) * 2)
    for stroke in range(STROKES):
        _from_above(_Pen(image, stroke), stroke * math.tau / STROKES)
    for stroke in range(len(SIDE)):
        _from_the_side(_Pen(image, STROKES + stroke), stroke * math.tau / STROKES)
    _arms_up(_Pen(image, 12))
    _fan(_Pen(image, 13), False)
    _fan(_Pen(image, 14), True)
    _Pen(image, 15).oval(0, 0.62, 0.62, (0.15, 0, 0))
    _Pen(image, 15).oval(0, 0.5, 0.5, _JERSEY)
    _crown(_Pen(image, 16), 7, 0.1)
    _crown(_Pen(image, 17), 9, 0.25)
    for number, word in enumerate(_WORDS):
        _Pen(image, 18 + number).word(word)
    return np.stack([np.asarray(band.reduce(_FINE)) for band in image.split()], axis=-1)
