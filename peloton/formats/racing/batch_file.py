"""A batch's result rows as Parquet, written and read a few runs at a time. Its metadata says whose."""

import json
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import pandas as pd
import pyarrow as pa
import pyarrow.parquet as pq

from peloton.base.errors import InputError
from peloton.base.files import whole_file
from peloton.formats.common.documents import require_version
from peloton.formats.common.files import reading
from peloton.formats.common.frames import write_parquet

VERSION = 2  # 1 did not store the setting

_KEY = b"peloton.batch"
_COLUMNS = {  # that every version has, and the odds need
    *("run", "seed", "bib", "name", "team", "type"),
    *("rank", "time_s", "gap_s", "from_break", "decisive_m", "passing_s"),
}


@dataclass(frozen=True)
class BatchFile:
    """A finished batch on disk. `label` is the document that it was written with."""

    path: Path
    label: dict[str, Any]
    runs: int

    def parts(self) -> Iterator[pd.DataFrame]:
        """The frames that it was written from."""
        with _opened(self.path) as file:
            for group in range(file.num_row_groups):
                rows = file.read_row_group(group, use_threads=False).to_pandas(use_threads=False)
                if rows.empty or not _COLUMNS.issubset(rows.columns):
                    raise ValueError("rows or columns are missing")
                yield rows


def open_batch_file(path: Path) -> BatchFile:
    """Read a batch file's label and check its version, without loading its rows."""
    with _opened(path) as file:
        label = dict(json.loads(file.metadata.metadata[_KEY]))
        require_version(path, label["version"], VERSION)
        last_run = file.read_row_group(file.num_row_groups - 1, ["run"])["run"][-1].as_py()
        return BatchFile(path, label, last_run + 1)


def write_batch_file(path: Path, label: dict[str, object], parts: Iterable[pd.DataFrame]) -> None:
    """Write a batch as Parquet. `parts` must begin with any runs that are in the file already."""
    with whole_file(path, extending=True) as draft:
        write_parquet(draft, parts, {_KEY: json.dumps({"version": VERSION, **label})})


@contextmanager
def _opened(path: Path) -> Iterator[pq.ParquetFile]:
    with reading(path):
        stream = path.open("rb")
    try:
        with stream, pq.ParquetFile(stream, page_checksum_verification=True) as file:
            yield file
    except InputError:
        raise
    except (pa.ArrowException, OSError, LookupError, TypeError, ValueError) as error:
        raise InputError(
            f"{path}: is damaged, or not a batch that `peloton batch -o` wrote; name another file"
        ) from error
