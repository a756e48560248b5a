"""What a driver must do along a route: turn, brake, accelerate and arrive."""

import re
from bisect import bisect_left
from dataclasses import dataclass, replace
from typing import Literal, NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats, runs
from peloton.base.text import KMH_PER_MPS
from peloton.maps.costs import SIDEWAYS_FRAC
from peloton.maps.directions import Direction, directions
from peloton.maps.network import Network
from peloton.maps.trace import Trace
from peloton.physics.power import GRAVITY_MPS2

_BRAKING_MPS2, _GAINING_MPS2 = 1.5, 1.0  # gentle, for the bicycles on the roof; estimates
_STEP_M, _BEND_STEPS = 5.0, 2  # a bend is measured between chords of two steps either side
_ROUND_MPS = 10 / KMH_PER_MPS  # speeds are advised in tens of km/h
_WORTH_SAYING_MPS = 1.5 * _ROUND_MPS
_HAIRPIN_DEG, _HAIRPIN_STEPS, _AT_TURN_M = 135.0, 8, 25.0
_SHOWN = 3
_TURN = re.compile(r"^(?:Bear|Turn|Turn sharp) (left|right)")


@dataclass(frozen=True)
class Action:
    """One thing for the driver to do, `distance_m` ahead.

    `turn_deg` is a multiple of 45, positive to the right; `speed_mps` is the speed to reach.
    """

    kind: Literal["turn", "brake", "accelerate", "wait", "arrive"]
    distance_m: float
    text: str
    turn_deg: float | None = None
    speed_mps: float | None = None


TURN_BACK = Action("turn", 0.0, "Turn back when it is safe", 180.0)


class _Change(NamedTuple):
    """Of speed, to be complete at `done_m`."""

    done_m: float
    action: Action


class Actions:
    """All the actions of a route. Distances are from its start until `ahead` gives them from the car."""

    def __init__(self, network: Network, trace: Trace, layers: NDArray[np.uint8]) -> None:
        *steps, arrival = directions(network, trace, layers)[1:]
        self._turns = [*map(_turn, steps), Action("arrive", arrival.distance_m, "Arrive")]
        self._changes = _changes(network, trace, [step.distance_m for step in steps])

    def ahead(self, at_m: float, speed_mps: float) -> tuple[Action, ...]:
        """The next few actions, among which is always the next turn or the arrival."""
        first = min(bisect_left(self._turns, at_m, key=lambda turn: turn.distance_m), len(self._turns) - 1)
        turns, changes = self._turns[first : first + _SHOWN], self._changes_ahead(at_m, speed_mps)
        others = sorted([*turns[1:], *changes], key=lambda action: action.distance_m)[: _SHOWN - 1]
        shown = sorted([turns[0], *others], key=lambda action: action.distance_m)
        return tuple(replace(action, distance_m=max(action.distance_m - at_m, 0.0)) for action in shown)

    def _changes_ahead(self, at_m: float, speed_mps: float) -> list[Action]:
        """The next is timed for the car's own speed, and left out if the car has no need of it."""
        first = bisect_left(self._changes, at_m, key=lambda change: change.done_m)
        if first == len(self._changes):
            return []
        (done_m, action), *later = self._changes[first : first + _SHOWN]
        wished_mps, rest = action.speed_mps or 0.0, [change.action for change in later]
        if action.kind == "accelerate":
            return [action, *rest] if speed_mps < wished_mps - _ROUND_MPS / 2 else rest
        if speed_mps < wished_mps + _ROUND_MPS / 2:
            return rest
        return [
            replace(action, distance_m=done_m - (speed_mps**2 - wished_mps**2) / (2 * _BRAKING_MPS2)),
            *rest,
        ]


def with_a_wait(actions: tuple[Action, ...], wait: Action) -> tuple[Action, ...]:
    """Put a wait among the next actions.

    However far off it is, a wait is shown, and so is the next turn. No speed is advised beyond it.
    """
    turn = next(action for action in actions if action.speed_mps is None)
    before = [one for one in actions if one is not turn and one.distance_m < wait.distance_m - 1]
    return tuple(sorted([wait, turn, *before[: _SHOWN - 2]], key=lambda one: one.distance_m - (one is wait)))


