"""Start lists as files. This reads what a file says; whether it makes a field is decided elsewhere."""

import math
import re
from collections.abc import Iterable
from dataclasses import dataclass, replace
from pathlib import Path
from typing import Any

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.files import FilePath
from peloton.base.text import fold, listed
from peloton.formats.common.headings import WATTS, Column, plain_words
from peloton.formats.common.numbers import tidy
from peloton.formats.common.table import Table, is_summary, read_table, write_table
from peloton.formats.racing.result_cells import parse_gender

_KG_PER_LB = 0.45359237
_MASS = {"kg": 1.0, "kgs": 1.0, "kilograms": 1.0, "lb": _KG_PER_LB, "lbs": _KG_PER_LB, "pounds": _KG_PER_LB}
_ENERGY = {"j": 1.0, "joules": 1.0, "kj": 1000.0}
_RATING = {"0100": 1.0, "100": 1.0, "rating": 1.0, "points": 1.0}
_AREA = {"m2": 1.0, "cm2": 1e-4}
_SHARE = {"frac": 1.0, "pct": 0.01}

# Weights with no unit. In between, a heavy rider in kilograms cannot be told from a light one in pounds.
_MEDIAN_KG_BELOW, _HEAVIEST_KG = 100.0, 120.0
_MEDIAN_LB_ABOVE, _LIGHTEST_LB = 120.0, 95.0

_UNKNOWN = re.compile(r"[\W_]*|n\W?a\.?|#\S*[!?]|#n/?[av]|tb[acd]|unknown")
_REMARK = re.compile(
    r"(?i)(source|notes?|total|(last )?updated|exported|printed)(:| on ).*|\d+ (riders|starters)"
)
_NO_TEAM = re.compile(
    r"0|(no|without) (team|club)|unattached|unaffiliated|independent|individual|privateer|private( member)?"
    r"|solo|individuel(le)?|independant|sans (club|equipe)|vereinslos|ohne (team|verein)|individueel"
)

