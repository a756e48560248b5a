"""From a course, a rider and the day to a whole plan."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.text import one_line
from peloton.course.course import Course
from peloton.formats.racing.rider_file import Athlete, Position
from peloton.ride.model.bodies import best_hour_w, cda_key
from peloton.ride.model.legs import Legs
from peloton.ride.model.outing import Outing
from peloton.ride.model.solo import Run
from peloton.ride.model.time_trial import Trial
from peloton.ride.pacing.bends import braked_bends
from peloton.ride.pacing.food import by_the_hour, food_gph
from peloton.ride.pacing.plan import Plan, Segment
from peloton.ride.pacing.powers import AirMet, Request, find_powers, safe_trial
from peloton.ride.pacing.splits import Itinerary, Split, splits_of
from peloton.ride.pacing.spread import spread_of
from peloton.ride.pacing.wording import amount

_OVER_FRAC, _OVERDRAWN_FRAC = 0.01, 0.05  # of the best hour and of W′; less is not worth a warning
_GRINDING_MPS, _GRINDING_S = 1.93, 300.0  # a wheel of 2.1 m at 55 rpm, and how long that is bearable


def make_plan(
    course: Course,
    athlete: Athlete,
    position: Position,
    air_met: AirMet,
    request: Request,
    itinerary: Itinerary,
) -> Plan:
    """Find the powers, and all that follows from them."""
    calm = Outing.of(course, athlete, position, itinerary.stops_s)
    trial, powers_w = find_powers(calm, athlete, air_met, request)
    outing, asked_w = trial.outing, trial.in_cells(powers_w)
    run = outing.ride(asked_w)
    if trial.goal_s:  # what else is worth knowing is told in seconds, and so at the same effort
        trial = replace(trial, goal_s=None, aim_w=run.normalised_w)
    even = replace(trial, firsts=trial.firsts[:1])
    even_w = even.hardest_even()
    w_balance_j = athlete.w_prime_j * replace(trial, legs=Legs.of(athlete)).reserves(run)[0]
    spread = spread_of(outing, asked_w, athlete, position)
    splits = splits_of(outing, run, spread, itinerary)
    eat_gph = food_gph(run, athlete.cp_w, triathlon=request.triathlon)
    too_hard, weaker = list(_too_hard(outing, run, athlete, request)), Legs.of(athlete, 1.0)
    margin_fracs = {key: 1 - getattr(weaker, key) / getattr(athlete, key) for key in ("cp_w", "w_prime_j")}
    return Plan(
        segments=_segments(trial, powers_w, run, w_balance_j),
        time_low_s=float(spread.low_s[-1]),
        time_high_s=float(spread.high_s[-1]),
        doubt_s=spread.causes_s,
        even_power_w=float(even_w[0]),
        even_time_s=float(outing.clock_s(even.run(even_w))[-1]),
        worth_s=_worth_s(trial, powers_w, athlete),
        splits=splits,
        bends=braked_bends(outing, run),
        hours=by_the_hour(outing, run, athlete.cp_w, eat_gph),
        food_gph=eat_gph,
        triathlon=request.triathlon,
        athlete=athlete,
        position=position,
        outing=outing,
        run=run,
        asked_w=asked_w,
        w_balance_j=w_balance_j,
        margin_fracs=None if too_hard else margin_fracs,
        warnings=(*too_hard, *_too_late(splits), *_too_steep(run), *_unsure(athlete, position)),
    )


def _segments(trial: Trial, powers_w: Floats, run: Run, w_balance_j: Floats) -> tuple[Segment, ...]:
    outing, grid = trial.outing, trial.outing.course.grid
    edges = np.append(trial.firsts, len(run.time_s))
    at_m = grid.distance_m[edges]
    columns = (
        at_m[:-1],
        at_m[1:],
        powers_w,
        np.diff(outing.clock_s(run)[edges]),
        np.diff(grid.height_m[edges]) / np.diff(at_m),
        np.add.reduceat(np.diff(grid.height_m).clip(0), trial.firsts),
        np.add.reduceat(outing.cells.headwind_mps, trial.firsts) / np.diff(edges),
        w_balance_j[edges[1:] - 1],
        np.add.reduceat(outing.rest_s, trial.firsts),
    )
    return tuple(Segment(*row) for row in np.transpose(columns).tolist())


def _worth_s(trial: Trial, powers_w: Floats, athlete: Athlete) -> dict[str, float]:
    """The plan keeps its shape, and is ridden as hard as each change allows."""
    body, legs, stronger = trial.outing.body, trial.legs, 1 + 10 / athlete.cp_w
    lighter = body._replace(mass_kg=body.mass_kg - athlete.mass_frac)
    slimmer = body._replace(cda_m2=body.cda_m2 - 0.01, upright_cda_m2=body.upright_cda_m2 - 0.01)
    changed = {
        "": trial,
        "one_kg": replace(trial, outing=replace(trial.outing, body=lighter)),
        "ten_w": replace(
            trial,
            legs=legs._replace(cp_w=stronger * legs.cp_w, peak_w=stronger * legs.peak_w),
            aim_w=trial.aim_w and stronger * trial.aim_w,
        ),
        "hundredth_m2": replace(trial, outing=replace(trial.outing, body=slimmer)),
    }
    times_s = {key: float(each.run(each.hardest(powers_w)).time_s.sum()) for key, each in changed.items()}
    return {key: times_s[""] - time_s for key, time_s in times_s.items() if key}


def _too_hard(outing: Outing, run: Run, athlete: Athlete, request: Request) -> Iterator[str]:
    """A target may ask for more than a plan would."""
    safe = safe_trial(outing, athlete, request)
    intensity = run.normalised_w / best_hour_w(athlete)
    safe_intensity, most_intensity = (
        intensity / (1 - each.effort_to_spare_frac(run))
        for each in (safe, replace(safe, legs=Legs.of(athlete)))
    )
    asked = f"an intensity of {intensity:.2f}"
    advice = f"{safe_intensity:.2f} {'leaves a run' if request.triathlon else 'is safe'}"
    if intensity > most_intensity + _OVER_FRAC:
        yield f"{asked} is more than the {most_intensity:.2f} that you can hold for this long; {advice}"
    elif intensity > safe_intensity + _OVER_FRAC:
        yield f"{asked} {'eats into your run' if request.triathlon else 'needs a good day'}; {advice}"
    elif safe.reserves(run)[0].min() < -_OVERDRAWN_FRAC:
        yield "this plan keeps less of your reserve in hand than is safe"


def _too_late(splits: tuple[Split, ...]) -> Iterator[str]:
    for split in splits:
        name = "the last cut-off" if split.kind == "finish" else split.name.lower()
        if split.cut_off_s and split.time_s > split.cut_off_s:
            yield f"this plan misses {name} by {amount(split.time_s - split.cut_off_s)}"
        elif split.cut_off_s and split.time_high_s > split.cut_off_s:
            yield f"on a slow day you would miss {name}"


def _too_steep(run: Run) -> Iterator[str]:
    if (grinding_s := run.time_s[run.speed_mps < _GRINDING_MPS].sum()) > _GRINDING_S:
        yield f"for {amount(grinding_s)} you will climb at under 55 rpm, unless you have a gear below 1:1"


def _unsure(athlete: Athlete, position: Position) -> Iterator[str]:
    """What the fit doubted about the numbers that this plan rests on."""
    drag = cda_key(position)
    if getattr(athlete, drag) is None:
        yield f"the rider file has no CdA for the {position} position, so it is supposed from the other"
        drag = cda_key("road" if position == "tt" else "tt")
    yield from (
        one_line(athlete.warnings[key])
        for key in ("cp_w", "w_prime_j", drag, "crr", "mass_frac")
        if key in athlete.warnings
    )
