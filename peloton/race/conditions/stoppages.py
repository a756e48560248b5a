"""Where a race is stopped for a closed road."""

import math
from collections.abc import Sequence
from dataclasses import dataclass

from peloton.engine.records import Table, table
from peloton.engine.state import Halt


@dataclass(frozen=True)
class Stoppage:
    """A race that gets to `distance_m` after `from_s` stands `for_s`, or `until_s` if that is sooner."""

    distance_m: float
    for_s: float = math.inf
    from_s: float = 0.0
    until_s: float = math.inf

    def moved(self, by_m: float, by_s: float) -> "Stoppage":
        """The same stoppage, so much further along the road and later in the race."""
        return Stoppage(self.distance_m + by_m, self.for_s, self.from_s + by_s, self.until_s + by_s)


def halt_table(stoppages: Sequence[Stoppage]) -> Table[Halt]:
    """Give stoppages as the engine's rows: in the order of the road, and then one at infinity."""
    rows = [*sorted(stoppages, key=lambda stoppage: stoppage.distance_m), Stoppage(math.inf)]
    return table(Halt, len(rows), {name: [getattr(row, name) for row in rows] for name in vars(rows[0])})
