"""Lists of places that a user gives, found on the roads."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping
from pathlib import Path
from typing import NamedTuple

from peloton.base.errors import InputError, blaming
from peloton.course.maps.locating import Where, find_place, find_spot
from peloton.course.maps.modes import Mode
from peloton.course.maps.network import Spot
from peloton.course.maps.roadmap import RoadMap

Places = Iterable[Where] | Mapping[str, Where] | str | os.PathLike[str]

MOST_PLACES = 2000


class Site(NamedTuple):
    name: str
    spot: Spot


def find_sites(roadmap: RoadMap, places: Places, mode: Mode) -> list[Site]:
    """`places` lists them, maps names to them, or is a file of them. Namesakes are numbered."""
    named: list[tuple[Where, str]]
    if isinstance(places, str | os.PathLike):
        from peloton.formats.place_list import read_places

        named = list(read_places(Path(places)))
        with blaming(places):
            return _find(roadmap, named, mode)
    if isinstance(places, Mapping):
        named = [(where, str(name)) for name, where in places.items()]
    else:
        named = [(where, "") for where in places]
    return _find(roadmap, named, mode)


def _find(roadmap: RoadMap, named: list[tuple[Where, str]], mode: Mode) -> list[Site]:
    if not 0 < len(named) <= MOST_PLACES:
        raise InputError(f"give from 1 to {MOST_PLACES:,} places, not {len(named):,}")
    sites, seen = [], Counter[str]()
    for where, given in named:
        place = find_place(roadmap._atlas, where)
        name = given or place.name
        seen[name] += 1
        spot = find_spot(roadmap._atlas, place, mode)
        sites.append(Site(name if seen[name] == 1 else f"{name} ({seen[name]})", spot))
    return sites
