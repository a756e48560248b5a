"""A stage race as it is planned, and how a tour file is opened as one."""

import os
from collections.abc import Mapping
from dataclasses import KW_ONLY, dataclass
from pathlib import Path
from typing import TYPE_CHECKING

from peloton.base.errors import InputError, blaming, require_range
from peloton.base.files import FilePath
from peloton.base.text import one_line
from peloton.course.load import bundled_courses, course_of_plan
from peloton.course.surroundings import Surroundings
from peloton.formats.common.files import stem
from peloton.formats.racing.scenario_file import read_tour_file
from peloton.maps.heights.ground import Rasters
from peloton.race.load.scenario import field_source, stage_scenario, with_roles
from peloton.race.orders.director_file import Director
from peloton.race.riders.field import Field
from peloton.race.scenario import Scenario

if TYPE_CHECKING:
    from peloton.maps.roadmap import RoadMap

MOST_STAGES = 99


@dataclass(frozen=True)
class Tour:
    """A stage race, ready to be raced by `tour` or `tour_odds`.

    Attributes:
        stages: A scenario for each day. All have the same riders, in the same order.
        name: What the race is called.
        bonuses_s: Seconds taken off the times of the first riders on a road stage.
        sprint_bonuses_s: Likewise at each intermediate sprint.
        rest_days: The stages, counted from 1, that follow a rest day.
    """

    stages: tuple[Scenario, ...]
    _: KW_ONLY
    name: str = "Tour"
    bonuses_s: tuple[int, ...] = (10, 6, 4)
    sprint_bonuses_s: tuple[int, ...] = ()
    rest_days: tuple[int, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "stages", tuple(self.stages))
        require_range("the number of stages", len(self.stages), 1, MOST_STAGES)
        for bonus_s in (*self.bonuses_s, *self.sprint_bonuses_s):
            require_range("a bonus", min(max(bonus_s, -1), 1000), 0, 120, "s")
        if len({stage.field.columns["bib"].tobytes() for stage in self.stages}) > 1:
            raise InputError("every stage of a tour must have the same riders")

    @classmethod
    def load(
        cls,
        source: str | os.PathLike[str],
        *,
        last_km: float | None = None,
        dem: Rasters = None,
        roadmap: "FilePath | RoadMap | None" = None,
        field: str | os.PathLike[str] | None = None,
        riders: int | None = None,
        directors: Mapping[str, Director] = {},
    ) -> "Tour":
        """Open a tour file. The options override the file, on every stage.

        Args:
            source: A TOML file, or `one-week` for the bundled tour.
            last_km: Race only the last so many kilometres of each stage.
            dem: Files of ground heights, as for `Course.load`.
            roadmap: A map on whose roads to lay the course, as for `Course.load`.
            field, riders: The start list and its size, as for `Field.load`.
            directors: Your own tactics for some teams, as in `Scenario`.
        """
        bundled = bundled_courses("tours")
        path = bundled.get(os.fspath(source).lower(), Path(source))
        if not path.exists():
            raise InputError(f"{source}: no such tour file; the bundled tour is {', '.join(bundled)}")
        written, stages, around = read_tour_file(path), [], Surroundings.of(dem, roadmap)
        with blaming(path):
            require_range("the number of stages", len(written.stages), 1, MOST_STAGES)
            if any(team.orders for team in written.teams):
                raise InputError("orders belong to one stage; move them to its [[stages.teams]]")
            starters = Field.load(
                field or field_source(path, written.field),
                riders=written.riders if riders is None else riders,
            )
            starters = with_roles(starters, written.teams)
            for number, plan in enumerate(written.stages, 1):
                with blaming(f"stage {number}"):
                    stages.append(
                        stage_scenario(
                            path, plan, course_of_plan(path, plan, around), starters, last_km=last_km
                        )
                    )
        directors = stages[0].changed(directors=directors).directors
        with blaming(path):
            return cls(
                tuple(stage.changed(directors=directors) for stage in stages),
                name=one_line(written.name) or stem(path),
                bonuses_s=written.bonuses_s,
                sprint_bonuses_s=written.sprint_bonuses_s,
                rest_days=tuple(at for at, plan in enumerate(written.stages, 1) if plan.rest_day_before),
            )
