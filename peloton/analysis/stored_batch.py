"""A stored batch read back, whichever version of the engine raced it."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import asdict

import numpy as np
import pandas as pd

from peloton.analysis.checkpoints import Stretch
from peloton.analysis.odds import Odds, Tally
from peloton.analysis.questions import Questions
from peloton.analysis.runs.identity import Identity, engine_version
from peloton.analysis.scenario_facts import ScenarioFacts
from peloton.base.errors import InputError, blaming
from peloton.engine.tactics.sprint import BUNCH_SIZE
from peloton.formats.common.documents import checked
from peloton.formats.racing.batch_file import BatchFile


def stored_label(identity: Identity, setting: ScenarioFacts) -> dict[str, object]:
    """Make the label that is stored beside the rows: whose they are, and the facts that their odds need."""
    start_time = setting.start_time and setting.start_time.isoformat()
    return identity.document() | {"setting": asdict(setting) | {"start_time": start_time}}


def stored_rows(file: BatchFile, runs: int | None) -> Iterator[pd.DataFrame]:
    """Read the rows of the first `runs` runs, or of all, a few runs at a time."""
    runs = file.runs if runs is None else runs
    if not 1 <= runs <= file.runs:
        raise InputError(
            f"{file.path}: holds {file.runs:,} runs, so {runs:,} cannot be counted; "
            "to race more, name its scenario and give this file as the output"
        )
    return first_runs(file.parts(), runs)


def first_runs(parts: Iterable[pd.DataFrame], runs: int) -> Iterator[pd.DataFrame]:
    """Cut rows that come in the order of their runs to those of the first `runs` runs."""
    for part in parts:
        if part["run"].iloc[0] >= runs:
            return
        yield part[part["run"] < runs]


def stored_odds(file: BatchFile, runs: int | None, asked: Questions) -> Odds:
    """Count the odds of the first `runs` runs of a stored batch, or of all."""
    notes = []
    if file.label.get("engine") != engine_version():
        notes.append("raced by another version of the engine, so its seeds give other races now")
    if "setting" in file.label:
        with blaming(f"{file.path}: is damaged"):
            setting = checked(ScenarioFacts, file.label["setting"])
    else:
        notes.append("stored without its course, so places have no names and the timetable is of the finish")
        setting = _setting_from_rows(file)
    first = next(stored_rows(file, 1))
    who = {name: np.array(first[name].tolist()) for name in ("bib", "name", "team", "type")}
    who["role"] = np.array(first["role"].tolist() if "role" in first else [None] * len(first))
    tally = Tally(setting, who, asked)
    for rows in stored_rows(file, runs):
        tally.add(rows)
    return tally.odds(None, tuple(notes))


def _setting_from_rows(file: BatchFile) -> ScenarioFacts:
    """What the rows of version 1 tell by themselves.

    The stretches are the kilometres in which a race was decided. With no such place, no break and no bunch
    sprint in any run, it was a time trial.
    """
    decided_km: set[int] = set()
    in_a_bunch = False
    for rows in file.parts():
        decided_km.update(math.floor(max(at_m, 0) / 1000) for at_m in rows["decisive_m"].dropna().unique())
        together = (rows["gap_s"] == 0).groupby(rows["run"]).sum()
        in_a_bunch |= bool(rows["from_break"].any() or together.max() >= BUNCH_SIZE)
    return ScenarioFacts(
        name=file.path.stem,
        time_trial=not (in_a_bunch or decided_km),
        stretches=tuple(
            Stretch(1000.0 * km, 1000.0 * (km + 1), f"km {km} to {km + 1}") for km in sorted(decided_km)
        ),
    )
