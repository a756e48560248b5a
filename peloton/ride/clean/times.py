"""A log's times, mended: in order, one for each sample, and without leaps."""

import time

import numpy as np

from peloton.base.arrays import Floats, Ints
from peloton.base.geometry import steps_m
from peloton.base.text import counted
from peloton.formats.common.times import DAY_S, EARLIEST_DATE_S, ROLLOVER_NOTE, ROLLOVER_S
from peloton.formats.tracks.device_log import Samples
from peloton.ride.clean.positions import SCATTER_M

_LONGEST_PAUSE_S = 14 * DAY_S  # a tour may be one file; a longer wait is a fault of the clock
_SLIP_S = 3.0  # a step back of less than this is a clock being set
_UNDONE_FRAC = 0.05  # two leaps undo each other if they agree within this, and a few steps
_PAIRED_LEAPS = 1000
_COARSEST_S = 60.0  # a spreadsheet drops the seconds


def mend_times(samples: Samples) -> tuple[Samples, list[str]]:
    """The samples with times that rise strictly, or else with none."""
    time_s = samples["time_s"]
    known = ~np.isnan(time_s)
    if len(time_s) > 1 and (known.mean() < 0.5 or np.ptp(time_s[known]) == 0):
        notes = ["ignored the times, as most points have none of their own"] if known.any() else []
        return samples | {"time_s": np.full_like(time_s, np.nan)}, notes
    if len(time_s) == 1:
        return samples, []
    notes = []
    if (behind := np.abs(time_s + ROLLOVER_S - _latest_s(time_s)) < _LONGEST_PAUSE_S).any():
        samples = samples | {"time_s": (time_s := time_s + ROLLOVER_S * behind)}
        notes.append(ROLLOVER_NOTE)
    if not known.all():
        rows = np.arange(len(time_s))
        samples = samples | {"time_s": np.interp(rows, rows[known], time_s[known])}
        notes.append(f"guessed the time of {counted(int((~known).sum()), 'sample')} that had none")
    samples = _merged(_in_order(samples, notes), notes)
    return samples | {"time_s": _spread(_without_leaps(samples["time_s"], notes))}, notes


def _latest_s(time_s: Floats) -> float:
    """The last of the times that are not in the future."""
    return float(time_s.max(where=time_s < time.time() + DAY_S, initial=-np.inf))


def _rows(samples: Samples, rows: Ints) -> Samples:
    return {channel: column[rows] for channel, column in samples.items()}


def _path_m(samples: Samples) -> float:
    placed = ~np.isnan(samples["lat_deg"])
    if placed.any():
        return float(steps_m(samples["lat_deg"][placed], samples["lon_deg"][placed]).sum())
    return float(np.abs(np.diff(samples["distance_m"][~np.isnan(samples["distance_m"])])).sum())


def _in_order(samples: Samples, notes: list[str]) -> Samples:
    """Where times step back, either the samples are out of order or the clock is wrong. The path tells."""
    step_s = np.diff(samples["time_s"])
    if not (step_s < 0).any():
        return samples
    by_time = _rows(samples, np.argsort(samples["time_s"], kind="stable"))
    mostly_back = (step_s < 0).sum() > (step_s > 0).sum()
    if not (mostly_back or _path_m(by_time) < _path_m(samples) - 1 or _is_stored_twice(by_time)):
        return samples
    notes.append("put the samples in the order of their times")
    return by_time


def _is_stored_twice(by_time: Samples) -> bool:
    """Whether samples with one time agree, where that cannot be chance. A trainer has no path to tell."""
    twins = np.flatnonzero(np.diff(by_time["time_s"]) == 0)
    legs = np.nan_to_num([by_time[channel] for channel in ("power_w", "heart_rate_bpm", "cadence_rpm")])
    if not twins.size or not np.array_equal(legs[:, twins], legs[:, twins + 1]):
        return False
    if (steps_m(by_time["lat_deg"], by_time["lon_deg"])[twins] > SCATTER_M).any():
        return False
    return bool(np.ptp(legs[:, twins], axis=1).any()) or 2 * len(twins) >= legs.shape[1]


def _merged(samples: Samples, notes: list[str]) -> Samples:
    """Records with one time are one sample, unless they tell of different places or powers."""
    same = np.diff(samples["time_s"]) == 0
    for channel in ("lat_deg", "lon_deg", "distance_m", "power_w"):
        same &= ~(np.abs(np.diff(samples[channel])) > 0)
    if not same.any():
        return samples
    notes.append(f"merged {counted(int(same.sum()), 'record')} into a sample with the same time")
    firsts = np.flatnonzero(np.append(True, ~same))
    return {channel: np.fmax.reduceat(column, firsts) for channel, column in samples.items()}


def _without_leaps(time_s: Floats, notes: list[str]) -> Floats:
    """Make a usual step of each step back, each leap of weeks, and each leap that a step back undoes."""
    step_s = np.diff(time_s)
    wrong = (step_s < 0) | (step_s > _LONGEST_PAUSE_S)
    if not wrong.any():
        return time_s
    forward_s = step_s[~wrong & (step_s > 0)]
    usual_s = float(np.median(forward_s)) if forward_s.size else 1.0
    for back in np.flatnonzero((step_s < -_SLIP_S) & (step_s > -_LONGEST_PAUSE_S))[:_PAIRED_LEAPS]:
        miss_s = np.where(wrong | (step_s < -step_s[back]), np.inf, step_s + step_s[back])
        if miss_s[leap := np.argmin(miss_s)] < 3 * usual_s - _UNDONE_FRAC * step_s[back]:
            wrong[leap] = True
    notes.append(f"mended the clock at {counted(int(wrong.sum()), 'place')} where it stepped back or leapt")
    mended_s = np.append(0.0, np.cumsum(np.where(wrong, usual_s, step_s)))
    dated = (time_s > EARLIEST_DATE_S) & (time_s < time.time() + DAY_S)
    starts_s = np.sort((time_s - mended_s)[dated if dated.any() else slice(None)])
    return np.asarray(mended_s + starts_s[len(starts_s) // 2])


def _spread(time_s: Floats) -> Floats:
    """Samples that share a time, as a coarse clock gives them, are spaced out toward the next."""
    stamps_s, firsts, counts = np.unique(time_s, return_index=True, return_counts=True)
    if len(stamps_s) == len(time_s):
        return time_s
    step_s = np.diff(stamps_s)
    tick_s = min(np.median(step_s), _COARSEST_S) if step_s.size else 1.0
    room_s = np.minimum(np.append(step_s, tick_s), tick_s)
    within = np.arange(len(time_s)) - np.repeat(firsts, counts)
    return np.asarray(time_s + within * np.repeat(room_s / counts, counts))
