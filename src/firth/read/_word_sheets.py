"""Users' tables of labelled examples, and their logs of queries."""

from collections.abc import Sequence
from typing import TypeVar

from firth._base._errors import InputError
from firth._base._report import note
from firth.read import _roles as roles
from firth.read._roles import ColumnRole
from firth.read._sheet import (
    NO_HEADER_ADVICE,
    Sheet,
    SheetFile,
    column_texts,
    numbers_by_row,
    required_texts,
    texts_in_role,
    texts_named,
)

Example = TypeVar("Example", bound=tuple[str, ...])


def labelled_words(sheet: Sheet, label_name: str | None) -> list[tuple[str, str]]:
    """Return each row's word and label. The words are in the column named word, or else in the first."""
    words = texts_in_role(sheet, roles.EXAMPLE_WORD) or column_texts(sheet, 0)
    return with_labels(sheet, words, label_name)


def with_labels(sheet: Sheet, texts: Sequence[str | None], label_name: str | None) -> list[tuple[str, str]]:
    """Return each row's text with its label, from the named column or a usual one. A row needs both."""
    labels = required_texts(sheet, roles.EXAMPLE_LABEL, label_name, "--label-column")
    return complete_rows([(text or "", label) for text, label in zip(texts, labels, strict=True)])


def rows_by_name(sheet: Sheet, names: Sequence[str]) -> list[tuple[str, ...]]:
    """Return each row's cells in the named columns. With no header, the columns stand in this order."""
    columns = [required_texts(sheet, ColumnRole(name, f"column{number}")) for number, name in enumerate(names, 1)]
    return list(zip(*columns, strict=True))


def complete_rows(rows: list[Example]) -> list[Example]:
    """Return the rows that have no empty cell, and note how many others there were."""
    complete = [row for row in rows if all(row)]
    if len(complete) < len(rows):
        note(f"Left out {len(rows) - len(complete):,} of the {len(rows):,} rows, for an empty cell.")
    return complete


def read_log(
    file: SheetFile, *, item_name: str | None, context_name: str | None, count_name: str | None
) -> list[tuple[str, str, float]]:
    """Return each row's item, such as a query; its context, such as a session; and how often it occurred.

    A column that the user did not name is found by its role, or else is the first that is left. A note names them.
    """
    sheet = file.read()
    if len(sheet.columns) < 2:
        raise InputError(f"{sheet.name} needs two columns, parted by a comma, tab or semicolon.")
    free = _other_than(sheet.columns, context_name, count_name)
    if not free and not item_name:
        raise InputError("No column is left for the items. Name one with --item-column.")
    item_name = item_name or _header_in_role(free, roles.LOG_ITEM) or free[0]
    free = _other_than(free, item_name)
    count_name = count_name or _header_in_role(free, roles.LOG_COUNT)
    free = _other_than(free, count_name) or free or sheet.columns
    context_name = context_name or _header_in_role(free, roles.LOG_CONTEXT) or free[0]

    taken = f"{sheet.name}: took items from {item_name}, contexts from {context_name}"
    if count_name:
        taken += f", counts from {count_name}"
    note(f"{taken}. {NO_HEADER_ADVICE}" if file.header else f"{taken}.")

    counts = numbers_by_row(sheet, texts_named(sheet, count_name), "count") if count_name else {}
    entries = zip(texts_named(sheet, item_name), texts_named(sheet, context_name), strict=True)
    return [(item, context, counts.get(row, 1)) for row, (item, context) in enumerate(entries)]


def _other_than(headers: list[str], *names: str | None) -> list[str]:
    taken = {name.lower() for name in names if name}
    return [header for header in headers if header.lower() not in taken]


def _header_in_role(headers: list[str], role: ColumnRole) -> str | None:
    column = role.find(headers)
    return None if column is None else headers[column]
