"""Users' tables of pairs, which come back with their answers."""

from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import click

import firth
from firth._report import note
from firth._table import Table
from firth.cli import _options as shared
from firth.cli._pairs import distinct
from firth.contexts.pairs._members import members_of
from firth.read._cells import cell_text
from firth.read._table import find_column, read_table

reading = shared.together(
    click.option("--no-header", is_flag=True, help="The file's first row is data."), shared.encoding, shared.sheet
)
_HEADERS = ("word1", "word2", "pair", "pair1", "stem", "a", "x", "relation", "label")


@dataclass(frozen=True)
class Sheet:
    name: str
    columns: list[str]
    lines: list[int]
    rows: list[list[Any]]

    @classmethod
    def read(
        cls, path: Path, corpus: "firth.Corpus", no_header: bool, encoding: str | None, sheet: str | None
    ) -> "Sheet":
        language, expected = corpus._index().language, () if no_header else _HEADERS
        table = read_table(
            path, header=not no_header, language=language, encoding=encoding, sheet=sheet, expected=expected
        )
        if not (rows := list(table.rows)):
            raise firth.InputError(f"{table.name} has no rows under its header. If it has none, add --no-header.")
        if not no_header and _is_pair(table.columns[0]):
            raise firth.InputError(
                f"{table.name} starts with the pair {table.columns[0]}. Add a header, or --no-header."
            )
        return cls(table.name, table.columns, [line for line, _ in rows], [cells for _, cells in rows])

    def texts(self, column: int) -> list[str]:
        return [cell_text(row[column]) for row in self.rows]

    def holds_pairs(self, column: int) -> bool:
        filled = list(filter(None, self.texts(column)))
        return 2 * sum(map(_is_pair, filled)) > len(filled)

    def pairs(self, count: int) -> tuple[list[list[tuple[str, ...] | None]], int]:
        """Each row's `count` pairs, or None for a faulty one; and the first column after them.

        They are the first columns that hold pairs such as `mason:stone`, or else the first columns, two by two.
        """
        written = [column for column in range(len(self.columns)) if self.holds_pairs(column)][:count]
        if len(written) == count:
            cells: list[list[Any]] = list(map(self.texts, written))
        elif not written and len(self.columns) >= 2 * count:
            start = find_column(self.columns[: len(self.columns) - 2 * count + 1], "word1") or 0
            written = list(range(start, start + 2 * count))
            cells = [list(zip(self.texts(at), self.texts(at + 1), strict=True)) for at in written[::2]]
        else:
            raise firth.InputError(f"{self.name} needs {count} column(s) such as mason:stone, or {2 * count} of words.")
        return [list(map(_members, row)) for row in zip(*cells, strict=True)], written[-1] + 1

    def whole_pairs(self) -> tuple[list[tuple[str, ...]], int]:
        rows, after = self.pairs(1)
        for line, (pair,) in zip(self.lines, rows, strict=True):
            if not pair or len(pair) != 2:
                raise firth.InputError(f"{self.name}, line {line}: needs a pair of terms.")
        return [pair for (pair,) in rows if pair], after

    def questions(self) -> tuple[list[tuple[Any, list[Any]] | None], list[str | None]]:
        """Each row's stem and distinct choices, and its right choice if the file says."""
        written = [column for column in range(len(self.columns)) if self.holds_pairs(column)]
        if len(written) < 3:
            raise firth.InputError(
                f"{self.name} needs a column of stems and two or more of choices, as in mason:stone."
            )
        key, asked, keys = find_column(self.columns, "answer", "correct", "key"), [], []
        for line, row in zip(self.lines, self.rows, strict=True):
            stem, *cells = (_members(cell_text(row[column])) for column in written)
            choices = list(dict.fromkeys(cell for cell in cells if cell and stem and len(cell) == len(stem)))
            is_sound = stem and choices and len(list(filter(None, cells))) == sum(row[c] != "" for c in written[1:])
            asked.append((stem, choices) if is_sound else None)
            typed = "" if key is None else cell_text(row[key]).lower().strip("().")
            names = {name: cell for n, cell in enumerate(cells) for name in (str(n + 1), chr(ord("a") + n))}
            right = _members(cell_text(row[key])) if key in written else names.get(typed)
            if typed and not right:
                raise firth.InputError(f"{self.name}, line {line}: the answer {typed!r} is none of the choices.")
            keys.append(":".join(right) if right else None)
        return asked, keys

    def answered(
        self, asked: Sequence[Any], answer: Callable[[list[Any]], Table[Any]], skip: int
    ) -> tuple[list[str], list[list[Any]]]:
        """Every row, and then its answer less the first `skip` fields. Where `asked` has None, the row is faulty."""
        table = answer([question for question in asked if question is not None])
        added, answers = table.columns[skip:], (astuple(row)[skip:] for row in table)
        blank = [None] * (len(added) - 1) + ["empty or faulty cell"]
        rows = [[*row, *(blank if q is None else next(answers))] for row, q in zip(self.rows, asked, strict=True)]
        if lacking := sum(row[-1] != "ok" for row in rows):
            note(f"No answer for {lacking:,} of the {len(rows):,} rows; their status says why.")
        return distinct(self.columns, added) + added, rows


def _is_pair(text: str) -> bool:
    return _members(text) is not None and "://" not in text and any(map(str.isalpha, text))


def _members(typed: object) -> tuple[str, ...] | None:
    try:
        return members_of(typed, 0)
    except firth.InputError:
        return None
