"""What the heading of a table's column means: `Weight (lb)`, `WEIGHT_LB` and `weight in lb` are one."""

import re
from collections.abc import Mapping, Sequence
from dataclasses import dataclass, field

from peloton.base.text import SPEED_UNITS_MPS, fold

SPEED_UNITS = SPEED_UNITS_MPS | {"kph": SPEED_UNITS_MPS["kmh"], "mps": 1.0}
TIME_UNITS = (
    dict.fromkeys(("s", "sec", "secs", "seconds"), 1.0)
    | dict.fromkeys(("min", "mins", "minutes"), 60.0)
    | dict.fromkeys(("h", "hours"), 3600.0)
)
METRES = dict.fromkeys(("m", "metre", "metres", "meter", "meters", "masl"), 1.0)
KILOMETRES = dict.fromkeys(("km", "kms", "kilometre", "kilometres", "kilometer", "kilometers"), 1000.0)
FEET = dict.fromkeys(("ft", "feet", "foot"), 0.3048)
MILES = dict.fromkeys(("mi", "mile", "miles"), 1609.344)
DEGREES = dict.fromkeys(("deg", "degrees", "dd", "wgs84"), 1.0) | {"semicircles": 180 / 2**31}
WATTS = {"w": 1.0, "watt": 1.0, "watts": 1.0, "kw": 1000.0}


@dataclass(frozen=True)
class Column:
    """A column that a reader wants, with its other names and the worth of each of its units in SI."""

    key: str
    names: tuple[str, ...]
    units: Mapping[str, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Heading:
    """A column as one file heads it. `unit` is empty if none is given, and may be one that is unknown."""

    column: Column
    index: int
    text: str
    unit: str


def plain_words(text: str) -> list[str]:
    """The words of a text in lower case, without accents or punctuation."""
    text = re.sub(r"(?i)\bw\s*['′’`]", "w prime ", text).replace("#", " number ").replace("^", "")
    return re.findall(r"[^\W_]+", fold(text))


def match_heading(text: str, index: int, columns: Sequence[Column]) -> Heading | None:
    """The column that a heading names, if any."""
    title, *remark = re.split(r"[(\[]", text[:100], maxsplit=1)
    name = "".join(plain_words(title))
    unit = " ".join(plain_words("".join(remark))).removeprefix("in ").replace(" ", "")
    for column in columns:
        if name in column.names:
            implied = name if name in column.units else ""  # a column headed `km`
            return Heading(column, index, text, (unit or implied) if column.units else "")
    for column in columns:
        for known in column.units:
            stems = {name.removesuffix(known), name.removesuffix("in" + known)}
            if name.endswith(known) and not stems.isdisjoint(column.names):
                return Heading(column, index, text, known)
    return None
