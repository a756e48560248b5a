"""Recorded heights, cleaned: voids filled, spikes dropped, tunnels bridged, and noise smoothed away.

The thresholds are fitted to the published ascent and steepest ramps of 56 Tour de France stages.
"""

from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, running_median, runs, smooth
from peloton.base.errors import InputError
from peloton.base.text import Routine, at_km, counted

LOWEST_M, HIGHEST_M = -450.0, 6000.0  # the shore of the Dead Sea, and above the highest pass
MAX_GRADE_FRAC = 0.28  # the steepest raced ramps, over the length that the grid resolves

_LONG_VOID_M = 2000.0
_CLIFF_FRAC, _CLIFF_M = 0.4, 8.0  # a step between two points is false past this gradient plus this height
_HOPELESS_SHARE = 0.25  # a course with this much cliff is not noisy but misread
_SPIKE_POINTS = 5
# Zeros are false if the next point is this high, and either too steep for a road to reach, or this near and
# this steep where the road beyond it is not. These are guesses.
_SHORE_M, _SHORE_STEP_M, _SHORE_FRAC = 4.0, 150.0, 0.1
_BRIDGE_M = 1000.0  # the longest false hump or hollow that is bridged
_SIGMAS_M = (20.0, 50.0, 100.0, 200.0)
# The roughness at which each of those widths is used: first that of a sensor, over tens of metres, and then
# that of a terrain model, which puts a mountain road now above and now below its ledge.
_ROUGHNESS_M = ((0.04, 0.18, 0.5, 1.5), (0.05, 0.12, 0.3, 0.7))
_ROUGHNESS_REACH_M = (700.0, 1500.0)
_ROUGHNESS_STRIDE = 4  # samples this close say the same


def clean_heights(distance_m: Floats, height_m: Floats, grid_m: Floats) -> tuple[Floats, list[str]]:
    """The road's height at the evenly spaced `grid_m`, and notes on what was mended."""
    sound, notes = _sound_heights(distance_m, height_m)
    step_m = float(grid_m[1])
    heights_m = np.interp(grid_m, distance_m[sound], height_m[sound])
    too_steep = np.abs(np.diff(smooth(heights_m, _SIGMAS_M[1] / step_m))) > _CLIFF_FRAC * step_m
    if too_steep.mean() > _HOPELESS_SHARE:
        raise InputError(f"is steeper than {_CLIFF_FRAC:.0%} for much of its length; check its units")
    if bridged := _bridge(heights_m, step_m):
        notes.append(
            Routine(f"levelled {counted(len(bridged), 'false hump')} (tunnel or bridge?) at {at_km(bridged)}")
        )
    heights_m = _denoise(heights_m, step_m)
    if steep := runs(np.abs(np.diff(heights_m)) > MAX_GRADE_FRAC * step_m):
        where = at_km(start * step_m for start, _ in steep)
        notes.append(
            Routine(f"eased {counted(len(steep), 'ramp')} steeper than {MAX_GRADE_FRAC:.0%} at {where}")
        )
        heights_m = _ease(heights_m, grid_m)
    return heights_m, notes


def without_false_zeros(distance_m: Floats, height_m: Floats) -> Floats:
    """NaN for the zeros that stand for no height. A road comes down to the sea; these start with a jump."""
    known = np.flatnonzero(~np.isnan(height_m))
    known_m, zero = height_m[known], height_m[known] == 0
    if not zero.any() or zero.all():
        return height_m
    step_m = np.maximum(np.diff(distance_m[known]), 1.0)
    grade_frac = np.abs(np.diff(known_m)) / step_m
    lands = runs(~zero)
    by_the_sea = len(lands) <= _SPIKE_POINTS and zero.mean() > 0.5
    jumps = np.zeros(len(known) + 1, dtype=bool)  # before each point
    for start, stop in lands:
        if by_the_sea and stop - start <= _SPIKE_POINTS < len(known) / 10:  # a spike, and the zeros are true
            continue
        slopes_frac = grade_frac[start : stop - 1]
        for edge, shore, inland_frac in ((start, start, slopes_frac[:3]), (stop, stop - 1, slopes_frac[-3:])):
            if 0 < edge < len(known) and abs(known_m[shore]) > _SHORE_M:
                sudden = (
                    step_m[edge - 1] < _SHORE_STEP_M
                    and len(inland_frac)
                    and grade_frac[edge - 1] > max(_SHORE_FRAC, 4 * inland_frac.max())
                )
                jumps[edge] = sudden or grade_frac[edge - 1] > MAX_GRADE_FRAC
    height_m = height_m.copy()
    for start, stop in runs(zero):
        if jumps[start] or jumps[stop]:
            height_m[known[start:stop]] = np.nan
    return height_m


