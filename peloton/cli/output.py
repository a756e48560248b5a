"""How commands print: for a person, or as one JSON document. Users' text is never read as markup."""

import json
import shutil
import sys
from collections.abc import Iterable, Sequence
from itertools import starmap, zip_longest
from textwrap import wrap
from typing import TYPE_CHECKING, Annotated, Any

import typer
from rich.cells import cell_len

if TYPE_CHECKING:
    import pandas as pd
    from rich.console import Console

Json = Annotated[bool, typer.Option("--json", help="Print one JSON document.")]

_PIPE_WIDTH = 200  # a pipe has no width, and a row is easier to search when it is not wrapped
_NARROWEST = 20  # letters, of a column that is wrapped
_GUTTER = "  "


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
    """Print aligned columns. A heading that starts with `>` aligns its column to the right.

    Where the table is wider than the terminal, its widest column of text is wrapped. Figures are never cut.
    """
    titles = [heading.lstrip(">") for heading in headings]
    table = [titles] * any(titles) + [[*map(str, row), *[""] * (len(titles) - len(row))] for row in rows]
    widths = [max((cell_len(row[at]) for row in table), default=0) for at in range(len(titles))]
    texts = [at for at, heading in enumerate(headings) if not heading.startswith(">")]
    screen = shutil.get_terminal_size().columns if sys.stdout.isatty() else _PIPE_WIDTH
    if texts and (over := sum(widths) + len(_GUTTER) * (len(widths) - 1) - screen) > 0:
        widest = max(texts, key=widths.__getitem__)
        widths[widest] = max(widths[widest] - over, min(widths[widest], _NARROWEST))

    def padded(at: int, cell: str) -> str:
        room = " " * (widths[at] - cell_len(cell))
        return cell + room if at in texts else room + cell

    for row in table:
        cells = (
            wrap(cell, width) if cell_len(cell) > width else [cell]
            for cell, width in zip(row, widths, strict=True)
        )
        for parts in zip_longest(*cells, fillvalue=""):
            line = _GUTTER.join(starmap(padded, enumerate(parts))).rstrip()
            print(typer.style(line, bold=True) if row is titles and sys.stdout.isatty() else line)
