"""A batch's result rows as Parquet, written and read a few runs at a time. Its metadata says whose."""

import json
from collections.abc import Iterable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from peloton.base.errors import InputError
from peloton.base.writing import whole_file
from peloton.formats.records import require_version

VERSION = 1

_KEY = b"peloton.batch"


@dataclass(frozen=True)
class BatchFile:
    """`label` is the JSON that it was written with."""

    path: Path
    label: bytes
    rows: int

    def parts(self) -> Iterator[pd.DataFrame]:
        """The frames that it was written from."""
        with _reading(self.path), pq.ParquetFile(self.path, page_checksum_verification=True) as file:
            for group in range(file.num_row_groups):
                yield file.read_row_group(group, use_threads=False).to_pandas(use_threads=False)


def open_batch_file(path: Path) -> BatchFile:
    with _reading(path):
        metadata = pq.read_metadata(path)
        label = metadata.metadata[_KEY]
        version = json.loads(label)["version"]
    require_version(path, version, VERSION)
    return BatchFile(path, label, metadata.num_rows)


def write_batch_file(path: Path, label: dict[str, object], parts: Iterable[pd.DataFrame]) -> None:
    with whole_file(path) as draft, ExitStack() as stack:
        writer = None
        for part in parts:
            table = pa.Table.from_pandas(part, preserve_index=False, nthreads=1)
            if writer is None:
                metadata = table.schema.metadata | {_KEY: json.dumps({"version": VERSION, **label})}
                schema = table.schema.with_metadata(metadata)
                writer = stack.enter_context(pq.ParquetWriter(draft, schema, write_page_checksum=True))
            writer.write_table(table.cast(writer.schema))


@contextmanager
def _reading(path: Path) -> Iterator[None]:
    try:
        yield
    except (pa.ArrowException, OSError, KeyError, TypeError, ValueError) as error:
        raise InputError(
            f"{path}: is there already, and is not a batch that can be added to; "
            "name another file, or delete it"
        ) from error
