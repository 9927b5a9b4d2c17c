"""Telling what a gold file tests from where its words and numbers stand, when no header says."""

from typing import NamedTuple

from firth.evaluate._gold import GoldLayout, Kind, keyed_choice
from firth.evaluate._headers import bare_header
from firth.read import _roles as roles
from firth.read._cells import Cell, Row, cell_number, cell_text, is_missing
from firth.read._source import InputFile

_FIXED_WIDTHS = {"analogies": 4, "categories": 2, "priming": 3}


class ShapedLayout(NamedTuple):
    """A layout that was told from a table's shape, and whether the first row is a header of unknown names."""

    layout: GoldLayout
    has_header: bool


class _TableShape(NamedTuple):
    """The rows that are surely items, the `columns` that are in use, and those of them that are mostly numbers."""

    body: list[list[Cell]]
    columns: list[int]
    numeric: list[int]


def shaped_layout(source: InputFile, rows: list[Row], kind: Kind | None) -> ShapedLayout | None:
    """Return the layout that fits the rows, or None. Only rated pairs have a telling shape; others need `kind`."""
    shape = _shape_of(rows)
    if len(shape.columns) < 2 or any(column in shape.numeric for column in shape.columns[:2]):
        return None
    line, first_cells = rows[0]
    if kind is None or kind == "pairs":
        if not shape.numeric or (kind is None and not _looks_like_rated_pairs(shape)):
            return None
        rating = shape.numeric[0]
        if len(shape.columns) > 3:
            source.note(f"took column {rating + 1} as the rating.")
        has_header = not is_missing(first_cells[rating]) and not _has_number(first_cells[rating])
        return ShapedLayout(GoldLayout("pairs", shape.columns[:2], numbers={"rating": rating}), has_header)

    has_header = roles.GOLD_FIRST_COLUMN.matches(bare_header(cell_text(first_cells[shape.columns[0]])))
    if has_header:
        source.note(f"took row {line} as the header.")
    else:
        source.note(f"has no header that firth knows, so row {line} is taken as an item.")
    layout = _layout_of_kind(source, shape, kind)
    return ShapedLayout(layout, has_header) if layout else None


def _shape_of(rows: list[Row]) -> _TableShape:
    # The first row may be a header, so it counts only if it is alone.
    body = [cells for _, cells in rows[1:] or rows]
    columns = [column for column in range(len(body[0])) if any(cells[column] != "" for cells in body)]
    if _holds_numbers(body, columns[0]):
        # It numbers the rows.
        del columns[0]
    return _TableShape(body, columns, numeric=[column for column in columns if _holds_numbers(body, column)])


def _looks_like_rated_pairs(shape: _TableShape) -> bool:
    if len(shape.numeric) > 1 and not _has_mean_before_judges(shape):
        return False
    # A tag or a relation may stand between a pair and its rating. With more words than that, it is something else,
    # such as questions with numbered answers.
    return shape.numeric[0] in shape.columns[:4]


def _has_mean_before_judges(shape: _TableShape) -> bool:
    """Return whether three or more numbers follow the first, and it lies within them in every row, as a mean does."""
    for cells in shape.body:
        mean, *others = [cell_number(cells[column]) for column in shape.numeric]
        ratings = [number for number in others if number is not None]
        if mean is not None and ratings and not min(ratings) <= mean <= max(ratings):
            return False
    return len(shape.numeric) > 3


def _layout_of_kind(source: InputFile, shape: _TableShape, kind: Kind) -> GoldLayout | None:
    """Return the layout in which this kind is usually written, or None if the table cannot hold it."""
    first, *others = shape.columns
    # Files give the prime before its target, and items have the target first.
    target_first = [others[0], first, *others[1:]]
    if kind == "choices" and len(others) > 2 and _ends_with_key(shape.body, others):
        return GoldLayout(kind, [first], others[:-1], key=others[-1])
    if kind == "priming" and shape.numeric and shape.numeric == shape.columns[2:]:
        effects = {f"column{column + 1}": column for column in shape.numeric}
        return GoldLayout(kind, target_first[:2], numbers=effects)

    if shape.numeric or (kind in _FIXED_WIDTHS and len(shape.columns) != _FIXED_WIDTHS[kind]):
        return None
    if kind == "analogies":
        return GoldLayout(kind, shape.columns)
    if kind == "categories":
        return GoldLayout(kind, [first], key=others[0])
    if kind == "priming":
        return GoldLayout(kind, target_first)
    if kind == "choices":
        source.note("took the first choice of each question as the right one.")
    return GoldLayout(kind, [first], others)


def _ends_with_key(body: list[list[Cell]], columns: list[int]) -> bool:
    """Return whether the last of the columns picks one of the others.

    Most rows are enough, so that a slip in one is reported and does not change how all are read.
    """
    *choice_columns, key_column = columns
    picks = [keyed_choice(cells[key_column], [cells[column] for column in choice_columns]) for cells in body]
    return 2 * sum(pick is not None for pick in picks) > len(picks)


def _holds_numbers(body: list[list[Cell]], column: int) -> bool:
    filled = [cells[column] for cells in body if not is_missing(cells[column])]
    return 2 * sum(map(_has_number, filled)) > len(filled)


def _has_number(cell: Cell) -> bool:
    """Unlike `cell_number`, this takes `1,234`, which is a number whichever it means."""
    return cell_number(cell_text(cell).replace(",", "")) is not None or cell_number(cell) is not None
