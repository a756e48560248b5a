"""Numbers as people and spreadsheets write them: decimal points or commas, and grouped thousands."""

import math
import re
import unicodedata
from collections.abc import Iterable

_NOTHING = {"", "-", "–", "—", "na", "n/a", "#n/a", "nan", "null", "none"}
_LARGEST = 1e100  # leaves room to convert and add without overflow
_OTHER_MARK = {".": ",", ",": "."}
_SPACED_THOUSANDS = re.compile(r"(?<=\d)[\s'’](?=\d{3}(?!\d))")
_EITHER_WAY = re.compile(r"[+-]?[1-9]\d{0,2}[.,]\d{3}")
_PLAIN = re.compile(r"[+-]?(\d+\.?\d*|\.\d+)(e[+-]?\d+)?")
_PLAIN_COLUMN = re.compile(r"(?:(?:-?[0-9]{1,20}+(?:\.[0-9]++)?+)?+\0)*+")
_SURE_POINT = re.compile(r"\.(?![0-9]{3}\0)")
_GROUPED = re.compile(r"[+-]?[1-9]\d{0,2}(?:([.,])\d{3})(?:\1\d{3})*(?:(?!\1)[.,]\d*)?")


def are_plain(texts: list[str]) -> bool:
    """Whether all are blank or as a program writes numbers, with no point that might group thousands."""
    column = "\0".join(texts) + "\0"
    return bool(_PLAIN_COLUMN.fullmatch(column) and ("." not in column or _SURE_POINT.search(column)))


def tidy(text: str) -> str:
    """A number without its spaces, or an empty text for any way of writing "no value"."""
    text = unicodedata.normalize("NFKC", text).strip().lower().lstrip("'").replace("−", "-")
    return "" if text in _NOTHING else _SPACED_THOUSANDS.sub("", text)


def decimal_marks(texts: Iterable[str]) -> set[str]:
    """The decimal marks that tidy numbers prove to be in use. `1,234` proves nothing."""
    return {_decimal_mark(text) for text in texts if not _EITHER_WAY.fullmatch(text)} - {""}


def parse_number(text: str, marks: set[str]) -> float:
    """The value of a tidy number, or NaN for none. `marks` are the decimal marks of its neighbours."""
    if not text:
        return math.nan
    if not _EITHER_WAY.fullmatch(text):
        mark = _decimal_mark(text) or "."
    elif len(marks) == 1:
        (mark,) = marks
    else:
        whole, decimal = re.sub("[.,]", "", text), text.replace(",", ".")
        raise ValueError(f"{text} could be {whole} or {decimal}0; write it as one of those")
    digits = text.replace(_OTHER_MARK[mark], "") if _GROUPED.fullmatch(text) else text
    digits = digits.replace(mark, ".")
    if not _PLAIN.fullmatch(digits) or abs(float(digits)) > _LARGEST:
        raise ValueError(f"must be a number, not {text[:40]!r}")
    return float(digits)


def _decimal_mark(text: str) -> str:
    """The last mark in a number, unless it repeats and so groups thousands."""
    at = max(text.rfind("."), text.rfind(","))
    if at < 0:
        return ""
    return text[at] if text.count(text[at]) == 1 else _OTHER_MARK[text[at]]
