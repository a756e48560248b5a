"""The same scenario raced many times, on threads."""

import os
from collections.abc import Callable
from concurrent.futures import ThreadPoolExecutor
from typing import Any

import numpy as np
import pandas as pd
from numpy.typing import NDArray

from peloton.base.errors import require_range
from peloton.race.race import Race
from peloton.race.result import result_frame
from peloton.race.scenario import Scenario

MOST_RUNS = 1_000_000


def batch(
    scenario: Scenario,
    *,
    runs: int,
    seed: int = 1,
    jobs: int | None = None,
    progress: Callable[[int], None] | None = None,
) -> pd.DataFrame:
    """Result rows for each run, with `run` and `seed`. Run k is the race of `seed + k`.

    `jobs` threads share the work, one for each core by default. `progress` is told how many runs are done.
    """
    require_range("the number of runs", runs, 1, MOST_RUNS)
    require_range("the number of jobs", 1 if jobs is None else jobs, 1, 1024)

    def race(run: int) -> dict[str, NDArray[Any]]:
        sheet = Race(scenario, seed=seed + run)._classify()
        return sheet | {
            "run": np.full(len(sheet["rider"]), run),
            "seed": np.full(len(sheet["rider"]), seed + run),
        }

    sheets = []
    with ThreadPoolExecutor(jobs or os.cpu_count()) as pool:
        for sheet in pool.map(race, range(runs)):
            sheets.append(sheet)
            if progress:
                progress(len(sheets))
    return result_frame(
        scenario.field, {name: np.concatenate([s[name] for s in sheets]) for name in sheets[0]}
    )
