"""A table's rows as documents."""

from collections.abc import Iterable, Iterator
from itertools import chain, islice

from firth._base._report import note, plural
from firth.read import _roles as roles
from firth.read._cells import Cell
from firth.read._column_type import ColumnType
from firth.read._options import Options, note_missing_ids
from firth.read._records import PROSE_WORDS, record_fields, record_id, unused_name
from firth.read._roles import column_key
from firth.read._source import InputFile
from firth.read._table import SourceTable, source_table
from firth.text._document import Document, Value

# A row's line, and its cells by the keys of their columns.
NamedRow = tuple[int, dict[str, Cell]]

_SAMPLE_ROWS = 50


def read_delimited(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a document for each row of CSV or TSV. A row with no id gets one from `stem` and its number."""
    return _documents(source, stem, options, workbook=False)


def read_workbook(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    """Yield a document for each row of a workbook's sheet, as `read_delimited` does."""
    return _documents(source, stem, options, workbook=True)


def named_rows(table: SourceTable) -> tuple[list[str], Iterator[NamedRow]]:
    """Return a distinct key for each column, and the rows with their cells under those keys."""
    keys: list[str] = []
    taken: set[str] = set()
    for column in table.columns:
        key = unused_name(column_key(column), taken)
        keys.append(key)
        taken.add(key)
    return keys, ((line, dict(zip(keys, cells, strict=True))) for line, cells in table.rows)


class MetadataTypes:
    """The type of each of a table's `columns` of metadata, learned from all its `rows`. Doubts become notes."""

    def __init__(self, file_name: str, columns: list[str], rows: Iterable[NamedRow]) -> None:
        self._types = {name: ColumnType(name) for name in columns}
        for line, row in rows:
            for name, column_type in self._types.items():
                column_type.observe(row[name], line)

        marks = {column_type.decimal_mark for column_type in self._types.values()} - {None}
        table_mark = marks.pop() if len(marks) == 1 else None
        for column_type in self._types.values():
            warning = column_type.settle(table_mark)
            if warning:
                note(f"{file_name}: {warning}")

    def convert(self, row: dict[str, Cell]) -> dict[str, Value]:
        """Return a row's metadata, less its missing values."""
        metadata: dict[str, Value] = {}
        for name, column_type in self._types.items():
            value = column_type.convert(row[name])
            if value is not None:
                metadata[name] = value
        return metadata


def _documents(source: InputFile, stem: str, options: Options, *, workbook: bool) -> Iterator[Document]:
    """Go through the table twice, first to type its columns, so that its rows need not be held in memory."""
    expected = options.text_columns or (*roles.TEXT.names, *roles.ID.names)

    def open_rows() -> tuple[list[str], Iterator[NamedRow]]:
        return named_rows(source_table(source, workbook=workbook, sheet=options.sheet, expected=expected))

    columns, rows = open_rows()
    if not columns:
        return
    sample = list(islice(rows, _SAMPLE_ROWS))
    layout = options.layout(source, columns, [row for _, row in sample])
    text_columns = list(layout.fields.values())
    if not options.text_columns:
        _check_is_header(source, text_columns[-1])

    metadata_columns = [name for name in columns if name not in layout.used]
    rows_with_text = ((line, row) for line, row in chain(sample, rows) if any(row[name] != "" for name in text_columns))
    types = MetadataTypes(source.name, metadata_columns, rows_with_text)

    without_text = 0
    without_id = 0
    _, rows = open_rows()
    for number, (_, row) in enumerate(rows, 1):
        fields = record_fields(row, layout)
        if not any(fields.values()):
            without_text += 1
            continue
        identifier = record_id(row, layout)
        if identifier is None:
            without_id += 1
            identifier = f"{stem}:{number}"
        yield Document(identifier, fields, types.convert(row))

    note_missing_ids(source, layout, without_id)
    if without_text:
        names = " or ".join(map(repr, text_columns))
        source.note(f"left out {plural(without_text, 'row')} with nothing in {names}.")


def _check_is_header(source: InputFile, text_column: str) -> None:
    """Refuse to lose the first text by taking it as a column's name."""
    if len(text_column.split()) >= PROSE_WORDS:
        raise source.error(
            f"its first row looks like a text and not a header: {text_column[:60]!r}. "
            "Add a header row, or if this is one, name the column with --text-column."
        )
