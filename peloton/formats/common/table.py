"""The one reader of tables as people save them, in CSV or as a spreadsheet; and the writer of CSV."""

import csv
import io
import re
import string
from collections.abc import Callable, Iterable, Iterator, Sequence
from dataclasses import dataclass, replace
from itertools import islice
from pathlib import Path
from typing import TypeVar

import numpy as np

from peloton.base.arrays import Floats
from peloton.base.errors import InputError
from peloton.base.text import listed, one_line
from peloton.formats.common.files import File, OtherKindError, extension, open_to_write, read_text
from peloton.formats.common.headings import Column, Heading, match_heading, plain_words
from peloton.formats.common.numbers import are_plain, decimal_marks, parse_number, tidy
from peloton.formats.common.workbook import WORKBOOKS, read_sheets

MAX_LINES, MAX_COLUMNS, MAX_CELLS = 500_000, 500, 10_000_000
_TITLE_LINES = 50  # how far down the header may be
_SEPARATORS = ",;\t|"
_NOT_TEXT = re.compile(r"'*[-=+@#\s\d]")  # the start of a formula, a number, a date or a comment
_COMMENT = re.compile(r"#+(\s+\S|[A-Z]?[a-z])")  # but not a cell such as #, #12 or #N/A
_FENCE = re.compile(r"\s*(```|~~~)")  # Markdown's, round a table that was pasted from a page or a chat
_QUANTITY = re.compile(r"[-+\d.,\s]+([a-z]+)")
_SUMMARY = re.compile(
    r"((grand|sub|team|field|overall) ?)?(totals?|sum|averages?|avg|mean|median|count|moyenne|summe|gesamt"
    r"|durchschnitt|mittelwert|totaal|gemiddelde?|totale|promedio|minimum|maximum|st ?dev)"
)
_EXTREMES = {"min", "max"}  # which are also first names

Row = tuple[int, list[str]]
Value = TypeVar("Value")


@dataclass(frozen=True)
class Table:
    """The rows under a header, each with its line.

    `unknown` are the headings that mean nothing, and `notes` say what was mended or guessed. A column that
    the file lacks reads as blank.
    """

    path: File
    headings: dict[str, Heading]
    unknown: list[str]
    separator: str
    rows: list[Row]
    notes: list[str]

    def error(self, row: int, message: str) -> InputError:
        """The exception for a fault in a row, with the file and the line."""
        return InputError(f"{self.path}, line {self.rows[row][0]}: {message}")

    def no_unit(self, key: str, *units: str) -> InputError:
        """The exception for a column whose unit cannot be told, with the headings that would do."""
        text = self.headings[key].text
        choices = " or ".join(f"`{text} ({unit})`" for unit in units)
        return InputError(f"{self.path}: the column {text!r} has no unit; head it {choices}")

    def lacks_unit(self, key: str) -> bool:
        """Whether the column is there, and gives no unit."""
        return key in self.headings and not self.headings[key].unit

    def note_unit(self, key: str, unit: str) -> None:
        """Note the unit that was guessed for a column."""
        self.notes.append(f"took {self.headings[key].text!r} to be in {unit}, as its heading gives no unit")

    def note_unknown(self, known: str) -> None:
        """Note each column that was ignored, and which are `known`."""
        self.notes.extend(f"ignored the column {title!r:.40}; there are {known}" for title in self.unknown)

    def texts(self, key: str) -> list[str]:
        """A column as text, each cell on one line."""
        if key not in self.headings:
            return [""] * len(self.rows)
        cells = (cells[self.headings[key].index] for _, cells in self.rows)
        return [
            cell[1:] if cell.startswith("'") and _needs_apostrophe(cell[1:]) else one_line(cell)
            for cell in cells
        ]

    def parsed(self, key: str, parse: Callable[[str], Value]) -> list[Value]:
        """A column with each cell parsed. What `parse` refuses is told with its line."""
        values: list[Value] = []
        try:
            values.extend(map(parse, self.texts(key)))
        except InputError as error:
            raise self.error(len(values), str(error)) from None
        return values

    def filled(self, key: str) -> Floats:
        """A column as `numbers`, of which none may be blank."""
        values = self.numbers(key)
        if len(blank := np.flatnonzero(np.isnan(values))):
            raise self.error(blank[0], f"{self.headings[key].text} is blank; fill it in or remove the row")
        return values

    def numbers(self, key: str) -> Floats:
        """A column in SI units, or as it stands if its heading gives no unit. A blank is NaN."""
        if key not in self.headings:
            return np.full(len(self.rows), np.nan)
        heading = self.headings[key]
        units = heading.column.units
        if heading.unit and heading.unit not in units:
            known = ", ".join(unit for unit in units if len(unit) < 4)
            raise InputError(f"{self.path}: the unit of {heading.text!r} is unknown; use one of {known}")
        texts = [cells[heading.index] for _, cells in self.rows]
        if are_plain(texts):  # as in any device's file
            return np.multiply([float(text or "nan") for text in texts], units.get(heading.unit, 1.0))
        texts = self._tidy(heading)
        marks = decimal_marks(texts) or self._decimal_marks(texts)
        values = np.empty(len(texts))
        for row, text in enumerate(texts):
            try:
                values[row] = parse_number(text, marks) * units.get(heading.unit, 1.0)
            except ValueError as error:
                raise self.error(row, f"{heading.text} {error}") from None
        return values

    def _tidy(self, heading: Heading) -> list[str]:
        """The column's cells, without a repeat of its unit."""
        units = heading.column.units
        same = tuple(unit for unit in units if unit.isalpha() and units[unit] == units.get(heading.unit))
        texts = (cells[heading.index].lower().strip() for _, cells in self.rows)
        return [tidy(_without_unit(text, same) if text.endswith(same) else text) for text in texts]

    def _decimal_marks(self, texts: list[str]) -> set[str]:
        """For a column that does not show its decimal mark: that of the other quantities."""
        others = (self._tidy(heading) for heading in self.headings.values() if heading.column.units)
        marks = decimal_marks(text for column in others for text in column)
        if not marks and self.separator == "," and not any("," in text for text in texts):
            return {"."}
        return marks


