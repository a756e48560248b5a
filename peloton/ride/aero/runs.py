"""The runs of a field test: whole rides, laps of them, or marked kilometres."""

from collections.abc import Sequence
from itertools import pairwise
from pathlib import Path
from typing import Literal, NamedTuple

import numpy as np

from peloton.base.errors import InputError
from peloton.base.text import counted
from peloton.ride.fit.elevation import pedalling
from peloton.ride.fit.part import Part
from peloton.ride.ride import Ride

MOST_RUNS = 60

_MOST_M = 1_000_000.0  # of all rides together
_LEAST_PEDALLING_S = 45

Laps = Sequence[int] | Literal["all"] | None


class NamedPart(NamedTuple):
    """A run, and what to call it."""

    name: str
    part: Part


def find_runs(
    rides: list[Ride], laps: Laps, stretches_km: Sequence[tuple[float, float]]
) -> tuple[list[NamedPart], list[str]]:
    """Cut rides into runs, in the order given; and give any notes."""
    if any(start < end for (_, end), (start, _) in pairwise(sorted(stretches_km))):
        raise InputError("two runs overlap; give each its own kilometres")
    if laps is not None and stretches_km:
        raise InputError("mark the runs by laps or by kilometres, not by both")
    if sum(ride.distance_m or 0 for ride in rides) > _MOST_M:
        raise InputError(
            f"a test takes up to {_MOST_M / 1000:,.0f} km of rides; `peloton ride fit` takes a season"
        )
    found: list[NamedPart] = []
    for ride in rides:
        if lack := ride.not_cycling or ("" if ride.has_power else "has no measured power"):
            raise InputError(f"{ride.source}: {lack}, so it cannot tell drag")
        if ride.road is None:
            raise InputError(f"{ride.source}: covers no distance; on a track, record the speed of a wheel")
        file = Path(ride.source).name
        prefix = f"{file}, " * (len(rides) > 1)
        if laps is not None:
            found += [NamedPart(f"{prefix}lap {number}", part) for number, part in _laps(ride, laps)]
        for from_km, to_km in stretches_km:
            found.append(NamedPart(f"{prefix}km {from_km:g} to {to_km:g}", Part.of(ride, from_km, to_km)))
        if laps is None and not stretches_km:
            found.append(NamedPart(file, Part.of(ride, None, None)))
    brief = [run.name for run in found if pedalling(run.part).sum() < _LEAST_PEDALLING_S]
    if brief and (laps != "all" or len(brief) == len(found)):
        raise InputError(
            f"{brief[0]}: has under {_LEAST_PEDALLING_S} s of steady pedalling, too little for a run"
        )
    found = [run for run in found if run.name not in brief]
    if not 0 < len(found) <= MOST_RUNS:
        raise InputError(f"a test takes from 1 to {MOST_RUNS} runs, not {len(found)}")
    return found, [f"left out {counted(len(brief), 'lap')} with too little pedalling"] * bool(brief)


def _laps(ride: Ride, wanted: Sequence[int] | Literal["all"]) -> list[tuple[int, Part]]:
    if not (starts_s := ride.lap_starts_s):
        raise InputError(
            f"{ride.source}: has no laps, which only FIT and TCX files keep; mark the runs with --km"
        )
    edges_m = np.interp([*starts_s, np.inf], ride.columns["time_s"], ride.columns["distance_m"]).tolist()
    numbers = range(1, len(starts_s) + 1) if wanted == "all" else wanted
    if absent := [number for number in numbers if not 1 <= number <= len(starts_s)]:
        raise InputError(f"{ride.source}: has {counted(len(starts_s), 'lap')}, and so no lap {absent[0]}")
    return [(number, Part(ride, edges_m[number - 1], edges_m[number])) for number in numbers]
