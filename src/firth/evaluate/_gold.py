"""Gold items, which are test items with their right answers, and making them from the cells of a table."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, field
from typing import Literal, NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, plural
from firth.read._cells import Cell, Row, cell_text, is_missing
from firth.read._choices import choice_marks
from firth.read._column_type import number_reader

Kind = Literal["pairs", "choices", "analogies", "categories", "priming", "thesaurus"]

# Clustering compares each word with each.
MAX_CLUSTERED = 6000
# As in MEN's lemma form: `sun-n`.
_TAGGED = re.compile(r".+-[nvjar]")


@dataclass(frozen=True)
class Gold:
    """A set of test items. Each item's `words` are, by kind:

    - pairs: the two words;
    - choices: the stem, the right answer, then the wrong ones;
    - analogies: a, b, c and d;
    - categories: the word, whose class is in `classes`;
    - priming: the target, its prime, then any unrelated prime;
    - thesaurus: the headword, then its synonyms.

    `numbers` are columns of ratings or effects by name, with a value for each item, and NaN where there is none.
    """

    kind: Kind
    words: list[list[str]]
    numbers: dict[str, Array] = field(default_factory=dict)
    classes: list[str] = field(default_factory=list)


class NamedGold(NamedTuple):
    """A set, with the name that it has in tables of results."""

    name: str
    gold: Gold


@dataclass(frozen=True)
class GoldLayout:
    """The positions of the columns that hold a kind of item.

    - `words`: columns that every row must fill.
    - `alternatives`: columns of choices or synonyms, of which a row must fill at least one.
    - `numbers`: columns of ratings or effects, by name.
    - `key`: the column of a class, or of the letter, number or word that picks the right one of the alternatives.
    """

    kind: Kind
    words: Sequence[int]
    alternatives: Sequence[int] = ()
    numbers: dict[str, int] = field(default_factory=dict)
    key: int | None = None

    @property
    def required(self) -> Sequence[int]:
        """The columns that every row must fill."""
        return self.words if self.key is None else [*self.words, self.key]

    @property
    def columns(self) -> set[int]:
        """All the columns that are read."""
        return {*self.required, *self.alternatives, *self.numbers.values()}


def gold_of(layout: GoldLayout, rows: list[Row], file_name: str) -> Gold:
    """Return the items in these rows. Those with an empty cell are left out, with a note."""
    complete = [(line, cells) for line, cells in rows if _is_complete(layout, cells)]
    if not complete:
        raise InputError(f"{file_name} has no complete rows.")
    if len(complete) < len(rows):
        note(f"{file_name}: left out {plural(len(rows) - len(complete), 'row')} with an empty cell.")

    items = _untagged([_item_words(layout, cells, f"{file_name}, line {line}") for line, cells in complete])
    if layout.kind == "thesaurus":
        return Gold("thesaurus", _pooled_by_headword(items))
    if layout.kind == "categories":
        if len(items) > MAX_CLUSTERED:
            raise InputError(
                f"{file_name} has {len(items):,} words to cluster, and the limit is {MAX_CLUSTERED:,}. Take a sample."
            )
        assert layout.key is not None
        return Gold("categories", items, classes=[cell_text(cells[layout.key]).casefold() for _, cells in complete])
    if layout.kind == "choices" and all(":" in word for words in items for word in words):
        raise InputError(f"{file_name} asks about pairs of words, such as {items[0][0]}. Choices must be single items.")
    numbers = {name: _column_numbers(complete, column, file_name) for name, column in layout.numbers.items()}
    return Gold(layout.kind, items, numbers)


def keyed_choice(key: Cell, choices: Sequence[Cell]) -> int | None:
    """Return the position of the choice that a key names by its word, its letter or its number from 1, or None."""
    typed = cell_text(key).casefold()
    words = [cell_text(choice).casefold() for choice in choices]
    if typed and typed in words:
        return words.index(typed)
    mark = typed.strip("().")
    return next((position for position, word in enumerate(words) if word and mark in choice_marks(position)), None)


def _is_complete(layout: GoldLayout, cells: list[Cell]) -> bool:
    if layout.kind == "pairs" and all(is_missing(cells[column]) for column in layout.numbers.values()):
        return False
    if layout.alternatives and all(cells[column] == "" for column in layout.alternatives):
        return False
    return all(cells[column] != "" for column in layout.required)


def _item_words(layout: GoldLayout, cells: list[Cell], place: str) -> list[str]:
    """Return a row's words in the order that `Gold` has them. `place` names the row in errors."""
    alternatives = [cells[column] for column in layout.alternatives]
    if layout.kind == "choices" and layout.key is not None:
        right = keyed_choice(cells[layout.key], alternatives)
        if right is None:
            raise InputError(
                f"{place}: the answer {cell_text(cells[layout.key])!r} is none of the choices. "
                "Give its word, its letter or its number from 1."
            )
        alternatives.insert(0, alternatives.pop(right))
    word_cells = [cells[column] for column in layout.words] + alternatives
    words = [" ".join(cell_text(cell).split()) for cell in word_cells if cell != ""]
    if layout.kind == "choices":
        _, answer, *wrong_choices = words
        if not wrong_choices or answer in wrong_choices:
            raise InputError(f"{place}: a question needs wrong choices, all different from its answer {answer!r}.")
    return words


def _untagged(items: list[list[str]]) -> list[list[str]]:
    """Drop the parts of speech, if every word has one."""
    if not all(_TAGGED.fullmatch(word) for words in items for word in words):
        return items
    return [[word.rpartition("-")[0] for word in words] for words in items]


def _pooled_by_headword(items: list[list[str]]) -> list[list[str]]:
    """Pool a headword's rows, such as one for each sense. A cell may list several synonyms."""
    entries: dict[str, list[str]] = {}
    for headword, *cells in items:
        synonyms = re.split(r"\s*[,;|]\s*", ",".join(cells))
        entries.setdefault(headword, [headword]).extend(filter(None, synonyms))
    return list(entries.values())


def _column_numbers(rows: list[Row], column: int, file_name: str) -> Array:
    read_number = number_reader(cells[column] for _, cells in rows)
    numbers = np.full(len(rows), np.nan)
    for position, (line, cells) in enumerate(rows):
        cell = cells[column]
        if is_missing(cell):
            continue
        number = read_number(cell)
        if number is None:
            raise InputError(f"{file_name}, line {line}: {cell_text(cell)!r} is not a plain number, such as 7.25.")
        numbers[position] = number
    return numbers
