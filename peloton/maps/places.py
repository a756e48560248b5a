"""Places as people name them: `42.51,1.52`, a town, a pass or a street, in any case and without accents."""

import difflib
import re
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from peloton.base.errors import InputError
from peloton.base.geometry import apart_m
from peloton.base.text import fold, listed, one_line
from peloton.formats.geo.osm import Landmark
from peloton.formats.tracks.track import position_fault
from peloton.maps.network import Network
from peloton.routing.graph import Indices, indices

# A name means the place of the lowest tier that bears it.
_TIERS = {"city": 0, "town": 0, "village": 1, "pass": 1, "suburb": 2, "hamlet": 2, "quarter": 3}
_TIERS |= {"neighbourhood": 3, "square": 3, "locality": 3, "isolated_dwelling": 3, "farm": 3, "street": 4}
_NAME_KEYS = re.compile(r"(?:alt_|official_|short_|int_|loc_)?name(?::[a-z]{2})?")
_SAME_PLACE_M = 1000.0
_DEGREES = r"([+-]?\d{1,3}(?:%s\d*)?) ?°? ?([%s])?"
_POSITIONS = [  # with decimal points, or decimal commas
    re.compile(_DEGREES % (mark, "NS") + between + _DEGREES % (mark, "EW"))
    for mark, between in ((r"\.", r"(?: ?[,;] ?| )"), (",", r"(?: ?; ?|,? )"))
]


@dataclass(frozen=True)
class Place:
    """A named place, or a position.

    `kind` is `town`, `pass`, `street` and so on, or empty for a bare position.
    """

    name: str
    kind: str
    lat_deg: float
    lon_deg: float
    aliases: tuple[str, ...] = ()


def places_of(landmarks: list[Landmark]) -> tuple[Place, ...]:
    """The towns, passes and other named places among a map's landmarks."""
    places = []
    for landmark in landmarks:
        kind = "pass" if landmark.tags.get("mountain_pass") == "yes" else landmark.tags.get("place", "")
        if kind in _TIERS and (name := one_line(landmark.tags.get("name", ""))):
            texts = (text for key, text in landmark.tags.items() if _NAME_KEYS.fullmatch(key))
            aliases = {one_line(alias) for text in texts for alias in re.split(";| / | - ", text)} - {name}
            places.append(Place(name, kind, landmark.lat_deg, landmark.lon_deg, tuple(sorted(aliases))))
    return tuple(places)


def position(text: str) -> Place | None:
    """The place that `LAT,LON` means, or None if the text is a name."""
    tidy = one_line(text).upper().replace("−", "-").strip("()[]")
    found = next(filter(None, (pattern.fullmatch(tidy) for pattern in _POSITIONS)), None)
    if found is None:
        if re.fullmatch(r"[\d\s.,;+-]*", tidy):
            raise InputError(f"{text!r} is no place; give a name, or LAT,LON in degrees as 42.507,1.522")
        return None
    lat_deg, lon_deg = (
        float(number.replace(",", ".")) * (-1 if side in ("S", "W") else 1)
        for number, side in (found.group(1, 2), found.group(3, 4))
    )
    if fault := position_fault(np.array([lat_deg]), np.array([lon_deg])):
        raise InputError(f"{one_line(text)}: {fault[1]}")
    return Place(f"{lat_deg:.5f},{lon_deg:.5f}", "", lat_deg, lon_deg)


def _key(name: str) -> str:
    return " ".join(re.findall(r"[^\W_]+", fold(name).replace("·", "")))  # Catalan writes l·l


