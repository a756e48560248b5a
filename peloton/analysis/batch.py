"""The same scenario raced many times. With a file to write, a batch can be stopped, resumed and extended."""

import logging
import os
from collections import deque
from collections.abc import Callable, Iterable, Iterator
from itertools import chain
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Unpack

import pandas as pd

from peloton.analysis.fantasy import Points
from peloton.analysis.odds import Odds, Tally
from peloton.analysis.questions import Questions
from peloton.analysis.runs.identity import Identity
from peloton.analysis.runs.runner import Workers, open_runner, require_runs
from peloton.analysis.scenario_facts import ScenarioFacts
from peloton.analysis.stage_runs import StageRuns
from peloton.analysis.stored_batch import first_runs, stored_label, stored_odds, stored_rows
from peloton.base.errors import InputError
from peloton.base.files import TABLES, begins_with, holds_batch, require_no_batch, require_output
from peloton.formats.common.frames import write_frames
from peloton.formats.racing.batch_file import BatchFile, open_batch_file, write_batch_file
from peloton.race.output.result import starters
from peloton.race.scenario import Scenario

_USUAL_RUNS = 100
_ROWS_A_PART = 12_000


def batch(
    scenario: Scenario | str | os.PathLike[str],
    *,
    runs: int | None = None,
    seed: int = 1,
    output: str | os.PathLike[str] | None = None,
    **workers: Unpack[Workers],
) -> pd.DataFrame:
    """Race a scenario many times, and give every result row.

    Args:
        scenario: What to race; or the Parquet file of a stored batch, which is read and not raced again.
        runs: How many races: by default 100, or all that a stored batch holds.
        seed: Run k is the race of `seed + k`.
        output: A .parquet or .csv file for the rows. Runs that a Parquet file already holds are not raced
            again, and a batch that was stopped goes on where it was.
        **workers: `jobs`, the number of threads (by default one for each core); `scheduler`, the address of
            a Dask cluster to use instead; `progress`, a function told the runs done and their total.

    Returns:
        A row for each rider and run, with the columns of `Result.results` and these:
        `run` and `seed`; the weather at the start, in `wind_mps`, `wind_from_deg`, `temperature_c` and
        `rain`; `decisive_m`, where the race was decided (NaN after a bunch sprint); and, on a run's first
        row, `passing_s`, the times for the lines of `Odds.timetable` as a JSON list.
    """
    parts: list[pd.DataFrame] = []
    if isinstance(scenario, Scenario):
        _race(StageRuns(scenario, seed), runs, output, parts.append, workers)
    else:
        parts += stored_rows(_stored(scenario, seed, output), runs)
    return pd.concat(parts, ignore_index=True)


def odds(
    scenario: Scenario | str | os.PathLike[str],
    *,
    runs: int | None = None,
    seed: int = 1,
    output: str | os.PathLike[str] | None = None,
    points: Points | None = None,
    rival: str | int | None = None,
    head_to_heads: Iterable[tuple[str | int, str | int]] = (),
    **workers: Unpack[Workers],
) -> Odds:
    """Race a scenario many times, and count who wins, how and where.

    The rows are not kept in memory, so that does not grow with `runs`. `Odds` describes what is returned.

    Args:
        scenario, runs, seed, output, **workers: As for `batch`.
        points: A fantasy game's table: a CSV file with the columns `rank` and `points`, and `overall` for
            places in the standings; or points by place, as in `{1: 100, 2: 60, "break": 10}`.
        rival: The name or bib of the rider on whom time is counted; with standings, by default the leader.
        head_to_heads: Pairs of riders, for the chance that the first finishes ahead of the second.
    """
    asked = Questions(points=points, rival=rival, head_to_heads=head_to_heads)
    if not isinstance(scenario, Scenario):
        return stored_odds(_stored(scenario, seed, output), runs, asked)
    tally = Tally(ScenarioFacts.of(scenario), starters(scenario), asked)
    _race(StageRuns(scenario, seed), runs, output, tally.add, workers)
    return tally.odds(scenario)


def _stored(path: str | os.PathLike[str], seed: int, output: object) -> BatchFile:
    if Path(path).suffix.lower() != ".parquet":
        raise InputError(f"{path}: give a `Scenario`, or the .parquet file of a stored batch")
    file = open_batch_file(Path(path))
    if output is not None or seed not in (1, file.label.get("seed")):
        raise InputError(f"{path}: has been raced already, and takes no seed or output")
    return file


def _race(
    job: StageRuns,
    runs: int | None,
    output: str | os.PathLike[str] | None,
    take: Callable[[pd.DataFrame], None],
    workers: Workers,
) -> None:
    """Hand the rows of the first `runs` runs to `take`, in order, and have them in `output`."""
    runs = _USUAL_RUNS if runs is None else runs
    require_runs(runs, job.seed)
    path = None if output is None else Path(output)
    if path:
        require_output(path, TABLES)
    identity, riders = Identity.of(job.scenario, job.seed), len(job.scenario.field.riders)
    with open_runner(identity, runs, path and _journal_of(path), **workers) as runner:
        earlier = _earlier_runs(path, identity)
        if path and not earlier:
            _require_no_loss(path, job, runs)
        held = earlier.runs if earlier else 0
        runner.done = min(held, runs)
        records = runner.race(job, range(held, runs), at_once=_ROWS_A_PART // riders)
        runner.journal.keep = bool(path and runner.journal.holds_from(0, max(held, runs)))

        def parts() -> Iterator[pd.DataFrame]:
            for part in first_runs(chain(earlier.parts() if earlier else (), map(job.rows, records)), runs):
                take(part)
                yield part

        if held > runs:
            logging.getLogger("peloton").warning(
                "%s keeps its %d runs; the first %d count.", path, held, runs
            )
        if path is None or held >= runs:
            deque(parts(), maxlen=0)
        elif path.suffix.lower() == ".csv":
            write_frames(path, parts())
        else:
            write_batch_file(path, stored_label(identity, ScenarioFacts.of(job.scenario)), parts())


def _journal_of(path: Path) -> Path:
    """Beside the file itself, so that a second batch is shut out through a link too."""
    file = path.resolve() if path.is_symlink() else path
    return file.with_name(file.name + ".journal")


def _require_no_loss(path: Path, job: StageRuns, runs: int) -> None:
    """Refuse, before the work, a batch in CSV that these runs would not repeat. Its first run tells."""
    if not holds_batch(path):
        return
    with TemporaryDirectory() as folder, path.open("rb") as lines:
        write_frames(first_run := Path(folder, "run.csv"), [job.rows(job(0))])
        rows = sum(1 for _ in lines) - 1
        if rows > runs * len(job.scenario.field.riders) or not begins_with(path, first_run):
            require_no_batch(path)


def _earlier_runs(path: Path | None, identity: Identity) -> BatchFile | None:
    if path is None or path.suffix.lower() != ".parquet" or not path.exists():
        return None
    earlier = open_batch_file(path)
    identity.require_same(path, earlier.label)
    return earlier
