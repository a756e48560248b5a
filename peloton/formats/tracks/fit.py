"""FIT activities and courses, as bike computers write them.

fitdecode walks the file and knows what each field means. Decoding samples one field at a time would take
it five seconds for a five-hour ride, so it is told to hand over their bytes, which are decoded by columns.
"""

import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import fitdecode
import numpy as np
from fitdecode.types import BaseType, FieldDefinition
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.text import one_line
from peloton.formats.common.files import File, OtherKindError, read_bytes
from peloton.formats.common.times import ROLLOVER_NOTE, unrolled_s
from peloton.formats.tracks.device_log import Log, Samples, log_of_segments
from peloton.formats.tracks.sports import split_by_sport
from peloton.formats.tracks.track import Waypoint

EPOCH_S = 631_065_600  # FIT counts from the last day of 1989
MAX_FIT_BYTES = 60_000_000  # a day's ride with every sensor takes 6 MB
MAX_MESSAGES = 2_000_000

_DEGREES_A_SEMICIRCLE = 180 / 2**31
_CHANNELS = {  # of two fields for one channel, the later counts
    "position_lat": "lat_deg",
    "position_long": "lon_deg",
    "altitude": "height_m",
    "enhanced_altitude": "height_m",
    "distance": "distance_m",
    "speed": "speed_mps",
    "enhanced_speed": "speed_mps",
    "app's power": "power_w",
    "power": "power_w",
    "heart_rate": "heart_rate_bpm",
    "cadence": "cadence_rpm",
    "temperature": "temperature_c",
}
_READ_WHOLE = {
    "file_id",
    "sport",
    "session",
    "lap",
    "course",
    "course_point",
    "developer_data_id",
    "field_description",
}
_OPAQUE = BaseType("opaque", 0xFF, "s", lambda content: content)
_TIMESTAMP = fitdecode.profile.FIELD_NUM_TIMESTAMP
_DAMAGE = (
    fitdecode.FitError,
    struct.error,
    AssertionError,
    AttributeError,
    LookupError,
    TypeError,
    ValueError,
)


@dataclass
class _Shape:
    """The samples that share one layout: their bytes, and their places among all samples."""

    endian: str
    fields: list[Any]
    content: bytearray = field(default_factory=bytearray)
    rows: list[int] = field(default_factory=list)


@dataclass
class _Contents:
    shapes: dict[bytes, _Shape] = field(default_factory=dict)
    times: list[Any] = field(default_factory=list)
    others: list[Any] = field(default_factory=list)
    announced: list[tuple[int, str]] = field(default_factory=list)  # each sport, and the row where it begins

    def first(self, message: str, name: str) -> str:
        values = (other.get_value(name, fallback=None) for other in self.others if other.name == message)
        return one_line(str(next(filter(None, values), "")))


def read_fit(path: File) -> Log:
    """Read an activity or a course. A damaged file gives all that comes before the damage."""
    content = read_bytes(path, MAX_FIT_BYTES)
    if content[8:12] != b".FIT":
        raise InputError(f"{path}: is not a FIT file; copy it from the device again")
    contents, notes = _Contents(), []
    try:
        _walk(path, _with_length(content), contents)
    except InputError:
        raise
    except _DAMAGE:
        if not contents.times:
            raise InputError(
                f"{path}: is cut off or damaged before its first sample; copy it again"
            ) from None
        notes.append(f"the file is cut off or damaged after {len(contents.times):,} samples; kept those")
    kind = contents.first("file_id", "type")
    if not contents.times and kind not in ("activity", "course"):
        raise OtherKindError(
            f"{path}: is a FIT file of {kind or 'another kind'}; name an activity or a course"
        )
    samples = _samples(contents)
    sports = _sports(contents, samples["time_s"])
    if contents.first("file_id", "manufacturer") == "zwift":
        sports = [f"virtual {sport}" for sport in sports]
    if kind == "activity" and "lat_deg" in samples:  # FIT is younger than any date that this moves
        samples["time_s"], rolled = unrolled_s(samples["time_s"])
        notes += [ROLLOVER_NOTE] * rolled
    segments, sports = split_by_sport(samples, sports)
    return log_of_segments(
        path,
        segments,
        name=contents.first("course", "name"),
        sport=sports,
        planned=kind == "course",
        waypoints=_waypoints(contents),
        notes=notes,
    )


