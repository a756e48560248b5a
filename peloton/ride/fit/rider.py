"""A rider, learnt from rides."""

import math
from collections.abc import Iterable
from dataclasses import dataclass, replace
from functools import cache
from typing import Any

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.text import listed
from peloton.formats.racing.rider_file import USUAL_CRR, USUAL_HANDLING, Athlete, Position, RideDay
from peloton.formats.tracks.sports import is_unaided
from peloton.ride.fit.best_efforts import CriticalPower, Effort, fit_critical_power
from peloton.ride.fit.elevation import (
    CDA,
    CRR,
    EAST,
    LAG,
    MASS,
    NORTH,
    Estimate,
    Stretches,
    estimate,
    usual_prior,
)
from peloton.ride.fit.part import Part, ride_key
from peloton.ride.fit.replay import ReplayModel
from peloton.ride.model.bodies import cda_in_m2, cda_key, require_mass, require_position
from peloton.ride.ride import Ride

_UNSEEN_SD_FRAC = 0.03  # of CdA: the power meter and the air's density
_SHARED = [CDA, CRR, MASS]  # the unknowns that are the rider's, and not the day's
_DAY_SD = np.array([0.012, 0.0005, 0.02])  # of those from ride to ride: clothes, posture, roads and bottles
_SETTLED_FRAC = 1e-5
_TOLD_FRAC = 0.6  # an unknown whose prior has not narrowed to this share is mostly that prior
_GROUP_CDA_FRAC, _GROUP_SHELTERED_FRAC = 0.68, 0.25
_MASS_DOUBT_FRAC = 0.1
_HANDLINGS = np.arange(0.4, 1.11, 0.025)
_DAY_HANDLING, _HANDLING_SD = 0.65, 0.15  # on an open road
_RACE_HANDLING = 0.7  # the least that is supposed on a closed one
_BLOCK_CELLS, _MISFIT_SD_FRAC = 20, 0.03


@dataclass(frozen=True)
class Fit:
    """What `fit_rider` found.

    Attributes:
        athlete: The rider, with the uncertainty of each number and the wind of each ride.
        efforts: The best efforts that set CP, W′ and peak power.
        warnings: A sentence for each thing that the rides could not tell.
    """

    athlete: Athlete
    efforts: tuple[Effort, ...]
    warnings: tuple[str, ...]


@dataclass(frozen=True)
class _RideFit:
    part: Part
    stretches: Stretches
    alone: Estimate
    in_a_group: bool


def fit_rider(
    rides: Iterable[Ride],
    *,
    total_mass_kg: float,
    position: Position = "road",
    from_km: float | None = None,
    to_km: float | None = None,
) -> Fit:
    """Find a rider's drag, rolling resistance, CP, W′ and peak power, and each ride's wind.

    Drag and wind are those for which the work done best explains the height gained (Chung 2012). CP and
    W′ are the least that the best efforts prove.

    Args:
        rides: Rides with measured power. Only those made outdoors, with heights, count toward drag.
        total_mass_kg: Rider, bicycle, clothes and bottles.
        position: `"road"`, or `"tt"` if the rides were in a time-trial position.
        from_km: Leave out each ride before this kilometre.
        to_km: Leave out each ride after this kilometre.

    Raises:
        InputError: If no ride has two minutes of measured power.
    """
    require_mass(total_mass_kg)
    require_position(position)
    rides = list(rides)
    others = [f"{ride.source}: {ride.not_cycling}" for ride in rides if ride.not_cycling]
    if others and len(others) == len(rides):
        raise InputError(f"{others[0]}; name a ride")
    parts = [Part.of(ride, from_km, to_km) for ride in rides if not ride.not_cycling]
    critical = fit_critical_power([part for part in parts if part.ride.has_power])
    sources = listed([part.ride.source for part in parts]) or "no ride was given"
    if critical is None:
        raise InputError(
            f"{sources}: no two minutes of measured power; without a meter, use `peloton pace --ftp`"
        )
    if not 30 <= critical.cp_w <= 600:
        raise InputError(f"{sources}: the power suggests a CP of {critical.cp_w:.0f} W; check the meter")
    prior = usual_prior(total_mass_kg, position)
    ride_fits, remarks = _ride_fits(parts, total_mass_kg, prior)
    pooled = _pooled([each for each in ride_fits if not each.in_a_group] or ride_fits, prior)
    athlete = _athlete(total_mass_kg, position, critical, pooled)
    days = tuple(_day(ride_fit, athlete, position, prior) for ride_fit in ride_fits)
    doubts = _doubts(athlete, position, ride_fits, pooled.sds / prior.sds[_SHARED]) | critical.warnings
    handling = max(_RACE_HANDLING, *(day.handling or 0 for day in days)) if days else USUAL_HANDLING
    return Fit(
        replace(athlete, handling=handling, warnings=doubts, rides=days),
        critical.efforts,
        (*(f"left out {other}" for other in others), *remarks, *doubts.values()),
    )


