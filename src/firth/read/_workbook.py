"""One sheet of an Excel or OpenDocument workbook."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING, BinaryIO

from firth.read._cells import Cell
from firth.read._decode import clean_text
from firth.read._source import InputFile
from firth.read._values import simplest

if TYPE_CHECKING:
    from zipfile import ZipFile

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_COVER = re.compile(r"read ?me|notes?|info|about|cover|contents|instructions", re.IGNORECASE)


def _cell(value: Cell | time | timedelta) -> Cell:
    if isinstance(value, str):
        return clean_text(value).strip()
    if isinstance(value, float) and value.is_integer() and abs(value) < 1e16:
        return int(value)
    if isinstance(value, datetime):
        return simplest(value)
    return str(value) if isinstance(value, time | timedelta) else value


def has_formulas(book: "ZipFile") -> bool:
    sheets = (name for name in book.namelist() if re.fullmatch(r"xl/worksheets/.*\.xml", name))
    return any(re.search(rb"<(\w+:)?f[ >]", book.read(name)) for name in sheets)


def _awaits_calculation(package: BinaryIO) -> bool:
    """Libraries save a blank or 0 for a formula, and ask the spreadsheet to calculate it on opening."""
    from zipfile import ZipFile, is_zipfile

    if not is_zipfile(package):
        return False
    with ZipFile(package) as book:
        settings = book.read("xl/workbook.xml") if "xl/workbook.xml" in book.namelist() else b""
        return bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings)) and has_formulas(book)


def workbook_rows(source: InputFile, sheet: str | None) -> Iterator[tuple[int, list[Cell]]]:
    """The rows of the named sheet, or else of the first visible one that holds a table."""
    from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

    with source.failing_as("is damaged, locked by a password, too wide or not a workbook"):
        book = CalamineWorkbook.from_filelike(package := source.whole_package())
        sheets = [entry for entry in book.sheets_metadata if entry.typ == SheetTypeEnum.WorkSheet]
        if sheet is None:
            names = [entry.name for entry in sheets if entry.visible == SheetVisibleEnum.Visible]
        else:
            names = [entry.name for entry in sheets if entry.name.strip().lower() == sheet.strip().lower()]
            if not names:
                known = ", ".join(entry.name for entry in sheets)
                raise source.error(f"has no sheet {sheet!r}. --sheet takes one of: {known}.")
        filled = [found for name in names if (found := book.get_sheet_by_name(name)).start is not None]
        if _awaits_calculation(package):
            source.note("has formulas that may read as blank or 0. To calculate them, save it from a spreadsheet.")
    if not filled:
        return
    chosen = max(filled, key=lambda found: (not _COVER.fullmatch(found.name), found.height > 1))
    if others := [found for found in filled if found is not chosen]:
        unread = ", ".join(repr(other.name) for other in others)
        source.note(f"read the sheet {chosen.name!r} and not {unread}. Choose with --sheet.")
    # Rows are given from the top of the sheet, and cells from the first column in use.
    for number, row in enumerate(chosen.iter_rows(), 1):
        yield number, [_cell(value) for value in row]
