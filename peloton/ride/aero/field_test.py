"""A field test: each run's CdA, and whether the set-ups differ."""

import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass, field

import numpy as np

from peloton.base.arrays import Floats, smooth
from peloton.base.errors import InputError, require_range
from peloton.base.text import counted, listed, one_line
from peloton.physics.air import usual_density_kgpm3
from peloton.ride.aero.differences import Difference, compare_setups
from peloton.ride.aero.gates import extent_m
from peloton.ride.aero.joint_fit import CutRun, Ground, JointFit, cut_runs
from peloton.ride.aero.runs import Laps, find_runs
from peloton.ride.fit.part import Part, start_temperature_c
from peloton.ride.model.bodies import require_mass
from peloton.ride.model.cells import MILD_C
from peloton.ride.ride import Ride

_TRACK_M = 250.0  # a ride that stays within this is on a velodrome
_LEVEL_M, _LEVEL_SIGMA_CELLS = (
    6.0,
    10,
)  # an indoor altimeter wanders by less, once smoothed and its drift gone
_WARMER_C = 3.0  # is 1% of the air's density
_SHARED_ROAD_FRAC = 0.5
_MOST_ROAD_CRR = 0.009  # twice the usual
_BELIEVED_M2, _VAGUE_M2, _UNREPEATED_M2 = (0.14, 0.7), 0.01, 0.004


@dataclass(frozen=True, eq=False)
class AeroRun:
    """One run of a field test.

    Attributes:
        name, setup: Its file, lap or kilometres; and the set-up that it was ridden in.
        cda_m2, cda_sd_m2: Its drag area, and one standard deviation. The meter's own bias is not in that.
        used_s, speed_mps, power_w: The steady pedalling that was fitted, with its mean speed and power.
        wind_mps, wind_from_deg: The wind at 10 m, as fitted.
        air_density_kgpm3: As given or supposed.
        along_m: A row for each stretch, of the distances into the run at which it starts and ends.
        height_m: The road's height there.
        virtual_m: The virtual elevation there: the height that the work explains, with this run's CdA.
        drift_m: How far that is above the road with the first set-up's CdA. It rises if the drag is higher.
    """

    name: str
    setup: str
    cda_m2: float
    cda_sd_m2: float
    used_s: float
    speed_mps: float
    power_w: float
    wind_mps: float
    wind_from_deg: float
    air_density_kgpm3: float
    along_m: Floats = field(repr=False)
    height_m: Floats = field(repr=False)
    virtual_m: Floats = field(repr=False)
    drift_m: Floats = field(repr=False)


@dataclass(frozen=True)
class AeroTest:
    """What `aero_test` found.

    Attributes:
        runs: In the order given.
        setups: The mean CdA of each set-up, by its name.
        differences: Each set-up after the first, against the first.
        crr, crr_sd: The rolling resistance of all runs, and its standard deviation if it was fitted.
        warnings: A sentence for each reason to doubt the result.
        notes: A sentence for each thing that had to be supposed.
    """

    runs: tuple[AeroRun, ...]
    setups: dict[str, float]
    differences: tuple[Difference, ...]
    crr: float
    crr_sd: float | None
    warnings: tuple[str, ...]
    notes: tuple[str, ...]


