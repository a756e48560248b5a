"""NMEA 0183, from a log or as it comes from a receiver: sentences in, one fix for each moment out."""

import math
import re
from collections.abc import Iterator
from dataclasses import dataclass, replace
from datetime import UTC, date, datetime
from functools import lru_cache
from typing import Any

import numpy as np
import pynmea2

from peloton.base.errors import InputError
from peloton.base.text import SPEED_UNITS_MPS
from peloton.formats.common.files import File, read_bytes
from peloton.formats.common.times import DAY_S, EARLIEST_DATE_S, ROLLOVER_NOTE, unrolled_s
from peloton.formats.tracks.device_log import Log, log_of_segments, require_few_samples

_LONGEST_LINE = 1000  # the standard allows 82 characters
_SENTENCE = re.compile(rb"\$[A-OQ-Z][A-Z0-9](?:GGA|RMC|VTG|GLL|ZDA),[^$*\r\n]{0,200}(?:\*[0-9A-Fa-f]{2})?")
_GUESSED_MODES = ("E", "M", "N")  # dead reckoning, typed in, or none
_CHUNK_BYTES = 1 << 16


@dataclass(frozen=True)
class Fix:
    """All that a receiver said about one moment. What it did not say is NaN, as is the place of a lost fix.

    `time_s` counts from 1970 once a date has been heard, and until then from the midnight before the first
    fix, less any `since_s`. `heading_rad` is by the compass.
    """

    time_s: float
    lat_deg: float = math.nan
    lon_deg: float = math.nan
    height_m: float = math.nan
    speed_mps: float = math.nan
    heading_rad: float = math.nan
    satellites: float = math.nan
    since_s: float = 0.0

    @property
    def lost(self) -> bool:
        """Whether the receiver had no position."""
        return math.isnan(self.lat_deg)

    @property
    def dated(self) -> bool:
        """Whether the time includes a date."""
        return self.time_s > EARLIEST_DATE_S


class FixReader:
    """Turns a receiver's bytes, in pieces of any size, into fixes. Bad checksums are dropped."""

    def __init__(self, *, insist_on_checksums: bool = True) -> None:
        self.sound = self.garbled = 0  # sentences
        self.rolled_over = False
        self.last_s: float | None = None  # of the last good fix, or the last date that was believed
        self._lost = False  # at the last moment that said
        self._insist = insist_on_checksums
        self._unread = b""
        self._told: dict[str, float] = {}
        self._clock_s: float | None = None  # of the moment that is being told
        self._given = False
        self._kinds: set[bytes] = set()  # of sentence, ever heard
        self._awaited: set[bytes] | None = None  # those that this moment has yet to bring; None for the first

    def feed(self, content: bytes) -> Iterator[Fix]:
        """The fixes that these bytes complete. A moment is complete when the next begins."""
        content = self._unread + content
        end = max(content.rfind(b"\n"), content.rfind(b"\r"), content.rfind(b"$"), 0)
        self._unread = content[end:][:_LONGEST_LINE]
        for text in _SENTENCE.findall(content, 0, end):
            try:
                clock_s, told = _meaning(pynmea2.parse(text.decode("ascii"), check=self._insist))
            except (ValueError, TypeError, AttributeError, OverflowError):
                self.garbled += 1
                continue
            self.sound += 1
            if clock_s is not None and clock_s != self._clock_s:
                yield from self._close()
                self._awaited = None if self._clock_s is None else set(self._kinds)
                self._clock_s, self._told, self._given = clock_s, {}, False
            self._told |= told
            self._kinds.add(text[:6])
            if self._awaited:
                self._awaited.discard(text[:6])

    def promptly(self) -> Iterator[Fix]:
        """The moment that is being told, if it has had every kind of sentence that those before it had."""
        if self._awaited == set():
            yield from self._close()

    def flush(self) -> Iterator[Fix]:
        """What is left when the log ends or the receiver falls silent."""
        yield from self.feed(b"\n")
        yield from self._close()

    def _close(self) -> Iterator[Fix]:
        if self._clock_s is None or self._given:
            return
        told, self._given = dict(self._told), True
        midnight_s, placed = told.pop("midnight_s", None), "lat_deg" in told
        only_a_date = not told.pop("searching", False) and not placed
        self._lost = self._lost if only_a_date else not placed
        if midnight_s is None or self._lost:  # a receiver with no fix makes up its dates
            time_s = self._clock_s + (
                0.0 if self.last_s is None else whole_days_s(self.last_s - self._clock_s)
            )
        else:
            true_midnight_s = _unrolled_midnight_s(midnight_s)
            time_s = true_midnight_s + self._clock_s
            self.rolled_over |= true_midnight_s != midnight_s
        if not self._lost:
            self.last_s = time_s
        if not only_a_date:
            yield Fix(time_s, **told) if placed else Fix(time_s, satellites=told.get("satellites", math.nan))


@lru_cache(16)
def _unrolled_midnight_s(midnight_s: float) -> float:
    return float(unrolled_s(np.array(midnight_s))[0])


def whole_days_s(time_s: float) -> float:
    """A time rounded to whole days."""
    return DAY_S * round(time_s / DAY_S)


