"""Rides made by a simulator that shares no code with the package."""

import cmath
import json
import math
from dataclasses import dataclass
from datetime import UTC, datetime

import numpy as np
import pandas as pd
import pytest

from peloton import Athlete, Course, Ride

METRES_PER_DEGREE = 111_194.93
START_S = datetime(2025, 6, 1, 9, tzinfo=UTC).timestamp()


@dataclass
class Truth:
    """A rider on a rolling ring road of 12 km. The wind is at 10 m, and half of it is felt."""

    mass_kg: float = 80.0
    cda_m2: float = 0.28
    crr: float = 0.006
    wind_mps: float = 4.0
    wind_from_deg: float = 250.0
    hills_m: float = 25.0
    lap_m: float = 12_000.0

    def height_m(self, at_m):
        turn = 2 * np.pi * at_m / self.lap_m
        return 150 + self.hills_m * (np.sin(3 * turn) + 0.3 * np.sin(7 * turn))

    def ride(self, powers_w, *, seed=0, noise=1.0, exposure=None, start_s=START_S):
        """A sample for each power. A negative power is a force on the brakes, in newtons."""
        at_m, speed_mps, places_m = 0.0, 6.0, []
        for second, power_w in enumerate(powers_w):
            grade = self.height_m(at_m + speed_mps / 2 + 0.5) - self.height_m(at_m + speed_mps / 2 - 0.5)
            heading_rad = 2 * math.pi * at_m / self.lap_m
            wind_mps = cmath.rect(0.5 * self.wind_mps, math.radians(self.wind_from_deg) - heading_rad)
            drag = 0.5 * 1.178 * (self.cda_m2 + 0.0044) * (1 if exposure is None else exposure[second])
            for _ in range(5):
                force_n = 0.976 * power_w / max(speed_mps, 1.5) if power_w >= 0 else power_w
                force_n -= drag * (speed_mps + wind_mps.real) * abs(speed_mps + wind_mps) + 0.17
                force_n -= self.mass_kg * 9.81 * (grade + self.crr)
                speed_mps = max(speed_mps + 0.2 * force_n / (self.mass_kg + 1.45), 0)
                at_m += 0.2 * speed_mps
            places_m.append(at_m)
        return self._recorded(np.array(places_m), np.maximum(powers_w, 0), seed, noise, start_s)

    def _recorded(self, at_m, power_w, seed, noise, start_s):
        random = np.random.default_rng(seed)

        def wander(sd):
            return (
                noise * sd * np.convolve(random.normal(size=len(at_m) + 19), np.ones(20), "valid") / 20**0.5
            )

        radius_m, turn = self.lap_m / (2 * np.pi), 2 * np.pi * at_m / self.lap_m
        lat_deg = 45 + (radius_m * np.sin(turn) + wander(1.5)) / METRES_PER_DEGREE
        east_m = radius_m * (1 - np.cos(turn)) + wander(1.5)
        return pd.DataFrame(
            {
                "time_s": start_s + np.arange(len(at_m)),
                "lat": lat_deg.round(7),
                "lon": (3 + east_m / METRES_PER_DEGREE / np.cos(np.radians(lat_deg))).round(7),
                "height_m": (self.height_m(at_m) + wander(0.5)).round(1),
                "distance_m": at_m.round(2),
                "power_w": (power_w * (1 + noise * 0.06 * random.normal(size=len(at_m)))).round(),
            }
        )


@pytest.fixture(scope="session")
def truth():
    return Truth


@pytest.fixture(scope="session")
def intervals_w():
    """All-out efforts of a rider with a CP of 270 W and a W′ of 20 kJ, and two stops with hard braking."""
    easy, stop = [(600, 150)], [(25, -250), (30, 200)]
    steps = [*easy, (5, 950), *stop, *easy, (180, 381), *easy, (300, 337), *easy, *stop, (900, 292), *easy]
    return np.repeat([power_w for _, power_w in steps], [time_s for time_s, _ in steps]).astype(float)


@pytest.fixture
def as_ride(tmp_path):
    def load(frame, name="ride"):
        frame.to_csv(tmp_path / f"{name}.csv", index=False)
        return Ride.load(tmp_path / f"{name}.csv")

    return load


@pytest.fixture(scope="session")
def _steady():
    return Truth().ride(np.full(600, 220.0))


@pytest.fixture
def steady(_steady):
    """Ten minutes at 220 W."""
    return _steady.copy()


@pytest.fixture(scope="session")
def athlete():
    return Athlete(
        total_mass_kg=80, cp_w=270, w_prime_j=20_000, peak_w=1000, cda_m2=0.32, tt_cda_m2=0.25, crr=0.005
    )


@pytest.fixture
def road(tmp_path):
    """A straight road north from (kilometres, gradient in percent) sections."""

    def load(*sections):
        rises_m = [grade_pct for km, grade_pct in sections for _ in range(round(10 * km))]
        rows = [f"{100 * at},{height_m}" for at, height_m in enumerate(np.cumsum([300, *rises_m]))]
        (tmp_path / "road.csv").write_text("\n".join(["distance_m,height_m", *rows]))
        return Course.load(tmp_path / "road.csv")

    return load


@pytest.fixture
def track(tmp_path):
    """A level course through points that are given in metres north, or as north + east·j."""

    def load(points_m):
        points_m = np.asarray(points_m, dtype=complex)
        lat_deg = 45 + points_m.real / METRES_PER_DEGREE
        lon_deg = 3 + points_m.imag / METRES_PER_DEGREE / math.cos(math.pi / 4)
        pd.DataFrame({"lat": lat_deg, "lon": lon_deg, "height_m": 100}).to_csv(
            tmp_path / "track.csv", index=False
        )
        return Course.load(tmp_path / "track.csv")

    return load


@pytest.fixture
def peloton(peloton_command):
    """Run a command. Gives its JSON or its text; or its message, if a `status` of failure is expected."""

    def run(line, status=0):
        code, out, error = peloton_command(line)
        assert code == status, error
        return error if status else json.loads(out) if "--json" in line else out

    return run
