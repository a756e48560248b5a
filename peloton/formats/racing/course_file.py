"""What an organiser says about a course. Kilometres count from kilometre zero, along the track."""

from dataclasses import dataclass
from pathlib import Path
from typing import Any, Literal

from peloton.base.errors import InputError, blaming
from peloton.formats.common.documents import Checked, checked, read_toml

VERSION = 1

Category = Literal["HC", "1", "2", "3", "4"]
SurfaceName = Literal["asphalt", "cobbles", "gravel"]


@dataclass(frozen=True)
class Line(Checked):
    """A sprint or a feed zone. On a circuit it counts on the given laps, or else on all."""

    km: float
    name: str = ""
    laps: tuple[int, ...] = ()


@dataclass(frozen=True)
class Summit(Checked):
    """A climb, by its top. The foot and the category are worked out unless they are given."""

    km: float
    name: str = ""
    from_km: float | None = None
    category: Category | None = None


@dataclass(frozen=True)
class Sector(Checked):
    """A stretch of the course with its own surface or width."""

    from_km: float
    to_km: float
    surface: SurfaceName | None = None
    width_m: float | None = None


@dataclass(frozen=True)
class Picture(Checked):
    """What a picture of a profile does not say. `outline` is the road on a picture of the map, in pixels."""

    length_km: float
    lowest_m: float
    highest_m: float
    outline: tuple[tuple[float, float], ...] = ()
    start: tuple[float, float] | None = None


@dataclass(frozen=True)
class Layout(Checked):
    """A course file. Its road is the file `track`, or else the way through `places` on `map`.

    `km_zero` is how far along that the race starts. A track that is a picture takes `picture`.
    """

    track: str = ""
    places: tuple[str, ...] = ()
    map: str = ""
    dem: tuple[str, ...] = ()
    picture: Picture | None = None
    name: str = ""
    km_zero: float | None = None
    laps: int | None = None
    lap_from_km: float = 0.0
    time_trial: bool = False
    one_day: bool = False
    width_m: float | None = None
    sprints: tuple[Line, ...] = ()
    feeds: tuple[Line, ...] = ()
    climbs: tuple[Summit, ...] = ()
    sectors: tuple[Sector, ...] = ()


def read_layout(path: Path) -> Layout:
    """Read and check a course file."""
    document = read_toml(path, VERSION)
    with blaming(path):
        layout = checked(Layout, _respelled(document, depth=0))
        if bool(layout.track) == bool(layout.places):
            raise InputError(
                "give `track` or `places`, not both" if layout.track else "`track` is missing; add it"
            )
        return layout


def _respelled(table: dict[str, Any], depth: int) -> dict[str, Any]:
    """Keys and choices in any letter case, and a category as a number."""
    respelled = {}
    for written, value in table.items():
        key = written.lower().replace("-", "_")
        if key in respelled:
            raise InputError(f"`{key}` is given twice; remove one")
        if isinstance(value, bool) and key not in ("time_trial", "one_day"):
            raise InputError(f"`{key}` cannot be true or false; give its value")
        if key in ("category", "surface") and isinstance(value, str | int):
            value = str(value).upper() if key == "category" else str(value).lower()
        elif key == "dem" and isinstance(value, str):
            value = [value]
        elif isinstance(value, dict) and not depth:
            value = _respelled(value, 1)
        elif isinstance(value, list) and not depth:
            value = [_respelled(entry, 1) if isinstance(entry, dict) else entry for entry in value]
        respelled[key] = value
    return respelled
