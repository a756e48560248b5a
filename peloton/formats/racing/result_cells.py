"""The cells of a result sheet as sites, organisers and spreadsheets write them."""

import datetime
import math
import re
from contextlib import suppress

from peloton.base.errors import InputError
from peloton.formats.common.headings import plain_words
from peloton.formats.common.numbers import tidy
from peloton.formats.common.times import parse_duration_s

_STATUSES = {
    **dict.fromkeys(("finished", "finisher", "fin", "df", "ok", "classified"), "finished"),
    **dict.fromkeys(("dnf", "ab", "abd", "abandon", "abandoned", "ret", "retired", "didnotfinish"), "DNF"),
    **dict.fromkeys(("dns", "np", "didnotstart"), "DNS"),
    **dict.fromkeys(("otl", "hd", "overlimit", "lap", "lapped"), "OTL"),
    **dict.fromkeys(("dsq", "dq", "disq", "disqualified"), "DSQ"),
    **dict.fromkeys(("out", "nr"), "OUT"),
}
_KINDS = {
    **dict.fromkeys(("flat", "sprint", "crit", "criterium"), "flat"),
    **dict.fromkeys(("hilly", "hills", "hill", "rolling", "mediummountain", "mediummountains"), "hilly"),
    **dict.fromkeys(("mountain", "mountains", "highmountain", "highmountains"), "mountain"),
    **dict.fromkeys(("summit", "summitfinish", "mountainsummit", "hillclimb"), "summit"),
    **dict.fromkeys(("cobbles", "cobbled", "pave"), "cobbles"),
    **dict.fromkeys(("itt", "tt", "timetrial", "individualtimetrial", "prologue"), "itt"),
    **dict.fromkeys(("ttt", "teamtimetrial"), "ttt"),
    **dict.fromkeys(("gc", "overall", "general", "generalclassification"), "overall"),
    **dict.fromkeys(("", "rr", "road", "roadrace"), ""),
}
_PLACE = re.compile(r"[=#t]?(\d{1,5})(?:[.,]0*|st|nd|rd|th|er|e|o)?=?")
_HUNDREDTHS = re.compile(r"(.*\d[:.]\d\d)[.,](\d{1,3})")
_LAPS = re.compile(r"[-+@]? ?\d+ ?laps?")
_THREE_NUMBERS = re.compile(r"(\d\d?)([-/.]) ?(\d\d?)[-/.] ?(\d\d|\d{4})\b.*")
_SPREADSHEET_DAY_0 = datetime.date(1899, 12, 30)


def _word(text: str) -> str:
    return "".join(plain_words(tidy(text)))


def parse_status(text: str) -> str:
    """`finished`, `DNF`, `DNS`, `OTL`, `DSQ` or `OUT`, or an empty text for any other cell."""
    return _STATUSES.get(_word(text), "")


def parse_place(text: str) -> float:
    """A place from `3`, `3.`, `3rd` or `=3`, or NaN for one who has none."""
    if (found := _PLACE.fullmatch(tidy(text))) and int(found[1]):
        return float(found[1])
    if _word(text) and not parse_status(text):
        raise InputError(f"{text!r:.30} is no place; write a number from 1, or DNF, DNS, OTL or DSQ")
    return math.nan


def parse_time_s(text: str) -> float:
    """A time or a gap, with or without its sign and hundredths. NaN for a blank, a status or lost laps."""
    text = tidy(text.replace("″", '"').replace("′", "'")).lstrip("+@ ").removeprefix("0 days ")
    if not _word(text) or parse_status(text) or _LAPS.fullmatch(text):
        return math.nan
    if found := _HUNDREDTHS.fullmatch(text):
        return parse_duration_s(found[1].replace(".", ":")) + float(f"0.{found[2]}")
    return parse_duration_s(text)


def parse_kind(text: str) -> str:
    """`flat`, `hilly`, `mountain`, `summit`, `cobbles`, `itt`, `ttt` or `overall`; empty if not told."""
    if (kind := _KINDS.get(_word(text).removesuffix("stage"))) is None:
        raise InputError(
            f"{text!r:.30} is no kind of race; write flat, hilly, mountain, summit, cobbles, itt or ttt"
        )
    return kind


def parse_profile_class(text: str) -> float:
    """1 to 5, from ProCyclingStats' `p1` to `p5`. Its `p0` says nothing."""
    if not re.fullmatch("(p?[0-5])?", word := _word(text.removesuffix(".0"))):
        raise InputError(f"{text!r:.30} is no profile class; write p1 (flat) to p5 (a mountain finish)")
    return float(word.lstrip("p") or 0) or math.nan


def parse_flag(text: str) -> float:
    """1 for yes and 0 for no, or NaN for a blank."""
    word = _word(text.removesuffix(".0"))
    if word not in (flags := {"": math.nan, "1": 1, "true": 1, "yes": 1, "0": 0, "false": 0, "no": 0}):
        raise InputError(f"{text!r:.30} is neither 1 nor 0")
    return flags[word]


def parse_gender(text: str) -> str:
    """`women` or `men`, also from categories such as `WE` and `Men Elite`; empty for anything else."""
    first = next(iter(plain_words(text)), "")
    if first in ("w", "we", "wu", "wj", "f", "female", "woman", "women", "womens", "ladies"):
        return "women"
    return "men" if first in ("m", "me", "mu", "mj", "male", "man", "men", "mens") else ""


def date_readings(text: str) -> tuple[datetime.date | None, datetime.date | None]:
    """The date if the day comes before the month, and if it comes after. The two differ for 01/02/2024."""
    from dateutil.parser import parse

    if found := _THREE_NUMBERS.fullmatch(text):
        first, second, year = int(found[1]), int(found[3]), int(found[4]) + 2000 * (len(found[4]) == 2)
        return _date(year, second, first), None if found[2] == "." else _date(year, first, second)
    day = None
    with suppress(ValueError, OverflowError):
        if re.fullmatch(r"[34]\d{4}", text):
            day = _SPREADSHEET_DAY_0 + datetime.timedelta(int(text))
        else:  # what the text leaves out would differ between the two
            one, other = (
                parse(text[:40], default=datetime.datetime(at, at, at), ignoretz=True).date() for at in (1, 3)
            )
            day = one if one == other and 1900 < one.year < 2200 else None
    return day, day


def _date(year: int, month: int, day: int) -> datetime.date | None:
    with suppress(ValueError):
        return datetime.date(year, month, day)
    return None


def parse_date(text: str) -> datetime.date:
    """A date that can be read in only one way."""
    if len(days := {day for day in date_readings(text.strip()) if day}) != 1:
        raise InputError(f"{text!r:.40} is no clear date; write it as 2024-07-13")
    return days.pop()
