"""The automatic camera: whom to show at each moment, and how fast, as a television director would choose."""

import bisect
import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from peloton.race.recorded.recording import Event, Recording

QUIET_RATE = 60.0

_EASING_PS = 1.3  # the rate changes by this much for each second of race before or after a shot
_LEAD_IN_S = 150.0  # it turns to a shot's rider this long before it
_TURN_S = 600.0  # in quiet times, how long it stays with the front or with the favourites
_OPENING_S, _CELEBRATION_S = 14.0, 6.0
_AFTERMATH_RATE, _CLOSE_RATE = 20.0, 2.0
_FINALE = ((240.0, 10.0), (70.0, 3.0), (15.0, 1.0))  # from so many seconds before the line, at this rate
_FIRST_ATTACK = 6.0  # its weight; the others of the opening fight count for little
_WINNING_MOVE = 9.0
_LOOK_EVERY_S, _LOOK_S, _LOOK_RATE, _LOOK_WEIGHT = 120.0, 16.0, 3.0, 1.3  # at the bunch, in a long lull


class _Cue(NamedTuple):
    """How a kind of event is shown. `alone` frames its rider, and not his group."""

    weight: float
    rate: float
    before_s: float
    after_s: float
    alone: bool = False


_CUES = {
    "attack": _Cue(3, 3, 3, 18, True),
    "crash": _Cue(5, 2, 6, 7, True),
    "catch": _Cue(4, 5, 18, 6),
    "split": _Cue(4, 5, 10, 15),
    "break": _Cue(4, 4, 2, 16),
    "summit": _Cue(4, 3, 14, 4),
    "intermediate_sprint": _Cue(2, 2, 8, 2),
    "tempo": _Cue(2.5, 4, -30, 50),
    "chase": _Cue(2.5, 4, -30, 50),
    "crack": _Cue(2, 4, 4, 12, True),
    "join": _Cue(1, 5, 16, 4),
    "best_time": _Cue(2, 2, 8, 1, True),
}


@dataclass(frozen=True)
class Shot:
    """A stretch of the race to show: whom, and at what `rate` times real speed.

    `subject` is a rider's index, or "front", "favourites" or "finish". `alone` frames him without his group.
    Of two shots that are too close together, the one with more `weight` is kept.
    """

    start_s: float
    end_s: float
    subject: int | str
    rate: float
    alone: bool = False
    weight: float = math.inf


