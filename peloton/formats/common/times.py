"""Dates, times of day and durations as devices, people and spreadsheets write them."""

import re
from collections.abc import Callable
from contextlib import suppress
from datetime import UTC, date, datetime, time, timedelta, timezone

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.text import later, one_line

DAY_S = 86_400.0
EARLIEST_DATE_S = 7e8  # 1992. A smaller time counts from some start of its own, and tells no date.
ROLLOVER_S = 1024 * 7 * DAY_S  # GPS counts weeks in ten bits
ROLLOVER_NOTE = "moved the date by 1,024 weeks, as the receiver's count of GPS weeks had rolled over"

_BELIEVED_S = datetime(2010, 1, 1, tzinfo=UTC).timestamp()  # no later date is taken to have rolled back
_RELEASED_S = datetime(2027, 1, 1, tzinfo=UTC).timestamp()  # a computer that says earlier has lost its clock
_ZONES_H = {"wet": 0, "west": 1, "bst": 1, "cet": 1, "mez": 1, "cest": 2, "mesz": 2, "eet": 2, "eest": 3}
_ZONES_H |= {"edt": -4, "est": -5, "cdt": -5, "cst": -6, "mdt": -6, "mst": -7, "pdt": -7, "pst": -8}
_CLOCK = re.compile(
    r"(?<![\d:])(?P<h>\d{1,3})[:h](?P<m>\d\d?)(?::(?P<s>\d\d?(?:[.,]\d+)?))?(?![\d:]|[.,]\d)"
    r"\s*(?:(?P<half>[ap])(?:\.?\s?m\.?)?(?![a-z]))?"
    rf"\s*(?:z|utc|gmt|uhr|(?P<zone>{'|'.join(_ZONES_H)})\b)?"
    r"\s*(?:(?P<zone_h>[+-]\d\d?):?(?P<zone_m>\d\d)?)?",
    re.IGNORECASE,
)
_YEAR_FIRST = re.compile(r"\d{4}")
_DOTTED = re.compile(r"\d+\.\s?\d+\.")
_MOST_DATES = 1000
_MOST_UNREAD_FRAC = 0.02  # more than this is not damage, but a spelling that is not known

_TYPED_CLOCK = re.compile(
    r"(\d{1,3})(?:[:.h]([0-5]\d)|:([0-5]?\d):([0-5]?\d)) ?(?:([ap])\.? ?m\.?)?", re.IGNORECASE
)
_TYPED_START = re.compile(
    r"(?:(\d{4}-\d\d-\d\d)[t ])?(.+?) ?(?:(z|utc)|(?:utc)?([+-])(0?\d|1[0-4])(?::?([0-5]\d))?)?",
    re.IGNORECASE,
)

_COLONS = r"\d{1,4}(?::[0-5]\d){1,2}"
_UNITS_S = {
    **dict.fromkeys(("hours", "hour", "h"), 3600),
    **dict.fromkeys(("minutes", "minute", "mins", "min", "'", "′", "’"), 60),
    **dict.fromkeys(("seconds", "second", "secs", "sec", "s", "''", '"', "″", "”"), 1),
}
_UNIT = "|".join(sorted(_UNITS_S, key=len, reverse=True))
_AMOUNT = r"\d{1,6}(?:[.,]\d+)?"

DURATION = rf"{_COLONS}|{_AMOUNT} ?(?:{_UNIT})(?: ?{_AMOUNT} ?(?:{_UNIT})){{0,2}}"


def parse_clock_s(text: str) -> float:
    """Seconds after midnight, from `13:05`, `13h05`, `13.05` or `1:05 pm`. `25:10:00` is on the next day."""
    if not (found := _TYPED_CLOCK.fullmatch(text.strip())):
        raise InputError(f"{text!r:.30} is no time of day; write it as 13:05")
    hours = _hours(int(found[1]), found[5])
    return 3600.0 * hours + 60 * int(found[2] or found[3]) + int(found[4] or 0)


def parse_time_of_day(text: str) -> time:
    """A time before midnight, in any spelling that `parse_clock_s` reads."""
    if (time_s := parse_clock_s(text)) >= DAY_S:
        raise InputError(f"{text!r:.30} is no time of day; write it as 13:05")
    return later(time(0), time_s)


def parse_start(text: str) -> datetime | time:
    """A time of day with its date and its zone, if given: `13:05`, `13h05 UTC+2` or `2026-07-14T13:05`."""
    with suppress(ValueError):
        if found := _TYPED_START.fullmatch(one_line(text[:80])):
            day, clock, utc, sign, hours, minutes = found.groups("")
            ahead = timedelta(hours=int(sign + hours or 0), minutes=int(sign + (minutes or "0")))
            start = parse_time_of_day(clock).replace(tzinfo=timezone(ahead) if utc or sign else None)
            return datetime.combine(datetime.fromisoformat(day), start) if day else start
    with suppress(ValueError):
        if ":" in text:
            return datetime.fromisoformat(text.strip())
    raise InputError(f"{text!r:.40} is no time of day; write it as 13:05, or with a date as 2026-07-14T13:05")