def aero_test(
    rides: Iterable[Ride],
    *,
    total_mass_kg: float,
    setups: Sequence[str] = (),
    laps: Laps = None,
    stretches_km: Sequence[tuple[float, float]] = (),
    crr: float | None = None,
    wind_mps: float | None = None,
    wind_from_deg: float = 0.0,
    temperature_c: float | Sequence[float] = (),
    air_density_kgpm3: float | Sequence[float] = (),
    velodrome: bool = False,
) -> AeroTest:
    """Find the drag of runs on one road or track, and whether their set-ups differ.

    Args:
        rides: Rides with measured power. Each is one run, unless `laps` or `stretches_km` cuts it up.
        total_mass_kg: Rider, bicycle, clothes and bottles.
        setups: A name for each run, the same for runs in the same set-up. By default each is its own.
        laps: The numbers of the laps that are runs, from 1 as the lap button marked them; or `"all"`.
        stretches_km: Or the kilometres at which each run starts and ends.
        crr: The rolling resistance, if it is known.
        wind_mps, wind_from_deg: The mean wind at 10 m, if it is known. Its changes are fitted all the same.
        temperature_c: One for all runs, or one for each. By default it is the median of the device's.
        air_density_kgpm3: Likewise, in place of the temperature and the height.
        velodrome: Take the ground as level and the air as still, whatever positions and heights say.
    """
    require_mass(total_mass_kg)
    require_range("the Crr", 0.001 if crr is None else crr, 0.001, 0.03)
    require_range("the wind", wind_mps or 0, 0, 30, "m/s")
    require_range("the wind's direction", wind_from_deg, 0, 360, "degrees")
    runs, notes = find_runs(list(rides), laps, stretches_km)
    names, parts = [run.name for run in runs], [run.part for run in runs]
    labels = [one_line(setup) for setup in setups] or _own_setups(names, by_lap=laps is not None)
    if len(labels) != len(runs) or not all(labels):
        raise InputError(f"there are {counted(len(runs), 'run')}, so name a set-up for each, as in A,B,B,A")
    ground = _ground(parts, notes, velodrome=velodrome)
    densities_kgpm3 = _densities_kgpm3(parts, temperature_c, air_density_kgpm3, notes)
    cuts = list(cut_runs(parts, total_mass_kg, densities_kgpm3, ground))
    if None in cuts:
        raise InputError(
            f"{names[cuts.index(None)]}: has no 150 m of unbroken pedalling, too little for a run"
        )
    known_mps = None
    if wind_mps is not None and ground == "gates":
        known_mps = (
            wind_mps * math.cos(math.radians(wind_from_deg)),
            wind_mps * math.sin(math.radians(wind_from_deg)),
        )
    fit = JointFit(list(filter(None, cuts)), crr, known_mps)
    differences, repeat_sd_m2 = compare_setups(labels, fit.cdas_m2, fit.covariance_m4)
    means_m2 = {label: float(fit.cdas_m2[np.equal(labels, label)].mean()) for label in labels}
    found = tuple(
        _run(
            fit, run, names[run], labels[run], float(densities_kgpm3[run]), means_m2[labels[0]], repeat_sd_m2
        )
        for run in range(len(runs))
    )
    warnings = tuple(_warnings(found, fit.cuts, repeat_sd_m2, None if crr else fit.crr))
    return AeroTest(
        found,
        means_m2,
        tuple(differences),
        crr or fit.crr,
        None if crr else fit.crr_sd,
        warnings,
        tuple(notes),
    )


def _own_setups(names: list[str], *, by_lap: bool) -> list[str]:
    """A set-up for each run. Laps keep their own numbers, which need not be those of the runs."""
    distinct = len(set(names)) == len(names)
    return names if by_lap and distinct else [f"run {number + 1}" for number in range(len(names))]


def _ground(parts: list[Part], notes: list[str], *, velodrome: bool) -> Ground:
    if velodrome:
        return "level"
    located = [part for part in parts if part.road.located]
    if located and extent_m(located) > _TRACK_M:
        if lacking := [part.ride.source for part in parts if not part.road.located]:
            raise InputError(
                f"{lacking[0]}: has no positions, unlike other runs; on a track, add --velodrome"
            )
        return "gates"
    if not located and all(_relief_m(part) > _LEVEL_M for part in parts):
        notes.append(
            "with no positions, the air is taken as still and the altimeter as true; "
            "on a track, add --velodrome"
        )
        return "altimeter"
    notes.append("taken as a velodrome: level, and in still air")
    return "level"


def _relief_m(part: Part) -> float:
    height_m, distance_m = smooth(part.road.height_m, _LEVEL_SIGMA_CELLS), part.road.distance_m
    drift_m = np.polyval(np.polyfit(distance_m, height_m, 1), distance_m)
    return float(max(np.ptp(height_m - drift_m), np.ptp(drift_m) - 2 * _LEVEL_M))


