"""Tables of links between documents."""

from collections.abc import Container
from contextlib import ExitStack

from firth.read import _roles as roles
from firth.read._cells import cell_text
from firth.read._header import find_header
from firth.read._source import StrPath, file_source
from firth.read._table import source_table


def read_links(path: StrPath, ids: Container[str], language: str, encoding: str | None) -> list[tuple[str, str]]:
    """Return each link as the id that it comes from and the id that it goes to.

    They are in the columns named source and target, or else in the first two. Then a first row with none of the
    store's `ids` is a header.
    """
    with ExitStack() as cleanup:
        source = file_source(path, cleanup, encoding, language)
        table = source_table(source, header=False)
        rows = [list(map(cell_text, cells)) for _, cells in table.rows]
    if len(table.columns) == 1:
        # Lists of edges are often parted by spaces.
        rows = [row[0].split() for row in rows if not row[0].startswith("#")]
    if not rows or any(len(row) < 2 for row in rows):
        raise source.error("needs two columns of ids: where each link comes from, and where it goes.")

    header = find_header(rows, [roles.LINK_SOURCE, roles.LINK_TARGET])
    from_column, to_column = header.columns if header else [0, 1]
    if header:
        start = header.position + 1
    elif rows[0][0] in ids or rows[0][1] in ids:
        start = 0
    else:
        start = 1
    if len(rows) == start:
        raise source.error("has no link between ids of the store.")
    header_row = rows[start - 1] if start else None
    return [(row[from_column], row[to_column]) for row in rows[start:] if row != header_row]
