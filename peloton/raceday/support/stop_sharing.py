"""Stops shared among cars: as many stops as can be served, by as few cars as can serve them."""

import numpy as np
from scipy.optimize import linear_sum_assignment

from peloton.base.arrays import Floats

_AMPLE_S = 1800.0  # a margin beyond this is no safer


def share_stops(from_base_s: Floats, onward_s: Floats, most_cars: int) -> list[list[int]]:
    """Give each car its list of stops.

    The arguments are the time in hand at each stop, coming from the base and from each other stop; -inf where
    it cannot be made.

    A car leaves a stop when the race has passed, however early it came, so what it can do next depends on
    that stop alone. Giving each stop and each car a successor is then an assignment problem, solved exactly.
    Among equal plans the one with the safest margins wins.
    """
    stops, cars = len(from_base_s), min(most_cars, len(from_base_s))
    margin_s = np.vstack([onward_s, np.tile(from_base_s, (cars, 1))])
    car_cost = 1 / (2 * stops + 2)  # all cars together are worth less than a stop, and all risks than a car
    risk = car_cost**2 * (1 - margin_s.clip(0, _AMPLE_S) / _AMPLE_S) ** 2
    cost = np.zeros((stops + cars, stops + cars))
    cost[:, :stops] = np.where(margin_s > -np.inf, risk - 1, np.inf)
    cost[stops:, :stops] += car_cost
    cost[range(stops), range(stops)] = 0  # a stop that follows itself is skipped
    following = linear_sum_assignment(cost)[1].tolist()
    rounds = []
    for stop in following[stops:]:
        rounds.append(list[int]())
        while stop < stops:
            rounds[-1].append(stop)
            stop = following[stop]
    return sorted(filter(None, rounds))
