"""The live win probability: copies of the race are finished from the moment on show, in the background."""

import os
import sys
from concurrent.futures import Future, ThreadPoolExecutor

from peloton.analysis.odds_from_here import Chances, LiveOdds
from peloton.race.race import Race
from peloton.race.scenario import Scenario

_WORTH_SHOWING, _WORTH_KEEPING = 6, 40  # runs
# A count is out of date once the race has gone on by a share of what was left of it
_DATED_SHARE, _STALE_SHARE, _LEAST_AGE_S = 0.04, 0.3, 4.0
_STRIDE_S = 300.0


class OddsWorker:
    """Counts who wins from the moment on show, on a thread of its own.

    `chances` is the count to show, which is the last one until a new one has a few runs in it.
    """

    def __init__(self, seed: int) -> None:
        self.chances: Chances | None = None
        self._seed, self._live, self._closed = seed, LiveOdds(), False
        self._worker = ThreadPoolExecutor(1, initializer=_give_way)
        self._starting: Future[None] | None = None
        self._race: Race | None = None
        self._scenario: Scenario | None = None
        self._from_s = 0.0

    def follow(self, scenario: Scenario, time_s: float, left_s: float) -> None:
        """Keep the count up to date with a race that is at `time_s`, and is won in another `left_s`.

        Call this for each frame; it never waits. A scenario with a new order starts a new count.
        """
        age = (time_s - self._from_s) / max(left_s + time_s - self._from_s, 1)
        if scenario is not self._scenario or not -0.01 < age < 2 * _STALE_SHARE:
            self.chances = None
        if self._starting and not self._starting.done():
            return
        count = self._live.chances if self._starting and not self._starting.result() else None
        runs = count.runs if count else 0
        allowed = _DATED_SHARE if runs >= _WORTH_KEEPING else _STALE_SHARE * (1 if self.chances else 2)
        dated = time_s - self._from_s > _LEAST_AGE_S and age > allowed
        if scenario is not self._scenario or time_s < self._from_s or dated:
            self._scenario, self._from_s = scenario, time_s
            self._starting = self._worker.submit(self._start, scenario, time_s)
        elif runs >= (
            _WORTH_SHOWING if self.chances is None else min(self.chances.runs, _WORTH_KEEPING // 2)
        ):
            self.chances = count

    def close(self) -> None:
        """Stop counting."""
        self._closed = True
        self._worker.shutdown()
        self._live.close()

    def _start(self, scenario: Scenario, time_s: float) -> None:
        if self._race is None or self._race.scenario is not scenario or self._race.time_s > time_s + 1:
            self._race = Race(scenario, seed=self._seed, story=False)
        while self._race.time_s < time_s and not (self._race.over or self._closed):
            self._race.advance(min(self._race.time_s + _STRIDE_S, time_s))
        self._live.start(self._race)


def _give_way() -> None:
    """Let the picture go first. On Linux a thread has its own priority, and hands it on."""
    if sys.platform == "linux":
        os.nice(6)
