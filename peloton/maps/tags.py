"""What OpenStreetMap's tags say about a road. Where they are silent, the kind of road decides."""

import re
from functools import lru_cache
from typing import NamedTuple

import numpy as np

from peloton.base.text import KMH_PER_MPS, one_line
from peloton.maps.access import ACCESS_KEYS, one_way_of, way_access
from peloton.maps.modes import BICYCLES, EVERYONE, NOBODY, Mode
from peloton.physics.surface import Surface


class Kind(NamedTuple):
    """What is usual for one value of `highway`. All figures are estimates."""

    name: str
    modes: Mode
    speed_kmh: float  # of a car on an open road
    width_m: float  # of two lanes, or of a path
    race_factor: float  # how much farther an organiser would go to keep off it


KINDS = (
    Kind("motorway", Mode.CAR, 110, 10.0, 3.0),
    Kind("trunk", EVERYONE, 80, 8.0, 1.0),
    Kind("primary", EVERYONE, 70, 7.5, 1.0),
    Kind("secondary", EVERYONE, 60, 6.5, 1.0),
    Kind("tertiary", EVERYONE, 50, 6.0, 1.05),
    Kind("unclassified", EVERYONE, 40, 5.0, 1.15),
    Kind("residential", EVERYONE, 30, 5.5, 1.5),
    Kind("road", EVERYONE, 30, 5.0, 1.5),
    Kind("living_street", EVERYONE, 12, 4.5, 3.0),
    Kind("service", EVERYONE, 15, 4.0, 4.0),
    Kind("cycleway", BICYCLES | Mode.FOOT, 15, 2.5, 5.0),
    Kind("track", Mode.GRAVEL | Mode.FOOT, 15, 3.0, 4.0),
    Kind("path", Mode.GRAVEL | Mode.FOOT, 5, 1.0, 10.0),
    Kind("bridleway", Mode.FOOT, 5, 2.0, 10.0),
    Kind("pedestrian", Mode.FOOT, 10, 5.0, 4.0),
    Kind("footway", Mode.FOOT, 5, 1.8, 10.0),
    Kind("steps", Mode.FOOT, 2, 1.8, 50.0),
)
KIND_CODES = {kind.name: code for code, kind in enumerate(KINDS)}


class Traits(NamedTuple):
    """What a way's tags say about it.

    The lists have a value for each direction: as the road is drawn, and against it. See `Access`.
    """

    kind: int
    modes: list[Mode]
    local: list[Mode]
    pushed: list[Mode]
    lanes: list[int]
    speed_mps: float
    width_m: float
    surface: int
    tunnel: bool
    bridge: bool
    roundabout: bool
    lit: bool  # this and `unlit` are both false where the map does not say
    unlit: bool
    level_crossing: bool = False

    def admits(self, mode: Mode) -> bool:
        """Whether a mode may use the way in either direction."""
        return mode in self.modes[0] | self.modes[1]


TRAITS = [
    ("kind", np.uint8),
    ("modes", np.uint8, 2),
    ("local", np.uint8, 2),
    ("pushed", np.uint8, 2),
    ("lanes", np.uint8, 2),
    ("speed_mps", np.float32),
    ("width_m", np.float32),
    ("surface", np.uint8),
    ("tunnel", np.bool_),
    ("bridge", np.bool_),
    ("roundabout", np.bool_),
    ("lit", np.bool_),
    ("unlit", np.bool_),
    ("level_crossing", np.bool_),
]

_SURFACES = {
    **dict.fromkeys(("asphalt", "paved", "concrete", "chipseal", "paving_stones", "metal"), Surface.ASPHALT),
    **dict.fromkeys(("wood", "bricks", "brick"), Surface.ASPHALT),
    **dict.fromkeys(("sett", "cobblestone", "unhewn_cobblestone"), Surface.COBBLES),
    **dict.fromkeys(("clay", "woodchips", "shells", "soil"), Surface.GRAVEL),
    **dict.fromkeys(("unpaved", "gravel", "fine_gravel", "compacted", "pebblestone", "rock"), Surface.GRAVEL),
    **dict.fromkeys(("ground", "dirt", "earth", "grass", "sand", "mud", "grass_paver"), Surface.GRAVEL),
}
_LABELS = re.compile("name|ref|source|note|wiki|fixme|description|addr|destination|date")  # within a key
_DARK = ("no", "disused")
_UNPAVED_KINDS = ("track", "path", "bridleway")
_UNITS = {"": 1.0, "m": 1.0, "km/h": 1.0, "mph": 1.609344, "ft": 0.3048, "'": 0.3048}
_QUANTITY = re.compile(r"(\d{1,3}(?:[.,]\d+)?) ?(km/h|mph|m|ft|'|)")
_ROUGH_KMH, _ROUNDABOUT_KMH, _LINK_KMH = 30.0, 30.0, 50.0
_ONE_WAY_LANE_M, _LANE_M = 4.5, 3.2  # a lone lane has room to spare
_MOST_LANES = 12


