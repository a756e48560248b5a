"""The `peloton` command. Commands import the library only when they run, so that help is instant."""

import atexit
import gc
import io
import os
import re
import sys
from contextlib import suppress
from contextvars import copy_context
from importlib import import_module
from typing import Annotated, Any, NoReturn

import typer

from peloton.base.errors import InputError, NoAnswerError

# Each command's module below `peloton.cli`, under its heading in the help. The module holds a function of
# its own name or, for a family of commands, a typer `app`.
_PANELS = {
    "For fans": ["race.race", "race.watch", "analysis.tour", "race.field"],
    "For analysts": [
        "analysis.rate",
        "analysis.batch",
        "analysis.compare",
        "analysis.sweep",
        "analysis.attack",
    ],
    "For riders": ["ride.pace", "ride.speed", "ride.ride"],
    "Courses and maps": ["course.route", "course.from_to", "course.edit", "course.course"],
    "For organisers": [
        f"raceday.{name}"
        for name in ("roadbook", "detour", "support", "navigate", "marshals", "traffic", "spectators")
    ],
}


def make_command(first_word: str = "") -> Any:
    """Build the `peloton` command. If `first_word` names one of its commands, only that one is loaded."""
    app = typer.Typer(no_args_is_help=True, add_completion=False, pretty_exceptions_enable=False)
    app.callback()(_options)
    homes = {
        module.partition(".")[2].replace("_", "-"): (panel, module)
        for panel, modules in _PANELS.items()
        for module in modules
    }
    for name in [first_word] if first_word in homes else homes:
        panel, module = homes[name]
        found = vars(import_module(f"peloton.cli.{module}"))
        if "app" in found:
            app.add_typer(found["app"], name=name, rich_help_panel=panel)
        else:
            app.command(rich_help_panel=panel)(found[name.replace("-", "_")])
    return _with_bare_switches(typer.main.get_command(app))


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"peloton {version('peloton-sim')}")
        raise typer.Exit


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
    """Run the command, and turn what goes wrong into a message and an exit code."""
    os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")  # our matrices are small, and its idle threads spin
    # Libraries make a million objects that never die. Sifting them as they load, and at exit, costs a second.
    gc.set_threshold(100_000)
    atexit.register(gc.freeze)
    sys.stdout, sys.stderr = (stream or io.StringIO() for stream in (sys.stdout, sys.stderr))  # if closed
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that cannot show a name still gets the result
    sys.argv[1:] = map(_not_an_option, sys.argv[1:])
    try:
        try:
            copy_context().run(make_command(*sys.argv[1:2]))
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
