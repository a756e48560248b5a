"""Invented helpers, who make a peloton of a start list that names only the favourites."""

from collections import Counter
from collections.abc import Iterator
from dataclasses import replace
from itertools import count, islice

from peloton.race.riders.invented import TEAM_SIZES, endless_riders
from peloton.race.riders.invented_names import team_names
from peloton.race.riders.rider import Rider, suppose_body

_HELPERS_KICK_FRAC = 0.86  # of a usual sprinter's peak power for his drag


def invent_helpers(named: tuple[Rider, ...], level: str, number: int) -> tuple[Rider, ...]:
    """They fill the named teams, the smallest first, and then their own. None outclimbs a usual climber."""
    names, bibs = {rider.name for rider in named}, {rider.bib for rider in named}
    climber, sprinter = (suppose_body(rider_type, level) for rider_type in ("climber", "sprinter"))
    helpers = (
        rider
        for rider in endless_riders(level)
        if rider.bib % 10 != 1  # a leader's
        and rider.name not in names
        and rider.cp_w / rider.mass_kg <= climber["cp_w"] / climber["mass_kg"]
        and rider.peak_w / rider.cda_m2 <= _HELPERS_KICK_FRAC * sprinter["peak_w"] / sprinter["cda_m2"]
    )
    last_bibs = {rider.team: rider.bib for rider in sorted(named, key=lambda rider: rider.bib)}
    made = []
    for team, rider in islice(zip(_places(named, TEAM_SIZES[level]), helpers, strict=False), number):
        after = last_bibs.get(team) or 10 * (max(bibs) // 10 + 1)
        last_bibs[team] = next(bib for bib in count(after + 1) if bib not in bibs)
        bibs.add(last_bibs[team])
        made.append(replace(rider, team=team, bib=last_bibs[team]))
    return tuple(made)


def _places(named: tuple[Rider, ...], team_size: int) -> Iterator[str]:
    sizes = Counter(rider.team for rider in named if rider.team)
    for size in range(1, team_size):
        yield from (team for team in sizes if sizes[team] <= size)
    for team in team_names():
        yield from [team] * team_size * (team not in sizes)
