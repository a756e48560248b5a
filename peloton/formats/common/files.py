"""The bytes or text of a user's file, gzipped or not, within a stated size."""

import gzip
import io
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from contextvars import ContextVar
from pathlib import Path
from typing import Any, cast

from peloton.base.errors import InputError
from peloton.base.files import whole_file

MAX_FILE_BYTES = 100_000_000  # a Tour stage takes 1.5 MB, a day's ride with every sensor 20 MB
_GZIP_MAGIC = b"\x1f\x8b"

File = Path | zipfile.Path  # on a disk, or in a zip

# What the command under way will write. None of it may be read, even where only another file names it.
OUTPUTS: ContextVar[tuple[Path, ...]] = ContextVar("outputs", default=())


class OtherKindError(InputError):
    """A file that may be sound but holds something else, such as a device's settings."""


class TooLargeError(InputError):
    """A file unpacks to more than its limit."""


def extension(path: File) -> str:
    """The extension that tells the format: `.gpx` for `Stage.GPX.gz`."""
    return Path(path.name.lower().removesuffix(".gz")).suffix


def stem(path: File) -> str:
    """The name without its extensions: `Stage` for `Stage.GPX.gz`."""
    name = Path(path.name)
    return Path(name.stem).stem if name.suffix.lower() == ".gz" else name.stem


def beside(path: Path, name: str) -> Path:
    """The path of a file that is named inside the file at `path`, so counted from its folder."""
    if not name.isprintable():
        raise InputError(f"{name!r:.60} is no name of a file; write a path with forward slashes")
    return path.parent / name.replace("\\", "/")


def require_other_file(output: Path, source: str) -> None:
    """Refuse an output that would overwrite the file being read."""
    with suppress(OSError):  # the output is new, or the source is no file
        if output.samefile(source):
            raise InputError(f"{output}: is the file being read; give the output another name")


@contextmanager
def reading(path: File) -> Iterator[None]:
    """Turn the system's refusal to read a file, in this block, into a message that names it."""
    try:
        yield
    except OSError as error:
        raise InputError(f"{path}: cannot be read: {error.strerror or error}") from error


def read_start(path: File, count: int) -> tuple[bytes, bool]:
    """The first `count` bytes of a file, unpacked if it is gzipped; and whether it is."""
    with reading(path):
        try:
            with cast(io.BufferedReader, path.open("rb")) as file:
                packed = file.peek(2).startswith(_GZIP_MAGIC)
                return (gzip.GzipFile(fileobj=file) if packed else file).read(count), packed
        except (EOFError, zlib.error, gzip.BadGzipFile) as error:
            raise InputError(
                f"{path}: the gzip file is cut off or damaged; copy or download it again"
            ) from error
        except (zipfile.BadZipFile, RuntimeError) as error:
            raise InputError(
                f"{path}: is damaged in its zip, or needs a password; unpack it first"
            ) from error


def read_bytes(path: File, max_bytes: int = MAX_FILE_BYTES) -> bytes:
    """The file's content, unpacked if it is gzipped."""
    for output in OUTPUTS.get():
        require_other_file(output, str(path))
    content, _ = read_start(path, max_bytes + 1)
    if len(content) > max_bytes:
        raise TooLargeError(f"{path}: holds over {max_bytes / 1e6:g} MB, the limit for such a file; trim it")
    if not content.strip():
        raise InputError(f"{path}: the file is empty; save or download it again")
    return content


def read_text(path: File, max_bytes: int = MAX_FILE_BYTES, notes: list[str] | None = None) -> str:
    """The text of a file saved as Unicode or by a Western Windows. The latter is a guess, told in `notes`."""
    from charset_normalizer import from_bytes

    encodings = ["utf_8", "utf_16", "cp1252"]
    readings = from_bytes(read_bytes(path, max_bytes), cp_isolation=encodings, threshold=1)
    text = min(readings, key=lambda one: one.encoding != "utf_8", default=None)  # it is never valid by chance
    if text is None or "\0" in str(text):
        raise InputError(f"{path}: is not a text file; save it as text, or a table as CSV, in UTF-8")
    if notes is not None and text.encoding == "cp1252":
        notes.append("is not UTF-8, so it was read as Windows-1252; if letters look wrong, save it as UTF-8")
    return str(text)


@contextmanager
def open_to_write(path: Path) -> Iterator[Any]:
    """A stream of bytes to a whole file, gzipped if its name ends in `.gz`."""
    packed = path.suffix.lower() == ".gz"
    with (
        whole_file(path) as draft,
        draft.open("wb") as file,
        gzip.GzipFile("", "wb", fileobj=file, mtime=0) if packed else file as stream,
    ):
        yield stream


def write_bytes(path: Path, content: bytes) -> None:
    """Write a file whole or not at all, gzipped if its name ends in `.gz`."""
    with open_to_write(path) as stream:
        stream.write(content)
