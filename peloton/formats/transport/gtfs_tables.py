"""The tables of a GTFS feed, as text, with complaints that name the table and the row."""

import io
from collections.abc import Callable, Container, Mapping
from dataclasses import dataclass
from datetime import datetime
from functools import partial
from pathlib import Path

import numpy as np
import pandas as pd

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.text import listed
from peloton.formats.common.files import File, read_text
from peloton.formats.common.times import DAY_S, parse_clock_s
from peloton.formats.common.zips import files_in_zip

MAX_TABLE_BYTES = 500_000_000  # about 8 million stop times
WEEKDAYS = ("monday", "tuesday", "wednesday", "thursday", "friday", "saturday", "sunday")

_NEEDED = {
    "stops.txt": ("stop_id", "stop_lat", "stop_lon"),
    "routes.txt": ("route_id", "route_type"),
    "trips.txt": ("route_id", "service_id", "trip_id"),
    "stop_times.txt": ("trip_id", "arrival_time", "departure_time", "stop_id", "stop_sequence"),
}
_OPTIONAL = {
    "agency.txt": (),
    "calendar.txt": ("service_id", *WEEKDAYS, "start_date", "end_date"),
    "calendar_dates.txt": ("service_id", "date", "exception_type"),
    "frequencies.txt": ("trip_id", "start_time", "end_time", "headway_secs"),
}
_SHAPES = {"shapes.txt": ("shape_id", "shape_pt_lat", "shape_pt_lon", "shape_pt_sequence")}
_LATEST_S = 7 * DAY_S


@dataclass(frozen=True, eq=False)
class FeedTable:
    """One table of a feed, as rows of text. A column that is not there is blank."""

    where: str
    rows: pd.DataFrame

    def only(self, wanted: "pd.Series[bool]") -> "FeedTable":
        """The table with only the wanted rows."""
        return FeedTable(self.where, self.rows[wanted])

    def error(self, row: int, message: str) -> InputError:
        """The exception for a fault in a row, with the table and the row's number."""
        return InputError(f"{self.where}, row {self.rows.index[row] + 2}: {message}")

    def texts(self, column: str) -> "pd.Series[str]":
        """A column as text."""
        return self.rows[column] if column in self.rows else pd.Series("", self.rows.index, str)

    def ids(self, column: str) -> pd.Index:
        """A column of ids, each of which must be used once."""
        ids = pd.Index(self.texts(column))
        if ids.has_duplicates:
            row = int(ids.duplicated().argmax())
            raise self.error(row, f"{column} {ids[row]!r:.40} is used twice; give each its own")
        return ids

    def numbers(self, column: str, *, blanks: bool = False) -> Floats:
        """A column as numbers. With `blanks`, an empty cell is NaN and no error."""
        return self._parsed(column, _number, "a number", blanks)

    def times_s(self, column: str, *, blanks: bool = False) -> Floats:
        """A column as seconds into the day of service, so that 25:10:00 is early on the next."""
        return self._parsed(column, _time_s, "a time such as 14:05:00 or 25:10:00", blanks)

    def days(self, column: str) -> Floats:
        """A column of dates, as ordinals."""
        return self._parsed(column, _day, "a date such as 20190515", blanks=False)

    def _parsed(self, column: str, parse: Callable[[str], float], what: str, blanks: bool) -> Floats:
        codes, texts = pd.factorize(self.texts(column))
        values = np.empty(len(texts))
        for code, text in enumerate(texts):
            try:
                values[code] = np.nan if blanks and not text else parse(text)
            except (ValueError, OverflowError):
                row = int((codes == code).argmax())
                raise self.error(row, f"{column} must be {what}, not {text!r:.40}") from None
        return np.asarray(values[codes])


def read_feed_tables(path: Path) -> dict[str, FeedTable]:
    """Read the tables of a timetable from a zip or a folder. An optional one may be empty."""
    return _tables(path, feed_files(path), _NEEDED | _OPTIONAL)


def feed_files(path: Path) -> dict[str, File]:
    """Find a feed's tables without reading them, and refuse what is no feed."""
    files = _files(path, _NEEDED | _OPTIONAL)
    if missing := [name for name in _NEEDED if name not in files]:
        raise InputError(f"{path}: is no GTFS feed, as it has no {listed(missing)}")
    if not files.keys() & {"calendar.txt", "calendar_dates.txt"}:
        raise InputError(f"{path}: has neither calendar.txt nor calendar_dates.txt to say when it runs")
    return files


def read_shapes_table(path: Path) -> FeedTable:
    """Read `shapes.txt`, the lines that vehicles follow. It is empty if the feed has none."""
    return _tables(path, _files(path, _SHAPES), _SHAPES)["shapes.txt"]


def _files(path: Path, names: Container[str]) -> dict[str, File]:
    files: dict[str, File] = {}
    for file in list[File](path.iterdir() if path.is_dir() else files_in_zip(path)):
        if (name := file.name.lower()) in names and files.setdefault(name, file) is not file:
            raise InputError(f"{path}: holds {name} twice; give each feed a zip of its own")
    return files


def _tables(
    path: Path, files: dict[str, File], columns: Mapping[str, tuple[str, ...]]
) -> dict[str, FeedTable]:
    tables = {}
    for name, needed in columns.items():
        where, held = f"{path}, {name}", name in files and (name in _NEEDED or not _is_empty(files[name]))
        tables[name] = _table(files[name], where, needed) if held else FeedTable(where, pd.DataFrame())
    return tables


def _is_empty(file: File) -> bool:
    return file.stat().st_size == 0 if isinstance(file, Path) else not file.root.getinfo(file.at).file_size


def _table(file: File, where: str, needed: tuple[str, ...]) -> FeedTable:
    """Every cell stays text, so that an id may be `NA` or `007`."""
    text = read_text(file, MAX_TABLE_BYTES).lstrip()
    read = partial(pd.read_csv, header=None, dtype=str, na_filter=False, skipinitialspace=True)
    try:
        header = [*read(io.StringIO(text), nrows=1).iloc[0].str.strip().str.lower(), ""]  # for a last comma
        cells = read(io.StringIO(text), names=range(len(header)), skip_blank_lines=False)
    except ValueError as error:
        raise InputError(f"{where}: is not a table of commas: {str(error).strip():.100}") from error
    rows = cells[1:].reset_index(drop=True).apply(lambda column: column.str.strip()).set_axis(header, axis=1)
    if (spilled := rows.iloc[:, -1] != "").any():
        raise FeedTable(where, rows).error(
            int(spilled.argmax()),
            "has more cells than the first line; put quotes round one that holds a comma",
        )
    rows = rows.loc[:, rows.columns != ""]
    if rows.columns.has_duplicates:
        raise InputError(f"{where}: has a column twice; remove one")
    if missing := [column for column in needed if column not in rows]:
        raise InputError(
            f"{where}: has no column {listed(missing)}; GTFS names them in the first line, between commas"
        )
    return FeedTable(where, rows[(rows != "").any(axis=1)])


def _number(text: str) -> float:
    if not np.isfinite(value := float(text)):
        raise ValueError(text)
    return value


def _time_s(text: str) -> float:
    if (time_s := parse_clock_s(text)) > _LATEST_S:
        raise ValueError(text)
    return time_s


def _day(text: str) -> float:
    return datetime.fromisoformat(text).toordinal()
