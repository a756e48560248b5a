"""The journeys as they turn out, in vehicles that have only so much room."""

from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import Floats, Ints
from peloton.raceday.spectators.departures import Departures
from peloton.raceday.spectators.journeys import Chooser, Journeys, Travellers
from peloton.raceday.spectators.platforms import (
    LOOK_AGAIN_S,
    NOBODY,
    NOWHERE,
    TRAVELLER,
    Platforms,
    follow_plans,
    send_off,
)
from peloton.raceday.spectators.walking import walk_s


@dataclass(frozen=True, eq=False)
class Outcome:
    """Who rode in which vehicle, and who was left standing.

    `rides` has rows of traveller, boarding call and alighting call, each after its `waits_s`. A
    traveller's rows are together, and in order.

    By traveller: `refusals`, how often a full vehicle left without him, and the stop at which he is
    `stranded`, or -1. By call: the `load` on leaving, and how many were `refused`.
    """

    rides: Ints
    waits_s: Floats
    refusals: Ints
    stranded: Ints
    load: Ints
    refused: Ints


def board(chooser: Chooser, travellers: Travellers, journeys: Journeys) -> Outcome:
    """Send off every vehicle in turn.

    Whoever is refused, or misses a connection, waits for the next vehicle of any line between the same
    stops. Every `LOOK_AGAIN_S`, those of them who are still there choose the rest of their journeys afresh.
    """
    departures, riding = chooser.departures, np.flatnonzero(journeys.legs[:, 0, 0] >= 0)
    platforms = _empty_platforms(departures, journeys.legs.shape[:2], chooser.rules.stops)
    crowd, first_m = platforms.crowd, departures.stops_m[departures.stop[journeys.legs[riding, 0, 0]]]
    crowd["ready_s"][riding] = travellers.depart_s[riding] + walk_s(travellers.from_m[riding], first_m)
    _plan(platforms, departures, riding, journeys.legs[riding])

    depart_s, queue = departures.depart_s[departures.call], np.empty(len(crowd), np.intp)
    in_turn = np.lexsort((departures.call, depart_s))
    from_s = crowd["ready_s"][riding].min(initial=depart_s.min(initial=0.0)) // LOOK_AGAIN_S * LOOK_AGAIN_S
    looks_s = np.arange(from_s, depart_s.max(initial=0.0) + 1, LOOK_AGAIN_S)
    spells = np.split(in_turn, np.searchsorted(depart_s[in_turn], looks_s[1:]))
    for now_s, spell in zip(looks_s.tolist(), spells, strict=True):
        _look_again(platforms, chooser, travellers.point, now_s)
        send_off(platforms, spell, queue)

    who, leg = np.nonzero(np.arange(platforms.legs.shape[1]) < crowd["legs_done"][:, None])
    rides, waits_s = np.column_stack([who, platforms.legs[who, leg]]), platforms.waits_s[who, leg]
    return Outcome(rides, waits_s, crowd["refusals"], crowd["stranded"], platforms.load, platforms.refused)


def _empty_platforms(departures: Departures, most_legs: tuple[int, ...], most_stops: int) -> Platforms:
    """`most_legs` is the number of travellers, and of the legs that each may have."""
    calls, stops = len(departures.stop), np.arange(len(departures.stops_m) + 1)
    departure, alightings = np.full(calls, NOWHERE), np.flatnonzero(departures.alights)
    departure[departures.call] = np.arange(len(departures.call))
    alightings = alightings[np.argsort(departures.stop[alightings], kind="stable")]
    crowd = np.zeros(most_legs[0], TRAVELLER)
    crowd["looks_s"], crowd["stranded"], crowd["awaits"] = np.inf, NOWHERE, NOWHERE
    return Platforms(
        call=departures.call,
        first_waiting=np.full(len(departures.call), NOBODY),
        departure=departure,
        trip=departures.trip.copy(),  # pandas lends read-only arrays, for which numba would compile again
        stop=departures.stop.copy(),
        arrive_s=departures.arrive_s.copy(),
        depart_s=departures.depart_s.copy(),
        room=departures.room.astype(np.intp),
        load=np.zeros(calls, np.intp),
        refused=np.zeros(calls, np.intp),
        first_departure=np.searchsorted(departures.stop[departures.call], stops),
        first_alighting=np.searchsorted(departures.stop[alightings], stops),
        alightings=alightings,
        crowd=crowd,
        legs=np.full((*most_legs, 2), NOWHERE),
        change_s=np.zeros(most_legs),
        waits_s=np.zeros(most_legs),
        most_stops=most_stops,
    )


def _plan(platforms: Platforms, departures: Departures, who: Ints, legs: Ints) -> None:
    """Give some travellers new legs in place of those that they have not yet ridden."""
    done = np.arange(legs.shape[1]) < platforms.crowd["legs_done"][who, None]
    platforms.legs[who] = np.where(done[..., None], platforms.legs[who], legs)
    stops = departures.stop[legs]
    platforms.change_s[who] = departures.change_s(stops[:, :, 1], np.roll(stops[:, :, 0], -1, axis=1))
    follow_plans(platforms, who)


def _look_again(platforms: Platforms, chooser: Chooser, point: Ints, now_s: float) -> None:
    """Those who are alike share a search, and those for one viewing point are taken together."""
    crowd = platforms.crowd
    if not len(who := np.flatnonzero(crowd["looks_s"] <= now_s)):
        return
    crowd["looks_s"][who], done = np.inf, crowd["legs_done"][who]
    plights = np.column_stack(
        [point[who], platforms.stop[platforms.legs[who, done, 0]], done, crowd["stops_done"][who]]
    )
    keys = np.ravel_multi_index(tuple(plights.T), tuple(plights.max(axis=0) + 1))
    _, firsts, kind = np.unique(keys, return_index=True, return_inverse=True)
    legs = chooser.onward(plights[firsts], now_s)[kind]
    found = legs[np.arange(len(who)), done, 0] >= 0
    _plan(platforms, chooser.departures, who[found], legs[found])
