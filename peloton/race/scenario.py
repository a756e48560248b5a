"""All that is given about a race. With a seed, it decides the race to the last bit."""

import datetime
import os
from collections.abc import Iterable, Mapping, Set
from dataclasses import KW_ONLY, dataclass, replace
from dataclasses import field as default
from functools import cached_property
from pathlib import Path
from typing import TYPE_CHECKING, Any, NamedTuple

from peloton.base.errors import InputError, require_range
from peloton.base.files import FilePath
from peloton.course.course import Course
from peloton.course.load import scenario_file_of
from peloton.engine.params.catalogue import Params, Value, check_params, make_params, usual_params
from peloton.formats.racing.rider_file import Athlete
from peloton.formats.racing.scenario_file import USUAL_BONUSES_S
from peloton.maps.heights.ground import Rasters
from peloton.race.conditions.mid_race import Situation
from peloton.race.conditions.stoppages import Stoppage
from peloton.race.conditions.terrain import Terrain, read_terrain
from peloton.race.conditions.weather import Weather
from peloton.race.orders.director_file import Director, DirectorFile
from peloton.race.orders.order import Order
from peloton.race.programme import Programme
from peloton.race.riders.field import Field
from peloton.race.riders.guests import with_guests

if TYPE_CHECKING:
    from peloton.maps.roadmap import RoadMap

MOST_STAGES = 100

_LONGEST_DEFICIT_S = 360_000.0
_USUAL_STAGES = 21
_READING_THE_ROAD = ("terrain.", "chances.", "road.", "mishaps.", "body.cobbles", "situation.decisive")


class StandInField(Field):
    """The WorldTour field where the user named none. Race day's closing times never rest on it alone."""

    @classmethod
    def unless(cls, source: str | os.PathLike[str] | None = None, riders: int | None = None) -> Field:
        """Open the field that was named, or else stand in for one."""
        return Field.load(source, riders=riders) if source else cls.load(riders=riders)


class ForecastFile(NamedTuple):
    """A forecast's file, and the time zone of the start; with none, the start is on the file's own clock."""

    path: Path
    zone: datetime.tzinfo | None


