"""The times in a ride's table: dates, times of day, a stopwatch, or plain numbers."""

import re

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.formats.common.headings import TIME_UNITS, Column
from peloton.formats.common.numbers import tidy
from peloton.formats.common.table import Table
from peloton.formats.common.times import DAY_S, read_times, unwrapped_s

_OF_HOURS, _OF_MINUTES, _OF_ALL = ("hhmm", "hmm", "hmin"), ("mmss", "mss", "minsec"), ("hhmmss", "hmmss")
_UNITS = (
    TIME_UNITS
    | dict.fromkeys(("utc", "gmt", "local", "epoch", *_OF_ALL, *_OF_HOURS, *_OF_MINUTES), 1.0)
    | dict.fromkeys(("ms", "milliseconds"), 0.001)
)
_NAMES = ("timestamp", "datetime", "time", "elapsedtime", "elapsed", "unixtime", "zeit", "temps", "tijd")
TIME_COLUMNS = (
    Column("time", (*_NAMES, "timeofday", "uhrzeit", "heure", "secs", "seconds", "minutes"), _UNITS),
    Column("date", ("date", "utcdate", "datum", "day")),
)

_CLOCK = re.compile(r"\d:\d|\dh\d\d")
_PAIR = re.compile(r"(\d{1,4}):(\d\d?(?:[.,]\d+)?)")  # hours and minutes, or minutes and seconds
_SERIAL_DAY, _MIDNIGHT = re.compile(r"[3-6]\d{4}"), re.compile(r"[ T](0?0:00(:00)?|12:00(:00)? AM)$")
_SPREADSHEET_EPOCH_DAYS = 25_569  # 1970, as a spreadsheet counts days
_LONGEST_RIDE_S = 12 * 3600.0  # of one that is written in hours and minutes, with nothing to bear it out
_SHORTEST_RIDE_S = 300.0  # and of one in minutes and seconds
_LEAST_TELLING_S = 30.0  # a distance that takes less tells nothing about the time
_ROWS_A_MINUTE = 12  # no device writes so many in a second


def table_times_s(table: Table, needed_s: float) -> Floats:
    """Seconds since 1970, or since some start. `needed_s` is about what the ride's distance takes, or 0."""
    dates, times = ([text if tidy(text) else "" for text in table.texts(key)] for key in ("date", "time"))
    if any(times) and not any(map(_CLOCK.search, times)):
        counts = table.numbers("time")
        if not (times := _unpacked(table, counts)):
            return _counted_s(table, counts)
    dates = _days(dates)
    if not any(times) or len({date for date in dates[:100] if ":" in date}) > len(dates[:100]) / 2 > 1:
        return read_times(dates, table.notes, table.error)
    if _is_stopwatch(table, times, needed_s):
        time_s = read_times([_with_hours(text) for text in times], table.notes, table.error)
        return unwrapped_s(time_s, 3600.0)
    if any(dates) and not any(len(text) > len("12:00:00.000000 PM") for text in times[:100]):
        times = [f"{date} {time}" if time else "" for date, time in zip(_filled(dates), times, strict=True)]
    return read_times(times, table.notes, table.error)


def _days(dates: list[str]) -> list[str]:
    """Dates without what a spreadsheet does to them: a count of days in their place, or a midnight after."""
    plain = {}
    for text in set(dates):
        if _SERIAL_DAY.fullmatch(text):
            plain[text] = str(np.datetime64(int(text) - _SPREADSHEET_EPOCH_DAYS, "D"))
    if all(_MIDNIGHT.search(text) for text in set(dates) if text):
        plain = {text: _MIDNIGHT.sub("", text) for text in set(dates)}
    return [plain.get(text, text) for text in dates]


def _filled(dates: list[str]) -> list[str]:
    """People write a date only where it changes."""
    last = next(filter(None, dates))
    return [last := date or last for date in dates]


def _with_hours(text: str) -> str:
    if pair := _PAIR.fullmatch(text):
        return "{}:{}:{}".format(*divmod(int(pair[1]), 60), pair[2])
    return text


