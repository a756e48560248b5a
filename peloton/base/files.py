"""Output files are written whole or not at all, and never over a finished batch."""

import os
import secrets
import shutil
import stat
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path

from peloton.base.errors import InputError

FilePath = str | os.PathLike[str]

TABLES = (".csv", ".parquet")
PICTURES = (".png", ".svg", ".pdf", ".jpg", ".jpeg")
PAGES = (".html", ".htm")
SCREENSHOTS = (".png", ".jpg", ".jpeg")

# Columns that only a batch has: the rows of a stage, and the odds of a tour, which keeps no rows.
_BATCH_COLUMNS = ((b"decisive_m", b"passing_s"), (b"win_probability", b"mean_stage_wins"))
_PARQUET_MAGIC = b"PAR1"
_BLOCK_BYTES = 1 << 16


def require_output(path: Path, endings: tuple[str, ...]) -> None:
    """Refuse, before any work is done, a file that has none of these endings or cannot be written."""
    if path.suffix.lower() not in endings:
        choice = " or ".join(filter(None, (", ".join(endings[:-1]), endings[-1])))
        raise InputError(f"{path}: name a file that ends in {choice}")
    with _writing(path):
        _require_writable(path)


def require_no_batch(path: Path) -> None:
    """Refuse a file in which a finished batch is stored."""
    if holds_batch(path):
        raise InputError(
            f"{path}: holds a finished batch, which would be lost; name another file, or delete it"
        )


def holds_batch(path: Path) -> bool:
    """Whether the file is a table with a batch's columns, whatever its name and whoever saved it last."""
    with _writing(path):
        if not path.is_file():
            return False
        with path.open("rb") as file:
            names = file.readline(_BLOCK_BYTES)
            if names.startswith(_PARQUET_MAGIC) and (end := path.stat().st_size - 8) > 0:
                file.seek(end)  # the last 8 bytes give the length of the footer, which opens with the names
                file.seek(max(end - int.from_bytes(file.read(4), "little"), 0))
                names = file.read(_BLOCK_BYTES)
    return any(all(name in names for name in columns) for columns in _BATCH_COLUMNS)


def begins_with(path: Path, beginning: Path) -> bool:
    """Whether a file starts with all the bytes of another."""
    with path.open("rb") as whole, beginning.open("rb") as part:
        return all(whole.read(len(block)) == block for block in iter(lambda: part.read(_BLOCK_BYTES), b""))


@contextmanager
def whole_file(path: FilePath, *, extending: bool = False) -> Iterator[Path]:
    """Yield a draft with the same extension, which becomes `path` only if the block succeeds.

    A file that is replaced keeps its links and its mode. A finished batch gives way only to a draft that
    begins with all of it, or to a caller that is `extending` it and has copied its runs.
    """
    named = Path(path)
    with _writing(named):
        _require_writable(named)
        draft = _draft_folder(named) / f".{secrets.token_hex(4)}.draft{named.suffix}"
        draft.touch(0o600 if named.exists() else 0o666, exist_ok=False)
        try:
            yield draft
            if not extending and named.is_file() and not begins_with(draft, named):
                require_no_batch(named)
            _put_in_place(draft, named)
        finally:
            draft.unlink(missing_ok=True)


@contextmanager
def _writing(path: Path) -> Iterator[None]:
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be written: {error.strerror or error}") from error


def _require_writable(path: Path) -> None:
    with suppress(FileNotFoundError, NotADirectoryError):
        mode = path.stat().st_mode
        if stat.S_ISDIR(mode):
            raise InputError(f"{path}: is a folder; name a file to write")
        if not (mode & 0o222 and os.access(path, os.W_OK)):
            raise InputError(f"{path}: is read-only; name another file")
    folder = _draft_folder(path)
    if not folder.is_dir():
        raise InputError(f"{path}: cannot be written: there is no folder {folder}")
    if not os.access(folder, os.W_OK):
        raise InputError(f"{path}: cannot be written: the folder {folder} is read-only")


def _draft_folder(path: Path) -> Path:
    """That of the file to which a link leads, so that the draft is on the same disk."""
    to_a_file = path.is_symlink() and (path.is_file() or not path.exists())
    return path.resolve().parent if to_a_file else path.parent


def _put_in_place(draft: Path, path: Path) -> None:
    old = path.stat() if path.exists() else None
    with draft.open("r+b") as content:
        if old and (old.st_nlink > 1 or not stat.S_ISREG(old.st_mode)):  # a second name, a pipe or a device
            with path.open("wb") as file:
                shutil.copyfileobj(content, file)
            return
        os.fsync(content.fileno())
    if old:
        with suppress(OSError, AttributeError):  # not every user may, and Windows cannot
            os.chown(draft, old.st_uid, old.st_gid)
        with suppress(PermissionError):  # a memory card has no modes
            draft.chmod(stat.S_IMODE(old.st_mode))
    draft.replace(path.resolve())
