"""Quantities as a person reads them."""

import re

KMH_PER_MPS = 3.6

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


def clock(time_s: float) -> str:
    """A duration as `4:21:07`, or `2:10` under an hour."""
    minutes, seconds = divmod(round(time_s), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def listed(names: list[str], most: int = 4) -> str:
    """`A, B and C`, or `A, B, C and 5 others` when there are more than `most`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def one_line(text: str) -> str:
    """A name from a user's file, with no line breaks or control characters left to upset a terminal."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())
