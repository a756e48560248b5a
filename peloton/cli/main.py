"""The `peloton` command. Commands import the library only when they run, so that help is instant."""

import sys

import typer

from peloton.base.errors import InputError
from peloton.cli import course

app = typer.Typer(
    help="Simulate bicycle races on real roads.",
    no_args_is_help=True,
    add_completion=False,
    pretty_exceptions_enable=False,
)
app.add_typer(course.app, name="course")


def main() -> None:
    try:
        app()
    except InputError as error:
        print(f"peloton: {error}", file=sys.stderr)
        sys.exit(2)