@dataclass(frozen=True)
class Scenario:
    """Everything that is given about a race: the course, the riders, the weather and the orders.

    It is frozen: `dataclasses.replace` gives a changed copy.

    Attributes:
        course: The road.
        field: The start list; by default the invented WorldTour field.
        weather: What is not given is drawn for each race.
        time_trial: Riders start alone, a minute apart. The course may say so too.
        team_trial: Teams start five minutes apart.
        one_day: The favourites race for today's win, not for a stage race. The course may say so too.
        orders: What riders are told to do, and when.
        standings: Each rider's deficit overall in seconds, by bib. One who is left out is far down.
        bonuses_s, sprint_bonuses_s: Seconds that the first riders gain in the standings, at the finish of a
            road stage and at each intermediate sprint.
        legs: A factor from 0.5 to 1.5 on a rider's power, by bib.
        directors: By team, a function or class that is shown the race and returns orders, or its file.
        start_time: The time of day at kilometre zero, for timetables.
        date: The day of the race. Its month sets the usual weather, and its year the usual pace.
        stage, stages: Which stage it is, of how many. By default it is the middle of a three-week tour.
        points: Each rider's points in the sprinters' standings, by bib.
        situation, stoppages: A start in mid-race, and stops at closed roads. They come from scenario files.
        mishaps: If false, nobody crashes or punctures.
        form: If false, everybody has his usual legs, with no good or bad day.
        parameters: Numbers of the model to change, by the names that `peloton.parameters()` lists.
        programme: The organiser's arrangements: stated speeds, fixed closures and contacts.
        forecast: Where `weather.hourly` came from. `pace` reads it again, for a lone rider's own hours.
        notes: What was mended or guessed while loading.
    """

    course: Course
    _: KW_ONLY
    field: Field = default(default_factory=StandInField.unless)
    weather: Weather = default(default_factory=Weather)
    time_trial: bool = False
    team_trial: bool = False
    one_day: bool = False
    orders: tuple[Order, ...] = ()
    standings: Mapping[int, float] = default(default_factory=dict, hash=False)
    bonuses_s: tuple[int, ...] = USUAL_BONUSES_S
    sprint_bonuses_s: tuple[int, ...] = ()
    legs: Mapping[int, float] = default(default_factory=dict, hash=False)
    directors: Mapping[str, Director] = default(default_factory=dict, hash=False)
    start_time: datetime.time | None = None
    date: datetime.date | None = None
    stage: int | None = None
    stages: int | None = None
    points: Mapping[int, float] = default(default_factory=dict, hash=False)
    situation: Situation | None = None
    stoppages: tuple[Stoppage, ...] = ()
    mishaps: bool = True
    form: bool = True
    parameters: Mapping[str, Value] = default(default_factory=dict, hash=False)
    programme: Programme = default(default_factory=Programme)
    forecast: ForecastFile | None = default(default=None, compare=False)
    notes: tuple[str, ...] = ()

    def __post_init__(self) -> None:
        directors = {
            self.field.find_team(team): DirectorFile.read(os.fspath(given))
            if isinstance(given, str | os.PathLike)
            else given
            for team, given in self.directors.items()
        }
        object.__setattr__(self, "directors", directors)
        object.__setattr__(self, "time_trial", self.time_trial or self.team_trial or self.course.time_trial)
        object.__setattr__(self, "orders", tuple(self.orders))
        bibs = {rider.bib for rider in self.field.riders}
        if strangers := {*self.standings, *self.legs, *self.points} - bibs:
            raise InputError(
                f"`standings`, `legs` or `points` has {strangers.pop()!r}, which is no bib of the field"
            )
        for deficit_s in self.standings.values():
            require_range("a deficit in the standings", deficit_s, 0, _LONGEST_DEFICIT_S, "s")
        for bonus_s in (*self.bonuses_s, *self.sprint_bonuses_s):
            require_range("a bonus", min(max(bonus_s, -1), 1000), 0, 120, "s")
        for factor in self.legs.values():
            require_range("a rider's legs", factor, 0.5, 1.5)
        check_params(self.parameters)
        require_range("the number of stages", self.stage_and_stages[1], 1, MOST_STAGES)
        require_range("the stage", self.stage_and_stages[0], 0, self.stage_and_stages[1])
        if self.one_day and self.standings:
            raise InputError("a one-day race has no standings; leave out one or the other")
        if self.situation and self.time_trial:
            raise InputError("a time trial cannot start from a situation on the road")
        if self.situation:
            self.situation.require_fits(self.course, self.terrain, bibs)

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
        guests: Iterable[Athlete | str | os.PathLike[str]] = (),
        weather: Weather | None = None,
        time_trial: bool = False,
        one_day: bool = False,
        standings: FilePath | None = None,
        directors: Mapping[str, Director] = {},
    ) -> "Scenario":
        """Open a scenario file, or any course. The options override the file.

        Args:
            source: A file, or the name of a bundled course or scenario.
            last_km: Race only the last so many kilometres.
            dem: Files of ground heights, as for `Course.load`.
            roadmap: A map on whose roads to lay the course, as for `Course.load`.
            field, riders: The start list and its size, as for `Field.load`.
            guests: Real riders, or their rider files, who join the field.
            weather: What it gives replaces the file's, and the rest stays.
            standings: A file of the overall standings, or of the stages so far. Who is out does not start.
            time_trial, one_day, directors: As the attributes.
        """
        from peloton.race.load.scenario import note_surfaces, scenario_of_file, with_standings

        written = scenario_file_of(source)
        course = Course.load(source, last_km=None if written else last_km, dem=dem, roadmap=roadmap)
        if written:
            scenario = scenario_of_file(*written, course, last_km=last_km, field=field, riders=riders)
        else:
            scenario = cls(course, field=StandInField.unless(field, riders))
        scenario = scenario.changed(
            field=with_guests(scenario.field, guests, alone=time_trial or scenario.time_trial),
            weather=(weather or Weather()).over(scenario.weather),
            time_trial=time_trial or scenario.time_trial,
            team_trial=scenario.team_trial and not time_trial,
            one_day=one_day or scenario.one_day,
            directors=directors,
        )
        if standings is not None:
            scenario = with_standings(scenario, Path(standings))
        return scenario if course.surroundings.roadmap else note_surfaces(scenario)

    @cached_property
    def params(self) -> Params:
        """The engine's record of all parameters."""
        return make_params(self.parameters) if self.parameters else usual_params()

    @cached_property
    def terrain(self) -> Terrain:
        """The road as the directors read it."""
        return read_terrain(self.course, self.field, self.params, one_day=self.is_one_day)

    @property
    def has_own_field(self) -> bool:
        """Whether the user chose the field: by naming one, or by giving its riders orders or standings."""
        spoken_of = (
            self.orders or self.standings or self.legs or self.points or self.directors or self.situation
        )
        return bool(spoken_of) or not isinstance(self.field, StandInField)

    @property
    def has_known_pace(self) -> bool:
        """Whether the user chose the field or stated a speed."""
        return self.has_own_field or bool(self.programme.speeds_mps)

    @property
    def is_one_day(self) -> bool:
        """Whether it is raced as a one-day race, which a race with standings never is."""
        return (self.one_day or self.course.one_day) and not self.standings

    @property
    def stage_and_stages(self) -> tuple[int, int]:
        """Which stage it is and of how many, with what is not given supposed. A prologue is stage 0."""
        stages = _USUAL_STAGES if self.stages is None else self.stages
        return (stages + 1) // 2 if self.stage is None else self.stage, stages

    @property
    def from_m(self) -> float:
        """Where the head of the race is when the simulation starts."""
        return self.course.distance_m - self.situation.to_go_m if self.situation else 0.0

    def changed(self, **changes: Any) -> "Scenario":
        """Give a changed copy, as `dataclasses.replace` does, without reading the same road again.

        Args:
            changes: New values by the names of the attributes, such as `mishaps=False`.
        """
        changed = replace(self, **changes)
        same = changed.course is self.course and changed.field is self.field
        altered = {name for name, _ in _pairs(self.parameters) ^ _pairs(changed.parameters)}
        same &= changed.is_one_day == self.is_one_day and not any(
            name.startswith(_READING_THE_ROAD) for name in altered
        )
        if same and "terrain" in vars(self):
            vars(changed)["terrain"] = self.terrain
        return changed

    def without(self, bibs: Set[int]) -> "Scenario":
        """Give a copy in which the riders with these `bibs` do not start, and no order names them."""
        if not bibs:
            return self
        riders = tuple(rider for rider in self.field.riders if rider.bib not in bibs)
        by_bib = {
            name: {bib: value for bib, value in getattr(self, name).items() if bib not in bibs}
            for name in ("standings", "legs", "points")
        }
        teams = {rider.team for rider in riders}
        return self.changed(
            field=replace(self.field, riders=riders),
            orders=[order for order in self.orders if not {order.bib, *order.rivals} & bibs],
            directors={team: director for team, director in self.directors.items() if team in teams},
            situation=self.situation and self.situation.without(bibs),
            **by_bib,
        )


def _pairs(parameters: Mapping[str, Value]) -> set[tuple[str, str]]:
    return {(name, repr(value)) for name, value in parameters.items()}
