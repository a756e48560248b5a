"""Places on a course, named as a road book names them."""

from dataclasses import dataclass
from itertools import pairwise

from peloton.course.climbs import Climb
from peloton.course.course import Course

_BOARDS_KM = (1, 3, 5, 10, 20, 30, 50, 75, 100, 150, 200)  # to go
_SPACINGS_KM = (0.5, 1, 2, 5, 10, 20, 50, 100)
_MOST_SPACED = 22
_RUN_UP_M = 300.0  # a move this near a climb is a move on it
_LAST_CLIMBS, _MOST_LAUNCHES = 4, 12
_BEFORE_TOP_KM, _LAUNCH_TO_GO_KM = (0.5, 2, 5), (20, 10, 5, 3, 2, 1)
_APART_M, _AT_M = 450.0, 100.0


@dataclass(frozen=True)
class Place:
    """A named spot on a course."""

    distance_m: float
    name: str


@dataclass(frozen=True)
class Stretch:
    """A named length of a course."""

    start_m: float
    end_m: float
    name: str


def climb_name(climb: Climb) -> str:
    """Give a climb's name, or name it after its summit's kilometre."""
    return climb.name or f"climb to km {climb.end_m / 1000:.1f}"


def checkpoints(course: Course, from_m: float) -> list[Place]:
    """List the lines of a timetable past `from_m`: round kilometres, summits, sprints, feeds, the finish."""
    named = [Place(climb.end_m, f"{climb_name(climb)} (cat. {climb.category})") for climb in course.climbs]
    named += [Place(mark.distance_m, _titled("Sprint", mark.name)) for mark in course.sprints]
    named += [Place(mark.distance_m, _titled("Feed", mark.name)) for mark in course.feeds]
    named = [place for place in named if place.distance_m < course.distance_m - _RUN_UP_M]
    named.append(Place(course.distance_m, "Finish"))
    length_m = course.distance_m - from_m
    spacing_m = 1000 * next(km for km in _SPACINGS_KM if length_m <= _MOST_SPACED * 1000 * km)
    spaced = (Place(spacing_m * step, "") for step in range(1, int(course.distance_m / spacing_m) + 1))
    apart = [one for one in spaced if min(abs(one.distance_m - p.distance_m) for p in named) > spacing_m / 5]
    return sorted((place for place in named + apart if place.distance_m > from_m), key=lambda p: p.distance_m)


def _titled(kind: str, name: str) -> str:
    return name if name.lower().startswith(kind.lower()) else f"{kind} {name}".strip()


def stretches(course: Course) -> list[Stretch]:
    """Cut the whole course into its climbs, and the road between them at the boards of km to go."""
    found, reached_m = [], 0.0
    for climb in course.climbs:
        foot_m = max(climb.start_m - _RUN_UP_M, reached_m)
        found += _between(course, reached_m, foot_m)
        reached_m = min(climb.end_m + _RUN_UP_M, course.distance_m)
        found.append(Stretch(foot_m, reached_m, climb_name(climb)))
    return found + _between(course, reached_m, course.distance_m)


def _between(course: Course, start_m: float, end_m: float) -> list[Stretch]:
    boards_m = (course.distance_m - 1000 * km for km in reversed(_BOARDS_KM))
    cuts_m = [start_m, *(m for m in boards_m if start_m + 1000 <= m <= end_m - 1000), end_m]
    return [Stretch(*ends_m, _to_go(course, *ends_m)) for ends_m in pairwise(cuts_m) if ends_m[0] < ends_m[1]]


def _to_go(course: Course, start_m: float, end_m: float) -> str:
    if start_m == 0 and end_m < course.distance_m:
        return f"the first {round(end_m / 1000, 1):g} km"
    far_km, near_km = (round((course.distance_m - at_m) / 1000, 1) for at_m in (start_m, end_m))
    return f"{far_km:g} to {near_km:g} km to go" if near_km else f"the last {far_km:g} km"


def launch_places(course: Course, from_m: float) -> list[Place]:
    """List where attacks are usually made: the last climbs and rough sectors, and the last kilometres."""
    end_m, spots_m = course.distance_m, list[float]()
    for climb in course.climbs[-_LAST_CLIMBS:]:
        spots_m += [
            climb.start_m,
            *(m for km in _BEFORE_TOP_KM if (m := climb.end_m - 1000 * km) > climb.start_m),
        ]
    spots_m += [start_m for start_m, _, _ in course.route.road.rough_sectors()][-_LAST_CLIMBS:]
    spots_m += [end_m - 1000 * km for km in _LAUNCH_TO_GO_KM]
    kept_m: list[float] = []
    for spot_m in spots_m:
        if from_m <= spot_m < end_m - _RUN_UP_M and all(abs(spot_m - m) >= _APART_M for m in kept_m):
            kept_m.append(spot_m)
    kept_m = sorted(kept_m)[-_MOST_LAUNCHES:] or [(from_m + end_m) / 2]
    return [Place(at_m := round(spot_m, -2), name_of_place(course, at_m)) for spot_m in kept_m]


def name_of_place(course: Course, distance_m: float) -> str:
    """Describe a spot by its climb, its surface or the distance to go."""
    for climb in course.climbs:
        if abs(distance_m - climb.start_m) <= _AT_M:
            return f"{climb_name(climb)}, at the foot"
        if climb.start_m < distance_m < climb.end_m:
            return f"{climb_name(climb)}, {(climb.end_m - distance_m) / 1000:.1f} km from the top"
    for start_m, end_m, surface in course.route.road.rough_sectors():
        if start_m - _AT_M <= distance_m < end_m:
            return f"on the {surface.word}"
    return f"{round((course.distance_m - distance_m) / 1000, 1):g} km to go"
