"""Pairs as vectors in named blocks, so that a similarity is a sum of shares."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np
from xxhash import xxh3_64_intdigest

from firth._base._arrays import Array, unit
from firth.contexts._word_vectors import WordVectors, is_filled
from firth.contexts.pairs._members import Pair
from firth.relations._background import Background, SeenPatterns
from firth.relations._spelling import spelling_rows
from firth.text._fold import fold

# Each block's share of a pair's squared length, before they are scaled to sum to 1. docs/relations.md explains them.
WEIGHTS = {
    "patterns": 1.2,
    "latent": 0.6,
    "expected": 0.4,
    "offset": 1,
    "members": 0.8,
    "overlap": 0.3,
    "association": 0.65,
}
# Beside those, for the pairs that have it.
_SPELLING_WEIGHT = 3
# A pair that meets this often has half of its patterns' weight.
_HALF_TRUSTED = 5
# The weights, within the block `association`, of the members' cosine and of how often they meet.
_ASSOCIATION_MIX = np.sqrt([0.7, 0.3], dtype=np.float32)


@dataclass(frozen=True)
class PairVectors:
    """Each block is a dense or sparse matrix with a row for each pair. A pair that is `known` has unit length."""

    blocks: Mapping[str, Any]
    known: Array

    def shares(self, first: Array, second: Array) -> dict[str, Array]:
        """Return each block's part of the product of each of `first` with its partner in `second`."""
        return {
            name: (block[first].astype(np.float64) * block[second]).sum(axis=1) for name, block in self.blocks.items()
        }

    def similarities(self, first: Array, second: Array) -> Array:
        """Return the similarity of each of `first` with its partner in `second`, or NaN if either is unknown."""
        totals = sum(self.shares(first, second).values(), np.zeros(len(first)))
        return np.where(self.known[first] & self.known[second], totals.clip(-1, 1), np.nan)

    def table(self, first: Array, second: Array) -> Array:
        """Return the similarity of each of `first` with each of `second`, or 0 if either is unknown."""
        totals = np.zeros((len(first), len(second)))
        for block in self.blocks.values():
            products = block[first].astype(np.float64) @ block[second].T
            totals += products if isinstance(products, np.ndarray) else products.toarray()
        return totals * self.known[first][:, None] * self.known[second]


def member_vectors(words: WordVectors, pairs: Sequence[Pair]) -> tuple[Array, Array, Array]:
    """Return the first members' vectors, the second members', and which pairs have both."""
    both = words.vectors([member for pair in pairs for member in pair])
    return both[::2], both[1::2], is_filled(both[::2]) & is_filled(both[1::2])


def offsets(words: WordVectors, pairs: Sequence[Pair]) -> PairVectors:
    """Return each pair as the direction from its first member's vector to its second's."""
    first, second, known = member_vectors(words, pairs)
    vectors = unit(second - first)
    return PairVectors({"offset": vectors}, known & vectors.any(axis=1))


def trust(seen: SeenPatterns) -> Array:
    """Return, as a column, the length that each pair's patterns get: √(f / (f + 5)) if it meets f times."""
    shares: Array = np.sqrt(seen.search.frequencies / (seen.search.frequencies + _HALF_TRUSTED), dtype=np.float32)
    return shares[:, None]


def joined(words: WordVectors, background: Background, pairs: Sequence[Pair], seen: SeenPatterns) -> PairVectors:
    """Return the pairs with a block for each kind of evidence.

    Evidence that a pair lacks counts as 0, so a pair that the text shows often can be nearer to others.
    """
    from scipy import sparse

    first, second, known = member_vectors(words, pairs)
    language = words.index.language
    spelling = spelling_rows(pairs, language)
    trusted = trust(seen)
    blocks = {
        "patterns": sparse.csr_array(seen.weights * trusted),
        "latent": seen.latent * trusted,
        "expected": background.expected(first, second) * known[:, None],
        "offset": unit(second - first) * known[:, None],
        "members": np.hstack([first, second]) * np.float32(0.5**0.5),
        "overlap": unit(first * second),
        "association": np.hstack([(first * second).sum(axis=1, keepdims=True).clip(0), trusted]) * _ASSOCIATION_MIX,
        "spelling": spelling,
    }
    is_spelt_alike = np.diff(spelling.indptr) > 0
    totals = sum(WEIGHTS.values()) + _SPELLING_WEIGHT * is_spelt_alike[:, None]
    for name, block in blocks.items():
        scaled = block * np.sqrt(WEIGHTS.get(name, _SPELLING_WEIGHT) / totals).astype(np.float32)
        blocks[name] = scaled if isinstance(scaled, np.ndarray) else sparse.csr_array(scaled)
    all_pairs = np.arange(len(pairs))
    # What is left of a pair's unit length lies along an axis of its own, so that it has similarity 1 with itself.
    rest = np.sqrt(np.maximum(1 - sum(PairVectors(blocks, known).shares(all_pairs, all_pairs).values()), 0))
    axes = [xxh3_64_intdigest(fold(repr(pair), language).encode()) >> 2 for pair in pairs]
    blocks["same pair"] = _on_axes(rest, np.array(axes, np.int64))
    blocks["spelling"] = _narrowed(blocks["spelling"])
    return PairVectors(blocks, known | is_spelt_alike)


def _on_axes(values: Array, axes: Array) -> Any:
    """Return a sparse matrix in which each row has one value, in the column for its axis."""
    from scipy import sparse

    distinct, columns = np.unique(axes, return_inverse=True)
    return sparse.csr_array((values, columns, np.arange(len(values) + 1)), shape=(len(values), len(distinct)))


def _narrowed(matrix: Any) -> Any:
    """Return a sparse matrix without its empty columns."""
    from scipy import sparse

    distinct, columns = np.unique(matrix.indices, return_inverse=True)
    return sparse.csr_array((matrix.data, columns, matrix.indptr), shape=(matrix.shape[0], len(distinct)))
