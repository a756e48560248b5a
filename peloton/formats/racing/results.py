"""Results of races, as people have them: CSV files, spreadsheets, folders and `procyclingstats` tables."""

import json
import os
import re
from collections.abc import Callable, Iterable, Iterator
from contextlib import suppress
from dataclasses import dataclass, replace
from functools import cached_property
from pathlib import Path
from typing import Any, TypeAlias

import numpy as np
import pandas as pd

from peloton.base.errors import InputError
from peloton.base.files import FilePath
from peloton.base.text import listed
from peloton.formats.common.files import OtherKindError, extension, read_text, stem
from peloton.formats.common.headings import FEET, KILOMETRES, METRES, MILES, TIME_UNITS, Column
from peloton.formats.common.table import Table, read_table
from peloton.formats.common.times import is_same_time
from peloton.formats.common.workbook import WORKBOOKS, csv_text, read_sheets
from peloton.formats.racing import result_cells as cells
from peloton.formats.racing.start_list import NAME_COLUMNS, full_names

Results: TypeAlias = FilePath | pd.DataFrame

_ENDINGS = (".csv", ".tsv", ".txt", ".json", *WORKBOOKS)
_DATE_IN_NAME = re.compile(r"(?<!\d)(?:19|20)\d\d([-_.]?)[01]\d\1[0-3]\d(?!\d)")
_COLUMNS = (
    Column("race", ("race", "racename", "event", "eventname", "raceurl", "stageurl")),
    Column("race_id", ("raceid",)),
    Column("stage", ("stage", "stagenumber", "stageno", "etape")),
    Column("date", ("date", "racedate", "datum")),
    Column("rank", ("rank", "rnk", "place", "position", "pos", "placing", "pl", "rang", "platz", "result")),
    *NAME_COLUMNS,
    Column("bib", ("bib", "bibnumber", "ridernumber", "riderno", "dossard")),
    Column("team", ("team", "teamname", "club", "squad", "equipe")),
    Column("gap_s", ("gap", "timegap", "behind", "deficit", "ecart"), TIME_UNITS),
    Column("time_s", ("time", "finishtime", "totaltime", "temps", "zeit"), TIME_UNITS),
    Column("status", ("status",)),
    Column("kind", ("kind", "stagetype", "terrain", "racetype")),
    Column("profile_class", ("profileclass", "profileicon")),
    Column("profile_score", ("profilescore",)),
    Column("class", ("class", "uciclass", "raceclass")),
    Column("category", ("gender", "racecategory", "category", "cat", "sex")),
    Column("distance_m", ("distance", "km"), KILOMETRES | METRES | MILES),
    Column("ascent_m", ("ascent", "verticalmeters", "elevationgain"), METRES | FEET),
    Column("winner_time_s", ("winnertime", "winningtime"), TIME_UNITS),
    Column("complete", ("complete",)),
)
_OF_THE_RACE = ["date", "race", "race_id", "stage", "category"]


@dataclass(frozen=True)
class _Sheet(Table):
    """A table in which most cells repeat others, so that each different one is best parsed once."""

    def distinct(self, key: str) -> tuple[Any, Table]:
        """A number for each row's cell in a column, and the rows in which each cell first stands."""
        return self._distinct.get(key) or (np.zeros(len(self.rows), int), replace(self, rows=self.rows[:1]))

    @cached_property
    def _distinct(self) -> dict[str, tuple[Any, "_Sheet"]]:
        cells, found = np.array([row for _, row in self.rows], object), {}
        for key, heading in self.headings.items():
            codes, _ = pd.factorize(cells[:, heading.index])
            firsts = np.unique(codes, return_index=True)[1]
            found[key] = codes, replace(self, rows=[self.rows[at] for at in firsts])
        return found


def each_source(sources: Results | Iterable[Results]) -> list[Results]:
    """List one file, folder or data frame, or several."""
    return [sources] if isinstance(sources, str | os.PathLike | pd.DataFrame) else [*sources]


