"""Who waits for which departure, and who gets on. A *call* is one vehicle's halt at one stop."""

from typing import NamedTuple

import numpy as np

from peloton.base.arrays import Floats, Ints
from peloton.base.kernel import inner_kernel, kernel

LOOK_AGAIN_S = 300.0
NOBODY = NOWHERE = -1

_TRAITS = np.dtype(
    [
        ("ready_s", "f8"),  # since when he has been at the stop of his next leg
        ("looks_s", "f8"),  # when he will choose the rest of his journey afresh, or infinity
        ("legs_done", "i8"),
        ("stops_done", "i8"),
        ("refusals", "i8"),
        ("stranded", "i8"),  # the stop from which nothing takes him on, or `NOWHERE`
        ("awaits", "i8"),  # a departure, or `NOWHERE`
        ("stops", "i8"),  # that he would ride in it
        ("before", "i8"),  # his neighbours in the list of those who await it
        ("after", "i8"),
    ]
)

TRAVELLER = np.dtype((np.record, _TRAITS))

# A place in a queue is one whole number, whose digits in these bases are the criteria in turn.
_NUMBERS, _WAITS, _TICKS_PER_S = 2**20, 2**30, 1024


class Platforms(NamedTuple):
    """The vehicles and the crowd, as the kernels take them. Departures are numbered as in `Departures`."""

    call: Ints  # by departure
    first_waiting: Ints
    departure: Ints  # by call, from here down to `refused`
    trip: Ints
    stop: Ints
    arrive_s: Floats
    depart_s: Floats
    room: Ints
    load: Ints
    refused: Ints
    first_departure: Ints  # by stop, with one more at the end
    first_alighting: Ints
    alightings: Ints  # the calls at which people may get off, stop by stop
    crowd: np.ndarray  # by traveller, from here on
    legs: Ints  # and by leg: the calls at which he means to get on and off, which become those that he did
    change_s: Floats  # and by leg: the time to the stop of the next
    waits_s: Floats
    most_stops: int


@inner_kernel
def _stops_to(p: Platforms, call: int, goal: int) -> int:
    """In how many stops a vehicle sets down at `goal`; 0 if it does not."""
    low, high = p.first_alighting[goal], p.first_alighting[goal + 1]
    end = high
    while low < high:
        middle = (low + high) // 2
        low, high = (middle + 1, high) if p.alightings[middle] <= call else (low, middle)
    return int(p.alightings[low] - call) if low < end and p.trip[p.alightings[low]] == p.trip[call] else 0


@inner_kernel
def _queue(p: Platforms, who: int, since: int) -> None:
    """Wait for the first vehicle that will do, from this departure on."""
    one, legs = p.crowd[who], p.legs[who]
    here, goal = p.stop[legs[one.legs_done, 0]], p.stop[legs[one.legs_done, 1]]
    most_stops = p.most_stops - one.stops_done
    for later in range(one.legs_done + 1, len(legs)):
        most_stops -= legs[later, 1] - legs[later, 0]
    one.stranded, one.awaits = here, NOWHERE
    for departure in range(since, p.first_departure[here + 1]):
        stops = _stops_to(p, p.call[departure], goal)
        if 0 < stops <= most_stops:
            one.stranded, one.awaits, one.stops = NOWHERE, departure, stops
            one.before, one.after = NOBODY, p.first_waiting[departure]
            if one.after != NOBODY:
                p.crowd[one.after].before = who
            p.first_waiting[departure] = who
            return


@inner_kernel
def _leave_queue(p: Platforms, who: int) -> None:
    one = p.crowd[who]
    if one.before == NOBODY:
        p.first_waiting[one.awaits] = one.after
    else:
        p.crowd[one.before].after = one.after
    if one.after != NOBODY:
        p.crowd[one.after].before = one.before


@inner_kernel
def _next_look_s(since_s: float) -> float:
    return (since_s // LOOK_AGAIN_S + 1) * LOOK_AGAIN_S


@inner_kernel
def _come_to_stop(p: Platforms, who: int) -> None:
    """One who cannot have the vehicle that he planned on will look again."""
    one = p.crowd[who]
    on = p.legs[who, one.legs_done, 0]
    departure, end = p.departure[on], p.first_departure[p.stop[on] + 1]
    while departure < end and p.depart_s[p.call[departure]] < one.ready_s:
        departure += 1
    _queue(p, who, departure)
    if one.awaits != p.departure[on]:
        one.looks_s = _next_look_s(one.ready_s)


@inner_kernel
def _ride(p: Platforms, who: int, call: int) -> None:
    one = p.crowd[who]
    leg, off = one.legs_done, call + one.stops
    for aboard in range(call, off):
        p.load[aboard] += 1
    p.legs[who, leg, 0], p.legs[who, leg, 1] = call, off
    p.waits_s[who, leg] = p.depart_s[call] - one.ready_s
    one.ready_s, one.looks_s, one.awaits = p.arrive_s[off] + p.change_s[who, leg], np.inf, NOWHERE
    one.legs_done, one.stops_done = leg + 1, one.stops_done + one.stops
    if leg + 1 < p.legs.shape[1] and p.legs[who, leg + 1, 0] >= 0:
        _come_to_stop(p, who)


@inner_kernel
def _least_first(queue: Ints, count: int, wanted: int) -> None:
    """Bring the `wanted` least of the first `count` numbers to the front, by Hoare's selection."""
    low, high = 0, count - 1
    while low < wanted <= high:
        pivot, left, right = queue[wanted], low, high
        while left <= right:
            while queue[left] < pivot:
                left += 1
            while queue[right] > pivot:
                right -= 1
            if left <= right:
                queue[left], queue[right] = queue[right], queue[left]
                left, right = left + 1, right - 1
        low, high = (low, right) if wanted <= right else (left, high)


@kernel
def send_off(p: Platforms, departures: Ints, queue: Ints) -> None:
    """Send off some departures in turn. `queue` is room for everybody.

    Those who get off soonest board first; among them, those who are changing; then those who came first.
    """
    for departure in departures:
        call, who, waiting = p.call[departure], p.first_waiting[departure], 0
        while who != NOBODY:
            one = p.crowd[who]
            waited = min(int((p.depart_s[call] - one.ready_s) * _TICKS_PER_S), _WAITS - 1)
            rank = 2 * one.stops + (one.legs_done == 0)
            queue[waiting] = ((rank + 1) * _WAITS - 1 - waited) * _NUMBERS + who
            who, waiting = one.after, waiting + 1
        free = p.room[call] - p.load[call]
        if waiting > free:
            _least_first(queue, waiting, free)
            p.refused[call] = waiting - free
        for place in range(waiting):
            who = queue[place] % _NUMBERS
            if place < free:
                _ride(p, who, call)
            else:
                p.crowd[who].refusals += 1
                p.crowd[who].looks_s = _next_look_s(p.depart_s[call])
                _queue(p, who, departure + 1)


@kernel
def follow_plans(p: Platforms, travellers: Ints) -> None:
    """Have some travellers, whose plans are new, wait for their next leg."""
    for who in travellers:
        if p.crowd[who].awaits != NOWHERE:
            _leave_queue(p, who)
        _come_to_stop(p, who)
