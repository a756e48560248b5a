"""FIT activities and courses, as bike computers write them.

fitdecode reads each definition, and the few messages that describe the ride. It would take five seconds over
the samples of a five-hour ride, so those are stepped over here, and then decoded by columns.
"""

import io
import struct
from collections.abc import Iterable, Iterator
from dataclasses import dataclass, field
from itertools import pairwise
from typing import Any

import fitdecode
import numpy as np
from numpy.lib.stride_tricks import sliding_window_view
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
_READ_WHOLE = {"file_id", "sport", "session", "lap", "course", "course_point"}
_READ_WHOLE |= {"developer_data_id", "field_description"}  # which fitdecode needs for an app's own fields
# A message's first byte says that it is a definition, or that it carries the low five bits of its time.
_DEFINITION_BIT, _SHORT_TIME_BIT = 0x40, 0x80
_CHECKSUM_BYTES = 2
_TIMESTAMP = fitdecode.profile.FIELD_NUM_TIMESTAMP
_DAMAGE = (
    *(fitdecode.FitError, struct.error, EOFError),
    *(AssertionError, AttributeError, LookupError, TypeError, ValueError),  # from within fitdecode
)


class _Layout:
    """The messages that follow one definition. For samples: where each starts, and its row among them all."""

    def __init__(self, definition: Any) -> None:
        self.endian, self.fields = definition.endian, list(definition.all_field_defs)
        self.is_sample, self.read_whole = definition.name == "record", definition.name in _READ_WHOLE
        self.starts: list[int] = []
        self.rows: list[int] = []
        self.size = 0
        self.time: tuple[struct.Struct, Any] | None = None  # what unpacks the time, and what checks it
        for each in self.fields:
            kind = each.base_type
            if each.def_num == _TIMESTAMP and not each.is_dev and _is_number(each) and kind.fmt not in "fd":
                self.time = self.time or (struct.Struct(f"{self.endian}{self.size}x{kind.fmt}"), kind.parse)
            self.size += each.size


@dataclass
class _Contents:
    layouts: dict[bytes, _Layout] = field(default_factory=dict)  # by the bytes of their definition
    messages: int = 0
    times: list[int | None] = field(default_factory=list)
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
        content, at = _with_length(content), 0
        while at < len(content):  # files may follow one another
            at = _walk(path, content, at, contents)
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
    samples, lap_starts_s = _samples(content, contents), _lap_starts_s(contents)
    sports = _sports(contents, samples["time_s"])
    if contents.first("file_id", "manufacturer") == "zwift":
        sports = [f"virtual {sport}" for sport in sports]
    if kind == "activity" and "lat_deg" in samples:  # FIT is younger than any date that this moves
        samples["time_s"], rolled = unrolled_s(samples["time_s"])
        lap_starts_s, _ = unrolled_s(lap_starts_s)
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
        lap_starts_s=lap_starts_s.tolist(),
    )


def _with_length(content: bytes) -> bytes:
    """A device writes the length into the header last. One whose battery ran out leaves it at 0."""
    if any(content[4:8]):
        return content
    return content[:4] + struct.pack("<I", len(content)) + content[8:]


def _walk(path: File, content: bytes, start: int, contents: _Contents) -> int:
    """Add the messages of the file that begins at `start` to `contents`, and return where it ends."""
    stream = io.BytesIO(content)
    stream.seek(start)
    frames = iter(
        fitdecode.FitReader(
            stream,
            processor=None,
            check_crc=fitdecode.CrcCheck.DISABLED,
            error_handling=fitdecode.ErrorHandling.IGNORE,
        )
    )
    body_bytes = next(frames).body_size
    at, end = stream.tell(), stream.tell() + body_bytes
    in_use: dict[int, _Layout] = {}
    times, last_time, limit = contents.times, 0, min(end, len(content))
    while at < end:
        contents.messages += 1
        if contents.messages > MAX_MESSAGES:
            raise InputError(f"{path}: has over {MAX_MESSAGES:,} messages; split it into days")
        head, time = content[at], None
        if head & (_SHORT_TIME_BIT | _DEFINITION_BIT) == _DEFINITION_BIT:
            stream.seek(at)
            definition = next(frames)
            key, at = content[at + 1 : stream.tell()], stream.tell()
            if key not in contents.layouts:
                contents.layouts[key] = _Layout(definition)
            in_use[definition.local_mesg_num] = contents.layouts[key]
            continue
        layout = in_use[head >> 5 & 3 if head & _SHORT_TIME_BIT else head & 15]
        if at + layout.size >= limit:
            raise EOFError
        if layout.time:
            time = layout.time[1](layout.time[0].unpack_from(content, at + 1)[0])
        if time is None and head & _SHORT_TIME_BIT:
            time = last_time + (head - last_time) % 32
        last_time = last_time if time is None else time
        if layout.is_sample:
            layout.starts.append(at + 1)
            layout.rows.append(len(times))
            times.append(time)
        elif layout.read_whole:
            stream.seek(at)
            contents.others.append(message := next(frames))
            if message.name == "sport" and (sport := _sport(message)):
                contents.announced.append((len(times), sport))
        at += 1 + layout.size
    if at > end or end + _CHECKSUM_BYTES > len(content):
        raise EOFError
    return int(end + _CHECKSUM_BYTES)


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


def _lap_starts_s(contents: _Contents) -> Floats:
    starts = (
        other.get_value("start_time", fallback=None) for other in contents.others if other.name == "lap"
    )
    return np.array([start + EPOCH_S for start in starts if isinstance(start, int | float)], float)


def _samples(content: bytes, contents: _Contents) -> Samples:
    time_s = np.array(contents.times, float) + EPOCH_S
    by_name: Samples = {}
    for layout in contents.layouts.values():
        rows = np.array(layout.rows, np.intp)
        for name, column in _columns(content, layout):
            if name not in by_name:
                by_name[name] = np.full(len(time_s), np.nan)
            by_name[name][rows] = column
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


def _columns(content: bytes, layout: _Layout) -> Iterator[tuple[str, Floats]]:
    if not (layout.starts and layout.size):
        return
    table = sliding_window_view(np.frombuffer(content, np.uint8), layout.size)[layout.starts]
    end = 0
    for each in layout.fields:
        cells, end = table[:, end : end + each.size], end + each.size
        name = f"app's {each.name}".lower() if each.is_dev else each.name
        if name == "compressed_speed_distance" and each.size == 3:  # twelve bits of each
            sixteenths = cells[:, 1] // 16 + 16.0 * cells[:, 2]
            yield "packed_distance", np.where((cells == 0xFF).all(axis=1), np.nan, sixteenths)
        elif name in _CHANNELS and _is_number(each):
            scale, offset = (None, None) if each.is_dev else (each.field.scale, each.field.offset)
            yield name, _numbers(cells, layout.endian, each.base_type) / (scale or 1) - (offset or 0)


def _is_number(definition: Any) -> bool:
    """Whether a field holds one number, and not a text or a list."""
    return bool(definition.size == definition.base_type.size and definition.base_type.fmt != "s")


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
