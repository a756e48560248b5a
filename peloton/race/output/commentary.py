"""Events that are observed rather than decided: moves that stick, catches, riders who crack, time checks.

They are read from the engine's sightings, one look of the directors at a time.
"""

import math
from collections.abc import Iterator, Sequence
from enum import IntEnum

import numpy as np
from numpy.typing import NDArray

from peloton.engine.enums import EventKind, Reason, Task
from peloton.engine.records import Table
from peloton.engine.rider import RiderState
from peloton.race.output.headlines import Event
from peloton.race.scenario import Scenario

_APART_S = 8.0  # television counts nearer groups as one
_CAUGHT_S = 4.0  # but those who were clear stay so down to this
_LASTS_S, _LASTS_IN_FINALE_S, _FINALE_M = 25.0, 5.0, 2000.0  # a change is told once it has lasted
_SPLIT_SIZE = 15
_GRUPPETTO_SIZE, _GRUPPETTO_S = 25, 180.0
_SAME_STORY_S = 900.0
_CHASING = (Reason.TO_BRING_THE_LEADERS_BACK, Reason.TO_SET_UP_A_SPRINT, Reason.TO_DEFEND_THE_LEAD)
_CHASE_S = 30.0  # a smaller gap needs none
_AFTER_A_MISHAP_S = 150.0  # it explains a lost place
_EARLY_CHECKS_M, _LATE_CHECKS_M, _AT_THE_BOARD_M, _LAST_KM_M = 30_000.0, 10_000.0, 500.0, 1000.0


class Zone(IntEnum):
    """Where a rider is, as television puts it."""

    BUNCH = 0
    LEAD = 1
    CHASE = 2
    BEHIND = 3


class _Look:
    """The sightings of one moment, in race order, and the groups among them."""

    def __init__(self, rows: NDArray[np.void]) -> None:
        self.rows, self.riders, self.time_s = rows, rows["rider"], float(rows["time_s"][0])
        self.sizes = np.bincount(rows["group"])
        self.firsts = np.cumsum(self.sizes) - self.sizes
        self.behind_s: list[float] = rows["behind_s"][self.firsts].tolist()
        in_the_bunch = np.flatnonzero(rows["in_the_bunch"][self.firsts])
        self.bunch = int(in_the_bunch[0]) if in_the_bunch.size else -1