def road_name(tags: dict[str, str]) -> str:
    """A way's name and number.

    `Avinguda de Joan Martí (CG-2)`, or whichever of the name and the number there is.
    """
    name, number = (one_line(tags.get(key, "")) for key in ("name", "ref"))
    return f"{name} ({number})" if name and number and number != name else name or number


def road_traits(tags: dict[str, str]) -> Traits | None:
    """Read a way's tags. Returns None for what is no road; a road that nobody may use is kept, for races."""
    return _traits(frozenset(tag for tag in tags.items() if not _LABELS.search(tag[0])))


@lru_cache(maxsize=10_000)
def _traits(pairs: frozenset[tuple[str, str]]) -> Traits | None:
    """Without their labels, four ways in five have the same tags as an earlier one."""
    tags = dict(pairs)
    code = KIND_CODES.get(tags["highway"].removesuffix("_link"))
    if code is None or tags.get("area") == "yes":
        return None
    kind = KINDS[code]
    roundabout = tags.get("junction") in ("roundabout", "circular")
    one_way = one_way_of(tags)
    unpaved = kind.name in _UNPAVED_KINDS and tags.get("tracktype") != "grade1"
    surface = _SURFACES.get(re.split("[:;]", tags.get("surface", ""))[0], Surface.GRAVEL * unpaved)
    speed_kmh = min(
        _quantity(tags, "maxspeed", 5, 1.25 * kind.speed_kmh) or kind.speed_kmh,
        _ROUGH_KMH if surface else np.inf,
        _ROUNDABOUT_KMH if roundabout else _LINK_KMH if tags["highway"].endswith("_link") else np.inf,
    )
    lanes = int(_quantity(tags, "lanes", 1, _MOST_LANES))
    access = way_access(tags, kind.modes, paved=surface != Surface.GRAVEL)
    modes, local, pushed = map(list, zip(*access, strict=True))
    return Traits(
        code,
        modes,
        local,
        pushed,
        _lanes(tags, lanes, one_way),
        speed_kmh / KMH_PER_MPS,
        _quantity(tags, "width", 0.3, 60) or _usual_width_m(kind, lanes, one_way != 0),
        surface,
        tags.get("tunnel", "no") not in ("no", "building_passage"),
        tags.get("bridge", "no") != "no",
        roundabout,
        tags.get("lit", "no") not in _DARK,
        tags.get("lit") in _DARK,
    )


def restricted_modes(tags: dict[str, str]) -> dict[str, Mode]:
    """Whom each rule of a turn restriction binds, as `{"no_left_turn": Mode.CAR}`."""
    rules: dict[str, Mode] = {}
    excepted = re.split(r"\s*;\s*", tags.get("except", ""))
    for mode in Mode.CAR | BICYCLES:
        vehicles = ACCESS_KEYS[mode][:-1]
        keys = [*(f"restriction:{vehicle}" for vehicle in vehicles), "restriction"]
        rule = next((tags[key] for key in keys if key in tags), "")
        meant = tags["type"] in keys and not any(vehicle in excepted for vehicle in vehicles)
        if meant and rule.startswith(("no_", "only_")):
            rules[rule] = rules.get(rule, NOBODY) | mode
    return rules


def _lanes(tags: dict[str, str], lanes: int, one_way: int) -> list[int]:
    if one_way:
        return [lanes or 1, 0][::one_way]
    ahead, back = (int(_quantity(tags, f"lanes:{way}", 1, _MOST_LANES)) for way in ("forward", "backward"))
    ahead = ahead or (lanes - back if back else (lanes + 1) // 2)
    return [max(ahead, 1), max(back or lanes - ahead, 1)]


def _usual_width_m(kind: Kind, lanes: int, one_way: bool) -> float:
    if lanes > 2:
        return lanes * _LANE_M
    if lanes == 1 or (one_way and not lanes):
        return min(kind.width_m, max(_ONE_WAY_LANE_M, 0.7 * kind.width_m))
    return kind.width_m


def _quantity(tags: dict[str, str], key: str, low: float, high: float) -> float:
    """A tag's number in metres or km/h, or 0 if it has none. One that is a little too high is capped."""
    found = _QUANTITY.match(tags.get(key, ""))
    value = float(found[1].replace(",", ".")) * _UNITS[found[2]] if found else 0.0
    return min(value, high) if low <= value <= 8 * high else 0.0
