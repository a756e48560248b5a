"""How a parameter is declared: its value, its range, what it means and where it comes from.

Its unit is the end of its name. A `Span` is a pair of values between which something changes evenly.
"""

from typing import Any, NamedTuple

from peloton.base.kernel import inner_kernel

ESTIMATE = "estimate"
BY_EYE = "set by watching the bunch"

UNITS = {
    "_s": "s",
    "_m": "m",
    "_mps": "m/s",
    "_mps2": "m/s²",
    "_ps": "1/s",
    "_spkm": "s/km",
    "_spm": "s/m",
    "_npkg": "N/kg",
    "_frac": "share",
    "_factor": "factor",
    "_effort": "effort",
    "_exposure": "exposure",
    "_stakes": "stakes",
    "_sd": "standard deviations",
    "_tan": "tangent",
    "_crr": "Crr",
    "_places": "places",
    "_riders": "riders",
    "_teams": "teams",
    "_lanes": "lanes",
    "_steps": "steps",
}


class Param(NamedTuple):
    value: float | tuple[float, float]
    low: float
    high: float
    meaning: str
    origin: str


def param(
    value: float | tuple[float, float], low: float, high: float, meaning: str, origin: str = ESTIMATE
) -> Any:
    """Declare a field of a group of parameters. Both ends of a span keep to the range."""
    return Param(value, low, high, meaning, origin)


class Span:
    start: float
    end: float
    per_unit: float  # 1 / (end - start), which spares a division


@inner_kernel
def ramp(value: float, span: Span) -> float:
    """Say how far along a span a value is: 0 at its start, 1 at its end, and level beyond."""
    return min(max((value - span.start) * span.per_unit, 0.0), 1.0)


@inner_kernel
def blend(at_zero: float, at_one: float, share: float) -> float:
    """Give the value that lies `share` of the way from one to the other."""
    return at_zero + (at_one - at_zero) * share


@inner_kernel
def along(span: Span, share: float) -> float:
    """Give the value that lies `share` of the way along a span."""
    return blend(span.start, span.end, share)
