"""The ways to measure how alike two pairs' relations are."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._settings import Settings
from firth.contexts.pairs._members import Pair
from firth.contexts.pairs._search import PairSearch, reverse
from firth.relations._evidence import PairEvidence
from firth.relations._vectors import PairVectors, joined, offsets

# Which kind of evidence each block of a pair's vector is. Any other block is of the kind `vectors`.
_KINDS = {"patterns": "patterns", "latent": "patterns", "spelling": "spelling", "association": "", "same pair": ""}


@dataclass(frozen=True)
class PatternShare:
    """One part of the similarity of two pairs.

    `kind` is `pattern` for one that both pairs have, with a line for each, or else names a part of the method.
    """

    context: str
    share: float | None
    kind: str
    line_a: str = ""
    line_b: str = ""
    id_a: str = ""
    id_b: str = ""


class PairScorer(ABC):
    """Compares the pairs that it was made for, by their numbers."""

    @abstractmethod
    def similarities(self, first: Array, second: Array) -> Array:
        """Return the similarity of each of `first` with its partner in `second`, or NaN if there is no evidence."""

    def table(self, first: Array, second: Array) -> Array:
        """Return the similarity of each of `first` with each of `second`, or 0 if there is no evidence."""
        scores = self.similarities(first.repeat(len(second)), np.tile(second, len(first)))
        return np.nan_to_num(scores).reshape(len(first), len(second))

    @abstractmethod
    def evidence(self, first: Array, second: Array) -> list[str]:
        """Return, for each comparison, the kinds of evidence that its score rests on, between commas."""

    @abstractmethod
    def why_unknown(self, pair: int) -> str:
        """Return why a pair has no similarities, or an empty string if it has."""

    @abstractmethod
    def explain(self, first: int, second: int, k: int) -> list[PatternShare]:
        """Return the shares of the similarity of two known pairs, with up to `k` patterns."""


@dataclass(frozen=True)
class RelationMethod(Settings, ABC):
    """The settings of a way to compare pairs. A subclass with a `_spec` can be chosen by `--method`."""

    @abstractmethod
    def scorer(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> PairScorer:
        """Return what compares these pairs, which are numbered by their places here."""


@dataclass(frozen=True)
class Joined(RelationMethod):
    """Patterns, the word space and spelling together."""

    _spec = "joined"

    def scorer(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> PairScorer:
        seen = evidence.background.seen(pairs)
        return _ByVectors(evidence, pairs, joined(evidence.words, evidence.background, pairs, seen), seen.search)


@dataclass(frozen=True)
class Offset(RelationMethod):
    """The cosine between the differences of the members' vectors."""

    _spec = "offset"

    def scorer(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> PairScorer:
        return _ByVectors(evidence, pairs, offsets(evidence.words, pairs), None)


class _ByVectors(PairScorer):
    """Compares pairs by the product of their vectors. With a `search`, it can quote their patterns."""

    def __init__(
        self, evidence: PairEvidence, pairs: Sequence[Pair], vectors: PairVectors, search: PairSearch | None
    ) -> None:
        self._evidence = evidence
        self._pairs = pairs
        self._vectors = vectors
        self._search = search

    def similarities(self, first: Array, second: Array) -> Array:
        return self._vectors.similarities(first, second)

    def table(self, first: Array, second: Array) -> Array:
        return self._vectors.table(first, second)

    def evidence(self, first: Array, second: Array) -> list[str]:
        shares = self._vectors.shares(first, second)
        descriptions = []
        for comparison in range(len(first)):
            kinds = [_KINDS.get(block, "vectors") for block in shares if shares[block][comparison]]
            descriptions.append(", ".join(dict.fromkeys(filter(None, kinds))))
        return descriptions

    def why_unknown(self, pair: int) -> str:
        if self._vectors.known[pair]:
            return ""
        return self._evidence.why_unknown(self._pairs[pair]) or f"{':'.join(self._pairs[pair])}: equal vectors"

    def explain(self, first: int, second: int, k: int) -> list[PatternShare]:
        by_block = self._vectors.shares(np.array([first]), np.array([second]))
        shares = {block: float(share) for block, (share,) in by_block.items()}
        rows = []
        if self._search:
            background = self._evidence.background
            weights = self._vectors.blocks["patterns"]
            rows = shared_patterns(self._search, background.codes, background.labels, weights, (first, second), k)
            rest = shares.pop("patterns") - sum(row.share or 0 for row in rows)
            shares["remainder"] = rest if abs(rest) > 1e-7 else 0.0
        return rows + [PatternShare("", share, name) for name, share in shares.items() if share or name == "offset"]


def shared_patterns(
    search: PairSearch, codes: Array, labels: Sequence[str], weights: Any, pairs: tuple[int, int], k: int
) -> list[PatternShare]:
    """Return the `k` patterns with the highest products of two rows of `weights`, with a line for each pair.

    `weights` has a column for each of the `codes` as `X … Y`, and then one for each as `Y … X`.
    """
    first, second = pairs
    products = (weights[[first]].astype(np.float64) * weights[[second]]).toarray()[0]
    rows = []
    for column in np.argsort(-products, kind="stable")[: min(k, np.count_nonzero(products))].tolist():
        is_reversed, pattern = divmod(column, len(codes))
        a = search.quote(first, int(codes[pattern]), is_reversed=bool(is_reversed))
        b = search.quote(second, int(codes[pattern]), is_reversed=bool(is_reversed))
        assert a
        assert b
        label = reverse(labels[pattern]) if is_reversed else labels[pattern]
        rows.append(PatternShare(label, float(products[column]), "pattern", a.text, b.text, a.id, b.id))
    return rows