def read_results(sources: Results | Iterable[Results]) -> tuple[pd.DataFrame, list[str]]:
    """Read past results from files, folders or data frames, with notes on what was left out.

    Gives a row for each rider and race, by date and then by place. It has the columns of
    `read_classification`, `race_number`, `date`, `race`, `race_id`, `stage`, `kind`, `profile_class` (1 to
    5), `profile_score`, `class`, `gender`, `distance_m`, `ascent_m`, `winner_time_s` and `complete`. What is
    not told is NaN, or an empty text.
    """
    notes: list[str] = []
    sheets = [
        _races(table, title) for source in each_source(sources) for table, title in _tables(source, notes)
    ]
    rows = pd.concat(sheets, ignore_index=True)
    rows["race_number"] = rows.groupby(_OF_THE_RACE).ngroup()
    if (repeats := rows.duplicated(["race_number", "name", "rank"])).any():
        notes.append(f"left out {repeats.sum():,} rows that repeat others")
    rows = rows[~repeats].sort_values(["race_number", "rank"], kind="stable", ignore_index=True)
    _require_one_winner(rows)
    return rows.drop(columns=["category", "source"]), notes


def read_classification(path: FilePath) -> tuple[pd.DataFrame, list[str]]:
    """Read one list of riders with their places or times, such as the overall standings.

    Gives `line`, `name`, `bib`, `team`, `rank`, `gap_s` (behind the first) and `status` (`finished`, `DNF`,
    `DNS`, `OTL`, `DSQ` or `OUT`), in the order of the file. What is not told is NaN, or an empty text.
    """
    notes: list[str] = []
    table, *others = (table for table, _ in _tables(path, notes, standings=True))
    if others or any(len({*table.texts(key)} - {""}) > 1 for key in ("race", "stage")):
        raise InputError(f"{path}: holds more than one list of results; keep the one with the standings")
    return _riders(table, pd.Series(0, range(len(table.rows)))).drop(columns="winner_time_s"), notes


def _tables(source: Results, notes: list[str], *, standings: bool = False) -> Iterator[tuple[_Sheet, str]]:
    """Each table with its title, which is the name of its file and sheet."""
    placing = {"rank", "gap_s", "time_s"} if standings else {"rank"}
    need = f"the columns {'name and gap' if standings else 'race, date, rank and name'}"
    parts, unread = list(_parts(source, "gc" if standings else "results")), []
    for path, title, text in parts:
        try:
            table = read_table(
                path,
                _COLUMNS,
                lambda keys: bool(keys & {"name", "last_name"} and keys & placing),
                need,
                text=text,
            )
        except OtherKindError:
            unread.append(path.name)
            if len(unread) == len(parts):
                raise
        else:
            notes += [f"{path.name}: {note}" for note in table.notes]
            yield _Sheet(**vars(table)), title
    if unread:
        notes.append(f"found no results in {listed(unread)}, which would need {need}")


def _parts(source: Results, wanted: str) -> Iterator[tuple[Path, str, str]]:
    """What to call each table in a message, its title, and its text unless it is the whole file."""
    if isinstance(source, pd.DataFrame):
        yield Path("the table of results"), "", source.to_csv(index=False, float_format="%.10g")
    elif (path := Path(source)).is_dir():
        files = [file for file in sorted(path.rglob("[!.~]*")) if extension(file) in _ENDINGS]
        if not files:
            raise InputError(f"{path}: holds no results, as CSV files or spreadsheets")
        for file in filter(Path.is_file, files):
            yield from _parts(file, wanted)
    elif extension(path) in WORKBOOKS:
        for sheet, text in read_sheets(path).items():
            yield Path(f"{path}, sheet {sheet}"), f"{sheet} {stem(path)}", text
    else:
        yield path, stem(path), _scraped(path, wanted) if extension(path) == ".json" else ""


def _scraped(path: Path, wanted: str) -> str:
    """What `procyclingstats` gives, saved as JSON: a list of rows, or a stage's facts with such lists."""
    try:
        page = json.loads(read_text(path))
    except (ValueError, RecursionError) as error:
        raise InputError(f"{path}: is not JSON ({error})") from None
    facts = page if isinstance(page, dict) else {wanted: page}
    if not isinstance(rows := facts.get(wanted), list) or not all(isinstance(row, dict) for row in rows):
        raise InputError(f"{path}: has no list of `{wanted}`; save what `Stage(...).parse()` gives")
    facts = {key: value for key, value in facts.items() if not isinstance(value, list | dict)}
    keys = [*(facts | next(iter(rows), {}))]
    return csv_text([keys, *(map((facts | row).get, keys) for row in rows)])


