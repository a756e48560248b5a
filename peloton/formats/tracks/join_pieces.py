"""One line from a file's pieces, for rides and courses alike.

What was recorded goes by its times. What was drawn is chained where it meets end to end, in any order and
either direction. Strays are dropped, and a file whose line is unclear is refused.
"""

import math
from itertools import pairwise

import numpy as np

from peloton.base.arrays import Floats, Ints
from peloton.base.errors import InputError
from peloton.base.text import counted, listed
from peloton.formats.common.files import File
from peloton.formats.tracks.pieces import (
    JOIN_M,
    TOUCH_M,
    Piece,
    follows,
    gap_m,
    grouped,
    length_m,
    without_copies,
    without_overlaps,
)

MAX_PIECES = 10_000  # of those that are not already in order; a road drawn from a map has a few hundred

# These are guesses.
_STRAY_FRAC, _BRANCH_FRAC = 0.5, 0.1  # of the line's length, the most that is dropped: apart, and at a fork
_HOLE_FRAC = 0.05  # of a track's length, a hole that is crossed however short the piece beyond it
_JUMP_STEPS = 10.0  # a jump within a piece is this many of its usual steps
_STALE_POINTS = 10  # the most that a receiver gives before it finds itself
_STALE_M, _STALE_STEPS = 2000.0, 20.0  # they lie this far off, and this many times the road's long steps
_REMOTE_M = 5000.0  # no road that is otherwise drawn closely goes this far in one step
_NEIGHBOURS = 8  # the ends that each end is tried with
_START_COST_M = 100.0  # so that a loop opens where the file starts

Chain = list[Piece]


def in_time_order(pieces: list[Piece], notes: list[str]) -> Chain:
    """Recorded pieces, each once. They keep the file's order if the clock's would lengthen the way."""
    pieces = _once(pieces, notes)
    if not all(piece.timed for piece in pieces):
        return pieces
    by_time = sorted(pieces, key=lambda piece: np.nanmin(piece.time_s))
    if by_time == pieces or _gaps_m(by_time) > _gaps_m(pieces) + TOUCH_M:
        return pieces
    notes.append("put the pieces of the track in the order of their times")
    return by_time


def unbroken(path: File, pieces: list[Piece], notes: list[str]) -> Chain:
    """Of recorded pieces in order, those of the one road: a long transfer between two is no road."""
    pieces = [_without_stale_ends(piece, notes) for piece in pieces]
    runs = grouped(pieces, [gap_m(*pair) <= JOIN_M for pair in pairwise(pieces)])
    if 1 < len(runs) <= MAX_PIECES and (whole := _fitted(pieces)) and len(whole) == len(pieces):
        notes.append("joined the pieces end to end, though their times are in another order")
        return whole
    chains, total_m = runs[:1], length_m(pieces)
    for at, run in enumerate(runs[1:], 1):
        if _is_hole(chains[-1], run, total_m * (at < len(runs) - 1)):
            chains[-1] = chains[-1] + run
        else:
            chains.append(run)
    return _main(path, chains, notes)


def end_to_end(path: File, pieces: list[Piece], notes: list[str]) -> Chain:
    """Drawn pieces as one line."""
    pieces = _once([part for piece in pieces for part in _parted(_without_stale_ends(piece, notes))], notes)
    if len(pieces) == 1:
        return pieces
    pieces = without_overlaps(pieces) if len(pieces) <= MAX_PIECES else pieces
    step_m = _usual_step_m(pieces)
    if all(follows(*pair) and _meet(gap_m(*pair), *pair, step_m) for pair in pairwise(pieces)):
        chain = pieces
    elif len(pieces) > MAX_PIECES:
        raise InputError(f"{path}: has over {MAX_PIECES:,} pieces out of order; export it as one line")
    else:
        chain = _main(path, _chains(pieces, step_m), notes)
    if len(chain) > 1:
        in_order = (np.diff(np.concatenate([piece.rows for piece in chain])) > 0).all()
        how = "that follow one another" if in_order else "end to end, though the file has them otherwise"
        notes.append(f"joined {len(chain):,} pieces {how}")
        if (widest_m := max(gap_m(*pair) for pair in pairwise(chain))) > JOIN_M:
            notes[-1] += f"; the road is taken as straight for up to {widest_m / 1000:.1f} km between them"
    return chain


