"""Writing a table as an Excel workbook."""

from datetime import date
from itertools import chain
from pathlib import Path
from typing import BinaryIO
from zipfile import ZipFile, is_zipfile

from firth._base._errors import InputError
from firth._base._formats import Rows

# Excel's limits.
_MOST_ROWS = 1_048_576
_MOST_CELL_CHARACTERS = 32_767
_FIRST_YEAR = 1900


def write_workbook(columns: list[str], rows: Rows, file: BinaryIO) -> None:
    """Write a workbook of one sheet. Text stays text, even if it looks like a formula or a number."""
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"in_memory": True, "remove_timezone": True}) as book:
        sheet = book.add_worksheet()
        day_style = book.add_format({"num_format": "yyyy-mm-dd"})
        moment_style = book.add_format({"num_format": "yyyy-mm-dd hh:mm:ss"})
        for row_number, row in enumerate(chain([columns], rows)):
            for column, value in enumerate(row):
                if isinstance(value, list):
                    value = ", ".join(map(str, value))
                elif isinstance(value, date) and value.year < _FIRST_YEAR:
                    value = value.isoformat()
                if row_number >= _MOST_ROWS or (isinstance(value, str) and len(value) > _MOST_CELL_CHARACTERS):
                    raise InputError("This result is too large for a workbook. Write it as CSV.")
                if isinstance(value, str) and value:
                    sheet.write_string(row_number, column, value)
                elif isinstance(value, date):
                    sheet.write(row_number, column, value, day_style if type(value) is date else moment_style)
                else:
                    sheet.write(row_number, column, value)


def lost_by_rewriting(path: Path) -> list[str]:
    """Return the names of what a file holds that `write_workbook` would not put back. Other files lose nothing."""
    from firth.read._workbook import has_formulas

    if not is_zipfile(path):
        return []
    losses = []
    with ZipFile(path) as book:
        parts = [name for name in book.namelist() if name.endswith(".xml")]
        if sum(name.startswith("xl/worksheets/") for name in parts) > 1:
            losses.append("other sheets")
        if any("comments" in name.lower() for name in parts):
            losses.append("comments")
        if has_formulas(book):
            losses.append("formulas")
    return losses
