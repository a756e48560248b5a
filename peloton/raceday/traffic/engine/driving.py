"""The steps: cars pull out, pass junctions and park. Times within a step are exact, so no road is too short.

A car that needs the way is put in `Town.asking`, and goes on in the same step once it has the answer.
"""

import math

from peloton.base.kernel import inner_kernel, kernel
from peloton.raceday.traffic.engine.queues import (
    along_edge_m,
    count_delay,
    enter,
    leave,
    list_edge,
    queue_reach_m,
)
from peloton.raceday.traffic.engine.rerouting import knows_the_way
from peloton.raceday.traffic.engine.state import ARRIVED, DRIVING, HEADWAY_S, NO_ROUTE, NOBODY, STEP_S, Town
from peloton.routing.graph import Indices, wide

_SHELL_GAPS = (8929, 3905, 1750, 701, 301, 132, 57, 23, 10, 4, 1)  # those up to 701 are Ciura's (2001)


@kernel
def drive(town: Town, until_s: float) -> None:
    """Take the step of `now_s`, and more up to `until_s`. It stops early when the clock is asking or jammed.

    Called again once those who asked have their answers, it goes on with the same step.
    """
    clock = town.clock[0]
    while True:
        if not clock.asking:
            _shut_roads(town)
            _send_off(town)
            _list_due_edges(town)
        _move(town)
        if clock.asking or clock.jammed or clock.done == len(town.cars) or clock.now_s + STEP_S > until_s:
            return
        clock.now_s += STEP_S


@inner_kernel
def _shut_roads(town: Town) -> None:
    clock = town.clock[0]
    while clock.barriers < len(town.barriers) and town.barriers[clock.barriers].closes_s <= clock.now_s:
        barrier = town.barriers[clock.barriers]
        if barrier.on_turn:
            turn = town.turns[barrier.at]
            turn.barred_until_s = max(turn.barred_until_s, barrier.opens_s)
        else:
            edge = town.edges[barrier.at]
            edge.shut_until_s = max(edge.shut_until_s, barrier.opens_s)
        clock.barriers += 1


@inner_kernel
def _send_off(town: Town) -> None:
    clock, departures = town.clock[0], town.departures
    while clock.departed < len(departures) and town.cars[departures[clock.departed]].depart_s <= clock.now_s:
        town.waiting[clock.waiting] = departures[clock.departed]
        clock.waiting += 1
        clock.departed += 1


@inner_kernel
def _list_due_edges(town: Town) -> None:
    """The edge that has waited longest is put last, and so has the first claim on any room."""
    clock, listed, since_s, wake_s = town.clock[0], town.listed, town.since_s, town.wake_s
    now_s, first = clock.now_s, wide(clock.listed)
    for number in range(len(wake_s)):
        if wake_s[number] <= now_s:
            since_s[clock.listed] = max(wake_s[number], town.edges[number].gate_s)
            list_edge(town, number)
    for gap in _SHELL_GAPS:  # Shell's sort, since a kernel cannot allocate what numpy's needs
        for at in range(first + gap, clock.listed):
            number, key_s, to = listed[at], since_s[at], at
            while to >= first + gap and since_s[to - gap] < key_s:
                listed[to], since_s[to], to = listed[to - gap], since_s[to - gap], to - gap
            listed[to], since_s[to] = number, key_s


@inner_kernel
def _move(town: Town) -> None:
    """Move all that can move."""
    clock = town.clock[0]
    for driver in town.asking[: clock.asking]:
        town.cars[driver].asking = False
        if town.cars[driver].status == DRIVING:
            list_edge(town, wide(town.cars[driver].edge))
    clock.asking, still = 0, 0
    for driver in town.waiting[: clock.waiting]:
        if not _pull_out(town, wide(driver)):
            town.waiting[still], still = driver, still + 1
    clock.waiting = still
    while clock.listed:
        clock.listed -= 1
        number = wide(town.listed[clock.listed])
        town.edges[number].listed = False
        _park(town, number)
        while _pass_junction(town, number):
            _park(town, number)