def backdated(fixes: list[Fix]) -> list[Fix]:
    """The same fixes, with the first date that is heard carried back to those before it."""
    first = next((at for at, fix in enumerate(fixes) if fix.dated), 0)
    if not first:
        return fixes
    before = next((fix for fix in reversed(fixes[:first]) if not fix.lost), fixes[first - 1])
    shift_s = whole_days_s(fixes[first].time_s - before.time_s)
    return [replace(fix, time_s=fix.time_s + shift_s) for fix in fixes[:first]] + fixes[first:]


def read_fixes(path: File) -> tuple[list[Fix], list[str]]:
    """Every moment of a log, lost fixes too, and notes on what was dropped."""
    content = read_bytes(path)
    has_checksums = re.search(rb",[^,$\n]{0,20}\*[0-9A-Fa-f]{2}", content) is not None
    reader = FixReader(insist_on_checksums=has_checksums)
    fixes: list[Fix] = []
    for start in range(0, len(content), _CHUNK_BYTES):
        fixes += reader.feed(content[start : start + _CHUNK_BYTES])
        require_few_samples(path, max(len(fixes), reader.garbled, reader.sound // 5))
    fixes += reader.flush()
    if not reader.sound:
        raise InputError(
            f"{path}: holds no sound GGA, RMC or GLL sentence; log it again at the right baud rate"
        )
    notes = [] if has_checksums else ["the log has no checksums, so damage to it cannot be seen"]
    if reader.garbled:
        notes.append(f"dropped {reader.garbled:,} of {reader.garbled + reader.sound:,} sentences as garbled")
    notes += [ROLLOVER_NOTE] * reader.rolled_over
    closing = Fix(reader.last_s or 0.0)  # the only date may come after the last fix
    return backdated([*fixes, closing])[:-1], notes


def read_nmea(path: File) -> Log:
    """Read an NMEA log, without the moments at which the fix was lost."""
    fixes, notes = read_fixes(path)
    good = [fix for fix in fixes if not fix.lost]
    if not good:
        raise InputError(f"{path}: the receiver never had a fix; record under an open sky")
    if len(good) < len(fixes):
        notes.append(
            f"dropped {len(fixes) - len(good):,} of {len(fixes):,} samples, at which the fix was lost"
        )
    channels = ("time_s", "lat_deg", "lon_deg", "height_m", "speed_mps")
    samples = {channel: np.array([getattr(fix, channel) for fix in good]) for channel in channels}
    return log_of_segments(path, [samples], notes=notes)


def _meaning(sentence: Any) -> tuple[float | None, dict[str, float]]:
    """The time of day of a sentence, and what it says. One that makes no sense raises an error."""
    kind = sentence.sentence_type
    told: dict[str, Any] = {}
    if kind == "VTG":
        knots, kmh = sentence.spd_over_grnd_kts, sentence.spd_over_grnd_kmph
        told = _motion(knots if kmh is None else kmh / 1.852, sentence.true_track)
    elif kind == "ZDA":
        year = sentence.year and sentence.year + 2000 * (sentence.year < 100)
        told = {"midnight_s": _midnight_s(date(year, sentence.month, sentence.day)) if year else None}
    elif kind == "GGA":
        told = {"satellites": sentence.num_sats or None}
        if sentence.gps_qual in range(1, 6):
            told |= _place(sentence) | {"height_m": sentence.altitude}
    elif kind == "RMC" and sentence.status == "A" and "".join(sentence.data[11:12]) not in _GUESSED_MODES:
        told = _place(sentence) | _motion(sentence.spd_over_grnd, sentence.true_course)
        told["midnight_s"] = sentence.datestamp and _midnight_s(sentence.datestamp)
    elif kind == "GLL" and sentence.status == "A" and sentence.faa_mode not in _GUESSED_MODES:
        told = _place(sentence)
    if kind in ("GGA", "RMC", "GLL") and "lat_deg" not in told:
        told["searching"] = True
    numbers = {key: float(value) for key, value in told.items() if value is not None}
    if kind == "VTG" or not (clock := sentence.timestamp):
        return None, numbers if kind in ("VTG", "ZDA") else {}
    return 3600 * clock.hour + 60 * clock.minute + clock.second + clock.microsecond / 1e6, numbers


def _place(sentence: Any) -> dict[str, float]:
    lat_deg, lon_deg = sentence.latitude, sentence.longitude
    if sentence.lat_dir not in ("N", "S") or sentence.lon_dir not in ("E", "W") or not (lat_deg or lon_deg):
        raise ValueError("no position")
    if abs(lat_deg) > 90 or abs(lon_deg) > 180:
        raise ValueError("not on Earth")
    return {"lat_deg": lat_deg, "lon_deg": lon_deg}


def _motion(knots: Any, heading_deg: Any) -> dict[str, float | None]:
    return {
        "speed_mps": None if knots is None else float(knots) * SPEED_UNITS_MPS["kn"],
        "heading_rad": None if heading_deg is None else math.radians(heading_deg),
    }


def _midnight_s(day: date) -> float | None:
    """None for 1980, where a receiver that knows no date starts to count."""
    midnight_s = datetime(day.year, day.month, day.day, tzinfo=UTC).timestamp()
    return midnight_s if midnight_s > EARLIEST_DATE_S else None
