"""The automatic camera: whom to show at each moment, from where and how fast, as a director would choose."""

import bisect
import math
from dataclasses import dataclass, replace
from itertools import pairwise
from typing import NamedTuple

import numpy as np

from peloton.base.arrays import runs
from peloton.race.recorded.recording import Event, Recording
from peloton.viewer.race.cameras.angles import Angle

QUIET_RATE = 60.0

_EASING_PS = 1.3  # the rate changes by this much for each second of race before or after a shot
_LEAD_IN_S = 150.0  # it turns to a shot's rider this long before it
_TURN_S = 600.0  # in quiet times, how long it stays with the front or with the favourites
_OPENING_S, _CELEBRATION_S = 14.0, 6.0
_AFTERMATH_RATE, _CLOSE_RATE = 20.0, 2.0
_AIR, _AHEAD, _BESIDE, _BEHIND, _FIXED, _ABOVE = Angle
# From so many seconds before the line, at this rate, with these cameras on a bunch and these on a few
_FINALE = (
    (240.0, 10.0, (_AIR,), (_AIR,)),
    (70.0, 3.0, (_AIR, _ABOVE, _AIR), (_BEHIND, _AIR, _BESIDE)),
    (16.0, 1.0, (_AIR, _AIR, _FIXED), (_AHEAD, _AHEAD, _FIXED)),
)
_FEW = 10  # riders
_REPLAY_S, _REPLAY_RATE, _REPLAY_WIDTH_M, _CONTESTED_S = (-3.0, 0.3), 0.4, 17.0, 2.0
_FIRST_ATTACK = 6.0  # its weight; the others of the opening fight count for little
_WINNING_MOVE = 9.0
_LOOK_EVERY_S, _LOOK_S, _LOOK_RATE, _LOOK_WEIGHT = 120.0, 12.0, 2.0, 1.3  # at the bunch, in a long lull
_LOOKS = ((_AHEAD,), (_AIR,), (_BESIDE,), (_AIR,), (_FIXED,))
_HAIRPIN_RAD, _HAIRPIN_M, _HAIRPIN_WEIGHT = 2.4, 70.0, 1.7  # so much of a turn, in so much road


class _Cue(NamedTuple):
    """How a kind of event is shown. `alone` frames its rider, and not his group."""

    weight: float
    rate: float
    before_s: float
    after_s: float
    angles: tuple[Angle, ...]
    alone: bool = False


_CUES = {
    "attack": _Cue(3, 2, 2, 16, (_AHEAD, _AIR), True),
    "crash": _Cue(5, 2, 6, 7, (_AIR, _ABOVE, _ABOVE), True),
    "catch": _Cue(4, 4, 18, 6, (_AIR,)),
    "split": _Cue(4, 5, 10, 15, (_AIR,)),
    "break": _Cue(4, 2, -2, 14, (_BESIDE, _AHEAD)),
    "summit": _Cue(4, 2, 11, 3, (_BEHIND, _FIXED)),
    "intermediate_sprint": _Cue(2, 1.5, 6, 1.5, (_FIXED,)),
    "tempo": _Cue(2.5, 2, -30, 42, (_AHEAD,)),
    "chase": _Cue(2.5, 2, -30, 42, (_BESIDE,)),
    "crack": _Cue(2, 2, 0, 10, (_BEHIND,), True),
    "join": _Cue(1, 5, 16, 4, (_AIR,)),
    "best_time": _Cue(2, 2, 8, 1, (_FIXED,), True),
}


@dataclass(frozen=True)
class Shot:
    """A stretch of the race to show: whom, and at what `rate` times real speed.

    `subject` is a rider's index, or "front", "favourites" or "finish". `alone` frames him without his group.
    Of two shots that are too close together, the one with more `weight` is kept. Its `angles` share its time
    equally.
    """

    start_s: float
    end_s: float
    subject: int | str
    rate: float
    alone: bool = False
    weight: float = math.inf
    angles: tuple[Angle, ...] = (_AIR,)
    width_m: float | None = None

    def angle_at(self, time_s: float) -> Angle:
        """Give the camera for a time."""
        share = (time_s - self.start_s) / max(self.end_s - self.start_s, 1e-9)
        return self.angles[min(max(int(share * len(self.angles)), 0), len(self.angles) - 1)]


