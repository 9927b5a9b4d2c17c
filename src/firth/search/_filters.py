"""Clauses about metadata. Numbers and dates compare as they do in `where`."""

import operator

import regex

from firth.corpus._concordance import glob
from firth.corpus._where import compare
from firth.search._query import Filter
from firth.text._document import Scalar
from firth.text._fold import fold

# A value, and whether it is included.
Bound = tuple[str, bool] | None

_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Thai}]|[\w--[\p{Han}\p{Hiragana}\p{Thai}]]+", regex.V1)


def in_range(column: str, low: Bound, high: Bound) -> Filter:
    ends = ((low, operator.gt, operator.ge), (high, operator.lt, operator.le))
    tests = [(closed if bound[1] else open_, bound[0]) for bound, open_, closed in ends if bound]
    return Filter(column, lambda value: all(compare(column, value, *test) for test in tests))


def matching(column: str, wanted: str, is_pattern: bool, language: str) -> Filter:
    """Text matches if it holds the words in a row. An id must match as a whole."""
    folded = fold(wanted, language)
    words, fits = " ".join(_WORD.findall(folded)), glob(folded)

    def test(value: Scalar) -> bool:
        if not is_pattern and (column == "id" or not isinstance(value, str) or not words):
            return compare(column, value, operator.eq, wanted)
        held = fold(str(value), language)
        if is_pattern:
            return bool(fits(held)) or (column != "id" and any(map(fits, _WORD.findall(held))))
        return f" {words} " in f" {' '.join(_WORD.findall(held))} "

    return Filter(column, test)
