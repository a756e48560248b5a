"""A recorded ride."""

from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from peloton.base.errors import InputError, blaming
from peloton.base.files import FilePath
from peloton.base.text import one_line
from peloton.formats.common.files import File, stem
from peloton.formats.common.times import EARLIEST_DATE_S
from peloton.formats.tracks.any_log import read_log
from peloton.formats.tracks.device_log import Log, Samples
from peloton.formats.tracks.sports import is_other_sport
from peloton.ride.clean.log import clean
from peloton.ride.road import RideRoad, road_of_samples
from peloton.ride.seconds import Seconds, by_seconds

if TYPE_CHECKING:
    import pandas as pd

_LATEST_DATE_S = 4e9  # 2096


@dataclass(frozen=True, eq=False)
class Ride:
    """What a device recorded, with its faults mended. Get one from `Ride.load`.

    A figure that the file cannot give, such as the distance of a ride on a trainer, is None.

    Attributes:
        name: The name in the file, or else the file's own name.
        notes: A sentence for each thing that was mended or dropped.
    """

    name: str
    notes: tuple[str, ...]
    source: str = field(repr=False)
    columns: Samples = field(repr=False)
    sport: str = field(default="", repr=False)
    lap_starts_s: tuple[float, ...] = field(default=(), repr=False)

    @classmethod
    def load(cls, path: FilePath) -> "Ride":
        """Read a ride.

        Args:
            path: A FIT, GPX, TCX, KML, KMZ, NMEA or CSV file, gzipped or not.

        Raises:
            InputError: If the file cannot be read, or holds no ride.
        """
        return ride_of_log(Path(path), read_log(Path(path)))

    @property
    def started(self) -> datetime | None:
        """The moment of the first sample, in UTC."""
        start_s = self.columns["time_s"][0]
        return (
            datetime.fromtimestamp(round(start_s), UTC)
            if EARLIEST_DATE_S < start_s < _LATEST_DATE_S
            else None
        )

    @property
    def distance_m(self) -> float | None:
        """The distance ridden."""
        distance_m = float(self.columns["distance_m"][-1])
        return None if np.isnan(distance_m) else distance_m

    @property
    def elapsed_s(self) -> float | None:
        """The time from the first sample to the last, stops included."""
        elapsed_s = float(np.ptp(self.columns["time_s"]))
        return None if np.isnan(elapsed_s) else elapsed_s

    @property
    def moving_s(self) -> float | None:
        """The time spent above 2.5 km/h."""
        return float(self.seconds.moving.sum()) if self.elapsed_s else self.elapsed_s

    @property
    def ascent_m(self) -> float | None:
        """The sum of all rises, once the heights are smoothed."""
        if self.road is None or not self.road.has_heights:
            return None
        return float(np.maximum(np.diff(self.road.height_m), 0).sum())

    @property
    def mean_power_w(self) -> float | None:
        """The mean measured power over the time that was recorded, zeros included."""
        if not self.has("power_w"):
            return None
        if self.has_power:
            return float(self.seconds.power_w[self.seconds.metered].mean())
        return float(np.nanmean(self.columns["power_w"]))

    def samples(self) -> "pd.DataFrame":
        """Make a table with a row for each sample. What was not recorded is NaN.

        Columns:
            time_s: Seconds since the first sample.
            lat_deg, lon_deg: The position (WGS 84).
            height_m: The height above the sea, as recorded.
            distance_m: The distance since the first sample.
            power_w: The measured power.
            heart_rate_bpm: Beats a minute.
            cadence_rpm: Turns of the pedals a minute.
            temperature_c: The device's thermometer.
        """
        import pandas as pd

        return pd.DataFrame(self.columns | {"time_s": self.columns["time_s"] - self.columns["time_s"][0]})

    @property
    def not_cycling(self) -> str:
        """For a file of another sport, a phrase such as "is running, not cycling"; else empty."""
        return f"is {one_line(self.sport)[:40]}, not cycling" if is_other_sport(self.sport) else ""

    def has(self, channel: str) -> bool:
        """Tell whether any sample has a value for `channel`, a column of `samples` such as "power_w"."""
        return not np.isnan(self.columns[channel]).all()

    @property
    def has_power(self) -> bool:
        """Whether a meter's power was recorded, with times."""
        return bool(self.elapsed_s) and self.has("power_w") and bool(self.seconds.metered.any())

    @cached_property
    def seconds(self) -> Seconds:
        """The ride resampled to one value a second. A ride with no times is refused."""
        if not self.elapsed_s:
            raise InputError(
                f"{self.source}: has no times; name a ride that was recorded, not a planned route"
            )
        with blaming(self.source):
            return by_seconds(self.columns)

    @cached_property
    def road(self) -> RideRoad | None:
        """The road that was ridden; None for a ride that went nowhere."""
        return road_of_samples(self.columns)


def ride_of_log(path: File, log: Log) -> Ride:
    """Mend what a device's file holds, and make it a ride."""
    samples, notes = clean(log)
    if log.planned and not np.isnan(samples["time_s"][0]):
        notes.append("this is a route to follow, so its times may be made up")
    ride = Ride(
        log.name or one_line(stem(path)), tuple(notes), str(path), samples, log.sport, log.lap_starts_s
    )
    return replace(ride, notes=(f"this {ride.not_cycling}", *notes)) if ride.not_cycling else ride
