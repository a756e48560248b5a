"""The options that make a pacing plan, which `pace` and `ride review` share."""

import datetime
import re
from dataclasses import dataclass, replace
from pathlib import Path
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

from peloton.base.errors import InputError, blaming
from peloton.cli.options.course import CourseSource, Dem, LastKm, MapFile, load_course
from peloton.cli.options.quantities import (
    parse_cda_m2,
    parse_cut_off,
    parse_mass_kg,
    parse_places_m,
    parse_plain,
    parse_ride_time_s,
    parse_share,
    parse_stop_s,
    parse_temperature_c,
)
from peloton.cli.options.race import WIND_HELP, parse_wind
from peloton.cli.options.ride import Ftp, Mass, Position, RiderFile
from peloton.cli.output import print_notes
from peloton.ride.units import IMPERIAL, METRIC, Units

if TYPE_CHECKING:
    from peloton.course.course import Course
    from peloton.formats.racing.rider_file import Athlete
    from peloton.race.scenario import Scenario
    from peloton.ride.pacing.plan import Plan

_EFFORT, _SETUP, _DAY, _LONG = "How hard", "Your set-up", "The weather", "A long day"
_SETUP_KEYS = ("cda", "crr", "mass", "position")


def _option(panel: str, metavar: str, text: str, *names: str) -> Any:
    return Option(*names, metavar=metavar, help=text, rich_help_panel=panel)


