"""Tables for people to read. Columns are lined up and nothing is cut, however narrow the terminal.

Rich's tables would double the time of a look-up, and take seconds over a long concordance.

A function `drawn_…(columns, rows)` is a drawing: it gives the lines for one kind of table. A drawing that only one
command uses is kept with that command.
"""

from collections.abc import Collection, Iterator
from typing import Any

from firth._base._formats import Rows, harmless


def drawn(columns: list[str], rows: Rows, right: Collection[str] = ()) -> Iterator[str]:
    """Yield a header, a rule and a line for each row. Numbers, and the columns in `right`, are set to the right."""
    rows = list(rows)
    texts = [[as_text(value) for value in row] for row in [columns, *rows]]
    texts_by_column = zip(*texts, strict=True)
    widths = [max(map(_width, column_texts)) for column_texts in texts_by_column]
    are_right = [
        name in right or any(type(row[column]) in (int, float) for row in rows) for column, name in enumerate(columns)
    ]
    texts.insert(1, ["-" * width for width in widths])
    for row_texts in texts:
        cells = []
        for text, width, is_right in zip(row_texts, widths, are_right, strict=True):
            padding = " " * (width - _width(text))
            cells.append(padding + text if is_right else text + padding)
        yield "  ".join(cells).rstrip()


def drawn_columns(columns: list[str], rows: Rows, kept: list[int]) -> Iterator[str]:
    """Draw only the columns at the positions `kept`, in that order."""
    return drawn([columns[column] for column in kept], ([row[column] for column in kept] for row in rows))


def drawn_concordance(columns: list[str], rows: Rows) -> Iterator[str]:
    """Draw the first four columns, `id`, `left`, `match` and `right`, so that the matches line up."""
    return drawn(columns[:4], (row[:4] for row in rows), right=["left"])


def drawn_explanation(columns: list[str], rows: Rows) -> Iterator[str]:
    """Draw each context with its share, and its two lines of text one above the other."""
    lines = []
    for record in records(columns, rows):
        quotes = [(record["id_a"], record["line_a"]), (record["id_b"], record["line_b"])]
        distinct_quotes = list(dict.fromkeys((id_, line) for id_, line in quotes if line))
        first_quote = distinct_quotes[0] if distinct_quotes else ("", "")
        share = "" if record["share"] is None else f"{record['share']:.4f}"
        lines.append([record["context"], share, record["kind"], *first_quote])
        lines += [["", "", "", *quote] for quote in distinct_quotes[1:]]
    return drawn(["context", "share", "kind", "id", "line"], lines, right=["share"])


def records(columns: list[str], rows: Rows) -> Iterator[dict[str, Any]]:
    """Yield each row as its values by their columns' names."""
    return (dict(zip(columns, row, strict=True)) for row in rows)


def as_text(value: Any) -> str:
    """Return a value as a cell shows it: on one line, with numbers rounded and their thousands marked."""
    if isinstance(value, float):
        return f"{value:,.3f}"
    if type(value) is int:
        return f"{value:,}"
    if value is None:
        return ""
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return harmless(" ".join(text.split()))


def _width(text: str) -> int:
    """Return how many cells of a terminal the text takes. A Chinese character takes two."""
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
