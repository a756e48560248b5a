"""Where a ride was on a course."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from peloton.base.arrays import Floats, Ints
from peloton.base.errors import InputError
from peloton.base.geometry import Plane
from peloton.course.course import Course
from peloton.course.road import Road
from peloton.ride.ride import Ride

_STRIDE = 5  # of the course's samples, between the places at which the ride is looked for
_NEAR_M = 60.0
_ASTRAY_M = 3000.0  # the longest detour that is followed
_FIRST_PLACES, _MOST_STARTS = 8, 60
_LEAST_SHARE = 0.3  # of the course or of the ride, that must be common to both


@dataclass(frozen=True, eq=False)
class Match:
    """Distances along a course and along a ride that are the same place. Both rise."""

    course_m: Floats
    ride_m: Floats
    by_positions: bool

    def on_ride_m(self, course_m: Floats) -> Floats:
        """The ride's distance at places on the course."""
        return np.interp(course_m, self.course_m, self.ride_m)

    def on_course_m(self, ride_m: Floats) -> Floats:
        """The course's distance at places on the ride."""
        return np.interp(ride_m, self.ride_m, self.course_m)


def match_ride(ride: Ride, course: Course) -> Match:
    """Find a ride's last full pass along a course. If either has no positions, the two start together."""
    ridden, road = ride.road, course.route.road
    if ridden is None or not ride.seconds.moving.any():
        raise InputError(f"{ride.source}: covers no distance, so it cannot be laid on a course")
    shorter_m = min(course.distance_m, ridden.length_m)
    if not (ridden.located and road.located):
        return Match(np.array([0.0, shorter_m]), np.array([0.0, shorter_m]), by_positions=False)
    course_m, ride_m = _common_places(ridden, road)
    if np.ptp(course_m) < _LEAST_SHARE * shorter_m:
        raise InputError(f"{ride.source}: does not follow {course.name}; name a ride on the same roads")
    return Match(course_m, ride_m, by_positions=True)


def _common_places(ridden: Road, road: Road) -> tuple[Floats, Floats]:
    """Distances along the course and along the ride that are the same place, for the best pass."""
    places = np.unique(np.append(np.arange(0, len(road.distance_m), _STRIDE), len(road.distance_m) - 1))
    course_m, visits_m = road.distance_m[places], passes_m(ridden, road, places)
    firsts = [at for at, passes in enumerate(visits_m) if passes.size][:_FIRST_PLACES]
    starts = [(at, start_m) for at in firsts for start_m in visits_m[at]][:_MOST_STARTS]
    chains = [np.array(_followed(course_m, visits_m, at, start_m)) for at, start_m in starts]
    if not chains:
        return np.zeros(1), np.zeros(1)
    # Of laps that are all complete, the last: a ride on a course usually ends at its finish.
    best = max(chains, key=lambda chain: (round(20 * len(chain) / len(places)), chain[-1, 1], len(chain)))
    return best[:, 0], best[:, 1]


def passes_m(ridden: Road, road: Road, places: Ints) -> list[Floats]:
    """For each of a road's `places`, the distances at which `ridden` comes by in the same direction."""
    plane = Plane(road.lat_deg[0], road.lon_deg[0])
    ride_points = np.transpose(plane.project(ridden.lat_deg, ridden.lon_deg))
    course_points = np.transpose(plane.project(road.lat_deg, road.lon_deg))
    ride_steps, course_steps = np.gradient(ride_points, axis=0), np.gradient(course_points, axis=0)
    visits_m = []
    for place, found in zip(
        places, KDTree(ride_points).query_ball_point(course_points[places], _NEAR_M), strict=True
    ):
        near = np.sort(np.array(found, dtype=int))
        near = near[ride_steps[near] @ course_steps[place] > 0]
        off_m = np.hypot(*(ride_points[near] - course_points[place]).T)
        visits = np.split(np.arange(len(near)), np.flatnonzero(np.diff(near) > 1) + 1) if near.size else []
        visits_m.append(ridden.distance_m[[near[visit[np.argmin(off_m[visit])]] for visit in visits]])
    return visits_m


def _followed(
    course_m: Floats, visits_m: list[Floats], first: int, start_m: float
) -> list[tuple[float, float]]:
    chain = [(course_m[first], start_m)]
    for at_m, passes in zip(course_m[first + 1 :], visits_m[first + 1 :], strict=True):
        last_m, ride_m = chain[-1]
        misses = [(abs(each - ride_m - at_m + last_m), each) for each in passes.tolist() if each > ride_m]
        if misses and min(misses)[0] < _ASTRAY_M:
            chain.append((at_m, min(misses)[1]))
    return chain
