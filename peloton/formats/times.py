"""Dates and times of day as devices, people and spreadsheets write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, datetime

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geodesy import Floats

DAY_S = 86_400.0
EARLIEST_DATE_S = 7e8  # 1992. A smaller time counts from some start of its own, and tells no date.

_CLOCK = re.compile(
    r"(?<![\d:])(?:(?P<h>\d{1,3}):)?(?P<m>\d{1,2}):(?P<s>\d\d(?:[.,]\d+)?)(?![\d:])\s*(?P<half>[ap])?(?:\.?m\.?)?"
    r"\s*(?:z|utc|gmt)?\s*(?:(?P<zone_h>[+-]\d\d):?(?P<zone_m>\d\d)?)?",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"\d{4}")
_DOTTED = re.compile(r"\d+\.\s?\d+\.")
_MOST_DATES = 1000
_MOST_UNREAD_FRAC = 0.02  # more than this is not damage, but a spelling that is not known


def read_times(texts: list[str], notes: list[str], error: Callable[[int, str], InputError]) -> Floats:
    """Seconds since 1970, taking a time with no zone as UTC; or since a midnight, if there is no date.

    A blank is NaN. `error` makes the exception for the text at an index.
    """
    with suppress(ValueError, OverflowError):
        return np.array([_iso_s(text) if text else np.nan for text in texts])
    clocks = [_CLOCK.search(text[:80]) for text in texts]
    dates = [
        (text[: clock.start()] + " " + text[clock.end() :]).strip(" ,Tt") if clock else ""
        for text, clock in zip(texts, clocks, strict=True)
    ]
    days = list(dict.fromkeys(filter(None, dates)))
    midnights_s = _midnights_s(days[:_MOST_DATES], notes) if days else {"": 0.0}
    time_s = np.array(
        [
            _clock_s(clock) + midnights_s.get(date, np.nan) if clock and (clock["h"] or not days) else np.nan
            for clock, date in zip(clocks, dates, strict=True)
        ]
    )
    unread = [at for at in np.flatnonzero(np.isnan(time_s)).tolist() if texts[at]]
    if len(unread) > max(1, _MOST_UNREAD_FRAC * len(texts)) or len(unread) == len(texts):
        hint = "write it with seconds, as 2024-07-13 14:05:09, or as 1:05:09"
        raise error(unread[0], f"{texts[unread[0]][:40]!r} is not a time; {hint}")
    if unread:
        notes.append(f"ignored {len(unread)} of the times, such as {texts[unread[0]][:40]!r}, as unreadable")
    if not days:  # a clock passes midnight, and a spreadsheet's minutes and seconds pass the hour
        known = ~np.isnan(time_s)
        period_s = DAY_S if any(clock and clock["h"] for clock in clocks) else 3600.0
        passed = np.diff(time_s[known], prepend=0) < -0.75 * period_s
        time_s[known] += period_s * np.cumsum(passed)
    return time_s


def _iso_s(text: str) -> float:
    if ":" not in text and "T" not in text:
        raise ValueError("a date alone")
    time = datetime.fromisoformat(text)
    return (time if time.tzinfo else time.replace(tzinfo=UTC)).timestamp()


def _clock_s(clock: re.Match[str]) -> float:
    hours = int(clock["h"] or 0)
    if clock["half"]:
        hours = hours % 12 + 12 * (clock["half"] in "pP")
    zone = clock["zone_h"] or "+0"
    zone_s = 3600 * int(zone) + 60 * int(zone[0] + (clock["zone_m"] or "0"))
    return 3600 * hours + 60 * int(clock["m"]) + float(clock["s"].replace(",", ".")) - zone_s


def _midnights_s(days: list[str], notes: list[str]) -> dict[str, float]:
    """Where the day and the month could be either way round, the reading that makes the ride shorter."""
    readings = [np.array([_midnight_s(day, day_first) for day in days]) for day_first in (True, False)]
    spans_s = [np.ptp(known) if (known := reading[~np.isnan(reading)]).size else 0 for reading in readings]
    chosen = readings[int(np.argmin(spans_s))]
    if spans_s[0] == spans_s[1] and not np.array_equal(readings[0], readings[1], equal_nan=True):
        notes.append(f"the ride is left undated: {days[0][:20]} could have the day or the month first")
        chosen = chosen - np.nanmin(chosen)
    return dict(zip(days, chosen.tolist(), strict=True))


def _midnight_s(text: str, day_first: bool) -> float:
    from dateutil.parser import parse

    day_first = bool(_DOTTED.match(text)) or (day_first and not _YEAR_FIRST.match(text))
    try:
        day = parse(text[:40], dayfirst=day_first, default=datetime(1970, 1, 1), ignoretz=True)
    except (ValueError, OverflowError):
        return np.nan
    return float(day.replace(tzinfo=UTC).timestamp())
