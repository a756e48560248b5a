"""A saved race: the course, the recording, the story and the result sheet, in one archive."""

from dataclasses import asdict, dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError, require_range
from peloton.base.files import require_output
from peloton.base.text import one_line
from peloton.course.course import Course
from peloton.course.saved import pack_course, unpack_course
from peloton.formats.common.archive import Archive, read_archive, write_archive
from peloton.formats.common.documents import Checked, checked
from peloton.race.recorded.convoy_track import ConvoyTrack
from peloton.race.recorded.recording import CHANNELS, MOST_CELLS, WEATHER, Event, Placing, Recording, Starter
from peloton.race.riders.field import MOST_RIDERS

KIND, VERSION, EXTENSION = "race", 2, ".race"

_LONGEST_S = 1e7


@dataclass(frozen=True)
class _Document(Checked):
    seed: int
    time_trial: bool
    riders: tuple[Starter, ...]
    events: tuple[Event, ...]
    sheet: tuple[Placing, ...]
    tasks: tuple[str, ...]
    reasons: tuple[str, ...]


def save_race(path: Path, recording: Recording) -> None:
    """Write a recording, with its course, as a .race file."""
    require_output(path, (EXTENSION,))
    course = pack_course(recording.course)
    document = _Document(**{name: getattr(recording, name) for name in _Document.__annotations__})
    columns: dict[str, NDArray[Any]] = {
        "time_s": recording.time_s,
        "bunch": recording.bunch,
        **recording.convoy.columns(),
        **{name: column.astype(np.float32) for name, column in recording.weather.items()},
        **{name: _squeezed(name, channel) for name, channel in recording.channels.items()},
    }
    archive = Archive(
        {**course.document, KIND: asdict(document)},
        course.columns | {f"{KIND}/{name}": column for name, column in columns.items()},
    )
    write_archive(path, KIND, VERSION, archive)


def open_race(path: Path) -> Recording:
    """Read a .race file, and refuse one that is damaged."""
    archive = read_archive(path, KIND, VERSION)
    course = unpack_course(path, archive)
    columns = {name.removeprefix(f"{KIND}/"): column for name, column in archive.columns.items()}
    try:
        return _recording(course, checked(_Document, archive.document.get(KIND)), columns)
    except InputError as error:
        raise InputError(f"{path}: is damaged ({error}); save it again") from error


def _differences(name: str) -> int:
    return 2 if name == "distance_m" else 1


def _squeezed(name: str, channel: NDArray[Any]) -> NDArray[np.uint8]:
    """Bytes that a zip packs well: [byte, rider, step] of the changes from step to step.

    A change is coded 0, -1, 1, -2, ... as 0, 1, 2, 3, ..., which leaves all but its lowest byte nearly empty.
    """
    size = channel.itemsize
    changes = np.ascontiguousarray(channel.T).view(f"i{size}")
    for _ in range(_differences(name)):
        changes = np.diff(changes, prepend=changes.dtype.type(0))
    coded = ((changes << 1) ^ (changes >> (8 * size - 1))).astype(f"<i{size}")
    return np.ascontiguousarray(np.moveaxis(coded[..., None].view(np.uint8), -1, 0))


def _unsqueezed(name: str, column: Any, steps: int, riders: int) -> NDArray[Any]:
    dtype = np.dtype(CHANNELS[name].dtype)
    if column is None or column.dtype != np.uint8 or column.shape != (dtype.itemsize, riders, steps):
        raise InputError(f"{name} must hold {steps} steps of {riders} riders")
    coded = np.ascontiguousarray(np.moveaxis(column, 0, -1)).view(f"<u{dtype.itemsize}")[..., 0]
    values = (coded >> 1) ^ -(coded & 1)
    for _ in range(_differences(name)):
        values = np.cumsum(values, axis=1, dtype=values.dtype)
    return np.ascontiguousarray(values.T).view(dtype)


def _numbers(name: str, column: Any, length: int, largest: float) -> Floats:
    if column is None or column.shape != (length,) or column.dtype.kind != "f":
        raise InputError(f"{name} must be a column of {length} numbers")
    require_range(name, np.abs(column).max(), 0, largest)
    return np.asarray(column, dtype=np.float64)


def _bunch_of_version_1(riders: tuple[Starter, ...], channels: dict[str, NDArray[Any]]) -> NDArray[np.int16]:
    """Version 1 did not keep the bunch. The contender who is in the middle of them all stands for it."""
    contenders = (
        np.flatnonzero([rider.contender for rider in riders])
        if any(one.contender for one in riders)
        else np.arange(len(riders))
    )
    order = np.argsort(-channels["distance_m"][:, contenders], axis=1, kind="stable")
    return contenders[order[:, (len(contenders) - 1) // 2]].astype(np.int16)


def _recording(course: Course, saved: _Document, columns: dict[str, Any]) -> Recording:
    steps, riders = np.size(columns.get("time_s", ())), len(saved.riders)
    require_range("the number of riders", riders, 1, MOST_RIDERS)
    require_range("the number of steps", steps, 2, MOST_CELLS // riders)
    time_s = _numbers("time_s", columns["time_s"], steps, _LONGEST_S)
    channels = {name: _unsqueezed(name, columns.get(name), steps, riders) for name in CHANNELS}
    bunch = columns["bunch"] if "bunch" in columns else _bunch_of_version_1(saved.riders, channels)
    bibs = sorted(rider.bib for rider in saved.riders)
    faults = {
        "its steps are out of order": np.diff(time_s).min() <= 0,
        "a rider goes backwards": (channels["distance_m"][1:] < channels["distance_m"][:-1]).any(),
        "a rider has no body": any(min(rider.mass_kg, rider.cp_w) < 1 for rider in saved.riders),
        "a task has no name": channels["task"].max() >= len(saved.tasks),
        "a reason has no name": channels["why"].max() >= len(saved.reasons),
        "its bunch is not of its riders": bunch.shape != (steps,)
        or bunch.dtype != np.int16
        or not -1 <= bunch.min() <= bunch.max() < riders,
        "a deficit is out of range": not all(0 <= (one.deficit_s or 0) < _LONGEST_S for one in saved.riders),
        "two riders share a bib": len(set(bibs)) < riders,
        "the result sheet is not of its riders": sorted(row.bib for row in saved.sheet) != bibs,
        "an event names a stranger": not {bib for event in saved.events for bib in event.bibs} <= {*bibs},
    }
    if fault := next((fault for fault, found in faults.items() if found), None):
        raise InputError(fault)
    samples = len(course.grid.distance_m)
    return Recording(
        course=course,
        seed=saved.seed,
        time_trial=saved.time_trial,
        riders=tuple(replace(one, name=one_line(one.name), team=one_line(one.team)) for one in saved.riders),
        events=tuple(replace(event, text=one_line(event.text)) for event in saved.events),
        sheet=saved.sheet,
        tasks=saved.tasks,
        reasons=saved.reasons,
        time_s=time_s,
        channels=channels,
        bunch=bunch,
        convoy=ConvoyTrack.of_columns(columns, riders),
        weather={name: _numbers(name, columns.get(name), samples, 200) for name in WEATHER},
    )
