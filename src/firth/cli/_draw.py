"""Tables for people to read. Columns are lined up and nothing is cut, however narrow the terminal.

Rich's tables would double the time of a look-up, and take seconds over a long concordance.
"""

from collections.abc import Collection, Iterable, Iterator, Sequence
from itertools import groupby, islice
from typing import Any

from firth._base._formats import harmless


def drawn(columns: list[str], rows: Iterable[Sequence[Any]], right: Collection[str] = ()) -> Iterator[str]:
    """Numbers, and the columns in `right`, are set to the right."""
    rows = list(rows)
    cells = [[as_text(value) for value in row] for row in [columns, *rows]]
    widths = [max(map(_width, column)) for column in zip(*cells, strict=True)]
    to_right = [name in right or any(type(row[at]) in (int, float) for row in rows) for at, name in enumerate(columns)]
    cells.insert(1, ["-" * width for width in widths])
    for row in cells:
        padding = [" " * (width - _width(cell)) for cell, width in zip(row, widths, strict=True)]
        padded = (p + cell if r else cell + p for cell, p, r in zip(row, padding, to_right, strict=True))
        yield "  ".join(padded).rstrip()


def drawn_concordance(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    return drawn(columns[:4], (row[:4] for row in rows), right=["left"])


def drawn_explanation(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Each context, with the two lines of text one above the other."""
    lines = []
    for row in rows:
        share = dict(zip(columns, row, strict=True))
        quotes = [(share[f"id_{x}"], share[f"line_{x}"]) for x in "ab" if share[f"line_{x}"]]
        first, *rest = dict.fromkeys(quotes) or [("", "")]
        amount = "" if share["share"] is None else f"{share['share']:.4f}"
        lines.append([share["context"], amount, share["kind"], *first])
        lines += [["", "", "", *quote] for quote in rest]
    return drawn(["context", "share", "kind", "id", "line"], lines, right=["share"])


def drawn_thesaurus(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """A line for each item, so that nothing need wait for the widths of columns."""
    for item, entries in groupby(rows, key=lambda row: row[0]):
        yield f"{as_text(item)}: " + ", ".join(f"{as_text(row[2])} {as_text(row[3])}" for row in entries)


def drawn_hits(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """A line for each hit, and under it the snippet with its matches between stars."""
    at, rows = columns.index("snippet"), list(rows)
    # Other columns come before the title, which may be long.
    kept = [*range(at - 1), *range(at + 2, len(columns)), *[at - 1] * any(row[at - 1] for row in rows)]
    lines = drawn([columns[n] for n in kept], ([row[n] for n in kept] for row in rows))
    yield from islice(lines, 2)
    for line, row in zip(lines, rows, strict=True):
        snippet = row[at]
        for start, end in reversed(row[at + 1]):
            snippet = f"{snippet[:start]}**{snippet[start:end]}**{snippet[end:]}"
        yield line
        yield from [f"      {as_text(snippet)}"] * bool(snippet)


def drawn_shares(columns: list[str], rows: Iterable[Sequence[Any]]) -> Iterator[str]:
    """Each hit is named once."""
    at = columns.index("term")
    hits = groupby(rows, key=lambda row: row[:at])
    return drawn(columns, ([*([None] * at if n else hit), *row[at:]] for hit, own in hits for n, row in enumerate(own)))


def as_text(value: Any) -> str:
    if isinstance(value, float):
        return f"{value:,.3f}"
    if type(value) is int:
        return f"{value:,}"
    text = "" if value is None else ", ".join(map(str, value)) if isinstance(value, list) else str(value)
    return harmless(" ".join(text.split()))


def _width(text: str) -> int:
    if text.isascii():
        return len(text)
    from rich.cells import cell_len

    return cell_len(text)
