"""Checking the pairs, terms and comparisons that users type."""

from collections.abc import Iterable, Sequence
from typing import Any

from firth._base._errors import InputError
from firth._base._settings import checked_words
from firth.contexts.pairs._members import Pair, members_of, pair_of
from firth.text._typed_lists import Members

# As `mason:stone`, or `("mason", "stone")`.
Typed = str | Sequence[str]

MAX_TERMS = 30


def pairs_of(typed: Iterable[Typed]) -> list[Pair]:
    """Return one typed pair, or several, as a list."""
    return [pair_of(pair) for pair in ([typed] if isinstance(typed, str) else typed)]


def distinct_terms(typed: Sequence[str]) -> list[str]:
    """Return the terms with their spaces tidied. None may be empty or repeated."""
    terms = [" ".join(term.split()) for term in checked_words("The terms", typed) or ()]
    if "" in terms or len(set(terms)) < len(terms):
        raise InputError("No term may be empty, or be in its list twice.")
    return terms


def couples_of(entries: Iterable[Any], rule: str) -> list[tuple[Any, Any]]:
    """Return the entries, if each holds two things. If one does not, the error starts with the `rule`."""
    entries = list(entries)
    for entry in entries:
        if not isinstance(entry, tuple | list) or len(entry) != 2:
            raise InputError(f"{rule}, not {repr(entry)[:80]}.")
    return entries


def comparisons_of(typed: Iterable[tuple[Typed, Typed]]) -> list[tuple[Members, Members]]:
    """Return each comparison as two tuples, which must be of one length."""
    comparisons = []
    for first, second in couples_of(typed, 'A comparison is two pairs, as in ("mason:stone", "potter:clay")'):
        a = members_of(first, 0)
        b = members_of(second, 0)
        if len(a) != len(b) or len(a) > MAX_TERMS:
            raise InputError(f"{':'.join(a)} and {':'.join(b)} must have as many members, and at most {MAX_TERMS}.")
        comparisons.append((a, b))
    return comparisons


def labelled_pairs(examples: Iterable[tuple[Typed, str]]) -> tuple[list[Pair], list[str]]:
    """Return the examples' pairs, and their labels."""
    couples = couples_of(examples, 'An example is a pair and its label, as in ("hot:cold", "antonym")')
    for pair, label in couples:
        # A data frame has None or NaN for a blank cell, but the string "None" is a label.
        blanks = ("",) if isinstance(label, str) else ("", "None", "nan", "<NA>")
        if str(label).strip() in blanks:
            raise InputError(f"The example {pair} has no label.")
    return [pair_of(pair) for pair, _ in couples], [str(label) for _, label in couples]