def _turn(step: Direction) -> Action:
    turn_deg = 45 * round(step.turn_deg / 45)
    if side := _TURN.match(step.text):
        size_deg = min(max(abs(turn_deg), 45), 135)
        text = f"Turn {side[1]} {size_deg}°{step.text[side.end() :]}"
        return Action("turn", step.distance_m, text, float(size_deg if side[1] == "right" else -size_deg))
    return Action("turn", step.distance_m, step.text, None if "roundabout" in step.text else float(turn_deg))


def _changes(network: Network, trace: Trace, turns_m: list[float]) -> list[_Change]:
    line = trace.line(network)
    along_m = np.arange(0, line.distance_m[-1] + _STEP_M, _STEP_M)
    east_m, north_m = network.plane.project(line.lat_deg, line.lon_deg)
    points = np.interp(along_m, line.distance_m, north_m + 1j * east_m)
    piece = np.minimum(np.searchsorted(trace.distance_m[1:], along_m), len(trace.edges) - 1)
    road_mps = network.roads["speed_mps"][trace.edges[piece] // 2].astype(float)
    bend_rad = _bend_rad(points, _BEND_STEPS)
    bend_mps = np.sqrt(
        SIDEWAYS_FRAC * GRAVITY_MPS2 * _BEND_STEPS * _STEP_M / np.maximum(np.abs(bend_rad), 1e-9)
    )
    speed_mps = _drivable(np.minimum(road_mps, bend_mps), along_m)
    swing_deg = np.degrees(np.convolve(bend_rad / _BEND_STEPS, np.ones(2 * _HAIRPIN_STEPS + 1)))[
        _HAIRPIN_STEPS:
    ]

    def reason(at: int) -> str:
        if any(abs(turn_m - along_m[at]) < _AT_TURN_M for turn_m in turns_m):
            return " for the turn"
        if road_mps[at] <= bend_mps[at]:
            return ""
        side = "right" if bend_rad[at] > 0 else "left"
        return f" for a {'hairpin' if abs(swing_deg[at]) > _HAIRPIN_DEG else 'bend'} {side}"

    gain, changes, told_mps = np.diff(speed_mps), [], speed_mps[0]
    for start, stop in sorted([*runs(gain > 1e-6), *runs(gain < -1e-6)]):
        wished_mps = float(_ROUND_MPS * max(np.floor(speed_mps[stop] / _ROUND_MPS + 0.2), 1))
        words, at_m = f"to {wished_mps * KMH_PER_MPS:.0f} km/h", float(along_m[start])
        if stop == len(gain) and gain[start] < 0:
            action = Action("brake", at_m, "Brake to a stop", speed_mps=0.0)
        elif gain[start] < 0 and wished_mps < told_mps - _WORTH_SAYING_MPS:
            action = Action("brake", at_m, f"Brake {words}{reason(stop)}", speed_mps=wished_mps)
        elif gain[start] > 0 and wished_mps > told_mps + _WORTH_SAYING_MPS:
            at_m += _STEP_M  # once past the corner
            action = Action("accelerate", at_m, f"Accelerate {words}", speed_mps=wished_mps)
        else:
            continue
        told_mps = wished_mps
        changes.append(_Change(min(float(along_m[stop]), float(line.distance_m[-1])), action))
    return changes


def _bend_rad(points: NDArray[np.complex128], steps: int) -> Floats:
    """At each point, the angle from the chord behind it to the chord ahead, positive to the right."""
    padded = np.pad(points, steps, "edge")
    chords = padded[steps:] - padded[:-steps]
    product = chords[steps:] * chords[:-steps].conj()
    return np.where(product == 0, 0.0, np.angle(product))


def _drivable(limit_mps: Floats, along_m: Floats) -> Floats:
    """The greatest speeds within the limits that gentle driving can follow to a stop: v² = u² + 2as."""
    squares = np.append(limit_mps[:-1] ** 2, 0.0)
    lost, gained = 2 * _BRAKING_MPS2 * along_m, 2 * _GAINING_MPS2 * along_m
    squares = np.minimum.accumulate((squares + lost)[::-1])[::-1] - lost
    return np.asarray(np.sqrt(np.maximum(np.minimum.accumulate(squares - gained) + gained, 0)))
