"""Events that are observed rather than decided: moves that stick, catches, riders who crack, time checks.

The commentary remembers where it has said that each rider is, and tells every change. So nobody is caught who
was not first away.
"""

import math
from collections.abc import Iterator, Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from peloton.course.course import Course
from peloton.engine.enums import EventKind, Reason, Task
from peloton.race.output.event import SMALL_BUNCH, Cast, Event, Zone
from peloton.race.output.looks import Look
from peloton.race.output.pace_watch import PaceWatch

# With over so far to go, a gap of so much is told. None is in the sprint.
_APART_S = ((60_000.0, 25.0), (20_000.0, 20.0), (3000.0, 12.0), (600.0, 5.0), (-math.inf, math.inf))
_TOGETHER_S = 3.0  # those who were apart stay so down to this
_BREAK_S = 30.0
_SPLIT_SIZE, _PAIR = 15, 2
_SLOW_LOOK_S = 60.0  # between looks at what changes slowly
_GRUPPETTO_SIZE, _GRUPPETTO_S = 25, 180.0
_EARLY_CHECKS_M, _LATE_CHECKS_M, _LAST_CHECKS_M, _LAST_KM_M = 30_000.0, 10_000.0, 5000.0, 1000.0
_LONG_CLIMB_M, _ON_A_CLIMB_M, _JUST_GIVEN_M = 4000.0, 4000.0, 1500.0
_ROUTINE_S = 480.0
_VIRTUAL_LEAD_S, _VIRTUAL_PAUSE_S = 10.0, 300.0  # so that the lead does not change hands at every check


def _climb_checks_m(course: Course) -> Iterator[float]:
    """The foot of each long climb, and marks that are counted back from its top."""
    for climb in (climb for climb in course.climbs if climb.end_m - climb.start_m >= _LONG_CLIMB_M):
        yield climb.start_m
        yield from np.arange(climb.end_m, climb.start_m, -_ON_A_CLIMB_M)[:0:-1].tolist()


