"""A ride laid over its plan: where time was won and lost, and why.

The plan's model rides the course twice more: at the power that was really given, and then also in the wind
that the ride shows. What each changes is put down to power and to wind. What neither explains is the model's.
"""

from collections.abc import Iterator
from dataclasses import dataclass, field, replace

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.ride.fit.elevation import CDA, CRR, EAST, MASS, NORTH, Estimate, Stretches, estimate, usual_prior
from peloton.ride.fit.part import Part
from peloton.ride.fit.ridden_power import ridden_power
from peloton.ride.matching import Match, match_ride
from peloton.ride.model.bodies import cda_key, sd_frac
from peloton.ride.model.cells import Air
from peloton.ride.model.outing import Outing
from peloton.ride.pacing.plan import Plan
from peloton.ride.ride import Ride
from peloton.ride.summary import normalised_w

CAUSES = ("power", "wind", "stops", "model")

_LEAST_SD_FRAC = 0.01
_BRIEF_STOP_S = 1e-9  # a foot down, for no time: how long the rider stood is counted apart
_AT_THE_LINE_M = 60.0  # a stop this near to the start or the finish is no part of the race
_ASTRAY_M = 600.0  # a ride that misses less than this of the course has ridden all of it


@dataclass(frozen=True)
class Section:
    """A stretch of the course, as planned and as ridden. Lost time is positive.

    Attributes:
        start_m, end_m: Where it starts and ends.
        planned_s, ridden_s: Its time, with stops.
        planned_w, ridden_w: Its mean power on the move.
        power_s: The time lost by riding at other powers than planned.
        wind_s: The time lost to a wind that was not the plan's.
        stops_s: The time spent standing, less that in the plan.
        model_s: The rest: position, road, braking, traffic and shelter.
    """

    start_m: float
    end_m: float
    planned_s: float
    ridden_s: float
    planned_w: float
    ridden_w: float
    power_s: float
    wind_s: float
    stops_s: float
    model_s: float

    @property
    def lost_s(self) -> float:
        """How much longer it took than planned: the sum of the four causes."""
        return self.ridden_s - self.planned_s


@dataclass(frozen=True, eq=False)
class Review:
    """A ride beside the plan that it was ridden to.

    Attributes:
        whole: All of the course that was ridden.
        segments: Each of the plan's segments.
        normalised_power_w: As ridden.
        wind_mps, wind_from_deg: The mean wind that the ride shows, at 10 m.
        cda_m2: The drag area that the ride shows; None if that and the wind could not be told.
        notes: A sentence for each thing that had to be supposed.
        plan, ride: What was compared.
        along_m: Distances along the course, about 10 m apart.
        lost_s: For each of `CAUSES`, the time lost up to each of those distances.
        ridden_w: The power from each of them to the next.
    """

    whole: Section
    segments: tuple[Section, ...]
    normalised_power_w: float | None
    wind_mps: float
    wind_from_deg: float
    cda_m2: float | None
    notes: tuple[str, ...]
    plan: Plan = field(repr=False)
    ride: Ride = field(repr=False)
    along_m: Floats = field(repr=False)
    lost_s: dict[str, Floats] = field(repr=False)
    ridden_w: Floats = field(repr=False)


def review(plan: Plan, ride: Ride) -> Review:
    """Lay a ride over its plan, and put the time won and lost down to power, wind, stops and the model.

    Args:
        plan: As `pace` made it before the ride.
        ride: A ride with measured power along the plan's course. A warm-up or a way home is left out.
    """
    if ride.not_cycling or not ride.has_power:
        raise InputError(
            f"{ride.source}: {ride.not_cycling or 'has no measured power'}, so it cannot be reviewed"
        )
    match, grid, planned = match_ride(ride, plan.course), plan.course.grid, plan.outing
    part, ride_m = Part(ride, match.ride_m[0], match.ride_m[-1]), match.on_ride_m(grid.distance_m)
    first, last = np.rint(match.course_m[[0, -1]] / grid.step_m).astype(int).tolist()

    power = ridden_power(part, part.road)
    middles_m = (ride_m[:-1] + ride_m[1:]) / 2
    cells = np.searchsorted(part.road.distance_m[1:-1], middles_m)
    power_w = np.concatenate([plan.asked_w[:first], power.power_w[cells[first:last]], plan.asked_w[last:]])
    air, cda_m2 = _air_and_drag(plan, part, match)
    halts = replace(planned, rest_s=_halts_s(planned, match, part.road.distance_m[power.stops + 1]))
    with_power_s, with_wind_s, with_halts_s = (
        np.append(0.0, np.cumsum(outing.ride(power_w, power.rescue_w).time_s))
        for outing in (planned, replace(planned, air=air), replace(halts, air=air))
    )
    moving_s, elapsed_s, work_j = _as_ridden(ride, ride_m)
    planned_s, riding_s = plan.clock_s, np.append(0.0, np.cumsum(plan.run.time_s))
    lost_s = {
        "power": with_power_s - riding_s,
        "wind": with_wind_s - with_power_s,
        "stops": elapsed_s - moving_s - (planned_s - riding_s) + with_halts_s - with_wind_s,
        "model": moving_s - with_halts_s,
    }
    planned_j = np.append(0.0, np.cumsum(plan.run.power_w * plan.run.time_s))

    def compared(start: int, end: int) -> Section:
        def over(running: Floats) -> float:
            return float(running[end] - running[start])

        return Section(
            start_m=float(grid.distance_m[start]),
            end_m=float(grid.distance_m[end]),
            planned_s=over(planned_s),
            ridden_s=over(elapsed_s),
            planned_w=over(planned_j) / over(riding_s),
            ridden_w=over(work_j) / max(over(moving_s), 1.0),
            **{f"{cause}_s": over(lost_s[cause]) for cause in CAUSES},
        )

    starts = [round(each.start_m / grid.step_m) for each in plan.segments]
    edges = [first, *(start for start in starts if first < start < last), last]
    wind_mps, wind_from_deg = air.mean_wind(np.diff(moving_s, prepend=0.0))
    return Review(
        whole=compared(first, last),
        segments=tuple(map(compared, edges, edges[1:])),
        normalised_power_w=normalised_w(ride.seconds.power_w[part.seconds & ride.seconds.metered]),
        wind_mps=wind_mps,
        wind_from_deg=wind_from_deg,
        cda_m2=cda_m2,
        notes=(*_notes(plan, match, cda_m2), *power.notes),
        plan=plan,
        ride=ride,
        along_m=grid.distance_m[first : last + 1],
        lost_s={cause: running[first : last + 1] - running[first] for cause, running in lost_s.items()},
        ridden_w=power_w[first:last],
    )


