"""The rides in files, folders, mounted devices and zip exports: each one once."""

import os
import zipfile
from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass, field
from datetime import UTC, datetime, timedelta
from itertools import count
from pathlib import Path

from peloton.base.errors import InputError
from peloton.base.text import one_line
from peloton.formats.common.archive import Archive
from peloton.formats.common.files import (
    MAX_FILE_BYTES,
    File,
    OtherKindError,
    TooLargeError,
    extension,
    read_bytes,
    stem,
    write_bytes,
)
from peloton.formats.common.zips import files_in_zip, room_bytes, too_swollen
from peloton.formats.tracks.any_log import READERS, read_log
from peloton.ride.cache import cached
from peloton.ride.ride import Ride, ride_of_log

MAX_NESTING = 3  # of zips; Garmin's export has 2

_SAME_START = timedelta(minutes=5)
_SAME_FRAC = 0.05  # two recordings of one ride agree on its length within this


@dataclass(frozen=True, eq=False)
class Entry:
    """A ride in brief, so that thousands take no room. `channels` scores how much it recorded."""

    file: File
    name: str
    started: datetime | None
    distance_m: float | None
    elapsed_s: float | None
    mean_power_w: float | None
    notes: tuple[str, ...]
    channels: int

    @property
    def is_dated(self) -> bool:
        """Whether it has a date that can be believed. One in the future is a wrong clock."""
        return self.started is not None and self.started < datetime.now(UTC) + timedelta(days=1)

    def load(self) -> Ride:
        """Read the whole ride."""
        whole = cached("ride", self.file, _whole)
        sport, lap_starts_s = whole.document["sport"], tuple(whole.document["lap_starts_s"])
        return Ride(self.name, self.notes, str(self.file), whole.columns, sport, lap_starts_s)

    def is_same_ride(self, other: "Entry") -> bool:
        """Whether two files hold one ride: they start together, and are about as long."""

        if self.started and other.started:
            return self.started == other.started or (
                abs(self.started - other.started) < _SAME_START
                and (_close(self.distance_m, other.distance_m) or _close(self.elapsed_s, other.elapsed_s))
            )
        figures = [(each.distance_m, each.elapsed_s, each.mean_power_w) for each in (self, other)]
        return figures[0] == figures[1]


@dataclass
class Library:
    """The rides that were found, and the files that were passed over.

    `duplicates` pairs each file that was skipped with a file that has the same ride.
    """

    entries: list[Entry] = field(default_factory=list)
    duplicates: list[tuple[File, File]] = field(default_factory=list)
    unreadable: list[str] = field(default_factory=list)
    others: list[str] = field(default_factory=list)  # sound files that are not rides

    def add(self, entry: Entry) -> None:
        """Add a ride. Of two files with one ride, keep the longer, and else that with more channels."""
        twin = next((at for at, other in enumerate(self.entries) if entry.is_same_ride(other)), None)
        if twin is None:
            self.entries.append(entry)
            return
        other = self.entries[twin]
        longer_frac = (entry.elapsed_s or 1) / (other.elapsed_s or 1) - 1
        if longer_frac > 0 if abs(longer_frac) > _SAME_FRAC else entry.channels > other.channels:
            self.entries[twin], entry, other = entry, other, entry
        self.duplicates.append((entry.file, other.file))


def is_collection(path: Path) -> bool:
    """Whether a path is a folder or a zip, and so may hold many rides."""
    return path.is_dir() or extension(path) == ".zip"


def find_rides(sources: Iterable[Path], on_file: Callable[[File], None] = lambda file: None) -> Library:
    """Find every ride in these files, folders and zips, oldest first.

    An unreadable source is an error, but an unreadable file within one is only listed.
    """
    library = Library()
    for source in sources:
        if not is_collection(source):
            _add_file(library, source)
            continue
        for file in _Finder(library).files(source):
            on_file(file)
            try:
                _add_file(library, file)
            except InputError as error:
                (library.others if isinstance(error, OtherKindError) else library.unreadable).append(
                    str(error)
                )
    library.entries.sort(key=lambda entry: entry.started.timestamp() if entry.started else 0)
    return library


def _close(one: float | None, other: float | None) -> bool:
    return bool(one and other and abs(one - other) < _SAME_FRAC * one)


def _add_file(library: Library, file: File) -> None:
    facts = cached("summary", file, _summary).document
    if "not_a_ride" in facts:
        library.others.append(f"{file}: {facts['not_a_ride']}")
        return
    entry = facts["entry"]
    entry["name"], entry["notes"] = entry["name"] or one_line(stem(file)), tuple(entry["notes"])
    entry["started"] = entry["started"] and datetime.fromisoformat(entry["started"])
    library.add(Entry(file, **entry))


