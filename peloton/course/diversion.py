"""What a course remembers of its detours, and of the closed roads that called for them."""

from collections.abc import Iterable
from dataclasses import dataclass, replace
from typing import NamedTuple

from peloton.base.errors import require_range
from peloton.base.text import length, listed, one_line
from peloton.maps.modes import EVERYONE, Mode

Position = tuple[float, float]

_LONGEST_ROAD_M = 1e7


class ShutStretch(NamedTuple):
    """`length_m` of road round a middle, on the OpenStreetMap way of this id or else on the nearest."""

    lat_deg: float
    lon_deg: float
    length_m: float = 0.0
    way: int = 0


@dataclass(frozen=True)
class KeptClosure:
    """A closed road, told so that it can be found on any map. `modes` are as `car+bike`.

    Its hours are of the race clock, and None where it has no start or no end. With `start_s`, the seconds
    from midnight to the start that they were counted from, they keep to the time of day.
    """

    name: str
    stretches: tuple[ShutStretch, ...]
    modes: str
    from_s: float | None = None
    until_s: float | None = None
    start_s: float | None = None

    @classmethod
    def at(cls, name: str, spot: Position) -> "KeptClosure":
        """Close the road at one spot, for everyone and all day."""
        return cls(name, (ShutStretch(*spot),), EVERYONE.word)

    def verified(self) -> "KeptClosure":
        """Check a closure that comes from a file, and make its name safe to print."""
        Mode.parse(self.modes)
        for stretch in self.stretches:
            require_range("a closure's latitude", stretch.lat_deg, -90, 90)
            require_range("a closure's longitude", stretch.lon_deg, -180, 180)
            require_range("a closure's length", stretch.length_m, 0, _LONGEST_ROAD_M, "m")
        return replace(self, name=one_line(self.name))


@dataclass(frozen=True)
class Diversion:
    """From `start_m` to `end_m` the race goes `via` other roads, and not along `was_m` of its old ones.

    `given_up` is that old way, and `closed_at` the spot on it that is shut. `effects` tell what became of
    the sprints, feeds and climbs there.
    """

    closure: str
    start_m: float
    end_m: float
    was_m: float
    via: tuple[str, ...]
    effects: tuple[str, ...]
    closed_at: Position
    given_up: tuple[Position, ...]

    @property
    def extra_m(self) -> float:
        """How much longer the new way is than the old."""
        return self.end_m - self.start_m - self.was_m

    @property
    def text(self) -> str:
        """The detour in a sentence or two."""
        via = f" by {listed(list(self.via), 5)}" if self.via else ""
        return (
            f"Closed: {self.closure}. The race leaves its course at km {max(self.start_m, 0) / 1000:.1f} "
            f"and is back on it at km {self.end_m / 1000:.1f}{via}, which is {longer(self.extra_m)}."
        )

    def moved(self, by_m: float) -> "Diversion":
        """The same detour, `by_m` farther from the start."""
        return replace(self, start_m=self.start_m + by_m, end_m=self.end_m + by_m)

    def tidied(self) -> "Diversion":
        """The same detour, with texts that came from a file made safe to print."""
        via, effects = (tuple(map(one_line, texts)) for texts in (self.via, self.effects))
        return replace(self, closure=one_line(self.closure), via=via, effects=effects)


def longer(extra_m: float) -> str:
    """Write a change of length: `140 m longer`."""
    if abs(extra_m) <= 5:
        return "no longer"
    return f"{length(abs(extra_m))} {'longer' if extra_m > 0 else 'shorter'}"


def after_cut(diversions: Iterable[Diversion], cut_m: float) -> tuple[Diversion, ...]:
    """The detours that are left when the first `cut_m` of a course are dropped."""
    return tuple(one.moved(-cut_m) for one in diversions if one.end_m > cut_m)
