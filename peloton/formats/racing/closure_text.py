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
_TIME = r"(\d\d?[:h]\d\d(?: ?[ap]m)?)"
_HOURS = re.compile(
    rf",? (?:(?:from |between )?{_TIME} ?(?:-|–|to|until|and) ?{_TIME}|from {_TIME}|until {_TIME})$", re.I
)
_MODE = r"(?:car|bike|gravel|foot)s?"
_MODES = re.compile(rf",? (?:for|to) ({_MODE}(?: ?(?:\+|,|and) ?{_MODE})*)$", re.I)
_KILOMETRES = re.compile(rf"km ?{_NUMBER}(?: ?(?:-|–|\.\.|to) ?(?:km ?)?{_NUMBER})?", re.I)
_END = re.compile(
    rf"(?:the )?(?:(start|finish)(?: area| line| straight)?|(first|last) {_NUMBER} ?(m|km))", re.I
)
_END_M = 300.0  # that barriers usually line, before a finish
_AREA = re.compile(rf"(?:within )?{_NUMBER} ?(m|km) (?:of|round|around) (.+)", re.I)


@dataclass(frozen=True)
class ClosureText:
    """What a typed closure says.

    A `place` with or without a radius, or else a stretch of the course. No `modes` means everyone. A
    fixed closure may also be the `end_m` at one `end` of the course, its `start` or its `finish`.
    """

    place: str
    radius_m: float | None = None
    stretch_m: tuple[float, float] | None = None
    modes: str = ""
    starts: datetime.time | None = None
    ends: datetime.time | None = None
    end: str = ""
    end_m: float = 0.0

    def hours_s(self, start: datetime.time | None) -> tuple[float, float]:
        """From when until when it is shut, by the clock of a race that starts then."""
        if start is None and (self.starts or self.ends):
            raise InputError('has hours, which need the time of the start, such as `start = "13:00"`')
        return (
            seconds_between(start, self.starts) if start and self.starts else -math.inf,
            seconds_between(start, self.ends) if start and self.ends else math.inf,
        )


def parse_closure(written: str, *, ends_of_course: bool = False) -> ClosureText:
    """Split a typed closure into its place, its modes and its hours.

    With `ends_of_course`, the place may be `start`, `finish`, `first 500 m` or `last 1 km`.
    """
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
    if ends_of_course and (found := _END.fullmatch(text)):
        end = "start" if (found[1] or found[2]).lower() in ("start", "first") else "finish"
        end_m = _metres(found[3], found[4]) if found[3] else _END_M
        return ClosureText(text, None, None, modes, starts, ends, end, end_m)
    if found := _KILOMETRES.fullmatch(text):
        low_m, high_m = sorted(1000 * _number(km) for km in (found[1], found[2] or found[1]))
        return ClosureText(text, None, (low_m, high_m), modes, starts, ends)
    if found := _AREA.fullmatch(text):
        return ClosureText(found[3], _metres(found[1], found[2]), None, modes, starts, ends)
    if re.fullmatch(rf"{_NUMBER} ?(?:km)?(?:[-–]{_NUMBER} ?(?:km)?)?", text, re.I) and "," not in text:
        raise InputError(f"{text!r} is no place; write kilometres of the course as 'km 33.3' or 'km 33-35'")
    return ClosureText(text, None, None, modes, starts, ends)


def parse_km_m(text: str) -> float | None:
    """Metres from the start, from `km 12,5`, `km12.5` or `12.5 km`. None for any other text."""
    found = re.fullmatch(rf"km ?{_NUMBER}|{_NUMBER} ?km", one_line(text), re.I)
    return 1000 * _number(found[1] or found[2]) if found else None


def _metres(number: str, unit: str) -> float:
    if unit.lower() == "m" and re.fullmatch(r"\d+[.,]\d{3}", number):
        raise InputError(f"{number} m is unclear; write whole metres, as 1500 m, or kilometres")
    return _number(number) * (1000 if unit.lower() == "km" else 1)


def _number(text: str) -> float:
    return float(text.replace(",", "."))
