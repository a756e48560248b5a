"""A recorded ride as a ghost: how far along a course it was, at each moment."""

from dataclasses import dataclass

import numpy as np

from peloton.base.arrays import Floats
from peloton.course.course import Course
from peloton.ride.matching import match_ride
from peloton.ride.ride import Ride

_WORTH_A_NOTE_M = 600.0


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
    seconds, match = ride.seconds, match_ride(ride, course)
    course_m, ride_m = match.course_m, match.ride_m
    notes = [] if match.by_positions else ["the ghost goes by its distance alone, for want of positions"]
    inside = (
        np.append(True, seconds.moving) & (seconds.distance_m > ride_m[0]) & (seconds.distance_m < ride_m[-1])
    )
    at_m = np.concatenate([ride_m[:1], seconds.distance_m[inside], ride_m[-1:]])
    time_s, distance_m = (
        np.interp(at_m, seconds.distance_m, seconds.moving_s),
        match.on_course_m(at_m),
    )
    time_s -= time_s[0] - course_m[0] * np.ptp(time_s) / np.ptp(course_m)
    if course_m[0] > 0:
        time_s, distance_m = np.append(0.0, time_s), np.append(0.0, distance_m)
    if course_m[0] > _WORTH_A_NOTE_M:
        notes.append(
            f"the ride joins the course at km {course_m[0] / 1000:.1f}; until then its pace is a guess"
        )
    if course_m[-1] < course.distance_m - _WORTH_A_NOTE_M:
        notes.append(f"the ride leaves the course at km {course_m[-1] / 1000:.1f}, and the ghost stops there")
    rising = np.append(True, (np.diff(time_s) > 0) & (np.diff(distance_m) > 0))
    return Ghost(ride.name, time_s[rising], distance_m[rising], tuple(notes))
