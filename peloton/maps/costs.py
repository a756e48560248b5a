"""What an edge costs a traveller: its length, his time, its climbing, or how ill it suits a race."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Literal

import numpy as np
from numpy.typing import NDArray

from peloton.base.arrays import Floats
from peloton.base.errors import require_range
from peloton.maps.modes import Mode
from peloton.maps.network import Network
from peloton.maps.tags import KIND_CODES
from peloton.physics import power
from peloton.physics.power import GRAVITY_MPS2
from peloton.physics.walking import walking_mps

Cost = Literal["time", "length", "climbing", "race"]

# All of these are estimates. The first are the costs of a square corner and a U-turn, in s or m.
_TURNING = {"time": (5.0, 40.0), "length": (0.0, 100.0), "climbing": (20.0, 100.0), "race": (40.0, 500.0)}
_TOLLS = {"time": 1800.0, "length": 30_000.0, "climbing": 60_000.0, "race": 60_000.0}
_BEND_DEG = 35.0
_CLIMB_FACTOR = 50.0  # metres of level road that are worth riding to spare one of ascent
_SECOND_CHOICE = 5.0  # how much dearer a union's next mode is than the one before
SIDEWAYS_FRAC = 0.3  # of g, that a driver takes a bend at
_FASTEST_RIDE_MPS, _PUSHING_MPS = 16.7, 1.0
_STEPS_SHARE = 0.5  # of the walking speed
_CDA_M2, _AIR_KGPM3 = 0.32, 1.2
_CRR = (0.004, 0.013, 0.010)  # by surface
_RACE_FACTORS = (1.0, 1.3, 4.0)  # by surface
_CHOOSINESS = 3  # a new course has every road to choose from, and cuts no hairpin by a back street
_TUNNEL_FACTOR, _UNLIT_FACTOR, _NARROW_FACTOR = 1.5, 10.0, 1.5
_LEVEL_CROSSING_M = 3000.0  # of other road, that is worth riding to keep off one
_LEAST_ROAD_M = 0.01
NARROW_M = 5.0  # a bunch needs more room than this
_DISMOUNT_FACTOR = 1000.0
_STEEPEST_FRAC = 0.5


@dataclass(frozen=True)
class Cyclist:
    """A rider who holds one power. The mass includes the bicycle."""

    power_w: float = 200.0
    mass_kg: float = 80.0

    def __post_init__(self) -> None:
        require_range("the power", self.power_w, 20, 1000, "W")
        require_range("the mass", self.mass_kg, 15, 400, "kg")


AMATEUR = Cyclist()


def cost_of_turning(mode: Mode, cost: Cost, turn_deg: Floats) -> Floats:
    """What turns of these angles cost, in seconds or metres.

    Nothing for a bend, rising with the square of the angle, and most for a U-turn. Walkers turn freely.
    """
    corner, u_turn = _TURNING[cost] if mode != Mode.FOOT else (0.0, 0.0)
    angle_deg = np.abs(turn_deg)
    return np.where(angle_deg == 180, u_turn, corner * (angle_deg / 90) ** 2 * (angle_deg > _BEND_DEG))


def danger_factor(network: Network) -> Floats:
    """By road, how many times its length a race goes to avoid its tunnels, narrows and level crossings."""
    roads = network.roads
    factor = np.where(roads["tunnel"], np.where(roads["unlit"], _UNLIT_FACTOR, _TUNNEL_FACTOR), 1.0)
    factor *= np.where(roads["width_m"] < NARROW_M, _NARROW_FACTOR, 1.0)
    rails_m = _LEVEL_CROSSING_M * roads["level_crossing"]
    return np.asarray(factor + rails_m / np.maximum(roads["length_m"], _LEAST_ROAD_M))


@dataclass(frozen=True, eq=False)
class Costs:
    """What the edges and turns of a network cost.

    `height_m` is by point of the network, and all 0 where there is no raster.
    """

    network: Network
    height_m: Floats
    cyclist: Cyclist

    def layers(self, mode: Mode) -> NDArray[np.uint8]:
        """By edge, the first mode of a union that may use it, or 0."""
        allowed = self.network.modes & np.uint8(mode)
        return allowed & -allowed

    def of_edges(self, mode: Mode, cost: Cost) -> Floats:
        """By edge, its cost to a traveller; infinite if he may not use it."""
        network, layers = self.network, self.layers(mode)
        if cost == "time":
            costs = self.time_s(mode)
        elif cost == "climbing":
            costs = network.length_m + _CLIMB_FACTOR * self.ascent_m()
        elif cost == "race":
            factor = network.usual("race_factor") ** _CHOOSINESS
            factor *= danger_factor(network)
            factor *= np.array(_RACE_FACTORS)[network.roads["surface"]]
            costs = network.length_m * np.repeat(factor, 2)
            costs *= np.where(network.pushed & layers, _DISMOUNT_FACTOR, 1.0)
        else:
            costs = network.length_m
        dearer = [_SECOND_CHOICE**choice for choice in range(len(mode))]
        return np.asarray(costs * np.select([layers == layer for layer in mode], dearer, np.inf))

    def of_turns(self, mode: Mode, cost: Cost) -> Floats:
        """By turn, its cost to a traveller; infinite if it is banned.

        A union may take a turn that is banned for the mode in use if another may, but as a last resort.
        """
        turns, layers = self.network.turns, self.layers(mode)
        in_use = layers[turns["before"]] & layers[turns["after"]]
        costs = cost_of_turning(mode, cost, turns["deg"]) + np.where(
            turns["banned"] & in_use, _TOLLS[cost], 0.0
        )
        return np.where(~turns["banned"] & np.uint8(mode), costs, np.inf)

    def tolls(self, mode: Mode, cost: Cost) -> Floats:
        """By edge, what keeps through traffic out of it. See `Planner.toll`."""
        return np.where(self.network.local & self.layers(mode), _TOLLS[cost], 0.0)

    def ascent_m(self) -> Floats:
        """By edge, the metres climbed along it."""
        rise_m = np.diff(self.height_m)
        return self._by_edge(np.maximum(rise_m, 0), np.maximum(-rise_m, 0))

    def time_s(self, mode: Mode) -> Floats:
        """By edge, the time of the first mode of a union that may use it; infinite for none."""
        step_m, layers = np.diff(self.network.position_m), self.layers(mode)
        grade_frac = np.clip(np.diff(self.height_m) / step_m, -_STEEPEST_FRAC, _STEEPEST_FRAC)

        def at_speed(speed: Callable[[Floats], Floats]) -> Floats:
            return self._by_edge(step_m / speed(grade_frac), step_m / speed(-grade_frac))

        speeds = {Mode.CAR: self._driving_mps, Mode.FOOT: self._walking_mps}
        times_s = [at_speed(speeds.get(layer, self._riding_mps)) for layer in mode]
        time_s = np.select([layers == layer for layer in mode], times_s, np.inf)
        pushed = self.network.pushed & layers
        return np.where(pushed, at_speed(self._walking_mps), time_s) if pushed.any() else time_s

    def _by_edge(self, forward: Floats, backward: Floats) -> Floats:
        """Sums over each road's segments, leaving out the gaps between roads."""
        road = self.network.road_of_point
        within = np.diff(road) == 0
        sums = [np.bincount(road[1:][within], steps[within]) for steps in (forward, backward)]
        return np.asarray(np.ravel(sums, "F"), dtype=float)

    def _of_segments(self, trait: str) -> NDArray[np.generic]:
        return np.asarray(self.network.roads[trait][self.network.road_of_point[:-1]])

    def _bend_mps(self) -> Floats:
        """The speed that the bends at the ends of each segment allow: v² = a R."""
        east_m, north_m = self.network.east_north_m
        legs, step_m = np.diff(north_m) + 1j * np.diff(east_m), np.diff(self.network.position_m)
        road = self.network.road_of_point
        turn_rad = np.abs(np.angle(legs[1:] * legs[:-1].conj())) * (road[2:] == road[:-2])
        bend_pm = np.pad(2 * turn_rad / np.maximum(step_m[1:] + step_m[:-1], 10.0), 1)[: len(road)]
        curvature_pm: Floats = np.maximum((bend_pm[1:] + bend_pm[:-1]) / 2, 1e-9)
        return np.sqrt(SIDEWAYS_FRAC * GRAVITY_MPS2 / curvature_pm)

    def _driving_mps(self, _: Floats) -> Floats:
        return np.asarray(np.minimum(self._of_segments("speed_mps"), self._bend_mps()))

    def _walking_mps(self, grade_frac: Floats) -> Floats:
        share = np.where(self._of_segments("kind") == KIND_CODES["steps"], _STEPS_SHARE, 1.0)
        return np.asarray(share * walking_mps(grade_frac))

    def _riding_mps(self, grade_frac: Floats) -> Floats:
        """The steady speed of the power balance, which depends on the road only through its pull."""
        rider, drag_kgpm = self.cyclist, power.drag_kgpm(_AIR_KGPM3, _CDA_M2, 1.0)
        pulls_npkg = np.linspace(-5, 5, 1001)
        speeds_mps = [
            power.steady_speed_mps(
                power.Load(float(rider.mass_kg), drag_kgpm, 0.0, rider.mass_kg * pull_npkg),
                power.CHAIN_EFFICIENCY * rider.power_w,
            )
            for pull_npkg in pulls_npkg.tolist()
        ]
        pull_npkg = power.road_npkg(grade_frac, np.take(_CRR, self._of_segments("surface").astype(int)))
        speed_mps = np.clip(np.interp(pull_npkg, pulls_npkg, speeds_mps), _PUSHING_MPS, _FASTEST_RIDE_MPS)
        return np.minimum(speed_mps, self._bend_mps())
