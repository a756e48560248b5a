"""How far a ride went: by the device's count where that is sound, or else by positions or speed."""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints, running_median, runs
from peloton.base.geometry import apart_m, steps_m
from peloton.base.text import counted
from peloton.formats.tracks.device_log import Samples
from peloton.ride.clean.positions import FASTEST_MPS, SCATTER_M, possible

_JOIN_M = 100.0  # a segment that starts further than this from the last was not ridden to
_STALL_M, _STALL_MPS = 100.0, 2.0  # a receiver at rest does not drift this far, this fast
_MOST_MISMATCH = 1.25  # between the wheel and the positions
_BLOCK_SAMPLES = 60
_FAR_M, _RESET_FRAC = 500.0, 0.75  # even an unsteady count that loses so much, or so much of itself, is reset
_MOVED_FRAC = 0.25  # of the device's distance, the least that a measure must show to stand in for it
_FROM_REST_MPS, _STALE_S = 4.0, 20.0  # nobody is this fast in the first step after so short a stop


def measure_distance(samples: Samples) -> tuple[Floats, list[str]]:
    """The distance ridden up to each sample; NaN throughout if nothing tells it."""
    notes: list[str] = []
    device_m = samples["distance_m"]
    counts = np.nansum(np.abs(np.diff(device_m[~np.isnan(device_m)]))) > 0
    other_m = _by_positions(samples, [] if counts else notes)
    if other_m is None:
        other_m = _by_speed(samples)
    if counts:
        step_m = _by_device(samples, other_m, notes)
    elif other_m is not None:
        step_m = other_m
    else:
        return np.where(np.isnan(device_m).all(), np.nan, np.zeros_like(device_m)), notes
    return np.append(0.0, np.cumsum(step_m)), notes


def _axis(samples: Samples) -> Floats:
    """What a distance is shared out by, over samples that have none."""
    time_s = samples["time_s"]
    return np.arange(len(time_s), dtype=float) if np.isnan(time_s[0]) else time_s


def _shared_out(samples: Samples, rows: Ints, step_m: Floats) -> Floats:
    axis = _axis(samples)
    along_m: Floats = np.interp(axis, axis[rows], np.append(0.0, np.cumsum(step_m)))
    return np.diff(along_m)


def _by_positions(samples: Samples, notes: list[str]) -> Floats | None:
    rows = np.flatnonzero(~np.isnan(samples["lat_deg"]))
    if not rows.size:
        return None
    step_m, step_s = (
        steps_m(samples["lat_deg"][rows], samples["lon_deg"][rows]),
        np.diff(samples["time_s"][rows]),
    )
    carried = (np.diff(samples["segment"][rows]) != 0) & (step_m > _JOIN_M)
    if (unridden := carried | ~possible(step_m, step_s)).any():
        gaps = counted(int(unridden.sum()), "gap")
        notes.append(f"did not count {step_m[unridden].sum() / 1000:,.1f} km across {gaps} in the track")
    return _shared_out(samples, rows, np.where(unridden, 0.0, step_m))


def _by_speed(samples: Samples) -> Floats | None:
    speed_mps, step_s = samples["speed_mps"], np.diff(samples["time_s"])
    if not (speed_mps > 0).any() or not (step_s > 0).any():
        return None
    sound_mps = np.where((speed_mps > 0) & (speed_mps < FASTEST_MPS), speed_mps, 0.0)
    return np.asarray(sound_mps[1:] * np.minimum(step_s, 10 * np.median(step_s)))


def _by_device(samples: Samples, other_m: Floats | None, notes: list[str]) -> Floats:
    """The device's own steps, with the other measure wherever it stalled, ran backward or leapt."""
    spare_m = np.zeros(len(samples["time_s"]) - 1) if other_m is None else other_m
    read = np.flatnonzero(~np.isnan(samples["distance_m"]))
    read_m, unsteady = samples["distance_m"][read], np.zeros(len(samples["time_s"]), dtype=bool)
    unsteady[read] = _unsteady(read_m)
    rows = _updates(samples, read[~_astray(read_m, unsteady[read])])
    step_m, step_s = np.diff(samples["distance_m"][rows]), np.diff(samples["time_s"][rows])
    instead_m = np.diff(np.append(0.0, np.cumsum(spare_m))[rows])
    likely_m = _by_usual_speed(step_m, np.diff(_axis(samples)[rows])) if other_m is None else instead_m
    wrong = _leaps(step_m, step_s, likely_m) | _stalls(step_m, step_s, instead_m)
    shaky = unsteady[rows[1:]] | unsteady[rows[:-1]]
    # A receiver beside a trainer shows too little, and one that is as unsteady too much.
    moved = _MOVED_FRAC < instead_m[shaky].sum() / max(step_m[shaky].clip(0).sum(), 1.0) < _MOST_MISMATCH
    wrong[shaky] = moved | (wrong & ((step_m < 0) | (step_m > _FAR_M)))[shaky]
    mended_m = _shared_out(samples, rows, np.where(wrong, likely_m, step_m))
    if moved:
        mended_m[unsteady[1:]] = spare_m[unsteady[1:]]
    mended_m[: rows[0]], mended_m[rows[-1] :] = spare_m[: rows[0]], spare_m[rows[-1] :]
    if _is_miscalibrated(samples, mended_m, spare_m):
        notes.append(
            f"measured by the positions, as the device's {mended_m.sum() / 1000:.1f} km disagree with them"
        )
        return spare_m
    back_m = np.diff(read_m).clip(max=0)
    if np.abs(likely_m - step_m)[wrong].sum() - back_m.sum() > SCATTER_M:
        places = counted(max(len(runs(wrong)), len(runs(back_m < 0))), "place")
        notes.append(f"mended the distance at {places} where it stalled, ran backward or leapt")
    return mended_m


