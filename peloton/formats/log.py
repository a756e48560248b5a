"""What a device's file holds, before any cleaning."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass, replace

import numpy as np
from numpy.typing import NDArray

from peloton.base.errors import InputError
from peloton.base.geodesy import Floats
from peloton.formats.files import File
from peloton.formats.track import Track, Waypoint, track_of_lines

MAX_SAMPLES = 1_000_000  # eleven days at one a second
CHANNELS = (
    "time_s",
    "lat_deg",
    "lon_deg",
    "height_m",
    "distance_m",
    "speed_mps",
    "power_w",
    "heart_rate_bpm",
    "cadence_rpm",
    "temperature_c",
)

Samples = dict[str, Floats]


@dataclass(frozen=True, eq=False)
class Log:
    """A column for each of `CHANNELS`, with NaN for no value, and one that numbers the `segment`.

    `sport` is the file's own word. A `planned` file is a route to follow: any times in it are made up.
    """

    samples: Samples
    name: str = ""
    sport: str = ""
    planned: bool = False
    waypoints: tuple[Waypoint, ...] = ()
    notes: tuple[str, ...] = ()


def log_of_segments(
    path: File,
    segments: Iterable[Mapping[str, Floats]],
    *,
    name: str = "",
    sport: str = "",
    planned: bool = False,
    waypoints: Iterable[Waypoint] = (),
    notes: Iterable[str] = (),
) -> Log:
    """Join segments, each of which has whichever channels it has."""
    parts = [(part, size) for part in segments if (size := max(map(len, part.values()), default=0))]
    if not parts:
        cause = "".join(f" ({note.partition(';')[0]})" for note in list(notes)[:1])
        raise InputError(f"{path}: holds no recorded points{cause}; export the ride again, with its track")
    require_few_samples(path, sum(size for _, size in parts))
    samples = {
        channel: np.concatenate([part.get(channel, np.full(size, np.nan)) for part, size in parts])
        for channel in CHANNELS
    }
    for column in samples.values():
        column[~(np.abs(column) < 1e15)] = np.nan
    samples["segment"] = np.repeat(np.arange(len(parts), dtype=float), [size for _, size in parts])
    return Log(samples, name, sport.lower(), planned, tuple(waypoints), tuple(dict.fromkeys(notes)))


def require_few_samples(path: File, count: int) -> None:
    if count > MAX_SAMPLES:
        raise InputError(f"{path}: has over {MAX_SAMPLES:,} samples; split it into days")


def on_earth(lat_deg: Floats, lon_deg: Floats) -> NDArray[np.bool_]:
    """Which samples have a position. A receiver that has none may give 0, 0."""
    return np.asarray((np.abs(lat_deg) <= 90) & (np.abs(lon_deg) <= 180) & ((lat_deg != 0) | (lon_deg != 0)))


def track_of_log(path: File, log: Log) -> Track:
    """The road that was ridden. Lines that were drawn, and so have no times, are joined only if they meet."""
    samples = log.samples
    placed = on_earth(samples["lat_deg"], samples["lon_deg"])
    if not placed.any():
        raise InputError(f"{path}: has no positions, so it gives no course; name a ride made outdoors")
    points = np.transpose([samples[channel][placed] for channel in ("lat_deg", "lon_deg", "height_m")])
    drawn = np.isnan(samples["time_s"]).all()
    lines = np.split(points, np.flatnonzero(np.diff(samples["segment"][placed])) + 1) if drawn else [points]
    track = track_of_lines(path, lines, log.name, list(log.waypoints))
    return replace(track, notes=log.notes + track.notes)
