"""The engine's sightings, cut into the moments at which the commentary looks at the race."""

import bisect
import math
from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.engine.enums import EventKind
from peloton.race.output.event import Event

_EVERY_S, _IN_THE_FINALE_S, _FINALE_M = 20.0, 3.0, 3000.0
_A_RIDER_S = 0.1  # that each rider adds to the time that his group takes to pass


@dataclass(slots=True)
class Look:
    """The race at one moment. `riders` are in race order, and so are their sightings, `rows`.

    `firsts` has the place at which each group begins, and then the number of riders. `behind_s` has each
    group's gap to the head of the race, and `bunch` is the number of the group that has that name.
    """

    time_s: float
    to_go_m: float
    settled: bool  # the fight for the break is over
    rows: NDArray[np.void]
    riders: list[int]
    firsts: list[int]
    behind_s: list[float]
    bunch: int

    def group(self, number: int) -> list[int]:
        return self.riders[self.firsts[number] : self.firsts[number + 1]]

    def middle(self, number: int) -> int:
        """Give a rider who stands for his group: those at its ends may only just have joined it."""
        return self.riders[(self.firsts[number] + self.firsts[number + 1]) // 2]

    def number_at(self, place: int) -> int:
        """Find the group that holds a place."""
        return bisect.bisect_right(self.firsts, place) - 1

    def gap_of(self, rider: int) -> float:
        """Give a rider's gap to the head of the race."""
        return self.behind_s[self.number_at(self.riders.index(rider))]

    def event(self, kind: EventKind, riders: Sequence[int], **details: Any) -> Event:
        """Make an event of this moment, at the spot of its first rider."""
        distance_m = max(float(self.rows["distance_m"][self.riders.index(riders[0])]), 0.0)
        return Event(self.time_s, distance_m, kind, riders, **details)

    def open_road_s(self, ahead: int, behind: int) -> float:
        """Estimate the gap from the last rider of one group to the first of another."""
        between = self.firsts[behind] - self.firsts[ahead]
        return self.behind_s[behind] - self.behind_s[ahead] - _A_RIDER_S * between


def looks_at(sightings: Iterable[NDArray[np.void]], distance_m: float, until_s: float) -> Iterator[Look]:
    """Give a look every so often until `until_s`. Each table of sightings holds whole moments."""
    next_s = -math.inf
    for rows in filter(len, sightings):
        time_s, group = rows["time_s"], rows["group"]
        new_moment = np.append(True, time_s[1:] != time_s[:-1])
        firsts = np.flatnonzero(new_moment | np.append(True, group[1:] != group[:-1]))
        moments, firsts_and_end = np.flatnonzero(new_moment[firsts]), [*firsts.tolist(), len(rows)]
        behind_s, is_bunch = (rows[name][firsts].tolist() for name in ("behind_s", "in_the_bunch"))
        heads = (rows[name][firsts[moments]].tolist() for name in ("time_s", "distance_m", "settled"))
        riders = rows["rider"]
        for (first, end), now_s, head_m, settled in zip(
            pairwise([*moments.tolist(), len(firsts)]), *heads, strict=True
        ):
            if now_s >= until_s:
                return
            if now_s < next_s or True not in is_bunch[first:end]:
                continue
            next_s = now_s + (_IN_THE_FINALE_S if distance_m - head_m < _FINALE_M else _EVERY_S)
            places = slice(firsts_and_end[first], firsts_and_end[end])
            yield Look(
                now_s,
                distance_m - head_m,
                settled,
                rows[places],
                riders[places].tolist(),
                [place - places.start for place in firsts_and_end[first : end + 1]],
                behind_s[first:end],
                is_bunch.index(True, first) - first,
            )
