"""What every command that races accepts, and the scenario that it makes."""

import re
import shlex
from contextlib import suppress
from dataclasses import dataclass
from functools import partial
from typing import TYPE_CHECKING, Annotated

from typer import Option

from peloton.base.errors import InputError
from peloton.base.text import SPEED_UNITS_MPS
from peloton.cli.options.course import Dem, LastKm, MapFile
from peloton.cli.output import print_notes

if TYPE_CHECKING:
    from peloton.race.scenario import Scenario

WIND_HELP = "At 10 m, and where it comes from: 6@270 or 22km/h@W; 0@0 is calm."

_POINTS = ("n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw")
_Option = partial(Option, rich_help_panel="Race")

Seed = Annotated[int, _Option(metavar="N", help="The same seed gives the same race.")]
FieldSource = Annotated[
    str | None,
    _Option("--field", metavar="FIELD", help="worldtour (the default), women, club, or a start list."),
]
Riders = Annotated[
    int | None, _Option(metavar="N", help="How many start; a start list is cut or filled up to it.")
]
StandingsFile = Annotated[
    str | None,
    _Option(
        "--standings",
        metavar="FILE",
        help="This morning's overall standings, or the results of the stages so far.",
    ),
]
Directors = Annotated[
    list[str] | None,
    _Option(
        "--director",
        metavar="TEAM=FILE.py",
        help="Give a team the function `director` of a Python file, or FILE.py:NAME; repeatable.",
    ),
]
Rival = Annotated[str | None, Option(metavar="NAME", help="Count the time that is won on this rider.")]
GamePoints = Annotated[
    str | None,
    Option("--points", metavar="FILE.csv", help="A fantasy game's table, with the columns rank and points."),
]


@dataclass(frozen=True)
class RaceOptions:
    """The options that turn a course into a scenario."""

    last_km: LastKm = None
    dem: Dem = None
    map: MapFile = None
    seed: Seed = 1
    field: FieldSource = None
    riders: Riders = None
    standings: StandingsFile = None
    guest: Annotated[
        list[str] | None, _Option(metavar="RIDER.toml", help="A rider file joins the field; repeatable.")
    ] = None
    wind: Annotated[str | None, _Option(metavar="MPS@DEGREES", help=WIND_HELP)] = None
    temperature: Annotated[float | None, _Option(metavar="C", help="At the start.")] = None
    rain: Annotated[
        bool | None, _Option("--rain/--dry", help="Weather that is not given is drawn from the seed.")
    ] = None
    itt: Annotated[bool, _Option("--itt", help="Race it as an individual time trial.")] = False
    one_day: Annotated[bool, _Option("--one-day", help="Race it as a one-day classic, not as a stage.")] = (
        False
    )
    director: Directors = None

    @property
    def files(self) -> list[object]:
        """What may be a file that is read."""
        return [self.field, self.standings, self.map, *(self.dem or ()), *(self.guest or ())]

    def load(self, course: str) -> "Scenario":
        """Load the scenario, and say what was mended or guessed on the way."""
        from peloton.race.conditions.weather import Weather
        from peloton.race.scenario import Scenario

        wind_mps, from_deg = (None, None) if self.wind is None else parse_wind(self.wind)
        scenario = Scenario.load(
            course,
            last_km=self.last_km,
            dem=self.dem,
            roadmap=self.map,
            field=self.field,
            riders=self.riders,
            guests=self.guest or (),
            weather=Weather(
                wind_mps=wind_mps, wind_from_deg=from_deg, temperature_c=self.temperature, rain=self.rain
            ),
            time_trial=self.itt,
            one_day=self.one_day,
            standings=self.standings,
            directors=parse_directors(self.director),
        )
        print_notes([*scenario.course.warnings, *scenario.field.notes, *scenario.notes])
        return scenario

    def command(self, name: str, course: str) -> str:
        """Write the line that runs another command on the same scenario, but for the seed."""
        words = ["peloton", name, course]
        for key, given in vars(self).items():
            flag = "--" + key.replace("_", "-")
            if isinstance(given, bool):
                words += [flag] if given else ["--dry"] * (key == "rain")
            elif given is not None and key != "seed":
                for value in given if isinstance(given, list) else [given]:
                    words += [flag, str(value).removesuffix(".0")]
        return shlex.join(words)


def parse_directors(texts: list[str] | None) -> dict[str, str]:
    """Read each `TEAM=FILE.py` of `--director`."""
    directors = {}
    for text in texts or ():
        team, _, file = map(str.strip, text.partition("="))
        if not (team and file) or team in directors:
            raise InputError(f"--director takes TEAM=FILE.py, once for each team, not {text!r}")
        directors[team] = file
    return directors


def parse_wind(text: str) -> tuple[float, float]:
    """Read `--wind` as a speed in m/s and the degrees from which it comes."""
    plain = re.sub(r"(?<=[a-z])/|°", "", text.lower()).replace(",", ".")
    if found := re.fullmatch(r"([^a-z@]+)([a-z]*) *@ *(\S+) *", plain):
        speed, unit, side = found.groups()
        with suppress(KeyError, ValueError):
            from_deg = 22.5 * _POINTS.index(side) if side in _POINTS else float(side)
            return float(speed) * SPEED_UNITS_MPS[unit or "ms"], from_deg
    raise InputError(
        f"--wind takes m/s and degrees, as 6@270 for a westerly, or km/h, mph or kn and a point of the "
        f"compass, as 22km/h@W; not {text!r:.40}"
    )
