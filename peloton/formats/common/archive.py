"""Saved files: a zip of one versioned JSON document and named columns of numbers."""

import io
import json
import tokenize
import zipfile
import zlib
from dataclasses import dataclass
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from peloton.base.errors import InputError
from peloton.formats.common.documents import require_version
from peloton.formats.common.files import read_bytes, write_bytes
from peloton.formats.common.zips import BOUNDED_METHODS

MAX_UNPACKED_BYTES = 500_000_000  # a course takes 1 MB, and the recording of a stage 70 MB
MAX_DOCUMENT_BYTES = 20_000_000
MAX_MEMBERS = 1000
_DOCUMENT = "peloton.json"
_DAMAGE = (
    *(zipfile.BadZipFile, zlib.error, EOFError, OSError, RuntimeError),  # from the zip
    *(KeyError, TypeError, ValueError, MemoryError, SyntaxError, tokenize.TokenError),  # from its members
)


@dataclass(frozen=True)
class Archive:
    """What a saved file holds. Each thing in it keeps to its own key and its own prefix of column names."""

    document: dict[str, Any]
    columns: dict[str, NDArray[Any]]


def write_archive(path: Path, kind: str, version: int, archive: Archive) -> None:
    """Write a saved file of this `kind` and `version`. The same archive always gives the same bytes."""
    document = json.dumps({"kind": kind, "version": version, **archive.document}, indent=1)
    with zipfile.ZipFile(packed := io.BytesIO(), "w") as file:
        file.writestr(zipfile.ZipInfo(_DOCUMENT), document, zipfile.ZIP_DEFLATED)
        for name, column in archive.columns.items():
            np.save(member := io.BytesIO(), column, allow_pickle=False)
            file.writestr(zipfile.ZipInfo(f"{name}.npy"), member.getvalue(), zipfile.ZIP_DEFLATED)
    write_bytes(path, packed.getvalue())


def read_archive(path: Path, kind: str, newest_version: int) -> Archive:
    """Open a saved file, and refuse one of another `kind` or of a newer version."""
    content = read_bytes(path)
    try:
        with zipfile.ZipFile(io.BytesIO(content)) as file:
            _require_limits(path, file)
            with file.open(_DOCUMENT) as member:
                document = json.loads(member.read(MAX_DOCUMENT_BYTES))
            if document["kind"] != kind:
                raise InputError(f"{path}: is a saved {document['kind']!s:.20}; name a saved {kind}")
            require_version(path, document["version"], newest_version)
            names = [name for name in file.namelist() if name.endswith(".npy")]
            return Archive(document, {name.removesuffix(".npy"): _column(file, name) for name in names})
    except InputError:
        raise
    except _DAMAGE as error:
        raise InputError(f"{path}: is cut off, damaged or not a saved {kind}; save it again") from error


def _require_limits(path: Path, file: zipfile.ZipFile) -> None:
    members = file.infolist()
    if len(members) > MAX_MEMBERS or sum(member.file_size for member in members) > MAX_UNPACKED_BYTES:
        limit = f"{MAX_UNPACKED_BYTES / 1e6:g} MB or {MAX_MEMBERS} files"
        raise InputError(f"{path}: unpacks to over {limit}, more than Peloton ever saves; save it again")
    if any(member.compress_type not in BOUNDED_METHODS for member in members):
        raise zipfile.BadZipFile


def _column(file: zipfile.ZipFile, name: str) -> NDArray[Any]:
    with file.open(name) as member:
        return np.lib.format.read_array(member, allow_pickle=False)
