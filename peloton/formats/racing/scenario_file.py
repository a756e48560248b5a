"""Scenario and tour files as they are written. Whether their names and numbers fit is decided elsewhere."""

from dataclasses import dataclass, fields
from pathlib import Path
from typing import Any, TypeVar

from peloton.base.errors import InputError, blaming
from peloton.formats.common.documents import Checked, checked, read_toml
from peloton.formats.racing.course_file import Layout

VERSION = 1
USUAL_BONUSES_S = (10, 6, 4)

Record = TypeVar("Record")

_YES_OR_NO = ("time_trial", "team_trial", "one_day", "mishaps", "form", "rain", "rest_day_before")
_LISTS = (
    "guests",
    "orders",
    "helpers",
    "free",
    "teams",
    "groups",
    "closures",
    "stages",
    "favourites",
    "bonuses_s",
    "sprint_bonuses_s",
    "dem",
    "speed_kmh",
    "fixed_closures",
    "contacts",
)  # one entry may stand without its list
_BY_RIDER = ("standings", "points", "mountain_points")  # tables whose keys are names
_DEEPEST = 5


@dataclass(frozen=True)
class WeatherTable(Checked):
    """The `[weather]` table. Each value is a number or a pair; `rain` is true, false or a chance."""

    wind_mps: Any = None
    wind_kmh: Any = None
    wind_from_deg: Any = None
    temperature_c: Any = None
    rain: Any = None
    forecast: str | None = None


@dataclass(frozen=True)
class TeamPlan(Checked):
    """One team's plan for a stage. Riders are named or given by their bibs."""

    name: str
    leader: Any = None
    sprinter: Any = None
    helpers: tuple[Any, ...] = ()
    free: tuple[Any, ...] = ()
    orders: tuple[str, ...] = ()


@dataclass(frozen=True)
class GroupTable(Checked):
    """A group on the road, in a race that starts part of the way through."""

    riders: tuple[Any, ...]
    lead: Any = None
    behind: Any = None


@dataclass(frozen=True)
class SituationTable(Checked):
    """The `[situation]` table: where a race starts, and its groups there."""

    km_to_go: float
    elapsed: Any = None
    groups: tuple[GroupTable, ...] = ()
    favourites: tuple[Any, ...] = ()
    others_behind: Any = None


@dataclass(frozen=True)
class ClosureTable(Checked):
    """A road that closes during the race.

    It closes `after` so much racing. The race goes round it, unless told for how long to `stop`.
    """

    road: str
    after: Any = None
    stop: Any = None


@dataclass(frozen=True)
class NeutralTable(Checked):
    """The `[neutral]` table: the first `km` of the course are ridden behind the car, from `start`."""

    km: float | None = None
    start: Any = None


@dataclass(frozen=True)
class ContactTable(Checked):
    """Somebody to ring on the day."""

    phone: Any
    role: str = ""
    name: str = ""


@dataclass(frozen=True)
class StagePlan(Checked):
    """What a scenario and a stage of a tour both say."""

    course: str
    name: str = ""
    last_km: float | None = None
    date: Any = None
    start: Any = None
    time_trial: bool = False
    team_trial: bool = False
    weather: WeatherTable | None = None
    teams: tuple[TeamPlan, ...] = ()
    closures: tuple[ClosureTable, ...] = ()


@dataclass(frozen=True)
class ScenarioFile(StagePlan):
    """A scenario file: one stage, with its field and its organiser's arrangements."""

    one_day: bool = False
    stage: int | None = None
    stages: int | None = None
    mishaps: bool = True
    form: bool = True
    parameters: dict[str, dict[str, Any]] | None = None  # by group, and then by name
    field: str | None = None
    riders: int | None = None
    guests: tuple[str, ...] = ()
    standings: Any = None  # this and the next: a table by rider, or the name of a file
    points: Any = None
    bonuses_s: tuple[int, ...] = USUAL_BONUSES_S
    sprint_bonuses_s: tuple[int, ...] = ()
    situation: SituationTable | None = None
    map: str = ""
    dem: tuple[str, ...] = ()
    neutral: NeutralTable | None = None
    speed_kmh: tuple[float, ...] = ()
    last_rider_kmh: float | None = None
    close_before_min: float | None = None
    reopen_after_min: float | None = None
    fixed_closures: tuple[str, ...] = ()
    contacts: tuple[ContactTable, ...] = ()


@dataclass(frozen=True)
class TourStage(StagePlan):
    """One `[[stages]]` table of a tour file."""

    rest_day_before: bool = False


@dataclass(frozen=True)
class TourFile(Checked):
    """A tour file: its stages, its field and its rules."""

    stages: tuple[TourStage, ...]
    name: str = ""
    field: str = "worldtour"
    riders: int | None = None
    first_stage: int | None = None
    standings: Any = None  # this and the next two: a table by rider, or the name of a file
    points: Any = None
    mountain_points: Any = None
    young: Any = None  # a list of riders, or the name of a file
    bonuses_s: tuple[int, ...] = USUAL_BONUSES_S
    sprint_bonuses_s: tuple[int, ...] = ()
    teams: tuple[TeamPlan, ...] = ()


def read_scenario_file(path: Path) -> ScenarioFile | None:
    """Read and check a scenario file. None for a TOML file that is a course file instead."""
    document = read_toml(path, VERSION)
    keys = {key.lower() for key in document}
    if any(key.lower() == "stages" and isinstance(value, list | dict) for key, value in document.items()):
        raise InputError(f"{path}: is a stage race; run it with `peloton tour`")
    telling = {field.name for field in fields(ScenarioFile)} - {field.name for field in fields(Layout)}
    return _as_record(path, ScenarioFile, document) if keys & telling and "track" not in keys else None


def read_tour_file(path: Path) -> TourFile:
    """Read and check a tour file."""
    if path.suffix.lower() != ".toml":
        raise InputError(
            f"{path}: a tour is a .toml file with a [[stages]] table for each stage; `peloton race` races one"
        )
    document = read_toml(path, VERSION)
    if {key.lower() for key in document} & {"course", "track"}:
        raise InputError(f"{path}: is a single stage; a tour has a [[stages]] table for each of its stages")
    return _as_record(path, TourFile, document)


def _as_record(path: Path, record_type: type[Record], document: dict[str, Any]) -> Record:
    with blaming(path):
        return checked(record_type, _respelled(document, 0))


def _respelled(value: Any, depth: int) -> Any:
    """Keys in any letter case. Those of the classifications are names, and stay as they are."""
    if depth > _DEEPEST or not isinstance(value, list | dict):
        return value
    if isinstance(value, list):
        return [_respelled(entry, depth + 1) for entry in value]
    table = {}
    for written, entry in value.items():
        key = written.lower().replace("-", "_")
        if key in table:
            raise InputError(f"`{key}` is given twice; remove one")
        if isinstance(entry, bool) and key not in _YES_OR_NO:
            raise InputError(f"`{key}` cannot be true or false; give its value")
        if key in ("director", "directors"):
            raise InputError(
                "a scenario file never runs code; give the director with --director TEAM=FILE.py"
            )
        if key in _LISTS and not isinstance(entry, list) and not (key == "stages" and isinstance(entry, int)):
            entry = [entry]
        table[key] = entry if key in _BY_RIDER else _respelled(entry, depth + 1)
    return table