def _ride_fits(parts: list[Part], total_mass_kg: float, prior: Estimate) -> tuple[list[_RideFit], list[str]]:
    """The rides that say something about drag, each fitted alone; and remarks on the choice."""
    ride_fits: list[_RideFit] = []
    unfit: dict[str, list[str]] = {}
    for part in parts:
        lack = part.lack or ("" if is_unaided(part.ride.sport) else "is virtual, indoors or motor-assisted")
        if lack or (stretches := Stretches.of(part, total_mass_kg)) is None:
            unfit.setdefault(lack or "has too little steady pedalling", []).append(part.ride.name)
            continue
        alone = estimate(stretches.linearised, prior)
        slippery = alone.values[CDA] < _GROUP_CDA_FRAC * prior.values[CDA]
        sheltered = stretches.sheltered_frac(alone.values) > _GROUP_SHELTERED_FRAC
        ride_fits.append(_RideFit(part, stretches, alone, bool(slippery or sheltered)))
    remarks = [f"CdA leaves out a ride that {lack}: {listed(names)}" for lack, names in unfit.items()]
    if 0 < sum(each.in_a_group for each in ride_fits) < len(ride_fits):
        remarks.append(f"{_group_rides(ride_fits)}, left out of CdA")
    if not all(each.part.road.located for each in ride_fits):
        remarks.append(
            "a ride with no positions shows only its mean headwind, which is noted as from the north"
        )
    return ride_fits, remarks


def _pooled(ride_fits: list[_RideFit], prior: Estimate) -> Estimate:
    """CdA, Crr and the mass from all rides: what each adds to the prior, allowing for how days differ."""
    shared = np.ix_(_SHARED, _SHARED)
    precision = usual = prior.precision[shared]
    pull = usual_pull = usual @ prior.values[_SHARED]
    for ride_fit in ride_fits:
        own = np.linalg.inv(np.linalg.inv(ride_fit.alone.precision)[shared])
        told, told_pull = own - usual, own @ ride_fit.alone.values[_SHARED] - usual_pull
        blur = np.linalg.inv(np.eye(len(_SHARED)) + told @ np.diag(_DAY_SD**2) * (len(ride_fits) > 1))
        precision, pull = precision + blur @ told, pull + blur @ told_pull
    return Estimate(np.linalg.solve(precision, pull).astype(float), precision)


def _athlete(total_mass_kg: float, position: Position, critical: CriticalPower, pooled: Estimate) -> Athlete:
    cda_m2, crr, mass_frac = np.clip(pooled.values, [0.15, 0.001, 0.5], [0.7, 0.03, 2.0]).tolist()
    cda_sd_m2 = math.hypot(pooled.sds[CDA], _UNSEEN_SD_FRAC * cda_m2)
    sds = critical.sds | {cda_key(position): cda_sd_m2, "crr": pooled.sds[CRR], "mass_frac": pooled.sds[MASS]}
    return Athlete(
        total_mass_kg=total_mass_kg,
        cp_w=round(critical.cp_w),
        w_prime_j=round(critical.w_prime_j / 100) * 100,
        peak_w=round(critical.peak_w),
        cda_m2=round(cda_m2, 4) if position == "road" else None,
        tt_cda_m2=round(cda_m2, 4) if position == "tt" else None,
        crr=round(crr, 5),
        mass_frac=round(mass_frac, 3),
        uncertainty={key: float(f"{sd:.2g}") for key, sd in sds.items()},
    )


def _day(ride_fit: _RideFit, athlete: Athlete, position: Position, prior: Estimate) -> RideDay:
    """What is left to explain on one ride, once the rider is settled."""
    settled = {CDA: cda_in_m2(athlete, position), CRR: athlete.crr, MASS: athlete.mass_frac}
    known = {unknown: (value, _SETTLED_FRAC * value) for unknown, value in settled.items()}
    values = estimate(ride_fit.stretches.linearised, prior.given(known)).values
    day = RideDay(
        ride=ride_key(ride_fit.part.ride),
        position=position,
        wind_mps=round(min(math.hypot(values[NORTH], values[EAST]), 30.0), 2),
        wind_from_deg=round(math.degrees(math.atan2(values[EAST], values[NORTH])) % 360),
        wind_sd_mps=round(float(ride_fit.alone.sds[[NORTH, EAST]].max()), 2),
        mass_frac=round(min(max(float(ride_fit.alone.values[MASS]), 0.5), 2.0), 3),
        height_lag_m=round(min(max(values[LAG], -500), 500)),
    )
    return replace(day, handling=_handling(ride_fit.part, day, athlete))


