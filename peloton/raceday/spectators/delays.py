"""Buses and trams wait where they meet the rolling closure, and run that much later from there on."""

import math
from dataclasses import replace
from functools import cache
from itertools import groupby

import numpy as np
from scipy.spatial import KDTree
from scipy.spatial.distance import cdist

from peloton.base.arrays import Floats, Ints
from peloton.raceday.spectators.transit import Transit

ON_THE_ROAD = ("bus", "tram")
STEP_M = 20.0  # between the points at which the course and the lines are compared

_TOUCH_M = 20.0  # a crossing always brings two such points this near, and so does a stop on the kerb
_OFF_SHAPE_M = 300.0  # a shape that passes a stop further off than this is that of another trip
_MOST_STEPS, _MOST_MATCHES = 200_000, 20_000_000  # along one line; and those times its stops

_Contact = tuple[float, float, float]  # the share of a hop, and when the course closes and opens there


def delayed(transit: Transit, course_m: Floats, closes_s: Floats, opens_s: Floats) -> Transit:
    """The timetable of the day, given points of the course every `STEP_M` and when each is shut.

    A vehicle follows its shape or, with none, goes straight from one stop to the next.
    """
    calls, trips, course = transit.calls, transit.trips, KDTree(course_m)
    stop, arrive_s, depart_s = (calls[column].to_numpy() for column in ("stop", "arrive_s", "depart_s"))
    first = np.searchsorted(calls["trip"], np.arange(len(trips) + 1))

    @cache
    def contacts(shape: str, stops: tuple[int, ...]) -> list[tuple[int, list[_Contact]]]:
        hop, share, point = _contacts(transit.stops_m[list(stops)], transit.shape_m(shape), course)
        rows = zip(
            hop.tolist(), share.tolist(), closes_s[point].tolist(), opens_s[point].tolist(), strict=True
        )
        return [(hop, [row[1:] for row in some]) for hop, some in groupby(rows, lambda row: row[0])]

    delay_s, late_s = np.zeros(len(trips)), np.zeros(len(calls))
    for trip, shape in trips["shape"][trips["mode"].isin(ON_THE_ROAD)].to_dict().items():
        for hop, met in contacts(shape, tuple(stop[first[trip] : first[trip + 1]].tolist())):
            call = first[trip] + hop
            if held_s := _held_s(met, depart_s[call] + delay_s[trip], arrive_s[call + 1] + delay_s[trip]):
                delay_s[trip] += held_s
                late_s[call + 1 : first[trip + 1]] += held_s
    return replace(
        transit,
        trips=trips.assign(delay_s=delay_s),
        calls=calls.assign(arrive_s=arrive_s + late_s, depart_s=depart_s + late_s),
    )


def _contacts(stops_m: Floats, shape_m: Floats | None, course: KDTree) -> tuple[Ints, Floats, Ints]:
    """Each hop that touches the course, how far along it that is, and the point that it touches."""
    along_m, points_m, at_m = _walked(stops_m)
    if shape_m is not None:
        steps_m, shaped_m, _ = _walked(shape_m)
        if (steps := _matched(stops_m, shaped_m)) is not None:
            along_m, points_m, at_m = steps_m, shaped_m, steps_m[steps]
    near = ((points_m >= course.mins - _TOUCH_M) & (points_m <= course.maxes + _TOUCH_M)).all(axis=1)
    driven = np.flatnonzero(near & (along_m >= at_m[0]) & (along_m <= at_m[-1]) & (len(at_m) > 1))
    pairs = KDTree(points_m[driven]).sparse_distance_matrix(course, _TOUCH_M, output_type="ndarray")
    pairs.sort(order=["i", "j"])  # so that the laps of a circuit are met in turn
    met_m = along_m[driven[pairs["i"]]]
    hop = np.searchsorted(at_m[1:-1], met_m)
    return hop, (met_m - at_m[hop]) / np.maximum(np.diff(at_m)[hop], 1.0), pairs["j"]


def _walked(line_m: Floats) -> tuple[Floats, Floats, Floats]:
    """The distances of even steps along a line, and their places; and the distances of its own points."""
    at_m = np.append(0.0, np.cumsum(np.linalg.norm(np.diff(line_m, axis=0), axis=1)))
    along_m = np.linspace(0, at_m[-1], min(math.ceil(at_m[-1] / STEP_M), _MOST_STEPS) + 1)
    return along_m, np.column_stack([np.interp(along_m, at_m, axis) for axis in line_m.T]), at_m


def _matched(stops_m: Floats, points_m: Floats) -> Ints | None:
    """The point for each stop, never going back, that leaves them nearest in all; or None if any is far."""
    if len(stops_m) * len(points_m) > _MOST_MATCHES:
        return None
    off_m = cdist(stops_m, points_m)
    total_m = off_m.copy()
    for stop in range(1, len(stops_m)):
        total_m[stop] += np.minimum.accumulate(total_m[stop - 1])
    steps, last = np.zeros(len(stops_m), np.intp), len(points_m)
    for stop in reversed(range(len(stops_m))):
        steps[stop] = last = int(total_m[stop, : last + 1].argmin())
    return steps if off_m[np.arange(len(steps)), steps].max() <= _OFF_SHAPE_M else None


def _held_s(contacts: list[_Contact], depart_s: float, arrive_s: float) -> float:
    held_s = 0.0
    for share, closes_s, opens_s in contacts:
        due_s = depart_s + share * (arrive_s - depart_s)
        if closes_s <= due_s + held_s < opens_s:
            held_s = opens_s - due_s
    return float(math.ceil(held_s))
