"""Quantities as a rider types them: `176lb`, `56mi`, `5:50`, `0,245`."""

import datetime
import re
from collections.abc import Mapping

from peloton.base.errors import InputError, blaming
from peloton.ride.units import MILE_M, POUND_KG

_MASSES_KG = dict.fromkeys(("kg", "kgs"), 1.0) | dict.fromkeys(("lb", "lbs", "pounds"), POUND_KG)
_LENGTHS_M = {"km": 1000.0} | dict.fromkeys(("mi", "mile", "miles"), MILE_M)
_QUANTITY = re.compile(r"([+-]?(?:\d{1,9}(?:[.,]\d*)?|[.,]\d+))\s*°?\s*([a-z%]*)")
_FASTEST_MPS = 35.0  # a time that would need more than this is in hours and minutes
_MOST_SHARE = 3.0  # a larger number is a percentage


def _split(text: str, option: str, units: Mapping[str, object], example: str) -> tuple[float, str]:
    found = _QUANTITY.fullmatch(text.strip().lower())
    if not found or found[2] not in ("", *units):
        raise InputError(f"{option} takes {example}, not {text!r:.40}")
    return float(found[1].replace(",", ".")), found[2]


def _in_unit(
    text: str, option: str, units: Mapping[str, object], examples: str, imperial: bool
) -> tuple[float, str]:
    """A bare number is in the first unit. Beside `--imperial` it could be in either, and is refused."""
    value, unit = _split(text, option, units, examples)
    if imperial and not unit:
        raise InputError(f"with --imperial, {option} needs its unit: {examples}, not {text!r:.40}")
    return value, unit or next(iter(units))


def parse_plain(text: str, option: str) -> float:
    """Read a number that may have a decimal comma."""
    return _split(text, option, {}, "a number")[0]


def parse_mass_kg(text: str, *, imperial: bool = False) -> float:
    """Read `80`, `80kg` or `176lb`."""
    value, unit = _in_unit(text, "--mass", _MASSES_KG, "80kg or 176lb", imperial)
    return value * _MASSES_KG[unit]


def _place_m(text: str, option: str, *, imperial: bool = False) -> float:
    """Read a distance along the course: `90`, `90km` or `56mi`."""
    value, unit = _in_unit(text, option, _LENGTHS_M, "a distance such as 90km or 56mi", imperial)
    return value * _LENGTHS_M[unit]


def parse_places_m(text: str, option: str, *, imperial: bool = False) -> list[float]:
    """Read one distance, or a list such as `30,60,90`. One comma between rising numbers could be either."""
    if (pair := re.fullmatch(r"(\d{1,9}),(\d{1,9}) ?[a-zA-Z]*", text.strip())) and int(pair[1]) < int(
        pair[2]
    ):
        raise InputError(
            f"{option} {text} could be one place or two; write {pair[1]}.{pair[2]}, or repeat {option}"
        )
    commas = r",\s|;" if pair or ";" in text or ", " in text else ","
    return [_place_m(place, option, imperial=imperial) for place in re.split(commas, text)]


def parse_temperature_c(text: str, *, imperial: bool = False) -> float:
    """Read `25`, `25C` or `77F`."""
    value, unit = _in_unit(text, "--temperature", dict.fromkeys("cf"), "25C or 77F", imperial)
    return (value - 32) / 1.8 if unit == "f" else value


def parse_share(text: str, option: str) -> float:
    """Read `0.72`, `72%` or `72`."""
    value, unit = _split(text, option, {"%": None}, "a share such as 0.72 or 72%")
    return value / 100 if unit or value > _MOST_SHARE else value


def parse_cda_m2(text: str) -> dict[float, float]:
    """Read `0.25`, or `0.250@0/0.243@10`, as the drag area for each angle of yaw."""
    by_yaw = {}
    for pair in re.split(r"[/;\s]+|,(?=0[.,])", re.sub(r"\s*@\s*", "@", text).strip()):
        cda, _, yaw = pair.strip(",").partition("@")
        yaw_deg = parse_plain(yaw or "0", "the yaw in --cda")
        if yaw_deg in by_yaw:
            raise InputError(f"--cda has two values for {yaw_deg:g}° of yaw; write it as 0.250@0/0.243@10")
        by_yaw[yaw_deg] = _split(cda, "--cda", {}, "m², as 0.25, or by yaw as 0.250@0/0.243@10")[0]
    return by_yaw


def parse_ride_time_s(text: str, option: str, distance_m: float) -> float:
    """Read how long a distance takes. Whether `5:50` has hours or seconds is told by the speed."""
    from peloton.formats.common.times import parse_duration_s

    text = re.sub(r"(?i)^(\d+) ?h ?(\d\d)$", r"\1:\2:00", text.strip().lstrip("+"))
    if text.isdigit():
        raise InputError(f"{option} takes a time such as 5:50:00 or 58min, not {text!r:.40}")
    with blaming(option):
        time_s = parse_duration_s(re.sub(r"(?<=\d) ?m\b", "min", text))
    return 60 * time_s if text.count(":") == 1 and distance_m > _FASTEST_MPS * time_s else time_s


def parse_stop_s(text: str) -> float:
    """Read how long a stop lasts, which must have its unit."""
    if not re.search("[a-zA-Z]", text):
        raise InputError(
            f"--stop takes a time with its unit and a place, as 5min@90 or 40s@aid, not {text!r:.40}"
        )
    return parse_ride_time_s(text, "--stop", 0.0)


def parse_cut_off(text: str, distance_m: float) -> float | datetime.time:
    """Read a time of day; or, with a plus before it, a time after the start."""
    from peloton.formats.common.times import parse_time_of_day

    if text.strip().startswith("+"):
        return parse_ride_time_s(text, "--cut-off", distance_m)
    with blaming("--cut-off, which takes + before a time from the start"):
        return parse_time_of_day(text)
