"""Users' tables of words, pairs or texts, which come back with their answers."""

import re
from collections.abc import Callable, Sequence
from dataclasses import astuple, dataclass
from pathlib import Path
from typing import Any

import click

import firth
from firth._api._pair_table import distinct
from firth._base._report import note, plural
from firth._base._table import Table
from firth.cli import _options as shared
from firth.contexts.pairs._members import members_of
from firth.read._cells import cell_text
from firth.read._table import find_column, read_table

reading = shared.together(
    click.option("--no-header", is_flag=True, help="The file's first row is data."), shared.encoding, shared.sheet
)
LABEL_NAMES = ("label", "relation", "class")
_MEMBER_NAMES = (
    "word1 word2 word3 word4",
    "a b c d",
    "x y",
    "first second",
    "modifier head",
    "head tail",
    "subject object",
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
        cls,
        path: Path,
        corpus: "firth.Corpus | None",
        no_header: bool,
        encoding: str | None,
        sheet: str | None,
        holds: str = "pairs",
    ) -> "Sheet":
        language, expected = (
            corpus.store.index().language if corpus else "en",
            _HEADERS if holds == "pairs" and not no_header else (),
        )
        table = read_table(
            path, header=not no_header, language=language, encoding=encoding, sheet=sheet, expected=expected
        )
        if not (rows := list(table.rows)):
            raise firth.InputError(f"{table.name} has no rows under its header. If it has none, add --no-header.")
        if holds == "phrases" and not no_header and all(map(_is_like_a_phrase, table.columns[:2])):
            note(f"{table.name}: took {table.columns[0]!r} as a header. If that row is data, add --no-header.")
        if holds == "pairs" and not no_header and (data := [c for c in table.columns if _is_pair(c) or is_pattern(c)]):
            raise firth.InputError(
                f"{table.name} starts with {data[0]!r}, which is no header. Add one, or --no-header."
            )
        return cls(table.name, table.columns, [line for line, _ in rows], [cells for _, cells in rows])

    def texts(self, column: int) -> list[str]:
        return [cell_text(row[column]) for row in self.rows]

    def named(self, name: str) -> list[str] | None:
        return None if (column := find_column(self.columns, name)) is None else self.texts(column)

    def holds_pairs(self, column: int) -> bool:
        filled = list(filter(None, self.texts(column)))
        return 2 * sum(map(_is_pair, filled)) > len(filled)

    def pairs(self, count: int) -> tuple[list[list[tuple[str, ...] | None]], int]:
        """Each row's `count` pairs, or None for a faulty one; and the first column after them.

        They are the first columns that hold pairs such as `mason:stone`, or else columns of words, two by two.
        """
        written = [column for column in range(len(self.columns)) if self.holds_pairs(column)][:count]
        if len(written) == count:
            cells: list[list[Any]] = list(map(self.texts, written))
        elif not written and len(written := self._member_columns(2 * count)) == 2 * count:
            texts = list(map(self.texts, written))
            cells = [
                list(zip(first, second, strict=True)) for first, second in zip(texts[::2], texts[1::2], strict=True)
            ]
        else:
            raise firth.InputError(
                f"{self.name} needs {plural(count, 'column')} of pairs (a:b), or {2 * count} of words."
            )
        return [list(map(_members, row)) for row in zip(*cells, strict=True)], max(written) + 1

    def _member_columns(self, size: int) -> list[int]:
        """Those with the usual names; or else, with a note, the first that hold neither ids nor labels."""
        for names in map(str.split, _MEMBER_NAMES):
            found = [find_column(self.columns, name) for name in names[:size]]
            if len(found) == size and None not in found:
                return [column for column in found if column is not None]
        chosen = [
            column
            for column, name in enumerate(self.columns)
            if find_column([name], "id", "_id", *LABEL_NAMES) is None
            and not all(map(str.isdecimal, self.texts(column)))
        ][:size]
        if len(chosen) == size and self.columns[0] != "column1":
            named = ", ".join(self.columns[column] for column in chosen)
            note(f"{self.name}: took the words from the columns headed {named}. If that row is data, add --no-header.")
        return chosen

    def whole_pairs(self) -> tuple[list[tuple[str, ...]], int]:
        rows, after = self.pairs(1)
        for line, (pair,) in zip(self.lines, rows, strict=True):
            if not pair or len(pair) != 2:
                raise firth.InputError(f"{self.name}, line {line}: needs a pair of terms.")
        return [pair for (pair,) in rows if pair], after

    def questions(self) -> tuple[list[tuple[Any, list[Any]] | None], list[str | None]]:
        """Each row's stem and distinct choices, and its right choice if the file says."""
        written = [column for column in range(len(self.columns)) if self.holds_pairs(column)]
        key, named = (
            find_column(self.columns, "answer", "correct", "key"),
            find_column(self.columns, "stem", "question"),
        )
        stem = named if named in written else next((column for column in written if column != key), None)
        offered = [column for column in written if column not in (stem, key)]
        # Beside distractors, the answer is one more choice. Beside a, b and c, it repeats one of them.
        if key in written and not any(re.fullmatch(r"(?i)\w|(choice|option)\W*\w", self.columns[c]) for c in offered):
            offered.append(key)
        if stem is None or len(offered) < 2:
            raise firth.InputError(
                f"{self.name} needs a column of stems and two or more of choices, as in mason:stone."
            )
        asked, keys = [], []
        for line, row in zip(self.lines, self.rows, strict=True):
            own, texts = _members(cell_text(row[stem])), [cell_text(row[column]) for column in offered]
            choices = {_key(text): _members(text) for text in reversed(texts) if text}
            is_sound = own and choices and all(choice and len(choice) == len(own) for choice in choices.values())
            asked.append((own, list(choices.values())[::-1]) if is_sound else None)
            typed = "" if key is None else _key(cell_text(row[key])).strip("().")
            names = {name: _key(text) for n, text in enumerate(texts) for name in (str(n + 1), chr(ord("a") + n))}
            right = choices.get(typed if key in written else names.get(typed, ""))
            if typed and is_sound and not right:
                raise firth.InputError(
                    f"{self.name}, line {line}: the answer {typed!r} is none of the choices (from 1 or a)."
                )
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
        if lacking := sum(row[-1] != "ok" and not row[-1].startswith("partial") for row in rows):
            note(f"No answer for {lacking:,} of the {len(rows):,} rows; their status says why.")
        return distinct(self.columns, added) + added, rows


def _key(text: str) -> str:
    return re.sub(r"\s*[:：]\s*", ":", text.casefold())


def _is_like_a_phrase(header: str) -> bool:
    return " " in header and not re.search(r"(?i)phrase|sentence|text|item|stimulus", header)


def is_pattern(text: str) -> bool:
    return bool(re.fullmatch(r"(?i)X .+ Y|Y .+ X", " ".join(text.split())))


def _is_pair(text: str) -> bool:
    return _members(text) is not None and "://" not in text and any(map(str.isalpha, text))


def _members(typed: object) -> tuple[str, ...] | None:
    try:
        return members_of(typed, 0)
    except firth.InputError:
        return None
