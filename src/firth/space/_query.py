"""Queries for neighbours: `violin cello`, `violin OR piano`, `suit NOT lawsuit` (Widdows' quantum logic)."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass
from enum import Enum

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError

MAX_ITEMS = 1000
_PIECE = re.compile(r'"(?P<straight>[^"]+)"|“(?P<curly>[^”]+)”|(?P<bare>\S+)')
# A direction with a smaller singular value is rounding error.
_NOISE = 1e-6


class _Operator(Enum):
    """What ends one group of items and starts the next. AND is not one, since items are added anyway."""

    NOT = "NOT"
    OR = "OR"


@dataclass(frozen=True)
class Query:
    """The items of each alternative are added together. The `negated` are projected out of all of them."""

    alternatives: list[list[str]]
    negated: list[str]

    @classmethod
    def parse(cls, query: str | Sequence[str], is_item: Callable[[str], bool]) -> "Query":
        """Read a query, or a list of its parts. All that follows the first NOT is negated.

        `is_item` says whether the space has an item, so that several words can be read as one.
        """
        groups: list[list[str]] = [[]]
        first_negated = None
        for token in _tokens(query, is_item):
            if isinstance(token, str):
                groups[-1].append(token)
                continue
            if token is _Operator.NOT and first_negated is None:
                first_negated = len(groups)
            groups.append([])
        if not all(groups):
            raise InputError("NOT and OR need a word on each side, as in: suit NOT lawsuit")
        if first_negated is None:
            return cls(groups, [])
        return cls(groups[:first_negated], [item for group in groups[first_negated:] for item in group])

    @property
    def items(self) -> list[str]:
        """Every item that the query names."""
        return [item for group in [*self.alternatives, self.negated] for item in group]

    def directions(self, unit: Callable[[str], Array]) -> Array:
        """Return the query as rows: one unit vector or, for alternatives, an orthonormal basis of their subspace.

        `unit` gives an item's unit vector.
        """
        vectors = np.array([sum(map(unit, group)) for group in self.alternatives])
        if self.negated:
            unwanted = _orthonormal_basis(np.array([unit(item) for item in self.negated]))
            vectors -= vectors @ unwanted.T @ unwanted
        basis = _orthonormal_basis(vectors)
        if not len(basis):
            raise InputError("Nothing is left of this query once the words after NOT are taken out.")
        if len(basis) == 1:  # A basis may point either way, and a single direction must point as the query does.
            return basis if vectors.sum(axis=0) @ basis[0] >= 0 else -basis
        return basis


def _tokens(query: str | Sequence[str], is_item: Callable[[str], bool]) -> list[str | _Operator]:
    """Return the items and operators of a query. A word on its own is an item, even if it is NOT."""
    parts = [query] if isinstance(query, str) else list(query)
    if not all(isinstance(part, str) for part in parts):
        raise InputError("A query is a string, or a list of strings.")
    pieces = [piece for part in parts for piece in _PIECE.finditer(part)]
    if not pieces or len(pieces) > MAX_ITEMS:
        raise InputError(f"A query needs from 1 to {MAX_ITEMS:,} words.")
    if len(pieces) == 1:
        return [_unquoted(pieces[0])]
    return [token for part in parts for token in _tokens_of_part(part, is_item)]


def _tokens_of_part(text: str, is_item: Callable[[str], bool]) -> list[str | _Operator]:
    """Unquoted words between operators are one item if the space has such a term, as `ice hockey`."""
    tokens: list[str | _Operator] = []
    words: list[str] = []

    def end_run_of_words() -> None:
        phrase = " ".join(words)
        if len(words) > 1 and is_item(phrase):
            tokens.append(phrase)
        else:
            tokens.extend(words)
        words.clear()

    for piece in _PIECE.finditer(text):
        word = piece["bare"]
        if word is None:
            end_run_of_words()
            tokens.append(_unquoted(piece))
        elif word in ("NOT", "OR"):
            end_run_of_words()
            tokens.append(_Operator(word))
        elif word == "AND":
            end_run_of_words()
        else:
            words.append(word)
    end_run_of_words()
    return tokens


def _unquoted(piece: re.Match[str]) -> str:
    return piece["straight"] or piece["curly"] or piece["bare"]


def _orthonormal_basis(vectors: Array) -> Array:
    """Return unit rows, at right angles to one another, that span what these rows span."""
    _, singular_values, axes = np.linalg.svd(vectors, full_matrices=False)
    basis: Array = axes[singular_values > _NOISE]
    return basis