def _once(pieces: list[Piece], notes: list[str]) -> list[Piece]:
    kept = without_copies(pieces) if 1 < len(pieces) <= MAX_PIECES else pieces
    if len(kept) < len(pieces):
        notes.append(f"left out {(length_m(pieces) - length_m(kept)) / 1000:,.1f} km that are stored twice")
    return kept


def _gaps_m(chain: Chain) -> float:
    return sum(gap_m(*pair) for pair in pairwise(chain))


def _usual_step_m(pieces: list[Piece]) -> float:
    steps_m = np.concatenate([np.diff(piece.along_m) for piece in pieces])
    return float(np.median(steps_m[steps_m > 0])) if steps_m.any() else JOIN_M


def _meet(apart_m: float, one: Piece, other: Piece, step_m: float) -> bool:
    """A scrap must lie nearer than a long piece, to be part of the line."""
    return apart_m <= min(JOIN_M, max(min(one.length_m, other.length_m), 3 * step_m, TOUCH_M))


def _is_hole(before: Chain, after: Chain, track_m: float) -> bool:
    """Whether the gap between two parts of a track is a stretch of its road that was not stored."""
    abreast_m = max(
        math.dist(before[0].start_m, after[0].start_m), math.dist(before[-1].end_m, after[-1].end_m)
    )
    widest_m = max(min(length_m(before), length_m(after)), _HOLE_FRAC * track_m)
    return gap_m(before[-1], after[0]) <= min(widest_m, abreast_m)


def _without_stale_ends(piece: Piece, notes: list[str]) -> Piece:
    """Without the few points beyond a huge jump at either end, where a receiver or a mouse last was."""
    steps_m, few = np.diff(piece.along_m), len(piece.rows) // 4
    if not few:
        return piece
    road_m = np.quantile(steps_m[few:-few], 0.99, method="lower")
    start, stop = 0, len(piece.rows)
    for jump in np.flatnonzero(steps_m > max(_STALE_M, _STALE_STEPS * road_m)).tolist():
        if piece.is_loop and 2 * steps_m[jump] < 0.99 * piece.length_m:  # a lap's straight
            continue
        for beyond in (piece.cut(slice(jump + 1)), piece.cut(slice(jump + 1, None))):
            remote = steps_m[jump] > max(_REMOTE_M, 4 * beyond.length_m)
            if len(beyond.rows) <= few and (remote or len(beyond.rows) <= _STALE_POINTS):
                start, stop = (jump + 1, stop) if jump < few else (start, min(stop, jump + 1))
    if not (count := len(piece.rows) - (stop - start)):
        return piece
    notes.append(f"dropped {counted(count, 'point')} far off the road, beyond its ends")
    return piece.cut(slice(start, stop))


def _parted(piece: Piece) -> list[Piece]:
    """The parts of a line that was pasted together: several times over, in the wrong order, or with strays.

    Any other jump may be a straight road, or a hole in the track.
    """
    steps_m = np.diff(piece.along_m)
    jumps = np.flatnonzero(steps_m > max(JOIN_M, _JUMP_STEPS * _usual_step_m([piece]))) + 1
    if not 0 < len(jumps) <= MAX_PIECES or (piece.is_loop and steps_m.max() < _REMOTE_M):
        return [piece]
    for size in jumps[len(piece.rows) % jumps == 0]:
        if np.array_equal(piece.points_m[size:], piece.points_m[:-size]):
            return [piece.cut(slice(start, start + size)) for start in range(0, len(piece.rows), size)]
    if len(np.unique(piece.points_m, axis=0)) < len(piece.rows) - len(jumps):  # it rides a road again
        return [piece]
    parts = [piece.cut(slice(*ends)) for ends in pairwise([0, *jumps, len(piece.rows)])]
    return parts if len(_fitted(parts)) > 1 else [piece]


def _fitted(pieces: list[Piece]) -> Chain:
    """The line that pieces make with no gap in it, if that leaves out no more than stray points."""
    step_m = _usual_step_m(pieces)
    chain, *others = sorted(_chains(pieces, step_m), key=length_m, reverse=True)
    tight = all(gap_m(*pair) <= max(TOUCH_M, 2.5 * step_m) for pair in pairwise(chain))
    strays = all(
        len(piece.rows) <= _STALE_POINTS and piece.length_m < JOIN_M for other in others for piece in other
    )
    return chain if tight and strays else []


