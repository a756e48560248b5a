"""`peloton navigate`: the team car's screen, in the terminal or in a window."""

import signal
import time
from collections.abc import Iterator
from contextlib import ExitStack, suppress
from dataclasses import dataclass
from itertools import islice
from pathlib import Path
from typing import TYPE_CHECKING, Annotated

from typer import Option

from peloton.base.errors import InputError, NoAnswerError, require_range
from peloton.base.files import SCREENSHOTS
from peloton.cli.options.course import Close, Dem, LastKm, MapSource, load_map
from peloton.cli.options.files import require_outputs
from peloton.cli.options.groups import with_option_groups
from peloton.cli.options.race import FieldSource
from peloton.cli.options.raceday import DayOptions, Days
from peloton.cli.options.workers import WorkerOptions
from peloton.cli.output import Json, json_rows, print_json, print_notes

if TYPE_CHECKING:
    from peloton.formats.tracks.nmea import Fix
    from peloton.maps.roadmap import RoadMap
    from peloton.raceday.navigation.feeds import Feed
    from peloton.raceday.navigation.navigator import Guidance, Navigator
    from peloton.raceday.navigation.round_the_race import RaceDay

_POLL_S, _SIZE_PX = 0.05, (1280, 720)
_RACE = "Race day"


@dataclass(frozen=True)
class RaceDayOptions:
    """The race that the car must keep off."""

    course: Annotated[
        str | None,
        Option(
            "--course",
            metavar="COURSE",
            help="Keep off the roads that this race shuts.",
            rich_help_panel=_RACE,
        ),
    ] = None
    field: FieldSource = None
    runs: Days = 12
    seed: Annotated[
        int, Option(metavar="N", help="The same seed gives the same races.", rich_help_panel=_RACE)
    ] = 1
    last_km: LastKm = None

    def load(self, roadmap: "RoadMap", dem: list[Path] | None, arranged: DayOptions) -> "RaceDay":
        """Race the course, and give its closures."""
        from peloton.race.scenario import Scenario
        from peloton.raceday.navigation.api import race_day

        scenario = Scenario.load(
            str(self.course), last_km=self.last_km, dem=dem, roadmap=roadmap, field=self.field
        )
        print_notes([*scenario.course.warnings, *scenario.field.notes, *scenario.notes])
        with WorkerOptions().working() as working:
            day = race_day(roadmap, arranged.applied(scenario), self.runs, self.seed, **working)
        print_notes([day.basis])
        return day


@with_option_groups
def navigate(
    source: MapSource,
    race: RaceDayOptions,
    arranged: DayOptions,
    to: Annotated[
        str | None, Option(metavar="PLACE", help="A name on the map, or LAT,LON; in the window, a click.")
    ] = None,
    port: Annotated[
        str | None,
        Option("--port", metavar="PORT", help="A receiver: /dev/ttyUSB0, COM3, socket://HOST:PORT."),
    ] = None,
    baud: Annotated[
        int | None, Option(metavar="N", min=1, help="Without it, the usual rates are tried.")
    ] = None,
    log: Annotated[Path | None, Option(metavar="FILE", help="An NMEA log, in place of a receiver.")] = None,
    close: Close = None,
    dem: Dem = None,
    window: Annotated[bool, Option("--window", help="Show the map in a window.")] = False,
    speed: Annotated[float, Option(metavar="TIMES", help="How fast the window plays a log.")] = 1.0,
    screenshot: Annotated[
        Path | None, Option(metavar="FILE.png", help="Save the window's picture of a log, with no display.")
    ] = None,
    at_s: Annotated[
        int, Option(metavar="N", min=0, help="The second of the log for the window to start at.")
    ] = 0,
    as_json: Json = False,
) -> None:
    """Guide a car to a place from live GPS or a log: turns, braking, and a new route after a wrong turn."""
    from peloton.formats.tracks.receiver import ports_in_words
    from peloton.raceday.navigation.feeds import Receiver, Replay, each_second, read_drive
    from peloton.raceday.navigation.navigator import Navigator

    if (port is None) == (log is None):
        raise InputError(f"give either --port PORT or --log FILE; {ports_in_words()}")
    if to is None and not window:
        raise InputError("give --to PLACE, or --window to choose it by a click")
    if as_json and (window or screenshot):
        raise InputError("--json goes with neither --window nor --screenshot")
    if (at_s or speed != 1 or screenshot) and not (log and (window or screenshot)):
        raise InputError(
            "--speed and --at-s are for a --log in the --window, and --screenshot is for a --log"
        )
    if race.course is None and (race, arranged) != (RaceDayOptions(), DayOptions()):
        raise InputError("--start and the other options of a race go with --course")
    require_range("--speed", speed, 0.1, 100)
    require_outputs((screenshot, SCREENSHOTS))
    navigator = Navigator(load_map(source, dem, close), to)
    with ExitStack() as stack:
        feed: Feed
        if log:
            fixes, notes = read_drive(log, navigator.roadmap)
            print_notes(notes)
            seconds = each_second(fixes)
            feed = Replay(seconds, speed)
        else:
            feed = stack.enter_context(Receiver(str(port), baud))
            seconds = iter(())
        if race.course is not None:
            navigator.avoid(race.load(navigator.roadmap, dem, arranged))
        if window or screenshot:
            if log and len([*map(navigator.take, islice(seconds, at_s + 1))]) <= at_s:
                raise InputError(f"{log}: ends before second {at_s:,}; give a smaller --at-s")
            _show(navigator, feed, screenshot)
        else:
            _tell(navigator, seconds, None if log else feed, as_json)


def _show(navigator: "Navigator", feed: "Feed", screenshot: Path | None) -> None:
    from peloton.viewer.graphics.opengl import open_window
    from peloton.viewer.maps.navigation import NavigationView
    from peloton.viewer.maps.window import MapWindow, save_picture

    view = NavigationView(navigator, feed)
    if screenshot:
        save_picture(view, screenshot, _SIZE_PX)
    else:
        instead = "leave out --window to navigate in the terminal"
        MapWindow(open_window(*_SIZE_PX, visible=True, instead=instead), view).run()


def _tell(navigator: "Navigator", logged: Iterator["Fix"], live: "Feed | None", as_json: bool) -> None:
    """A log is told to its end; a receiver until the car arrives, or Ctrl-C."""
    from peloton.cli.raceday.navigate_screen import terminal_screen
    from peloton.raceday.navigation.navigator import guidance_table

    assert navigator.destination
    moments: list[Guidance] = []
    with terminal_screen(navigator.destination.name, live=bool(live), as_json=as_json) as show:
        for fix in logged:
            moments.append(navigator.take(fix))
            show(moments[-1], "")
        for number in (signal.SIGINT, signal.SIGTERM) if live else ():  # a background job ignores the first
            signal.signal(number, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            while live and not navigator.guidance.arrived:
                for fix in live.due(_POLL_S):
                    moments.append(navigator.take(fix))
                    show(moments[-1], live.trouble)
                    if moments[-1].arrived:
                        break
                show(navigator.guidance, live.trouble)
                time.sleep(_POLL_S)
    if as_json:
        print_json({"destination": navigator.destination.name, "fixes": json_rows(guidance_table(moments))})
    if all(now.remaining_m is None for now in moments):
        placed = any(now.lat is not None for now in moments)
        raise NoAnswerError(
            f"no open route by car to {navigator.destination.name} from anywhere on the drive"
            if placed
            else "the receiver never had a fix"
        )
