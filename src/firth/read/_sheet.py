"""A user's table of words, pairs, phrases or texts, held whole so that it can be given back with answers."""

from collections.abc import Callable, Iterable, Sequence
from dataclasses import astuple, dataclass
from typing import Any, NamedTuple

from firth._base._errors import InputError
from firth._base._report import note, some
from firth._base._table import Table
from firth.read._cells import cell_text
from firth.read._column_type import number_reader
from firth.read._roles import ColumnRole, find_column
from firth.read._source import StrPath
from firth.read._table import read_table

NO_HEADER_ADVICE = "If that row is data, add --no-header."
_MOST_COLUMNS_LISTED = 12


@dataclass(frozen=True)
class Sheet:
    """A table from a file. Get one from `read_sheet`.

    - `name`: the file's name.
    - `columns`: the headers, as the file spells them. A column with none is `column1` or the like.
    - `rows`: a list of cells for each row. CSV and TSV give only text, so `007` and `NA` stay as they are. A workbook
      also gives numbers and dates. An empty cell is `""`.
    - `lines`: the number that each row has in the file.

    For a data frame, use `pandas.DataFrame(sheet.rows, columns=sheet.columns)`.
    """

    name: str
    columns: list[str]
    rows: list[list[Any]]
    lines: list[int]

    def column(self, name: str) -> list[str]:
        """Return a column's cells as text. Case and padding in its `name` are ignored."""
        return column_texts(self, column_named(self, name))


def read_sheet(
    path: StrPath, *, header: bool = True, sheet: str | None = None, encoding: str | None = None, language: str = "en"
) -> Sheet:
    """Read CSV, TSV or a workbook as the command line does, and return it as a `Sheet`.

    The delimiter and the encoding are found, and titles above the header and empty rows are left out.

    - `header`: False if the first row is data.
    - `sheet`: which sheet of a workbook to read. By default, the first that holds a table.
    - `encoding`: that of a text file. By default UTF-8, or failing that, the Windows code page for `language`.

    >>> from pathlib import Path
    >>> from firth.read import read_sheet
    >>> _ = Path("items.csv").write_text("Spring study\\n\\nWord;Class\\ncat;pet\\nvan;vehicle\\n")
    >>> items = read_sheet("items.csv")
    >>> items.columns, items.rows
    (['Word', 'Class'], [['cat', 'pet'], ['van', 'vehicle']])
    >>> items.column("word")
    ['cat', 'van']
    """
    return SheetFile(path, header, sheet, encoding, language).read(may_be_empty=True)


class SheetFile(NamedTuple):
    """A table's file, with the user's choices about how to read it. They are as in `read_sheet`."""

    path: StrPath
    header: bool = True
    sheet: str | None = None
    encoding: str | None = None
    language: str = "en"

    def read(self, expected: Iterable[str] = (), *, may_be_empty: bool = False) -> Sheet:
        """Return the table. `expected` are likely column names, which help to tell the header from a title."""
        table = read_table(
            self.path,
            header=self.header,
            sheet=self.sheet,
            encoding=self.encoding,
            language=self.language,
            expected=expected if self.header else (),
        )
        rows = list(table.rows)
        if not rows and not may_be_empty:
            raise InputError(f"{table.name} has no rows under its header. If it has none, add --no-header.")
        return Sheet(table.name, table.columns, rows=[cells for _, cells in rows], lines=[line for line, _ in rows])


def column_texts(sheet: Sheet, column: int) -> list[str]:
    """Return the cells of the column at this position, as text."""
    return [cell_text(row[column]) for row in sheet.rows]


def column_named(sheet: Sheet, name: str, advice: str = "") -> int:
    """Return the position of the named column, or say which columns there are and give the `advice`."""
    column = find_column(sheet.columns, name)
    if column is None:
        problem = f"{sheet.name} has no column {name.strip()!r}, only {some(sheet.columns, _MOST_COLUMNS_LISTED)}."
        raise InputError(f"{problem} {advice}".rstrip())
    return column


def texts_named(sheet: Sheet, name: str) -> list[str]:
    """Return the texts of a column that the user named. If it is not there, the file may have no header."""
    return column_texts(sheet, column_named(sheet, name, NO_HEADER_ADVICE))


def texts_in_role(sheet: Sheet, role: ColumnRole) -> list[str] | None:
    """Return the texts of the column that has this role, or None if there is none."""
    column = role.find(sheet.columns)
    return None if column is None else column_texts(sheet, column)


def required_texts(sheet: Sheet, role: ColumnRole, name: str | None = None, flag: str | None = None) -> list[str]:
    """Return the texts of the column that the user named with `flag`, or else of the one that has this role."""
    if name:
        return texts_named(sheet, name)
    advice = f"Name one with {flag}. {NO_HEADER_ADVICE}" if flag else NO_HEADER_ADVICE
    return column_texts(sheet, column_named(sheet, _header_for(sheet, role), advice))


def _header_for(sheet: Sheet, role: ColumnRole) -> str:
    """Return the header that has this role, or else the role's usual name."""
    column = role.find(sheet.columns)
    return role.names[0] if column is None else sheet.columns[column]


def numbers_by_row(sheet: Sheet, texts: list[str], meaning: str) -> dict[int, float]:
    """Return the numbers in a column's filled cells, by the positions of their rows. `meaning` is for the error."""
    read_number = number_reader(texts)
    numbers = {}
    for row, text in enumerate(texts):
        number = read_number(text)
        if number is not None:
            numbers[row] = number
        elif text:
            raise InputError(f"{sheet.name}, line {sheet.lines[row]}: the {meaning} {text[:40]!r} is not a number.")
    return numbers


def with_answers(
    sheet: Sheet, questions: Sequence[Any], answer: Callable[[list[Any]], Table[Any]], *, echoed_columns: int
) -> Sheet:
    """Return the sheet with each row's answer in more columns.

    - `questions`: what each row asks, or None if the row is faulty.
    - `answer`: takes the sound questions, and gives a row for each, whose last field is its status.
    - `echoed_columns`: how many of an answer's first fields only repeat the question. They are left out.
    """
    table = answer([question for question in questions if question is not None])
    added_columns = table.columns[echoed_columns:]
    answers = (astuple(row)[echoed_columns:] for row in table)
    no_answer = [None] * (len(added_columns) - 1) + ["empty or faulty cell"]
    rows = [
        [*row, *(no_answer if question is None else next(answers))]
        for row, question in zip(sheet.rows, questions, strict=True)
    ]
    statuses = [row[-1] for row in rows]
    unanswered = sum(status != "ok" and not status.startswith("partial") for status in statuses)
    if unanswered:
        note(f"No answer for {unanswered:,} of the {len(rows):,} rows; their status says why.")
    return Sheet(sheet.name, joined_columns(sheet.columns, added_columns), rows, sheet.lines)


def joined_columns(file_columns: list[str], added_columns: list[str]) -> list[str]:
    """Return the file's columns and then the added ones. One of the file's whose name is taken is renamed."""
    names: list[str] = []
    for column in file_columns:
        name = column
        attempt = 1
        while name in names or name.lower() in added_columns or (name != column and name in file_columns):
            name = f"{column}_input" if attempt == 1 else f"{column}_{attempt}"
            attempt += 1
        if name != column:
            note(f"The file's column {column} is named {name} here, as the name is taken.")
        names.append(name)
    return names + added_columns
