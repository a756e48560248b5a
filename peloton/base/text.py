"""Quantities, lists and names as a person reads them."""

import datetime
import math
import re
import unicodedata
from collections.abc import Collection, Iterable
from decimal import Decimal

COMPASS = ("north", "north-east", "east", "south-east", "south", "south-west", "west", "north-west")
KMH_PER_MPS = 3.6
SPEED_UNITS_MPS = {"kmh": 1 / KMH_PER_MPS, "ms": 1.0, "mph": 0.44704, "kn": 1852 / 3600}

_UNPRINTABLE = re.compile(r"[\x00-\x1f\x7f-\x9f\ud800-\udfff\ufffe\uffff]")


class Routine(str):
    """A note on the usual cleaning of a track, which is told when the course is built or asked about."""


def clock(time_s: float) -> str:
    """A duration as `4:21:07`, or `2:10` under an hour."""
    minutes, seconds = divmod(round(time_s), 60)
    hours, minutes = divmod(minutes, 60)
    return f"{hours}:{minutes:02}:{seconds:02}" if hours else f"{minutes}:{seconds:02}"


def signed_clock(time_s: float) -> str:
    """A change of time as `+0:42` or `-2:10`; empty for NaN."""
    if math.isnan(time_s):
        return ""
    return ("" if round(time_s) == 0 else "-" if time_s < 0 else "+") + clock(abs(time_s))


def distance(length_m: float) -> str:
    """`850 m`, or `12.4 km`."""
    return f"{length_m:.0f} m" if round(length_m) < 1000 else f"{length_m / 1000:,.1f} km"


def length(length_m: float) -> str:
    """A length to the nearest 10 m or 0.1 km: `140 m`, `2.3 km`."""
    return distance(round(length_m, -1))


def later(start: datetime.time, by_s: float) -> datetime.time:
    """The time of day `by_s` seconds after `start`."""
    return (datetime.datetime.combine(datetime.date(2000, 1, 1), start) + datetime.timedelta(0, by_s)).time()


def number(value: float, digits: int = 6) -> str:
    """`0.00002`, `2500` or `1,000,000`: so many significant digits, but all of those before the point."""
    exact = Decimal(str(value))
    if not exact.is_finite() or abs(exact.adjusted()) > 20:
        return f"{exact:.3g}".lower()
    places = max(digits - 1 - exact.adjusted(), 0)
    return f"{round(exact, places).normalize():{',' if abs(exact) >= 10_000 else ''}f}"


def percent(share: float) -> str:
    """`31%`, with a decimal only where it would otherwise read as impossible or certain."""
    return f"{share:.1%}" if 0.0005 < share < 0.0095 or 0.9905 < share < 0.9995 else f"{share:.0%}"


def percent_range(low: float, high: float) -> str:
    """`23–41`, rounded outward."""
    return f"{math.floor(100 * low)}–{math.ceil(100 * high)}"


def listed(names: list[str], most: int = 4) -> str:
    """`A, B and C`, or `A, B, C and 5 others` when there are more than `most`."""
    if len(names) > most:
        names = [*names[: most - 1], f"{len(names) - most + 1} others"]
    return " and ".join(filter(None, [", ".join(names[:-1]), *names[-1:]]))


def one_line(text: str) -> str:
    """A name from a user's file, with no line breaks or control characters left to upset a terminal."""
    return " ".join(_UNPRINTABLE.sub(" ", text).split())


def span(time_s: float) -> str:
    """A round duration as `5 s`, `20 min` or `2 h`."""
    if time_s < 60:
        return f"{time_s:g} s"
    return f"{time_s / 60:g} min" if time_s < 3600 else f"{time_s / 3600:g} h"


def counted(count: int, noun: str) -> str:
    """`1 point` or `3 points`."""
    return f"{count:,} {noun}{'s' * (count != 1)}"


def at_km(distances_m: Iterable[float]) -> str:
    """`km 2.0, 14.5 and 80.1`, and a count for the rest of a long list."""
    return "km " + listed(list(dict.fromkeys(f"{distance_m / 1000:.1f}" for distance_m in distances_m)))


def area(lat_deg: Collection[float], lon_deg: Collection[float]) -> str:
    """`latitudes 42.45 to 42.57 and longitudes 1.44 to 1.61`, rounded outward."""
    lats, lons = (
        f"{math.floor(min(axis) * 100) / 100:.2f} to {math.ceil(max(axis) * 100) / 100:.2f}"
        for axis in (lat_deg, lon_deg)
    )
    return f"latitudes {lats} and longitudes {lons}"


def compass_point(bearing_deg: float) -> str:
    """The nearest of the eight points of the compass, such as `north-east`."""
    return COMPASS[round(bearing_deg / 45) % len(COMPASS)]


def fold(text: str) -> str:
    """A name as a plain keyboard types it, in lower case: `Michał Værum` is `michal vaerum`. Signs stay."""
    if text.isascii():
        return text.lower()
    from anyascii import anyascii

    parts = unicodedata.normalize("NFKC", text)
    return "".join(
        anyascii(part) if unicodedata.category(part)[0] in "LM" else part for part in parts
    ).lower()
