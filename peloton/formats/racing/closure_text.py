"""A closure as people type it: `km 33-35`, `Carrer Major for cars`, `within 300 m of Ordino from 13:00`."""

import datetime
import math
import re
from dataclasses import dataclass

from peloton.base.errors import InputError
from peloton.base.text import one_line
from peloton.formats.common.times import parse_time_of_day, seconds_between

_LONGEST = 300  # characters
_NUMBER = r"(\d{1,6}(?:[.,]\d+)?)"
_TIME = r"(\d\d?[:h]\d\d)"
_HOURS = re.compile(
    rf",? (?:(?:from |between )?{_TIME} ?(?:-|–|to|until|and) ?{_TIME}|from {_TIME}|until {_TIME})$", re.I
)
_MODE = r"(?:car|bike|gravel|foot)s?"
_MODES = re.compile(rf",? (?:for|to) ({_MODE}(?: ?(?:\+|,|and) ?{_MODE})*)$", re.I)
_KILOMETRES = re.compile(rf"km ?{_NUMBER}(?: ?(?:-|–|\.\.|to) ?(?:km ?)?{_NUMBER})?", re.I)
_AREA = re.compile(rf"(?:within )?{_NUMBER} ?(m|km) (?:of|round|around) (.+)", re.I)


@dataclass(frozen=True)
class ClosureText:
    """What a typed closure says.

    A `place` with or without a radius, or else a stretch of the course. No `modes` means everyone.
    """

    place: str
    radius_m: float | None = None
    stretch_m: tuple[float, float] | None = None
    modes: str = ""
    starts: datetime.time | None = None
    ends: datetime.time | None = None

    def hours_s(self, start: datetime.time | None) -> tuple[float, float]:
        """From when until when it is shut, by the clock of a race that starts then."""
        if start is None and (self.starts or self.ends):
            raise InputError('has hours, which need the time of the start, such as `start = "13:00"`')
        return (
            seconds_between(start, self.starts) if start and self.starts else -math.inf,
            seconds_between(start, self.ends) if start and self.ends else math.inf,
        )


def parse_closure(written: str) -> ClosureText:
    """Split a typed closure into its place, its modes and its hours."""
    text, modes, starts, ends = one_line(written), "", None, None
    if len(text) > _LONGEST:
        raise InputError(f"a closure is told in at most {_LONGEST} characters, not {len(text):,}")
    for _ in range(2):  # the hours and the modes come in either order
        if found := _HOURS.search(text):
            times = (found[1] or found[3], found[2] or found[4])
            starts, ends = (parse_time_of_day(time) if time else None for time in times)
            text = text[: found.start()]
        if found := _MODES.search(text):
            modes, text = (
                "+".join(re.findall("car|bike|gravel|foot", found[1].lower())),
                text[: found.start()],
            )
    if starts and ends and ends <= starts:
        raise InputError(f"{written!r}: the closure must end after it starts, on the same day")
    if found := _KILOMETRES.fullmatch(text):
        low_m, high_m = sorted(1000 * _number(km) for km in (found[1], found[2] or found[1]))
        return ClosureText(text, None, (low_m, high_m), modes, starts, ends)
    if found := _AREA.fullmatch(text):
        radius_m = _number(found[1]) * (1000 if found[2].lower() == "km" else 1)
        return ClosureText(found[3], radius_m, None, modes, starts, ends)
    if re.fullmatch(rf"{_NUMBER} ?(?:km)?(?:[-–]{_NUMBER} ?(?:km)?)?", text, re.I) and "," not in text:
        raise InputError(f"{text!r} is no place; write kilometres of the course as 'km 33.3' or 'km 33-35'")
    return ClosureText(text, None, None, modes, starts, ends)


def parse_km_m(text: str) -> float | None:
    """Metres from the start, from `km 12,5`, `km12.5` or `12.5 km`. None for any other text."""
    found = re.fullmatch(rf"km ?{_NUMBER}|{_NUMBER} ?km", one_line(text), re.I)
    return 1000 * _number(found[1] or found[2]) if found else None


def _number(text: str) -> float:
    return float(text.replace(",", "."))
