"""The one table reader, for documents, metadata, pair lists, word lists and gold files."""

import re
from collections.abc import Iterable, Iterator
from contextlib import ExitStack
from dataclasses import dataclass
from itertools import chain, filterfalse, islice

from firth._base._report import plural
from firth.read._cells import Cell, Row, cell_text
from firth.read._delimited import delimited_rows
from firth.read._header import filled_count, header_position
from firth.read._roles import column_key
from firth.read._source import InputFile, StrPath, file_source
from firth.read._workbook import WORKBOOK_SUFFIXES, workbook_rows

TABLE_SUFFIXES = (*WORKBOOK_SUFFIXES, ".csv", ".tsv", ".tab")
# The header and the columns are found from this many rows.
SAMPLE_ROWS = 60


@dataclass
class SourceTable:
    """A table that is being read. `name` is the file's, and each of the `rows` has one cell for each column."""

    name: str
    columns: list[str]
    rows: Iterator[Row]


def read_table(
    path: StrPath,
    *,
    header: bool = True,
    encoding: str | None = None,
    language: str = "en",
    sheet: str | None = None,
    expected: Iterable[str] = (),
) -> SourceTable:
    """Open CSV, TSV or a workbook by its path, as `source_table` does. An empty file is an error."""
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        table = source_table(source, header=header, sheet=sheet, expected=expected)
        if not table.columns:
            raise source.error("is empty.")
        return SourceTable(table.name, table.columns, _closing(table.rows, cleanup.pop_all()))


def source_table(
    source: InputFile,
    *,
    workbook: bool | None = None,
    header: bool = True,
    sheet: str | None = None,
    expected: Iterable[str] = (),
) -> SourceTable:
    """Find a table's columns, and return them with a stream of its rows. An empty file has no columns.

    Text stays text, less its padding, and empty rows are left out. A column with no name is `column1` or the like.

    - `workbook`: whether the file is one. By default, its suffix says.
    - `expected`: likely column names, which help to tell the header from a title.
    """
    if workbook is None:
        workbook = source.suffix in WORKBOOK_SUFFIXES
    expected_keys = frozenset(map(column_key, expected))
    every_row = workbook_rows(source, sheet) if workbook else delimited_rows(source, expected_keys)
    rows: Iterator[Row] = (row for row in every_row if filled_count(row[1]))
    sample = list(islice(rows, SAMPLE_ROWS))
    if sample and _is_code_fence(sample[0]):
        # The table was copied from a chat or a README.
        rows = filterfalse(_is_code_fence, chain(sample, rows))
        sample = list(islice(rows, SAMPLE_ROWS))
    if not sample:
        return SourceTable(source.name, [], iter(()))

    titles = header_position(sample, expected_keys) if header else 0
    if titles:
        del sample[:titles]
        source.note(f"took row {sample[0][0]} as the header, and left out what is above it.")
    span = range(len(sample[0][1])) if workbook else _span_in_use(sample, has_header=header)

    header_cells = None
    if header:
        _, first_cells = sample.pop(0)
        header_cells = first_cells[span.start : span.stop]
    columns = _column_names(header_cells or [""] * len(span))
    return SourceTable(source.name, columns, _body(source, chain(sample, rows), span, header_cells))


def _is_code_fence(row: Row) -> bool:
    _, cells = row
    return filled_count(cells) == 1 and bool(re.fullmatch(r"```\w*", cell_text(cells[0])))


def _span_in_use(sample: list[Row], *, has_header: bool) -> range:
    """Return the positions of a delimited file's columns, less the empty ones at either side."""
    filled = {position for _, cells in sample for position, cell in enumerate(cells) if cell != ""}
    stop = max(filled) + 1
    if has_header:
        # A cell beyond the header's delimiters is most likely the tail of a text with a comma in it.
        stop = min(stop, len(sample[0][1]))
    return range(min(filled), stop)


def _column_names(header: list[Cell]) -> list[str]:
    return [" ".join(cell_text(cell).split()) or f"column{number}" for number, cell in enumerate(header, 1)]


def _body(source: InputFile, rows: Iterable[Row], span: range, header: list[Cell] | None) -> Iterator[Row]:
    """Yield each row cut or padded to the columns in `span`."""
    for line, cells in rows:
        if filled_count(cells[span.stop :]) or filled_count(cells[: span.start]):
            raise source.error(
                f"has a cell outside the table's {plural(len(span), 'column')}. If a cell "
                "holds the delimiter, put it in quotes; if it is another column, name it in the header.",
                line,
                "row" if source.suffix in WORKBOOK_SUFFIXES else "line",
            )
        cells = cells[span.start : span.stop]
        cells += [""] * (len(span) - len(cells))
        # Joining exports repeats their header. In a single column, that could be a word like any other.
        if cells != header or len(span) == 1:
            yield line, cells


def _closing(rows: Iterator[Row], cleanup: ExitStack) -> Iterator[Row]:
    with cleanup:
        yield from rows
