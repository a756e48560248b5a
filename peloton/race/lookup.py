"""Riders, teams and climbs as a person names them: in any letter case, without accents, or in part."""

import difflib
from collections.abc import Sequence

from peloton.base.errors import InputError
from peloton.base.wording import listed
from peloton.formats.headings import plain_words
from peloton.race.field import Field
from peloton.race.rider import Rider


def find_rider(field: Field, who: str | int, *, team: str | None = None) -> Rider:
    """By his bib, his name, or a part of it that is his alone. With `team`, among that team's riders."""
    riders = [rider for rider in field.riders if team in (None, rider.team)]
    text, where = str(who).strip(), "the field" if team is None else team
    found = [rider for rider in riders if str(rider.bib) == text.removeprefix("#")]
    found = found or [riders[at] for at in _matches(text, [rider.name for rider in riders])]
    if len(found) > 1:
        bibs = listed([f"{rider.name} (bib {rider.bib})" for rider in found])
        raise InputError(f"{text!r} fits {bibs}; give the whole name or the bib")
    if not found:
        hint = _hint(text, [rider.name for rider in riders], "riders")
        raise InputError(f"{text!r:.60} is not a rider of {where}; {hint}")
    return found[0]


def find_team(field: Field, text: str) -> str:
    teams = list(dict.fromkeys(rider.team for rider in field.riders if rider.team))
    return text if text in teams else find_name(text, teams, "team")


def find_name(text: str, names: Sequence[str], what: str) -> str:
    found = [names[at] for at in _matches(text, names)]
    if len(found) > 1:
        raise InputError(f"{text!r} fits {listed(found)}; give the whole name of the {what}")
    if not found:
        raise InputError(f"there is no {what} {text!r:.60}; {_hint(text, names, what + 's')}")
    return found[0]


def _matches(text: str, names: Sequence[str]) -> list[int]:
    """The names with just these words, in any order, or else those that have them among others."""
    wanted, words = set(plain_words(text)), [set(plain_words(name)) for name in names]
    whole = [at for at, name in enumerate(names) if name == text]
    whole = whole or [at for at, theirs in enumerate(words) if wanted and wanted == theirs]
    return whole or [at for at, theirs in enumerate(words) if wanted and wanted < theirs]


def _hint(text: str, names: Sequence[str], plural: str) -> str:
    spellings = {part.casefold(): name for name in names for part in (*name.split(), name)}
    if close := difflib.get_close_matches(text[:100].casefold(), spellings, n=1, cutoff=0.75):
        return f"did you mean {spellings[close[0]]}?"
    return f"the {plural} are {listed(list(names), 9)}" if names else f"there are no named {plural}"