class AutoCamera:
    """Chooses whom to show and how fast, from a whole recording. The manual calls it the director.

    `shots` are the moments that it slows down for, in order. `result_s` is when the result sheet goes up.
    """

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.shots = self._opening_and_finale()
        self._finale_s = self.shots[-1].start_s - _FINALE[1][0]
        self.result_s = self.shots[-1].end_s
        events = [event for event in recording.events if event.kind in _CUES and event.bibs]
        wanted = [*map(self._shot_of, events)]
        for at in [at for at, event in enumerate(events) if event.kind == "attack"][:1]:
            wanted[at] = replace(wanted[at], weight=_FIRST_ATTACK)
        wanted += self._winning_moves()
        for at_s in np.arange(recording.time_s[0], self.result_s, _LOOK_EVERY_S).tolist():
            wanted.append(
                Shot(at_s, at_s + _LOOK_S, "favourites", _LOOK_RATE, recording.time_trial, _LOOK_WEIGHT)
            )
        for shot in sorted(wanted, key=lambda shot: -shot.weight):
            if shot.end_s < self.result_s and all(self._room_between(shot, other) for other in self.shots):
                bisect.insort(self.shots, shot, key=lambda shot: shot.start_s)
        self._ends_s = [shot.end_s for shot in self.shots]

    def shot_at(self, time_s: float) -> Shot:
        """Give the shot for a time of the race. Between shots it hurries on, slowing for the next."""
        number = bisect.bisect_right(self._ends_s, time_s)
        if number == len(self.shots):
            rate = min(1 + _EASING_PS * (time_s - self.result_s), _AFTERMATH_RATE)
            return Shot(self.result_s, math.inf, "finish", rate)
        coming, past = self.shots[number], self.shots[max(number - 1, 0)]
        if time_s >= coming.start_s or number == 0:
            return coming
        until_s, since_s = coming.start_s - time_s, time_s - past.end_s
        rate = min(QUIET_RATE, coming.rate + _EASING_PS * until_s, past.rate + _EASING_PS * since_s)
        if since_s < min(until_s, _LEAD_IN_S):
            subject, alone = past.subject, past.alone
        elif until_s < _LEAD_IN_S:
            subject, alone = coming.subject, coming.alone
        elif self._recording.time_trial:
            subject, alone = coming.subject, True
        else:
            subject, alone = "front" if time_s // _TURN_S % 2 else "favourites", False
        return Shot(past.end_s, coming.start_s, subject, rate, alone, 0.0)

    @property
    def screenshot_s(self) -> float:
        """The moment for a single picture of the race: just before the line."""
        return self.shots[-1].start_s - 0.25

    def close_shot_at(self, time_s: float) -> Shot:
        """Give the shot for a time if it is one of the finale, or else a close one of the front."""
        shot = self.shot_at(time_s)
        if time_s >= self._finale_s and not self._recording.time_trial:
            return shot if shot.rate <= _CLOSE_RATE else replace(shot, rate=_CLOSE_RATE)
        return Shot(time_s, math.inf, "front", _CLOSE_RATE)

    def highlights(self, most: int) -> list[Shot]:
        """Choose the `most` best shots, with the start and the last kilometre, in order."""
        moments = sorted(
            (shot for shot in self.shots if shot.weight < math.inf), key=lambda shot: -shot.weight
        )
        fixed = [shot for shot in self.shots if shot.weight == math.inf and shot.rate < _FINALE[0][1]]
        return sorted(fixed + moments[:most], key=lambda shot: shot.start_s)

    def _opening_and_finale(self) -> list[Shot]:
        recording = self._recording
        first_s, last_s = recording.time_s[[0, -1]].tolist()
        home_s = np.where(np.isfinite(recording.finish_s), recording.finish_s, -np.inf)
        if np.isinf(home_s).all():
            return [
                Shot(first_s, min(first_s + _OPENING_S, last_s), "front", 2),
                Shot(last_s, last_s, "front", 1),
            ]
        last = int(home_s.argmax()) if recording.time_trial else int(recording.finish_s.argmin())
        rider = last if recording.time_trial else None
        line_s = float(home_s[last])
        start_s = max(first_s, recording.start_s[last])
        marks_s = [*(max(line_s - before_s, start_s) for before_s, _ in _FINALE), line_s]
        shots = [
            Shot(from_s, to_s, "front" if rider is None else rider, rate, rider is not None)
            for (from_s, to_s), (_, rate) in zip(pairwise(marks_s), _FINALE, strict=True)
            if to_s > from_s
        ]
        shots.append(Shot(line_s, min(line_s + _CELEBRATION_S, last_s), last, 1, True))
        opening_s = min(first_s + _OPENING_S, shots[0].start_s)
        return [Shot(first_s, opening_s, "front", 2)] * (opening_s > first_s) + shots

    def _winning_moves(self) -> list[Shot]:
        """The winner's last attack, and the last time that he rode clear."""
        recording = self._recording
        bib = recording.riders[int(recording.finish_s.argmin())].bib
        his = {event.kind: event for event in recording.events if bib in event.bibs[:1]}
        moves = (replace(his[kind], kind="attack") for kind in ("attack", "clear") if kind in his)
        return [replace(self._shot_of(move), weight=_WINNING_MOVE) for move in moves]

    def _shot_of(self, event: Event) -> Shot:
        cue, recording = _CUES[event.kind], self._recording
        late = event.distance_m / recording.course.distance_m
        weight = cue.weight * (0.6 + late**3) * (1 if event.headline else 0.3)
        rider = recording.index_of_bib[event.bibs[0]]
        return Shot(
            event.time_s - cue.before_s, event.time_s + cue.after_s, rider, cue.rate, cue.alone, weight
        )

    def _room_between(self, shot: Shot, other: Shot) -> bool:
        """The less a shot matters, the longer the quiet spell that it needs round it."""
        apart_s = max(shot.start_s - other.end_s, other.start_s - shot.end_s)
        return apart_s > (3.0 if other.weight == math.inf and shot.weight > 2 else 1500.0 / shot.weight**2)
