"""Result tables and telemetry as files."""

from pathlib import Path

import pandas as pd

from peloton.base.errors import InputError
from peloton.base.writing import whole_file


def require_frame_format(path: Path) -> None:
    """Refuse a path that `write_frame` would, before the work is done."""
    if path.suffix.lower() != ".parquet":
        raise InputError(f"{path}: this table is written as Parquet; name a file that ends in .parquet")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")


def write_frame(path: Path, frame: pd.DataFrame) -> None:
    require_frame_format(path)
    with whole_file(path) as draft:
        frame.to_parquet(draft, index=False)
