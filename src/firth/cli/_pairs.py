"""Reading a user's table of pairs."""

from pathlib import Path
from typing import Any

import firth

_USUAL_HEADERS = {"a", "b", "x", "y", "word", "prime", "cue", "target", "first", "second", "left", "right"}


def read_pairs(
    path: Path, language: str, no_header: bool, encoding: str | None, sheet: str | None
) -> tuple[list[str], list[list[Any]]]:
    from firth.read._table import read_table

    table = read_table(path, header=not no_header, language=language, encoding=encoding, sheet=sheet)
    if len(table.columns) < 2:
        raise firth.InputError(f"{table.name} has one column. Pairs need two, parted by a comma, tab or semicolon.")
    return table.columns, [cells for _, cells in table.rows]


def is_a_pair(header: list[str], space: "firth.Space") -> bool:
    return all(name in space and name.lower() not in _USUAL_HEADERS for name in header)
