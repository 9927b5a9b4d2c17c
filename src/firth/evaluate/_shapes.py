"""Telling what a gold file tests from where its words and numbers stand, when no header says."""

from firth.evaluate._gold import GoldLayout, Kind, picked
from firth.evaluate._headers import is_column_name
from firth.read._cells import Cell, cell_number, cell_text, is_missing
from firth.read._source import InputFile
from firth.read._table import Row

_WIDTHS = {"analogies": (4,), "categories": (2,), "priming": (3,)}


def shaped_layout(rows: list[Row], kind: Kind | None, source: InputFile) -> tuple[GoldLayout, list[Row]] | None:
    """The layout, and the rows less any header. Only rated pairs have a shape of their own; others need `kind`."""
    body = [cells for _, cells in rows[1:] or rows]
    columns = [at for at in range(len(body[0])) if any(cells[at] != "" for cells in body)]
    if _holds_numbers(body, columns[0]):  # The rows are numbered.
        columns = columns[1:]
    numeric = [at for at in columns if _holds_numbers(body, at)]
    if len(columns) < 2 or {*columns[:2]} & {*numeric}:
        return None
    line, first = rows[0]
    if kind in (None, "pairs"):
        if not numeric or (numeric[1:] and not kind and not _sums_up(body, numeric)):
            return None
        # With more words than a tag and a relation, it is something else, such as questions with numbered answers.
        if not kind and numeric[0] > columns[min(3, len(columns) - 1)]:
            return None
        if len(columns) > 3:
            source.note(f"took column {numeric[0] + 1} as the rating.")
        is_header = not is_missing(first[numeric[0]]) and not _has_number(first[numeric[0]])
        return GoldLayout("pairs", columns[:2], numbers={"rating": numeric[0]}), rows[is_header:]
    assert kind
    if is_header := is_column_name(cell_text(first[columns[0]])):
        source.note(f"took row {line} as the header.")
    else:
        source.note(f"has no header that firth knows, so row {line} is taken as an item.")
    layout = _of_words(kind, body, columns, numeric, source)
    return (layout, rows[is_header:]) if layout else None


def _of_words(
    kind: Kind, body: list[list[Cell]], columns: list[int], numeric: list[int], source: InputFile
) -> GoldLayout | None:
    head, *rest = columns
    if kind == "choices" and len(rest) > 2 and _ends_with_key(body, rest):
        return GoldLayout(kind, [head], rest[:-1], key=rest[-1])
    if kind == "priming" and numeric == columns[2:] != []:
        return GoldLayout(kind, [rest[0], head], numbers={f"column{at + 1}": at for at in numeric})
    if numeric or len(columns) not in _WIDTHS.get(kind, (len(columns),)):
        return None
    if kind == "choices":
        source.note("took the first choice of each question as the right one.")
    layouts: dict[Kind, GoldLayout] = {
        "analogies": GoldLayout(kind, columns),
        "categories": GoldLayout(kind, [head], key=rest[0]),
        "choices": GoldLayout(kind, [head], rest),
        "priming": GoldLayout(kind, [rest[0], head, *rest[1:]]),
        "thesaurus": GoldLayout(kind, [head], rest),
    }
    return layouts[kind]


def _has_number(cell: Cell) -> bool:
    return cell_number(cell_text(cell).replace(",", "")) is not None or cell_number(cell) is not None


def _holds_numbers(body: list[list[Cell]], column: int) -> bool:
    filled = [cells[column] for cells in body if not is_missing(cells[column])]
    return 2 * sum(map(_has_number, filled)) > len(filled)


def _sums_up(body: list[list[Cell]], numeric: list[int]) -> bool:
    """Whether the first number lies within the rest in every row, as a mean before each judge's rating does."""
    for cells in body:
        first, *rest = (cell_number(cells[at]) for at in numeric)
        judged = [number for number in rest if number is not None]
        if first is not None and judged and not min(judged) <= first <= max(judged):
            return False
    return len(numeric) > 3


def _ends_with_key(body: list[list[Cell]], columns: list[int]) -> bool:
    """Most rows are enough, so that a slip in one is reported and does not change how all are read."""
    keyed = [picked(cells[columns[-1]], [cells[at] for at in columns[:-1]]) is not None for cells in body]
    return 2 * sum(keyed) > len(keyed)
