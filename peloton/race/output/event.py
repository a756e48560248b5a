"""What the story is made of: its riders, and the things that happen to them."""

from collections.abc import Iterable, Sequence
from dataclasses import dataclass
from enum import Enum, auto
from typing import NamedTuple

import numpy as np
from numpy.typing import NDArray

from peloton.base.text import listed
from peloton.engine.enums import EventKind, Reason
from peloton.engine.records import Table
from peloton.engine.rider import RiderState
from peloton.engine.state import Team
from peloton.race.scenario import Scenario
from peloton.race.setup.prospects import prospects_of

SMALL_BUNCH = 40  # fewer than this are the favourites' group

_WITH_TEAMS = 2  # a longer list of riders leaves out their teams


class Zone(Enum):
    """Where a rider is, as television puts it."""

    LEAD = auto()
    CHASE = auto()
    BUNCH = auto()
    BEHIND = auto()


@dataclass(frozen=True)
class Event:
    """Something that `riders` did, to or for `others`. Both are indices into the field.

    `zone` is where they were before it, and `bunch` is the size of the bunch. What `gap_s` and `count`
    measure depends on the kind, as its sentence shows. A `routine` event only fills a silence.
    """

    time_s: float
    distance_m: float
    kind: EventKind
    riders: Sequence[int]
    others: Sequence[int] = ()
    gap_s: float = 0.0
    count: int = 0
    zone: Zone = Zone.BUNCH
    bunch: int = 0
    reason: Reason = Reason.TO_SAVE_HIS_LEGS
    routine: bool = False


class Line(NamedTuple):
    """A row of the story."""

    time_s: float
    distance_m: float
    kind: str
    bibs: list[int]
    text: str
    headline: bool


@dataclass(frozen=True, eq=False)
class Cast:
    """Who is who. Riders are indices into the field, and lists have a value for each rider."""

    scenario: Scenario
    team: list[int]
    team_leader: list[int]  # whom his team looks after first
    team_card: list[int]  # the one of its captains who is likeliest to win today
    deficit_s: list[float]
    favourites: frozenset[int]
    captains: frozenset[int]  # all for whom a team rides
    race_leader: int | None  # known only from standings

    @classmethod
    def of(
        cls, scenario: Scenario, riders: Table[RiderState], teams: Table[Team], favourite: NDArray[np.bool_]
    ) -> "Cast":
        """Read the engine's tables. `favourite` marks those who were contenders on the start line."""
        first = np.lexsort((~favourite, ~teams["defends"][riders["team"]], riders["deficit_s"]))[0]
        ranked = np.lexsort((-prospects_of(scenario).chances[0], ~riders["captain"], riders["team"]))
        return cls(
            scenario,
            team=riders["team"].tolist(),
            team_leader=teams["leader"][riders["team"]].tolist(),
            team_card=ranked[teams["first"][riders["team"]]].tolist(),
            deficit_s=riders["deficit_s"].tolist(),
            favourites=frozenset(np.flatnonzero(favourite).tolist()),
            captains=frozenset(np.flatnonzero(riders["captain"]).tolist()),
            race_leader=int(first) if scenario.standings else None,
        )

    def bibs(self, riders: Iterable[int]) -> list[int]:
        return [self.scenario.field.riders[index].bib for index in riders]

    def name(self, index: int) -> str:
        return self.scenario.field.riders[index].name

    def team_name(self, index: int) -> str:
        """Give a rider's team, or his own name if he has none."""
        return self.scenario.field.riders[index].team or self.name(index)

    def named(self, index: int) -> str:
        """Give a rider's name with his team, and say if he leads the race."""
        notes = [self.scenario.field.riders[index].team, "race leader" * (index == self.race_leader)]
        return f"{self.name(index)} ({', '.join(filter(None, notes))})" if any(notes) else self.name(index)

    def names(self, riders: Sequence[int], most: int = 4, *, with_teams: int = _WITH_TEAMS) -> str:
        """List riders, with their teams if they are few. Of more than `most`, the best known are named."""
        if len(riders) > most:
            riders = sorted(riders, key=self._obscurity)
        word = self.named if len(riders) <= with_teams else self.name
        return listed([*map(word, riders[:most]), *[""] * (len(riders) - most)], most)

    def _obscurity(self, index: int) -> tuple[bool, bool, float]:
        return index not in self.favourites, index not in self.captains, self.deficit_s[index]
