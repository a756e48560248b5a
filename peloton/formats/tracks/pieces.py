"""The pieces of line that a file holds, and which of them only store a road for the second time."""

import math
from dataclasses import dataclass, replace
from functools import cached_property
from itertools import pairwise

import numpy as np

from peloton.base.arrays import Floats, Ints
from peloton.base.geometry import EARTH_RADIUS_M

# These are guesses, tried on the files of real devices and planners.
TOUCH_M = 30.0  # two fixes of one place, or two recordings of one road, lie this near
JOIN_M = 500.0  # ends further apart than this do not meet
_ROUNDING_M = 1.5  # a copy saved with five decimals lies this near to its original
_SAME_LENGTH_FRAC = 0.05
_PROBES = 12
_MOST_ORIGINALS = 20  # of the pieces that a copy could lie on, the longest are tried


def points_m(lat_deg: Floats, lon_deg: Floats) -> Floats:
    """A row of three coordinates from the Earth's centre for each position."""
    lat, lon = np.radians(lat_deg), np.radians(lon_deg)
    axes = np.cos(lat) * np.cos(lon), np.cos(lat) * np.sin(lon), np.sin(lat)
    return np.asarray(EARTH_RADIUS_M * np.transpose(axes))


@dataclass(frozen=True, eq=False)
class Piece:
    """An unbroken line: its `rows` of the file's samples, and the place and time of those with a position.

    `track` is the same for the pieces that the file stores as parts of one whole.
    """

    rows: Ints
    points_m: Floats
    time_s: Floats
    track: float

    @cached_property
    def along_m(self) -> Floats:
        """The distance from the start to each point."""
        return np.append(0.0, np.cumsum(np.linalg.norm(np.diff(self.points_m, axis=0), axis=1)))

    @cached_property
    def length_m(self) -> float:
        """The length along the line."""
        return float(self.along_m[-1])

    @cached_property
    def timed(self) -> bool:
        """Whether it was recorded. One time for all points only says when a line was drawn."""
        known_s = self.time_s[~np.isnan(self.time_s)]
        return 2 * len(known_s) > len(self.time_s) and (len(known_s) == 1 or bool(np.ptp(known_s)))

    @property
    def start_m(self) -> Floats:
        """The first point."""
        return np.asarray(self.points_m[0])

    @property
    def end_m(self) -> Floats:
        """The last point."""
        return np.asarray(self.points_m[-1])

    @cached_property
    def is_loop(self) -> bool:
        """Whether it ends where it starts."""
        return math.dist(self.start_m, self.end_m) < min(JOIN_M, self.length_m / 4)

    def cut(self, part: slice) -> "Piece":
        """Part of a piece in which every row has a position."""
        return replace(self, rows=self.rows[part], points_m=self.points_m[part], time_s=self.time_s[part])

    def nearest(self, place_m: Floats) -> tuple[float, float]:
        """How far a place lies from the line, and how far along it."""
        legs_m, from_m = np.diff(self.points_m, axis=0), place_m - self.points_m[:-1]
        leg_m = np.diff(self.along_m)
        share = np.clip((from_m * legs_m).sum(axis=1) / np.maximum(leg_m**2, 1e-9), 0, 1)
        off_m = np.linalg.norm(from_m - share[:, None] * legs_m, axis=1)
        at = np.argmin(off_m)
        return off_m[at], self.along_m[at] + share[at] * leg_m[at]


def length_m(pieces: list[Piece]) -> float:
    """The length of all the pieces together."""
    return sum(piece.length_m for piece in pieces)


def gap_m(before: Piece, after: Piece) -> float:
    """The straight distance from the end of one piece to the start of the next."""
    return math.dist(before.end_m, after.start_m)


def follows(before: Piece, after: Piece) -> bool:
    """Whether a piece starts where another ends, and would fit no better if it were turned round."""
    if before.is_loop or after.is_loop:
        return gap_m(before, after) <= JOIN_M
    turned_m = min(math.dist(before.end_m, after.end_m), math.dist(before.start_m, after.start_m))
    return gap_m(before, after) <= min(JOIN_M, turned_m + TOUCH_M)


def grouped(pieces: list[Piece], together: list[bool]) -> list[list[Piece]]:
    """Pieces in order, parted wherever one is not `together` with the next."""
    cuts = [0, *(at + 1 for at, joined in enumerate(together) if not joined), len(pieces)]
    return [pieces[start:stop] for start, stop in pairwise(cuts)]


