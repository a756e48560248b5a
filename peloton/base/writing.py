"""Output files are written whole or not at all."""

import os
import secrets
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from peloton.base.errors import InputError

TABLES = (".csv", ".parquet")
PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
PAGES = (".html", ".htm")
SCREENSHOTS = (".png", ".jpg", ".jpeg")


def require_output(path: Path, endings: tuple[str, ...]) -> None:
    """Refuse a file that cannot be written, before the work is done."""
    if path.suffix.lower() not in endings:
        choice = " or ".join(filter(None, (", ".join(endings[:-1]), endings[-1])))
        raise InputError(f"{path}: name a file that ends in {choice}")
    if not path.parent.is_dir():
        raise InputError(f"{path}: there is no folder {path.parent}")
    if path.is_dir():
        raise InputError(f"{path}: is a folder; name a file to write")


@contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[Path]:
    """Yield a draft with the same extension, which replaces `path` only if the block succeeds."""
    target = Path(path)
    draft = target.parent / f".{secrets.token_hex(4)}.{target.name}"
    try:
        if target.is_dir():
            raise InputError(f"{target}: is a folder; name a file to write")
        draft.touch(exist_ok=False)
        try:
            yield draft
            draft.replace(target)
        finally:
            draft.unlink(missing_ok=True)
    except OSError as error:
        raise InputError(f"{target}: cannot be written: {error.strerror or error}") from error
