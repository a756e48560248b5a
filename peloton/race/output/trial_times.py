"""The story of a time trial: the splits, the times at the finish, and the winner."""

from collections.abc import Iterator

import numpy as np

from peloton.base.text import clock, listed
from peloton.engine.tactics.trials import COUNTING_RIDER
from peloton.race.output.event import Cast, Line
from peloton.race.output.sentences import climb_title
from peloton.race.output.timings import PODIUM, Timings

_LAST_STARTERS = 10  # whose best splits are all headlines
_EARLY_BEST_PAUSE_S = 1200.0


def time_trial(timings: Timings) -> Iterator[Line]:
    """Tell the splits and the times at the finish as they come, and then the winner."""
    cast, teams = timings.cast, timings.cast.scenario.team_trial
    for mark in range(len(timings.marks_m)):
        yield from _times_at(timings, mark)
    firsts = {cast.team[rider] if teams else rider: rider for rider in reversed(timings.order)}
    podium = sorted(firsts.values(), key=timings.order.index)[:PODIUM]
    if not podium:
        return
    winner, *beaten = podium
    who, s = _entrant(cast, winner)
    margins = [
        f"{_margin(timings.gap_s(rider, winner))} ahead of {_entrant(cast, rider)[0]}" for rider in beaten
    ]
    text = (
        f"{who} win{s} in {timings.winning_time()}, {listed(margins)}"
        if beaten
        else f"{who} finish{'es' * len(s)} in {timings.winning_time()}"
    )
    yield timings.line(-1, "finish", podium, text)._replace(time_s=float(np.nanmax(timings.passed_s[-1])))


def _times_at(timings: Timings, mark: int) -> Iterator[Line]:
    """Each best time at a mark, and the times of the favourites. Early ones are seldom headlines."""
    cast, at_the_finish = timings.cast, mark == len(timings.marks_m) - 1
    times_s = timings.passed_s[mark] - timings.start_s
    place = "at the finish" if at_the_finish else f"at {_check_name(timings, mark)}"
    watched = (
        sorted(cast.favourites, key=cast.deficit_s.__getitem__)[:PODIUM] if cast.scenario.standings else []
    )
    watched_teams = {cast.team[rider] for rider in watched if cast.scenario.team_trial}
    passing = _timed_riders(timings, mark)
    best, told_s, so_far_s = passing[0] if passing else 0, -np.inf, []
    for number, rider in enumerate(passing):
        so_far_s.append(times_s[rider])
        gap_s, now_s = times_s[rider] - times_s[best], timings.passed_s[mark, rider]
        starred = rider in watched or cast.team[rider] in watched_teams
        if (
            rider != best
            and gap_s >= 0
            and not (starred or (rider in cast.favourites and not cast.scenario.team_trial))
        ):
            continue
        (who, s), time, holder = (
            _entrant(cast, rider),
            clock(times_s[rider]),
            _entrant(cast, best, plain=True)[0],
        )
        if rider == best or gap_s < 0:
            margin = f", {_margin(-gap_s)} faster than {holder}" if rider != best else ""
            text = f"{who} set{s} the {'best' if margin else 'first'} time {place}, {time}{margin}"
            late = len(passing) - number <= _LAST_STARTERS
            headline = (
                starred or late or (at_the_finish and bool(margin)) or now_s - told_s > _EARLY_BEST_PAUSE_S
            )
            best, told_s = rider, now_s if headline else told_s
            yield timings.line(
                mark, "best_time" if at_the_finish else "time_check", [rider], text, bool(headline)
            )
        else:
            rank = sum(other_s <= times_s[rider] for other_s in so_far_s)
            slower = f"{_margin(gap_s)} slower than {holder}"
            text = f"{who} {'is' if s else 'are'} {_ordinal(rank)} {place}, {slower}"
            yield timings.line(mark, "time_check", [rider], text, starred)


def _timed_riders(timings: Timings, mark: int) -> list[int]:
    """Those who pass a mark, in that order. A team is timed on the rider who counts for it."""
    passed_s = timings.passed_s[mark]
    passing = np.argsort(passed_s, kind="stable")[: np.isfinite(passed_s).sum()].tolist()
    if not timings.cast.scenario.team_trial:
        return list(passing)
    teams: dict[int, list[int]] = {}
    for rider in passing:
        teams.setdefault(timings.cast.team[rider], []).append(rider)
    return sorted((riders[:COUNTING_RIDER][-1] for riders in teams.values()), key=passing.index)


def _check_name(timings: Timings, mark: int) -> str:
    course, line_m = timings.cast.scenario.course, timings.marks_m[mark]
    names = [f"the top of {climb_title(climb, course)}" for climb in course.climbs if climb.end_m == line_m]
    names += [sprint.name for sprint in course.sprints if sprint.distance_m == line_m]
    return next(filter(None, names), f"the {line_m / 1000:.1f} km check")


def _entrant(cast: Cast, rider: int, *, plain: bool = False) -> tuple[str, str]:
    """The rider or, in a team time trial, his team; and the ending of a verb that goes with it."""
    if cast.scenario.team_trial and cast.scenario.field.riders[rider].team:
        return cast.team_name(rider), ""
    return cast.name(rider) if plain else cast.named(rider), "s"


def _margin(gap_s: float) -> str:
    return clock(gap_s) if gap_s >= 1 else f"{gap_s:.2f} s"


def _ordinal(rank: int) -> str:
    return f"{rank}{'th' if rank % 100 in (11, 12, 13) else {1: 'st', 2: 'nd', 3: 'rd'}.get(rank % 10, 'th')}"
