"""The results of a search, drawn for a person: hits, the shares of their scores, or facets."""

from collections.abc import Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import TYPE_CHECKING, Any

from firth._base._formats import Rows
from firth.cli._draw import as_text, drawn, drawn_columns
from firth.cli._render import Drawing

if TYPE_CHECKING:
    from firth._api._search_view import SearchView


def drawing_for(view: "SearchView") -> Drawing:
    """Return the drawing that suits the view's rows."""

    def draw(columns: list[str], rows: Rows) -> Iterable[str]:
        rows = (_with_plain_numbers(columns, row, view.values) for row in rows)
        if view.facets:
            return drawn(columns, rows)
        if view.explain:
            return _drawn_shares(columns, rows)
        return _drawn_hits(columns, rows)

    return draw


def _with_plain_numbers(columns: list[str], row: Sequence[Any], metadata_columns: list[str]) -> list[Any]:
    """Return the row with its metadata's numbers as text. A year is no quantity, to be drawn as 1,900."""
    return [
        str(cell) if name in metadata_columns and isinstance(cell, int | float) else cell
        for name, cell in zip(columns, row, strict=True)
    ]


def _drawn_hits(columns: list[str], rows: Rows) -> Iterator[str]:
    """Draw a line for each hit, and under it the snippet with its matches between stars."""
    rows = list(rows)
    title_column = columns.index("title")
    snippet_column = columns.index("snippet")
    highlights_column = columns.index("highlights")
    kept = [column for column in range(len(columns)) if column not in (title_column, snippet_column, highlights_column)]
    if any(row[title_column] for row in rows):
        kept.append(title_column)  # It comes last, since it may be long.
    lines = drawn_columns(columns, rows, kept)
    yield from islice(lines, 2)  # The header and its rule.
    for line, row in zip(lines, rows, strict=True):
        yield line
        snippet = row[snippet_column]
        for start, end in reversed(row[highlights_column]):
            snippet = f"{snippet[:start]}**{snippet[start:end]}**{snippet[end:]}"
        if snippet:
            yield f"      {as_text(snippet)}"


def _drawn_shares(columns: list[str], rows: Rows) -> Iterator[str]:
    """Draw a line for each share of a score. A hit is named only on its first line."""
    term_column = columns.index("term")
    lines = []
    for hit_cells, shares in groupby(rows, key=lambda row: row[:term_column]):
        first_cells = hit_cells
        for share in shares:
            lines.append([*first_cells, *share[term_column:]])
            first_cells = [None] * term_column
    return drawn(columns, lines)
