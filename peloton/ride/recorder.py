"""A ride as it is being recorded."""

import math
import time
from dataclasses import replace

from peloton.base.geometry import apart_m
from peloton.formats.tracks.gpx_append import GrowingGpx
from peloton.formats.tracks.nmea import Fix, backdated, whole_days_s

_STANDING_MPS = 0.5  # under this, a change of position is the receiver's drift


class Recorder:
    """Records a ride from a receiver. Until that tells the date, the computer's stands in."""

    def __init__(self, file: GrowingGpx) -> None:
        self.points, self.distance_m, self.speed_mps = 0, 0.0, 0.0
        self._file = file
        self._last: Fix | None = None
        self._undated: list[Fix] = []
        self._midnight_s = 0.0

    def take(self, fix: Fix) -> None:
        """Write a fix to the file, unless it is lost, and update the distance and the speed."""
        if fix.lost:
            return
        if self._last is None and not fix.dated:
            self._midnight_s = whole_days_s(time.time() - fix.time_s)
        if not fix.dated:
            self._undated.append(fix)
            self._file.add(replace(fix, time_s=fix.time_s + self._midnight_s))
        elif self._undated:
            fixes, self._undated = backdated([*self._undated, fix]), []
            self._file.rewrite(fixes)
            self._last = fixes[-2]
        else:
            self._file.add(fix)
        self._measure(fix)

    def _measure(self, fix: Fix) -> None:
        last, self._last = self._last or fix, fix
        step_m, step_s = (
            float(apart_m(last.lat_deg, last.lon_deg, fix.lat_deg, fix.lon_deg)),
            fix.time_s - last.time_s,
        )
        by_place_mps = step_m / step_s if step_s > 0 else 0.0
        self.speed_mps = by_place_mps if math.isnan(fix.speed_mps) else fix.speed_mps
        self.distance_m += step_m if self.speed_mps > _STANDING_MPS else 0.0
        self.points += 1