class AutoCamera:
    """Chooses whom to show and how fast, from a whole recording. The manual calls it the director.

    `shots` are the moments that it slows down for, in order. `result_s` is when the result sheet goes up,
    and `replay` shows a close finish again, slowly, just before that.
    """

    def __init__(self, recording: Recording) -> None:
        self._recording = recording
        self.shots = self._opening_and_finale()
        self._finale_s = self.shots[-1].start_s - _FINALE[1][0]
        self.result_s = self.shots[-1].end_s
        self.replay = self._replay()
        events = [event for event in recording.events if event.kind in _CUES and event.bibs]
        wanted = [*map(self._shot_of, events)]
        for at in [at for at, event in enumerate(events) if event.kind == "attack"][:1]:
            wanted[at] = replace(wanted[at], weight=_FIRST_ATTACK)
        wanted += self._winning_moves()
        wanted += self._looks()
        for shot in sorted(wanted, key=lambda shot: -shot.weight):
            if shot.end_s < self.result_s and all(self._room_between(shot, other) for other in self.shots):
                bisect.insort(self.shots, shot, key=lambda shot: shot.start_s)
        self._ends_s = [shot.end_s for shot in self.shots]

    def shot_at(self, time_s: float) -> Shot:
        """Give the shot for a time of the race. Between shots it hurries on, slowing for the next."""
        number = bisect.bisect_right(self._ends_s, time_s)
        if number == len(self.shots):
            rate = min(1 + _EASING_PS * (time_s - self.result_s), _AFTERMATH_RATE)
            return Shot(self.result_s, math.inf, "finish", rate, angles=(_FIXED,))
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
        marks_s = [*(max(line_s - before_s, start_s) for before_s, *_ in _FINALE), line_s]
        groups = recording.channels["group"][recording.frame_at(marks_s[1])]
        few = recording.time_trial or (groups == groups[last]).sum() <= _FEW
        shots = [
            Shot(
                from_s,
                to_s,
                "front" if rider is None else rider,
                rate,
                rider is not None,
                angles=angles[int(few)],
            )
            for (from_s, to_s), (_, rate, *angles) in zip(pairwise(marks_s), _FINALE, strict=True)
            if to_s > from_s
        ]
        joy = (_FIXED, *[_AHEAD] * 6)
        shots.append(Shot(line_s, min(line_s + _CELEBRATION_S, last_s), last, 1, True, angles=joy))
        opening_s = min(first_s + _OPENING_S, shots[0].start_s)
        return [Shot(first_s, opening_s, "front", 2, angles=(_AIR, _AHEAD))] * (opening_s > first_s) + shots

    def _replay(self) -> Shot | None:
        home_s = np.sort(self._recording.finish_s)[:2].tolist()
        if self._recording.time_trial or len(home_s) < 2 or not home_s[1] - home_s[0] < _CONTESTED_S:
            return None
        from_s, to_s = (home_s[0] + by_s for by_s in _REPLAY_S)
        return Shot(
            from_s, to_s, int(self._recording.finish_s.argmin()), _REPLAY_RATE, width_m=_REPLAY_WIDTH_M
        )

    def _looks(self) -> list[Shot]:
        """At the bunch: now and then from each camera in turn, and from the air as it rounds a hairpin."""
        recording, grid = self._recording, self._recording.course.grid
        looks = [
            Shot(
                at_s,
                at_s + _LOOK_S,
                "favourites",
                _LOOK_RATE,
                recording.time_trial,
                _LOOK_WEIGHT,
                _LOOKS[number % len(_LOOKS)],
            )
            for number, at_s in enumerate(
                np.arange(recording.time_s[0], self.result_s, _LOOK_EVERY_S).tolist()
            )
        ]
        heading_rad, steps = np.unwrap(grid.heading_rad), round(_HAIRPIN_M / grid.step_m)
        bends = runs(np.abs(heading_rad[steps:] - heading_rad[:-steps]) > _HAIRPIN_RAD)
        hairpins_m = [(first + end + steps) / 2 * grid.step_m for first, end in bends]
        frames = np.arange(len(recording.time_s))
        bunch_m = np.maximum.accumulate(
            recording.values("distance_m", frames, recording.bunch) * (recording.bunch >= 0)
        )
        for at_s in () if recording.time_trial else np.interp(hairpins_m, bunch_m, recording.time_s).tolist():
            looks.append(Shot(at_s - 15, at_s + 5, "favourites", 3, weight=_HAIRPIN_WEIGHT))
        return looks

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
            event.time_s - cue.before_s,
            event.time_s + cue.after_s,
            rider,
            cue.rate,
            cue.alone,
            weight,
            cue.angles,
        )

    def _room_between(self, shot: Shot, other: Shot) -> bool:
        """The less a shot matters, the longer the quiet spell that it needs round it."""
        apart_s = max(shot.start_s - other.end_s, other.start_s - shot.end_s)
        return apart_s > (3.0 if other.weight == math.inf and shot.weight > 2 else 1500.0 / shot.weight**2)