@dataclass(frozen=True, eq=False)
class Gazetteer:
    """Finds a map's towns, passes and streets by name."""

    network: Network
    places: tuple[Place, ...]

    def find(self, text: str) -> Place:
        """Find the one place that a text means, or refuse it with a hint.

        A whole name, else some whole words of a town's. `Name, Town` picks the one nearest that town.
        """
        if found := position(text):
            return found
        candidates = self._named(_key(text))
        if not candidates and "," in text:
            name, _, town = text.rpartition(",")
            near = self.find(town)
            candidates = sorted(
                self._named(_key(name), every_tier=True), key=lambda one: _apart_m(one, near)
            )[:1]
        if not candidates:
            spelled = {key: self.network.names[names[0]] for key, names in self._streets.items()}
            spelled |= {key: places[0].name for key, places in self._towns.items()}
            close = dict.fromkeys(
                spelled[key] for key in difflib.get_close_matches(_key(text)[:80], spelled, 3, 0.75)
            )
            hint = f"did you mean {' or '.join(close)}?" if close else "check its spelling, or give LAT,LON"
            raise InputError(f"no place or street on the map is called {one_line(text)!r}; {hint}")
        if any(_apart_m(candidates[0], other) > _SAME_PLACE_M for other in candidates):
            choices = listed([f"{one.name} ({self._whereabouts(one)})" for one in candidates], 6)
            raise InputError(
                f"{one_line(text)!r} is ambiguous: there are {choices}; "
                "add the nearest town after a comma, or give LAT,LON"
            )
        return candidates[0]

    def street(self, name: str) -> Indices:
        """The roads with this name or number."""
        return indices(np.flatnonzero(np.isin(self.network.roads["name"], self._streets.get(_key(name), []))))

    def nearest(
        self, lat_deg: float, lon_deg: float, within_m: float, kinds: tuple[str, ...]
    ) -> Place | None:
        """The nearest place of one of these kinds, if there is one within the distance."""
        off_m = apart_m(self._positions[0], self._positions[1], lat_deg, lon_deg)
        near = [at for at in np.flatnonzero(off_m <= within_m) if self.places[at].kind in kinds]
        return self.places[min(near, key=off_m.__getitem__)] if near else None

    @cached_property
    def _positions(self) -> list[list[float]]:
        return [[place.lat_deg for place in self.places], [place.lon_deg for place in self.places]]

    @cached_property
    def _towns(self) -> dict[str, list[Place]]:
        towns: dict[str, list[Place]] = {}
        for place in self.places:
            for key in {_key(name) for name in (place.name, *place.aliases)} - {""}:
                towns.setdefault(key, []).append(place)
        return towns

    @cached_property
    def _streets(self) -> dict[str, list[int]]:
        streets: dict[str, list[int]] = {}
        for number, name in enumerate(self.network.names):
            for key in {_key(part) for part in (name, *re.split(r" \((?=[^(]*$)|;", name))} - {""}:
                streets.setdefault(key, []).append(number)
        return streets

    def _named(self, key: str, *, every_tier: bool = False) -> list[Place]:
        found = self._towns.get(key) or self._stretches(key)
        if not found:
            partly = (
                place for name, places in self._towns.items() if f" {key} " in f" {name} " for place in places
            )
            found = list(dict.fromkeys(partly))
        tier = min((_TIERS[place.kind] for place in found), default=0)
        return [place for place in found if every_tier or _TIERS[place.kind] == tier]

    def _stretches(self, key: str) -> list[Place]:
        """The middle of each street of this name. Roads are one street unless a clear gap parts them."""
        network, roads = self.network, self.street(key)
        half_m = network.roads["length_m"][roads] / 2
        lat_deg, lon_deg = network.locate(2 * roads, half_m)
        stretches, left = [], np.ones(len(roads), dtype=bool)
        while left.any():
            members = [int(left.argmax())]
            left[members] = False
            for at in members:
                gap_m = apart_m(lat_deg, lon_deg, lat_deg[at], lon_deg[at]) - half_m - half_m[at]
                members += np.flatnonzero(left & (gap_m < _SAME_PLACE_M)).tolist()
                left &= gap_m >= _SAME_PLACE_M
            lat, lon = lat_deg[members], lon_deg[members]
            at = members[apart_m(lat, lon, lat.mean(), lon.mean()).argmin()]
            stretches.append(Place(network.name(roads[at]), "street", float(lat_deg[at]), float(lon_deg[at])))
        return stretches

    def _whereabouts(self, place: Place) -> str:
        town = self.nearest(place.lat_deg, place.lon_deg, 30_000, ("city", "town"))
        near = f" near {town.name}" if town and town is not place else ""
        return f"{place.kind.replace('_', ' ')}{near}, {place.lat_deg:.4f},{place.lon_deg:.4f}"


def _apart_m(one: Place, other: Place) -> float:
    return float(apart_m(one.lat_deg, one.lon_deg, other.lat_deg, other.lon_deg))
