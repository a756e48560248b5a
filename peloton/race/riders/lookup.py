"""Riders, teams and climbs as a person names them: in any letter case, without accents, or in part."""

import difflib
from collections import defaultdict
from collections.abc import Iterable, Sequence

from peloton.base.errors import InputError
from peloton.base.text import fold, listed
from peloton.formats.common.headings import plain_words
from peloton.race.riders.rider import Rider


class RiderIndex:
    """Riders by bib, team and the words of their names, so that finding one does not read them all."""

    def __init__(self, riders: Iterable[Rider]) -> None:
        self.by_bib = {str(rider.bib): rider for rider in riders}
        self.by_team: dict[str, list[Rider]] = {}
        self._bibs_by_word: defaultdict[str, set[str]] = defaultdict(set)
        for bib, rider in self.by_bib.items():
            self.by_team.setdefault(rider.team, []).append(rider)
            for word in plain_words(rider.name):
                self._bibs_by_word[word].add(bib)

    def find(self, who: str | int, team: str | None) -> Rider:
        """Find the one rider whom a bib or some words fit, in `team` if that is given."""
        text = str(who).strip()
        if (wearer := self.by_bib.get(text.removeprefix("#"))) and team in (None, wearer.team):
            return wearer
        riders = [rider for rider in self._with_words(text) if team in (None, rider.team)]
        found = [riders[at] for at in _matches(text, [rider.name for rider in riders])]
        if len(found) > 1:
            bibs = listed([f"{rider.name} (bib {rider.bib})" for rider in found])
            raise InputError(f"{text!r} fits {bibs}; give the whole name or the bib")
        if not found:
            names = [rider.name for rider in self.by_bib.values() if team in (None, rider.team)]
            whose = "the field" if team is None else team
            raise InputError(f"{text!r:.60} is not a rider of {whose}; {_hint(text, names, 'riders')}")
        return found[0]

    def _with_words(self, text: str) -> list[Rider]:
        """Those whose names have every word of the text."""
        bibs = sorted((self._bibs_by_word.get(word, set()) for word in plain_words(text)), key=len)
        return [self.by_bib[bib] for bib in sorted(bibs[0].intersection(*bibs[1:]), key=int)] if bibs else []


def find_name(text: str, names: Sequence[str], what: str) -> str:
    """Find the one of `names` that the text fits. `what` they are names of goes into the error."""
    found = [names[at] for at in _matches(text, names)]
    if len(found) > 1:
        raise InputError(f"{text!r} fits {listed(found)}; give the whole name of the {what}")
    if not found:
        raise InputError(f"there is no {what} {text!r:.60}; {_hint(text, names, what + 's')}")
    return found[0]


def near_spelling(text: str, names: Sequence[str]) -> str | None:
    """Find the one of `names` that is nearly this whole name: with a slip in it, or a word more or less."""
    words = {*plain_words(text[:100])}
    spellings = {" ".join(sorted(plain_words(name))): name for name in names}
    close = difflib.get_close_matches(" ".join(sorted(words)), spellings, n=1, cutoff=0.85)
    close += [name for name in spellings if words < {*name.split()} or words > {*name.split()}]
    return spellings[close[0]] if close else None


def _matches(text: str, names: Sequence[str]) -> list[int]:
    """The names with just these words, in any order, or else those that have them among others."""
    wanted, words = set(plain_words(text)), [set(plain_words(name)) for name in names]
    whole = [at for at, name in enumerate(names) if name == text]
    whole = whole or [at for at, theirs in enumerate(words) if wanted and wanted == theirs]
    return whole or [at for at, theirs in enumerate(words) if wanted and wanted < theirs]


def _hint(text: str, names: Sequence[str], plural: str) -> str:
    spellings = {fold(part): name for name in names for part in (*name.split(), name)}
    if close := difflib.get_close_matches(fold(text[:100]), spellings, n=1, cutoff=0.75):
        return f"did you mean {spellings[close[0]]}?"
    return f"the {plural} are {listed(list(names), 9)}" if names else f"there are no named {plural}"
