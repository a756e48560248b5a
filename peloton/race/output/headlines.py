"""Which events make the story of the day. Each is judged as it happens, so live and later agree."""

import math
from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray

from peloton.engine.enums import EventKind, Reason
from peloton.engine.tactics.sprint import BUNCH_SIZE
from peloton.race.riders.rider import Rider
from peloton.race.scenario import Scenario

_ALWAYS = {
    EventKind.ABANDON,
    EventKind.BREAK,
    EventKind.CHASE,
    EventKind.FAVOURITE,
    EventKind.GAP,
    EventKind.GRUPPETTO,
    EventKind.HALT,
    EventKind.LAST_KM,
    EventKind.RESTART,
    EventKind.SPRINT,
    EventKind.TEMPO,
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
    kind: EventKind
    reason: Reason
    riders: list[Rider]
    notable: list[Rider]  # those of them who ride for a result of their own
    gap_s: float
    count: int

    @classmethod
    def of(
        cls,
        scenario: Scenario,
        first: np.void,
        kind: EventKind,
        indices: NDArray[np.int32],
        captain: NDArray[np.bool_],
        gap_s: float,
        count: int,
    ) -> "Event":
        """Make the event of some riders of the field. `first` is the engine's row of the first of them."""
        riders = scenario.field.riders
        return cls(
            time_s=float(first["time_s"]),
            distance_m=min(max(float(first["distance_m"]), 0.0), scenario.course.distance_m),
            kind=kind,
            reason=Reason(first["reason"]),
            riders=[riders[index] for index in indices],
            notable=[riders[index] for index in indices[captain[indices]]],
            gap_s=float(gap_s),
            count=int(count),
        )


class Editor:
    """Is shown every event in the order of time, and passes over what repeats or decides nothing."""

    def __init__(self, distance_m: float, *, time_trial: bool) -> None:
        self._distance_m = distance_m
        self._opening = not time_trial
        self._told_s: dict[object, float] = {}
        self._lost: set[Rider] = set()

    def is_headline(self, event: Event) -> bool:
        to_go_m = self._distance_m - event.distance_m
        self._opening &= event.kind != EventKind.BREAK and to_go_m > _LAST_KMS_M
        pause_s = 150.0 if to_go_m < _LAST_KMS_M else 420.0 if to_go_m < _FINALE_M else 1500.0
        if event.kind == EventKind.BREAK:  # it is still sorting itself out
            self._told_s |= {(kind, False): event.time_s for kind in EventKind}
        if event.kind in _ALWAYS or event.reason == Reason.ON_ORDERS_FROM_THE_CAR:
            return True
        match event.kind:
            case EventKind.CLIMB_OFF:
                return bool(event.notable)
            case EventKind.CRASH:
                return bool(event.notable) or len(event.riders) >= _PILE_UP
            case EventKind.PUNCTURE:
                leading = event.gap_s == 0 and event.count < BUNCH_SIZE
                return to_go_m < _FINALE_M and (leading or bool(event.notable))
            case _ if self._opening and event.kind != EventKind.SPLIT:
                return event.kind == EventKind.ATTACK and self._is_fresh("opening", event, 1200.0)
            case EventKind.CRACK:
                fresh = [self._is_fresh(rider, event, _STAYS_LOST_S) for rider in event.notable]
                self._lost.update(event.notable if any(fresh) else ())
                return any(fresh)
            case EventKind.RETURN:
                missed, self._lost = self._lost & {*event.riders}, self._lost - {*event.riders}
                return bool(missed) and to_go_m > _LAST_KMS_M
            case EventKind.SPLIT:
                return (
                    to_go_m > 3000.0
                    and event.gap_s > _REAL_SPLIT_S
                    and self._is_fresh(event.kind, event, 1200.0)
                )
            case EventKind.CATCH if event.count == 0:
                return True
            case EventKind.JOIN if len(event.riders) >= event.count:
                return True
            case _:
                return self._is_fresh((event.kind, bool(event.notable)), event, pause_s)

    def _is_fresh(self, topic: object, event: Event, pause_s: float) -> bool:
        """Whether the topic has rested for `pause_s`. If so, it is now taken as told."""
        fresh = event.time_s - self._told_s.get(topic, -math.inf) >= pause_s
        if fresh:
            self._told_s[topic] = event.time_s
        return fresh