def _column(table: _Sheet, key: str, parse: Callable[[str], Any] = str) -> pd.Series:
    """A column with each different cell parsed once."""
    codes, distinct = table.distinct(key)
    return pd.Series(distinct.parsed(key, parse)).take(codes).reset_index(drop=True)


def _numbers(table: _Sheet, key: str) -> pd.Series:
    codes, distinct = table.distinct(key)
    return pd.Series(distinct.numbers(key)[codes])


def _carried(table: _Sheet, key: str, *, blanks: bool = False) -> pd.Series:
    """Text in which a ditto mark, and with `blanks` an empty cell, repeats the cell above."""
    same = _column(table, key, lambda text: None if is_same_time(text) or (blanks and not text) else text)
    return same.ffill().fillna("").astype(str)


def _races(table: _Sheet, title: str) -> pd.DataFrame:
    """The rows of one table, with the facts of their races."""
    # A sheet that names a race only on its first row leaves the other facts blank there too.
    merged = _column(table, "race" if "race" in table.headings else "date") == ""
    facts = pd.DataFrame({key: _carried(table, key) for key in _OF_THE_RACE[1:]})
    facts = facts.mask(facts.eq("") & merged.to_numpy()[:, None]).ffill().fillna("")
    facts["stage"] = facts["stage"].str.removesuffix(".0")
    facts = facts.assign(date=_dates(table, title), race=facts["race"].replace("", title))
    race = facts.groupby(_OF_THE_RACE).ngroup()
    facts = facts.assign(
        source=str(table.path),
        kind=_column(table, "kind", cells.parse_kind),
        profile_class=_column(table, "profile_class", cells.parse_profile_class),
        profile_score=_numbers(table, "profile_score"),
        gender=_column(table, "category", cells.parse_gender),
        distance_m=_numbers(table, "distance_m") * (1000 if table.lacks_unit("distance_m") else 1),
        ascent_m=_numbers(table, "ascent_m"),
        complete=_column(table, "complete", cells.parse_flag),
    )
    return pd.concat([facts, _carried(table, "class").rename("class"), _riders(table, race)], axis=1)


def _dates(table: _Sheet, title: str) -> pd.Series:
    if "date" not in table.headings:
        found = _DATE_IN_NAME.search(title)
        if not (day := found and cells.date_readings(re.sub(r"\D", "", found[0]))[0]):
            raise InputError(
                f"{table.path}: has no dates; add a column `date`, or start the file's name with 2024-07-13"
            )
        return pd.Series(pd.Timestamp(day), range(len(table.rows)))
    codes, texts = pd.factorize(_carried(table, "date", blanks=True))
    readings = [cells.date_readings(text) for text in texts]

    def error(at: int, fault: str) -> InputError:
        return table.error(int(np.argmax(codes == at)), f"{texts[at]!r:.40} {fault}; write it as 2024-07-13")

    if (None, None) in readings:
        raise error(readings.index((None, None)), "is no date with its year")
    sound = [days for days in zip(*readings, strict=True) if None not in days]
    if len({*sound}) != 1:
        raise error(
            [one != other for one, other in readings].index(True), "could have the day or month first"
        )
    return pd.Series(pd.to_datetime(sound[0])[codes])


