"""The wind as `--wind` takes it: in m/s and degrees, or as a forecast gives it."""

import re
from contextlib import suppress

from peloton.base.errors import InputError
from peloton.base.text import SPEED_UNITS_MPS

WIND_HELP = "At 10 m, and where it comes from: 6@270 or 22km/h@W; 0@0 is calm."

_POINTS = ("n", "nne", "ne", "ene", "e", "ese", "se", "sse", "s", "ssw", "sw", "wsw", "w", "wnw", "nw", "nnw")


def parse_wind(text: str) -> tuple[float, float]:
    """The speed in m/s, and the degrees from which it comes."""
    plain = re.sub(r"(?<=[a-z])/|°", "", text.lower()).replace(",", ".")
    if found := re.fullmatch(r"([^a-z@]+)([a-z]*) *@ *(\S+) *", plain):
        speed, unit, side = found.groups()
        with suppress(KeyError, ValueError):
            return float(speed) * SPEED_UNITS_MPS[unit or "ms"], 22.5 * _POINTS.index(
                side
            ) if side in _POINTS else float(side)
    raise InputError(
        f"--wind takes m/s and degrees, as 6@270 for a westerly, or km/h, mph or kn and a point of the "
        f"compass, as 22km/h@W; not {text!r:.40}"
    )
