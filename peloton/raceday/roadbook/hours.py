"""The hours for which a place is shut, when the race may pass it many times."""

from collections.abc import Iterable
from dataclasses import dataclass

from peloton.course.passing import Passing

Spell = tuple[float, float]

_WORTH_OPENING_S = 600.0  # a road is not reopened for less; an estimate


@dataclass(frozen=True)
class Hours:
    """Works out closing times from the passing of the race, and the margins before and after it."""

    passing: Passing
    before_s: float
    after_s: float

    def of_pass(self, from_m: float, to_m: float) -> Spell:
        """When a stretch of the course closes and reopens."""
        first_s, last_s = self.passing.between(from_m, to_m)
        return first_s - self.before_s, last_s + self.after_s

    def of_place(self, passes_m: Iterable[tuple[float, float]], fixed: Iterable[Spell] = ()) -> list[Spell]:
        """The spells for which a place is shut, given the stretches of course on it and any fixed hours."""
        spells: list[Spell] = []
        for closes_s, opens_s in sorted([*(self.of_pass(*ends_m) for ends_m in passes_m), *fixed]):
            if spells and closes_s - spells[-1][1] < _WORTH_OPENING_S:
                spells[-1] = spells[-1][0], max(spells[-1][1], opens_s)
            else:
                spells.append((closes_s, opens_s))
        return spells
