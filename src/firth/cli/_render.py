"""Writing a table to the terminal, a file or a workbook."""

import io
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from datetime import date
from itertools import chain
from pathlib import Path
from typing import TYPE_CHECKING, Any, BinaryIO

from firth._base._errors import InputError
from firth._base._formats import Rows, formatted, harmless
from firth._base._output import replacing
from firth._base._table import Table
from firth.cli._draw import drawn

if TYPE_CHECKING:
    from firth.read._sheet import Sheet

FORMATS = ("table", "json", "csv", "tsv", "xlsx")

Drawing = Callable[[list[str], Rows], Iterable[str]]

_WORKBOOK_ROWS, _WORKBOOK_CELL = 1_048_576, 32_767


@dataclass(frozen=True)
class Destination:
    """Made before any work, so that a wrong choice costs nothing."""

    asked: str | None = None
    path: Path | None = None

    def __post_init__(self) -> None:
        if self.format == "xlsx" and not self.path:
            raise InputError("A workbook must go to a file: add -o FILE.xlsx")
        if self.path and not self.path.expanduser().absolute().parent.is_dir():
            raise InputError(f"Cannot write {self.path}: there is no folder {self.path.parent}.")

    @property
    def format(self) -> str:
        suffix = self.path.suffix.lower()[1:] if self.path else ""
        return self.asked or (suffix if suffix in FORMATS else "table")

    def show(self, table: Table[Any], drawing: Drawing = drawn) -> None:
        self.write(*table.columns_and_rows(), drawing)

    def write_sheet(self, sheet: "Sheet") -> None:
        """Write a user's table that has been given its answers."""
        self.write(sheet.columns, sheet.rows)

    def write(self, columns: list[str], rows: Rows, drawing: Drawing = drawn) -> None:
        if self.format == "xlsx" and self.path:
            with replacing(self.path) as file:
                _workbook(columns, rows, file)
        elif self.format == "table":
            self.write_lines((line + "\n" for line in drawing(columns, rows)), for_machine=False)
        else:
            self.write_lines(formatted(columns, rows, self.format))

    def write_lines(self, lines: Iterable[str], *, for_machine: bool = True) -> None:
        if not self.path:
            return _print(lines, for_machine)
        with replacing(self.path) as file:
            return file.writelines(line.encode(errors="replace") for line in lines)


def check_only_cells(path: Path, advice: str) -> None:
    """Refuse to write over a user's workbook that holds more than one sheet of plain values."""
    from zipfile import ZipFile, is_zipfile

    from firth.read._workbook import has_formulas

    if not is_zipfile(path):
        return
    with ZipFile(path) as book:
        parts = [name for name in book.namelist() if name.endswith(".xml")]
        sheets = [name for name in parts if name.startswith("xl/worksheets/")]
        losses = {
            "other sheets": len(sheets) > 1,
            "comments": any("comments" in name.lower() for name in parts),
            "formulas": has_formulas(book),
        }
    if lost := [name for name, is_lost in losses.items() if is_lost]:
        raise InputError(f"Writing {path} would lose its {' and '.join(lost)}. {advice}")


def _print(lines: Iterable[str], for_machine: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        if for_machine:
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        else:
            sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.stdout.writelines(map(harmless, lines))
        sys.stdout.flush()
    except BrokenPipeError:
        pass
    except OSError as error:
        raise InputError(f"Cannot write the result: {error.strerror}.") from error


def _workbook(columns: list[str], rows: Rows, file: BinaryIO) -> None:
    import xlsxwriter

    with xlsxwriter.Workbook(file, {"in_memory": True, "remove_timezone": True}) as book:
        sheet = book.add_worksheet()
        day, moment = (book.add_format({"num_format": f}) for f in ("yyyy-mm-dd", "yyyy-mm-dd hh:mm:ss"))
        for number, row in enumerate(chain([columns], rows)):
            for column, value in enumerate(row):
                if isinstance(value, list):
                    value = ", ".join(map(str, value))
                elif isinstance(value, date) and value.year < 1900:  # Before Excel's calendar starts.
                    value = value.isoformat()
                if number >= _WORKBOOK_ROWS or (isinstance(value, str) and len(value) > _WORKBOOK_CELL):
                    raise InputError("This result is too large for a workbook. Write it as CSV.")
                if isinstance(value, str) and value:
                    sheet.write_string(number, column, value)
                else:
                    style = day if type(value) is date else moment if isinstance(value, date) else None
                    sheet.write(number, column, value, style)
