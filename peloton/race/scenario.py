"""All that is given about a race. With a seed, it decides the race to the last bit."""

import os
from dataclasses import KW_ONLY, dataclass
from dataclasses import field as default
from functools import cached_property

from peloton.course.course import Course
from peloton.race.field import Field
from peloton.race.order import Order
from peloton.race.terrain import Terrain, read_terrain
from peloton.race.weather import Weather


@dataclass(frozen=True)
class Scenario:
    """A course, who races on it, in what weather and under what orders.

    It is a time trial if `time_trial` or the course says so.
    """

    course: Course
    _: KW_ONLY
    field: Field = default(default_factory=Field.load)
    weather: Weather = default(default_factory=Weather)
    time_trial: bool = False
    orders: tuple[Order, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "time_trial", self.time_trial or self.course.time_trial)
        object.__setattr__(self, "orders", tuple(self.orders))

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str],
        *,
        last_km: float | None = None,
        field: str | os.PathLike[str] | None = None,
        riders: int | None = None,
        weather: Weather | None = None,
        time_trial: bool = False,
    ) -> "Scenario":
        """Open whatever a user names as a course, with the options of the command line."""
        return cls(
            Course.load(source, last_km=last_km),
            field=Field.load(field or "worldtour", riders=riders),
            weather=weather or Weather(),
            time_trial=time_trial,
        )

    @cached_property
    def _terrain(self) -> Terrain:
        return read_terrain(self.course, self.field)
