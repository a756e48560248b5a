"""Which names are one rider. Case, accents and the order of the words never matter; all else is told."""

import difflib
from collections import defaultdict
from collections.abc import Sequence

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.base.text import listed
from peloton.formats.common.headings import plain_words

_NEARLY = 0.88


def name_key(name: str) -> str:
    """Give what all spellings of a name share: `O'CONNOR Ben` and `Ben O’Connor` are both `ben oconnor`."""
    return " ".join(sorted(plain_words(name.translate(dict.fromkeys(map(ord, "'’`"))))))


def number_riders(
    starters: Sequence[str], results: pd.DataFrame, notes: list[str]
) -> tuple[NDArray[np.intp], NDArray[np.intp]]:
    """Give a number to each starter's name and to each row of the results, the same for the same rider."""
    spelling, spellings = pd.factorize(results["name"])
    numbers: dict[str, int] = {}
    of_rows = np.array([numbers.setdefault(name_key(name), len(numbers)) for name in spellings], np.intp)[
        spelling
    ]
    shown = {name_key(name): name for name in spellings}
    keys = [name_key(name) for name in starters]
    having: defaultdict[str, set[str]] = defaultdict(set)
    for key in shown.keys() - keys:  # a name that is another starter's is no candidate
        for word in key.split():
            having[word].add(key)
    completed = []
    for name, key in zip(starters, keys, strict=True):
        if key in shown:
            continue
        sharing = sorted(set().union(*(having[word] for word in key.split())))
        fits = [other for other in sharing if _abbreviates(key, other) or _abbreviates(other, key)]
        if (
            len(fits) == 1
            and sum(_abbreviates(each, fits[0]) or _abbreviates(fits[0], each) for each in keys) == 1
        ):
            numbers[key] = numbers[fits[0]]
            completed.append(f"{name} to be {shown[fits[0]]}")
        elif near := fits or difflib.get_close_matches(key, sharing, cutoff=_NEARLY):
            notes.append(
                f"{name} has no results, but {listed([shown[other] for other in near])} did race; "
                "if that is the same rider, spell the name alike in both files"
            )
    if completed:
        notes.append(f"took {listed(completed, len(completed))}; if not, write the name in full")
    count = len(numbers)
    of_starters = np.array([numbers.get(key, count + at) for at, key in enumerate(keys)], np.intp)
    twice = pd.DataFrame({"race": results["race_number"], "rider": of_rows}).duplicated().to_numpy()
    shared = np.isin(of_starters, of_rows[twice]) | pd.Series(of_starters).duplicated().to_numpy()
    if shared.any():
        notes.append(
            f"two riders seem to be called {listed([*np.array(starters)[shared]])}, and their results are "
            "taken for one's; tell them apart with an initial, in the results too"
        )
    return of_starters, of_rows


def _abbreviates(short: str, full: str) -> bool:
    """Whether one name is the other with words left out, or cut to their initials."""
    left = full.split()
    for word in sorted(short.split(), key=len, reverse=True):
        match = next((other for other in left if word in (other, other[0])), None)
        if match is None:
            return False
        left.remove(match)
    return bool(short)
