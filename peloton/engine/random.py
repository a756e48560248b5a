"""Random numbers from a counter: one rider's draw never depends on what another has drawn."""

from enum import IntEnum, auto
from typing import cast

import numpy as np
from numpy.typing import NDArray

from peloton.base.kernel import inner_kernel
from peloton.engine.state import RaceState


class Stream(IntEnum):
    """What a number is drawn for."""

    WEATHER = 0
    DAY = auto()
    FORM = auto()
    FRAGILITY = auto()
    HANDLING = auto()
    GRID = auto()
    BREAK_APPETITE = auto()
    TIMING = auto()
    PLACE = auto()
    JITTER = auto()
    MOVE = auto()
    ATTACKER = auto()
    REACTION = auto()
    LETTING_GO = auto()
    MISHAP = auto()
    PILE_UP = auto()
    DELAY = auto()
    INJURY = auto()
    LEASH = auto()
    ECHELON = auto()
    THIRST = auto()
    JERSEY = auto()
    TEAM_APPETITE = auto()
    CLIMB_OFF = auto()
    DAY_APPETITE = auto()


@inner_kernel
def _mix(bits: np.uint64) -> np.uint64:
    """The finaliser of SplitMix64 (Steele, Lea and Flood 2014)."""
    bits = (bits ^ (bits >> np.uint64(30))) * np.uint64(0xBF58476D1CE4E5B9)
    bits = (bits ^ (bits >> np.uint64(27))) * np.uint64(0x94D049BB133111EB)
    return bits ^ (bits >> np.uint64(31))


@inner_kernel
def uniform(seed: np.uint64, who: int, when: int, stream: Stream) -> float:
    """A number strictly between 0 and 1 that depends on nothing but the arguments."""
    key = _mix(seed + np.uint64(0x9E3779B97F4A7C15)) + np.uint64(np.int64(who) * 64 + stream.value)
    bits = _mix(_mix(key) + np.uint64(when) * np.uint64(0x9E3779B97F4A7C15))
    return (np.float64(bits >> np.uint64(12)) + 0.5) * 2.0**-52


@inner_kernel
def draw(race: RaceState, who: int, stream: Stream) -> float:
    """This moment's number for a bib, or for 0, the race itself."""
    return uniform(race.seed, who, int(2.0 * race.time_s), stream)


@inner_kernel
def wander(race: RaceState, stream: Stream, every_s: float) -> float:
    """A number from 0 to 1 that drifts smoothly to a new value once in `every_s`."""
    turns = race.time_s / every_s
    last, coming = uniform(race.seed, 0, int(turns), stream), uniform(race.seed, 0, int(turns) + 1, stream)
    return last + (coming - last) * (turns % 1.0)


@inner_kernel
def happens(race: RaceState, who: int, stream: Stream, mean_wait_s: float) -> bool:
    """Say whether something with this mean wait came up. Only a thorough look asks."""
    return race.thorough and draw(race, who, stream) * mean_wait_s < race.routine_s


def uniforms(seed: int, who: NDArray[np.integer], stream: Stream, when: int = 0) -> NDArray[np.float64]:
    """One number for each key, for what is drawn before the start. `uniform` runs on numpy arrays too."""
    with np.errstate(over="ignore"):
        return np.reshape(uniform(np.uint64(seed), cast(int, who.astype(np.int64)), when, stream), who.shape)


def normals(seed: int, who: NDArray[np.integer], stream: Stream) -> NDArray[np.float64]:
    """Standard normal numbers by the Box-Muller transform, cut off at 2.5 either side."""
    radius = np.sqrt(-2 * np.log(uniforms(seed, who, stream, 1)))
    return np.asarray(np.clip(radius * np.cos(2 * np.pi * uniforms(seed, who, stream, 2)), -2.5, 2.5))
