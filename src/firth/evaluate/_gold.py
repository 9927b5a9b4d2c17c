"""Reading a gold file, and telling from its columns what it tests."""

from dataclasses import dataclass
from typing import Literal

from firth._errors import InputError
from firth._output import StrPath
from firth._report import note, plural
from firth.read._cells import Cell, cell_number, cell_text
from firth.read._table import Sheet, find_column, read_table

Kind = Literal["pairs", "analogies"]

_FIRST = ("word1", "word 1", "word_1", "w1", "a")
_SECOND = ("word2", "word 2", "word_2", "w2", "b")
_RATING = ("score", "similarity", "rating", "sim", "mean", "human (mean)", "relatedness", "simlex999")
# The names that each of a kind's columns may have.
_LAYOUTS: dict[Kind, list[tuple[str, ...]]] = {
    "analogies": [_FIRST, _SECOND, ("c", "word3"), ("d", "word4")],
    "pairs": [_FIRST, _SECOND, _RATING],
}


@dataclass(frozen=True)
class Gold:
    kind: Kind
    words: list[list[str]]
    ratings: list[float]


def read_gold(path: StrPath, language: str, encoding: str | None) -> Gold:
    expected = [name for name in (*_FIRST, *_SECOND) if len(name) > 1] + ["section"]
    sheet = read_table(path, language=language, encoding=encoding, expected=expected)
    for kind, layout in _LAYOUTS.items():
        columns = [find_column(sheet.columns, *names) for names in layout]
        if None not in columns:
            return _gold(kind, sheet, [column for column in columns if column is not None])
    if len(sheet.columns) == 3:
        if cell_number(sheet.columns[2]) is not None:
            sheet = read_table(path, header=False, language=language, encoding=encoding)
        return _gold("pairs", sheet, [0, 1, 2])
    raise InputError(
        f"Cannot tell what {sheet.name} tests from its columns ({', '.join(sheet.columns)}). "
        "Rated pairs need word1, word2 and score; analogies need a, b, c and d."
    )


def _gold(kind: Kind, sheet: Sheet, columns: list[int]) -> Gold:
    gold, incomplete = Gold(kind, [], []), 0
    for line, cells in sheet.rows:
        chosen = [cells[column] for column in columns]
        if "" in chosen:
            incomplete += 1
            continue
        if kind == "pairs":
            gold.ratings.append(_rating(chosen.pop(), f"{sheet.name}, line {line}"))
        gold.words.append(list(map(cell_text, chosen)))
    if not gold.words:
        raise InputError(f"{sheet.name} has no complete rows.")
    if incomplete:
        note(f"{sheet.name}: left out {plural(incomplete, 'row')} with an empty cell.")
    return gold


def _rating(cell: Cell, place: str) -> float:
    if (number := cell_number(cell)) is None:
        raise InputError(f"{place}: the rating {cell_text(cell)!r} is not a number.")
    return number
