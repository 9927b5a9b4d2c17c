"""Finding which row of a table is its header, below any titles and notes."""

from collections import Counter
from collections.abc import Iterable, Sequence
from itertools import islice, pairwise
from typing import NamedTuple

from firth.read import _roles as roles
from firth.read._cells import Cell, Row, cell_number, cell_text
from firth.read._roles import ColumnRole, column_key
from firth.text._values import looks_like_date

# A header is sought by its names among this many rows.
HEADER_ROWS = 20
_MOST_TITLE_ROWS = 4


class NamedHeader(NamedTuple):
    """A header's `position` among the rows, and the position of the column in each role that was sought."""

    position: int
    columns: list[int]


def find_header(rows: Iterable[Sequence[str]], wanted: Sequence[ColumnRole]) -> NamedHeader | None:
    """Return the first row near the top that names a column in each of the `wanted` roles, or None."""
    for position, row in enumerate(islice(rows, HEADER_ROWS)):
        matches = [role.find(row) for role in wanted]
        columns = [column for column in matches if column is not None]
        if len(columns) == len(wanted):
            return NamedHeader(position, columns)
    return None


def filled_count(cells: list[Cell]) -> int:
    """Return how many of the cells are not empty."""
    return len(cells) - cells.count("")


def could_be_header(cells: list[Cell]) -> bool:
    """Return whether the row has only text, with no number or date."""
    return all(isinstance(cell, str) and cell_number(cell) is None and not looks_like_date(cell) for cell in cells)


def header_position(sample: list[Row], expected: frozenset[str]) -> int:
    """Return the header's position in `sample`, which is the table's first rows less the empty ones.

    The header is the first row as full as most rows, unless another holds one of the `expected` column keys.
    """
    rows = [cells for _, cells in sample]
    usual_width = _usual_width(rows)
    if usual_width == 1:
        position = _after_preamble(sample)
    else:
        position = next(index for index, cells in enumerate(rows) if filled_count(cells) >= usual_width)

    named = [index for index, cells in enumerate(rows[:HEADER_ROWS]) if _has_any(cells, expected)]
    if position in named:
        return position
    if named and (named[0] < position or could_be_header(rows[named[0]])):
        return named[0]

    # A header may leave a column unnamed, as data frames do with their index.
    if position and not could_be_header(rows[position]):
        above = rows[position - 1]
        if could_be_header(above) and 2 * filled_count(above) > usual_width:
            return position - 1
    return position


def _has_any(cells: list[Cell], keys: frozenset[str]) -> bool:
    return any(column_key(cell_text(cell)) in keys for cell in cells)


def _usual_width(rows: list[list[Cell]]) -> int:
    """Return the commonest number of filled cells. Rows of one cell count half, since titles are such rows."""
    row_counts = Counter(map(filled_count, rows))
    return max(row_counts, key=lambda width: (row_counts[width] * min(width, 2), width))


def _after_preamble(sample: list[Row]) -> int:
    """Return where a single column starts.

    Its title is as full as its header, so only `# ` or a lone empty row sets the title apart.
    """
    after_gaps = []
    for position, ((line, cells), (next_line, _)) in enumerate(pairwise(sample), 1):
        height = 1 + str(cells[0]).count("\n")
        if next_line - line > height:
            after_gaps.append(position)

    entries = [str(cells[0]) for _, cells in sample]
    if len(after_gaps) == 1:
        position = after_gaps[0]
        if position <= _MOST_TITLE_ROWS and roles.LIST_ENTRY.matches(entries[position]):
            return position
    return next((position for position, entry in enumerate(entries) if not entry.startswith("# ")), 0)
