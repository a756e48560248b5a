"""From past results and a start list to a field whose riders have bodies, roles and doubts."""

import datetime
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any, TypeVar

import numpy as np
import pandas as pd

from peloton.base.errors import InputError
from peloton.base.files import FilePath
from peloton.base.text import counted, listed
from peloton.course.load import bundled_folder
from peloton.formats.racing.result_cells import parse_date
from peloton.formats.racing.results import Results, each_source, read_results
from peloton.formats.racing.start_list import StartListRow
from peloton.race.riders.field import Field, complete_riders, foreign_scale, read_starters, usual_level
from peloton.race.riders.rider import LEVELS, require_choice
from peloton.ratings.bodies import bodies_of, suppose_masses_kg
from peloton.ratings.history import history_of
from peloton.ratings.model import SKILLS, Skills, fitted_settings, skills_on
from peloton.ratings.names import number_riders
from peloton.ratings.reputation import reputed_skills
from peloton.ratings.roles import roles_of, types_of

_Source = TypeVar("_Source", bound=Results)

_FEW_RACES = 5
_WHOLE_FIELD = 40  # fewer starters are measured against those whom they have raced, not against each other
_REPUTATION_RACES = 4  # what a start list says of a rider counts as so many results
_REPUTATION_SD = 1.0


@dataclass(frozen=True, eq=False)
class Ratings:
    """What was learnt of a start list's riders.

    Attributes:
        field: The riders, ready to race or to save.
        riders: A row for each: `bib`, `name`, `team`, `role`, `races` (how many results he has), his skills
            `sprinting`, `punch`, `climbing`, `time_trial`, `cobbles` and `attacking`, each with its standard
            deviation as in `climbing_sd`, and `sprint_form` and `legs_form`, which the skills include. The
            middle rider's skill is 0, and one more makes a rider 2.7 times as likely to win a day that
            asks for it.
        races: How many races were learnt from.
        notes: Whom little is known of, which names were in doubt, and what was left out.
    """

    field: Field
    riders: pd.DataFrame
    races: int
    notes: tuple[str, ...]


@dataclass(frozen=True, eq=False)
class _Learnt:
    skills: Skills  # of the starters, against the middle rider's
    counts: pd.Series  # of each one's results
    races: int = 0
    women: bool = False  # whether most of their races were women's


def rate(
    results: Results | Iterable[Results] = (),
    *,
    field: FilePath,
    on: datetime.date | str | None = None,
    level: str | None = None,
) -> Ratings:
    """Learn a start list's riders from past results.

    Args:
        results: Files, folders or data frames. With none, the start list needs points or ratings.
            `season`, here and as the field, is an invented one to try.
        field: The start list. Its masses, roles and measured numbers are kept.
        on: The day of the race; nothing from that day on is used. By default, the day after the last result.
        level: `worldtour`, `women`, `elite` or `club`: how strong the middle rider is.
    """
    field = _bundled(field, "start-list.csv")
    rows, notes = read_starters(field)
    if not (sources := each_source(results)):
        return rate_starters(None, rows, notes, source=field, level=level)
    past, more = read_results(_bundled(source, "results.csv") for source in sources)
    day = parse_date(on) if isinstance(on, str) else on
    return rate_starters(past, rows, notes + more, source=field, on=day, level=level)


def _bundled(source: _Source, name: str) -> _Source | Path:
    """The invented season's file for the word `season`, unless the user has a file or folder called so."""
    ours = isinstance(source, str) and source == "season" and not Path(source).exists()
    return bundled_folder() / "season" / name if ours else source


