"""Buses and trams wait where they meet the rolling closure, and run that much later from there on."""

from dataclasses import replace

import numpy as np

from peloton.base.geodesy import Floats
from peloton.formats.gtfs import Ints, spread
from peloton.raceday.spectators.transit import Transit
from peloton.raceday.spectators.walking import within

ON_THE_ROAD = ("bus", "tram")
STEP_M = 20.0  # between the points at which the course and the lines are compared

_TOUCH_M = 20.0  # a crossing always brings two such points this near, and so does a stop on the kerb
_LONGEST_HOP_STEPS = 5000


def delayed(transit: Transit, course_m: Floats, closes_s: Floats, opens_s: Floats) -> Transit:
    """The timetable of the day, given points of the course every `STEP_M` and when each is shut.

    A vehicle is taken to go straight from one stop to the next.
    """
    calls = transit.calls
    trip, stop = calls["trip"].to_numpy(), calls["stop"].to_numpy()
    arrive_s, depart_s = calls["arrive_s"].to_numpy(), calls["depart_s"].to_numpy()
    on_road = transit.trips["mode"].isin(ON_THE_ROAD).to_numpy()
    leaves = np.flatnonzero((trip[:-1] == trip[1:]) & on_road[trip[:-1]])
    hops, hop_of = np.unique(stop[leaves] * len(transit.stops) + stop[leaves + 1], return_inverse=True)
    from_m, to_m = (transit.stops_m[ends] for ends in np.divmod(hops, len(transit.stops)))
    hop, share, point = _contacts(from_m, to_m, course_m)
    first = np.searchsorted(hop, np.arange(len(hops) + 1))
    met = np.diff(first)[hop_of] > 0
    contacts = list(zip(share.tolist(), closes_s[point].tolist(), opens_s[point].tolist(), strict=True))
    delay_s, held_s = np.zeros(len(transit.trips)), np.zeros(len(calls))
    for call, one in zip(leaves[met].tolist(), hop_of[met].tolist(), strict=True):
        times_s = (float(time_s + delay_s[trip[call]]) for time_s in (depart_s[call], arrive_s[call + 1]))
        held_s[call + 1] = _held_s(contacts[first[one] : first[one + 1]], *times_s)
        delay_s[trip[call]] += held_s[call + 1]
    late_s = calls.assign(held_s=held_s).groupby("trip")["held_s"].cumsum()
    return replace(
        transit,
        trips=transit.trips.assign(delay_s=delay_s),
        calls=calls.assign(arrive_s=arrive_s + late_s, depart_s=depart_s + late_s),
    )


def _contacts(from_m: Floats, to_m: Floats, course_m: Floats) -> tuple[Ints, Floats, Ints]:
    """Each hop that touches the course, how far along it that is, and the point that it touches."""
    low_m, high_m = course_m.min(axis=0) - _TOUCH_M, course_m.max(axis=0) + _TOUCH_M
    near = ((np.maximum(from_m, to_m) >= low_m) & (np.minimum(from_m, to_m) <= high_m)).all(axis=1)
    steps = np.clip(np.ceil(np.linalg.norm(to_m - from_m, axis=1) / STEP_M), 1, _LONGEST_HOP_STEPS).astype(
        int
    )
    hop, step = spread(np.zeros_like(steps), (steps + 1) * near)
    share = step / steps[hop]
    sample, point = within(from_m[hop] + share[:, None] * (to_m - from_m)[hop], course_m, _TOUCH_M)
    order = np.lexsort((point, sample))  # so that the laps of a circuit are met in turn
    return hop[sample[order]], share[sample[order]], point[order]


def _held_s(contacts: list[tuple[float, float, float]], depart_s: float, arrive_s: float) -> float:
    held_s = 0.0
    for share, closes_s, opens_s in contacts:
        due_s = depart_s + share * (arrive_s - depart_s)
        if closes_s <= due_s + held_s < opens_s:
            held_s = opens_s - due_s
    return float(np.ceil(held_s))
