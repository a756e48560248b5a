"""Sentences under a table."""

import shutil
import textwrap
from collections.abc import Iterable

from peloton.base.text import compass_point
from peloton.ride.units import Units

_WIDEST = 110


def say(*sentences: str) -> None:
    """Print a paragraph."""
    print(
        textwrap.fill(
            " ".join(filter(None, sentences)), min(shutil.get_terminal_size((_WIDEST, 0)).columns, _WIDEST)
        )
    )


def print_warnings(warnings: Iterable[str]) -> None:
    """Print each reason for doubt, after a blank line."""
    for number, warning in enumerate(warnings):
        print(end="" if number else "\n")
        say(f"Warning: {warning}.")


def wind_words(wind_mps: float, from_deg: float, units: Units) -> str:
    """`wind 18 km/h from the west`, or `calm`."""
    speed = units.pace(wind_mps)
    return "calm" if speed == "0" else f"wind {speed} {units.speed} from the {compass_point(from_deg)}"
