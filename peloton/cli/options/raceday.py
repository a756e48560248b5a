"""What the race-day commands share."""

import datetime
from dataclasses import dataclass
from typing import TYPE_CHECKING, Annotated, Any

from typer import Option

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
    Option(metavar="HH:MM", help="The start; by default the scenario's, or noon.", rich_help_panel=_PANEL),
]
Days = Annotated[
    int,
    Option("--runs", metavar="N", help="Races from which passing times are taken.", rich_help_panel=_PANEL),
]
Before = Annotated[
    float, Option(metavar="MIN", help="Roads close this long before the first rider.", rich_help_panel=_PANEL)
]
After = Annotated[
    float, Option(metavar="MIN", help="And reopen this long after the last.", rich_help_panel=_PANEL)
]


@dataclass(frozen=True)
class ClosureOptions:
    """How the rolling closure is worked out."""

    before: Before = 10.0
    after: After = 2.0
    runs: Days = 12

    @property
    def keywords(self) -> dict[str, Any]:
        """The same, as the library takes them."""
        return {"before_s": 60 * self.before, "after_s": 60 * self.after, "runs": self.runs}


def start_of(scenario: "Scenario", text: str | None, *, matters: bool = True) -> datetime.time:
    """Give the time of the start: that of `--start`, the scenario's, or else noon, with a note."""
    from peloton.formats.common.times import parse_time_of_day
    from peloton.raceday.clocks import USUAL_START

    if text is None and scenario.start_time is None and matters:
        print_notes([f"the start is taken to be at {USUAL_START:%H:%M}; give another with --start"])
    return (scenario.start_time or USUAL_START) if text is None else parse_time_of_day(text)
