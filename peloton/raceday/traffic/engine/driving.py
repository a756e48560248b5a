"""One step: cars pull out, pass junctions and park. Times within a step are exact, so no road is too short.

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


@kernel
def drive(town: Town, due: Indices) -> None:
    """Move all that can move. Of the edges that are `due`, the last has the first claim on any room."""
    clock = town.clock[0]
    for number in due:
        list_edge(town, wide(number))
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
    edges = town.edges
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
        edge.wanted = turn.after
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