@dataclass(frozen=True)
class PlanOptions:
    """A course, a rider, and all that is asked of the plan."""

    course: CourseSource
    rider: RiderFile = None
    ftp: Ftp = None
    mass: Mass = None
    imperial: Annotated[bool, Option("--imperial", help="Show miles, feet, pounds and °F.")] = False
    last_km: LastKm = None
    dem: Dem = None
    map_file: MapFile = None
    triathlon: Annotated[
        bool | None,
        _option(
            _EFFORT,
            "",
            "Leave a run. By default so for 90 or 180 km in the tt position.",
            "--triathlon/--no-triathlon",
        ),
    ] = None
    intensity: Annotated[
        str | None, _option(_EFFORT, "SHARE", "Normalised power over your best hour, as 0.72.")
    ] = None
    goal_time: Annotated[
        str | None, _option(_EFFORT, "H:MM:SS", "The easiest plan for this time, with its stops.")
    ] = None
    max_power: Annotated[float | None, _option(_EFFORT, "W", "Ask for no more than this anywhere.")] = None
    segments: Annotated[int | None, _option(_EFFORT, "N", "At most so many powers, up to 50.")] = None
    position: Annotated[
        Position | None,
        Option(
            case_sensitive=False,
            help="On a road bicycle, or in a time-trial position.",
            rich_help_panel=_SETUP,
        ),
    ] = None
    cda: Annotated[
        str | None, _option(_SETUP, "M2", "Drag area: 0.25, or by degrees of yaw as 0.250@0/0.243@10.")
    ] = None
    crr: Annotated[str | None, _option(_SETUP, "X", "Rolling resistance on dry asphalt, as 0.004.")] = None
    wind: Annotated[str | None, _option(_DAY, "MPS@DEGREES", WIND_HELP)] = None
    temperature: Annotated[str | None, _option(_DAY, "C", "At the start, as 25 or 77F; by default 20.")] = (
        None
    )
    rain: Annotated[bool | None, _option(_DAY, "", "On wet roads, or on dry ones.", "--rain/--dry")] = None
    forecast: Annotated[Path | None, _option(_DAY, "FILE", "An hourly forecast from Open-Meteo.")] = None
    start: Annotated[str | None, _option(_DAY, "TIME", "As 07:00, or 2026-07-14T07:00.")] = None
    latest_start: Annotated[str | None, _option(_DAY, "TIME", "Find the best start up to this one.")] = None
    aid: Annotated[list[str] | None, _option(_LONG, "KM", "Aid stations, as 30,60,90; repeatable.")] = None
    stop: Annotated[
        list[str] | None, _option(_LONG, "TIME@KM", "As 5min@90, or 40s@aid at every one; repeatable.")
    ] = None
    cut_off: Annotated[
        list[str] | None,
        _option(_LONG, "TIME@KM", "As 14:30@120, or +8:00@finish from the start; repeatable."),
    ] = None

    @property
    def units(self) -> Units:
        """Those to show."""
        return IMPERIAL if self.imperial else METRIC

    @property
    def files(self) -> list[object]:
        """Those that are read, and so must not be written."""
        return [self.course, self.rider, self.forecast]

    def plans(self, others: list[str] | None = None) -> list["Plan"]:
        """Make the plan, and then one for each other set-up, at the same start."""
        from peloton.race.pace import pace
        from peloton.race.scenario import Scenario

        riders = [each.setup() for each in (self, *map(self._with_setup, others or ()))]
        day, source = self._day(), self._source()
        course = source.course if isinstance(source, Scenario) else source
        asked = day | self._effort(course) | self._itinerary(course)
        first = pace(source, **riders[0], **asked)
        print_notes(note for note in first.notes if note not in getattr(source, "notes", ()))
        if first.starts:
            asked |= {"start": min(first.starts, key=lambda each: each.time_s).start, "latest_start": None}
        asked["triathlon"] = first.triathlon
        return [first, *(pace(source, **rider, **asked) for rider in riders[1:])]

    def _with_setup(self, text: str) -> "PlanOptions":
        """These options with another rider file, or with the changes of `cda=0.24 crr=0.004`."""
        if text.lower().endswith(".toml"):
            return replace(self, rider=Path(text), ftp=None, mass=None, cda=None, crr=None)
        changes = _changes(text)
        if "position" in changes:
            changes = {"cda": None} | changes
        elif self.ftp is not None and self.cda is None:  # a heavier bicycle is no larger a rider
            athlete = self._athlete()
            changes = {"cda": str(athlete.tt_cda_m2 or athlete.cda_m2)} | changes
        return replace(self, **changes)

    def _athlete(self) -> "Athlete":
        from peloton.formats.racing.rider_file import Athlete
        from peloton.ride.model.bodies import supposed_athlete

        mass_kg = None if self.mass is None else parse_mass_kg(self.mass, imperial=self.imperial)
        if self.rider and self.ftp is None:
            athlete = Athlete.load(self.rider)
            return athlete if mass_kg is None else replace(athlete, total_mass_kg=mass_kg)
        if self.rider or self.ftp is None or mass_kg is None:
            raise InputError("give either --rider RIDER.toml, or --ftp W and --mass KG (with the bicycle)")
        position = self.position or (Position.tt if self.triathlon else Position.road)
        return supposed_athlete(self.ftp, mass_kg, position.value)

    def setup(self) -> dict[str, Any]:
        """The arguments of `pace` that tell of the rider."""
        return {
            "athlete": self._athlete(),
            "position": self.position and self.position.value,
            "cda_m2": None if self.cda is None else parse_cda_m2(self.cda),
            "crr": None if self.crr is None else parse_plain(self.crr, "--crr"),
        }

    def _source(self) -> "Course | Scenario":
        from peloton.course.load import scenario_file_of
        from peloton.race.scenario import Scenario

        if not scenario_file_of(self.course):
            return load_course(self.course, self.last_km, self.dem, self.map_file)
        scenario = Scenario.load(self.course, last_km=self.last_km, dem=self.dem, roadmap=self.map_file)
        print_notes([*scenario.course.warnings, *scenario.notes])
        return scenario

    def _day(self) -> dict[str, Any]:
        wind_mps, wind_from_deg = (None, None) if self.wind is None else parse_wind(self.wind)
        warmth = self.temperature
        return {
            "wind_mps": wind_mps,
            "wind_from_deg": wind_from_deg,
            "temperature_c": None if warmth is None else parse_temperature_c(warmth, imperial=self.imperial),
            "rain": self.rain,
            "forecast": self.forecast,
            "start": _moment(self.start, "--start"),
            "latest_start": _moment(self.latest_start, "--latest-start"),
        }

    def _effort(self, course: "Course") -> dict[str, Any]:
        goal, share, length_m = self.goal_time, self.intensity, course.distance_m
        return {
            "intensity": None if share is None else parse_share(share, "--intensity"),
            "goal_time_s": None if goal is None else parse_ride_time_s(goal, "--goal-time", length_m),
            "max_power_w": self.max_power,
            "triathlon": self.triathlon,
            "segments": self.segments,
        }

    def _itinerary(self, course: "Course") -> dict[str, Any]:
        aid_m = [at_m for text in self.aid or () for at_m in self._places_m(text, "--aid")]
        stations_m = sorted({*aid_m, *(feed.distance_m for feed in course.feeds)})
        stops = self._placed(self.stop, "--stop", "aid", stations_m)
        cut_offs = self._placed(self.cut_off, "--cut-off", "finish", [course.distance_m])
        return {
            "aid_m": aid_m,
            "stops_s": {at_m: parse_stop_s(when) for at_m, when in stops.items()},
            "cut_offs": {at_m: parse_cut_off(when, at_m) for at_m, when in cut_offs.items()},
        }

    def _places_m(self, text: str, option: str) -> list[float]:
        return parse_places_m(text, option, imperial=self.imperial)

    def _placed(
        self, texts: list[str] | None, option: str, name: str, named_m: list[float]
    ) -> dict[float, str]:
        """What stands before each `@`, by place. A distance overrides the `name` for `named_m`."""
        by_name: dict[float, str] = {}
        by_distance: dict[float, str] = {}
        for when, at, where in (text.rpartition("@") for text in texts or ()):
            if not at:
                raise InputError(
                    f"{option} takes a time, then @ and a distance or `{name}`, not {where!r:.40}"
                )
            if where.strip().lower() != name:
                by_distance |= dict.fromkeys(self._places_m(where, option), when)
            elif named_m:
                by_name = dict.fromkeys(named_m, when)
            else:
                raise InputError("the course has no aid stations to stop at; give them with --aid KM")
        return by_name | by_distance


def _changes(text: str) -> dict[str, Any]:
    """Read `cda=0.24, crr=0.004` as the options that it replaces."""
    lead, *rest = re.split(rf"(?i)[\s,;]*\b({'|'.join(_SETUP_KEYS)})\s*=\s*", text.strip())
    changes: dict[str, Any] = dict(zip(map(str.lower, rest[::2]), rest[1::2], strict=True))
    if "position" in changes:
        changes["position"] = Position.__members__.get(changes["position"].lower())
    each_once = 0 < len(rest) == 2 * len(changes)
    if lead or "=" in "".join(rest) or not (each_once and all(changes.values())):
        example = "cda=0.24 crr=0.004 mass=81 position=tt"
        raise InputError(f"--versus takes a rider file, or changes such as '{example}', not {text!r:.60}")
    return changes


def _moment(text: str | None, option: str) -> datetime.datetime | datetime.time | None:
    from peloton.formats.common.times import parse_start

    with blaming(option):
        return None if text is None else parse_start(text)
