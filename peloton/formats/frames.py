"""Result tables and telemetry as files."""

from collections.abc import Iterator
from itertools import chain
from pathlib import Path

import pandas as pd

from peloton.base.writing import TABLES, require_output, whole_file
from peloton.formats.table import write_table

_ROWS_AT_ONCE = 10_000


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    require_output(path, TABLES)
    if path.suffix.lower() == ".csv":
        write_csv(path, (frame[row : row + _ROWS_AT_ONCE] for row in range(0, len(frame) + 1, _ROWS_AT_ONCE)))
    else:
        with whole_file(path) as draft:
            frame.to_parquet(draft, index=False)


def write_csv(path: Path, parts: Iterator[pd.DataFrame]) -> None:
    """One table from one or more frames with the same columns, of which only one is held at a time."""
    first = next(parts)
    blanked = (part.astype(object).where(part.notna(), None) for part in chain([first], parts))
    write_table(path, first.columns, (row for part in blanked for row in part.to_numpy().tolist()))
