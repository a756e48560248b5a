"""Lists of places that a user gives, found on the roads."""

import os
from collections import Counter
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import NamedTuple

from peloton.base.errors import InputError, blaming
from peloton.base.files import FilePath
from peloton.base.text import listed
from peloton.maps.locate import Where, find_place, is_off_road, snap_or_refuse
from peloton.maps.modes import Mode
from peloton.maps.network import Spot
from peloton.maps.roadmap import RoadMap

Places = Iterable[Where] | Mapping[str, Where] | FilePath

MOST_PLACES = 2000


class Site(NamedTuple):
    """A named place, and its spot on the roads."""

    name: str
    spot: Spot


def find_sites(roadmap: RoadMap, places: Places, mode: Mode) -> tuple[list[Site], list[str]]:
    """Put each place on its nearest road, and note those that are far from it. Namesakes are numbered."""
    named: Sequence[tuple[Where, str]]
    if isinstance(places, str | os.PathLike):
        from peloton.formats.geo.place_list import read_places

        named, read_notes = read_places(Path(places))
        with blaming(places):
            sites, notes = _find(roadmap, named, mode)
        return sites, read_notes + notes
    if isinstance(places, Mapping):
        named = [(where, str(name)) for name, where in places.items()]
    else:
        named = [(where, "") for where in places]
    return _find(roadmap, named, mode)


def _find(roadmap: RoadMap, named: Sequence[tuple[Where, str]], mode: Mode) -> tuple[list[Site], list[str]]:
    if not 0 < len(named) <= MOST_PLACES:
        raise InputError(f"give from 1 to {MOST_PLACES:,} places, not {len(named):,}")
    sites, far, seen = [], [], Counter[str]()
    for where, given in named:
        place = find_place(roadmap.prepared, where)
        name = given or place.name
        seen[name] += 1
        spot, off_m = snap_or_refuse(roadmap.prepared, place, mode)
        sites.append(Site(name if seen[name] == 1 else f"{name} ({seen[name]})", spot))
        if is_off_road(place, off_m):
            far.append(f"{sites[-1].name} is {off_m:,.0f} m")
    return sites, [f"{listed(far)} from the road; only the way along the roads is counted"] if far else []
