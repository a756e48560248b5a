"""The errors that a user can put right. The command line prints them without a traceback."""

from collections.abc import Iterator
from contextlib import contextmanager

from peloton.base.text import number


class InputError(ValueError):
    """Bad input. The message names the file, the line or field, the cause and the fix."""


class NoAnswerError(Exception):
    """A fair question that has no answer, such as a route where there is none."""


@contextmanager
def blaming(what: object) -> Iterator[None]:
    """Put `what`, such as a file's name, before the message of any `InputError` raised in the block."""
    try:
        yield
    except InputError as error:
        raise InputError(f"{what}: {error}") from error


def require_range(what: str, value: float, low: float, high: float, unit: str = "") -> None:
    """Refuse a value that is not a number from `low` to `high`."""
    if not low <= value <= high:
        digits = 17 if number(value) in (number(low), number(high)) else 6
        lowest, highest, given = (number(each, digits) for each in (low, high, value))
        raise InputError(f"{what} must be from {lowest} to {highest} {unit}".rstrip() + f", not {given}")
