"""What an organiser has arranged round a race. None of it changes the racing."""

import datetime
from dataclasses import dataclass

from peloton.base.errors import InputError, require_range
from peloton.base.text import KMH_PER_MPS
from peloton.formats.racing.closure_text import ClosureText

BEFORE_S, AFTER_S = 600.0, 120.0

_MOST_MINUTES = 1440.0
_SLOWEST_KMH, _FASTEST_KMH = 10.0, 70.0
_EITHER_SIDE_KMH = 2.0  # of one stated speed, as the columns of a road book's timetable usually lie


@dataclass(frozen=True)
class Contact:
    """Somebody to ring on the day."""

    role: str
    name: str
    phone: str


@dataclass(frozen=True)
class Programme:
    """The arrangements for race day.

    Attributes:
        speeds_mps: The winner's average as the organiser states it: one speed, the least and the most, or
            those and the expected one.
        last_rider_mps: The average of the last rider for whom roads are kept shut, if that is stated.
        neutral_s: How long before kilometre zero the riders roll out, if that is stated.
        before_s, after_s: Roads shut this long before the first rider, and reopen this long after the last.
        fixed_closures: What is shut to traffic for set hours, such as the finish straight.
        contacts: Who is printed on the papers.
        zone: The time zone of the start, if it was given with one.
        start_binds: Whether the race's road or its stops were worked out from closures' times of day.
    """

    speeds_mps: tuple[float, ...] = ()
    last_rider_mps: float | None = None
    neutral_s: float | None = None
    before_s: float = BEFORE_S
    after_s: float = AFTER_S
    fixed_closures: tuple[ClosureText, ...] = ()
    contacts: tuple[Contact, ...] = ()
    zone: datetime.tzinfo | None = None
    start_binds: bool = False

    def __post_init__(self) -> None:
        require_range(
            "the minutes by which roads close before the race", self.before_s / 60, 0, _MOST_MINUTES
        )
        require_range("the minutes by which roads reopen after the race", self.after_s / 60, 0, _MOST_MINUTES)
        if len(self.speeds_mps) > 3:
            raise InputError("give one average speed, or two or three, as [34, 36, 38]")
        for speed_mps in (*self.speeds_mps, *[self.last_rider_mps] * (self.last_rider_mps is not None)):
            speed_kmh = round((speed_mps or 0.0) * KMH_PER_MPS, 6)
            require_range("an average speed", speed_kmh, _SLOWEST_KMH, _FASTEST_KMH, "km/h")

    @property
    def three_speeds_mps(self) -> tuple[float, float, float]:
        """The stated speed of a fast, an expected and a slow day."""
        slow_mps, *between_mps, fast_mps = sorted(self.speeds_mps * (2 if len(self.speeds_mps) == 1 else 1))
        expected_mps = between_mps[0] if between_mps else (slow_mps + fast_mps) / 2
        aside_mps = _EITHER_SIDE_KMH / KMH_PER_MPS * (len(self.speeds_mps) == 1)
        return fast_mps + aside_mps, expected_mps, slow_mps - aside_mps