def parse_date(text: str) -> date:
    """A day in any spelling that leaves no doubt: `2027-06-13`, `13.06.2027` or `13 June 2027`."""
    whole = re.search(r"\d{4}", text) and len(re.findall(r"\d+|[^\W\d]{3,}", text)) >= 3 and ":" not in text
    first_s, other_s = (
        _midnight_s(text.strip(), day_first) if whole else np.nan for day_first in (True, False)
    )
    if first_s != other_s:
        cause = "is no date" if np.isnan(first_s) else "could have the day or the month first"
        raise InputError(f"{text!r:.40} {cause}; write it with the year first, as 2027-06-13")
    return datetime.fromtimestamp(first_s, UTC).date()


def seconds_between(start: time, end: time) -> float:
    """From one time of day to another on the same day, so negative if the second is the earlier."""
    return 3600.0 * (end.hour - start.hour) + 60.0 * (end.minute - start.minute) + end.second - start.second


def is_same_time(written: object) -> bool:
    """Whether a result sheet's cell says that a rider has the time of the one above."""
    return re.sub(r"[.\s]", "", str(written).lower()) in ("st", "mt", "sametime", ",,", '"', "''", "〃")


def parse_duration_s(written: object) -> float:
    """Seconds, from `2:10`, `+1:02:10`, `2'10"`, `2 min 10 s`, or a whole number of seconds."""
    if isinstance(written, time):
        written = written.strftime("%H:%M:%S")
    text = " ".join(str(written).lower().lstrip("+ ").split())
    if re.fullmatch(rf"{_COLONS}|\d{{1,6}}", text):
        return float(sum(int(part) * 60**power for power, part in enumerate(reversed(text.split(":")))))
    if re.search(r"\d['′’] ?[0-5]\d$", text):
        text += "s"
    if not re.fullmatch(DURATION, text):
        raise InputError(
            f'{written!r:.30} is not a time; write it as "2:10" (minutes and seconds) or "1:02:10"'
        )
    parts = re.findall(rf"({_AMOUNT}) ?({_UNIT})", text)
    return float(sum(float(amount.replace(",", ".")) * _UNITS_S[unit] for amount, unit in parts))


def read_times(texts: list[str], notes: list[str], error: Callable[[int, str], InputError]) -> Floats:
    """Seconds since 1970, taking a time with no zone as UTC; or since a midnight, if there is no date.

    `12:55` is hours and minutes. A blank is NaN. `error` makes the exception for the text at an index.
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
            _clock_s(clock) + midnights_s.get(day, np.nan) if clock else np.nan
            for clock, day in zip(clocks, dates, strict=True)
        ]
    )
    unread = [at for at in np.flatnonzero(np.isnan(time_s)).tolist() if texts[at]]
    if len(unread) > max(1, _MOST_UNREAD_FRAC * len(texts)) or len(unread) == len(texts):
        hint = "write it as 2024-07-13 14:05:09, or as 1:05:09"
        raise error(unread[0], f"{texts[unread[0]][:40]!r} is not a time; {hint}")
    if unread:
        notes.append(f"ignored {len(unread)} of the times, such as {texts[unread[0]][:40]!r}, as unreadable")
    return time_s if days else unwrapped_s(time_s, DAY_S)


def unwrapped_s(time_s: Floats, period_s: float) -> Floats:
    """Times that go on where their clock starts again: at midnight, or on the hour."""
    known, time_s = ~np.isnan(time_s), time_s.copy()
    if known.any() and time_s[known].max() <= period_s:
        time_s[known] = np.unwrap(time_s[known], discont=0.75 * period_s, period=period_s)
    return time_s


def unrolled_s(time_s: Floats) -> tuple[Floats, bool]:
    """A receiver's dates, put right where its count of weeks has rolled over; and whether any had."""
    now_s = max(datetime.now(UTC).timestamp(), _RELEASED_S) + DAY_S
    behind = (time_s > EARLIEST_DATE_S) & (time_s < min(_BELIEVED_S, now_s - ROLLOVER_S))
    ahead = (time_s > now_s + ROLLOVER_S / 2) & (time_s < now_s + ROLLOVER_S)
    return time_s + ROLLOVER_S * (behind.astype(float) - ahead), bool((behind | ahead).any())


def _iso_s(text: str) -> float:
    if ":" not in text and "T" not in text:
        raise ValueError("a date alone")
    moment = datetime.fromisoformat(text)
    return (moment if moment.tzinfo else moment.replace(tzinfo=UTC)).timestamp()


def _hours(written: int, half: str | None) -> int:
    """On the 24-hour clock, where `half` is the `a` of am or the `p` of pm."""
    return written % 12 + 12 * (half in "pP") if half else written


def _clock_s(clock: re.Match[str]) -> float:
    hours = _hours(int(clock["h"]), clock["half"])
    zone = clock["zone_h"] or f"{_ZONES_H.get((clock['zone'] or '').lower(), 0):+}"
    zone_s = 3600 * int(zone) + 60 * int(zone[0] + (clock["zone_m"] or "0"))
    return 3600 * hours + 60 * int(clock["m"]) + float((clock["s"] or "0").replace(",", ".")) - zone_s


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
