"""Who wins from here: a running race is forked, and each copy is finished with luck of its own."""

import math
import threading
from concurrent.futures import Future, ThreadPoolExecutor
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.analysis.intervals import chance_columns
from peloton.analysis.odds import likeliest_first
from peloton.analysis.runs.runner import MOST_RUNS, thread_count
from peloton.base.errors import require_range
from peloton.race.race import Race

_STRIDE_S = 240.0  # of the race clock, between looks at whether to stop
_PODIUM = 3
_FORK_SEEDS = 1 << 40  # far from the seeds that people type, so that no copy repeats the race itself


@dataclass(frozen=True, eq=False)
class Chances:
    """How many of `runs` finishes from `time_s` each rider won, in the order of the field."""

    time_s: float
    runs: int
    wins: NDArray[np.int64]
    podiums: NDArray[np.int64]

    @classmethod
    def unknown(cls, race: Race) -> "Chances":
        """Start a count with no finish in it."""
        nothing = np.zeros(len(race.scenario.field.riders), np.int64)
        return cls(race.time_s, 0, nothing, nothing)

    @property
    def win_probability(self) -> NDArray[np.float64]:
        """Each rider's share of the wins so far."""
        return self.wins / max(self.runs, 1)

    def plus(self, podium: NDArray[np.intp]) -> "Chances":
        """Give the count with one more finish, whose first three are `podium`."""
        wins, podiums = self.wins.copy(), self.podiums.copy()
        wins[podium[:1]] += 1
        podiums[podium] += 1
        return Chances(self.time_s, self.runs + 1, wins, podiums)


def finish_once(race: Race, run: int, stop: threading.Event) -> NDArray[np.intp] | None:
    """Finish one copy of a race, and give its first three as indices into the field; None if stopped."""
    twin = race.fork(seed=_FORK_SEEDS + run, record=False)
    finish_s = twin.state.riders["finish_s"]
    while not twin.over and (twin.scenario.time_trial or np.isfinite(finish_s).sum() < _PODIUM):
        if stop.is_set():
            return None
        twin.advance(twin.time_s + _STRIDE_S)
    if twin.over:
        sheet = twin.classify()
        return np.asarray(sheet["rider"][sheet["rank"] <= _PODIUM])
    return np.argsort(finish_s, kind="stable")[:_PODIUM]


def odds_from_here(race: Race, *, runs: int = 100, jobs: int | None = None) -> pd.DataFrame:
    """Give each rider's chances from the moment that a race has reached.

    Args:
        race: A race under way, which stays where it is. Its copies keep its weather, form and plans.
        runs: How many copies are finished, each with luck of its own.
        jobs: The number of threads; by default one for each core.

    Returns:
        A row for each rider, likeliest winner first: `bib`, `name`, `team`, `win_probability` and
        `podium_probability`, each with a 95% interval in `..._low` and `..._high`.
    """
    require_range("the number of runs", runs, 1, MOST_RUNS)
    chances, stop, threads = Chances.unknown(race), threading.Event(), thread_count(jobs)
    with ThreadPoolExecutor(threads) as pool:
        try:
            for some in np.array_split(np.arange(runs), math.ceil(runs / (32 * threads))):
                for podium in pool.map(lambda run: finish_once(race, run, stop), some.tolist()):
                    assert podium is not None
                    chances = chances.plus(podium)
        finally:
            stop.set()
    columns = {name: race.scenario.field.columns[name] for name in ("bib", "name", "team")}
    columns |= chance_columns("win", chances.wins, runs) | chance_columns("podium", chances.podiums, runs)
    return likeliest_first(columns)


class LiveOdds:
    """Chances that fill in on one background thread, which holds the GIL only between strides of a race.

    Every start uses the same luck, so what changes after an order is the order's doing.
    """

    def __init__(self, runs: int = 200) -> None:
        self._runs, self._pool, self._stop = runs, ThreadPoolExecutor(1), threading.Event()
        self._work: Future[None] | None = None
        self._newest: list[Chances] = []

    def start(self, race: Race) -> None:
        """Drop what is under way, and count from where `race` is now. The caller may then race it on."""
        self._stop.set()
        self._stop, self._newest = threading.Event(), [Chances.unknown(race)]
        self._work = self._pool.submit(self._fill, race.fork(record=False), self._stop, self._newest)

    @property
    def chances(self) -> Chances | None:
        """The count so far; None before the first start. Raises what a user's director raised."""
        if self._work and self._work.done():
            self._work.result()
        return self._newest[0] if self._newest else None

    def close(self) -> None:
        """Stop counting, and wait for the thread to end."""
        self._stop.set()
        self._pool.shutdown()

    def _fill(self, race: Race, stop: threading.Event, newest: list[Chances]) -> None:
        for run in range(self._runs):
            if stop.is_set() or (podium := finish_once(race, run, stop)) is None:
                return
            newest[0] = newest[0].plus(podium)