def read_table(
    path: File,
    columns: Sequence[Column],
    enough: Callable[[set[str]], bool],
    need: str,
    *,
    salvage: bool = False,
    text: str = "",
) -> Table:
    """Read the table whose header has `enough` of `columns`; `need` tells a user which those are.

    With `salvage`, a last line that breaks off is left out. `text` is the part to read, of a file that
    holds several tables; of a spreadsheet it is by default the first sheet.
    """
    notes: list[str] = []
    if not text:
        in_sheets = extension(path) in WORKBOOKS
        text = next(iter(read_sheets(path).values())) if in_sheets else read_text(path, notes=notes)
    lines = list(islice(io.StringIO(text, newline=""), MAX_LINES + 1))
    if len(lines) > MAX_LINES:
        raise InputError(f"{path}: has over {MAX_LINES:,} lines; thin it out")
    header_line, separator, header = _find_header(path, lines, columns, enough, need)
    lines = _unfenced(lines, header_line)
    if salvage and len(lines) > header_line + 1 and _breaks_off(lines[-1], lines[-2], separator):
        notes.append(f"the file is cut off in line {len(lines)}; kept all before that")
        lines.pop()
    rows = _body(path, lines, header_line, separator, header, notes)
    if rows and _is_row_of_units(rows[0][1], columns):
        header = [
            f"{title} ({unit})" if tidy(unit) and f"({unit})" not in title else title
            for title, unit in zip(header, rows.pop(0)[1], strict=True)
        ]
    if summaries := _summaries_at_the_end(rows):
        notes.append(f"left out the totals or averages from line {rows[-summaries][0]} on")
        del rows[-summaries:]
    if not rows:
        raise InputError(f"{path}: has a header and no rows; fill it in or export it again")
    headings: dict[str, Heading] = {}
    unknown = []
    for index, title in enumerate(header):
        heading = match_heading(title, index, columns)
        if heading is None:
            if any(cells[index].strip() for _, cells in rows):
                unknown.append(title or f"number {index + 1}")
        elif (first := headings.setdefault(heading.column.key, heading)) is not heading:
            headings[heading.column.key] = _choose(path, header_line, first, heading, notes)
    headings = {key: _with_unit_of_cells(heading, rows) for key, heading in headings.items()}
    return Table(path, headings, unknown, separator, rows, notes)


def write_table(path: Path, header: Sequence[str], rows: Iterable[Sequence[str | float | None]]) -> None:
    """Write a table that a spreadsheet opens with its accents, and in which text stays text."""
    with open_to_write(path) as stream, io.TextIOWrapper(stream, "utf-8-sig", newline="") as text:
        writer = csv.writer(text)
        writer.writerow(header)
        writer.writerows(
            ["'" + cell if isinstance(cell, str) and _needs_apostrophe(cell) else cell for cell in row]
            for row in rows
        )


def is_summary(label: str) -> bool:
    """Whether a row that is called this holds a spreadsheet's totals or averages."""
    return bool(_SUMMARY.fullmatch(" ".join(plain_words(label[:100]))))


def _unfenced(lines: list[str], header_line: int) -> list[str]:
    """The lines with each Markdown fence blanked, and the prose outside the fences if the table is in one."""
    fenced = inside = sum(bool(_FENCE.match(line)) for line in lines[:header_line]) % 2 == 1
    kept = lines[:header_line]
    for line in lines[header_line:]:
        inside ^= (fence := bool(_FENCE.match(line)))
        kept.append("\n" if fence or (fenced and not inside) else line)
    return kept


def _summaries_at_the_end(rows: list[Row]) -> int:
    """How many of the last rows have such a label, and no other text."""
    labels = []
    for _, cells in reversed(rows):
        texts = [cell for cell in cells if tidy(cell) and not any(map(str.isdigit, cell))]
        label = " ".join(plain_words(" ".join(texts)))
        if not (is_summary(label) or label in _EXTREMES):
            break
        labels.append(label)
    while labels and labels[-1] in _EXTREMES and not {*labels} >= _EXTREMES:
        labels.pop()
    return len(labels)


