"""The `peloton` command. Commands import the library only when they run, so that help is instant."""

import atexit
import gc
import io
import os
import re
import sys
from contextlib import suppress
from contextvars import copy_context
from typing import Annotated, Any, NoReturn

import typer

from peloton.base.errors import InputError, NoAnswerError
from peloton.cli.analysis import attack, batch, compare, sweep, tour
from peloton.cli.course import course, edit, from_to, route
from peloton.cli.race import field, race, watch
from peloton.cli.raceday import detour, marshals, navigate, roadbook, spectators, support, traffic
from peloton.cli.ride import pace, ride, speed

app = typer.Typer(
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
_RIDERS, _COURSES = "For riders", "Courses and maps"
_PANELS: dict[str, list[Any]] = {
    "For fans": [race.race, watch.watch, tour.tour, field.field],
    "For analysts": [batch.batch, compare.compare, sweep.sweep, attack.attack],
    _RIDERS: [pace.pace, speed.speed],
    _COURSES: [route.route, from_to.from_to, edit.edit],
    "For organisers": [
        roadbook.roadbook,
        detour.detour,
        support.support,
        navigate.navigate,
        marshals.marshals,
        traffic.traffic,
        spectators.spectators,
    ],
}
for panel, commands in _PANELS.items():
    for command in commands:
        app.command(rich_help_panel=panel)(command)
app.add_typer(ride.app, name="ride", rich_help_panel=_RIDERS)
app.add_typer(course.app, name="course", rich_help_panel=_COURSES)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"peloton {version('peloton-sim')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, help="Show the version and exit.")
    ] = False,
) -> None:
    """Simulate bicycle races on real roads. To begin: peloton watch mountain"""


def _with_bare_switches(command: Any) -> Any:
    """typer's help writes `<bool>` beside a switch, which reads as if it took a value."""
    for parameter in command.get_params(typer.Context(command)):
        if getattr(parameter, "is_flag", False):
            parameter.metavar = ""
    for inner in getattr(command, "commands", {}).values():
        _with_bare_switches(inner)
    return command


def _not_an_option(word: str) -> str:
    """Places that begin south of the equator would be read as an option, unless a space comes first."""
    return f" {word}" if re.match(r"-[\d.].*>", word) else word


def main() -> None:
    # Libraries make a million objects that never die. Sifting them as they load, and at exit, costs a second.
    """Run the command, and turn what goes wrong into a message and an exit code."""
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.stdout, sys.stderr = (stream or io.StringIO() for stream in (sys.stdout, sys.stderr))  # if closed
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that cannot show a name still gets the result
    sys.argv[1:] = map(_not_an_option, sys.argv[1:])
    try:
        try:
            copy_context().run(_with_bare_switches(typer.main.get_command(app)))
        finally:
            sys.stdout.flush()
    except NoAnswerError as error:
        _stop(1, str(error))
    except InputError as error:
        _stop(2, str(error))
    except BrokenPipeError:  # the reader has seen enough, as `head` does
        _stop(1, "")
    except OSError as error:
        _stop(2, f"{error.filename or 'reading or writing failed'}: {error.strerror or error}")
    except MemoryError:
        _stop(2, "this machine has too little memory for the job; try a smaller one")


def _stop(code: int, message: str) -> NoReturn:
    if message:
        with suppress(OSError):
            print(f"peloton: {message}", file=sys.stderr)
    for stream in (sys.stdout, sys.stderr):
        try:
            stream.flush()
        except OSError:  # Python would try again as it exits, and complain
            os.dup2(os.open(os.devnull, os.O_WRONLY), stream.fileno())
    sys.exit(code)
