"""When a plan reaches each lap, summit, aid station, stop and cut-off."""

from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field
from typing import NamedTuple

import numpy as np

from peloton.base.errors import InputError, require_range
from peloton.course.course import Course
from peloton.ride.model.outing import Outing
from peloton.ride.model.solo import Run
from peloton.ride.pacing.laps import lap_ends_m
from peloton.ride.pacing.spread import Spread

_MOST_MARKS = 200
_LONGEST_STOP_S = 43_200.0
_PAST_THE_LINE_FRAC = 0.01  # a track may be so much shorter than the organiser says
_SAME_PLACE_M = 50.0


@dataclass(frozen=True, kw_only=True)
class Itinerary:
    """What is arranged along the road, by distance: stops, cut-offs on the race clock, and aid stations."""

    stops_s: Mapping[float, float] = field(default_factory=dict)
    cut_offs_s: Mapping[float, float] = field(default_factory=dict)
    aid_m: Sequence[float] = ()

    def require_on(self, course: Course) -> None:
        """Refuse what is not on this course."""
        for what, places_m in (
            ("stop", self.stops_s),
            ("cut-off", self.cut_offs_s),
            ("aid station", self.aid_m),
        ):
            if len(places_m) > _MOST_MARKS:
                raise InputError(f"a plan takes up to {_MOST_MARKS} {what}s")
            last_m = course.distance_m * (1 + _PAST_THE_LINE_FRAC * (what == "cut-off"))
            if astray_m := [place_m for place_m in places_m if not 0 < place_m <= last_m]:
                raise InputError(
                    f"the {what} at km {astray_m[0] / 1000:g} is not on {course.name}, "
                    f"which is {course.distance_m / 1000:.1f} km long"
                )
        for stop_s in self.stops_s.values():
            require_range("a stop", stop_s, 1, _LONGEST_STOP_S, "s")
        for cut_off_s in self.cut_offs_s.values():
            require_range("a cut-off", cut_off_s, 1, 1_000_000, "s after the start")


@dataclass(frozen=True)
class Split:
    """A place to check the clock.

    Attributes:
        kind: "lap", "climb", "aid", "stop", "cut-off" or "finish".
        name: What it is called on the card.
        distance_m: Where it is: the end of a lap, or the top of a climb.
        time_s: When the plan gets there.
        time_low_s, time_high_s: The times between which that falls on nine days in ten.
        takes_s, power_w: For a lap or a climb, its time and its mean power.
        stop_s: How long the rider stands there.
        cut_off_s: When it closes, on the race clock.
    """

    kind: str
    name: str
    distance_m: float
    time_s: float
    time_low_s: float
    time_high_s: float
    takes_s: float | None = None
    power_w: float | None = None
    stop_s: float | None = None
    cut_off_s: float | None = None


class _Mark(NamedTuple):
    distance_m: float
    kind: str
    name: str
    from_m: float | None = None
    stop_s: float | None = None
    cut_off_s: float | None = None


def splits_of(outing: Outing, run: Run, spread: Spread, itinerary: Itinerary) -> tuple[Split, ...]:
    """Time a run at each of the course's marks, in order."""
    grid, clock_s, splits = outing.course.grid, outing.clock_s(run), []
    for mark in sorted(_marks(outing.course, itinerary), key=lambda mark: round(mark.distance_m, -1)):
        at, takes_s, power_w = min(round(mark.distance_m / grid.step_m), len(run.time_s)), None, None
        if mark.from_m is not None:
            cells = slice(round(mark.from_m / grid.step_m), at)
            takes_s = float(run.time_s[cells].sum())
            power_w = float(np.average(run.power_w[cells], weights=run.time_s[cells]))
        time_s, low_s, high_s = (float(each[at]) for each in (clock_s, spread.low_s, spread.high_s))
        place = mark.kind, mark.name, mark.distance_m
        splits.append(Split(*place, time_s, low_s, high_s, takes_s, power_w, mark.stop_s, mark.cut_off_s))
    return tuple(splits)


def _marks(course: Course, itinerary: Itinerary) -> Iterator[_Mark]:
    laps_m = lap_ends_m(course)
    for number in range(1, len(laps_m)):
        yield _Mark(laps_m[number], "lap", f"Lap {number}", laps_m[number - 1])
    for number, climb in enumerate(course.climbs, 1):
        yield _Mark(climb.end_m, "climb", climb.name or f"Climb {number}", climb.start_m)
    stops_s = dict(itinerary.stops_s)
    stations = dict.fromkeys(itinerary.aid_m, "") | {feed.distance_m: feed.name for feed in course.feeds}
    for number, (aid_m, name) in enumerate(sorted(stations.items()), 1):
        here_s = sum(stops_s.pop(at_m) for at_m in list(stops_s) if abs(at_m - aid_m) < _SAME_PLACE_M)
        yield _Mark(aid_m, "aid", name or f"Aid {number}", stop_s=here_s or None)
    for stop_m, stop_s in stops_s.items():
        yield _Mark(stop_m, "stop", "Stop", stop_s=stop_s)
    last_s = None
    for number, (cut_off_m, cut_off_s) in enumerate(sorted(itinerary.cut_offs_s.items()), 1):
        if cut_off_m > course.distance_m - _SAME_PLACE_M:
            last_s = cut_off_s
        else:
            yield _Mark(cut_off_m, "cut-off", f"Cut-off {number}", cut_off_s=cut_off_s)
    yield _Mark(course.distance_m, "finish", "Finish", cut_off_s=last_s)
