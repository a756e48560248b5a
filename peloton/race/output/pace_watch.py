"""Which teams ride on the front of the bunch, why, and for whom."""

import math
from collections.abc import Iterator

from peloton.engine.enums import EventKind, Reason
from peloton.race.output.event import Cast, Event
from peloton.race.output.looks import Look

_CHASING = (Reason.TO_DEFEND_THE_LEAD, Reason.TO_SET_UP_A_SPRINT, Reason.TO_BRING_THE_LEADERS_BACK)
_FORCING = (Reason.TO_THIN_OUT_THE_GROUP, Reason.TO_SPLIT_THE_RACE_IN_THE_WIND)
_MISSED, _LEASH = Reason.TO_CLOSE_A_MOVE_HIS_TEAM_MISSED, Reason.TO_KEEP_THE_BREAK_ON_A_LEASH
_CHASE_S = 20.0  # a smaller gap needs none
_PAUSE_S = 900.0  # before the same reason is told again
_TEAMS_NAMED = 3


class PaceWatch:
    """Tells of a team when it has a new reason to ride. Each is said to chase a break only once."""

    def __init__(self, cast: Cast) -> None:
        self._cast = cast
        self._told_s: dict[int, float] = {}  # by reason
        self._chasing: set[int] = set()  # teams

    def start_afresh(self) -> None:
        """Forget what has been told, since there is a new break."""
        self._told_s, self._chasing = {}, set()

    def follow(self, look: Look, bunch: list[int], away: set[int]) -> Iterator[Event]:
        """Give events with a worker of each team as `riders`, and those they ride for as `others`."""
        cast, gap_s = self._cast, look.behind_s[look.bunch]
        rows = look.rows[look.firsts[look.bunch] : look.firsts[look.bunch + 1]]
        pulling = rows["pulling"].nonzero()[0]
        riders, reasons = rows["rider"][pulling].tolist(), rows["reason"][pulling].tolist()
        for_time = not cast.scenario.is_one_day and not away.isdisjoint(cast.favourites)
        for reason in self._worth_telling(look, bool(away) and gap_s >= _CHASE_S):
            if reason not in reasons or look.time_s - self._told_s.get(reason, -math.inf) < _PAUSE_S:
                continue
            workers = [rider for rider, why in zip(riders, reasons, strict=True) if why == reason]
            served = self._served(workers, reason, bunch, for_time)
            if not served:
                continue
            self._told_s[reason], joins = look.time_s, bool(self._chasing)
            self._chasing.update(cast.team[worker] for worker in served if reason in _CHASING)
            defends = for_time and reason in _CHASING and cast.favourites.issuperset(served.values())
            yield look.event(
                EventKind.CHASE if reason in (*_CHASING, _MISSED) else EventKind.TEMPO,
                [*served],
                others=[] if reason == _MISSED else [*served.values()],
                gap_s=gap_s,
                count=joins,
                bunch=len(bunch),
                reason=Reason.TO_DEFEND_THE_LEAD if defends else reason,
            )

    def _worth_telling(self, look: Look, something_to_chase: bool) -> tuple[Reason, ...]:
        if not something_to_chase:
            return _FORCING
        if not look.settled:
            return (*_FORCING, _MISSED)
        return (*_FORCING, *_CHASING) if self._told_s else (*_FORCING, *_CHASING, _LEASH)

    def _served(self, workers: list[int], reason: Reason, bunch: list[int], for_time: bool) -> dict[int, int]:
        """For the first worker of each team that gives the most, whom he rides for.

        Teams with no leader in the bunch only lend a hand, and a leader who heads a climb sets no tempo.
        """
        cast, teams = self._cast, dict[int, list[int]]()
        for worker in workers:
            chases = reason in _CHASING
            if not (cast.team[worker] in self._chasing if chases else worker in cast.captains):
                teams.setdefault(cast.team[worker], []).append(worker)
        crews = sorted(teams.values(), key=len, reverse=True)
        served = {
            crew[0]: self._leader_of(crew[0], reason, for_time)
            for crew in crews
            if len(crew) >= min(len(crews[0]), 2)
        }
        pairs = [
            pair
            for pair in served.items()
            if reason == _MISSED or (pair[1] in cast.captains and pair[1] in bunch)
        ]
        return dict(pairs[: 1 if reason == Reason.TO_THIN_OUT_THE_GROUP else _TEAMS_NAMED])

    def _leader_of(self, worker: int, reason: Reason, for_time: bool) -> int:
        cast = self._cast
        if reason != Reason.TO_DEFEND_THE_LEAD and worker in cast.captains:
            return worker
        if reason == Reason.TO_BRING_THE_LEADERS_BACK and not for_time:
            return cast.team_card[worker]
        if reason != Reason.TO_DEFEND_THE_LEAD:
            return cast.team_leader[worker]
        mates = (rider for rider, team in enumerate(cast.team) if team == cast.team[worker])
        return min(mates, key=lambda rider: (cast.deficit_s[rider], rider != cast.race_leader))
