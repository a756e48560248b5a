"""When a driver asks the router again, and whether he takes the way that it gives."""

from typing import Any

from peloton.base.kernel import inner_kernel, kernel
from peloton.raceday.traffic.engine.state import DRIVING, Town
from peloton.routing.graph import Indices, wide

# All are guesses. A driver changes his way to gain this time, and this share of what is left of his trip.
_GAIN_S, _GAIN_SHARE = 20.0, 0.05
_REVIEW_S = 600.0  # after so long he asks at any news, as a jam elsewhere may have cleared


@inner_kernel
def knows_the_way(town: Town, driver: int) -> bool:
    """Whether a car can go on without asking the router. If not, it is put in `Town.asking`."""
    clock, car, question = town.clock[0], town.cars[driver], town.questions[driver]
    heard, car.edition = car.edition == clock.edition, clock.edition
    if heard or not _has_cause(town, car, question):
        return True
    if car.status == DRIVING:  # a parked car's question is ready
        for side in range(2):
            question.source[side], question.lead[side] = car.edge, 0.0
    car.asked_s, car.asking = clock.now_s, True
    town.asking[clock.asking] = driver
    clock.asking += 1
    return False


@inner_kernel
def _has_cause(town: Town, car: Any, question: Any) -> bool:
    """To ask: his way has become slower by enough to leave it for, or another may have become quicker."""
    clock = town.clock[0]
    if car.status != DRIVING or car.asked_s < max(clock.reopened_s, clock.now_s - _REVIEW_S):
        return True
    ahead_s, told_s = _ahead_s(town, car, question)
    car.expected_s = min(car.expected_s, told_s)
    return bool(told_s - car.expected_s > _GAIN_S + _GAIN_SHARE * ahead_s)


@inner_kernel
def _ahead_s(town: Town, car: Any, question: Any) -> tuple[float, float]:
    """From the end of its edge to its goal, as the router would now reckon it; and the waits in that."""
    free_s, told_s, last = 0.0, 0.0, wide(0)
    for number in town.ways[car.way + car.hop : car.way + car.hops]:
        turn = town.turns[number]
        last = wide(turn.after)
        free_s, told_s = free_s + turn.time_s + town.edges[last].time_s, told_s + turn.told_s
    return free_s + told_s - question.rebate[last % 2], told_s


@kernel
def choose_ways(town: Town, answers: Indices) -> None:
    """Each car that asked takes the router's way, if it gains enough and leads nowhere that it has been.

    The router's own way passes no edge twice, and so no car ever does. `Town.ways` must have room.
    """
    clock = town.clock[0]
    for driver in town.asking[: clock.asking]:
        car, question = town.cars[driver], town.questions[driver]
        offer = answers[question.first : question.first + question.count]
        ahead_s = _ahead_s(town, car, question)[0]
        gains = ahead_s - question.cost > _GAIN_S + _GAIN_SHARE * ahead_s
        if car.status != DRIVING or car.hops == 0 or (gains and _is_new(town, wide(driver), offer)):
            for hop in range(car.hop):
                town.ways[clock.ways + hop] = town.ways[car.way + hop]
            car.way, car.hops = clock.ways, car.hop + len(offer)
            for hop in range(len(offer)):
                town.ways[car.way + car.hop + hop] = offer[hop]
            clock.ways += car.hops
        car.expected_s = _ahead_s(town, car, question)[1]


@inner_kernel
def _is_new(town: Town, driver: int, offer: Indices) -> bool:
    """The last edge does not count: a goal that lies behind its start is reached round the block."""
    car = town.cars[driver]
    for turn in town.ways[car.way : car.way + car.hop]:
        town.edges[town.turns[turn].before].driven_by = driver
    new = True
    for turn in offer[:-1]:
        new &= town.edges[town.turns[turn].after].driven_by != driver
    return new