def _as_ridden(ride: Ride, ride_m: Floats) -> tuple[Floats, Floats, Floats]:
    """The moving time, the time on the clock, and the work, as the ride leaves each of these distances."""
    seconds = ride.seconds
    every_s = np.arange(len(seconds.distance_m))
    at_s = np.interp(ride_m, seconds.distance_m, every_s)
    riding_s = np.flatnonzero(
        seconds.moving & (seconds.middle_m >= ride_m[0]) & (seconds.middle_m <= ride_m[-1])
    )
    at_s = at_s.clip(riding_s[0], riding_s[-1] + 1)  # standing on the start line, or past the finish
    work_j = np.append(0.0, np.cumsum(np.nan_to_num(seconds.power_w, nan=ride.mean_power_w or 0.0)))
    return (
        np.interp(at_s, every_s, seconds.moving_s),
        np.interp(at_s, seconds.sample_s, ride.columns["time_s"] - ride.columns["time_s"][0]),
        np.interp(at_s, every_s, work_j),
    )


def _halts_s(planned: Outing, match: Match, stops_m: Floats) -> Floats:
    """A rest before each cell of the course at which the rider stopped."""
    between = (stops_m > match.ride_m[0] + _AT_THE_LINE_M) & (stops_m < match.ride_m[-1] - _AT_THE_LINE_M)
    rest_s = np.zeros_like(planned.rest_s)
    rest_s[(match.on_course_m(stops_m[between]) / planned.course.grid.step_m).astype(int)] = _BRIEF_STOP_S
    return rest_s


def _air_and_drag(plan: Plan, part: Part, match: Match) -> tuple[Air, float | None]:
    """The plan's weather plus the steady wind that best explains the ride; and the CdA that it shows."""
    road, grid, air = part.road, plan.course.grid, plan.outing.air
    samples = np.rint(match.on_course_m(road.distance_m) / grid.step_m).astype(int)
    road = replace(road, height_m=road.height_m if road.has_heights else grid.height_m[samples])
    stretches = Stretches.of(part, plan.athlete.total_mass_kg, air.at(samples), road)
    if stretches is None or not match.by_positions:
        return air, None
    values = estimate(stretches.linearised, _planned_prior(plan)).values
    return air.with_wind_added(values[NORTH], values[EAST]), float(values[CDA])


def _planned_prior(plan: Plan) -> Estimate:
    athlete, position = plan.athlete, plan.position
    numbers = {
        CDA: (plan.outing.body.cda_m2, cda_key(position)),
        CRR: (athlete.crr, "crr"),
        MASS: (athlete.mass_frac, "mass_frac"),
    }
    known = {
        unknown: (value, value * max(sd_frac(athlete, key), _LEAST_SD_FRAC))
        for unknown, (value, key) in numbers.items()
    }
    return usual_prior(athlete.total_mass_kg, position).given(known)


def _notes(plan: Plan, match: Match, cda_m2: float | None) -> Iterator[str]:
    start_m, end_m = match.course_m[[0, -1]]
    if not match.by_positions:
        yield "the ride is laid on the course by its distance alone, for want of positions"
    if end_m - start_m < plan.course.distance_m - _ASTRAY_M:
        yield f"the ride follows the course only from km {start_m / 1000:.1f} to {end_m / 1000:.1f}"
    if cda_m2 is None:
        yield "the ride cannot tell its wind, so any that the plan lacked is put down to the model"
