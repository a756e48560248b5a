"""What the race-day commands share."""

from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated

from typer import Option

from peloton.base.errors import blaming
from peloton.base.text import KMH_PER_MPS
from peloton.cli.output import print_notes

if TYPE_CHECKING:
    from peloton.race.scenario import Scenario

_PANEL = "Race day"

CLOSURE_HELP = (
    "LAT,LON, a street, 'km 33-35' or 'within 300 m of PLACE'; then, if need be, 'for cars' and "
    "'from 13:00 until 15:00'; repeatable."
)

Close = Annotated[list[str] | None, Option(metavar="PLACE", help=CLOSURE_HELP, rich_help_panel=_PANEL)]
Start = Annotated[
    str | None,
    Option(
        metavar="HH:MM",
        help="The start, at km 0; with its date, 2027-06-13T13:05. By default the scenario's.",
        rich_help_panel=_PANEL,
    ),
]
SpeedKmh = Annotated[
    float | None,
    Option(metavar="KMH", help="The winner's average; by default the field's own.", rich_help_panel=_PANEL),
]
Days = Annotated[
    int,
    Option("--runs", metavar="N", help="Races from which passing times are taken.", rich_help_panel=_PANEL),
]
Before = Annotated[
    float | None,
    Option(
        metavar="MIN",
        help="Roads close this long before the first rider; usually 10.",
        rich_help_panel=_PANEL,
    ),
]
After = Annotated[
    float | None,
    Option(metavar="MIN", help="And reopen this long after the last; usually 2.", rich_help_panel=_PANEL),
]


@dataclass(frozen=True)
class DayOptions:
    """What may overrule a scenario's description of the day."""

    start: Start = None
    speed_kmh: SpeedKmh = None
    before: Before = None
    after: After = None

    def applied(self, scenario: "Scenario", *, timed: bool = True) -> "Scenario":
        """Give the scenario these options. If the answer is `timed`, say what the day still lacks."""
        from peloton.formats.common.times import parse_start
        from peloton.raceday.day import day_of

        with blaming("--start"):
            start = None if self.start is None else parse_start(self.start)
        before_s, after_s = (
            None if minutes is None else 60 * minutes for minutes in (self.before, self.after)
        )
        scenario = day_of(scenario, start, speed_mps(self.speed_kmh), before_s, after_s)
        if timed and not scenario.has_known_pace:
            print_notes(
                ["roads are shut for longer than one race needs; say who races with --field or --speed-kmh"]
            )
        return scenario


def speed_mps(speed_kmh: float | None) -> float | None:
    """`--speed-kmh` as the library takes it."""
    return None if speed_kmh is None else speed_kmh / KMH_PER_MPS


def note_usual_start(scenario: "Scenario") -> None:
    """Say that a day with no start is taken to have the usual one."""
    from peloton.raceday.clocks import USUAL_START

    if scenario.start_time is None:
        print_notes([f"the start is taken to be at {USUAL_START:%H:%M}; give another with --start"])