def _chains(pieces: list[Piece], step_m: float) -> list[Chain]:
    """Join the ends that fit best first. Run `i` of touching pieces has the ends `2 i` and `2 i + 1`."""
    runs = grouped(pieces, [gap_m(*pair) <= TOUCH_M and follows(*pair) for pair in pairwise(pieces)])
    far_end = [end ^ 1 for end in range(2 * len(runs))]  # of the chain, for an end that is free
    joined: dict[int, int] = {}
    for _, one, other in sorted(_joints(runs, step_m)):
        if one not in joined and other not in joined and far_end[one] != other:
            joined[one], joined[other] = other, one
            first, last = far_end[one], far_end[other]
            far_end[first], far_end[last] = last, first
    chains = []
    for start in (end for end in range(len(far_end)) if end not in joined and end < far_end[end]):
        entries = [start]
        while entries[-1] ^ 1 in joined:
            entries.append(joined[entries[-1] ^ 1])
        onward_m = sum(length_m(runs[end // 2]) * (-1) ** end for end in entries)
        if abs(onward_m) < _BRANCH_FRAC * sum(length_m(runs[end // 2]) for end in entries):
            onward_m = (-1) ** min(entries)  # no direction has most of it, so the first piece's counts
        entries = entries if onward_m >= 0 else [end ^ 1 for end in reversed(entries)]
        chains.append([piece for end in entries for piece in _entered_at(runs[end // 2], end)])
    return chains


def _entered_at(run: Chain, end: int) -> Chain:
    return [piece.cut(slice(None, None, -1)) for piece in reversed(run)] if end % 2 else run


def _joints(runs: list[Chain], step_m: float) -> set[tuple[float, int, int]]:
    """The ends that could be joined, each pair with a cost: its gap, and more if it goes against the file."""
    from scipy.spatial import KDTree

    ends_m = np.array([end_m for run in runs for end_m in (run[0].start_m, run[-1].end_m)])
    longest = [max(run, key=lambda piece: piece.length_m) for run in runs]
    near: tuple[Floats, Ints] = KDTree(ends_m).query(ends_m, _NEIGHBOURS, distance_upper_bound=JOIN_M)
    pairs = {
        (min(one, other), max(one, other))
        for one, neighbours in enumerate(near[1].tolist())
        for other in neighbours
        if other < len(ends_m)
        and other // 2 != one // 2
        and _meet(math.dist(ends_m[one], ends_m[other]), longest[one // 2], longest[other // 2], step_m)
    }
    total_m = sum(map(length_m, runs))
    for at, (before, after) in enumerate(pairwise(runs)):
        if before[-1].track == after[0].track:
            crossed = _is_hole(before, after, total_m * (0 < at < len(runs) - 2))
        else:
            crossed = gap_m(before[-1], after[0]) <= min(length_m(before), length_m(after)) / 4
        if crossed:
            pairs.add((2 * at + 1, 2 * at + 2))

    def cost_m(one: int, other: int) -> float:
        turned, moved = one % 2 == other % 2, (other - one, one % 2) != (1, 1)
        apart_m = max(math.dist(ends_m[one], ends_m[other]), TOUCH_M)
        shortest_m = min(longest[one // 2].length_m, longest[other // 2].length_m)
        return apart_m + TOUCH_M * (turned + moved) + _START_COST_M * (one == 0) - shortest_m / (total_m + 1)

    return {(cost_m(*pair), *pair) for pair in pairs}


def _main(path: File, chains: list[Chain], notes: list[str]) -> Chain:
    """The longest chain, if the others are clearly strays."""
    main, *strays = sorted(chains, key=length_m, reverse=True)
    if not strays:
        return main
    main_m, stray_m = length_m(main), sum(map(length_m, strays))
    joints_m = np.array([piece.start_m for piece in main[1:]]).reshape(-1, 3)
    forks = any(
        (np.linalg.norm(joints_m - end_m, axis=1) <= TOUCH_M).any()
        for stray in strays
        if length_m(stray) > _BRANCH_FRAC * main_m
        for end_m in (stray[0].start_m, stray[-1].end_m)
    )
    if forks or stray_m > _STRAY_FRAC * main_m + TOUCH_M:
        lengths = listed([f"{length_m(chain) / 1000:,.1f}" for chain in (main, *strays)])
        raise InputError(
            f"{path}: holds lines of {lengths} km that {'fork' if forks else 'do not meet'}, "
            "so it is unclear which is meant; export the one that you want, or join them into one"
        )
    left_out = f"{stray_m / 1000:,.1f} km in {counted(len(strays), 'piece')}"
    notes.append(f"kept the longest line; left out {left_out} apart from it")
    return main