def _is_stopwatch(table: Table, times: list[str], needed_s: float) -> bool:
    """Whether `12:55` is minutes and seconds, and not hours and minutes."""
    pairs = [pair for text in times if (pair := _PAIR.fullmatch(text))]
    heading = table.headings["time"]
    if not pairs or heading.unit in (*_OF_HOURS, "h", "hours", "utc", "gmt", "local"):
        return False
    if heading.unit in _OF_MINUTES or not all(pair[2].isdigit() for pair in pairs):
        return True
    small = np.array([60 * int(pair[1]) + int(pair[2]) for pair in pairs], float)  # in the smaller unit
    if fulls := [text for text in times if text.count(":") == 2]:  # seconds left off at :00, or hours at 0:
        first_s = float(read_times(fulls[:1], table.notes, table.error)[0])
        return bool(np.abs(small - first_s).min() < np.abs(60 * small - first_s).min())
    span = float(np.ptp(unwrapped_s(small, 3600.0 if small.max() >= 24 * 60 + 1 else 24 * 60.0)))
    if needed_s > _LEAST_TELLING_S:
        return span > needed_s / 8  # the readings are 60 times apart, and this is half way
    if len(pairs) > _ROWS_A_MINUTE * (span + 1):
        return False
    from_zero = small.min() < 60 and small.max() - small.min() == span
    if small.max() > 24 * 60 or 60 * span > _LONGEST_RIDE_S or (from_zero and span >= _SHORTEST_RIDE_S):
        return True
    if from_zero:
        raise InputError(
            f"{table.path}: {pairs[-1][0]} could be hours and minutes, or minutes and seconds; "
            f"head the column `{heading.text} (hh:mm)` or `{heading.text} (mm:ss)`"
        )
    table.notes.append(f"took {pairs[0][0]} to be a time of day, in hours and minutes")
    return False


def _unpacked(table: Table, counts: Floats) -> list[str]:
    """Clocks without their colons, as loggers write them: 125509 or 20240713125509. Else an empty list."""
    unit, known = table.headings["time"].unit, counts[~np.isnan(counts)]
    if not known.size or known.min() < 0 or (known % 100 >= 60).any():
        return []
    ticks = known.size > 1 and np.ptp(known) > 100 and 0 <= np.median(np.diff(known)) < 20
    of_all = bool((known % 10_000 < 6000).all())

    def clock(count: float) -> str:
        return f"{count // 10_000 % 100:.0f}:{count // 100 % 100:02.0f}:{count % 100:06.3f}"

    if of_all and known.min() > 1.99e13 and known.max() < 2.1e13:
        return ["" if np.isnan(count) else f"{count // 1e6:.0f} {clock(count % 1e6)}" for count in counts]
    if unit in _OF_ALL or (unit in ("", "utc") and ticks and of_all and 6000 < known.max() < 240_000):
        return ["" if np.isnan(count) else clock(count) for count in counts]
    if unit in (*_OF_HOURS, *_OF_MINUTES) or (not unit and ticks and known.max() < 6000):
        return ["" if np.isnan(count) else f"{count // 100:.0f}:{count % 100:02.0f}" for count in counts]
    return []


def _counted_s(table: Table, counts: Floats) -> Floats:
    """Times as plain numbers. Without a unit, their size and their steps tell which it is."""
    heading, known = table.headings["time"], counts[~np.isnan(counts)]
    if known.size < 2:
        return counts
    size, step = np.median(known), np.ptp(known) / (known.size - 1)
    if size > 1e11:
        per_s = 1000.0 ** np.ceil(np.log(size / 1e11) / np.log(1000))  # milli, micro or nano
        if step == 0 or not np.any(known % (1000 * per_s)):
            raise InputError(
                f"{table.path}: a spreadsheet has rounded the times; use the file as it was exported"
            )
        return np.asarray(counts / per_s)
    if heading.unit or size > 1e8:
        return counts
    if 30_000 < size < 70_000 and step < 0.002:
        return (counts - _SPREADSHEET_EPOCH_DAYS) * DAY_S
    if not 0.09 < step < 60:
        raise table.no_unit("time", "s", "ms", "min")
    table.note_unit("time", "seconds")
    return counts
