"""A stage race as it is planned, and how a tour file is opened as one."""

import datetime
import os
from collections.abc import Mapping, Set
from dataclasses import KW_ONLY, dataclass
from dataclasses import field as default
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any

from peloton.base.errors import InputError, blaming, require_range
from peloton.base.files import FilePath
from peloton.base.text import one_line
from peloton.course.load import bundled_courses, course_of_plan
from peloton.course.surroundings import Surroundings
from peloton.formats.common.files import stem
from peloton.formats.racing.scenario_file import USUAL_BONUSES_S, TourFile, read_tour_file
from peloton.maps.heights.ground import Rasters
from peloton.race.load.classifications import read_overall, written_overall, written_points, written_riders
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
        rest_days: The numbers of the stages that follow a rest day.
        first_stage: The number of the first of `stages`: 0 for a prologue, or more for a race under way.
        standings, points, mountain_points: Each rider's deficit in seconds and his points so far, by bib.
        out: The bibs of those who have left the race already.
        young: The bibs of those who race for the young riders' jersey.
        notes: What was mended or guessed while loading.
    """

    stages: tuple[Scenario, ...]
    _: KW_ONLY
    name: str = "Tour"
    bonuses_s: tuple[int, ...] = USUAL_BONUSES_S
    sprint_bonuses_s: tuple[int, ...] = ()
    rest_days: tuple[int, ...] = ()
    first_stage: int = 1
    standings: Mapping[int, float] = default(default_factory=dict, hash=False)
    points: Mapping[int, float] = default(default_factory=dict, hash=False)
    mountain_points: Mapping[int, float] = default(default_factory=dict, hash=False)
    out: Set[int] = frozenset()
    young: Set[int] = frozenset()
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        object.__setattr__(self, "stages", tuple(self.stages))
        require_range("the number of stages", len(self.stages), 1, MOST_STAGES)
        require_range("the first stage", self.first_stage, 0, MOST_STAGES + 1 - len(self.stages))
        if len({stage.field.columns["bib"].tobytes() for stage in self.stages}) > 1:
            raise InputError("every stage of a tour must have the same riders")
        named = {*self.standings, *self.points, *self.mountain_points, *self.out, *self.young}
        if strangers := named - {*self.stages[0].field.columns["bib"].tolist()}:
            raise InputError(f"the tour names bib {strangers.pop()!r}, which is not in its field")
        next(iter(self.days.values())).without(self.out)  # refuses a bad bonus, or a race with nobody left

    @cached_property
    def days(self) -> dict[int, Scenario]:
        """Each stage by its number, told where in the race it lies, its date and the bonuses.

        One stage with a date gives the others theirs. A race under way that does not say how far it has got
        is taken to be in the middle of three weeks.
        """
        numbers = range(self.first_stage, self.first_stage + len(self.stages))
        days = [datetime.timedelta(at + sum(rest <= at for rest in self.rest_days)) for at in numbers]
        day_0 = next((one.date - day for one, day in zip(self.stages, days, strict=True) if one.date), None)
        numbered = self.first_stage > 1 or not self.standings
        return {
            number: stage.changed(
                stage=number if numbered else None,
                stages=max(numbers[-1], 1) if numbered else None,
                date=stage.date or (day_0 and day_0 + day),
                bonuses_s=self.bonuses_s,
                sprint_bonuses_s=self.sprint_bonuses_s,
            )
            for number, stage, day in zip(numbers, self.stages, days, strict=True)
        }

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
        standings: FilePath | None = None,
        directors: Mapping[str, Director] = {},
    ) -> "Tour":
        """Open a tour file. The options override the file, on every stage.

        Args:
            source: A TOML file, or `one-week` for the bundled tour.
            last_km: Race only the last so many kilometres of each stage.
            dem: Files of ground heights, as for `Course.load`.
            roadmap: A map on whose roads to lay the course, as for `Course.load`.
            field, riders: The start list and its size, as for `Field.load`.
            standings: A file of the overall standings, or of the stages so far, from which the race goes on.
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
                    course = course_of_plan(path, plan, around)
                    stages.append(stage_scenario(path, plan, course, starters, last_km=last_km))
        directors = stages[0].changed(directors=directors).directors
        with blaming(path):
            so_far = _so_far(path, written, starters, standings)
            numbered = enumerate(written.stages, so_far["first_stage"])
            return cls(
                tuple(stage.changed(directors=directors) for stage in stages),
                name=one_line(written.name) or stem(path),
                bonuses_s=written.bonuses_s,
                sprint_bonuses_s=written.sprint_bonuses_s,
                rest_days=tuple(number for number, plan in numbered if plan.rest_day_before),
                **so_far,
            )


def _so_far(path: Path, written: TourFile, field: Field, standings: FilePath | None) -> dict[str, Any]:
    """The attributes of a `Tour` that say how the race stands before its first stage."""
    overall = (
        read_overall(Path(standings), field) if standings else written_overall(path, written.standings, field)
    )
    notes, found = list(overall.notes), dict[str, Any]()
    for key in ("points", "mountain_points"):
        with blaming(f"[{key}]"):
            found[key] = written_points(path, getattr(written, key), field, notes)
        if overall.deficits_s and not found[key]:
            notes.append(f"{path.name}: gives no `{key}`, so that classification counts only these stages")
    with blaming("`young`"):
        found["young"] = written_riders(path, written.young or [], field, notes)
    first_stage = (overall.stages_over or 0) + 1 if written.first_stage is None else written.first_stage
    if overall.deficits_s and first_stage <= 1:
        notes.append(f"{path.name}: say with `first_stage` how far the race has got; teams ride by it")
    found |= {"first_stage": first_stage, "standings": overall.deficits_s, "out": overall.out}
    return found | {"notes": tuple(notes)}
