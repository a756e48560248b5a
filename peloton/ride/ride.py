"""A recorded ride."""

import os
from dataclasses import dataclass, field, replace
from datetime import UTC, datetime
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING

import numpy as np

from peloton.base.errors import InputError
from peloton.base.text import one_line
from peloton.formats.common.files import File, stem
from peloton.formats.common.times import EARLIEST_DATE_S
from peloton.formats.tracks.any_log import read_log
from peloton.formats.tracks.device_log import Log, Samples
from peloton.formats.tracks.sports import is_other_sport
from peloton.ride.clean.log import clean
from peloton.ride.road import Way, way_of_samples
from peloton.ride.seconds import Seconds, by_seconds

if TYPE_CHECKING:
    import pandas as pd

_LATEST_DATE_S = 4e9  # 2096


@dataclass(frozen=True, eq=False)
class Ride:
    """What a device recorded, cleaned. `notes` say what was mended or dropped. Get one from `Ride.load`.

    A figure that the file cannot give is None.
    """

    name: str
    notes: tuple[str, ...]
    _source: str = field(repr=False)
    _samples: Samples = field(repr=False)
    _sport: str = field(default="", repr=False)

    @classmethod
    def load(cls, path: str | os.PathLike[str]) -> "Ride":
        """Open a FIT, GPX, TCX, KML, KMZ, NMEA or CSV file, gzipped or not."""
        return ride_of_log(Path(path), read_log(Path(path)))

    @property
    def started(self) -> datetime | None:
        start_s = self._samples["time_s"][0]
        return (
            datetime.fromtimestamp(round(start_s), UTC)
            if EARLIEST_DATE_S < start_s < _LATEST_DATE_S
            else None
        )

    @property
    def distance_m(self) -> float | None:
        distance_m = float(self._samples["distance_m"][-1])
        return None if np.isnan(distance_m) else distance_m

    @property
    def elapsed_s(self) -> float | None:
        elapsed_s = float(np.ptp(self._samples["time_s"]))
        return None if np.isnan(elapsed_s) else elapsed_s

    @property
    def moving_s(self) -> float | None:
        return float(self.seconds.moving.sum()) if self.elapsed_s else self.elapsed_s

    @property
    def ascent_m(self) -> float | None:
        if self.way is None or not self.way.has_heights:
            return None
        return float(np.maximum(np.diff(self.way.road.height_m), 0).sum())

    @property
    def mean_power_w(self) -> float | None:
        """As measured, over the time that was recorded, zeros included."""
        if not self._has("power_w"):
            return None
        if self._metered:
            return float(self.seconds.power_w[self.seconds.metered].mean())
        return float(np.nanmean(self._samples["power_w"]))

    def samples(self) -> "pd.DataFrame":
        """A row for each sample, with NaN for what was not recorded. `time_s` counts from the start."""
        import pandas as pd

        return pd.DataFrame(self._samples | {"time_s": self._samples["time_s"] - self._samples["time_s"][0]})

    @property
    def _other_sport(self) -> str:
        """What to say of a file that is not cycling."""
        return f"is {one_line(self._sport)[:40]}, not cycling" if is_other_sport(self._sport) else ""

    def _has(self, channel: str) -> bool:
        return not np.isnan(self._samples[channel]).all()

    @property
    def _metered(self) -> bool:
        return bool(self.elapsed_s) and self._has("power_w") and bool(self.seconds.metered.any())

    @cached_property
    def seconds(self) -> Seconds:
        if not self.elapsed_s:
            raise InputError(
                f"{self._source}: has no times; name a ride that was recorded, not a planned route"
            )
        try:
            return by_seconds(self._samples)
        except InputError as error:
            raise InputError(f"{self._source}: {error}") from error

    @cached_property
    def way(self) -> Way | None:
        return way_of_samples(self._samples)


def ride_of_log(path: File, log: Log) -> Ride:
    samples, notes = clean(log)
    if log.planned and not np.isnan(samples["time_s"][0]):
        notes.append("this is a route to follow, so its times may be made up")
    ride = Ride(log.name or one_line(stem(path)), tuple(notes), str(path), samples, log.sport)
    return replace(ride, notes=(f"this {ride._other_sport}", *notes)) if ride._other_sport else ride