class Commentary:
    """Follows a road race look by look."""

    def __init__(self, cast: Cast) -> None:
        self._cast, scenario = cast, cast.scenario
        self.lead: set[int] = set()  # as last told
        self._away: set[int] = set()  # the lead, and all between it and the bunch
        self._lost: set[int] = set()  # captains who are behind the bunch
        self._bunch: list[int] = []
        self._split: set[int] = set()
        self._settled: bool | None = None
        self._board_m = math.inf if scenario.situation else scenario.course.distance_m - _LATE_CHECKS_M
        self._on_climbs_m = [at_m for at_m in _climb_checks_m(scenario.course) if at_m > scenario.from_m]
        self._gruppetto, self._last_km, self._checked_s = False, False, math.inf
        self._virtual, self._virtual_s, self._deficit_s = (
            cast.race_leader,
            -math.inf,
            np.array(cast.deficit_s),
        )
        self._pace, self._slow_look_s = PaceWatch(cast), -math.inf

    def placed(self, event: Event) -> Event:
        """Give one of the engine's events with the place in the race where it happened."""
        rider = event.riders[0]
        zone = Zone.BUNCH if rider in self._bunch or not self._bunch else Zone.BEHIND
        zone = Zone.LEAD if rider in self.lead else Zone.CHASE if rider in self._away else zone
        return replace(event, zone=zone, bunch=len(self._bunch) or len(self._cast.team))

    def follow(self, look: Look) -> Iterator[Event]:
        """Tell what has changed since the last look."""
        apart_s = next(gap_s for to_go_m, gap_s in _APART_S if look.to_go_m > to_go_m)
        look.bunch = self._front_half(look)
        leading, ahead = self._count_those_in_front(look, apart_s)
        lead, away = look.riders[:leading], look.riders[:ahead]
        was, self._bunch = self._bunch, look.riders[ahead : self._end_of_the_bunch(look, apart_s)]
        # The name has passed to a group that was away, or behind: nobody has moved.
        renamed = self._bunch[:1] != was[:1] and 2 * len({*self._bunch} - {*was}) > len(self._bunch)
        break_goes = look.settled and self._settled is False and look.behind_s[look.bunch] > _BREAK_S
        if break_goes and away:
            yield self._event(look, EventKind.BREAK, away, gap_s=look.behind_s[look.bunch], count=leading)
            self._board_m = min(self._board_m, look.to_go_m - _LATE_CHECKS_M)
            self._pace.start_afresh()
        elif was and ({*lead} != self.lead or {*away} != self._away):
            yield from self._moves(look, lead, away, renamed)
        self.lead, self._away, self._settled = {*lead}, {*away}, look.settled
        yield from self._losses(look, was, renamed)
        yield from self._time_check(look, lead, away)
        if look.time_s - self._slow_look_s >= _SLOW_LOOK_S:
            self._slow_look_s = look.time_s
            yield from self._pace.follow(look, self._bunch, self._away)
            yield from self._virtual_leader(look)
            yield from self._find_gruppetto(look)

    def _event(self, look: Look, kind: EventKind, riders: Sequence[int], **details: Any) -> Event:
        reason = Reason.TO_WIN if look.settled else Reason.TO_MAKE_THE_BREAK
        return look.event(kind, riders, bunch=len(self._bunch), reason=reason, **details)

    def _front_half(self, look: Look) -> int:
        """When the bunch splits with the favourites behind, a large front half keeps the name."""
        rear = look.group(look.bunch)
        for number in range(look.bunch if self._bunch else 0):
            front = look.group(number)
            if len(front) >= _SPLIT_SIZE and self._away.isdisjoint(front[len(front) // 2 :]):
                told = look.middle(look.bunch) not in self._bunch and not self._cast.favourites.isdisjoint(
                    front
                )
                if told or len(front) >= max(2 * _SPLIT_SIZE, len(rear) / 2):
                    return number
        return look.bunch

    def _count_those_in_front(self, look: Look, apart_s: float) -> tuple[int, int]:
        """How many lead, and how many are ahead of the bunch. A gap once told lasts until it is shut."""
        first = look.bunch
        while first > 0:
            told = not self._bunch or not self._away.isdisjoint(look.group(first - 1))
            if look.behind_s[look.bunch] - look.behind_s[first - 1] >= (_TOGETHER_S if told else apart_s):
                break
            first -= 1
        if self._last_km and not first and look.riders[0] in self.lead:  # not caught until he is passed
            holding = next((at for at, rider in enumerate(look.riders) if rider not in self.lead), 0)
            return holding, holding
        chase = min(first, 1)
        while chase < first:
            told = not self._bunch or (look.riders[0] in self.lead) != (look.middle(chase) in self.lead)
            if look.open_road_s(0, chase) >= (_TOGETHER_S if told else apart_s):
                break
            chase += 1
        return look.firsts[chase], look.firsts[first]

    def _end_of_the_bunch(self, look: Look, apart_s: float) -> int:
        end = look.bunch + 1
        while end < len(look.behind_s):
            told = look.middle(end) not in self._bunch
            if look.open_road_s(look.bunch, end) >= (_TOGETHER_S if told else apart_s):
                break
            end += 1
        return look.firsts[end]

    def _moves(self, look: Look, lead: list[int], away: list[int], renamed: bool) -> Iterator[Event]:
        """Tell how the riders in front of the bunch have changed."""
        chasers, bunch_s = away[len(lead) :], look.behind_s[look.bunch]
        caught = [rider for rider in look.riders[len(away) :] if rider in self._away]
        if caught and not (renamed and 2 * len(caught) > len(self._bunch)):
            zone = Zone.CHASE if self.lead.isdisjoint(caught) else Zone.LEAD
            yield self._event(look, EventKind.CATCH, caught, count=len(away), zone=zone)
        stayed = [rider for rider in lead if rider in self.lead]
        joined = [rider for rider in lead if rider not in self.lead]
        left = [rider for rider in chasers if rider in self.lead]
        lead_s = look.behind_s[look.number_at(len(lead))]
        if joined and not stayed and not left and self._away.isdisjoint(joined):
            yield self._event(look, EventKind.CLEAR, joined, gap_s=lead_s)
        elif joined:
            yield self._event(look, EventKind.JOIN, joined, others=stayed, zone=Zone.CHASE)
        if stayed and len(left) >= len(lead):
            yield self._event(look, EventKind.CLEAR, lead, others=left, gap_s=lead_s, zone=Zone.LEAD)
        elif left:
            yield self._event(look, EventKind.DROP, left, count=len(lead), zone=Zone.LEAD)
        if gone := [rider for rider in chasers if rider not in self._away]:
            gap_s, ahead = bunch_s - look.gap_of(gone[0]), away.index(gone[0])
            yield self._event(look, EventKind.CLEAR, gone, gap_s=gap_s, count=ahead)

    def _losses(self, look: Look, was: list[int], renamed: bool) -> Iterator[Event]:
        """Tell of splits, and of the captains who lose the bunch or come back to it."""
        behind = look.riders[len(self._away) + len(self._bunch) :]
        lost_before, self._lost = self._lost, {*self._cast.captains.intersection(behind)}
        if renamed or not was:
            self._split = set()
            return
        cracked, back = self._lost - lost_before, lost_before - self._lost
        if len(was) - len(self._bunch) >= _SPLIT_SIZE and len(split := {*was} & {*behind}) >= _SPLIT_SIZE:
            self._split, riders = split, [rider for rider in behind if rider in split]
            yield self._event(look, EventKind.SPLIT, riders, gap_s=look.gap_of(riders[0]))
        elif cracked and (riders := [rider for rider in behind if rider in cracked and rider in was]):
            left = self._bunch if len(self._bunch) <= _PAIR else []
            yield self._event(look, EventKind.CRACK, riders, others=left)
        if len(self._bunch) > len(was) and 2 * len(self._split.difference(behind)) > len(self._split):
            back, self._split = back | self._split, set()
        if back and (riders := [rider for rider in self._bunch if rider in back]):
            yield self._event(look, EventKind.RETURN, riders, zone=Zone.BEHIND)

    def _time_check(self, look: Look, lead: list[int], away: list[int]) -> Iterator[Event]:
        """Give the gap at the start, every 30 km, then every 10 km, at 5 km and under the flamme rouge.

        On a long climb, where kilometres are slow, it is also given at the foot and on the way up. Between
        all those it is given as a routine, every few minutes.
        """
        last_km, head_m = look.to_go_m < _LAST_KM_M, self._cast.scenario.course.distance_m - look.to_go_m
        climbing = bool(self._on_climbs_m) and head_m >= self._on_climbs_m[0]
        due = last_km or climbing or (look.to_go_m < self._board_m and look.settled)
        self._checked_s = min(self._checked_s, look.time_s)
        if self._last_km or not (due or look.time_s - self._checked_s >= _ROUTINE_S):
            return
        self._checked_s = look.time_s
        if due:
            steps_m = (_EARLY_CHECKS_M, _LATE_CHECKS_M, _LAST_CHECKS_M)
            every_m = next((step_m for step_m in steps_m if look.to_go_m > step_m), _LAST_KM_M)
            self._board_m, self._last_km = (
                every_m * (look.to_go_m // every_m) * (every_m > _LAST_KM_M),
                last_km,
            )
            self._on_climbs_m = [at_m for at_m in self._on_climbs_m if at_m > head_m + _JUST_GIVEN_M]
        kind = EventKind.LAST_KM if last_km else EventKind.GAP
        if lead:
            chasers = self._chasers(look, away[len(lead) :])
            gap_s, chase_s = look.behind_s[look.bunch], round(look.gap_of(chasers[0])) if chasers else 0
            details = {"others": chasers, "gap_s": gap_s, "count": chase_s, "zone": Zone.LEAD}
            yield self._event(look, kind, sorted(lead), routine=not due, **details)
        else:
            gap_s = look.behind_s[look.number_at(min(len(self._bunch), len(look.riders) - 1))]
            news = last_km or climbing or (due and len(self._bunch) < min(SMALL_BUNCH, len(look.riders) / 2))
            yield self._event(look, kind, self._bunch, gap_s=gap_s, routine=not news)

    def _chasers(self, look: Look, between: list[int]) -> list[int]:
        """The chasing group that matters: late on, one in reach of the lead; or else a favourite's."""
        first = next((rider for rider in between if rider in self._cast.favourites), None)
        late = look.to_go_m < _EARLY_CHECKS_M
        if between and late and 2 * look.gap_of(between[0]) < look.behind_s[look.bunch]:
            first = between[0]
        return [] if first is None else look.group(look.number_at(look.riders.index(first)))

    def _virtual_leader(self, look: Look) -> Iterator[Event]:
        """Tell who would lead overall if the race ended now, when that is somebody new."""
        if self._virtual is None or look.time_s - self._virtual_s < _VIRTUAL_PAUSE_S:
            return
        riders, behind_s = look.rows["rider"], look.rows["behind_s"].copy()
        behind_s[len(self._away) : len(self._away) + len(self._bunch)] = look.behind_s[look.bunch]
        overall_s = self._deficit_s[riders] + behind_s
        best, held_s = int(riders[overall_s.argmin()]), overall_s[riders == self._virtual].min(initial=np.inf)
        if held_s - overall_s.min() >= _VIRTUAL_LEAD_S:
            self._virtual, self._virtual_s = best, look.time_s
            yield self.placed(
                self._event(look, EventKind.VIRTUAL_LEADER, [best], gap_s=self._deficit_s[best])
            )

    def _find_gruppetto(self, look: Look) -> Iterator[Event]:
        for number in range(look.bunch + 1, 0 if self._gruppetto else len(look.behind_s)):
            first, gap_s = look.firsts[number], look.behind_s[number]
            large = look.firsts[number + 1] - first >= _GRUPPETTO_SIZE
            far = gap_s - look.behind_s[look.bunch] > _GRUPPETTO_S
            if large and far and look.rows["task"][first] == Task.GRUPPETTO:
                self._gruppetto = True
                yield self._event(
                    look, EventKind.GRUPPETTO, look.group(number), gap_s=gap_s, zone=Zone.BEHIND
                )
                return
