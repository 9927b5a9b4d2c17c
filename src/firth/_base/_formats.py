"""A table as lines of JSON, CSV or TSV, in which text always stays text."""

import io
import re
from collections.abc import Iterable, Iterator, Sequence
from itertools import chain
from typing import Any

Rows = Iterable[Sequence[Any]]

# Control characters other than tab and line feed, and the marks that reorder the text after them.
CONTROLS = "[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069\ud800-\udfff]"
_SIGNED_NUMBER = r"[-+](\d+([.,]\d*)?|\.\d+)([eE][-+]?\d+)?"


def harmless(text: str) -> str:
    """Return the text with � for each character that could command a terminal."""
    return text if text.isprintable() else re.sub(CONTROLS, "\ufffd", text)


def formatted(columns: list[str], rows: Rows, format_: str) -> Iterator[str]:
    """Yield a table in pieces, as `json`, `csv` or `tsv`."""
    if format_ == "json":
        return _json(columns, rows)
    return map(harmless, _delimited(columns, rows, "\t" if format_ == "tsv" else ","))


def _json(columns: list[str], rows: Rows) -> Iterator[str]:
    import json

    encode = json.JSONEncoder(ensure_ascii=False, default=lambda moment: moment.isoformat()).encode
    opening = "["
    for row in rows:
        text = encode(dict(zip(columns, row, strict=True)))
        yield opening + re.sub(CONTROLS, lambda match: f"\\u{ord(match[0]):04x}", text)
        opening = ",\n "
    yield "[]\n" if opening == "[" else "]\n"


def _delimited(columns: list[str], rows: Rows, delimiter: str) -> Iterator[str]:
    import csv

    buffer = io.StringIO()
    writer = csv.writer(buffer, delimiter=delimiter, lineterminator="\n")
    for row in chain([columns], rows):
        writer.writerow(map(_inert, row))
        yield buffer.getvalue()
        buffer.seek(0)
        buffer.truncate()


def _inert(value: Any) -> Any:
    """Return a cell that a spreadsheet will not run: text that starts like a formula gets an apostrophe first."""
    if isinstance(value, list):
        value = ", ".join(map(str, value))
    if isinstance(value, str) and value.lstrip()[:1] in ("=", "+", "-", "@"):
        return value if re.fullmatch(_SIGNED_NUMBER, value) else "'" + value
    return value
