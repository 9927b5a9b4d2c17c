"""One sheet of an Excel or OpenDocument workbook."""

import re
from collections.abc import Iterator
from datetime import datetime, time, timedelta
from typing import TYPE_CHECKING, BinaryIO

from firth.read._cells import EXACT_FLOAT_LIMIT, Cell, Row
from firth.read._decode import clean_text
from firth.read._source import InputFile
from firth.text._values import without_midnight

if TYPE_CHECKING:
    from zipfile import ZipFile

    from python_calamine import CalamineSheet, CalamineWorkbook

WORKBOOK_SUFFIXES = (".xlsx", ".xlsm", ".xlsb", ".xls", ".ods")
_COVER_SHEET = re.compile(r"read ?me|notes?|info|about|cover|contents|instructions", re.IGNORECASE)


def workbook_rows(source: InputFile, sheet: str | None) -> Iterator[Row]:
    """Yield the rows of the named sheet, or else of the first visible one that holds a table.

    Rows are numbered from the top of the sheet, and their cells start at the first column in use.
    """
    from python_calamine import CalamineWorkbook

    with source.failing_as("is damaged, locked by a password, too wide or not a workbook"):
        package = source.whole_package()
        book = CalamineWorkbook.from_filelike(package)
        candidates = map(book.get_sheet_by_name, _candidate_names(source, book, sheet))
        filled = [candidate for candidate in candidates if candidate.start is not None]
        if _awaits_calculation(package):
            source.note("has formulas that may read as blank or 0. To calculate them, save it from a spreadsheet.")
    if not filled:
        return
    best = max(filled, key=_likeness_to_data)
    if len(filled) > 1:
        unread = ", ".join(repr(other.name) for other in filled if other is not best)
        source.note(f"read the sheet {best.name!r} and not {unread}. Choose with --sheet.")
    for number, values in enumerate(best.iter_rows(), 1):
        yield number, [_cell(value) for value in values]


def has_formulas(book: "ZipFile") -> bool:
    """Return whether any sheet of an XLSX file holds a formula."""
    sheets = (name for name in book.namelist() if re.fullmatch(r"xl/worksheets/.*\.xml", name))
    return any(re.search(rb"<(\w+:)?f[ >]", book.read(name)) for name in sheets)


def _candidate_names(source: InputFile, book: "CalamineWorkbook", wanted: str | None) -> list[str]:
    """Return the name of the `wanted` sheet as the book spells it, or if none is wanted, those of all visible ones."""
    from python_calamine import SheetTypeEnum, SheetVisibleEnum

    sheets = [sheet for sheet in book.sheets_metadata if sheet.typ == SheetTypeEnum.WorkSheet]
    if wanted is None:
        return [sheet.name for sheet in sheets if sheet.visible == SheetVisibleEnum.Visible]
    names = [sheet.name for sheet in sheets if sheet.name.strip().lower() == wanted.strip().lower()]
    if not names:
        known = ", ".join(sheet.name for sheet in sheets)
        raise source.error(f"has no sheet {wanted!r}. --sheet takes one of: {known}.")
    return names


def _likeness_to_data(sheet: "CalamineSheet") -> tuple[bool, bool]:
    return not _COVER_SHEET.fullmatch(sheet.name), sheet.height > 1


def _awaits_calculation(package: BinaryIO) -> bool:
    """Libraries save a blank or 0 for a formula, and ask the spreadsheet to calculate it on opening."""
    from zipfile import ZipFile, is_zipfile

    if not is_zipfile(package):
        return False
    with ZipFile(package) as book:
        settings = book.read("xl/workbook.xml") if "xl/workbook.xml" in book.namelist() else b""
        return bool(re.search(rb'fullCalcOnLoad="(1|true)"', settings)) and has_formulas(book)


def _cell(value: Cell | time | timedelta) -> Cell:
    if isinstance(value, str):
        return clean_text(value).strip()
    if isinstance(value, float) and value.is_integer() and abs(value) < EXACT_FLOAT_LIMIT:
        return int(value)
    if isinstance(value, datetime):
        return without_midnight(value)
    return str(value) if isinstance(value, time | timedelta) else value
