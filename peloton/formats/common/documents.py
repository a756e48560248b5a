"""TOML and JSON documents as checked, frozen records."""

import difflib
import re
import tomllib
from dataclasses import fields, is_dataclass
from pathlib import Path
from typing import Any, TypeVar, get_args, get_type_hints

from peloton.base.errors import InputError
from peloton.formats.common.files import read_text

Record = TypeVar("Record")

MAX_TOML_BYTES = 1_000_000


class Checked:
    """The base of a dataclass that `checked` fills: unknown keys and infinite numbers are refused."""

    __pydantic_config__ = {"extra": "forbid", "allow_inf_nan": False}  # noqa: RUF012


def read_toml(path: Path, newest_version: int) -> dict[str, Any]:
    """Read a TOML file and check its `version`, which is 1 if left out and is not returned."""
    try:
        document = tomllib.loads(re.sub("\r\n?", "\n", read_text(path, MAX_TOML_BYTES)))
    except RecursionError as error:
        raise InputError(f"{path}: is nested too deeply; write plain keys and tables") from error
    except InputError:
        raise
    except ValueError as error:
        hint = "text needs straight quotes, a number a decimal point, and a path forward slashes"
        raise InputError(f"{path}: is not valid TOML: {error}; {hint}") from error
    require_version(path, document.pop("version", 1), newest_version)
    return document


def require_version(path: Path, version: object, newest: int) -> None:
    """Refuse a stored file whose version this Peloton cannot read."""
    if version not in range(1, newest + 1):
        newer = isinstance(version, int) and version > newest
        fix = "upgrade Peloton" if newer else "a version is a whole number, with no quotes"
        raise InputError(f"{path}: has version {version!r:.20}, and this Peloton reads up to {newest}; {fix}")


def checked(record_type: type[Record], document: object) -> Record:
    """Build a dataclass from a document. The error for the first fault names its key."""
    from pydantic import TypeAdapter, ValidationError

    try:
        return TypeAdapter(record_type).validate_python(document)
    except ValidationError as error:
        fault = min(error.errors(), key=lambda fault: fault["type"] == "missing")  # a misspelling comes first
    *table, key = fault["loc"] or ("the document",)
    where = " ".join(f"no. {part + 1}" if isinstance(part, int) else f"`{part}`" for part in (*table, key))
    if fault["type"] == "missing":
        raise InputError(f"{where} is missing; add it")
    if fault["type"] in ("unexpected_keyword_argument", "invalid_key"):
        known = _keys(record_type, table)
        close = difflib.get_close_matches(str(key).lower(), known, n=1)
        hint = f"did you mean `{close[0]}`?" if close else f"the keys are {', '.join(known)}"
        raise InputError(f"{where} is not known; {hint}")
    cause = fault["msg"].replace("Input should", "should").replace("a valid tuple", "a list, or [[tables]]")
    raise InputError(f"{where} {cause}, not {fault['input']!r:.40}")


def _keys(record_type: Any, table: list[str | int]) -> list[str]:
    for part in table:
        if isinstance(part, str):
            hint = get_type_hints(record_type)[part]
            record_type = next(filter(is_dataclass, (hint, *get_args(hint))))
    return [field.name for field in fields(record_type)]
