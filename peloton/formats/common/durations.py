"""Gaps and durations as result sheets and people write them."""

import re
from datetime import time

from peloton.base.errors import InputError

_CLOCK = r"\d{1,4}(?::[0-5]\d){1,2}"
_UNITS_S = {
    **dict.fromkeys(("hours", "hour", "h"), 3600),
    **dict.fromkeys(("minutes", "minute", "mins", "min", "'", "′", "’"), 60),
    **dict.fromkeys(("seconds", "second", "secs", "sec", "s", "''", '"', "″", "”"), 1),
}
_UNIT = "|".join(sorted(_UNITS_S, key=len, reverse=True))
_AMOUNT = r"\d{1,6}(?:[.,]\d+)?"

DURATION = rf"{_CLOCK}|{_AMOUNT} ?(?:{_UNIT})(?: ?{_AMOUNT} ?(?:{_UNIT})){{0,2}}"


def is_same_time(written: object) -> bool:
    """Whether a result sheet's cell says that a rider has the time of the one above."""
    return re.sub(r"[.\s]", "", str(written).lower()) in ("st", "mt", "sametime", ",,", '"', "''", "〃")


def parse_duration_s(written: object) -> float:
    """From `2:10`, `+1:02:10`, `2'10"`, `2 min 10 s`, or a whole number of seconds."""
    if isinstance(written, time):
        written = written.strftime("%H:%M:%S")
    text = " ".join(str(written).lower().lstrip("+ ").split())
    if re.fullmatch(rf"{_CLOCK}|\d{{1,6}}", text):
        return float(sum(int(part) * 60**power for power, part in enumerate(reversed(text.split(":")))))
    if re.search(r"\d['′’] ?[0-5]\d$", text):
        text += "s"
    if not re.fullmatch(DURATION, text):
        raise InputError(
            f'{written!r:.30} is not a time; write it as "2:10" (minutes and seconds) or "1:02:10"'
        )
    parts = re.findall(rf"({_AMOUNT}) ?({_UNIT})", text)
    return float(sum(float(amount.replace(",", ".")) * _UNITS_S[unit] for amount, unit in parts))