def _with_length(content: bytes) -> bytes:
    """A device writes the length into the header last. One whose battery ran out leaves it at 0."""
    if any(content[4:8]):
        return content
    return content[:4] + struct.pack("<I", len(content)) + content[8:]


def _walk(path: File, content: bytes, contents: _Contents) -> None:
    reader = fitdecode.FitReader(
        content,
        processor=None,
        check_crc=fitdecode.CrcCheck.DISABLED,
        error_handling=fitdecode.ErrorHandling.IGNORE,
        keep_raw_chunks=True,
    )
    in_use: dict[int, _Shape] = {}
    for count, frame in enumerate(reader):
        if count > MAX_MESSAGES:
            raise InputError(f"{path}: has over {MAX_MESSAGES:,} messages; split it into days")
        if frame.frame_type == fitdecode.FIT_FRAME_DEFINITION and frame.name not in _READ_WHOLE:
            shape = _Shape(frame.endian, list(frame.all_field_defs))
            in_use[frame.local_mesg_num] = contents.shapes.setdefault(frame.chunk.bytes[1:], shape)
            frame.field_defs, frame.dev_field_defs = _only_the_time(shape.fields), []
        elif frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name == "record":
            shape = in_use[frame.local_mesg_num]
            shape.content += frame.chunk.bytes[1:]
            shape.rows.append(len(contents.times))
            contents.times.append(frame.get_raw_value(_TIMESTAMP, fallback=None))
        elif frame.frame_type == fitdecode.FIT_FRAME_DATA and frame.name in _READ_WHOLE:
            contents.others.append(frame)
            if frame.name == "sport" and (sport := _sport(frame)):
                contents.announced.append((len(contents.times), sport))


def _sport(message: Any) -> str:
    """Such as "cycling road". A message that stands for several sports names none."""
    sport, kind = (message.get_value(key, fallback=None) for key in ("sport", "sub_sport"))
    if sport in (None, "multisport", "all"):
        return ""
    return str(sport) if kind in (None, "generic") else f"{sport} {kind}"


def _sports(contents: _Contents, time_s: Floats) -> list[str]:
    """The sport of each sample.

    Sessions tell it best, but they are written last. A multisport file that is cut off still has its laps,
    or the message with which a watch begins each sport.
    """
    sports = np.full(len(time_s), "", dtype=object)
    sessions, laps = (sorted(_spans(contents, name)) for name in ("session", "lap"))
    if not sessions or _several(sport for _, sport in contents.announced):
        for (start, sport), (stop, _) in pairwise([*contents.announced, (len(time_s), "")]):
            sports[start:stop] = sport
    for spans in filter(None, [laps if _several(sport for *_, sport in laps) else [], sessions]):
        starts_s, ends_s, words = (np.array(column) for column in zip(*spans, strict=True))
        at = np.maximum(np.searchsorted(starts_s, time_s, "right") - 1, 0)
        inside = (time_s >= starts_s[at]) & (time_s <= ends_s[at])
        sports[inside] = words[at[inside]]
    named = np.flatnonzero(sports != "")
    if not named.size:
        messages = (other for other in contents.others if other.name in ("session", "sport"))
        return [next(filter(None, map(_sport, messages)), "")] * len(time_s)
    nearest = np.maximum(np.searchsorted(named, np.arange(len(time_s)), "right") - 1, 0)
    return list(sports[named[nearest]])


def _several(sports: Iterable[str]) -> bool:
    return len({sport.split()[0] for sport in sports} - {"generic"}) > 1