def _handling(part: Part, day: RideDay, athlete: Athlete) -> float:
    """The caution in bends and on descents with which a replay best matches each 200 m of the part."""
    model, road_m, seconds = ReplayModel(part, day, athlete), part.road.distance_m, part.ride.seconds
    inside = (road_m[:-1] >= part.start_m) & (road_m[1:] <= part.end_m)
    actual_s = np.diff(np.interp(road_m, seconds.distance_m, seconds.moving_s))[inside]
    blocks = np.arange(0, len(actual_s), _BLOCK_CELLS)

    @cache
    def cost(at: int) -> float:
        handling = _HANDLINGS[at]
        misses_s = np.add.reduceat(model.run(handling).time_s[inside] - actual_s, blocks)
        misfit_frac = np.abs(misses_s).sum() / actual_s.sum()
        return float(
            misfit_frac * len(blocks) ** 0.5 / _MISFIT_SD_FRAC
            + 0.5 * ((handling - _DAY_HANDLING) / _HANDLING_SD) ** 2
        )

    best = min(range(0, len(_HANDLINGS), 4), key=cost)
    for reach in (2, 1):
        best = min((at for at in (best - reach, best, best + reach) if 0 <= at < len(_HANDLINGS)), key=cost)
    return round(float(_HANDLINGS[best]), 3)


def _doubts(
    athlete: Athlete, position: Position, ride_fits: list[_RideFit], narrowed_frac: Floats
) -> dict[str, str]:
    """What the rides could not tell about drag, tyres and mass, by the name of the number."""
    doubts, cda = {}, cda_key(position)
    if not ride_fits:
        return {
            cda: "CdA and Crr are usual values, not yours; fit an outdoor ride with power and heights, "
            "or test laps of a track with `peloton ride aero`"
        }
    if all(each.in_a_group for each in ride_fits):
        doubts[cda] = f"{_group_rides(ride_fits)}, so CdA may be too low; fit a ride done alone"
    elif narrowed_frac[CDA] > _TOLD_FRAC:
        doubts[cda] = (
            "the riding says little about CdA, which leans on a usual value; add fast riding on the flat"
        )
    if narrowed_frac[CRR] > _TOLD_FRAC:
        doubts["crr"] = f"the riding cannot separate Crr from CdA, so Crr leans on a usual {USUAL_CRR}"
    if abs(athlete.mass_frac - 1) > _MASS_DOUBT_FRAC:
        doubts["mass_frac"] = (
            f"the climbs were ridden as if by {athlete.climbing_mass_kg:.0f} kg, so that is used; check that "
            "the mass includes the bicycle, clothes and bottles, calibrate the meter, and fit again"
        )
    return doubts


def _group_rides(ride_fits: list[_RideFit]) -> str:
    names = [each.part.ride.name for each in ride_fits if each.in_a_group]
    return f"drag was very low or uneven, as on a group ride ({listed(names)})"


def merged(old: Athlete, new: Athlete) -> tuple[Athlete, list[str]]:
    """Update a rider by a new fit, with notes on what was kept.

    What only the old fit knows stays: the other position, other rides, and harder efforts.
    """
    kept: dict[str, Any] = {}
    notes = []
    for key in ("cda_m2", "tt_cda_m2"):
        if getattr(old, key) is not None and (getattr(new, key) is None or not new.rides):
            kept[key] = getattr(old, key)
    if kept and not new.rides:
        kept |= {key: getattr(old, key) for key in ("crr", "handling", "mass_frac")}
    vaguer = new.uncertainty["cp_w"] / new.cp_w > 1.5 * old.uncertainty.get("cp_w", 0.0) / old.cp_w
    if new.cp_w < old.cp_w and vaguer:
        kept |= {key: getattr(old, key) for key in ("cp_w", "w_prime_j", "peak_w")}
    if kept:
        notes.append(f"kept {listed(list(kept), 8)} from the rider file, as these rides tell less about that")
    doubts: dict[str, Any] = {
        table: {key: doubt for key, doubt in getattr(new, table).items() if key not in kept}
        | {key: doubt for key, doubt in getattr(old, table).items() if key in kept}
        for table in ("uncertainty", "warnings")
    }
    days = tuple({day.ride: day for day in (*old.rides, *new.rides)}.values())
    return replace(new, name=old.name, yaw_factors=old.yaw_factors, rides=days, **doubts, **kept), notes
