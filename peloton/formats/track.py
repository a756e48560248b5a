"""What a track or profile file holds, before any cleaning."""

from dataclasses import dataclass

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geodesy import Floats, apart_m, steps_m
from peloton.formats.files import File

_JOIN_M = 500.0  # a track that starts this near the end of the one before goes on from it


@dataclass(frozen=True)
class Waypoint:
    """A named place. `kind` is the file's own word for it (a GPX type or symbol), or empty."""

    name: str
    kind: str
    lat_deg: float
    lon_deg: float
    description: str = ""


@dataclass(frozen=True, eq=False)
class Track:
    """Points in riding order, with positions or else distances. A height that is missing is NaN."""

    height_m: Floats
    lat_deg: Floats | None = None
    lon_deg: Floats | None = None
    distance_m: Floats | None = None
    name: str = ""
    waypoints: tuple[Waypoint, ...] = ()
    notes: tuple[str, ...] = ()


class OnlyWaypointsError(InputError):
    """A file that says where a course goes, but not by which roads."""

    def __init__(self, path: File, waypoints: list[Waypoint]) -> None:
        super().__init__(f"{path}: holds no track or route, only waypoints; give --map to join them by road")
        self.waypoints = tuple(waypoints)


def rounded_points(track: Track) -> list[tuple[float, float, float]]:
    """Latitude, longitude and height as files give them: to a centimetre."""
    assert track.lat_deg is not None and track.lon_deg is not None
    columns = track.lat_deg.round(7), track.lon_deg.round(7), track.height_m.round(2)
    return list(zip(*(column.tolist() for column in columns), strict=True))


def position_fault(lat_deg: Floats, lon_deg: Floats) -> tuple[int, str] | None:
    """The index of the first position that is not on Earth, and what is wrong with it."""
    wrong = np.flatnonzero(~((np.abs(lat_deg) <= 90) & (np.abs(lon_deg) <= 180)))
    if not wrong.size:
        return None
    at = int(wrong[0])
    if abs(lat_deg[at]) <= 90:
        return at, f"longitude {lon_deg[at]:g} is outside -180 to 180; positions must be in degrees (WGS 84)"
    return at, (
        f"latitude {lat_deg[at]:g} is outside -90 to 90; "
        "check that positions are in degrees, and whether lat and lon are swapped"
    )


def track_of_lines(path: File, lines: list[Floats], name: str, waypoints: list[Waypoint]) -> Track:
    """Join lines (rows of latitude, longitude, height); of those that do not meet, keep the longest."""
    lines = [line for line in lines if len(line)]
    if not lines and len(waypoints) > 1:
        raise OnlyWaypointsError(path, waypoints)
    if not lines:
        raise InputError(f"{path}: holds no track or route; export the course with its points")
    chains = [[lines[0]]]
    for line in lines[1:]:
        end = chains[-1][-1][-1]
        if apart_m(end[0], end[1], line[0, 0], line[0, 1]) <= _JOIN_M:
            chains[-1].append(line)
        else:
            chains.append([line])
    kept = max(chains, key=lambda chain: sum(steps_m(line[:, 0], line[:, 1]).sum() for line in chain))
    notes = []
    if len(kept) > 1:
        notes.append(f"joined {len(kept)} tracks that follow one another")
    if len(kept) < len(lines):
        notes.append(
            f"kept the longest line; left out {len(lines) - len(kept)} of {len(lines)} tracks apart from it"
        )
    lat_deg, lon_deg, height_m = np.concatenate(kept).T
    return Track(height_m, lat_deg, lon_deg, name=name, waypoints=tuple(waypoints), notes=tuple(notes))
