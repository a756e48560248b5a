"""A recorded ride as a ghost: how far along a course it was, at each moment."""

from dataclasses import dataclass

import numpy as np
from scipy.spatial import KDTree

from peloton.base.arrays import Floats, Ints
from peloton.base.errors import InputError
from peloton.base.geometry import Plane
from peloton.course.course import Course
from peloton.ride.ride import Ride
from peloton.ride.road import RideRoad

_STRIDE = 5  # of the course's samples, between the places at which the ride is looked for
_NEAR_M = 60.0
_ASTRAY_M = 3000.0  # the longest detour that is followed
_FIRST_PLACES, _MOST_STARTS = 8, 60
_LEAST_SHARE = 0.3  # of the course or of the ride, that must be common to both


@dataclass(frozen=True, eq=False)
class Ghost:
    """How far along a course a ride was at each moment.

    `time_s` is 0 at the start of the course, and leaves out stops. Both columns rise.
    """

    name: str
    time_s: Floats
    distance_m: Floats
    notes: tuple[str, ...]


def ghost_on(ride: Ride, course: Course) -> Ghost:
    """Make a ghost of a ride on a course.

    The ride's last full pass along the course. If either has no positions, the two start together.
    """
    seconds, ridden = ride.seconds, ride.road
    if ridden is None:
        raise InputError(f"{ride.source}: covers no distance, so it cannot be a ghost")
    notes = []
    if ridden.located and course.route.road.located:
        course_m, ride_m = _common_places(ridden, course)
        if np.ptp(course_m) < _LEAST_SHARE * min(course.distance_m, ridden.length_m):
            raise InputError(f"{ride.source}: does not follow {course.name}; name a ride on the same roads")
    else:
        course_m = ride_m = np.array([0.0, min(course.distance_m, ridden.length_m)])
        notes.append("the ghost goes by its distance alone, for want of positions")
    inside = (
        np.append(True, seconds.moving) & (seconds.distance_m > ride_m[0]) & (seconds.distance_m < ride_m[-1])
    )
    at_m = np.concatenate([ride_m[:1], seconds.distance_m[inside], ride_m[-1:]])
    time_s, distance_m = (
        np.interp(at_m, seconds.distance_m, seconds.moving_s),
        np.interp(at_m, ride_m, course_m),
    )
    time_s -= time_s[0] - course_m[0] * np.ptp(time_s) / np.ptp(course_m)
    if course_m[0] > 0:
        time_s, distance_m = np.append(0.0, time_s), np.append(0.0, distance_m)
    if course_m[0] > 10 * _NEAR_M:
        notes.append(
            f"the ride joins the course at km {course_m[0] / 1000:.1f}; until then its pace is a guess"
        )
    if course_m[-1] < course.distance_m - 10 * _NEAR_M:
        notes.append(f"the ride leaves the course at km {course_m[-1] / 1000:.1f}, and the ghost stops there")
    rising = np.append(True, (np.diff(time_s) > 0) & (np.diff(distance_m) > 0))
    return Ghost(ride.name, time_s[rising], distance_m[rising], tuple(notes))


def _common_places(ridden: RideRoad, course: Course) -> tuple[Floats, Floats]:
    """Distances along the course and along the ride that are the same place, for the best pass."""
    road = course.route.road
    places = np.unique(np.append(np.arange(0, len(road.distance_m), _STRIDE), len(road.distance_m) - 1))
    course_m, passes_m = road.distance_m[places], _passes_m(ridden, course, places)
    firsts = [at for at, passes in enumerate(passes_m) if passes.size][:_FIRST_PLACES]
    starts = [(at, start_m) for at in firsts for start_m in passes_m[at]][:_MOST_STARTS]
    chains = [np.array(_followed(course_m, passes_m, at, start_m)) for at, start_m in starts]
    if not chains:
        return np.zeros(1), np.zeros(1)
    # Of laps that are all complete, the last: a ride on a course usually ends at its finish.
    best = max(chains, key=lambda chain: (round(20 * len(chain) / len(places)), chain[-1, 1], len(chain)))
    return best[:, 0], best[:, 1]


def _passes_m(ridden: RideRoad, course: Course, places: Ints) -> list[Floats]:
    """For each place, the ride's distance each time that it came by in the same direction."""
    road = course.route.road
    plane = Plane(road.lat_deg[0], road.lon_deg[0])
    ride_points = np.transpose(plane.project(ridden.lat_deg, ridden.lon_deg))
    course_points = np.transpose(plane.project(road.lat_deg, road.lon_deg))
    ride_steps, course_steps = np.gradient(ride_points, axis=0), np.gradient(course_points, axis=0)
    passes_m = []
    for place, found in zip(
        places, KDTree(ride_points).query_ball_point(course_points[places], _NEAR_M), strict=True
    ):
        near = np.sort(np.array(found, dtype=int))
        near = near[ride_steps[near] @ course_steps[place] > 0]
        off_m = np.hypot(*(ride_points[near] - course_points[place]).T)
        visits = np.split(np.arange(len(near)), np.flatnonzero(np.diff(near) > 1) + 1) if near.size else []
        passes_m.append(ridden.distance_m[[near[visit[np.argmin(off_m[visit])]] for visit in visits]])
    return passes_m


def _followed(
    course_m: Floats, passes_m: list[Floats], first: int, start_m: float
) -> list[tuple[float, float]]:
    chain = [(course_m[first], start_m)]
    for at_m, passes in zip(course_m[first + 1 :], passes_m[first + 1 :], strict=True):
        last_m, ride_m = chain[-1]
        misses = [(abs(each - ride_m - at_m + last_m), each) for each in passes.tolist() if each > ride_m]
        if misses and min(misses)[0] < _ASTRAY_M:
            chain.append((at_m, min(misses)[1]))
    return chain