def _riders(table: _Sheet, race: pd.Series) -> pd.DataFrame:
    """What a table says of each rider. `race` numbers the race of each row."""
    rank = _column(table, "rank", cells.parse_place)
    status = pd.Series("", race.index)
    for key in ("status", "time_s", "gap_s", "rank"):
        said = _column(table, key, cells.parse_status)
        status = said.where((said != "") & (said != "finished") | (status == ""), status)
    if "rank" in table.headings:  # a blank place with a name is one who did not finish
        status = status.mask((status == "") & rank.isna(), "OUT")
    status = status.replace("", "finished")
    in_parts = table.headings.keys() & {"first_name", "last_name"}
    names = pd.Series(full_names(table)) if in_parts else _column(table, "name")
    if (names == "").any():
        raise table.error(int(np.argmax(names == "")), "the rider has no name; give one or remove the row")
    teams, home = _carried(table, "team"), status == "finished"
    pairs = zip(names.tolist(), teams.tolist(), strict=True)  # a table copied from a site has both in a cell
    gap_s, winner_s = _gaps_s(table, race, rank.where(home), home)
    return pd.DataFrame(
        {
            "line": [line for line, _ in table.rows],
            "name": [name.removesuffix(team).strip() or name for name, team in pairs],
            "bib": pd.to_numeric(_column(table, "bib", lambda text: text.lstrip("#")), errors="coerce"),
            "team": teams,
            "rank": rank.where(home),
            "gap_s": gap_s.where(home),
            "status": status,
            "winner_time_s": _times_s(table, "winner_time_s").fillna(winner_s),
        }
    )


def _times_s(table: _Sheet, key: str) -> pd.Series:
    """A column of times in seconds, with -1 for "the same time"."""
    with suppress(InputError):  # with no unit, 1.23 may be minutes and seconds
        seconds = _numbers(table, key)
        if not table.lacks_unit(key) or not (seconds % 1).any():
            return seconds
    clocks = [text for text in table.distinct(key)[1].texts(key) if text.count(":") == 2]
    if sum(text.endswith(":00") for text in clocks) > max(4, 0.8 * len(clocks)):
        raise InputError(
            f"{table.path}: the times in {table.headings[key].text!r} end in :00, so a spreadsheet may have "
            "taken minutes and seconds for hours and minutes; write 1:05 as +1:05 or 0:01:05"
        )
    return _column(table, key, lambda text: -1.0 if is_same_time(text) else cells.parse_time_s(text))


def _gaps_s(table: _Sheet, race: pd.Series, rank: pd.Series, home: pd.Series) -> tuple[pd.Series, pd.Series]:
    """Gaps, and the winner's time. Under his time a sheet has either the others' gaps or their own times."""
    order = rank.fillna(np.inf).mask(~home).sort_values(kind="stable").index
    race, first = race[order], ~race[order].duplicated() & ~(rank[order] > 1)
    gap_s = winner_s = pd.Series(np.nan, order)
    for key in filter(table.headings.__contains__, ("time_s", "gap_s")):
        written_s = _times_s(table, key)[order]
        same, written_s = written_s < 0, written_s.mask(written_s < 0)
        lead_s = written_s.where(first).groupby(race).transform("max")
        signed = _column(table, key, lambda text: text.startswith("+"))[order]
        second_s = written_s.mask(first).groupby(race).transform("first")
        whole = ~signed & (second_s >= lead_s) & (written_s >= lead_s)
        found_s = (written_s - lead_s.where(whole, 0)).mask(first, 0.0)
        # With no winner's time, the others' own times say nothing of their gaps.
        told = (
            ((written_s.notna() & (first | signed | (key == "gap_s"))) | same).groupby(race).transform("any")
        )
        found_s = found_s.mask(same, found_s.groupby(race).ffill()).where(told)
        gap_s, winner_s = found_s.fillna(gap_s), winner_s.fillna(lead_s.where(lead_s > 0))
    return gap_s.sort_index(), winner_s.sort_index()


def _require_one_winner(rows: pd.DataFrame) -> None:
    """Two races under one name and date would be read as one."""
    podium = rows[(rows["rank"] <= 3) & (rows["kind"] != "ttt")]
    twice = podium[podium.duplicated(["race_number", "rank"])]
    if len(mixed := twice[twice.groupby("race_number")["rank"].transform("nunique") == 3]):
        row = mixed.iloc[0]
        raise InputError(
            f"{row['source']}, line {row['line']}: {row['race']} on {row['date']:%Y-%m-%d} has two podiums; "
            "tell the two races apart by their names, or in a column `stage` or `category`; "
            "give a team time trial the `kind` ttt"
        )
