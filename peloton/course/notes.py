"""How notes on a course say where something was mended."""

from collections.abc import Iterable

from peloton.base.wording import listed


def counted(count: int, noun: str) -> str:
    """`1 point` or `3 points`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def places(distances_m: Iterable[float]) -> str:
    """`km 2.0, 14.5 and 80.1`, and a count for the rest of a long list."""
    return "km " + listed(list(dict.fromkeys(f"{distance_m / 1000:.1f}" for distance_m in distances_m)))
