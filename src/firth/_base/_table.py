"""The form that every answer takes."""

from collections.abc import Iterable
from dataclasses import fields
from typing import Any, TypeVar

Row = TypeVar("Row")


class Table(list[Row]):
    """A list of typed records. pandas and Polars take it as it is, and a notebook draws it."""

    def __init__(self, kind: Any = None, rows: Iterable[Row] = ()) -> None:
        super().__init__(rows)
        self.columns: list[str] = [field.name for field in fields(kind)] if kind else []

    def columns_and_rows(self) -> tuple[list[str], Iterable[list[Any]]]:
        return self.columns, ([getattr(row, column) for column in self.columns] for row in self)

    def _repr_html_(self) -> str:
        from html import escape

        def cell(value: object) -> str:
            return escape("" if value is None else f"{value:.3f}" if isinstance(value, float) else str(value))

        head = "".join(f"<th>{column}</th>" for column in self.columns)
        rows = ("".join(f"<td>{cell(getattr(row, c))}</td>" for c in self.columns) for row in self)
        body = "".join(f"<tr>{row}</tr>" for row in rows)
        # The classes stop notebooks from typesetting text between dollar signs.
        return f'<table class="tex2jax_ignore mathjax_ignore"><tr>{head}</tr>{body}</table>'