def _sound_heights(distance_m: Floats, height_m: Floats) -> tuple[NDArray[np.intp], list[str]]:
    height_m = without_false_zeros(distance_m, height_m)
    missing = np.isnan(height_m)
    possible = (height_m >= LOWEST_M) & (height_m <= HIGHEST_M)
    impossible = ~missing & ~possible
    if missing.sum() > len(height_m) - 2:
        raise InputError("has no heights; give a raster with --dem, or export it with elevation")
    if possible.sum() < max(2, impossible.sum()):
        raise InputError(
            f"heights such as {height_m[impossible][0]:g} m are outside {LOWEST_M:g} to {HIGHEST_M:g} m; "
            "check their unit"
        )
    sound = np.flatnonzero(possible)
    spikes = _spikes(distance_m[sound], height_m[sound])
    impossible[sound[spikes]] = True
    sound = sound[~spikes]

    notes: list[str] = []
    if missing.any():
        ends_m = np.concatenate([distance_m[:1], distance_m[sound], distance_m[-1:]])
        where = at_km(distance_m[start] for start, _ in runs(missing))
        notes.append(Routine(f"filled in {counted(int(missing.sum()), 'missing height')} at {where}"))
        if (void_m := np.diff(ends_m).max()) > _LONG_VOID_M:
            notes[-1] += f"; the profile is a guess for up to {void_m / 1000:.1f} km on end"
    if impossible.any():
        where = at_km(distance_m[start] for start, _ in runs(impossible))
        notes.append(Routine(f"dropped {counted(int(impossible.sum()), 'implausible height')} at {where}"))
    if not height_m[sound].any():
        notes.append("every height is 0, so the course is level; export it with elevation if it is not")
    return sound, notes


def _spikes(distance_m: Floats, height_m: Floats) -> NDArray[np.bool_]:
    """Points between a cliff and the cliff that undoes it, or between a cliff and an end of the track."""
    rise_m = np.diff(height_m)
    cliffs = np.flatnonzero(np.abs(rise_m) > _CLIFF_FRAC * np.diff(distance_m) + _CLIFF_M).tolist()
    spikes = np.zeros(len(height_m), dtype=bool)
    unpaired = set(cliffs)
    for out, back in pairwise(cliffs):
        short = back - out <= _SPIKE_POINTS or distance_m[back] - distance_m[out + 1] <= _BRIDGE_M
        undone = abs(rise_m[out] + rise_m[back]) < max(abs(rise_m[out]), abs(rise_m[back])) / 2
        if out in unpaired and short and undone:
            spikes[out + 1 : back + 1] = True
            unpaired -= {out, back}
    for cliff in unpaired:  # a receiver that has only just been switched on, or is being switched off
        for end in (slice(0, cliff + 1), slice(cliff + 1, None)):
            if len(spikes[end]) < len(spikes) / 4 and np.ptp(distance_m[end]) < _BRIDGE_M / 5:
                spikes[end] = True
    return spikes


def _bridge(height_m: Floats, step_m: float) -> list[float]:
    """Level, in place, where the track goes over a tunnel's hill or under a viaduct. Returns the places."""
    grade_frac = np.gradient(smooth(height_m, _SIGMAS_M[0] / step_m), step_m)
    walls = [
        (start, stop - 1)
        for sign in (1, -1)
        for start, stop in runs(sign * grade_frac > MAX_GRADE_FRAC / 2)
        if np.abs(grade_frac[start:stop]).max() > MAX_GRADE_FRAC * 0.7
    ]
    bridged, done = [], -1
    for (start, top), (back, end) in pairwise(sorted(walls)):
        opposed = grade_frac[start] * grade_frac[end] < 0
        too_steep = np.abs(grade_frac[start : end + 1]).max() > MAX_GRADE_FRAC
        if start > done and opposed and too_steep and (back - top) * step_m <= _BRIDGE_M:
            height_m[start : end + 1] = np.linspace(height_m[start], height_m[end], end + 1 - start)
            bridged.append(start * step_m)
            done = end
    return bridged


def _denoise(height_m: Floats, step_m: float) -> Floats:
    """Smooth each part as much as it needs: noise is rough all along, a real ramp only at its ends."""
    levels_m = np.array([smooth(height_m, sigma_m / step_m) for sigma_m in _SIGMAS_M])
    choices, samples = np.arange(len(_SIGMAS_M)), np.arange(len(height_m))
    level = np.zeros_like(height_m)
    for scale, (limits_m, reach_m) in enumerate(zip(_ROUGHNESS_M, _ROUGHNESS_REACH_M, strict=True)):
        detail_m = levels_m[scale] - levels_m[scale + 1]
        detail_m -= smooth(detail_m, _SIGMAS_M[scale + 1] / step_m)  # an even crest or hollow is not rough
        reach = round(reach_m / step_m / _ROUGHNESS_STRIDE)
        roughness_m = smooth(running_median(np.abs(detail_m[::_ROUGHNESS_STRIDE]), reach), reach / 3)
        roughness_m = np.interp(samples, samples[::_ROUGHNESS_STRIDE], roughness_m)
        level = np.maximum(level, np.interp(roughness_m, limits_m, choices))
    weights = np.maximum(1 - np.abs(level - choices[:, None]), 0)
    blend_m: Floats = np.sum(levels_m * weights, axis=0)
    return blend_m


def _ease(height_m: Floats, grid_m: Floats) -> Floats:
    """The mean of the profiles just under and just over this one that are nowhere too steep."""
    ramp_m = MAX_GRADE_FRAC * grid_m

    def under(top_m: Floats) -> Floats:
        ahead_m = np.minimum.accumulate((top_m + ramp_m)[::-1])[::-1] - ramp_m
        return np.minimum(np.minimum.accumulate(top_m - ramp_m) + ramp_m, ahead_m)

    return (under(height_m) - under(-height_m)) / 2
