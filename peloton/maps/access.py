"""Who may use a way in each direction, and who may pass a barrier, by OpenStreetMap's tags.

The meanings are those that the profiles of OSRM and GraphHopper give them.
"""

from enum import Enum, auto
from typing import NamedTuple

from peloton.maps.modes import BICYCLES, EVERYONE, NOBODY, Mode

Tags = dict[str, str]

ACCESS_KEYS = {  # the most specific first
    Mode.CAR: ("motorcar", "motor_vehicle", "vehicle", "access"),
    Mode.BIKE: ("bicycle", "vehicle", "access"),
    Mode.GRAVEL: ("bicycle", "vehicle", "access"),
    Mode.FOOT: ("foot", "access"),
}


class _Leave(Enum):
    UNSAID = auto()
    GIVEN = auto()
    LOCAL = auto()
    PUSHING = auto()
    REFUSED = auto()


_VALUES = {  # of several values in one tag, the first of these counts
    _Leave.GIVEN: {"yes", "designated", "permissive", "official"},
    _Leave.LOCAL: {"destination", "customers", "residents"},
    _Leave.PUSHING: {"dismount"},
    _Leave.REFUSED: {
        *("no", "private", "permit", "restricted", "use_sidepath", "delivery", "agricultural", "forestry"),
        *("military", "emergency", "psv", "bus"),
    },
}
_ONE_WAY = {"yes": 1, "true": 1, "1": 1, "-1": -1, "reverse": -1, "no": 0, "false": 0, "0": 0}
_CYCLE_LANES = ("lane", "track", "share_busway", "shared_lane")
_TOO_HARD = {  # by `sac_scale`
    **dict.fromkeys(("mountain_hiking", "demanding_mountain_hiking"), BICYCLES),
    **dict.fromkeys(("alpine_hiking", "demanding_alpine_hiking", "difficult_alpine_hiking"), EVERYONE),
}
_MOUNTAIN_BIKE_GRADES = ("3", "4", "5", "6")  # of `mtb:scale`
_OPEN_BARRIERS = {
    *("no", "entrance", "gate", "lift_gate", "swing_gate", "sliding_gate", "sally_port", "arch", "kerb"),
    *("cattle_grid", "toll_booth", "border_control", "checkpoint", "height_restrictor"),
}
_SOLID_BARRIERS = {"fence": EVERYONE, "wall": EVERYONE, "yes": Mode.CAR | BICYCLES}  # any other stops cars


class Access(NamedTuple):
    """One direction of a way. Of its `modes`, the `local` may not pass through and the `pushed` must walk."""

    modes: Mode
    local: Mode
    pushed: Mode


def one_way_of(tags: Tags) -> int:
    """The direction of a way's traffic: 1 as it is drawn, -1 against that, and 0 for both."""
    implied = tags.get("junction") in ("roundabout", "circular") or tags["highway"].startswith("motorway")
    return _ONE_WAY.get(tags.get("oneway", ""), int(implied))


def way_access(tags: Tags, usual: Mode, *, paved: bool) -> list[Access]:
    """Who may use a way, as it is drawn and against that. `usual` may use any way of its kind."""
    if tags.get("motorroad") == "yes":
        usual &= Mode.CAR
    if paved and Mode.GRAVEL in usual:
        usual |= Mode.BIKE
    able, both = EVERYONE & ~_unable(tags), []
    for sign, suffix in ((1, ":forward"), (-1, ":backward")):
        modes = local = pushed = NOBODY
        for mode in able:
            leave, key = _leave(tags, mode, suffix)
            guest = mode not in usual
            if leave == _Leave.REFUSED or (guest and not _invited(tags, mode, leave, key, paved)):
                continue
            if leave == _Leave.PUSHING and mode & BICYCLES:
                pushed |= mode
            elif _wrong_way(tags, mode, sign) and key != f"{ACCESS_KEYS[mode][0]}{suffix}":
                continue
            if mode == Mode.CAR and (guest or leave == _Leave.LOCAL):
                local |= mode
            modes |= mode
        both.append(Access(modes, local, pushed))
    return both


def stopped_by_barrier(tags: Tags) -> Mode:
    """Those who cannot pass a node with these tags. Its own access tags overrule its kind."""
    kind = tags["barrier"]
    if tags.get("locked") == "yes":
        stopped = EVERYONE
    elif kind in _OPEN_BARRIERS or tags.get("bollard") == "rising":
        stopped = NOBODY
    else:
        stopped = _SOLID_BARRIERS.get(kind, Mode.CAR)
    for mode in Mode:
        if (leave := _leave(tags, mode, "")[0]) != _Leave.UNSAID:
            stopped = stopped | mode if leave == _Leave.REFUSED else stopped & ~mode
    return stopped


def _leave(tags: Tags, mode: Mode, suffix: str) -> tuple[_Leave, str]:
    """What the most specific tag with a known value says, and its key."""
    for general in ACCESS_KEYS[mode]:
        for key in (general + suffix, general):
            if key in tags:
                values = {value.strip() for value in tags[key].lower().split(";")}
                for leave, meant in _VALUES.items():
                    if values & meant:
                        return leave, key
    return _Leave.UNSAID, ""


def _invited(tags: Tags, mode: Mode, leave: _Leave, key: str, paved: bool) -> bool:
    """Whether a tag lets a mode onto a kind of way that is not its own."""
    if mode == Mode.CAR:
        return key.startswith("motor") and tags["highway"] in ("track", "pedestrian")
    if mode == Mode.FOOT:
        return key.startswith("foot")
    rideable = paved or mode == Mode.GRAVEL or leave == _Leave.PUSHING
    return key.startswith("bicycle") and rideable and tags["highway"] != "steps"


def _unable(tags: Tags) -> Mode:
    """Those whom the state of a way keeps off it, whatever the signs say."""
    unable = _TOO_HARD.get(tags.get("sac_scale", ""), NOBODY)
    if tags.get("mtb:scale", "").startswith(_MOUNTAIN_BIKE_GRADES):
        unable |= BICYCLES
    if tags.get("smoothness") == "impassable":
        unable |= Mode.CAR | BICYCLES
    if tags.get("service") == "emergency_access":
        unable |= Mode.CAR
    return EVERYONE if tags.get("impassable") == "yes" or tags.get("status") == "impassable" else unable


def _wrong_way(tags: Tags, mode: Mode, sign: int) -> bool:
    """A reversible street runs either way by the hour, so neither can be counted on."""
    for vehicle in ACCESS_KEYS[mode][:-1]:
        if (own := _ONE_WAY.get(tags.get(f"oneway:{vehicle}", ""))) is not None:
            return own == -sign
    if mode == Mode.FOOT:
        return False
    if one_way_of(tags) != -sign and tags.get("oneway") != "reversible":
        return False
    return not (mode & BICYCLES and _has_contraflow(tags, sign))


def _has_contraflow(tags: Tags, sign: int) -> bool:
    """Whether a cycle lane runs in this direction, which is against the traffic."""
    for key in ("cycleway", "cycleway:left", "cycleway:right", "cycleway:both"):
        lane = tags.get(key, "")
        both_ways = key == "cycleway:both" and "junction" not in tags
        runs = _ONE_WAY.get(tags.get(f"{key}:oneway", ""), 0 if both_ways else -sign)
        if lane.startswith("opposite") or (runs != -sign and lane in _CYCLE_LANES):
            return True
        if not lane and f"{key}:oneway" in tags and runs != -sign:
            return True
    return False
