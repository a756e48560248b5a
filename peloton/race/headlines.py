"""Which events make the story of the day. Each is judged as it happens, so live and later agree."""

import math
from dataclasses import dataclass

from peloton.race.engine.codes import Happening, Why
from peloton.race.engine.sprint import BUNCH_SIZE
from peloton.race.rider import Rider

_ALWAYS = {
    Happening.ABANDON,
    Happening.BREAK,
    Happening.CHASE,
    Happening.FAVOURITE,
    Happening.GAP,
    Happening.GRUPPETTO,
    Happening.HALT,
    Happening.LAST_KM,
    Happening.RESTART,
    Happening.SPRINT,
    Happening.TEMPO,
}
_FINALE_M, _LAST_KMS_M = 60_000.0, 12_000.0
_REAL_SPLIT_S = 12.0
_PILE_UP = 4  # riders
_STAYS_LOST_S = 900.0  # a rider who cracks again within this has not made news twice


@dataclass(frozen=True)
class Event:
    """What `gap_s` and `count` measure depends on the kind, as the story's sentences show."""

    time_s: float
    distance_m: float
    kind: Happening
    why: Why
    riders: list[Rider]
    notable: list[Rider]  # those of them who ride for a result of their own
    gap_s: float
    count: int


class Editor:
    """Is shown every event in the order of time, and passes over what repeats or decides nothing."""

    def __init__(self, distance_m: float, *, time_trial: bool) -> None:
        self._distance_m = distance_m
        self._opening = not time_trial
        self._told_s: dict[object, float] = {}
        self._lost: set[Rider] = set()

    def is_headline(self, event: Event) -> bool:
        to_go_m = self._distance_m - event.distance_m
        self._opening &= event.kind != Happening.BREAK and to_go_m > _LAST_KMS_M
        pause_s = 150.0 if to_go_m < _LAST_KMS_M else 420.0 if to_go_m < _FINALE_M else 1500.0
        if event.kind == Happening.BREAK:  # it is still sorting itself out
            self._told_s |= {(kind, False): event.time_s for kind in Happening}
        if event.kind in _ALWAYS or event.why == Why.ON_ORDERS_FROM_THE_CAR:
            return True
        match event.kind:
            case Happening.CRASH:
                return bool(event.notable) or len(event.riders) >= _PILE_UP
            case Happening.PUNCTURE:
                leading = event.gap_s == 0 and event.count < BUNCH_SIZE
                return to_go_m < _FINALE_M and (leading or bool(event.notable))
            case _ if self._opening and event.kind != Happening.SPLIT:
                return event.kind == Happening.ATTACK and self._is_fresh("opening", event, 1200.0)
            case Happening.CRACK:
                fresh = [self._is_fresh(rider, event, _STAYS_LOST_S) for rider in event.notable]
                self._lost.update(event.notable if any(fresh) else ())
                return any(fresh)
            case Happening.RETURN:
                missed, self._lost = self._lost & {*event.riders}, self._lost - {*event.riders}
                return bool(missed) and to_go_m > _LAST_KMS_M
            case Happening.SPLIT:
                return (
                    to_go_m > 3000.0
                    and event.gap_s > _REAL_SPLIT_S
                    and self._is_fresh(event.kind, event, 1200.0)
                )
            case Happening.CATCH if event.count == 0:
                return True
            case Happening.JOIN if len(event.riders) >= event.count:
                return True
            case _:
                return self._is_fresh((event.kind, bool(event.notable)), event, pause_s)

    def _is_fresh(self, topic: object, event: Event, pause_s: float) -> bool:
        """Whether the topic has rested for `pause_s`. If so, it is now taken as told."""
        fresh = event.time_s - self._told_s.get(topic, -math.inf) >= pause_s
        if fresh:
            self._told_s[topic] = event.time_s
        return fresh