def _with_unit_of_cells(heading: Heading, rows: list[Row]) -> Heading:
    """A column whose heading has no unit takes the one that all its cells have."""
    if heading.unit or not heading.column.units:
        return heading
    factors, unit = set(), ""
    for text in filter(None, (tidy(cells[heading.index]) for _, cells in rows)):
        if not (quantity := _QUANTITY.fullmatch(text)) or (unit := quantity[1]) not in heading.column.units:
            return heading
        factors.add(heading.column.units[unit])
    return replace(heading, unit=unit) if len(factors) == 1 else heading


def _breaks_off(last: str, before: str, separator: str) -> bool:
    short = last.count(separator) < before.count(separator) or last.count('"') % 2 == 1
    return short and not last.endswith(("\r", "\n"))


def _needs_apostrophe(text: str) -> bool:
    """Whether a spreadsheet or this reader would change a text that is not marked to be kept as it is."""
    return bool(_NOT_TEXT.match(text)) or text != one_line(text)


def _choose(path: File, line: int, first: Heading, second: Heading, notes: list[str]) -> Heading:
    """Of two columns with one meaning, the one with the more usual name, or the first of two units."""
    names = first.column.names

    def rank(heading: Heading) -> int:
        words = "".join(plain_words(heading.text))
        return next((at for at, name in enumerate(names) if words.startswith(name)), len(names))

    if rank(first) == rank(second) and first.unit == second.unit:
        raise InputError(
            f"{path}, line {line}: {first.text!r} and {second.text!r} are the same column; remove one"
        )
    chosen, other = sorted((first, second), key=rank)
    notes.append(f"read the column {chosen.text!r} and not {other.text!r}")
    return chosen


def _find_header(
    path: File, lines: list[str], columns: Sequence[Column], enough: Callable[[set[str]], bool], need: str
) -> tuple[int, str, list[str]]:
    """The line, separator and cells of the first row that names the most columns."""
    filled = ((number, line) for number, line in enumerate(lines, 1) if line.strip(_SEPARATORS + " \r\n"))
    best, most, first = None, 0, ""
    for number, line in islice(filled, _TITLE_LINES):
        first = first or line.strip()
        for separator in _SEPARATORS:
            row = next(csv.reader([line[:20_000]], delimiter=separator, skipinitialspace=True))
            cells = [cell.strip() for cell in row]
            found = (match_heading(cell, 0, columns) for cell in cells[:MAX_COLUMNS])
            keys = {heading.column.key for heading in found if heading}
            merit = 2 * len(keys) + (len(cells) > 1)
            if enough(keys) and merit > most:
                best, most = (number, separator, cells), merit
    if best is None:
        raise OtherKindError(f"{path}: needs a header with {need}; it starts with {first[:60]!r}")
    if len(best[2]) > MAX_COLUMNS:
        raise InputError(f"{path}: has over {MAX_COLUMNS} columns; remove those that are not needed")
    return best


def _body(
    path: File, lines: list[str], header_line: int, separator: str, header: list[str], notes: list[str]
) -> list[Row]:
    """The rows under the header, as wide as it is, without empty rows, comments and repeats of the header."""
    rows: list[Row] = []
    struck_out = []
    for line, cells in _records(path, lines, header_line, separator):
        filled = [cell.strip() for cell in cells if cell.strip()]
        if not filled or filled == [*filter(None, header)] or (filled[0][0] == "#" and len(filled) == 1):
            continue
        if _COMMENT.match(filled[0]):
            struck_out.append(str(line))
            continue
        if any(cell.strip() for cell in cells[len(header) :]):
            raise InputError(
                f"{path}, line {line}: has {len(cells)} cells, and the header only {len(header)} "
                f"({listed(header)}); put quotes round a cell that holds a {separator!r}"
            )
        if len(rows) * len(header) > MAX_CELLS:
            raise InputError(f"{path}: has over {MAX_CELLS:,} cells; remove the columns that are not needed")
        rows.append((line, (cells + [""] * len(header))[: len(header)]))
    if struck_out:
        notes.append(f"took line {listed(struck_out)} for a comment, as it starts with #")
    return rows


def _records(path: File, lines: list[str], header_line: int, separator: str) -> Iterator[Row]:
    # A last empty line ends up inside a quoted cell only if that is never closed.
    reader = csv.reader([*lines[header_line:], "\n"], delimiter=separator, skipinitialspace=True)
    line = header_line + 1
    try:
        for cells in reader:
            if header_line + reader.line_num > len(lines) and cells:
                raise csv.Error
            yield line, cells
            line = header_line + reader.line_num + 1
    except csv.Error:
        raise InputError(
            f"{path}, line {line}: a quote is opened and never closed; close or remove it"
        ) from None


def _is_row_of_units(cells: list[str], columns: Sequence[Column]) -> bool:
    units = {unit for column in columns for unit in column.units}
    words = {"".join(plain_words(cell)) for cell in cells if tidy(cell)}
    return bool(words) and words <= units and not any(map(str.isdigit, words))


def _without_unit(text: str, units: tuple[str, ...]) -> str:
    number = text.rstrip(string.ascii_lowercase)
    return number if text[len(number) :] in units else text
