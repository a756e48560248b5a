"""Which parts of a device's file are cycling, by the file's own words for its sports."""

import re
from collections.abc import Iterable, Iterator, Mapping, Sequence
from itertools import compress, pairwise

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.text import listed
from peloton.formats.common.headings import plain_words

Segment = Mapping[str, Floats]

_STRAVA_TYPES = {"1": "cycling", "4": "hiking", "9": "running", "10": "walking"}  # in its older GPX files
_CYCLING = re.compile(r"cycl|bik(e|ing)|ride\b|\bspin\b|mtb|\brad|v[eé]lo|fiets|cicl")
_NOT_BY_BICYCLE = re.compile(r"motor|horse")
_AIDED = re.compile(r"virtual|indoor|\bspin\b|\be[ -]?(mountain ?)?bik|\be[ -]?mtb")
_OTHER = re.compile(
    r"run(ning)?\b|jog|treadmill|walk|hik(e|ing)|swim|transition|ski(ing)?\b|snow|skat(e|ing)|\brow|"
    r"paddl|kayak|canoe|raft|surf|sail|boat|div(e|ing)|driv(e|ing)|fly|glid|mountaineer|climbing|golf|tennis|"
    r"racket|soccer|ball\b|hockey|strength|cardio|elliptical|stair|yoga|hiit|boxing|danc(e|ing)|wheelchair|"
    r"lauf|schwimm|wander"
)


def _is_cycling(sport: str) -> bool:
    return bool(_CYCLING.search(sport)) and not _NOT_BY_BICYCLE.search(sport)


def is_other_sport(sport: str) -> bool:
    """A word such as "generic" or "other", or none, is neither cycling nor another sport."""
    return not _is_cycling(sport) and bool(_OTHER.search(sport) or _NOT_BY_BICYCLE.search(sport))


def is_unaided(sport: str) -> bool:
    """Whether the speed came from the rider's power on a real road: not from a game, a trainer or a motor."""
    return not _AIDED.search(sport)


def split_by_sport(samples: Segment, sports: Sequence[str]) -> tuple[list[Segment], list[str]]:
    """Segments and the sport of each, from the sport of each sample."""
    words = np.array(sports, object)
    starts = [0, *(np.flatnonzero(words[1:] != words[:-1]) + 1).tolist()] if sports else []
    segments: list[Segment] = [
        {channel: column[start:stop] for channel, column in samples.items()}
        for start, stop in pairwise([*starts, len(sports)])
    ]
    return segments, [sports[at] for at in starts]


def only_cycling(
    segments: Iterable[Segment], sport: str | Sequence[str], notes: list[str]
) -> tuple[list[Segment], str]:
    """Where some segments are cycling, those and any that name no sport; else all. And the sport of those.

    `sport` is the file's word for all of the segments, or a word for each.
    """
    segments = list(segments)
    words = [sport] * len(segments) if isinstance(sport, str) else sport
    filled = [any(map(len, segment.values())) for segment in segments]
    segments, sports = list(compress(segments, filled)), list(map(_plain, compress(words, filled)))
    cycling = set(filter(_is_cycling, set(sports)))
    kept = [not cycling or not each or each in cycling for each in sports]
    if others := dict.fromkeys(each for each, keep in zip(sports, kept, strict=True) if not keep):
        notes.append(f"kept the cycling, and left out {listed(list(others))}")
    return list(_closed_up(segments, kept)), ", ".join(dict.fromkeys(filter(None, compress(sports, kept))))


def _plain(word: str) -> str:
    return _STRAVA_TYPES.get(word, " ".join(plain_words(word[:80])))


def _closed_up(segments: list[Segment], kept: list[bool]) -> Iterator[Segment]:
    """The segments that are kept, with a distance that does not count the others."""
    last_m, shift_m, resumed = 0.0, 0.0, False
    for segment, keep in zip(segments, kept, strict=True):
        distance_m = segment.get("distance_m", np.empty(0))
        known_m = distance_m[~np.isnan(distance_m)]
        if not keep:
            resumed = True
        elif known_m.size:
            shift_m = last_m - known_m[0] if resumed else shift_m
            last_m, resumed = known_m[-1] + shift_m, False
            yield {**segment, "distance_m": distance_m + shift_m}
        else:
            yield segment
