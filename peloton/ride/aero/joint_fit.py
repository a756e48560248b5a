"""All the runs of a field test, fitted together by virtual elevation.

Each run has its own CdA. Crr and the heights of the gates are shared, and the wind changes slowly.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from functools import cached_property
from typing import Literal

import numpy as np
from scipy.linalg import block_diag

from peloton.base.arrays import Floats, Ints
from peloton.formats.racing.rider_file import USUAL_CRR
from peloton.ride.aero.gates import between_gates
from peloton.ride.fit.elevation import (
    CDA,
    CRR,
    CRR_SD,
    EAST,
    NORTH,
    WIND_SD_MPS,
    Estimate,
    Stretches,
    estimate,
    spans_by_time_s,
)
from peloton.ride.fit.part import Part
from peloton.ride.model.cells import Air

Ground = Literal["gates", "level", "altimeter"]  # what tells the road's heights

_OWN = [CDA, CRR, NORTH, EAST]  # those of a ride's unknowns that a run has
_CDA_M2, _CDA_SD_M2 = 0.28, 0.2  # so wide that any position's own runs decide
_KNOWN_SD_FRAC = 1e-3  # of the usual doubt, for what was given
_WIND_MEMORY_S, _USUAL_WAIT_S = 6 * 3600.0, 1200.0  # so it changes by about 0.7 m/s in 20 minutes
_STRETCH_S, _LEAST_SCATTER_M = 20.0, 0.04
_ALTIMETER_SD_M, _ALTIMETER_SD_FRAC = 0.7, 0.1  # of the rise from gate to gate
_UNKNOWN_GRADE_SD_FRAC, _HEIGHT_SD_M = 0.02, 1000.0


@dataclass(frozen=True, eq=False)
class CutRun:
    """A run's stretches, and the two gates of each; or no gates, if the road's own heights are to be used."""

    part: Part
    stretches: Stretches
    gates: Ints | None


def cut_runs(
    parts: list[Part], mass_kg: float, densities_kgpm3: Floats, ground: Ground
) -> Iterator[CutRun | None]:
    """Cut each run into stretches; None for one that has none."""
    by_time = ((spans_by_time_s(part, _STRETCH_S), None) for part in parts)
    spans = between_gates(parts) if ground == "gates" else by_time
    for part, (spans_s, gates), density_kgpm3 in zip(parts, spans, densities_kgpm3, strict=True):
        if not spans_s.size:
            yield None
            continue
        road = replace(part.road, height_m=part.road.height_m * (ground == "altimeter"))
        yield CutRun(part, Stretches(part.ride.seconds, road, spans_s, mass_kg, Air(), density_kgpm3), gates)


class JointFit:
    """The unknowns are each run's CdA, then Crr, each run's wind from the north and the east, and the gates.

    `wind_mps` is the mean wind from the north and from the east, if that is known.
    """

    def __init__(self, cuts: list[CutRun], crr: float | None, wind_mps: tuple[float, float] | None) -> None:
        self.cuts, count = cuts, len(cuts)
        runs = np.arange(count)
        self._own = np.column_stack([runs, np.full(count, count), count + 1 + runs, 2 * count + 1 + runs])
        self._first_gate = 3 * count + 1
        winds = self._wind_precision(known=wind_mps is not None)
        crr_sd = CRR_SD * (1 if crr is None else _KNOWN_SD_FRAC)
        gates = self._gate_prior()
        supposed = [
            *[_CDA_M2] * count,
            crr or USUAL_CRR,
            *np.repeat(wind_mps or (0, 0), count),
            *gates.values,
        ]
        precision = block_diag(np.eye(count) / _CDA_SD_M2**2, crr_sd**-2, winds, winds, gates.precision)
        prior = Estimate(np.array(supposed), precision)
        found = estimate(self._linearised, prior, _LEAST_SCATTER_M)
        covariance, self._values = np.linalg.inv(found.precision).astype(float), found.values
        self.cdas_m2, self.covariance_m4 = found.values[:count], covariance[:count, :count]
        self.crr, self.crr_sd = float(found.values[count]), float(covariance[count, count] ** 0.5)
        self.winds_mps = found.values[self._own[:, 2]] + 1j * found.values[self._own[:, 3]]

    def heights_m(self, run: int) -> Floats:
        """The road's height at the start and the end of each of a run's stretches."""
        cut = self.cuts[run]
        if cut.gates is None:
            return cut.stretches.heights_m(0.0).T
        return np.asarray(self._values[self._first_gate + cut.gates])

    def misses_m(self, run: int, cda_m2: float) -> Floats:
        """By how much each of a run's stretches climbs more than the road, if it is ridden with this CdA."""
        values = self._values.copy()
        values[run] = cda_m2
        return self._of_run(run, values)[0]

    @cached_property
    def _rises(self) -> list[Floats]:
        """For each run, the matrix that turns the gates' heights into its stretches' rises."""
        count = max((cut.gates.max() + 1 for cut in self.cuts if cut.gates is not None), default=0)
        return [
            np.zeros((len(cut.stretches.used_s), 0))
            if cut.gates is None
            else np.diff(np.eye(count)[cut.gates], axis=1)[:, 0]
            for cut in self.cuts
        ]

    def _of_run(self, run: int, values: Floats) -> tuple[Floats, Floats]:
        own = np.array([0.0, 0.0, 1.0, 0.0, 0.0, 0.0])  # the stated mass, and no lag
        own[_OWN] = values[self._own[run]]
        miss_m, own_slopes = self.cuts[run].stretches.linearised(own)
        slopes = np.zeros((len(miss_m), len(values)))
        slopes[:, self._own[run]], slopes[:, self._first_gate :] = own_slopes[:, _OWN], -self._rises[run]
        return miss_m - self._rises[run] @ values[self._first_gate :], slopes

    def _linearised(self, values: Floats) -> tuple[Floats, Floats]:
        misses_m, slopes = zip(*(self._of_run(run, values) for run in range(len(self.cuts))), strict=True)
        return np.concatenate(misses_m), np.concatenate(slopes)

    def _wind_precision(self, *, known: bool) -> Floats:
        """Runs that are near in time have nearly one wind. If the mean is known, only the changes are not."""
        times_s = np.array([_middle_s(cut.part, run) for run, cut in enumerate(self.cuts)])
        alike = np.exp(-np.abs(times_s - times_s[:, None]) / _WIND_MEMORY_S)
        if known:
            alike -= np.outer(alike.sum(axis=0), alike.sum(axis=0)) / alike.sum()
        alike *= self.cuts[0].gates is not None  # with no heading, no wind can be seen
        return np.linalg.inv(WIND_SD_MPS**2 * (alike + _KNOWN_SD_FRAC**2 * np.eye(len(times_s)))).astype(
            float
        )

    def _gate_prior(self) -> Estimate:
        """What the altimeter says of the rise from gate to gate. Passing there again adds no trust in it."""
        rises = np.concatenate(self._rises)
        if not rises.size:
            return Estimate(np.zeros(0), np.zeros((0, 0)))
        rise_m, sd_m = np.concatenate([_measured_rises_m(cut) for cut in self.cuts], axis=1)
        _, pair, passes = np.unique(np.abs(rises), axis=0, return_inverse=True, return_counts=True)
        weights = 1 / (sd_m**2 * passes[pair.ravel()])
        precision = rises.T @ (weights[:, None] * rises) + np.eye(rises.shape[1]) / _HEIGHT_SD_M**2
        return Estimate(np.linalg.solve(precision, rises.T @ (weights * rise_m)).astype(float), precision)


def _measured_rises_m(cut: CutRun) -> Floats:
    """The rise of each stretch as recorded, and how far that may be out."""
    road, from_m, to_m = cut.part.road, cut.stretches.from_m, cut.stretches.to_m
    rise_m = np.diff(np.interp([from_m, to_m], road.distance_m, road.height_m), axis=0)[0]
    if not road.has_heights:
        return np.array([rise_m, _UNKNOWN_GRADE_SD_FRAC * (to_m - from_m)])
    return np.array([rise_m, np.hypot(_ALTIMETER_SD_M, _ALTIMETER_SD_FRAC * rise_m)])


def _middle_s(part: Part, run: int) -> float:
    if part.ride.started is None:
        return run * _USUAL_WAIT_S
    return float(
        np.interp(
            (part.start_m + part.end_m) / 2, part.ride.columns["distance_m"], part.ride.columns["time_s"]
        )
    )
