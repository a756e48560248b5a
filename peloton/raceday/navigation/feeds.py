"""One fix a second from a log or a receiver. A second that the receiver leaves out is a lost fix."""

import math
import time
from collections import deque
from collections.abc import Iterable, Iterator
from concurrent.futures import ThreadPoolExecutor
from dataclasses import replace
from itertools import islice
from pathlib import Path
from threading import Event
from typing import Protocol

from peloton.base.errors import InputError
from peloton.formats.tracks.nmea import Fix, read_fixes, whole_days_s
from peloton.formats.tracks.receiver import Trouble, live_fixes
from peloton.maps.locate import coverage, snap
from peloton.maps.modes import Mode
from peloton.maps.places import Place
from peloton.maps.roadmap import RoadMap

_LONGEST_GAP_S = 1200  # the longest road tunnel takes this; after more, the receiver was switched off
_LATE_S = 2.5  # a fix that lacks a sentence is given only when the next begins, so none is missed any sooner
_JITTER_S = 0.05
_TRIED_FIXES = 200  # spread over a log, to see whether it is on the map at all


class Feed(Protocol):
    """A source of fixes. `trouble` says what is wrong with the receiver, if anything."""

    trouble: str

    def due(self, elapsed_s: float) -> list[Fix]:
        """The fixes that have come, now that so much more time has passed. It does not wait."""


class Seconds:
    """Thins fixes to one a second, fills their gaps, and counts their time from the first."""

    def __init__(self) -> None:
        self._heard: Fix | None = None
        self._heard_s = 0.0  # on this clock, which never runs back
        self._given = -1

    def take(self, fix: Fix) -> Iterator[Fix]:
        """Yield the seconds that a fix completes: any that were lost, and then its own."""
        if self._heard:
            step_s = fix.time_s - self._heard.time_s
            if fix.dated != self._heard.dated:
                step_s -= whole_days_s(step_s)
            if fix.lost and not 0 <= step_s <= _LONGEST_GAP_S:  # a receiver with no fix makes up its time
                return
            self._heard_s += step_s if step_s >= 0 else 1.0
        self._heard, second = fix, math.floor(self._heard_s + _JITTER_S)
        if second - self._given <= _LONGEST_GAP_S:
            yield from self._lost_until(second - 1)
        elif self._given >= 0:
            yield Fix(second - 1)
        if second > self._given:
            self._given = second
            yield replace(fix, time_s=float(second), since_s=fix.time_s - second)

    def silence(self, silent_s: float) -> Iterator[Fix]:
        """The seconds that are surely lost, so long after the last fix came."""
        if self._heard and silent_s > _LATE_S:
            yield from self._lost_until(math.floor(self._heard_s + silent_s - _LATE_S) + 1)

    def _lost_until(self, last: int) -> Iterator[Fix]:
        while self._given < last:
            self._given += 1
            yield Fix(float(self._given))


def read_drive(path: Path, roadmap: RoadMap) -> tuple[list[Fix], list[str]]:
    """Read the fixes and the notes of a log, which must come near the map's roads."""
    fixes, notes = read_fixes(path)
    places = [Place("", "", fix.lat_deg, fix.lon_deg) for fix in fixes if not fix.lost]
    if not places:
        raise InputError(f"{path}: the receiver never had a fix; record under an open sky")
    if not any(
        snap(roadmap.prepared, place, Mode.CAR) for place in places[:: len(places) // _TRIED_FIXES + 1]
    ):
        raise InputError(
            f"{path}: the drive, from {places[0].lat_deg:.4f},{places[0].lon_deg:.4f}, is near no road "
            f"of the map; {coverage(roadmap.network)}"
        )
    return fixes, notes


def each_second(fixes: Iterable[Fix]) -> Iterator[Fix]:
    """Turn the fixes of a log into one a second."""
    seconds = Seconds()
    return (given for fix in fixes for given in seconds.take(fix))


class Replay:
    """The seconds of a log, played `pace` times as fast as they were driven."""

    trouble = ""

    def __init__(self, seconds: Iterator[Fix], pace: float = 1.0) -> None:
        self._fixes, self._pace, self._owed = seconds, pace, 0.0

    def due(self, elapsed_s: float) -> list[Fix]:
        """The fixes of so much more time."""
        count, self._owed = divmod(self._owed + self._pace * elapsed_s, 1)
        return list(islice(self._fixes, int(count)))


class Receiver:
    """A port, read on a thread of its own for the length of a `with` block."""

    def __init__(self, port: str, baud: int | None = None) -> None:
        self.trouble = ""
        self._events: deque[Fix | Trouble] = deque()
        self._seconds, self._heard_s, self._closing = Seconds(), time.monotonic(), Event()
        self._thread = ThreadPoolExecutor(1)
        self._reading = self._thread.submit(self._read, port, baud)

    def __enter__(self) -> "Receiver":
        return self

    def __exit__(self, *_: object) -> None:
        self._closing.set()
        self._thread.shutdown()

    def due(self, elapsed_s: float) -> list[Fix]:
        """The fixes that have come since the last call, with lost ones for a silence."""
        if self._reading.done():
            self._reading.result()  # raises whatever stopped it
        fixes: list[Fix] = []
        while self._events:
            event = self._events.popleft()
            self.trouble = event.value if isinstance(event, Trouble) else ""
            if isinstance(event, Fix):
                fixes += self._seconds.take(event)
                self._heard_s = time.monotonic()
        return [*fixes, *self._seconds.silence(time.monotonic() - self._heard_s)]

    def _read(self, port: str, baud: int | None) -> None:
        for event in live_fixes(port, baud, until=self._closing.is_set):
            self._events.append(event)
