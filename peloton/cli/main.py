"""The `peloton` command. Commands import the library only when they run, so that help is instant."""

import io
import sys

import typer

from peloton.base.errors import InputError, NoAnswerError
from peloton.cli import (
    attack,
    batch,
    compare,
    course,
    detour,
    edit,
    field,
    from_to,
    marshals,
    navigate,
    pace,
    race,
    ride,
    roadbook,
    route,
    spectators,
    speed,
    support,
    sweep,
    tour,
    traffic,
    watch,
)

app = typer.Typer(
    help="Simulate bicycle races on real roads.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.command()(race.race)
app.command()(watch.watch)
app.command()(batch.batch)
app.command()(compare.compare)
app.command()(sweep.sweep)
app.command()(attack.attack)
app.command()(tour.tour)
app.command()(field.field)
app.command()(speed.speed)
app.command()(pace.pace)
app.command()(route.route)
app.command()(navigate.navigate)
app.command()(detour.detour)
app.command()(support.support)
app.command()(roadbook.roadbook)
app.command()(from_to.from_to)
app.command()(marshals.marshals)
app.command()(spectators.spectators)
app.command()(traffic.traffic)
app.command()(edit.edit)
app.add_typer(course.app, name="course")
app.add_typer(ride.app, name="ride")


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # a terminal that cannot show a name still gets the result
    try:
        app()
    except (InputError, NoAnswerError) as error:
        print(f"peloton: {error}", file=sys.stderr)
        sys.exit(2 if isinstance(error, InputError) else 1)
