"""Start lists as CSV files. This reads what a file says; whether it makes a field is decided elsewhere."""

import math
import os
from collections.abc import Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from peloton.base.wording import listed
from peloton.formats.headings import Column
from peloton.formats.table import Table, read_table, write_table

_KG_PER_LB = 0.45359237
_MASS = {"kg": 1.0, "kgs": 1.0, "kilograms": 1.0, "lb": _KG_PER_LB, "lbs": _KG_PER_LB, "pounds": _KG_PER_LB}
_POWER = {"w": 1.0, "watt": 1.0, "watts": 1.0, "kw": 1000.0}
_ENERGY = {"j": 1.0, "joules": 1.0, "kj": 1000.0}
_RATING = {"0100": 1.0, "100": 1.0, "rating": 1.0}

_COLUMNS = (
    Column("bib", ("bib", "bibnumber", "bibno", "racenumber", "dossard", "number", "no", "nr")),
    Column("name", ("name", "ridername", "fullname", "rider", "cyclist", "athlete", "coureur", "nom")),
    Column("team", ("team", "teamname", "club", "squad", "equipe")),
    Column("type", ("type", "ridertype", "speciality", "specialty")),
    Column("role", ("role", "teamrole")),
    Column("level", ("level",)),
    Column("mass_kg", ("mass", "weight", "bodymass", "bodyweight", "riderweight", "kg"), _MASS),
    Column("cp_w", ("cp", "criticalpower", "ftp", "threshold", "thresholdpower"), _POWER),
    Column("w_prime_j", ("wprime", "awc", "frc"), _ENERGY),
    Column("peak_w", ("peak", "peakpower", "pmax", "maxpower", "sprintpower"), _POWER),
    Column("cda_m2", ("cda", "dragarea"), {"m2": 1.0, "cm2": 1e-4}),
    Column("climbing", ("climbing", "climb", "climber", "mountain", "mountains"), _RATING),
    Column("sprinting", ("sprinting", "sprint", "sprinter", "sprints"), _RATING),
    Column(
        "time_trial",
        ("timetrial", "timetrials", "timetrialling", "timetrialing", "timetrialist", "tt", "itt"),
        _RATING,
    ),
)
_NAME_PARTS = (
    Column("first_name", ("firstname", "givenname", "forename", "prenom")),
    Column("last_name", ("lastname", "surname", "familyname")),
)


@dataclass(frozen=True)
class StartListRow:
    """One rider, with None for what is blank. `line` is where he stands in the file, for messages."""

    line: int
    name: str
    bib: int | None = None
    team: str | None = None
    type: str | None = None
    role: str | None = None
    level: str | None = None
    mass_kg: float | None = None
    cp_w: float | None = None
    w_prime_j: float | None = None
    peak_w: float | None = None
    cda_m2: float | None = None
    climbing: float | None = None
    sprinting: float | None = None
    time_trial: float | None = None


def read_start_list(path: str | os.PathLike[str]) -> tuple[list[StartListRow], list[str]]:
    """The riders, and notes on what was left out. A quantity whose heading has no unit is taken as SI."""
    table = read_table(
        Path(path),
        _COLUMNS + _NAME_PARTS,
        lambda keys: bool(keys & {"name", "last_name"}),
        "a column `name`, such as name,team,climbing,sprinting,time_trial, and then a row for each rider",
    )
    columns = {
        column.key: _values(table, column)
        for column in _COLUMNS
        if column.key in table.headings and column.key != "name"
    }
    rows = [
        StartListRow(table.rows[row][0], name, **{key: values[row] for key, values in columns.items()})
        for row, name in enumerate(_names(table))
    ]
    notes = list(table.notes)
    if table.unknown:
        known = ", ".join(column.key for column in _COLUMNS)
        notes.append(f"ignored {listed([*map(repr, table.unknown)], 10)}; a start list's columns are {known}")
    return rows, notes


def write_start_list(path: str | os.PathLike[str], rows: Iterable[StartListRow]) -> None:
    keys = [column.key for column in _COLUMNS]
    write_table(Path(path), keys, ([getattr(row, key) for key in keys] for row in rows))


def _names(table: Table) -> list[str]:
    """From one column, or from a first name and a surname (either of which may be headed `name`)."""
    keys = [key for key in ("first_name", "name", "last_name") if key in table.headings]
    parts = zip(*map(table.texts, ["name"] if len(keys) == 3 else keys), strict=True)
    names = [" ".join(filter(None, words)) for words in parts]
    if "" in names:
        raise table.error(names.index(""), "the rider has no name; give one or remove the row")
    return names


def _values(table: Table, column: Column) -> list[Any]:
    if column.key == "team":
        spellings: dict[str, str] = {}
        return [spellings.setdefault(text.casefold(), text) or None for text in table.texts(column.key)]
    if column.key in ("type", "role", "level"):
        return [text.lower() or None for text in table.texts(column.key)]
    numbers = [None if math.isnan(number) else number for number in table.numbers(column.key).tolist()]
    if column.key != "bib":
        return numbers
    for row, bib in enumerate(numbers):
        if bib is not None and not bib.is_integer():
            raise table.error(row, f"the bib must be a whole number, not {bib:g}")
    return [None if bib is None else int(bib) for bib in numbers]
