"""Numbered runs of a job: shared among threads or a cluster, kept in a journal, and read back in order."""

import logging
import os
from collections.abc import Callable, Iterator
from concurrent.futures import FIRST_COMPLETED, Future, ThreadPoolExecutor, wait
from contextlib import ExitStack, closing, contextmanager
from contextvars import ContextVar
from functools import partial
from itertools import islice
from pathlib import Path
from typing import TypedDict, Unpack

import numpy as np
from platformdirs import user_cache_path

from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.job import Finished, Job, Records, Runs
from peloton.analysis.runs.journal import DamagedJournal, Journal, open_journal
from peloton.base.errors import InputError, require_range
from peloton.race.race import LARGEST_SEED

MOST_RUNS = 1_000_000

_RUNS_A_READ = 64
_command: ContextVar[ExitStack | None] = ContextVar("command", default=None)


class Workers(TypedDict, total=False):
    """Who does the racing: `jobs` threads, one for each core by default, or the Dask cluster at `scheduler`.

    `progress` is told how many runs are done, and how many there are.
    """

    jobs: int | None
    scheduler: str | None
    progress: Callable[[int, int], None] | None


class Runner:
    """Does the runs of one job after another, keeps them in a journal, and reports the progress."""

    def __init__(
        self,
        journal: Journal,
        work: Callable[[Job, Runs], Finished],
        progress: Callable[[int, int], None] | None,
    ) -> None:
        self.journal, self._work, self._progress = journal, work, progress
        self.done = self.total = self._jobs = 0

    def race(self, job: Job, runs: range, *, at_once: int = _RUNS_A_READ) -> Iterator[Records]:
        """Do the runs that the journal lacks, and then give all of their records, a few at a time."""
        number, self._jobs = self._jobs, self._jobs + 1
        missing = self.journal.missing(number, runs)
        self._advance(len(runs) - len(missing))
        with closing(self._work(job, missing)) as finished:
            for run, record in finished:
                self.journal.put(number, run, record)
                self._advance(1)
        parts = (runs[first : first + at_once] for first in range(0, len(runs), at_once))
        return (np.frombuffer(self.journal.read(number, part), job.dtype) for part in parts)

    def _advance(self, runs: int) -> None:
        self.done += runs
        if self._progress:
            self._progress(self.done, self.total)


def require_runs(runs: int, seed: int) -> None:
    """Refuse a number of runs, or a first seed, that is out of range."""
    require_range("the number of runs", runs, 1, MOST_RUNS)
    require_range("the seed", seed, 0, LARGEST_SEED - 2 * MOST_RUNS)


def thread_count(jobs: int | None) -> int:
    """Give the number of threads for `jobs`, which is by default one for each core."""
    require_range("the number of jobs", 1 if jobs is None else jobs, 1, 1024)
    return jobs or os.cpu_count() or 1


@contextmanager
def resumable() -> Iterator[None]:
    """Keep every run made in this block, in the user's cache if need be, until the block has ended well."""
    with ExitStack() as stack:
        token = _command.set(stack)
        try:
            yield
        finally:
            _command.reset(token)


@contextmanager
def open_runner(
    identity: Identity,
    total: int,
    journal_path: Path | None = None,
    **workers: Unpack[Workers],
) -> Iterator[Runner]:
    """Open a runner for `total` runs. One `identity` must always ask for the same jobs, in one order."""
    if unknown := workers.keys() - Workers.__optional_keys__:
        raise TypeError(f"got an unexpected keyword argument {min(unknown)!r}")
    work: Callable[[Job, Runs], Finished] = partial(_on_threads, thread_count(workers.get("jobs")))
    with ExitStack() as stack:
        command = _command.get()
        journal = (command or stack).enter_context(
            _cached_journal(identity)
            if command and not journal_path
            else open_journal(journal_path, identity)
        )
        if not journal.is_empty():
            logging.getLogger("peloton").warning("Going on from the runs that an earlier start left.")
        if (scheduler := workers.get("scheduler")) is not None:
            from peloton.analysis.runs.cluster import connect

            work = stack.enter_context(connect(scheduler))
        runner = Runner(journal, work, workers.get("progress"))
        runner.total = total
        yield runner


@contextmanager
def _cached_journal(identity: Identity) -> Iterator[Journal]:
    """With no cache that can be written, or a like command at work in it, the journal is a temporary one."""
    folder = user_cache_path("peloton") / "unfinished"
    with ExitStack() as stack:
        path = folder / f"{identity.engine}-{identity.question}-{identity.seed}.journal"
        try:
            folder.mkdir(parents=True, exist_ok=True)
            try:
                journal = stack.enter_context(open_journal(path, identity))
            except DamagedJournal:
                path.unlink()
                journal = stack.enter_context(open_journal(path, identity))
        except (OSError, InputError):
            journal = stack.enter_context(open_journal(None, identity))
        yield journal


def _on_threads(threads: int, job: Job, runs: Runs) -> Finished:
    """Runs as they finish. After a failure no more start, and those under way are still given."""
    pending: dict[Future[Records], int] = {}
    failures: dict[int, BaseException] = {}
    pool, waiting = ThreadPoolExecutor(threads), map(int, runs)
    try:
        while True:
            for run in islice(waiting, 0 if failures else 2 * threads - len(pending)):
                pending[pool.submit(job, run)] = run
            if not pending:
                break
            for future in wait(pending, return_when=FIRST_COMPLETED).done:
                run = pending.pop(future)
                if error := future.exception():
                    failures[run] = error
                else:
                    yield run, future.result().tobytes()
    finally:
        pool.shutdown(cancel_futures=True)
    if failures:
        raise failures[min(failures)]