def without_copies(pieces: list[Piece]) -> list[Piece]:
    """Leave out what repeats another piece, but not a road that is ridden again.

    Times tell a lap from a copy. Without them, a repeat is a lap if the line leads round to it, unless all
    of that line is there exactly twice.
    """
    originals = _originals(pieces)
    laps: set[Piece] = set()
    for run in grouped(pieces, [follows(*pair) for pair in pairwise(pieces)]):
        members = set(run)
        repeats = {
            piece: original
            for piece in run
            if (original := originals.get(piece)) in members
            and original
            and (not original.timed or (piece.timed and piece.time_s[0] > original.time_s[-1]))
        }
        if all(piece.timed for piece in repeats) or not _is_stored_twice(run, repeats):
            laps.update(repeats)
    return [piece for piece in pieces if piece not in originals or piece in laps]


def without_overlaps(pieces: list[Piece]) -> list[Piece]:
    """Shorten each drawn piece that starts by going over the end of the one before."""
    kept = pieces[:1]
    for before, after in pairwise(pieces):
        if (back_m := gap_m(before, after)) > TOUCH_M and before.length_m and after.length_m:
            (off_m, shared_m), (start_off_m, _) = after.nearest(before.end_m), before.nearest(after.start_m)
            if max(off_m, start_off_m) < _ROUNDING_M and shared_m < min(2 * back_m, after.length_m - TOUCH_M):
                after = after.cut(slice(np.searchsorted(after.along_m, shared_m - _ROUNDING_M), None))
        kept.append(after)
    return kept


def _is_stored_twice(run: list[Piece], repeats: dict[Piece, Piece]) -> bool:
    firsts = [piece for piece in run if piece not in repeats and piece.length_m > TOUCH_M]
    return (
        set(firsts) == set(repeats.values())
        and math.isclose(length_m(list(repeats)), length_m(firsts), rel_tol=_SAME_LENGTH_FRAC)
        and all(_lies_on(copy, original, _ROUNDING_M) for copy, original in repeats.items())
    )


def _originals(pieces: list[Piece]) -> dict[Piece, Piece]:
    """For each piece that repeats a fuller one, or an earlier one like it, that one."""
    ranked = sorted(
        (piece for piece in pieces if piece.length_m > TOUCH_M),
        key=lambda piece: (
            not piece.timed,
            -round(math.log(piece.length_m) / _SAME_LENGTH_FRAC),
            -len(piece.rows),
        ),
    )
    lows_m = np.array([piece.points_m.min(axis=0) for piece in ranked])
    highs_m = np.array([piece.points_m.max(axis=0) for piece in ranked])
    first = np.ones(len(ranked), dtype=bool)
    originals = {}
    for at, piece in enumerate(ranked):
        around = (lows_m[:at] - TOUCH_M < lows_m[at]) & (highs_m[:at] + TOUCH_M > highs_m[at])
        for other in np.flatnonzero(around.all(axis=1) & first[:at])[:_MOST_ORIGINALS]:
            original = ranked[other]
            if _is_recorded_in(piece, original) if piece.timed else _lies_on(piece, original, TOUCH_M):
                originals[piece], first[at] = original, False
                break
    return originals


def _is_recorded_in(piece: Piece, original: Piece) -> bool:
    """Whether both were in the same places at the same times, or a road is the same to the last digit."""
    if not piece.is_loop and np.array_equal(piece.points_m, original.points_m):
        return True
    known, own = ~np.isnan(original.time_s), ~np.isnan(piece.time_s)
    there_m = [
        np.interp(piece.time_s[own], original.time_s[known], axis[known], np.inf, np.inf)
        for axis in original.points_m.T
    ]
    return bool(np.mean(np.linalg.norm(piece.points_m[own] - np.transpose(there_m), axis=1) < TOUCH_M) > 0.9)


def _lies_on(piece: Piece, original: Piece, within_m: float) -> bool:
    """Whether a piece keeps to another, in its direction. The way back along all of a road is no copy."""
    along_m = []
    for at in np.unique(np.searchsorted(piece.along_m, np.linspace(0, piece.length_m, _PROBES))):
        off_m, at_m = original.nearest(piece.points_m[at])
        if off_m > within_m:
            return False
        along_m.append(at_m)
    if np.ptp(along_m) < piece.length_m / _PROBES or np.ptp(along_m) <= TOUCH_M:
        return False
    return piece.is_loop or bool(np.median(np.diff(along_m)) > 0)