class Commentary:
    """Follows a race look by look, and remembers what it has told."""

    def __init__(self, scenario: Scenario, riders: Table[RiderState]) -> None:
        """`riders` is the engine's table once the race is over."""
        self._scenario, self._finish_s = scenario, riders["finish_s"]
        self._captain, self._fast_captain = riders["captain"], riders["captain"] & riders["sprinter"]
        self._told_zone = _starting_zones(scenario)
        self._zone, self._zone_since_s = self._told_zone.copy(), np.zeros(len(riders))
        self._told_reason, self._told_reason_s = Reason.TO_SAVE_HIS_LEGS, -math.inf
        self._told_gap_m = scenario.course.distance_m - scenario.from_m
        self._told: set[EventKind] = set()
        self._leading = self._bunch_size = 0

    def follow(self, sightings: NDArray[np.void]) -> Iterator[Event]:
        """Give the events of a whole race, in the order of time."""
        winner_s = np.fmin.reduce(self._finish_s)
        for rows in (
            np.split(sightings, np.flatnonzero(np.diff(sightings["time_s"])) + 1) if len(sightings) else ()
        ):
            look = _Look(rows)
            if winner_s <= look.time_s:
                yield from self._first_favourite(look, winner_s)
            elif look.bunch >= 0:
                self._find_zones(look)
                yield from self._changes(look)
                yield from self._pace(look)
                yield from self._time_check(look)
                yield from self._gruppetto(look)

    def _event(self, look: _Look, kind: EventKind, places: Sequence[int], gap_s: float, count: int) -> Event:
        self._told.add(kind)
        first, indices = look.rows[places[0]], look.riders[list(places)]
        return Event.of(self._scenario, first, kind, indices, self._captain, gap_s, count)

    def _to_go_m(self, look: _Look) -> float:
        return self._scenario.course.distance_m - float(look.rows["distance_m"][0])

    def _find_zones(self, look: _Look) -> None:
        """Note where each rider is now, and the sizes of the lead and the bunch as television has them."""
        behind_s, first, last = look.behind_s, look.bunch, look.bunch
        while first > 0:
            was_clear = self._told_zone[look.riders[look.firsts[first - 1]]] in (Zone.LEAD, Zone.CHASE)
            if behind_s[first] - behind_s[first - 1] >= (_CAUGHT_S if was_clear else _APART_S):
                break
            first -= 1
        while last + 1 < len(behind_s) and behind_s[last + 1] - behind_s[last] < _APART_S:
            last += 1
        chase = next((at for at in range(1, first) if behind_s[at] - behind_s[at - 1] >= _APART_S), first)
        self._leading, ahead = int(look.firsts[chase]), int(look.firsts[first])
        self._bunch_size = int(look.firsts[last] + look.sizes[last]) - ahead
        zones = np.full(len(look.riders), Zone.BEHIND.value)
        zones[: ahead + self._bunch_size], zones[:ahead], zones[: self._leading] = (
            Zone.BUNCH,
            Zone.CHASE,
            Zone.LEAD,
        )
        self._zone_since_s[look.riders[self._zone[look.riders] != zones]] = look.time_s
        self._zone[look.riders] = zones
        if look.rows["new_bunch"][0]:  # nobody has moved, so there is nothing to tell
            self._told_zone[look.riders] = zones

    def _changes(self, look: _Look) -> Iterator[Event]:
        """Tell of those who have been in another zone for long enough."""
        told, now = self._told_zone, self._zone
        lasts_s = _LASTS_IN_FINALE_S if self._to_go_m(look) < _FINALE_M else _LASTS_S
        holding_on = (
            EventKind.LAST_KM in self._told and told[look.riders[0]] == Zone.LEAD and not self._leading
        )
        changed = (told != now) & (look.time_s - self._zone_since_s >= lasts_s)
        for place in np.flatnonzero(changed[look.riders] & look.rows["racing"]).tolist():
            before, after = Zone(told[look.riders[place]]), Zone(now[look.riders[place]])
            if before != after and not (holding_on and (before, after) == (Zone.LEAD, Zone.BUNCH)):
                yield from self._change(look, int(look.rows["group"][place]), before, after)

    def _change(self, look: _Look, group: int, was: Zone, now: Zone) -> Iterator[Event]:
        """Tell, as one event, of all who have made the same change of zone as a rider of this group."""
        moved = (self._told_zone[look.riders] == was) & (self._zone[look.riders] == now)
        self._told_zone[look.riders[moved]] = now
        count, leading = moved.sum(), self._leading
        kind = _kind_of_change(was, now, all_leaders=count == leading)
        left_behind = kind == EventKind.DROP and leading <= count  # it is the leaders who have ridden away
        if left_behind and leading:
            yield self._event(look, EventKind.CLEAR, range(leading), look.behind_s[group], 0)
        if kind == EventKind.CRACK and min(count, look.sizes[group]) >= _SPLIT_SIZE:
            kind = EventKind.SPLIT
        else:
            explained = left_behind | (look.time_s - look.rows["mishap_s"] < _AFTER_A_MISHAP_S)
            moved &= self._newsworthy(look, was, now) & ~(explained & (now != Zone.BUNCH))
        others = self._bunch_size if Zone.BEHIND in (was, now) else leading
        if kind == EventKind.CLEAR:
            others = int(look.firsts[group]) if now == Zone.CHASE else 0
        if moved.any():
            gap_s = abs(look.behind_s[group] - look.behind_s[look.bunch])
            yield self._event(look, kind, np.flatnonzero(moved).tolist(), gap_s, others)

    def _newsworthy(self, look: _Look, was: Zone, now: Zone) -> NDArray[np.bool_]:
        """Behind the head of the race, only the leaders are worth a word."""
        sprinters = self._fast_captain[look.riders] & (Zone.CHASE not in (was, now))
        return np.asarray(look.rows["contender"] | sprinters | (Zone.LEAD in (was, now)))

    def _pace(self, look: _Look) -> Iterator[Event]:
        """Tell who has taken over on the front of the bunch, when its reason to ride has changed."""
        place, behind_s = int(look.firsts[look.bunch]), look.behind_s[look.bunch]
        head = look.rows[place]
        reason = Reason(head["reason"])
        whole = look.bunch > 0 and behind_s - look.behind_s[look.bunch - 1] >= _APART_S
        chase = reason in _CHASING and behind_s > _CHASE_S and whole
        takes_control = self._told_reason == Reason.TO_SAVE_HIS_LEGS and head["settled"]
        tempo = reason in (Reason.TO_THIN_OUT_THE_GROUP, Reason.TO_SPLIT_THE_RACE_IN_THE_WIND)
        tempo |= reason == Reason.TO_KEEP_THE_BREAK_ON_A_LEASH and takes_control
        fresh = reason != self._told_reason and look.time_s - self._told_reason_s > _SAME_STORY_S
        if (chase or tempo) and fresh and head["pulling"] and not self._captain[head["rider"]]:
            self._told_reason, self._told_reason_s = reason, look.time_s
            kind = EventKind.CHASE if chase else EventKind.TEMPO
            yield self._event(look, kind, [place], behind_s, self._bunch_size)

    def _time_check(self, look: _Look) -> Iterator[Event]:
        """Give the gap every 30 km, then every 10 km, and under the flamme rouge."""
        to_go_m, leading = self._to_go_m(look), self._leading
        every_m = _EARLY_CHECKS_M if to_go_m > _EARLY_CHECKS_M else _LATE_CHECKS_M
        board_m = every_m * (to_go_m // every_m + 1.0)
        at_a_board = board_m < self._told_gap_m and board_m - to_go_m < _AT_THE_BOARD_M
        if to_go_m < _LAST_KM_M and EventKind.LAST_KM not in self._told:
            kind, gap_s = EventKind.LAST_KM, float(look.rows["behind_s"][leading]) if leading else 0.0
        elif at_a_board and leading and look.rows["settled"][0]:
            kind, gap_s = EventKind.GAP, look.behind_s[look.bunch]
        else:
            return
        self._told_gap_m = board_m
        yield self._event(look, kind, range(max(leading, 1)), gap_s, self._bunch_size)

    def _gruppetto(self, look: _Look) -> Iterator[Event]:
        if EventKind.GRUPPETTO in self._told:
            return
        for group in np.flatnonzero(look.sizes >= _GRUPPETTO_SIZE).tolist():
            if look.behind_s[group] - look.behind_s[look.bunch] > _GRUPPETTO_S:
                if look.rows["task"][place := int(look.firsts[group])] == Task.GRUPPETTO:
                    yield self._event(
                        look, EventKind.GRUPPETTO, [place], look.behind_s[group], look.sizes[group]
                    )
                return

    def _first_favourite(self, look: _Look, winner_s: float) -> Iterator[Event]:
        """Tell of the race behind the race, when the stage has gone to somebody else."""
        finish_s = self._finish_s[look.riders]
        home = np.flatnonzero(look.rows["contender"] & (finish_s <= look.time_s)).tolist()
        if home and EventKind.FAVOURITE not in self._told:
            event = self._event(look, EventKind.FAVOURITE, home[:1], finish_s[home[0]] - winner_s, 0)
            if event.gap_s > _LASTS_S:
                yield event


def _starting_zones(scenario: Scenario) -> NDArray[np.int64]:
    lead_s = np.zeros(len(scenario.field.riders))
    for group in scenario.situation.groups if scenario.situation else ():
        lead_s[np.isin(scenario.field.columns["bib"], group.bibs)] = group.lead_s
    zones = [(lead_s > 0) & (lead_s == lead_s.max()), lead_s > 0, lead_s < 0]
    return np.select(zones, [Zone.LEAD, Zone.CHASE, Zone.BEHIND], Zone.BUNCH)


def _kind_of_change(was: Zone, now: Zone, *, all_leaders: bool) -> EventKind:
    if now == Zone.LEAD:
        return EventKind.CLEAR if was == Zone.BUNCH and all_leaders else EventKind.JOIN
    if was == Zone.BUNCH:
        return EventKind.CLEAR if now == Zone.CHASE else EventKind.CRACK
    if was == Zone.BEHIND:
        return EventKind.RETURN
    return EventKind.DROP if now == Zone.CHASE else EventKind.CATCH
