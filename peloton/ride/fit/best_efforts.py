"""A rider's best efforts, and the CP, W′ and peak power that they show.

Any effort is a lower bound, and only some are all-out. So the curve is not drawn through them but laid on
top of them: the most probable one, if each effort either touches it or falls some way short. It is then
raised if a run of efforts would have overdrawn W′.
"""

from dataclasses import dataclass
from inspect import unwrap
from itertools import pairwise

import numpy as np

from peloton.base.arrays import Floats
from peloton.physics.physiology import next_w_balance_j
from peloton.ride.fit.part import Part
from peloton.ride.model.bodies import holdable_w, usual_peak_w, usual_w_prime_j

DURATIONS_S = (
    1,
    5,
    15,
    30,
    *(60 * minutes for minutes in (1, 2, 3, 4, 5, 8, 10, 12, 15, 20, 30, 45, 60, 120, 180, 300)),
)
SHORTEST_S = 120  # CP + W′/t overstates anything shorter

_SPRINT_S = 5  # long enough for a faulty reading not to count
_SPRINT_CPS = 2.3  # a best of fewer times CP than this was no sprint
_TOUCH_SD, _SHORTFALL_FRAC = 0.012, 0.12  # the scatter of all-out efforts, and the usual lack of the others
_ALL_OUT_FRAC = 0.25
_W_PRIME_SD = 0.3  # of its logarithm, among riders with one CP
_LEAST_SD_FRAC, _DOUBTFUL_SD_FRAC = (0.03, 0.15), (0.08, 0.3)  # of CP and W′; estimates
_TELLING_RATIO = 2.4  # between the lengths of two efforts, for them to tell W′ from CP
_HARD_BPM, _EASING_FRAC = 145.0, 0.1
_MOST_W_PRIME_J = 50_000.0
_OVERDRAFT_FRAC, _RAISE_SDS = 0.1, 0.15  # of W′, which the balance is good to; and each step to make it up
_NEAR_CP_S = 1200  # CP is sought round the best effort of about this length
_MIDDLE_S = 480  # between a short effort and a long one


@dataclass(frozen=True)
class Effort:
    """The best mean power for one duration.

    Attributes:
        duration_s: How long it lasted.
        power_w: Its mean power.
        ride: The name of the ride that it was in.
        at_m: How far into that ride it began.
        heart_rate_bpm: Its mean heart rate, if that was recorded.
        easing_frac: The share of its time that was spent under half its power.
    """

    duration_s: int
    power_w: float
    ride: str
    at_m: float
    heart_rate_bpm: float | None = None
    easing_frac: float = 0.0  # of its time, spent under half its power


@dataclass(frozen=True)
class CriticalPower:
    """The CP, W′ and peak power that efforts show, with their deviations and doubts by name."""

    cp_w: float
    w_prime_j: float
    peak_w: float
    sds: dict[str, float]
    efforts: tuple[Effort, ...]
    warnings: dict[str, str]


def best_window(power_w: Floats, duration_s: int) -> tuple[int, float]:
    """The second at which the best effort of this length starts, and its power."""
    work_j = np.append(0.0, np.cumsum(power_w))
    means_w = (work_j[duration_s:] - work_j[:-duration_s]) / duration_s
    return int(np.argmax(means_w)), float(means_w.max())


def balance_j(power_w: Floats, cp_w: float, w_prime_j: float) -> Floats:
    """What is left of W′, at the start and after each second."""
    step, left_j = unwrap(next_w_balance_j), [w_prime_j]  # as plain Python it is done before numba starts
    for second_w in power_w.tolist():
        left_j.append(step(left_j[-1], w_prime_j, cp_w, second_w, 1.0))
    return np.array(left_j)


def _efforts_in(part: Part) -> list[Effort]:
    """A pause, or a silence of the meter, counts as no power."""
    ride, seconds, rows = part.ride, part.ride.seconds, np.flatnonzero(part.seconds)
    power_w, efforts = np.nan_to_num(seconds.power_w[rows]), []
    for duration_s in (each for each in DURATIONS_S if each <= len(rows)):
        start, mean_w = best_window(power_w, duration_s)
        within = slice(*np.searchsorted(seconds.sample_s, [rows[start], rows[start] + duration_s]))
        beats = ride.columns["heart_rate_bpm"][within]
        heart_rate_bpm = None if np.isnan(beats).all() else float(np.nanmean(beats))
        easing_frac = float(np.mean(power_w[start : start + duration_s] < mean_w / 2))
        at_m = float(seconds.distance_m[rows[start]])
        efforts.append(Effort(duration_s, mean_w, ride.name, at_m, heart_rate_bpm, easing_frac))
    return efforts


