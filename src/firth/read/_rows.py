"""A table's rows as documents."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain, islice

from firth._base._report import note, plural
from firth.read._cells import Cell, ColumnType
from firth.read._options import Options, note_missing_ids
from firth.read._records import ID_NAMES, PROSE_WORDS, TEXT_NAMES, record_fields, record_id, unused_name
from firth.read._source import InputFile
from firth.read._table import SourceTable, column_key, source_table
from firth.text._document import Document, Value

NamedRow = tuple[int, dict[str, Cell]]

_SAMPLE_ROWS = 50


def named_rows(table: SourceTable) -> tuple[list[str], Iterator[NamedRow]]:
    names: dict[str, None] = {}
    for column in table.columns:
        names[unused_name(column_key(column), names)] = None
    return list(names), ((line, dict(zip(names, cells, strict=True))) for line, cells in table.rows)


def metadata_typer(
    file: str, columns: list[str], rows: Iterable[NamedRow]
) -> Callable[[dict[str, Cell]], dict[str, Value]]:
    """Go through `rows` to learn the type of each of `columns`, and give a function that converts a row."""
    types = {name: ColumnType(name) for name in columns}
    for line, row in rows:
        for name, column in types.items():
            column.observe(row[name], line)
    marks = {column.decimal_mark for column in types.values()} - {None}
    table_mark = marks.pop() if len(marks) == 1 else None
    for column in types.values():
        if warning := column.settle(table_mark):
            note(f"{file}: {warning}")
    return lambda row: {
        name: value for name, column in types.items() if (value := column.convert(row[name])) is not None
    }


def _documents(source: InputFile, stem: str, options: Options, workbook: bool) -> Iterator[Document]:
    expected = options.text_columns or (*TEXT_NAMES, *ID_NAMES)

    def read() -> tuple[list[str], Iterator[NamedRow]]:
        return named_rows(source_table(source, workbook=workbook, sheet=options.sheet, expected=expected))

    columns, rows = read()
    if not columns:
        return
    sample = list(islice(rows, _SAMPLE_ROWS))
    layout = options.layout(source, columns, [row for _, row in sample])
    texts = list(layout.fields.values())
    if not options.text_columns and len(texts[-1].split()) >= PROSE_WORDS:
        raise source.error(
            f"its first row looks like a text and not a header: {texts[-1][:60]!r}. "
            "Add a header row, or if this is one, name the column with --text-column."
        )
    # A first pass types the columns, so the rows need not be held in memory.
    typed = metadata_typer(
        source.name,
        [name for name in columns if name != layout.id and name not in texts],
        (entry for entry in chain(sample, rows) if any(entry[1][name] != "" for name in texts)),
    )
    no_text = no_id = 0
    for count, (_, row) in enumerate(read()[1], 1):
        fields = record_fields(row, layout)
        if not any(fields.values()):
            no_text += 1
            continue
        identifier = record_id(row, layout)
        no_id += identifier is None
        yield Document(identifier or f"{stem}:{count}", fields, typed(row))
    note_missing_ids(source, layout, no_id)
    if no_text:
        names = " or ".join(map(repr, texts))
        source.note(f"left out {plural(no_text, 'row')} with nothing in {names}.")


def read_delimited(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    return _documents(source, stem, options, workbook=False)


def read_workbook(source: InputFile, stem: str, options: Options) -> Iterator[Document]:
    return _documents(source, stem, options, workbook=True)
