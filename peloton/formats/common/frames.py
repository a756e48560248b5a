"""Result tables and telemetry as files."""

from collections.abc import Iterable
from contextlib import ExitStack
from itertools import chain
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from peloton.base.files import TABLES, require_output, whole_file
from peloton.formats.common.table import write_table

_ROWS_AT_ONCE = 10_000


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    """Write a data frame as CSV or Parquet, by the file's extension."""
    write_frames(path, [frame])


def write_frames(path: Path, parts: Iterable[pd.DataFrame]) -> None:
    """Write frames with the same columns as one table, holding only one at a time."""
    require_output(path, TABLES)
    if path.suffix.lower() == ".csv":
        _write_csv(path, parts)
    else:
        with whole_file(path) as draft:
            write_parquet(draft, parts, {})


def write_parquet(draft: Path, parts: Iterable[pd.DataFrame], metadata: dict[bytes, str]) -> None:
    """Write frames as Parquet, each as a row group with checksums."""
    with ExitStack() as stack:
        writer = None
        for part in parts:
            table = pa.Table.from_pandas(part, preserve_index=False, nthreads=1)
            if writer is None:
                schema = table.schema.with_metadata(table.schema.metadata | metadata)
                file = stack.enter_context(draft.open("wb"))
                writer = stack.enter_context(pq.ParquetWriter(file, schema, write_page_checksum=True))
            writer.write_table(table.cast(writer.schema))


def _write_csv(path: Path, parts: Iterable[pd.DataFrame]) -> None:
    first = next(parts := iter(parts))
    blocks = (
        part[row : row + _ROWS_AT_ONCE]
        for part in chain([first], parts)
        for row in range(0, len(part), _ROWS_AT_ONCE)
    )
    blanked = (block.astype(object).where(block.notna(), None) for block in blocks)
    write_table(path, first.columns, (row for block in blanked for row in block.to_numpy().tolist()))
