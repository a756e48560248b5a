"""A rider file: a real rider's numbers, in TOML."""

from dataclasses import asdict, dataclass, field, replace
from itertools import pairwise
from pathlib import Path
from statistics import median
from typing import Literal

from peloton.base.errors import InputError, blaming, require_range
from peloton.base.files import FilePath
from peloton.base.text import one_line
from peloton.formats.common.documents import Checked, checked, read_toml
from peloton.formats.common.files import stem, write_bytes

VERSION = 2
USUAL_CRR, USUAL_HANDLING = 0.0045, 0.8  # estimates for an amateur, on ordinary asphalt and in a race

Position = Literal["road", "tt"]

_PREAMBLE = "# A rider, for `peloton pace`, `peloton ride replay` and `--guest`. Any number may be edited.\n"


@dataclass(frozen=True, kw_only=True)
class RideDay(Checked):
    """What was fitted for one ride alone. `ride` is its start, which a replay knows it by.

    A replay uses the wind, which is at 10 m, and `height_lag_m`, by which the altimeter trailed the road.
    `mass_frac` and `handling` are what this ride says of the rider's, and are kept only to be looked at.
    """

    ride: str
    position: Position = "road"
    wind_mps: float = 0.0
    wind_from_deg: float = 0.0
    wind_sd_mps: float = 0.0
    mass_frac: float = 1.0
    handling: float | None = None
    height_lag_m: float = 0.0

    def __post_init__(self) -> None:
        require_range("wind_mps", self.wind_mps, 0, 30, "m/s")
        require_range("wind_from_deg", self.wind_from_deg, 0, 360)
        require_range("mass_frac", self.mass_frac, 0.5, 2)
        require_range("handling", 1 if self.handling is None else self.handling, 0.3, 1.2)
        require_range("height_lag_m", self.height_lag_m, -500, 500, "m")


@dataclass(frozen=True, kw_only=True)
class Athlete(Checked):
    """A real rider's numbers, as kept in a rider file.

    Attributes:
        name: What the rider is called in a race.
        total_mass_kg: Rider, bicycle, clothes and bottles.
        cp_w: Critical power (CP), the most that can be held without using up W′.
        w_prime_j: W′, the work that can be done above CP before the rider must ease.
        peak_w: The power at the start of a fresh sprint.
        cda_m2: Drag area on a road bicycle. This or `tt_cda_m2` is enough.
        tt_cda_m2: Drag area in a time-trial position.
        crr: Rolling resistance on dry asphalt, as a share of the weight.
        handling: Speed through bends and down hills, where a professional's is 1.
        mass_frac: The mass that the climbs bear out, as a share of `total_mass_kg`. It takes up a power
            meter that reads high or low, and so belongs with the CdA and Crr that were fitted beside it.
        yaw_factors: Pairs of a yaw angle in degrees, and the CdA there as a share of that from dead ahead.
        uncertainty: One standard deviation for each of these numbers that was fitted, by its name.
        warnings: What the fit could not tell about a number, by its name.
        rides: The wind and other values that were fitted for each ride alone.
    """

    name: str = "You"
    total_mass_kg: float
    cp_w: float
    w_prime_j: float
    peak_w: float
    cda_m2: float | None = None
    tt_cda_m2: float | None = None
    crr: float = USUAL_CRR
    handling: float = USUAL_HANDLING
    mass_frac: float = 1.0
    yaw_factors: tuple[tuple[float, float], ...] = ()
    uncertainty: dict[str, float] = field(default_factory=dict)
    warnings: dict[str, str] = field(default_factory=dict)
    rides: tuple[RideDay, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "name", one_line(self.name))
        require_range("total_mass_kg", self.total_mass_kg, 32, 207, "kg")
        require_range("cp_w", self.cp_w, 30, 600, "W")
        require_range("w_prime_j", self.w_prime_j, 3000, 60_000, "J")
        require_range("peak_w", self.peak_w, round(1.2 * self.cp_w), 2700, "W at this CP")
        if self.cda_m2 is None and self.tt_cda_m2 is None:
            raise InputError("`cda_m2` is missing; add it, or `tt_cda_m2`")
        for key in ("cda_m2", "tt_cda_m2"):
            if (cda_m2 := getattr(self, key)) is not None:
                require_range(key, cda_m2, 0.15, 0.7, "m²")
        require_range("crr", self.crr, 0.001, 0.03)
        require_range("handling", self.handling, 0.3, 1.2)
        require_range("mass_frac", self.mass_frac, 0.5, 2)
        for yaw_deg, factor in self.yaw_factors:
            require_range("a yaw angle", yaw_deg, 0, 90, "degrees")
            require_range(f"the CdA at {yaw_deg:g}° of yaw, as a share of that at 0°,", factor, 0.5, 1.5)
        if any(first[0] >= second[0] for first, second in pairwise(self.yaw_factors)):
            raise InputError("the angles of `yaw_factors` must rise, as in [[10, 0.97], [20, 0.96]]")
        for key, sd in self.uncertainty.items():
            require_range(f"the uncertainty of {key!r:.30}", sd, 0, 100_000)

    @property
    def climbing_mass_kg(self) -> float:
        """The mass that plans and replays ride with."""
        return self.mass_frac * self.total_mass_kg

    @classmethod
    def load(cls, path: FilePath) -> "Athlete":
        """Read the rider file (TOML) at `path`. A rider with no name takes the file's."""
        document = {
            key.lower().replace("-", "_"): value for key, value in read_toml(Path(path), VERSION).items()
        }
        with blaming(path):
            athlete = checked(cls, {"name": stem(Path(path))} | document)
        if athlete.rides and "mass_frac" not in document:  # version 1 had it only for each ride
            return replace(athlete, mass_frac=median(day.mass_frac for day in athlete.rides))
        return athlete

    def save(self, path: FilePath) -> None:
        """Write a rider file (TOML) at `path`."""
        import tomli_w

        document = {key: value for key, value in asdict(self).items() if value not in (None, {}, ())}
        write_bytes(Path(path), (_PREAMBLE + tomli_w.dumps({"version": VERSION} | document)).encode())
