"""Gold items, and making them from the cells of a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, plural
from firth.read._cells import Cell, ColumnType, cell_number, cell_text, is_missing
from firth.read._table import Row
from firth.read._values import number_with_mark

Kind = Literal["pairs", "choices", "analogies", "categories", "priming", "thesaurus"]

# Clustering compares each word with each.
MAX_CLUSTERED = 6000
# As in MEN's lemma form: `sun-n`.
_TAGGED = re.compile(r".+-[nvjar]")


@dataclass(frozen=True)
class Gold:
    """Each item's `words` are, by kind:

    - pairs: the two words; analogies: a, b, c and d; categories: the word, whose class is in `classes`;
    - choices: the stem, the right answer, then the wrong ones; thesaurus: the headword, then its synonyms;
    - priming: the target, its prime, then any unrelated prime.

    `numbers` are columns of ratings or effects by name, with NaN where there is none.
    """

    kind: Kind
    words: list[list[str]]
    numbers: dict[str, Array] = field(default_factory=dict)
    classes: list[str] = field(default_factory=list)


@dataclass(frozen=True)
class GoldLayout:
    """Where a kind's columns are. A row needs all of `words`, and any of `more` if there are such columns.

    `key` is the column of a class, or of the letter, number or word that picks the right one of `more`.
    """

    kind: Kind
    words: Sequence[int]
    more: Sequence[int] = ()
    numbers: dict[str, int] = field(default_factory=dict)
    key: int | None = None

    @property
    def needed(self) -> list[int]:
        return [*self.words, *([] if self.key is None else [self.key])]

    @property
    def columns(self) -> set[int]:
        return {*self.needed, *self.more, *self.numbers.values()}


def gold_of(layout: GoldLayout, rows: list[Row], name: str) -> Gold:
    complete = [row for row in rows if _is_complete(layout, row[1])]
    if not complete:
        raise InputError(f"{name} has no complete rows.")
    if len(complete) < len(rows):
        note(f"{name}: left out {plural(len(rows) - len(complete), 'row')} with an empty cell.")
    words = _untagged([_words(layout, cells, f"{name}, line {line}") for line, cells in complete])
    if layout.kind == "thesaurus":
        return Gold("thesaurus", _entries(words))
    if layout.kind == "categories" and len(words) > MAX_CLUSTERED:
        raise InputError(
            f"{name} has {len(words):,} words to cluster, and the limit is {MAX_CLUSTERED:,}. Take a sample."
        )
    if layout.kind == "choices" and all(":" in word for item in words for word in item):
        raise InputError(f"{name} asks about pairs of words, such as {words[0][0]}. Choices must be single items.")
    numbers = {label: _numbers(complete, column, name) for label, column in layout.numbers.items()}
    classes = [cell_text(cells[layout.needed[-1]]).casefold() for _, cells in complete if layout.kind == "categories"]
    return Gold(layout.kind, words, numbers, classes)


def picked(key: Cell, choices: Sequence[Cell]) -> int | None:
    """The position of the choice that a key names: by its word, its letter or its number from 1."""
    text, words = cell_text(key).casefold(), [cell_text(choice).casefold() for choice in choices]
    if text and text in words:
        return words.index(text)
    mark = text.strip("().")
    return next((at for at, word in enumerate(words) if word and mark in (chr(ord("a") + at), str(at + 1))), None)


def _is_complete(layout: GoldLayout, cells: list[Cell]) -> bool:
    if layout.kind == "pairs" and all(is_missing(cells[column]) for column in layout.numbers.values()):
        return False
    has_more = not layout.more or any(cells[column] != "" for column in layout.more)
    return has_more and all(cells[column] != "" for column in layout.needed)


def _words(layout: GoldLayout, cells: list[Cell], place: str) -> list[str]:
    more = [cells[column] for column in layout.more]
    if layout.kind == "choices" and layout.key is not None:
        if (right := picked(cells[layout.key], more)) is None:
            raise InputError(
                f"{place}: the answer {cell_text(cells[layout.key])!r} is none of the choices. "
                "Give its word, its letter or its number from 1."
            )
        more.insert(0, more.pop(right))
    chosen = [*(cells[column] for column in layout.words), *more]
    words = [" ".join(cell_text(cell).split()) for cell in chosen if cell != ""]
    if layout.kind == "choices" and (len(words) < 3 or words[1] in words[2:]):
        raise InputError(f"{place}: a question needs wrong choices, all different from its answer {words[1]!r}.")
    return words


def _untagged(words: list[list[str]]) -> list[list[str]]:
    is_tagged = all(_TAGGED.fullmatch(word) for item in words for word in item)
    return [[word[:-2] for word in item] for item in words] if is_tagged else words


def _entries(rows: list[list[str]]) -> list[list[str]]:
    """A headword's rows, such as one for each sense, are pooled. A cell may list several synonyms."""
    entries: dict[str, list[str]] = {}
    for head, *cells in rows:
        entries.setdefault(head, [head]).extend(filter(None, re.split(r"\s*[,;|]\s*", ",".join(cells))))
    return list(entries.values())


def _numbers(rows: list[Row], column: int, name: str) -> Array:
    """Other cells show whether the comma in `3,125` is a decimal one."""
    reading, numbers = ColumnType(""), np.full(len(rows), np.nan)
    for line, cells in rows:
        reading.observe(cells[column], line)
    mark = {"point": ".", "comma": ","}.get(reading.decimal_mark or "")
    for at, (line, cells) in enumerate(rows):
        if is_missing(cell := cells[column]):
            continue
        number = number_with_mark(cell, mark) if mark and isinstance(cell, str) else cell_number(cell)
        if number is None:
            raise InputError(f"{name}, line {line}: {cell_text(cell)!r} is not a plain number, such as 7.25.")
        numbers[at] = number
    return numbers