@kernel
def unlock(town: Town, blocked: Indices) -> None:
    """Where full edges wait for one another in a ring, the first car of each moves up at the same moment.

    Each edge gains a car and loses one, so no room is exceeded and no car jumps.
    """
    edges, town.clock[0].jammed = town.edges, False
    for start in blocked:
        number = wide(start)
        while edges[number].wanted != NOBODY and edges[number].seen == NOBODY:
            edges[number].seen, number = start, wide(edges[number].wanted)
        while edges[number].seen == start and edges[number].wanted != NOBODY:
            wanted, edges[number].wanted = wide(edges[number].wanted), NOBODY
            _turn(town, number, town.clock[0].now_s)
            number = wanted
    for number in blocked:
        edges[number].wanted = edges[number].seen = NOBODY


@inner_kernel
def _pull_out(town: Town, driver: int) -> bool:
    """Whether the car has done waiting at the kerb."""
    clock, car = town.clock[0], town.cars[driver]
    number, room = 2 * wide(car.start_road), False
    for side in range(2):
        edge = town.edges[number + side]
        room |= edge.drivable and edge.cars < edge.room and edge.shut_until_s <= clock.now_s
    onward = number + (car.goal_m < car.start_m)
    if room and car.goal_road == car.start_road and town.edges[onward].drivable:
        number = onward
    elif room and not knows_the_way(town, driver):
        return False
    elif room and car.hops == 0:
        car.status = NO_ROUTE
        clock.done += 1
        return True
    elif room:
        number = wide(town.turns[town.ways[car.way]].before)
    edge = town.edges[number]
    if not room or edge.cars >= edge.room:
        car.ready_s, edge.refused_s = clock.now_s + STEP_S, clock.now_s
        if not room:
            town.edges[number + 1].refused_s = clock.now_s
        return False
    at_s = min(car.ready_s, clock.now_s)
    count_delay(car, edge, at_s)
    enter(town, driver, number, along_edge_m(edge, number, car.start_m), at_s, 0.0)
    return True


@inner_kernel
def _park(town: Town, number: int) -> None:
    """A car parks once it is at its goal, which a queue may keep it from. Sets when the edge is next due."""
    clock, edge = town.clock[0], town.edges[number]
    driver, place, parking, wake_s = wide(edge.first), 0, edge.parking, math.inf
    while parking:
        car = town.cars[driver]
        parking -= car.park_s < math.inf
        due = car.park_s <= clock.now_s
        if due and queue_reach_m(edge, place) >= along_edge_m(edge, number, car.goal_m):
            car.status = ARRIVED
            car.arrived_s = max(car.park_s, min(car.ready_s, clock.now_s))
            leave(town, driver, car.arrived_s)
            clock.done += 1
        else:
            car.ready_s = clock.now_s + STEP_S if due else car.ready_s
            place, wake_s = place + 1, min(wake_s, car.park_s)
        driver = wide(car.behind)
    town.wake_s[number] = min(wake_s, town.cars[edge.first].end_s) if edge.cars else math.inf


@inner_kernel
def _pass_junction(town: Town, number: int) -> bool:
    """Whether the first car of an edge has left it."""
    clock, edge = town.clock[0], town.edges[number]
    driver, edge.wanted = wide(edge.first), NOBODY
    if driver == NOBODY:
        return False
    car = town.cars[driver]
    at_s = max(car.end_s, edge.gate_s, min(car.ready_s, clock.now_s))
    if at_s > clock.now_s or car.asking or not knows_the_way(town, driver):
        return False
    if car.hops == 0:
        car.status = NO_ROUTE
        leave(town, driver, at_s)
        clock.done += 1
        return True
    turn = town.turns[town.ways[car.way + car.hop]]
    after = town.edges[turn.after]
    yielded = after.kerbs_turn and after.refused_s == clock.now_s
    if turn.barred_until_s <= clock.now_s and after.cars + yielded < after.room:
        _turn(town, number, at_s)
        return True
    car.ready_s = clock.now_s + STEP_S
    if turn.barred_until_s <= clock.now_s:
        edge.wanted, clock.jammed = turn.after, True
        if after.claimed_s != clock.now_s:
            after.claimant, after.claimed_s = number, clock.now_s
    return False


@inner_kernel
def _turn(town: Town, number: int, at_s: float) -> None:
    edge = town.edges[number]
    driver = wide(edge.first)
    car = town.cars[driver]
    turn = town.turns[town.ways[car.way + car.hop]]
    car.hop += 1
    edge.gate_s = at_s + HEADWAY_S / edge.lanes
    leave(town, driver, at_s)
    enter(town, driver, wide(turn.after), 0.0, at_s, turn.time_s)