def _leaps(step_m: Floats, step_s: Floats, likely_m: Floats) -> NDArray[np.bool_]:
    """Steps back, impossible steps, and leaps that a step back undoes."""
    wrong = (step_m < 0) | ~possible(step_m, step_s)
    for before, back in pairwise(np.flatnonzero((step_m < 0) | (step_m > SCATTER_M + 2 * likely_m))):
        if step_m[before] * step_m[back] < 0 and abs(step_m[before] + step_m[back]) < abs(step_m[back]) / 2:
            wrong[[before, back]] = True
    return np.asarray(wrong)


def _stalls(step_m: Floats, step_s: Floats, instead_m: Floats) -> NDArray[np.bool_]:
    """Steps in which the count stood while the rider did not, and the leap with which it caught up."""
    wrong = np.zeros(len(step_m), dtype=bool)
    for start, stop in runs(step_m == 0):
        riding = ~(instead_m[start:stop] < _STALL_MPS * step_s[start:stop])
        if riding.sum() > 3 and instead_m[start:stop][riding].sum() > _STALL_M:
            wrong[start:stop] |= riding
            wrong[stop : stop + 1] |= step_m[stop : stop + 1] > SCATTER_M + 2 * instead_m[stop : stop + 1]
    return wrong


def _unsteady(read_m: Floats) -> NDArray[np.bool_]:
    """The spells in which the count falls again and again, as when two counts are written by turns."""
    step_m, unsteady = np.diff(read_m), np.zeros(len(read_m), dtype=bool)
    falls = np.flatnonzero(step_m < 0)
    for first, second in pairwise(falls):
        if second - first < _BLOCK_SAMPLES and min(step_m[first], step_m[second]) < -SCATTER_M:
            unsteady[max(first - _BLOCK_SAMPLES // 2, 0) : second + _BLOCK_SAMPLES // 2] = True
    return unsteady


def _astray(device_m: Floats, unsteady: NDArray[np.bool_]) -> NDArray[np.bool_]:
    """Readings that stand out alone above the rest, or lie below a distance that had been reached.

    What the count climbs back is not ridden again. It has started afresh only if no leap undoes its fall,
    and that fall is far.
    """
    astray, step_m = np.zeros(len(device_m), dtype=bool), np.diff(device_m)
    if not (step_m < 0).any():
        return astray
    astray[1:-1] = (step_m[1:] < -_STALL_M) & (step_m[:-1] + step_m[1:] >= 0) & (device_m[2:] > 0)
    rows, usual_m = np.flatnonzero(~astray), np.median(step_m.clip(0))
    read_m, regained, until = device_m[rows], _regained(device_m[rows].tolist()), 0
    for top in np.flatnonzero(np.diff(read_m) < 0):
        end, fall_m = regained[top], read_m[top] - read_m[top + 1]
        undone = end < len(read_m) and read_m[end] - read_m[end - 1] > usual_m + fall_m / 3
        far = fall_m > max(SCATTER_M, min(_FAR_M, _RESET_FRAC * read_m[top]) * unsteady[rows[top]])
        if top >= until and (undone or not far):
            astray[rows[top + 1 : end]], until = True, end
    return astray


def _regained(read_m: list[float]) -> list[int]:
    """For each reading, the index of the next that is as high; or else the length of the list."""
    regained, waiting = [len(read_m)] * len(read_m), list[int]()
    for at, value_m in enumerate(read_m):
        while waiting and read_m[waiting[-1]] <= value_m:
            regained[waiting.pop()] = at
        waiting.append(at)
    return regained


def _by_usual_speed(step_m: Floats, step_s: Floats) -> Floats:
    """Each step at the speed of those round it, for a ride that has no other measure. A pause is no step."""
    if not step_m.size:
        return step_m
    usual_mps = running_median(step_m.clip(0) / step_s, min(5, len(step_m) - 1))
    paused = (step_m < 0) & (step_s > _STALE_S + 2 * np.median(step_s))
    return np.where(paused, 0.0, usual_mps * step_s)


def _updates(samples: Samples, rows: Ints) -> Ints:
    """The rows with a fresh distance. Some devices repeat one for a few seconds, and then catch up."""
    time_s, step_m = samples["time_s"][rows], np.diff(samples["distance_m"][rows])
    fresh = np.ones(len(rows), dtype=bool)
    for start, stop in runs(step_m[:-1] == 0):
        sudden = step_m[stop] > _FROM_REST_MPS * (time_s[stop + 1] - time_s[stop])
        fresh[start + 1 : stop + 1] = not (sudden and time_s[stop + 1] - time_s[start] < _STALE_S)
    return rows[fresh]


def _is_miscalibrated(samples: Samples, device_m: Floats, other_m: Floats) -> bool:
    """Judged only by a receiver that nearly always had a fix, and was not standing beside a trainer."""
    lat_deg, lon_deg = samples["lat_deg"], samples["lon_deg"]
    placed = ~np.isnan(lat_deg)
    if placed.mean() < 0.9:
        return False
    reach_m = apart_m(lat_deg[placed][0], lon_deg[placed][0], lat_deg[placed], lon_deg[placed]).max()
    if reach_m < 500:
        return False
    blocks = np.arange(0, len(device_m), _BLOCK_SAMPLES)
    wheel_m, fixes_m = np.add.reduceat(device_m, blocks), np.add.reduceat(other_m, blocks)
    ratios = wheel_m[fixes_m > _STALL_M] / fixes_m[fixes_m > _STALL_M]
    return bool(ratios.size) and not 1 / _MOST_MISMATCH < np.median(ratios) < _MOST_MISMATCH