def _densities_kgpm3(
    parts: list[Part],
    temperature_c: float | Sequence[float],
    density_kgpm3: float | Sequence[float],
    notes: list[str],
) -> Floats:
    """All runs are at one height, since an altimeter's zero wanders; and at one temperature unless told."""
    temperatures_c = _for_each("temperature", temperature_c, len(parts), (-20, 50, "°C"))
    densities_kgpm3 = _for_each("air density", density_kgpm3, len(parts), (0.6, 1.5, "kg/m³"))
    if densities_kgpm3 is not None:
        if temperatures_c is not None:
            raise InputError("give the air's density or its temperature, not both")
        return densities_kgpm3
    heights_m = [np.median(part.road.height_m) for part in parts if part.road.has_heights]
    if not heights_m:
        notes.append("with no heights, the air is that of sea level; --air-density corrects every CdA alike")
    if temperatures_c is None:
        read_c = [start_temperature_c(part.ride) for part in parts if part.ride.has("temperature_c")]
        temperatures_c = np.full(len(parts), np.median(read_c or MILD_C))
        notes.append(f"took {temperatures_c[0]:.0f} °C for all runs{', from the device' * bool(read_c)}")
        if read_c and np.ptp(read_c) >= _WARMER_C:
            notes[-1] += (
                f", which read {min(read_c):.0f} to {max(read_c):.0f} °C; if the air did change, give a "
                f"--temperature for each run, as {_WARMER_C:g} °C is 1% of CdA"
            )
    return usual_density_kgpm3(np.array(np.median(heights_m or 0.0)), temperatures_c)


def _for_each(
    what: str, given: float | Sequence[float], count: int, limits: tuple[float, float, str]
) -> Floats | None:
    values = np.ravel(given).astype(float)
    if values.size not in (0, 1, count):
        raise InputError(f"give one {what} for all runs, or one for each of the {count}")
    for value in values.tolist():
        require_range(f"the {what}", value, *limits)
    return np.resize(values, count) if values.size else None


def _run(
    fit: JointFit, run: int, name: str, setup: str, density_kgpm3: float, first_m2: float, repeat_sd_m2: float
) -> AeroRun:
    stretches, height_m = fit.cuts[run].stretches, fit.heights_m(run)

    def above_m(cda_m2: float) -> Floats:
        ends_m = np.cumsum(misses_m := fit.misses_m(run, cda_m2))
        return np.column_stack([ends_m - misses_m, ends_m])

    used_s, along_m = float(stretches.used_s.sum()), np.column_stack([stretches.from_m, stretches.to_m])
    return AeroRun(
        name=name,
        setup=setup,
        cda_m2=float(fit.cdas_m2[run]),
        cda_sd_m2=math.hypot(fit.covariance_m4[run, run] ** 0.5, repeat_sd_m2),
        used_s=used_s,
        speed_mps=float(np.diff(along_m).sum() / used_s),
        power_w=stretches.power_w,
        wind_mps=float(abs(fit.winds_mps[run])),
        wind_from_deg=float(np.angle(fit.winds_mps[run], deg=True) % 360),
        air_density_kgpm3=density_kgpm3,
        along_m=along_m - fit.cuts[run].part.start_m,
        height_m=height_m,
        virtual_m=height_m + above_m(fit.cdas_m2[run]),
        drift_m=above_m(first_m2),
    )


def _warnings(
    runs: tuple[AeroRun, ...], cuts: list[CutRun], repeat_sd_m2: float, fitted_crr: float | None
) -> Iterator[str]:
    first = cuts[0].gates
    if elsewhere := [
        run.name
        for run, cut in zip(runs, cuts, strict=True)
        if first is not None
        and cut.gates is not None
        and np.isin(cut.gates, first).mean() < _SHARED_ROAD_FRAC
    ]:
        yield f"the road of {listed(elsewhere)} is not the first run's, so the two roads are compared too"
    if odd := [run.name for run in runs if not _BELIEVED_M2[0] < run.cda_m2 < _BELIEVED_M2[1]]:
        yield f"the CdA of {listed(odd)} is not believable; check the mass, the meter, and for shelter"
    if fitted_crr and fitted_crr > _MOST_ROAD_CRR:
        yield f"a Crr of {fitted_crr:.4f} is too high for road tyres on asphalt; check the mass and the meter"
    if repeat_sd_m2 > _UNREPEATED_M2:
        yield (
            f"runs in the same set-up scatter by {repeat_sd_m2:.3f} m²; "
            "hold the position, zero the meter, and test in less wind and traffic"
        )
    elif min(run.cda_sd_m2 for run in runs) > _VAGUE_M2:
        yield "the CdA itself is unsure; give --crr, or ride whole laps at several speeds without braking"
    if len({run.setup for run in runs}) == len(runs) > 1:
        yield (
            "no set-up is named twice, so nothing shows how well you repeat a position; "
            "ride A, B, B, A and give --setups"
        )
