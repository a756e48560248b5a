"""What a device's file holds, before any cleaning."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, Ints
from peloton.base.errors import InputError
from peloton.base.geometry import steps_m
from peloton.formats.common.files import File
from peloton.formats.tracks.join_pieces import end_to_end, in_time_order, unbroken
from peloton.formats.tracks.pieces import Piece, length_m, points_m
from peloton.formats.tracks.sports import only_cycling
from peloton.formats.tracks.track import OnlyWaypointsError, Track, Waypoint

MAX_SAMPLES = 1_000_000  # eleven days at one a second
CHANNELS = (
    *("time_s", "lat_deg", "lon_deg", "height_m", "distance_m", "speed_mps"),
    *("power_w", "heart_rate_bpm", "cadence_rpm", "temperature_c"),
)

_TIMED_FRAC = 0.4  # of a recording's length; the file may hold it again without times
_CLOCK_SLIP_S = 60.0  # times that go back by more than this start another piece

Samples = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Log:
    """What a device recorded, as columns.

    `samples` has a column for each of `CHANNELS`, with NaN for no value, and one that numbers the `segment`.
    `sport` is the file's own word. A `planned` file is a route to follow: any times in it are made up.
    `lap_starts_s` are the times at which the lap button began each lap, in order.
    """

    samples: Samples
    name: str = ""
    sport: str = ""
    planned: bool = False
    waypoints: tuple[Waypoint, ...] = ()
    notes: tuple[str, ...] = ()
    lap_starts_s: tuple[float, ...] = ()


def log_of_segments(
    path: File,
    segments: Iterable[Mapping[str, Floats]],
    *,
    name: str = "",
    sport: str | Sequence[str] = "",
    planned: bool = False,
    waypoints: Iterable[Waypoint] = (),
    notes: Iterable[str] = (),
    lap_starts_s: Iterable[float] = (),
) -> Log:
    """Join segments in riding order, each of which has whichever channels it has.

    Segments with the same number in a column `track` are parts of one whole. `sport` is that of the file,
    or of each segment; where some are cycling, the other sports are left out.
    """
    notes = list(notes)
    segments, sport = only_cycling(segments, sport, notes)
    parts = [(part, size) for part in segments if (size := max(map(len, part.values()), default=0))]
    if not parts:
        cause = "".join(f" ({note.partition(';')[0]})" for note in notes[:1])
        raise InputError(f"{path}: holds no recorded points{cause}; export the ride again, with its track")
    require_few_samples(path, sum(size for _, size in parts))
    samples = {
        channel: np.concatenate([part.get(channel, np.full(size, np.nan)) for part, size in parts])
        for channel in CHANNELS
    }
    for column in samples.values():
        column[~(np.abs(column) < 1e15)] = np.nan
    samples["segment"] = np.repeat(np.arange(len(parts), dtype=float), [size for _, size in parts])
    tracks = [part["track"][0] if "track" in part else at for at, (part, _) in enumerate(parts)]
    samples = _in_riding_order(path, samples, tracks, notes)
    laps_s = tuple(sorted(lap_starts_s))
    return Log(samples, name, sport, planned, tuple(waypoints), tuple(dict.fromkeys(notes)), laps_s)


def require_few_samples(path: File, count: int) -> None:
    """Refuse a file with more than `MAX_SAMPLES` samples."""
    if count > MAX_SAMPLES:
        raise InputError(f"{path}: has over {MAX_SAMPLES:,} samples; split it into days")


def on_earth(lat_deg: Floats, lon_deg: Floats) -> NDArray[np.bool_]:
    """Which samples have a position. A receiver that has none may give 0, 0."""
    return np.asarray((np.abs(lat_deg) <= 90) & (np.abs(lon_deg) <= 180) & ((lat_deg != 0) | (lon_deg != 0)))


def track_of_log(path: File, log: Log) -> Track:
    """The road that was ridden or drawn."""
    placed = on_earth(log.samples["lat_deg"], log.samples["lon_deg"])
    if not placed.any():
        raise InputError(f"{path}: has no positions, so it gives no course; name a ride made outdoors")
    samples, notes = _by_the_clock(_taken(log.samples, placed)), list(log.notes)
    starts = np.flatnonzero(np.diff(samples["segment"], prepend=-1))
    pieces = [_piece(samples, np.arange(*ends), 0) for ends in pairwise([*starts, placed.sum()])]
    rows = np.concatenate([piece.rows for piece in unbroken(path, pieces, notes)])
    height_m, lat_deg, lon_deg = (samples[channel][rows] for channel in ("height_m", "lat_deg", "lon_deg"))
    return Track(height_m, lat_deg, lon_deg, name=log.name, waypoints=log.waypoints, notes=tuple(notes))


def track_of_segments(
    path: File,
    segments: Sequence[Mapping[str, Floats]],
    name: str = "",
    waypoints: Sequence[Waypoint] = (),
    notes: Iterable[str] = (),
) -> Track:
    """The road along segments that all have positions."""
    if not any(len(segment["lat_deg"]) for segment in segments):
        if len(waypoints) > 1:
            raise OnlyWaypointsError(path, list(waypoints))
        raise InputError(f"{path}: holds no track or route; export the course with its points")
    return track_of_log(path, log_of_segments(path, segments, name=name, waypoints=waypoints, notes=notes))


def _in_riding_order(path: File, samples: Samples, tracks: list[float], notes: list[str]) -> Samples:
    """A recording keeps all but its copies, as it was all ridden. A drawing becomes one segment."""
    placed = np.flatnonzero(on_earth(samples["lat_deg"], samples["lon_deg"]))
    if not placed.size:
        return samples
    segment = samples["segment"].astype(int)
    starts = placed[1:][np.diff(segment[placed]) != 0]
    starts = np.searchsorted(segment, segment[starts])  # with the samples before a segment's first fix
    restarts = placed[1:][
        (np.diff(samples["time_s"][placed]) < -_CLOCK_SLIP_S) & ~np.diff(segment[placed]).astype(bool)
    ]
    if len(restarts) < len(placed) / 10:  # else the samples are out of order one by one
        starts = np.union1d(starts, restarts)
    pieces = [
        _piece(samples, np.arange(start, stop), tracks[segment[start]])
        for start, stop in pairwise([0, *starts, len(segment)])
    ]
    timed = [piece for piece in pieces if piece.timed]
    if timed and length_m(timed) >= _TIMED_FRAC * length_m(pieces):
        rows = np.concatenate([piece.rows for piece in in_time_order(pieces, notes)])
        return _taken(samples, rows)
    if len(placed) < len(segment):
        if len(pieces) == 1:  # its other samples may have a distance or a power
            return samples
        pieces = [replace(piece, rows=np.intersect1d(piece.rows, placed)) for piece in pieces]
    rows = np.concatenate([piece.rows for piece in end_to_end(path, pieces, notes)])
    line = _taken(samples, rows) | {"segment": np.zeros(len(rows))}
    if (np.diff(rows) != 1).any():  # the file's distances count along another line
        line["distance_m"] = np.full(len(rows), np.nan)
    return line


def _by_the_clock(samples: Samples) -> Samples:
    """Positions in the order of their times, unless that lengthens the way, as a wrong clock would."""
    if np.isnan(samples["time_s"]).any() or not (np.diff(samples["time_s"]) < 0).any():
        return samples
    rows = np.argsort(samples["time_s"], kind="stable")
    lat_deg, lon_deg = samples["lat_deg"], samples["lon_deg"]
    if steps_m(lat_deg[rows], lon_deg[rows]).sum() > steps_m(lat_deg, lon_deg).sum() + 1:
        return samples
    return _taken(samples, rows)


def _taken(samples: Samples, rows: Ints | NDArray[np.bool_]) -> Samples:
    return {channel: column[rows] for channel, column in samples.items()}


def _piece(samples: Samples, rows: Ints, track: float) -> Piece:
    placed = rows[on_earth(samples["lat_deg"][rows], samples["lon_deg"][rows])]
    places_m = points_m(samples["lat_deg"][placed], samples["lon_deg"][placed])
    return Piece(rows, places_m, samples["time_s"][placed], track)