def rate_starters(
    results: pd.DataFrame | None,
    rows: list[StartListRow],
    notes: list[str],
    *,
    source: FilePath,
    on: datetime.date | None = None,
    level: str | None = None,
) -> Ratings:
    """Do as `rate` does, with both files already read."""
    starters, scale = pd.DataFrame(rows), foreign_scale(rows)
    reputed = reputed_skills(starters, scale)
    unsung = reputed.isna().all(axis=1)
    if scale:
        notes.append(f"took the numbers in {Path(source).name} to be {scale}")
    if results is not None:
        learnt = _learn(results, starters, on, notes)
    elif unsung.all():
        raise InputError(f"{source}: has no speciality points or ratings to go by; name results too")
    else:
        blank = pd.DataFrame(0.0, starters.index, SKILLS)
        learnt = _Learnt(Skills(blank, blank, blank + _REPUTATION_SD), pd.Series(0, starters.index))
    skills, count = learnt.skills, learnt.counts
    trust = _REPUTATION_RACES / (_REPUTATION_RACES + count)
    skill = skills.mean + (reputed - skills.mean).mul(trust, axis=0).fillna(0)
    if little := [*starters["name"][unsung & (count < np.clip(count.median() / 2, 1, _FEW_RACES))]]:
        notes.append(f"little is known of {listed(little, 12)}; each race draws such a rider widely")
    level = _level(rows, source, notes, women=learnt.women) if level is None else level.lower()
    require_choice("level", level, tuple(LEVELS))
    field = Field(complete_riders(str(source), _filled(rows, skill, skills.sd, level), level))
    riders = pd.DataFrame(field.riders)[["bib", "name", "team", "role"]].assign(races=count)
    form = {"sprint_form": skills.form["sprinting"], "legs_form": skills.form["climbing"]}
    riders = pd.concat([riders, skill, skills.sd.add_suffix("_sd"), pd.DataFrame(form)], axis=1)
    return Ratings(field, riders.round(2), learnt.races, tuple(notes))


def _learn(
    results: pd.DataFrame, starters: pd.DataFrame, on: datetime.date | None, notes: list[str]
) -> _Learnt:
    day = pd.Timestamp(on.isoformat()[:10]) if on else results["date"].max() + pd.Timedelta(days=1)
    if (late := results["date"] >= day).all():
        raise InputError(f"no result is from before {day:%Y-%m-%d}; give earlier ones, or a later day")
    if later := results["race_number"][late].nunique():
        notes.append(f"left out {counted(later, 'race')} from {day:%Y-%m-%d} on")
    results = results[~late]
    number, of_rows = number_riders([*starters["name"]], results, notes)
    history = history_of(results.assign(rider=of_rows))
    raced, race = history.rows["rider"], history.rows["race_number"]
    if not raced.isin(number).any():
        raise InputError(f"no starter, such as {starters['name'][0]}, has a place in the results")
    theirs = history.races.loc[race[raced.isin(number)].unique()]
    if not (
        theirs["trial"] | theirs[["profile_class", "profile_score", "ascent_m"]].notna().any(axis=1)
    ).any():
        notes.append("nothing tells flat races from hilly ones, so that is guessed; a column `kind` would")
    masses_kg = np.full(max(number.max(), of_rows.max()) + 1, np.nan)
    masses_kg[number] = starters["mass_kg"].astype(float)
    all_of = skills_on(day, history, masses_kg, fitted_settings())
    peers = number if len(number) >= _WHOLE_FIELD else raced[race.isin(theirs.index)]
    mean = all_of.mean - all_of.mean.iloc[peers].median()
    return _Learnt(
        Skills(*(each.iloc[number].reset_index(drop=True) for each in (mean, all_of.form, all_of.sd))),
        counts=pd.Series(np.bincount(raced, minlength=len(masses_kg))[number]),
        races=len(history.races),
        women=(theirs["gender"] == "women").mean() > 0.5,
    )


def _level(rows: list[StartListRow], source: FilePath, notes: list[str], *, women: bool) -> str:
    level, reason = usual_level(rows, source)
    if reason and women:
        return "women"
    if reason:
        notes.append(f"took the level to be {level}, {reason}; --level can say otherwise")
    return level


def _filled(
    rows: list[StartListRow], skill: pd.DataFrame, sd: pd.DataFrame, level: str
) -> list[StartListRow]:
    """The rows with all their numbers. What a row has already stays, but for its ratings."""
    starters = pd.DataFrame(rows)
    mass_kg = suppose_masses_kg(skill, starters["mass_kg"].astype(float), level)
    learnt = bodies_of(skill, sd, mass_kg, level).assign(
        type=types_of(skill), role=roles_of(skill, starters["team"])
    )
    used: dict[str, Any] = dict.fromkeys(SKILLS)
    return [
        replace(
            row, **{key: value for key, value in numbers.items() if getattr(row, key) is None and value != ""}
        )
        for row, numbers in zip(
            (replace(row, **used) for row in rows), learnt.to_dict("records"), strict=True
        )
    ]
