"""One dangerous place on a course."""

from dataclasses import dataclass
from typing import Literal

Kind = Literal[
    "u_turn", "oncoming", "crossing", "catching", "level_crossing", "tunnel", "finish", "narrowing", "bend"
]

# Any course has some of these, and signs them. The other kinds are reasons to change the course.
_EVERYDAY = ("narrowing", "bend", "catching")


@dataclass(frozen=True)
class Hazard:
    """A danger from `distance_m` to `end_m` of a course. `again_m` are where later laps come to it."""

    kind: Kind
    distance_m: float
    end_m: float
    text: str
    again_m: tuple[float, ...] = ()

    @property
    def serious(self) -> bool:
        """Whether it is a reason to change the course, and not only to warn the riders."""
        return self.kind not in _EVERYDAY
