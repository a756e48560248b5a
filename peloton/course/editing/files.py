"""The two files that the editor keeps beside a map, and a save that cannot lose what was in them."""

import os
import re
from dataclasses import MISSING, dataclass, field, fields, is_dataclass
from itertools import count
from pathlib import Path
from typing import Any

import tomli_w

from peloton.base.errors import InputError
from peloton.formats.common.documents import MAX_TOML_BYTES
from peloton.formats.common.files import write_bytes


def beside_map(path: Path, kind: str) -> Path:
    """Name the file of a `kind` that goes with a map.

    `andorra.edits.toml` or `andorra.course.toml`, for `andorra.osm.pbf` or for one another.
    """
    stem = re.sub(r"(\.(osm|pbf|gz|bz2|edits|course|toml|xml))+$", "", path.name, flags=re.IGNORECASE)
    return path.with_name(f"{stem}.{kind}.toml")


def new_course_file(track: Path, edits: Path) -> Path:
    """Name a new course file for a traced track.

    `stage.course.toml` for `stage.gpx`, beside the edits; `stage-2.course.toml` if that name is taken.
    """
    stem = track.name.partition(".")[0]
    paths = (edits.with_name(f"{stem}{f'-{number}' * (number > 1)}.course.toml") for number in count(1))
    return next(path for path in paths if path != edits and not path.exists())


@dataclass
class Kept:
    """A file that is written whole. Whatever else it held before is first copied to `NAME.bak`."""

    path: Path
    _written: bytes = field(default=b"", init=False)

    def __post_init__(self) -> None:
        if self.path.suffix.lower() != ".toml" or self.path.is_dir():
            raise InputError(f"{self.path}: name a file that ends in .toml")
        if not os.access(self.path.parent, os.W_OK):
            raise InputError(f"{self.path}: its folder is missing or cannot be written; name another file")

    def naming(self, other: Path) -> str:
        """The path of another file, from this one's folder."""
        here, there = self.path.parent.resolve(), other.resolve()
        return Path(os.path.relpath(there, here) if here.drive == there.drive else there).as_posix()

    def save(self, version: int, record: object) -> None:
        """Write a dataclass as TOML."""
        content = tomli_w.dumps({"version": version, **_table(record)}).encode()
        if len(content) > MAX_TOML_BYTES:
            raise InputError(f"{self.path}: would be over {MAX_TOML_BYTES / 1e6:g} MB; undo some edits")
        try:
            old = self.path.read_bytes() if self.path.exists() else content
        except OSError as error:
            raise InputError(f"{self.path}: cannot be read: {error.strerror or error}") from error
        if old not in (self._written, content):
            write_bytes(self.path.with_name(f"{self.path.name}.bak"), old)
        write_bytes(self.path, content)
        self._written = content


def _table(value: Any) -> Any:
    """Records as TOML's tables, without what has its default."""
    if is_dataclass(value):
        given = ((one, getattr(value, one.name)) for one in fields(value))
        return {one.name: _table(it) for one, it in given if one.default is MISSING or it != one.default}
    return [*map(_table, value)] if isinstance(value, tuple) else value
