"""Tables of links between documents."""

from collections.abc import Container
from contextlib import ExitStack

from firth.read._cells import cell_text
from firth.read._source import StrPath, file_source
from firth.read._table import find_column, source_table
from firth.read._workbook import WORKBOOK_SUFFIXES

_SOURCES = ("source", "source-id", "source_id", "from", "citing")
_TARGETS = ("target", "target-id", "target_id", "to", "cited")


def read_links(path: StrPath, ids: Container[str], language: str, encoding: str | None) -> list[tuple[str, str]]:
    """The columns named source and target, or else the first two. A first row with none of the `ids` is a header."""
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        table = source_table(source, workbook=source.suffix in WORKBOOK_SUFFIXES, header=False)
        rows = [list(map(cell_text, cells)) for _, cells in table.rows]
    if len(table.columns) == 1:  # Lists of edges are often parted by spaces.
        rows = [row[0].split() for row in rows if not row[0].startswith("#")]
    if not rows or any(len(row) < 2 for row in rows):
        raise source.error("needs two columns of ids: where each link comes from, and where it goes.")
    first, second, start = 0, 1, int(rows[0][0] not in ids and rows[0][1] not in ids)
    for at, row in enumerate(rows[:20], 1):
        named = find_column(row, *_SOURCES), find_column(row, *_TARGETS)
        if named[0] is not None and named[1] is not None:
            first, second, start = named[0], named[1], at
            break
    if len(rows) == start:
        raise source.error("has no link between ids of the store.")
    return [(row[first], row[second]) for row in rows[start:] if row != rows[start - 1] or not start]
