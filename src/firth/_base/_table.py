"""The form that every answer takes."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any, TypeVar

Row = TypeVar("Row")


class Table(list[Row]):
    """A list of records of one dataclass, `kind`. pandas and Polars take it as it is, and a notebook draws it.

    It knows its `columns` even when it has no rows.
    """

    def __init__(self, kind: Any = None, rows: Iterable[Row] = ()) -> None:
        super().__init__(rows)
        self.columns: list[str] = [field.name for field in fields(kind)] if kind else []

    def columns_and_rows(self) -> tuple[list[str], Iterable[list[Any]]]:
        """Return the names of the columns, and each row's values in that order."""
        return self.columns, ([getattr(row, column) for column in self.columns] for row in self)

    def _repr_html_(self) -> str:
        columns, rows = self.columns_and_rows()
        head = "".join(f"<th>{column}</th>" for column in columns)
        body = "".join(f"<tr>{''.join(map(_html_cell, row))}</tr>" for row in rows)
        # The classes stop notebooks from typesetting text between dollar signs.
        return f'<table class="tex2jax_ignore mathjax_ignore"><tr>{head}</tr>{body}</table>'


def _html_cell(value: object) -> str:
    from html import escape

    if value is None:
        return "<td></td>"
    text = f"{value:.3f}" if isinstance(value, float) else str(value)
    return f"<td>{escape(text)}</td>"
