"""Which events make the story of the day. Each is judged as it happens, so live and later agree."""

import math
from collections.abc import Iterator
from dataclasses import replace

from peloton.engine.enums import EventKind, Reason
from peloton.race.output.event import Cast, Event, Zone

_FINALE_M, _LAST_KMS_M, _RUN_IN_M, _LAST_KM_M = 60_000.0, 12_000.0, 3000.0, 1000.0
_PAUSES_S = ((_FINALE_M, 1800.0), (_LAST_KMS_M, 720.0), (-math.inf, 240.0))  # with over so far to go
_LONG_PAUSE_S, _JUST_TOLD_S = 1200.0, 120.0
_PILE_UP = 4  # riders
_SMALL_LEAD = 6  # among so few, every rider counts


class Editor:
    """Is shown every event in the order of time, and passes over what repeats or decides nothing.

    It remembers what a reader of the headlines alone has been told, so that they hold together.
    """

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._told_s: dict[object, float] = {}
        self._lead: set[int] = set()
        self._away: set[int] = set()
        self._lost: set[int] = set()

    def edit(self, event: Event) -> Iterator[tuple[Event, bool]]:
        """Give an event and whether it is a headline. A catch is split if the reader missed some go."""
        if event.kind == EventKind.CATCH:
            known = [rider for rider in event.riders if rider in self._away]
            if known and (unknown := [rider for rider in event.riders if rider not in self._away]):
                yield replace(event, riders=unknown, count=event.count + len(known)), False
                event = replace(event, riders=known)
        headline = self._is_headline(event)
        self._remember(event, headline)
        yield event, headline

    def _is_headline(self, event: Event) -> bool:
        riders, to_go_m = {*event.riders}, self._cast.scenario.course.distance_m - event.distance_m
        opening = event.reason == Reason.TO_MAKE_THE_BREAK
        pause_s = next(pause_s for over_m, pause_s in _PAUSES_S if to_go_m > over_m)
        stars = riders & self._cast.favourites
        leaders = riders & self._lead if len(self._lead) <= _SMALL_LEAD else set()
        match event.kind:
            case EventKind.ATTACK if event.reason == Reason.ON_ORDERS_FROM_THE_CAR:
                return True
            case EventKind.ATTACK if opening:
                return self._is_fresh("opening", event, _LONG_PAUSE_S)
            case EventKind.ATTACK:
                star = event.riders[0] in stars
                at_the_head = event.zone == Zone.LEAD or (event.zone == Zone.BUNCH and not self._lead)
                followed_by_all = len(riders) == event.count
                matters = (star or at_the_head) and not followed_by_all
                return matters and self._is_fresh((event.kind, star), event, pause_s)
            case EventKind.CLEAR if event.count:
                return bool(stars)
            case EventKind.CLEAR:
                return not opening or bool(stars)
            case EventKind.JOIN:
                news = not riders <= self._lead or not event.others
                return news and (not opening or bool(self._lead))
            case EventKind.DROP:
                many = 3 * len(riders) >= event.count
                return bool(riders & self._lead) and bool(leaders or stars or many)
            case EventKind.CATCH:
                watched = bool(riders & self._lead or stars) and to_go_m > _LAST_KM_M
                return riders <= self._away and (watched or not event.count)
            case EventKind.GAP:
                just_told = event.time_s - self._told_s.get(EventKind.CLEAR, -math.inf) <= _JUST_TOLD_S
                return not (just_told or event.routine)
            case EventKind.CHASE:
                return bool(self._lead) and to_go_m > _RUN_IN_M
            case EventKind.SPLIT:
                large = 3 * len(riders) > event.bunch and self._is_fresh(event.kind, event, _LONG_PAUSE_S)
                return to_go_m > _RUN_IN_M and (large or bool(stars))
            case EventKind.CRACK:
                watched = self._cast.race_leader in riders
                return (
                    bool(stars)
                    and to_go_m > _LAST_KM_M
                    and (watched or self._is_fresh(event.kind, event, pause_s / 2))
                )
            case EventKind.RETURN:
                missed = riders & self._lost
                return bool(missed & stars) or 2 * len(missed) > max(len(self._lost), _PILE_UP)
            case EventKind.CRASH:
                return bool(leaders or riders & self._cast.captains) or len(riders) >= _PILE_UP
            case EventKind.PUNCTURE:
                return event.zone != Zone.BEHIND and bool(leaders or (stars and to_go_m < _FINALE_M))
            case EventKind.CLIMB_OFF:
                return bool(stars)
            case _:
                return True

    def _remember(self, event: Event, headline: bool) -> None:
        riders = {*event.riders}
        if event.kind in (EventKind.CATCH, EventKind.ABANDON, EventKind.CLIMB_OFF):
            self._lead, self._away = self._lead - riders, self._away - riders
        if event.kind == EventKind.RETURN:
            self._lost -= riders
        if not headline:
            return
        match event.kind:
            case EventKind.BREAK:
                self._lead, self._away = {*event.riders[: event.count]}, riders
            case EventKind.CLEAR if event.count:
                self._away |= riders
            case EventKind.GAP | EventKind.LAST_KM if event.zone == Zone.BUNCH:
                self._lead, self._away = set(), set()
            case EventKind.CLEAR | EventKind.GAP | EventKind.LAST_KM:
                self._told_s[event.kind] = event.time_s
                self._lead, self._away = riders, self._away | riders | {*event.others}
            case EventKind.JOIN:
                self._lead, self._away = riders | {*event.others}, self._away | riders | {*event.others}
            case EventKind.DROP:
                self._lead -= riders
            case EventKind.CRACK | EventKind.SPLIT:
                self._lost |= riders

    def _is_fresh(self, topic: object, event: Event, pause_s: float) -> bool:
        """Whether the topic has rested for `pause_s`. If so, it is now taken as told."""
        fresh = event.time_s - self._told_s.get(topic, -math.inf) >= pause_s
        if fresh:
            self._told_s[topic] = event.time_s
        return fresh
