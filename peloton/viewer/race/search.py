"""Riders and groups by what a viewer types."""

from peloton.base.text import fold
from peloton.race.recorded.groups import Group
from peloton.viewer.race.broadcast import Broadcast


def find(broadcast: Broadcast, typed: str) -> list[int | Group]:
    """Find groups by title, and riders by bib, name or team, in any case and accents; the best first."""
    words = fold(typed).split()
    if not words:
        return [*broadcast.groups]
    ranked: list[tuple[int, int | Group]] = []
    for group in broadcast.groups:
        others = " bunch peloton favourites" * group.main + " front head" * (group is broadcast.groups[0])
        if _opens_words(words, group.title + others) and not broadcast.recording.time_trial:
            ranked.append((1, group))
    for index, rider in enumerate(broadcast.recording.riders):
        if words in ([str(rider.bib)], fold(rider.name).split()):
            ranked.append((0, index))
        elif _opens_words(words, rider.name):
            ranked.append((2, index))
        elif all(word in fold(f"{rider.bib} {rider.name} {rider.team}") for word in words):
            ranked.append((3, index))
    return [found for _, found in sorted(ranked, key=lambda pair: pair[0])]


def turn_to(broadcast: Broadcast, found: int | Group) -> None:
    """Close any dialog, and follow a rider or a group."""
    broadcast.dialog = None
    if isinstance(found, Group):
        broadcast.follow(found)
    else:
        broadcast.select(found)


def _opens_words(words: list[str], text: str) -> bool:
    return all(any(part.startswith(word) for part in fold(text).split()) for word in words)
