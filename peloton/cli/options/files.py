"""The files that a command writes. `-o` may be repeated, and each name's ending says what goes into it."""

import sys
from collections.abc import Callable, Iterable, Sequence
from pathlib import Path
from typing import TYPE_CHECKING, Any

from typer import Option

from peloton.base.errors import InputError
from peloton.base.files import PICTURES, TABLES, require_no_batch, require_output
from peloton.formats.common.files import OUTPUTS, require_other_file

if TYPE_CHECKING:
    import pandas as pd
    from matplotlib.figure import Figure

Outputs = list[Path] | None
Named = Sequence[Path] | Path | None


def output_option(what: str) -> Any:
    """Declare `-o`, for a command that writes `what`."""
    return Option("--output", "-o", metavar="FILE", help=f"Write {what}; repeatable.")


def require_outputs(
    *wanted: tuple[Named, tuple[str, ...]], reading: Iterable[object] = (), batch: Named = None
) -> None:
    """Refuse, before the work, a file that cannot be written, is named twice, or is one that is being read.

    Each of `wanted` is what an option was given, and the endings that it allows. None may hold a finished
    batch, but for the `batch` that the command itself stores, which it may be repeating or extending.
    """
    sources, seen = [str(source) for source in reading if source], set()
    for named, endings in wanted:
        for path in _paths(named):
            require_output(path, endings)
            if path not in _paths(batch):
                require_no_batch(path)
            if path.resolve() in seen:
                raise InputError(f"{path}: is named twice; give each output its own file")
            seen.add(path.resolve())
            never_read(path)
            for source in sources:
                require_other_file(path, source)


def never_read(output: Path) -> None:
    """Refuse from here on to read this file, as a scenario that names it would have the command do."""
    OUTPUTS.set((*OUTPUTS.get(), output))


def write_outputs(
    named: Named,
    *,
    table: "pd.DataFrame | None" = None,
    figure: "Callable[[], Figure] | None" = None,
    other: Callable[[Path], object] | None = None,
) -> None:
    """Write each named file: the picture, the table or the other thing, by the ending of its name.

    `figure` is called only for a picture, so it is the place to import the plots, which load slowly.
    """
    for path in _paths(named):
        if figure and path.suffix.lower() in PICTURES:
            from peloton.plots.common.style import save_figure

            save_figure(figure(), path)
        elif table is not None and path.suffix.lower() in TABLES:
            from peloton.formats.common.frames import write_frame

            write_frame(path, table)
        elif other:
            other(path)
        print(f"Wrote {path}", file=sys.stderr)


def _paths(named: Named) -> Sequence[Path]:
    return [named] if isinstance(named, Path) else named or ()
