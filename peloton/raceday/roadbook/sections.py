"""The roads of a course as the police close them: each once, from junction to junction."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from itertools import groupby, pairwise

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, joined_runs, runs
from peloton.base.geometry import apart_m
from peloton.course.course import Mark
from peloton.course.road import STEP_M
from peloton.maps.directions import road_number
from peloton.raceday.fixed_closures import FixedClosure
from peloton.raceday.roadbook.junctions import ROUNDABOUT, Junction
from peloton.raceday.roadbook.repeats import OFF_THE_MAP, Samples

UNNAMED = "Unnamed road"

_LEAST_M, _LEAST_NAMELESS_M = 150.0, 500.0  # a shorter street is listed with the road before it
_LONGEST_M = 6000.0  # a longer road is cut at a side street, so that its hours stay short
_LEAST_PART_M = 1000.0
_JUNCTION_M = 60.0  # a section ends at a junction if there is one so near
_LONGEST_GAP_M = 30.0  # within one pass, where it touches another road
_ON_THE_LINE_M = 25.0


@dataclass(frozen=True)
class Section:
    """A length of road that the race first rides from `start` to `end`, in words.

    `streets` are the other names along it, `passes_m` the stretches of the course that lie on it, and `fixed`
    the numbers of the fixed closures that cover it.
    """

    road: str
    streets: tuple[str, ...]
    start: str
    end: str
    passes_m: tuple[tuple[float, float], ...]
    fixed: frozenset[int]


def find_sections(
    samples: Samples, junctions: Sequence[Junction], places: Sequence[Mark], fixed: Sequence[FixedClosure]
) -> list[Section]:
    """Cut a course into sections, in the order in which the race first comes to them.

    Off the map there are no junctions, so there they run from one of `places` to the next.
    """
    at_m, last = samples.distance_m, len(samples.distance_m) - 1
    covered = [_covered(samples, closure) for closure in fixed]
    cuts = _Cuts(samples, junctions, places, covered)
    words, sections = _Words(samples, junctions, places), []
    for start, stop in (part for run in runs(samples.fresh) for part in pairwise(cuts.within(*run))):
        on_it = joined_runs(runs((samples.first >= start) & (samples.first < stop)), _LONGEST_GAP_M / STEP_M)
        passes = [run for run in on_it if run[0] <= start < run[1]]
        passes += [run for run in on_it if run != passes[0] and (run[1] - run[0]) * STEP_M > _JUNCTION_M]
        road, streets = words.names(start, stop)
        ends = words.end(start, road, -1), words.end(min(stop, last), road, 1)
        passes_m = tuple((float(at_m[low]), float(at_m[min(high, last)])) for low, high in passes)
        shut = frozenset(
            number
            for number, flags in enumerate(covered)
            if flags[start:stop].sum() > min(_JUNCTION_M / STEP_M, flags.sum() / 2)
        )
        sections.append(Section(road, streets, *ends, passes_m, shut))
    return sections


def kilometre(at_m: float) -> str:
    """`km 12.3`, or in the neutral section `km −1.2`."""
    return f"km {at_m / 1000:z.1f}".replace("-", "−")


def _covered(samples: Samples, closure: FixedClosure) -> NDArray[np.bool_]:
    """Which samples of a first pass a fixed closure covers."""
    on_it = np.zeros(len(samples.distance_m), bool)
    if closure.stretch_m:
        on_it = (samples.distance_m >= closure.stretch_m[0]) & (samples.distance_m <= closure.stretch_m[1])
    else:
        for road, from_m, to_m in closure.road.spans:
            on_it |= (samples.road == road) & (samples.along_m >= from_m) & (samples.along_m <= to_m)
    covered = np.zeros_like(on_it)
    for start, stop in joined_runs(runs(np.bincount(samples.first, on_it) > 0), _LONGEST_GAP_M / STEP_M):
        covered[start:stop] = True
    return covered


class _Cuts:
    """Where one section should give way to the next."""

    def __init__(
        self,
        samples: Samples,
        junctions: Sequence[Junction],
        places: Sequence[Mark],
        covered: list[NDArray[np.bool_]],
    ) -> None:
        at_m = samples.distance_m
        self._junctions = np.searchsorted(at_m, [one.distance_m for one in junctions])
        self._streets = self._junctions[[any(road.public for road in one.side_roads) for one in junctions]]
        marks = np.searchsorted(at_m, [place.distance_m for place in places]).clip(max=len(at_m) - 1)
        again = joined_runs(
            runs(np.bincount(samples.first, minlength=len(at_m)) > 1), _LEAST_NAMELESS_M / STEP_M
        )
        others = [*_new_roads(samples), *marks[samples.road[marks] == OFF_THE_MAP].tolist()]
        self._fixed = [
            cut for flags in covered for run in runs(flags) for cut in self._widened(*run, _JUNCTION_M)
        ]
        self._wanted = [  # the first wins where two lie close together
            *(cut for run in again for cut in self._widened(*run, _LEAST_PART_M)),
            *map(self._at_a_junction, others),
        ]

    def within(self, start: int, stop: int) -> list[int]:
        """The cuts in a run of samples, with its ends."""
        cuts = [start, stop]
        for wanted, least_m in ((self._fixed, _JUNCTION_M), (self._wanted, _LEAST_M)):
            for cut in wanted:
                if start < cut < stop and min(abs(cut - other) for other in cuts) * STEP_M > least_m:
                    cuts.append(cut)
        for low, high in pairwise(sorted(cuts)):
            room_m = np.minimum(self._streets - low, high - self._streets) * STEP_M
            streets = self._streets[room_m > _LEAST_PART_M]
            parts = int(np.ceil((high - low) * STEP_M / _LONGEST_M))
            for even in np.linspace(low, high, parts + 1)[1:-1] if len(streets) else ():
                cuts.append(int(streets[np.abs(streets - even).argmin()]))
        return sorted(set(cuts))

    def _widened(self, start: int, stop: int, most_m: float) -> tuple[int, int]:
        """A run of samples out to the next junction at each end, if that is so near."""
        reach, junctions = most_m / STEP_M, self._junctions
        before = junctions[(junctions <= start + 2) & (junctions >= start - reach)]
        after = junctions[(junctions >= stop - 2) & (junctions <= stop + reach)]
        return int(max(before, default=start)), int(min(after, default=stop))

    def _at_a_junction(self, cut: int) -> int:
        off_m: Floats = np.abs(self._junctions - cut) * STEP_M
        return int(self._junctions[off_m.argmin()]) if off_m.min(initial=np.inf) <= _JUNCTION_M else cut


def _new_roads(samples: Samples) -> list[int]:
    """The samples at which another road begins. A roundabout, a square or a bridge is none."""
    starts, start, last = [], 0, samples.number[0]
    for number, run in groupby(samples.number):
        count = len(list(run))
        if number != last and count * STEP_M >= (_LEAST_NAMELESS_M if number == "" else _LEAST_M):
            starts.append(start)
            last = number
        start += count
    return starts


@dataclass(frozen=True)
class _Words:
    """Names sections and their ends."""

    samples: Samples
    junctions: Sequence[Junction]
    places: Sequence[Mark]

    def names(self, start: int, stop: int) -> tuple[str, tuple[str, ...]]:
        """The main name of a stretch, and the others. A numbered road of several names goes by its number."""
        numbers, names = (Counter(column[start:stop]) for column in (self.samples.number, self.samples.name))
        if (main := numbers.most_common(1)[0][0]) is None:
            return "Not on the map" if self.samples.network else "The course", ()
        own = [name for name, _ in names.most_common() if name and road_number(name) == main]
        road = own[0].rpartition("(")[2].removesuffix(")") if len(own) > 1 else own[0] if own else UNNAMED
        streets = (
            name.rpartition(" (")[0] or name
            for name, count in names.items()
            if name and name != road and count * STEP_M > _JUNCTION_M
        )
        return road, tuple({road_number(one): one for one in streets if road_number(one) != main}.values())

    def end(self, sample: int, own: str, outward: int) -> str:
        """A line of the race, or the street that is met there, or else a landmark or the kilometre."""
        road, at_m = self.samples.course.whole_road, float(self.samples.distance_m[sample])
        lines = {"start": road.distance_m[0], "finish": road.distance_m[-1]}
        here = [
            name
            for name, line_m in lines.items()
            if line_m == at_m or apart_m(*road.position(line_m), *road.position(at_m)) < _ON_THE_LINE_M
        ]
        if here:
            return f"{' and '.join(here)} line".capitalize()
        near = [one for one in self.junctions if abs(one.distance_m - at_m) <= _JUNCTION_M]
        beyond = str(
            self.samples.name.take(sample + outward * round(_JUNCTION_M / STEP_M), mode="clip") or ""
        )
        sides = sorted(
            (side for one in near for side in one.side_roads if side.public), key=lambda side: not side.main
        )
        met = (
            name
            for name in (beyond, *(side.name for side in sides))
            if name and road_number(name) != road_number(own)
        )
        named = (place.name for place in self.places if abs(place.distance_m - at_m) <= _JUNCTION_M)
        name = next(filter(None, (*sorted(met, key=ROUNDABOUT.__eq__), *named)), "")
        if name == ROUNDABOUT or (near and not name):
            return f"{'Roundabout' if name else 'Junction'} at {kilometre(at_m)}"
        return name or kilometre(at_m).capitalize()
