"""The turns of a trace, and the words that a driver needs for them."""

import math
import re
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.base.text import compass_point
from peloton.maps.modes import Mode
from peloton.maps.network import SIGHT_M, Network
from peloton.maps.trace import Trace
from peloton.routing.graph import Indices

_TURNS = ((20, "Continue"), (55, "Bear {}"), (130, "Turn {}"), (181, "Turn sharp {}"))
_CLEAR_DEG = 25.0  # a road that turns this much less than any other is plainly the way on
_BRIEF_M = 400.0  # a new name is announced if it lasts this long
_LINK_M = 100.0  # a nameless link this short goes by the name of the road that it leads to


@dataclass(frozen=True)
class Direction:
    """One step of a route's directions.

    Attributes
    ----------
    distance_m
        From the start of the route [m].
    text
        What to do there, such as "Turn left onto CG-2".
    road
        The name of the road ahead, which may be empty.
    turn_deg
        The angle of the turn, positive to the right.
    lat, lon
        Where it is, in degrees.
    """

    distance_m: float
    text: str
    road: str
    turn_deg: float
    lat: float
    lon: float


def directions(network: Network, trace: Trace, layers: NDArray[np.uint8]) -> tuple[Direction, ...]:
    """Write the directions for a way, turn by turn.

    `layers` holds, by edge, the mode in which the traveller would take it, or 0 if he may not.
    """
    edges, distance_m = trace.edges, trace.distance_m
    roads = network.roads[edges // 2]
    turns_deg = np.append(0.0, network.turn_deg(edges[:-1], edges[1:]))
    lat_deg, lon_deg = network.locate(np.append(edges, edges[-1]), np.append(trace.start_m, trace.end_m[-1]))
    found: list[Direction] = []

    def say(at: int, text: str, onto: int, word: str = "onto") -> None:
        ahead = roads["name"][onto : np.searchsorted(distance_m, distance_m[onto] + _LINK_M)]
        name = network.names[next(filter(None, ahead), 0)]
        figures = round(float(turns_deg[at]), 1), float(lat_deg[at]), float(lon_deg[at])
        found.append(
            Direction(float(distance_m[at]), f"{text} {word} {name}" if name else text, name, *figures)
        )

    heading_rad = network.heading_rad(edges[0], trace.start_m[0], trace.start_m[0] + SIGHT_M)
    say(0, f"Head {compass_point(math.degrees(heading_rad))}", 0, "on")
    at = 1
    while at < len(edges):
        if layers[edges[at]] != layers[edges[at - 1]]:
            say(at, f"Go on {Mode(int(layers[edges[at]])).phrase}", at, "along")
        elif edges[at] == edges[at - 1] ^ 1:
            say(at, "Turn back", at, "along")
        elif roads["roundabout"][at]:
            entry, exits = at, 0
            while at < len(edges) - 1 and roads["roundabout"][at]:
                others = _choices(network, layers, edges[at])
                exits += not network.roads["roundabout"][others // 2].all()
                at += 1
            leave = (
                f"At the roundabout take exit {exits}"
                if not roads["roundabout"][at]
                else "Enter the roundabout"
            )
            say(entry, leave, at)
        elif text := _turn_text(network, layers, edges[at - 1], edges[at], turns_deg[at]):
            same = _same_road(network.name(edges[at] // 2), network.name(edges[at - 1] // 2))
            say(at, text, at, "to stay on" if same else "onto")
        elif roads["name"][at] and not _same_road(network.name(edges[at] // 2), found[-1].road):
            renamed = at + np.argmax(np.append(roads["name"][at:] != roads["name"][at], True))
            if distance_m[renamed] - distance_m[at] > _BRIEF_M:
                say(at, "Continue", at)
        at += 1
    arrival = Direction(float(distance_m[-1]), "Arrive", "", 0.0, float(lat_deg[-1]), float(lon_deg[-1]))
    return (*found, arrival)


def _choices(network: Network, layers: NDArray[np.uint8], edge: int) -> Indices:
    leaving = network.leaving(network.head[edge])
    return np.asarray(leaving[(layers[leaving] > 0) & (leaving != edge ^ 1)])


def road_number(name: str) -> str:
    """What tells a road from others, however it is spelled: its number if it has one, or else its name."""
    return re.sub(r"\W", "", name.rpartition("(")[2]).lower()


def _same_road(name: str, other: str) -> bool:
    """Whether two names are one, or share a number: `Avinguda de Salou (CG-1)` and `CG-1`."""
    return road_number(name) == road_number(other) != ""


def _turn_text(network: Network, layers: NDArray[np.uint8], before: int, after: int, angle_deg: float) -> str:
    """Nothing, where the way on is plain."""
    others, kind, name = _choices(network, layers, before), network.roads["kind"], network.name(before // 2)
    others = others[others != after]
    others_deg = network.turn_deg(np.full_like(others, before), others)
    gentle = abs(angle_deg) < _TURNS[1][0]
    if not len(others):  # a corner into another street is told even if it is the only way
        plain = gentle or network.name(after // 2) in ("", name) or _same_road(name, network.name(after // 2))
        return "" if plain else _turn_words(angle_deg)
    if gentle and abs(angle_deg) + _CLEAR_DEG < np.abs(others_deg).min():
        return ""
    goes_on = _same_road(name, network.name(after // 2)) or kind[before // 2] == kind[after // 2]
    if goes_on and kind[after // 2] < kind[others // 2].min():  # all the others are lesser roads
        return ""
    rival_deg = others_deg[np.abs(others_deg - angle_deg).argmin()]
    if gentle and abs(rival_deg) < _TURNS[1][0]:
        return f"Keep {'right' if angle_deg > rival_deg else 'left'}"
    return _turn_words(angle_deg)


def _turn_words(angle_deg: float) -> str:
    words = next(words for most_deg, words in _TURNS if abs(angle_deg) < most_deg)
    return words.format("right" if angle_deg > 0 else "left")
