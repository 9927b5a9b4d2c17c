"""Clauses about metadata. Numbers and dates compare as they do in `where`."""

import operator
from typing import NamedTuple

import regex

from firth.corpus._comparing import Comparison, compare
from firth.corpus._concordance import glob
from firth.search._query import Filter
from firth.text._document import Scalar
from firth.text._fold import fold

# One character of a script without spaces, or a run of any other letters and digits.
_WORD = regex.compile(r"[\p{Han}\p{Hiragana}\p{Thai}]|[\w--[\p{Han}\p{Hiragana}\p{Thai}]]+", regex.V1)


class RangeEnd(NamedTuple):
    """One end of a range, as it was typed."""

    typed: str
    is_included: bool


def range_filter(column: str, low: RangeEnd | None, high: RangeEnd | None) -> Filter:
    """Return a filter for the values between two ends. An end that is None is open."""
    limits: list[tuple[Comparison, str]] = []
    if low:
        limits.append((operator.ge if low.is_included else operator.gt, low.typed))
    if high:
        limits.append((operator.le if high.is_included else operator.lt, high.typed))

    def is_in_range(value: Scalar) -> bool:
        return all(compare(column, value, comparison, typed) for comparison, typed in limits)

    return Filter(column, is_in_range)


def value_filter(column: str, wanted: str, language: str, *, is_pattern: bool) -> Filter:
    """Return a filter for text that holds the wanted words in a row, or any other value that equals what is wanted.

    A pattern must fit the whole value or one of its words. An id must always match as a whole.
    """
    folded = fold(wanted, language)
    wanted_words = " ".join(_WORD.findall(folded))
    fits = glob(folded)

    def fits_pattern(value: Scalar) -> bool:
        text = fold(str(value), language)
        if fits(text):
            return True
        return column != "id" and any(map(fits, _WORD.findall(text)))

    def has_words(value: Scalar) -> bool:
        if column == "id" or not isinstance(value, str) or not wanted_words:
            return compare(column, value, operator.eq, wanted)
        words = " ".join(_WORD.findall(fold(value, language)))
        return f" {wanted_words} " in f" {words} "

    return Filter(column, fits_pattern if is_pattern else has_words)
