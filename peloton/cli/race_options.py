"""What every command that races accepts, and the scenario that it makes."""

from typing import TYPE_CHECKING, Annotated

from typer import Option

from peloton.base.errors import InputError
from peloton.cli.output import print_notes

if TYPE_CHECKING:
    from peloton.race.scenario import Scenario

_PANEL = "Race"

Seed = Annotated[int, Option(metavar="N", help="The same seed gives the same race.", rich_help_panel=_PANEL)]
FieldSource = Annotated[
    str | None,
    Option(
        "--field",
        metavar="FIELD",
        help="worldtour (the default), women, club, or a CSV start list.",
        rich_help_panel=_PANEL,
    ),
]
Riders = Annotated[int | None, Option(metavar="N", help="How many start.", rich_help_panel=_PANEL)]
Wind = Annotated[
    str | None,
    Option(
        metavar="MPS@DEGREES", help="At 10 m, and where it comes from; 0@0 is calm.", rich_help_panel=_PANEL
    ),
]
Temperature = Annotated[float | None, Option(metavar="C", help="At the start.", rich_help_panel=_PANEL)]
Rain = Annotated[
    bool | None,
    Option("--rain/--dry", help="Weather that is not given is drawn from the seed.", rich_help_panel=_PANEL),
]
Itt = Annotated[bool, Option("--itt", help="Race it as an individual time trial.", rich_help_panel=_PANEL)]


def load_scenario(
    course: str,
    last_km: float | None,
    field: str | None,
    riders: int | None,
    wind: str | None,
    temperature: float | None,
    rain: bool | None,
    itt: bool,
) -> "Scenario":
    """Load it, and say what was mended or guessed on the way."""
    from peloton.race.scenario import Scenario
    from peloton.race.weather import Weather

    wind_mps, wind_from_deg = (None, None) if wind is None else parse_wind(wind)
    weather = Weather(wind_mps=wind_mps, wind_from_deg=wind_from_deg, temperature_c=temperature, rain=rain)
    scenario = Scenario.load(
        course, last_km=last_km, field=field, riders=riders, weather=weather, time_trial=itt
    )
    print_notes([*scenario.course.notes, *scenario.field.notes])
    return scenario


def parse_wind(text: str) -> tuple[float, float]:
    try:
        speed_mps, from_deg = map(float, text.replace(",", ".").split("@"))
    except ValueError:
        raise InputError(
            f"--wind takes m/s and degrees, such as 6@270 for a westerly, not {text!r}"
        ) from None
    return speed_mps, from_deg
