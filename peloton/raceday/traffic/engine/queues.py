"""The cars on an edge: a list in the order in which they reach its end."""

import math
from typing import Any

from peloton.base.kernel import inner_kernel, kernel
from peloton.maps.network import Records
from peloton.raceday.traffic.engine.state import DRIVING, NOBODY, SPACING_M, STREET_BYTES, Town
from peloton.routing.graph import Indices, wide


@inner_kernel
def along_edge_m(edge: Any, number: int, along_road_m: float) -> float:
    """Turn a distance along a road, as it is drawn, into one along its edge `number`."""
    return float(edge.length_m - along_road_m if number % 2 else along_road_m)


@inner_kernel
def queue_reach_m(edge: Any, place: int) -> float:
    """How far along an edge a car can get that has so many before it."""
    spacing_m = min(SPACING_M, edge.length_m * edge.lanes / edge.room)
    return float(max(edge.length_m - place // edge.lanes * spacing_m, 0.0))


@inner_kernel
def list_edge(town: Town, number: int) -> None:
    """Have an edge looked at in this step."""
    clock, edge = town.clock[0], town.edges[number]
    if not edge.listed:
        town.listed[clock.listed], edge.listed = number, True
        clock.listed += 1


@inner_kernel
def enter(town: Town, driver: int, number: int, from_m: float, at_s: float, turning_s: float) -> None:
    """Put a car on an edge, and work out when it would reach the end or its goal."""
    car, edge = town.cars[driver], town.edges[number]
    if car.status != DRIVING or town.edges[car.edge].street != edge.street:
        edge.joined += not _has_been_on(town, driver, wide(edge.street))
        car.street_delay_s *= car.status != DRIVING
    pace_spm, goal_m = edge.time_s / edge.length_m, along_edge_m(edge, number, car.goal_m)
    car.status, car.edge, car.from_m, car.entered_s = DRIVING, number, from_m, at_s
    car.end_s = car.counted_s = at_s + turning_s + pace_spm * (edge.length_m - from_m)
    car.park_s, to_m = math.inf, edge.length_m
    if number // 2 == car.goal_road and goal_m >= from_m:
        car.park_s = car.counted_s = at_s + turning_s + pace_spm * (goal_m - from_m)
        edge.parking += 1
        to_m = goal_m
    car.driven_s += car.counted_s - at_s
    car.driven_m += to_m - from_m
    edge.kerbs_turn = car.hop > 0
    _link(town.cars, edge, driver)
    town.wake_s[number] = min(town.wake_s[number], car.counted_s)
    if car.counted_s <= town.clock[0].now_s:
        list_edge(town, number)


@inner_kernel
def _has_been_on(town: Town, driver: int, street: int) -> bool:
    """A car counts once on a street, however often it leaves it and comes back."""
    car, byte, bit = town.cars[driver], street // 8 % STREET_BYTES, 1 << street % 8
    if not car.streets[byte] & bit:  # which spares most of the looking back
        car.streets[byte] |= bit
        return False
    for hop in range(car.hop - 1, -1, -1):
        if town.edges[town.turns[town.ways[car.way + hop]].before].street == street:
            return True
    return False


@inner_kernel
def _link(cars: Records, edge: Any, driver: int) -> None:
    car, ahead, behind = cars[driver], wide(edge.last), wide(NOBODY)
    while ahead != NOBODY and cars[ahead].end_s > car.end_s:
        ahead, behind = wide(cars[ahead].ahead), ahead
    car.ahead, car.behind = ahead, behind
    _join_ends(cars, edge, ahead, driver)
    _join_ends(cars, edge, driver, behind)
    edge.cars += 1


@inner_kernel
def _join_ends(cars: Records, edge: Any, ahead: int, behind: int) -> None:
    if ahead == NOBODY:
        edge.first = behind
    else:
        cars[ahead].behind = behind
    if behind == NOBODY:
        edge.last = ahead
    else:
        cars[behind].ahead = ahead


@inner_kernel
def count_delay(car: Any, edge: Any, until_s: float) -> None:
    """Add a car's wait up to a moment to its edge's tallies."""
    if until_s > car.counted_s:
        edge.delay_s += until_s - car.counted_s
        car.street_delay_s += until_s - car.counted_s
        edge.longest_s, car.counted_s = max(edge.longest_s, car.street_delay_s), until_s


@inner_kernel
def leave(town: Town, driver: int, at_s: float) -> None:
    """Take a car off its edge, and wake the edge that has waited longest for the room."""
    car = town.cars[driver]
    edge = town.edges[car.edge]
    count_delay(car, edge, at_s)
    _join_ends(town.cars, edge, wide(car.ahead), wide(car.behind))
    edge.cars -= 1
    edge.left += 1
    edge.parking -= car.park_s < math.inf
    if edge.claimed_s == town.clock[0].now_s:
        edge.claimed_s = -math.inf
        list_edge(town, wide(edge.claimant))


@kernel
def count_delays(town: Town) -> None:
    """Bring the tallies up to now, for the cars that are still waiting."""
    clock = town.clock[0]
    for car in town.cars:
        if car.status == DRIVING:
            count_delay(car, town.edges[car.edge], clock.now_s)
    for driver in town.waiting[: clock.waiting]:
        count_delay(town.cars[driver], town.edges[2 * town.cars[driver].start_road], clock.now_s)


@kernel
def sight_cars(town: Town, occupied: Indices, at_s: float, sightings: Records) -> int:
    """Where the cars on these edges are at a moment of the step to come. Returns how many there are."""
    count = 0
    for number in occupied:
        edge, place = town.edges[number], 0
        driver = wide(edge.first)
        while driver != NOBODY:
            car, sighting = town.cars[driver], sightings[count]
            share = (at_s - car.entered_s) / max(car.end_s - car.entered_s, 1e-9)
            free_m = car.from_m + share * (edge.length_m - car.from_m)
            sighting.along_m = max(min(free_m, queue_reach_m(edge, place)), car.from_m)
            sighting.held = free_m > sighting.along_m + 4 * SPACING_M
            lane = (place + edge.left if sighting.held else driver) % edge.lanes
            sighting.aside = lane + 0.5 - (0 if town.edges[number ^ 1].drivable else edge.lanes / 2)
            sighting.car, sighting.edge = driver, number
            driver, place, count = wide(car.behind), place + 1, count + 1
    return count


@kernel
def put_down(town: Town, sightings: Records) -> None:
    """Set cars on the road where they were last seen."""
    for sighting in sightings:
        driver, number = wide(sighting.car), wide(sighting.edge)
        enter(town, driver, number, sighting.along_m, town.clock[0].now_s, 0.0)
