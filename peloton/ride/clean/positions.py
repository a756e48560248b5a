"""A ride's positions, without those that jump off the road or dart along it."""

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, running_median, runs, smooth
from peloton.base.geometry import apart_m, steps_m
from peloton.base.text import counted
from peloton.formats.tracks.device_log import Samples

FASTEST_MPS, SCATTER_M = 45.0, 30.0  # nothing on a bicycle goes further in a step than these allow
_JUMP_SPEEDS = 2.5  # a jump is this many times the speed round it, and the scatter
_WILD_SAMPLES = 30  # the most that a receiver gives before it finds itself again
_DART_MPS, _DART_S, _DARTS = 15.0, 5.0, 4  # nobody turns round so fast, in so short a step, so often
_ONWARD_STEPS = 10.0  # the direction of travel is that of about so many steps either side
_DRAWN_JUMP_M = 20_000.0


def mend_positions(samples: Samples) -> tuple[Samples, list[str]]:
    """Drop positions that jump off the road or dart along it. Their samples keep all else."""
    rows = np.flatnonzero(~np.isnan(samples["lat_deg"]))
    if len(rows) < 4:
        return samples, []
    track = [samples[channel][rows] for channel in ("time_s", "lat_deg", "lon_deg")]
    wild = _behind(*track)
    if (~wild).sum() > 3:
        wild[~wild] = _wild(*(column[~wild] for column in track))
    if not wild.any():
        return samples, []
    mended = {channel: samples[channel].copy() for channel in ("lat_deg", "lon_deg")}
    for column in mended.values():
        column[rows[wild]] = np.nan
    return samples | mended, [
        f"dropped {counted(int(wild.sum()), 'position')} far off the road, or out of step"
    ]


def _behind(time_s: Floats, lat_deg: Floats, lon_deg: Floats) -> NDArray[np.bool_]:
    """Where the track darts to and fro along the road, as when two are written by turns, what lags."""
    step_m, step_s = steps_m(lat_deg, lon_deg), np.diff(time_s)
    east_deg = np.diff(np.unwrap(lon_deg, period=360)) * np.cos(np.radians(lat_deg[1:]))
    step = step_m * np.exp(1j * np.arctan2(np.diff(lat_deg), east_deg))  # east, and north as imaginary
    fast = (step_m > _DART_MPS * np.maximum(step_s, 1.0)) & (step_s <= _DART_S)
    turned = (step[1:] * step[:-1].conj()).real < -0.8 * step_m[1:] * step_m[:-1]
    darts, behind = np.flatnonzero(turned & (fast[1:] | fast[:-1])), np.zeros(len(time_s), dtype=bool)
    spells = np.zeros(len(step), dtype=bool)
    for first, last in zip(darts, darts[_DARTS - 1 :], strict=False):
        if last - first < 2 * _WILD_SAMPLES:
            spells[max(first - _WILD_SAMPLES, 0) : last + _WILD_SAMPLES] = True
    if spells.any():
        onward = np.exp(
            -1j * np.angle(smooth(step.real, _ONWARD_STEPS) + 1j * smooth(step.imag, _ONWARD_STEPS))
        )
        for start, stop in runs(spells):
            along_m = np.append(0.0, np.cumsum((step[start:stop] * onward[start:stop]).real))
            behind[start : stop + 1] = along_m < np.maximum.accumulate(along_m)
    return behind


def _wild(time_s: Floats, lat_deg: Floats, lon_deg: Floats) -> NDArray[np.bool_]:
    """Positions between a jump off the road and the jump back, or beyond an impossible jump at either end."""
    step_m, step_s = steps_m(lat_deg, lon_deg), np.diff(time_s)
    if np.isnan(time_s[0]):
        jumps = impossible = step_m > max(_DRAWN_JUMP_M, 100 * np.median(step_m))
    else:
        usual_mps = running_median(step_m / step_s, min(10, len(step_m) - 1))
        jumps = step_m > SCATTER_M + _JUMP_SPEEDS * usual_mps * np.maximum(step_s, 1.0)
        impossible = jumps & ~possible(step_m, step_s)
    wild = np.zeros(len(lat_deg), dtype=bool)
    at = np.flatnonzero(jumps)
    for number, out in enumerate(at):
        backs = at[number + 1 : np.searchsorted(at, out + _WILD_SAMPLES, "right")]
        if not wild[out] and backs.size:
            across_m = apart_m(lat_deg[out], lon_deg[out], lat_deg[backs + 1], lon_deg[backs + 1])
            if (returns := across_m < np.minimum(step_m[out], step_m[backs]) * 0.7).any():
                wild[out + 1 : backs[returns][0] + 1] = True
    few = min(_WILD_SAMPLES, len(wild) // 4)
    for jump in np.flatnonzero(impossible & ~wild[1:] & ~wild[:-1]):
        if jump < few:
            wild[: jump + 1] = True
        elif jump >= len(step_m) - few:
            wild[jump + 1 :] = True
    return wild


def possible(step_m: Floats, step_s: Floats) -> NDArray[np.bool_]:
    """Which steps a bicycle could make in their time. Steps with no time are all possible."""
    return ~(step_m > SCATTER_M + FASTEST_MPS * np.maximum(step_s, 1.0))
