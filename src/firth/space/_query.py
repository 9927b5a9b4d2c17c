"""Queries for neighbours: `violin cello`, `violin OR piano`, `suit NOT lawsuit` (Widdows' quantum logic)."""

import re
from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError

MAX_ITEMS = 1000
_PIECE = re.compile(r'"([^"]+)"|“([^”]+)”|(\S+)')


@dataclass(frozen=True)
class Query:
    """The items of each alternative are added together. The `negated` are projected out of all of them."""

    alternatives: list[list[str]]
    negated: list[str]

    @classmethod
    def parse(cls, query: str | Sequence[str], is_item: Callable[[str], bool]) -> "Query":
        parts = [query] if isinstance(query, str) else list(query)
        if not all(isinstance(part, str) for part in parts):
            raise InputError("A query is a string, or a list of strings.")
        pieces = [piece for part in parts for piece in _PIECE.finditer(part)]
        if not pieces or len(pieces) > MAX_ITEMS:
            raise InputError(f"A query needs from 1 to {MAX_ITEMS:,} words.")
        groups: list[list[str]] = [[]]
        negated_from = None
        for part in parts:
            for piece in _pieces(part, is_item) if len(pieces) > 1 else [_unquoted(pieces[0])]:
                if not isinstance(piece, _Operator):
                    groups[-1].append(piece)
                    continue
                if piece.name == "NOT" and negated_from is None:
                    negated_from = len(groups)
                groups.append([])
        if not all(groups):
            raise InputError("NOT and OR need a word on each side, as in: suit NOT lawsuit")
        cut = negated_from or len(groups)
        return cls(groups[:cut], [item for group in groups[cut:] for item in group])

    @property
    def items(self) -> list[str]:
        return [item for group in [*self.alternatives, self.negated] for item in group]

    def directions(self, unit: Callable[[str], Array]) -> Array:
        """One unit vector or, for alternatives, an orthonormal basis of their subspace."""
        vectors = np.array([sum(map(unit, group)) for group in self.alternatives])
        if self.negated:
            unwanted = _basis(np.array([unit(item) for item in self.negated]))
            vectors -= vectors @ unwanted.T @ unwanted
        basis = _basis(vectors)
        if not len(basis):
            raise InputError("Nothing is left of this query once the words after NOT are taken out.")
        if len(basis) == 1:
            return basis if vectors.sum(axis=0) @ basis[0] >= 0 else -basis
        return basis


@dataclass(frozen=True)
class _Operator:
    name: str


def _unquoted(piece: re.Match[str]) -> str:
    return piece[1] or piece[2] or piece[3]


def _pieces(text: str, is_item: Callable[[str], bool]) -> list[str | _Operator]:
    """Unquoted words between operators are one item if the space has such a term, as `ice hockey`."""
    pieces: list[str | _Operator] = []
    words: list[str] = []

    def end_run() -> None:
        pieces.extend([" ".join(words)] if len(words) > 1 and is_item(" ".join(words)) else words)
        words.clear()

    for piece in _PIECE.finditer(text):
        if piece[3] and piece[3] not in ("NOT", "OR", "AND"):
            words.append(piece[3])
            continue
        end_run()
        if piece[3] != "AND":
            pieces.append(_Operator(piece[3]) if piece[3] else _unquoted(piece))
    end_run()
    return pieces


def _basis(vectors: Array) -> Array:
    _, values, axes = np.linalg.svd(vectors, full_matrices=False)
    basis: Array = axes[values > 1e-6]
    return basis
