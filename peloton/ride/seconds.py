"""A ride second by second, however unevenly it was recorded."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints, runs, smooth
from peloton.base.errors import InputError
from peloton.formats.tracks.device_log import Samples

MAX_SECONDS = 3_000_000  # five weeks without a rest

_GAP_S, _GAP_STEPS = 15.0, 5.0  # a step longer than both may hide a pause
_LONGEST_PAUSE_S = 1800.0  # a body has recovered by then, so a longer one is cut to this
_STOPPED_MPS = 0.7
_SPEED_SIGMA_S = 1.0
_BLIP_S = 8  # a shorter silence of the power meter is bridged


@dataclass(frozen=True, eq=False)
class Seconds:
    """A ride's distance, speed and power for each second.

    One value for each second, and for `distance_m` one more: the start of each, and the end of the last.

    A pause is there as seconds that are not `moving`, with no power. Power is NaN where the meter was silent.
    """

    distance_m: Floats
    speed_mps: Floats
    moving: NDArray[np.bool_]
    metered: NDArray[np.bool_]  # the meter was heard, or its silence meant zero
    power_w: Floats
    sample_s: Floats  # where each of the ride's samples falls

    @property
    def middle_m(self) -> Floats:
        """The distance at the middle of each second."""
        return (self.distance_m[1:] + self.distance_m[:-1]) / 2

    @property
    def moving_s(self) -> Floats:
        """The moving time at each of `distance_m`."""
        return np.append(0.0, np.cumsum(self.moving))


def by_seconds(samples: Samples) -> Seconds:
    """Resample a ride to one value a second, with its pauses told from gaps in the recording."""
    step_s, distance_m = np.diff(samples["time_s"]), np.nan_to_num(samples["distance_m"])
    step_m = np.diff(distance_m)
    gap = step_s > max(_GAP_S, _GAP_STEPS * np.median(step_s))
    rolling = ~gap & (step_m > _STOPPED_MPS * step_s)
    usual_mps = step_m[rolling].sum() / step_s[rolling].sum() if rolling.any() else np.inf
    # A gap that was crossed at under half the usual speed is a pause, and then the riding of its distance.
    paused = gap & (step_m < 0.5 * usual_mps * step_s)
    riding_s = np.where(paused, step_m / usual_mps, step_s)
    pause_s = np.minimum(step_s - riding_s, _LONGEST_PAUSE_S)
    sample_s = np.append(0.0, np.cumsum(riding_s + pause_s))
    if sample_s[-1] > MAX_SECONDS:
        raise InputError(f"lasts over {MAX_SECONDS / 86_400:.0f} days; split it into shorter rides")

    edges_s = np.arange(max(round(sample_s[-1]), 1) + 1.0)
    step = np.clip(np.searchsorted(sample_s, edges_s[:-1] + 0.5) - 1, 0, len(step_s) - 1)
    knots = np.arange(1, len(sample_s))[paused]
    knots_s = np.insert(sample_s, knots, (sample_s[:-1] + pause_s)[paused])
    along_m = np.interp(edges_s, knots_s, np.insert(distance_m, knots, distance_m[:-1][paused]))
    speed_mps = np.diff(along_m)
    in_pause = edges_s[:-1] + 0.5 < (sample_s[:-1] + pause_s)[step]
    moving = ~in_pause
    if rolling.any() or not np.isnan(samples["lat_deg"]).all():  # else it is a trainer with no speed
        moving &= smooth(speed_mps, _SPEED_SIGMA_S) > _STOPPED_MPS
    power_w = _power_w(samples, sample_s, edges_s, step)
    power_w[gap[step]] = np.nan
    metered = ~np.isnan(power_w)
    if metered.any():
        power_w[in_pause | (np.isnan(power_w) & ~moving)] = 0.0
    return Seconds(along_m, speed_mps, moving, metered, power_w, sample_s)


def _power_w(samples: Samples, sample_s: Floats, edges_s: Floats, step: Ints) -> Floats:
    """A sample's power held over the step that led to it. A meter may fall silent when the pedals stop."""
    power_w = samples["power_w"][1:].copy()
    silent = np.isnan(power_w)
    if silent.all():
        return np.full(len(step), np.nan)
    power_w[silent & (samples["cadence_rpm"][1:] == 0)] = 0.0
    if not (power_w == 0).any() and np.median([stop - start for start, stop in runs(silent)] or [0]) > 2:
        power_w[silent] = 0.0  # this file leaves out every zero
    known = ~np.isnan(power_w)
    bridged_w = np.interp(sample_s[1:], sample_s[1:][known], power_w[known])
    for start, stop in runs(~known):
        known[start:stop] = sample_s[stop] - sample_s[start] <= _BLIP_S
    work_j = np.append(0.0, np.cumsum(bridged_w * np.diff(sample_s)))
    return np.where(known[step], np.diff(np.interp(edges_s, sample_s, work_j)), np.nan)
