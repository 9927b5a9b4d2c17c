"""Users' tables and lists of phrases."""

import re

import firth
from firth._base._report import note, some
from firth.cli._sheet import Sheet
from firth.read._cells import cell_number
from firth.read._table import find_column

_NOT_PHRASES = ("id", "_id", "pair_id", "participant")


def phrase_columns(sheet: Sheet, columns: str | None, count: int) -> list[tuple[str, ...] | None]:
    """Each row's `count` phrases, or None if one is empty or too long."""
    chosen = [_named(sheet, side) for side in columns.split(",")] if columns else _first(sheet, count)
    if len(chosen) != count:
        wanted = "one column" if count == 1 else "two columns, parted by a comma, tab or semicolon"
        raise firth.InputError(f"{'--columns must name' if columns else f'{sheet.name} needs'} {wanted}.")
    sides = [map(" ".join, zip(*map(sheet.texts, side), strict=True)) for side in chosen]
    return [row if all(map(_is_phrase, row)) else None for row in zip(*sides, strict=True)]


def _named(sheet: Sheet, side: str) -> list[int]:
    names = [side] if find_column(sheet.columns, side) is not None else side.split("+")
    if lacking := [name for name in names if find_column(sheet.columns, name) is None]:
        raise firth.InputError(f"{sheet.name} has no column {lacking[0].strip()!r}, only {some(sheet.columns, 12)}.")
    return [column for name in names if (column := find_column(sheet.columns, name)) is not None]


def _first(sheet: Sheet, count: int) -> list[list[int]]:
    """Past any that hold ids or numbers."""
    usable = [
        column
        for column, name in enumerate(sheet.columns)
        if find_column([name], *_NOT_PHRASES) is None
        and any(text and cell_number(text) is None for text in sheet.texts(column))
    ]
    named = [column for column in usable if re.search(r"(?i)phrase|sentence", sheet.columns[column])]
    if len(named) == count:
        return [[column] for column in named]
    chosen = usable[:count]
    has_single_words = len(usable) > count and not any(" " in text for c in chosen for text in sheet.texts(c))
    if len(chosen) == count and (chosen != list(range(count)) or has_single_words):
        taken = " and ".join(sheet.columns[column] for column in chosen)
        note(
            f"{sheet.name}: took the phrases from {taken}. For others, give --columns, as in a+b{',c+d' * (count - 1)}"
        )
    return [[column] for column in chosen]


def _is_phrase(text: str) -> bool:
    from firth.phrases.syntax._tree import checked_phrase

    try:
        return bool(checked_phrase(text))
    except firth.InputError:
        return False
