"""Race times as the time of day, to the minute, rounded to the safe side."""

import datetime
import math
from dataclasses import dataclass

from peloton.base.text import later
from peloton.formats.common.times import seconds_between

USUAL_START = datetime.time(12)


@dataclass(frozen=True)
class DayClock:
    """Turns race times, in seconds from `start`, into times of day, and back."""

    start: datetime.time = USUAL_START

    def race_time_s(self, time: datetime.time) -> float:
        """The seconds from the start to a time of day."""
        return seconds_between(self.start, time)

    def early(self, time_s: float) -> str:
        """The time of day, rounded down: when to be ready."""
        return f"{later(self.start, math.floor(time_s)):%H:%M}"

    def near(self, time_s: float) -> str:
        """The time of day, to the nearest minute."""
        return self.early(time_s + 30)

    def late(self, time_s: float) -> str:
        """The time of day, rounded up: when it is safe to go."""
        return self.early(math.ceil(time_s - 1e-6) + 59)
