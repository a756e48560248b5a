"""What has been read from ride files, kept on disk so that a season is read once.

It is only ever a short cut: whatever is missing, damaged or cannot be written is read from the ride again.
"""

import hashlib
import os
from collections.abc import Callable
from contextlib import suppress
from functools import cache
from itertools import count
from pathlib import Path

import platformdirs

from peloton.base.errors import InputError
from peloton.formats.common.archive import Archive, read_archive, write_archive
from peloton.formats.common.files import File, extension, read_bytes

FOLDER = platformdirs.user_cache_path("peloton") / "rides"
MAX_BYTES = 200_000_000  # about 1,000 whole rides, or the summaries of 50,000
VERSION = 1

_BLOCK_BYTES = 4096  # the least that a file takes of a disk
_TRIM_EVERY = 50  # writes
_writes = count()


def cached(kind: str, file: File, read: Callable[[File], Archive]) -> Archive:
    """What `read` gives for a file. It is called only if this code has not read the same content before."""
    digest = hashlib.sha256(_code_digest() + extension(file).encode())
    digest.update(read_bytes(file))
    path = FOLDER / f"{digest.hexdigest()[:32]}.{kind}"
    with suppress(InputError):
        archive = read_archive(path, kind, VERSION)
        with suppress(OSError):
            os.utime(path)  # what was used last is dropped last
        return archive
    archive = read(file)
    with suppress(OSError, InputError):
        FOLDER.mkdir(0o700, parents=True, exist_ok=True)  # tracks show where a rider lives
        write_archive(path, kind, VERSION, archive)
        if next(_writes) % _TRIM_EVERY == 0:
            _trim()
    return archive


@cache
def _code_digest() -> bytes:
    package = Path(__file__).parent.parent
    sources = sorted(path for room in ("base", "formats", "ride") for path in (package / room).rglob("*.py"))
    return hashlib.sha256(b"".join(path.read_bytes() for path in sources)).digest()


def _trim() -> None:
    """Delete all but the files that were used last and fit in `MAX_BYTES`."""
    room_bytes = MAX_BYTES
    for entry in sorted(os.scandir(FOLDER), key=lambda entry: -entry.stat().st_mtime):
        room_bytes -= max(entry.stat().st_size, _BLOCK_BYTES)
        if room_bytes < 0:
            Path(entry).unlink()
