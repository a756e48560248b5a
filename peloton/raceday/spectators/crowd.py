"""Who wants to go where, and when."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from peloton.base.errors import InputError, require_range
from peloton.formats.transport.shuttles import CARGOES

MOST_TRAVELLERS = 500_000


@dataclass(frozen=True)
class Demand:
    """So many people, and consignments of mail and of goods, which leave from `depot` if there is one.

    They set off from `earliest_s` until `latest_s` before the start. All that is at a depot is ready first.
    """

    people: int
    mail: int = 0
    goods: int = 0
    depot: str | None = None
    earliest_s: float = 10_800.0
    latest_s: float = 3600.0

    def __post_init__(self) -> None:
        for cargo in CARGOES:
            require_range(cargo, getattr(self, cargo), 0, MOST_TRAVELLERS)
        if not self.people + self.mail + self.goods:
            raise InputError("there is nobody and nothing to carry; give a number of people")
        earliest_min, latest_min = self.earliest_s / 60, self.latest_s / 60
        require_range("the earliest setting off", earliest_min, -1440, 1440, "min before the start")
        require_range("the latest setting off", latest_min, -1440, earliest_min, "min before the start")


def draw_travellers(demand: Demand, cargo: str, stops: int, points: int, seed: int) -> pd.DataFrame:
    """A `stop`, a `point` and a `depart_s` for each, all drawn evenly. Each cargo has its own draw."""
    draw, count = np.random.default_rng([seed, CARGOES.index(cargo)]), getattr(demand, cargo)
    stop, point = draw.integers(stops, size=count), draw.integers(points, size=count)
    depart_s = draw.uniform(-demand.earliest_s, -demand.latest_s, count).round()
    return pd.DataFrame({"stop": stop, "point": point, "depart_s": depart_s})