def _spans(contents: _Contents, name: str) -> Iterator[tuple[float, float, str]]:
    """The start, the end and the sport of each lap or session."""
    for message in contents.others:
        if message.name == name and (sport := _sport(message)):
            start_s, length_s, written_s = (
                value if isinstance(value := message.get_value(key, fallback=None), int | float) else None
                for key in ("start_time", "total_elapsed_time", "timestamp")
            )
            if start_s is None and length_s is not None and written_s is not None:
                start_s = written_s - length_s
            if start_s is not None:
                end_s = (written_s or np.inf) if length_s is None else start_s + length_s
                yield start_s + EPOCH_S, end_s + EPOCH_S, sport


def _only_the_time(fields: list[Any]) -> list[Any]:
    """The same bytes as at most three fields. fitdecode must see each time: the next may count from it."""
    at = next((at for at, each in enumerate(fields) if each.def_num == _TIMESTAMP and not each.is_dev), None)

    def lump(part: list[Any]) -> list[Any]:
        size = sum(each.size for each in part)
        return [FieldDefinition(None, 255, _OPAQUE, size)] if size else []

    return lump(fields) if at is None else [*lump(fields[:at]), fields[at], *lump(fields[at + 1 :])]


def _samples(contents: _Contents) -> Samples:
    time_s = np.array([time + EPOCH_S if isinstance(time, int) else np.nan for time in contents.times], float)
    by_name: Samples = {}
    for shape in contents.shapes.values():
        for name, column in _columns(shape):
            by_name.setdefault(name, np.full(len(time_s), np.nan))[shape.rows] = column
    samples = {"time_s": time_s}
    for name, channel in _CHANNELS.items():
        if name in by_name:
            column = by_name[name] * (_DEGREES_A_SEMICIRCLE if channel.endswith("_deg") else 1)
            samples[channel] = np.where(np.isnan(column), samples.get(channel, np.nan), column)
    if "packed_distance" in by_name and np.isnan(samples.get("distance_m", np.nan)).all():
        known = ~np.isnan(packed := by_name["packed_distance"])
        packed[known] = np.cumsum(np.diff(packed[known], prepend=0) % 4096) / 16
        samples["distance_m"] = packed
    return samples


def _columns(shape: _Shape) -> Iterator[tuple[str, Floats]]:
    if not shape.content:
        return
    table = np.frombuffer(shape.content, np.uint8).reshape(len(shape.rows), -1)
    end = 0
    for each in shape.fields:
        cells, end = table[:, end : end + each.size], end + each.size
        name = f"app's {each.name}".lower() if each.is_dev else each.name
        if name == "compressed_speed_distance" and each.size == 3:  # twelve bits of each
            sixteenths = cells[:, 1] // 16 + 16.0 * cells[:, 2]
            yield "packed_distance", np.where((cells == 0xFF).all(axis=1), np.nan, sixteenths)
        elif name in _CHANNELS and each.size == each.base_type.size and each.base_type.fmt != "s":
            scale, offset = (None, None) if each.is_dev else (each.field.scale, each.field.offset)
            yield name, _numbers(cells, shape.endian, each.base_type) / (scale or 1) - (offset or 0)


def _numbers(cells: NDArray[np.uint8], endian: str, kind: Any) -> Floats:
    """An integer's largest value means none, or its zero if the name of its type ends in z."""
    raw = np.ascontiguousarray(cells).view(endian + kind.fmt)[:, 0]
    with np.errstate(invalid="ignore"):
        values = raw.astype(float)
    if raw.dtype.kind in "iu":
        values[raw == (0 if kind.name.endswith("z") else np.iinfo(raw.dtype).max)] = np.nan
    return np.asarray(values)


def _waypoints(contents: _Contents) -> Iterator[Waypoint]:
    for point in contents.others:
        if point.name == "course_point":
            name, kind, *place = (
                point.get_value(key, fallback=None)
                for key in ("name", "type", "position_lat", "position_long")
            )
            if all(isinstance(angle, int) for angle in place):
                lat_deg, lon_deg = (angle * _DEGREES_A_SEMICIRCLE for angle in place)
                yield Waypoint(one_line(str(name or "")), str(kind or ""), lat_deg, lon_deg)
