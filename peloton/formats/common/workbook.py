"""Spreadsheets' own files, as the text that saving each sheet as CSV would give."""

import csv
import datetime
import io
from collections.abc import Iterable

from peloton.base.errors import InputError
from peloton.base.text import clock
from peloton.formats.common.files import File, extension, read_bytes
from peloton.formats.common.zips import files_in_zip

WORKBOOKS = (".xlsx", ".xlsm", ".xls", ".ods")


def read_sheets(path: File) -> dict[str, str]:
    """Read each sheet that holds anything, by its name."""
    from python_calamine import CalamineError, CalamineWorkbook

    if extension(path) != ".xls":
        files_in_zip(path)  # refuses one that is damaged, or swells beyond reason
    try:
        book = CalamineWorkbook.from_filelike(io.BytesIO(read_bytes(path)))
        sheets = {
            name: book.get_sheet_by_name(name, load_merged_cells=False).to_python()
            for name in book.sheet_names
        }
    except CalamineError as error:
        raise InputError(f"{path}: cannot be read as a spreadsheet ({error}); save it as CSV") from None
    if not any(sheets.values()):
        raise InputError(f"{path}: is empty")
    return {name: csv_text(rows) for name, rows in sheets.items() if rows}


def csv_text(rows: Iterable[Iterable[object]]) -> str:
    """Write cells of any type as a person would see them."""
    text = io.StringIO()
    csv.writer(text).writerows(map(_shown, row) for row in rows)
    return text.getvalue()


def _shown(cell: object) -> object:
    if isinstance(cell, float):
        return int(cell) if cell.is_integer() else f"{cell:.6f}"  # 1.234 could be a thousand and more
    return clock(cell.total_seconds()) if isinstance(cell, datetime.timedelta) else cell
