"""How commands print: for a person, or as one JSON document. Users' text is never read as markup."""

import json
import sys
from collections.abc import Iterable, Sequence
from typing import TYPE_CHECKING, Annotated, Any

import typer

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import Console

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

_PIPE_WIDTH = 200  # a pipe has no width, and a row is easier to search when it is not wrapped


def console() -> "Console":
    """Make a console that prints text as it is, with no markup."""
    from rich.console import Console

    return Console(
        markup=False, emoji=False, highlight=False, width=None if sys.stdout.isatty() else _PIPE_WIDTH
    )


def print_json(document: dict[str, Any]) -> None:
    """Print the one document of `--json`."""
    print(json.dumps(document, allow_nan=False))


def json_rows(frame: "pd.DataFrame") -> list[dict[str, Any]]:
    """Give a frame's rows for JSON, with null for what does not exist."""
    return list(frame.astype(object).where(frame.notna(), None).to_dict("records"))


def print_notes(notes: Iterable[str]) -> None:
    """Say what was mended, dropped or guessed, on standard error."""
    for note in notes:
        print(f"note: {note}", file=sys.stderr)


def print_table(headings: Sequence[str], rows: Iterable[Sequence[object]]) -> None:
    """Print aligned columns. A heading that starts with `>` aligns its column to the right."""
    from rich.table import Table

    table = Table(box=None, pad_edge=False, show_header=any(heading.strip(">") for heading in headings))
    for heading in headings:
        table.add_column(heading.lstrip(">"), justify="right" if heading.startswith(">") else "left")
    for row in rows:
        table.add_row(*map(str, row))
    screen = console()
    with screen.capture() as text:
        screen.print(table)
    print("\n".join(line.rstrip() for line in text.get().splitlines()))