def _summary(file: File) -> Archive:
    """All that an `Entry` takes from a file's content."""
    ride = ride_of_log(file, log := read_log(file))
    if not_a_ride := ride.not_cycling or "is a route to follow, not a ride" * log.planned:
        return Archive({"not_a_ride": not_a_ride}, {})
    entry = {
        "name": log.name,
        "started": ride.started and ride.started.isoformat(),
        "distance_m": ride.distance_m,
        "elapsed_s": ride.elapsed_s,
        "mean_power_w": ride.mean_power_w,
        "notes": ride.notes,
        "channels": sum(map(ride.has, ride.columns)) + 3 * bool(ride.started) + 4 * ride.has("power_w"),
    }
    return Archive({"entry": entry}, {})


def _whole(file: File) -> Archive:
    ride = ride_of_log(file, read_log(file))
    return Archive({"sport": ride.sport, "lap_starts_s": ride.lap_starts_s}, ride.columns)


class _Finder:
    """Walks folders and zips. All that comes out of one zip, at any depth, is charged to its size."""

    def __init__(self, library: Library) -> None:
        self._library, self._room_bytes = library, 0

    def files(self, source: Path) -> Iterator[File]:
        if not source.is_dir():
            yield from self._in_outer_zip(source)
            return
        for folder, folders, names in os.walk(source, onerror=self._cannot_list):
            folders[:] = sorted(name for name in folders if not name.startswith("."))
            for path in (Path(folder, name) for name in sorted(names) if not name.startswith(".")):
                try:
                    if extension(path) == ".zip" and path.is_file():
                        yield from self._in_outer_zip(path)
                    elif extension(path) in READERS and path.is_file():
                        yield path
                except InputError as error:
                    self._library.unreadable.append(str(error))

    def _cannot_list(self, error: OSError) -> None:
        self._library.unreadable.append(f"{error.filename}: cannot be read: {error.strerror}")

    def _in_outer_zip(self, path: Path) -> Iterator[File]:
        files = files_in_zip(path)
        self._room_bytes = room_bytes(path.stat().st_size)
        for file in self._in_zip(files, 1):
            if self._room_bytes < 0:
                break
            yield file
        if self._room_bytes < 0:
            raise too_swollen(path)

    def _in_zip(self, files: list[zipfile.Path], depth: int) -> Iterator[File]:
        for file in files:
            if self._room_bytes < 0 or extension(file) not in (*READERS, ".zip"):
                continue
            try:
                self._room_bytes -= file.root.getinfo(file.at).file_size
                if file.name.lower().endswith(".gz"):
                    self._room_bytes -= len(read_bytes(file))
                if extension(file) != ".zip":
                    yield file
                elif depth == MAX_NESTING:
                    raise InputError(f"{file}: lies over {MAX_NESTING} zips deep; unpack it")
                else:
                    yield from self._in_zip(files_in_zip(file), depth + 1)
            except InputError as error:
                self._room_bytes -= MAX_FILE_BYTES * isinstance(error, TooLargeError)
                self._library.unreadable.append(str(error))


def recent(entries: list[Entry], weeks: float) -> list[Entry]:
    """The rides within so many weeks of the newest. Those with no date count only if none has one."""
    starts = [entry.started for entry in entries if entry.started and entry.is_dated]
    if not starts:
        return entries
    first = max(starts) - timedelta(weeks=weeks)
    return [entry for entry in entries if entry.started and entry.is_dated and entry.started > first]


def copy_into(folder: Path, entries: Iterable[Entry]) -> list[Path]:
    """Copy the files as they are, named by date, unless the folder has the ride. Nothing is overwritten."""
    try:
        folder.mkdir(parents=True, exist_ok=True)
    except OSError as error:
        raise InputError(f"{folder}: cannot be made a folder: {error.strerror}") from error
    there, copies = find_rides([folder]).entries, []
    for entry in entries:
        if not any(entry.is_same_ride(other) for other in there):
            stamp = f"{entry.started:%Y-%m-%d-%H%M}" if entry.started else "undated"
            names = (f"{stamp}{f'-{number}' * (number > 1)}{extension(entry.file)}" for number in count(1))
            copies.append(next(folder / name for name in names if not os.path.lexists(folder / name)))
            write_bytes(copies[-1], read_bytes(entry.file))
    return copies