def fit_critical_power(parts: list[Part]) -> CriticalPower | None:
    """Fit CP, W′ and peak power to the best efforts. None if no effort lasts two minutes."""
    efforts = [effort for part in parts for effort in _efforts_in(part)]
    bests = {
        effort.duration_s: effort
        for effort in sorted(efforts, key=lambda each: (each.duration_s, each.power_w))
    }
    long = [effort for effort in bests.values() if effort.duration_s >= SHORTEST_S and effort.power_w > 30]
    if not long:
        return None
    # The first minutes of a steady effort are no effort of their own.
    long = [one for one, longer in pairwise(long) if one.power_w > (1 + _TOUCH_SD) * longer.power_w] + long[
        -1:
    ]
    cp_w, w_prime_j, cp_sd_w, w_prime_sd_j = _envelope(long)
    used = [
        effort
        for effort in long
        if effort.power_w > (1 - 2.5 * _TOUCH_SD) * holdable_w(cp_w, w_prime_j, effort.duration_s)
    ] or long[-1:]
    warnings = {"cp_w": doubt} if (doubt := _doubt(long, used)) else {}
    cp_sd_frac, w_prime_sd_frac = _DOUBTFUL_SD_FRAC if doubt else _LEAST_SD_FRAC
    cp_sd_w, w_prime_sd_j = max(cp_sd_w, cp_sd_frac * cp_w), max(w_prime_sd_j, w_prime_sd_frac * w_prime_j)
    for part in parts:
        power_w = np.nan_to_num(part.ride.seconds.power_w[part.seconds])
        while balance_j(power_w, cp_w, w_prime_j).min() < -_OVERDRAFT_FRAC * w_prime_j:
            cp_w, w_prime_j = (
                cp_w + _RAISE_SDS * cp_sd_w,
                min(w_prime_j + _RAISE_SDS * w_prime_sd_j, _MOST_W_PRIME_J),
            )
    if w_prime_j > 0.99 * _MOST_W_PRIME_J:
        warnings["w_prime_j"] = "W′ is at the most that is believable; check the meter"
    sprint = bests[_SPRINT_S]
    if sprint.power_w > _SPRINT_CPS * cp_w:
        used.insert(0, sprint)
        peak_w = min(_peak_w(sprint, cp_w, w_prime_j), 2700.0)
        peak_sd_w = 0.08 * peak_w
    else:
        peak_w = usual_peak_w(cp_w)
        peak_sd_w = 0.25 * peak_w
        warnings["peak_w"] = (
            f"no sprint ({_SPRINT_S} s at {sprint.power_w:.0f} W at best), so peak power is a usual value"
        )
    sds = {"cp_w": cp_sd_w, "w_prime_j": w_prime_sd_j, "peak_w": peak_sd_w}
    return CriticalPower(cp_w, w_prime_j, peak_w, sds, tuple(used), warnings)


def _doubt(long: list[Effort], used: list[Effort]) -> str:
    beats = [effort.heart_rate_bpm for effort in long if effort.heart_rate_bpm]
    if beats and max(beats) < _HARD_BPM:
        return (
            f"no hard efforts: the heart rate was under {_HARD_BPM:g} in the best, so CP is probably too low"
        )
    if used[-1].easing_frac > _EASING_FRAC and all(
        effort.easing_frac > _EASING_FRAC for effort in used if effort.duration_s >= _MIDDLE_S
    ):
        return "no hard efforts: the best were broken by coasting and stops, so CP is probably too low"
    shortest_s, longest_s = used[0].duration_s, used[-1].duration_s
    if shortest_s > _MIDDLE_S or longest_s < max(_TELLING_RATIO * shortest_s, _MIDDLE_S):
        lacking = "3 to 5" if shortest_s > _MIDDLE_S else "12 to 20"
        return f"no hard effort of {lacking} minutes, so CP may be too low, and W′ leans on a usual value"
    return ""


def _envelope(efforts: list[Effort]) -> tuple[float, float, float, float]:
    """The most probable CP and W′ on a grid, and the spread of each."""
    near_cp = min(efforts, key=lambda effort: abs(np.log(effort.duration_s / _NEAR_CP_S)))
    cp_w = near_cp.power_w * np.geomspace(0.4, 3.0, 1000)[:, None]
    w_prime_j = np.geomspace(4000, _MOST_W_PRIME_J, 130)[None, :]
    usual_j = np.array([usual_w_prime_j(each) for each in cp_w[:, 0]])[:, None]
    log_odds = -0.5 * (np.log(w_prime_j / usual_j) / _W_PRIME_SD) ** 2
    for effort in efforts:
        short_frac = 1 - effort.power_w / holdable_w(cp_w, w_prime_j, effort.duration_s)
        touches = np.log(_ALL_OUT_FRAC / (2.5 * _TOUCH_SD)) - 0.5 * (short_frac / _TOUCH_SD) ** 2
        falls_short = np.log((1 - _ALL_OUT_FRAC) / _SHORTFALL_FRAC) - short_frac / _SHORTFALL_FRAC
        log_odds = log_odds + np.logaddexp(touches, np.where(short_frac > 0, falls_short, -np.inf))
    row, column = np.unravel_index(np.argmax(log_odds), log_odds.shape)
    odds = np.exp(log_odds - log_odds.max())
    best_w, best_j = float(cp_w[row, 0]), float(w_prime_j[0, column])
    cp_sd_w, w_prime_sd_j = (
        np.sqrt((odds * miss**2).sum() / odds.sum()) for miss in (cp_w - best_w, w_prime_j - best_j)
    )
    return best_w, best_j, float(cp_sd_w), float(w_prime_sd_j)


def _peak_w(sprint: Effort, cp_w: float, w_prime_j: float) -> float:
    """The first instant of a sprint whose power sinks as W′ is spent (Morton 1996)."""
    over_w = sprint.power_w - cp_w
    return cp_w + over_w / max(1 - 0.5 * over_w * sprint.duration_s / w_prime_j, 0.85)
