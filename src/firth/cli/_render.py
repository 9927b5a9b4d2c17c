"""Writing a table to the terminal, a file or a workbook."""

import io
import sys
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from pathlib import Path
from typing import TYPE_CHECKING, Any

from firth._base._errors import InputError
from firth._base._formats import Rows, formatted, harmless
from firth._base._output import replacing
from firth._base._table import Table
from firth.cli._draw import drawn

if TYPE_CHECKING:
    from firth.read._sheet import Sheet

FORMATS = ("table", "json", "csv", "tsv", "xlsx")

# Turns a table's columns and rows into lines for a person to read.
Drawing = Callable[[list[str], Rows], Iterable[str]]


@dataclass(frozen=True)
class Destination:
    """Where a command's answer goes, and in what format. `asked_format` is the format that the user named, if any.

    With no `path`, the answer goes to standard output. A destination is made and checked before any work, so that a
    wrong choice costs nothing.
    """

    asked_format: str | None = None
    path: Path | None = None

    def __post_init__(self) -> None:
        if self.format == "xlsx" and not self.path:
            raise InputError("A workbook must go to a file: add -o FILE.xlsx")
        if self.path and not self.path.expanduser().absolute().parent.is_dir():
            raise InputError(f"Cannot write {self.path}: there is no folder {self.path.parent}.")

    @property
    def format(self) -> str:
        """The format that was asked for; or else the one that the file's suffix implies; or else `table`."""
        if self.asked_format:
            return self.asked_format
        suffix = self.path.suffix.lower().removeprefix(".") if self.path else ""
        return suffix if suffix in FORMATS else "table"

    @property
    def is_screen(self) -> bool:
        """Whether the answer is drawn on standard output, where a long one may be cut short."""
        return self.format == "table" and not self.path

    def show(self, table: Table[Any], drawing: Drawing = drawn) -> None:
        """Write a table that the library returned, as `write` does."""
        columns, rows = table.columns_and_rows()
        self.write(columns, rows, drawing)

    def write_sheet(self, sheet: "Sheet") -> None:
        """Write a user's table that has been given its answers."""
        self.write(sheet.columns, sheet.rows)

    def write(self, columns: list[str], rows: Rows, drawing: Drawing = drawn) -> None:
        """Write the rows under their columns' names. The `drawing` is used only for the format `table`."""
        if self.format == "xlsx" and self.path:
            from firth.cli._workbook import write_workbook

            with replacing(self.path) as file:
                write_workbook(columns, rows, file)
        elif self.format == "table":
            self.write_lines((line + "\n" for line in drawing(columns, rows)), for_machine=False)
        else:
            self.write_lines(formatted(columns, rows, self.format))

    def write_lines(self, lines: Iterable[str], *, for_machine: bool = True) -> None:
        """Write lines that have their own line ends. They are UTF-8, unless they are printed for a person."""
        if self.path:
            with replacing(self.path) as file:
                file.writelines(line.encode(errors="replace") for line in lines)
        else:
            _print(lines, for_machine=for_machine)


def check_only_cells(path: Path, advice: str) -> None:
    """Refuse to write over a user's workbook that holds more than one sheet of plain values."""
    from firth.cli._workbook import lost_by_rewriting

    losses = lost_by_rewriting(path)
    if losses:
        raise InputError(f"Writing {path} would lose its {' and '.join(losses)}. {advice}")


def _print(lines: Iterable[str], *, for_machine: bool) -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        if for_machine:
            sys.stdout.reconfigure(encoding="utf-8", newline="\n")
        else:
            sys.stdout.reconfigure(errors="backslashreplace")
    try:
        sys.stdout.writelines(map(harmless, lines))
        sys.stdout.flush()
    except BrokenPipeError:  # The reader has had enough, as `| head` does.
        pass
    except OSError as error:
        raise InputError(f"Cannot write the result: {error.strerror}.") from error