_WEIGHTS = ("mass", "weight", "bodymass", "bodyweight", "riderweight")
_CLIMBING = ("climbing", "climb", "climber", "mountain", "mountains")
_SPRINTING = ("sprinting", "sprint", "sprinter", "sprints")
_TIME_TRIAL = ("timetrial", "timetrials", "timetrialling", "timetrialing", "timetrialist")
NAME_COLUMNS = (
    Column("name", ("name", "ridername", "fullname", "rider", "cyclist", "athlete", "coureur", "nom")),
    Column("first_name", ("firstname", "givenname", "forename", "prenom", "geneszfirstname")),
    Column("last_name", ("lastname", "surname", "familyname", "geneszlastname")),
)
_COLUMNS = (
    Column(
        "bib", ("bib", "bibnumber", "bibno", "racenumber", "ridernumber", "dossard", "number", "no", "nr")
    ),
    NAME_COLUMNS[0],
    Column("team", ("team", "teamname", "club", "squad", "equipe")),
    Column("type", ("type", "ridertype", "speciality", "specialty")),
    Column("role", ("role", "teamrole")),
    Column("level", ("level",)),
    Column("mass_kg", (*_WEIGHTS, "poids", "gewicht", "peso", "geneiweight", *_MASS), _MASS),
    Column("cp_w", ("cp", "criticalpower", "ftp", "threshold", "thresholdpower"), WATTS),
    Column("w_prime_j", ("wprime", "awc", "frc"), _ENERGY),
    Column("peak_w", ("peak", "peakpower", "pmax", "maxpower", "sprintpower"), WATTS),
    Column("cda_m2", ("cda", "dragarea"), _AREA),
    Column("climbing", (*_CLIMBING, "characimountain", "mo"), _RATING),
    Column("sprinting", (*_SPRINTING, "characisprint", "spr", "sp"), _RATING),
    Column("time_trial", (*_TIME_TRIAL, "tt", "itt", "characitimetrial"), _RATING),
    Column("punch", ("punch", "puncheur", "hill", "hills", "characihill", "hil"), _RATING),
    Column("cobbles", ("cobbles", "cobble", "cobblestones", "pave", "characicobble", "cob"), _RATING),
    Column("positioning", ("positioning", "placement"), _RATING),
    Column("attacking", ("attacking", "characibaroudeur", "baroudeur", "fighter", "ftr"), _RATING),
    Column("tt_cda_m2", ("ttcda", "timetrialcda"), _AREA),
    Column("cp_sd_frac", ("cpsd",), _SHARE),
    Column("kick_sd_frac", ("kicksd",), _SHARE),
    Column("tt_sd_frac", ("ttsd",), _SHARE),
)
_SIGNS = (  # read, and never written: they tell the level, or the scale of the ratings
    Column("gender", ("gender", "sex")),
    Column("gc", ("gc",), _RATING),
    Column("one_day", ("oneday", "onedayraces"), _RATING),
    Column("flat", ("characiplain", "plain", "flat", "fla", "fl"), _RATING),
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
    punch: float | None = None
    cobbles: float | None = None
    positioning: float | None = None
    tt_cda_m2: float | None = None
    cp_sd_frac: float | None = None
    kick_sd_frac: float | None = None
    tt_sd_frac: float | None = None
    gender: str | None = None
    gc: float | None = None
    one_day: float | None = None
    flat: float | None = None
    attacking: float | None = None


def read_start_list(path: FilePath) -> tuple[list[StartListRow], list[str]]:
    """Read the riders of a CSV file or a spreadsheet's first sheet, with notes on what was left out."""
    table = read_table(
        Path(path),
        _COLUMNS + _SIGNS + NAME_COLUMNS[1:],
        lambda keys: bool(keys & {"name", "last_name"}),
        "a column `name`, such as name,team,climbing,sprinting,time_trial, and then a row for each rider",
    )
    table, notes = _without_summaries(table), table.notes
    columns = {
        column.key: _values(table, column.key)
        for column in _COLUMNS + _SIGNS
        if column.key in table.headings and column.key != "name"
    }
    rows = [
        StartListRow(table.rows[row][0], name, **{key: values[row] for key, values in columns.items()})
        for row, name in enumerate(_names(table))
    ]
    if table.unknown:
        known = ", ".join(column.key for column in _COLUMNS)
        notes.append(f"ignored {listed([*map(repr, table.unknown)], 10)}; a start list's columns are {known}")
    return rows, notes


def write_start_list(path: FilePath, rows: Iterable[StartListRow]) -> None:
    """Write riders as a CSV file that `read_start_list` reads back."""
    keys = [column.key for column in _COLUMNS]
    write_table(Path(path), keys, ([getattr(row, key) for key in keys] for row in rows))


def _without_summaries(table: Table) -> Table:
    """A sheet may have a row of averages above its riders or under each team, and a remark at its foot."""
    named = zip(table.rows, full_names(table), strict=True)
    lines = {line for (line, _), name in named if is_summary(name) or _REMARK.fullmatch(name)}
    if lines:
        table.notes.append(f"left out the totals or remarks on line {listed([*map(str, sorted(lines))])}")
    return replace(table, rows=[row for row in table.rows if row[0] not in lines])


def full_names(table: Table) -> list[str]:
    """Read names from one column, or from a first name and a surname (either may be headed `name`)."""
    keys = [key for key in ("first_name", "name", "last_name") if key in table.headings]
    parts = zip(*map(table.texts, ["name"] if len(keys) == 3 else keys), strict=True)
    return [" ".join(filter(None, words)) for words in parts]


def _names(table: Table) -> list[str]:
    names = full_names(table)
    for row, name in enumerate(names):
        if name != "Na" and _UNKNOWN.fullmatch(fold(name)):
            raise table.error(row, "the rider has no name; give one or remove the row")
    return names


def _values(table: Table, key: str) -> list[Any]:
    if key == "bib":
        return table.parsed(key, _bib)
    if key == "team":
        return _teams(table)
    if key == "gender":
        return [parse_gender(text) or None for text in table.texts(key)]
    if key in ("type", "role", "level"):
        return [None if _is_unknown(text) else fold(text) for text in table.texts(key)]
    numbers = _masses_kg(table) if key == "mass_kg" else table.numbers(key)
    return [None if math.isnan(number) else number for number in numbers.tolist()]


def _is_unknown(text: str) -> bool:
    """Whether a cell only says that it is blank, as `-`, `n/a`, `?` and a spreadsheet's `#REF!` do."""
    return not tidy(text) or bool(_UNKNOWN.fullmatch(fold(text)))


def _bib(text: str) -> int | None:
    if _is_unknown(text):
        return None
    if whole := re.fullmatch(r"#?(\d{1,9}|[1-9]\d{0,2}[.,]\d{3})(?:[.,]0{0,2})?", tidy(text)):
        return int(re.sub("[.,]", "", whole[1]))
    raise InputError(f"the bib must be a whole number, not {text[:40]!r}")


def _teams(table: Table) -> list[str | None]:
    """Each team as it is first spelled, whatever the case, accents and punctuation; but A+ is not A."""
    spellings: dict[object, str] = {}
    return [
        None
        if _is_unknown(text) or _NO_TEAM.fullmatch(" ".join(plain_words(text)))
        else spellings.setdefault((*plain_words(text), text.endswith("+"), text.endswith("-")), text)
        for text in table.texts("team")
    ]


def _masses_kg(table: Table) -> Floats:
    """Weights with no unit are taken as kilograms or pounds only where they cannot be the other."""
    heading, weights = table.headings["mass_kg"], table.numbers("mass_kg")
    known = weights[~np.isnan(weights)]
    if (
        heading.unit
        or not known.size
        or (np.median(known) < _MEDIAN_KG_BELOW and known.max() <= _HEAVIEST_KG)
    ):
        return weights
    if np.median(known) > _MEDIAN_LB_ABOVE and known.min() >= _LIGHTEST_LB:
        table.note_unit("mass_kg", "pounds")
        return weights * _KG_PER_LB
    raise InputError(
        f"{table.path}: weights from {known.min():g} to {known.max():g} could be kilograms or pounds; "
        f"give all in one unit, and head the column `{heading.text} (kg)` or `{heading.text} (lb)`"
    )
