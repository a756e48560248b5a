"""The errors that a user can put right. The command line prints them without a traceback."""

import math
from collections.abc import Iterator
from contextlib import contextmanager


class InputError(ValueError):
    """Bad input. The message names the file, the line or field, the cause and the fix."""


class NoAnswerError(Exception):
    """A fair question that has no answer, such as a route where there is none."""


@contextmanager
def blaming(what: object) -> Iterator[None]:
    """Start any complaint with where it arose."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from error


def require_range(what: str, value: float, low: float, high: float, unit: str = "") -> None:
    """Refuse a value that is not a number from `low` to `high`."""
    if math.isnan(value) or not low <= value <= high:
        raise InputError(f"{what} must be from {low:g} to {high:g} {unit}".rstrip() + f", not {value:g}")
