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

# Which kind of evidence each block of a pair's vector is.
_KINDS = {"patterns": "patterns", "latent": "patterns", "spelling": "spelling", "association": "", "same pair": ""}


@dataclass(frozen=True)
class PatternShare:
    """`kind` is `pattern` for one that both pairs have, with a line for each, or else names a part of the method."""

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
        """NaN where there is no evidence."""

    def table(self, first: Array, second: Array) -> Array:
        """Each of `first` with each of `second`; 0 where there is no evidence."""
        found = self.similarities(first.repeat(len(second)), np.tile(second, len(first)))
        return np.nan_to_num(found).reshape(len(first), len(second))

    @abstractmethod
    def evidence(self, first: Array, second: Array) -> list[str]: ...

    @abstractmethod
    def why_unknown(self, pair: int) -> str:
        """Empty for a pair that is known."""

    @abstractmethod
    def explain(self, first: int, second: int, k: int) -> list[PatternShare]: ...


@dataclass(frozen=True)
class RelationMethod(Settings, ABC):
    @abstractmethod
    def _scorer(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> PairScorer: ...


@dataclass(frozen=True)
class Joined(RelationMethod):
    """Patterns, the word space and spelling together."""

    _spec = "joined"

    def _scorer(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> PairScorer:
        seen = evidence.background.seen(pairs)
        return _ByVectors(evidence, pairs, joined(evidence.words, evidence.background, pairs, seen), seen.search)


@dataclass(frozen=True)
class Offset(RelationMethod):
    """The cosine between the differences of the members' vectors."""

    _spec = "offset"

    def _scorer(self, evidence: PairEvidence, pairs: Sequence[Pair]) -> PairScorer:
        return _ByVectors(evidence, pairs, offsets(evidence.words, pairs), None)


class _ByVectors(PairScorer):
    def __init__(
        self, evidence: PairEvidence, pairs: Sequence[Pair], vectors: PairVectors, search: PairSearch | None
    ) -> None:
        self._evidence, self._pairs, self._vectors, self._search = evidence, pairs, vectors, search

    def similarities(self, first: Array, second: Array) -> Array:
        return self._vectors.similarities(first, second)

    def table(self, first: Array, second: Array) -> Array:
        return self._vectors.table(first, second)

    def evidence(self, first: Array, second: Array) -> list[str]:
        shares = self._vectors.shares(first, second)
        kinds = ([_KINDS.get(name, "vectors") for name in shares if shares[name][n]] for n in range(len(first)))
        return [", ".join(dict.fromkeys(filter(None, own))) for own in kinds]

    def why_unknown(self, pair: int) -> str:
        if self._vectors.known[pair]:
            return ""
        return self._evidence.why_unknown(self._pairs[pair]) or f"{':'.join(self._pairs[pair])}: equal vectors"

    def explain(self, first: int, second: int, k: int) -> list[PatternShare]:
        shares = {
            name: float(share[0]) for name, share in self._vectors.shares(np.array([first]), np.array([second])).items()
        }
        rows = []
        if self._search:
            background, weights = self._evidence.background, self._vectors.blocks["patterns"]
            rows = shared_patterns(self._search, background.codes, background.labels, weights, (first, second), k)
            rest = shares.pop("patterns") - sum(row.share or 0 for row in rows)
            shares["remainder"] = rest * (abs(rest) > 1e-7)
        return rows + [PatternShare("", share, name) for name, share in shares.items() if share or name == "offset"]


def shared_patterns(
    search: PairSearch, codes: Array, labels: Sequence[str], weights: Any, pairs: tuple[int, int], k: int
) -> list[PatternShare]:
    """Those with the highest products of `weights`."""
    products, rows = (weights[[pairs[0]]].astype(np.float64) * weights[[pairs[1]]]).toarray()[0], []
    for column in np.argsort(-products, kind="stable")[: min(k, np.count_nonzero(products))].tolist():
        is_reversed, pattern = divmod(column, len(codes))
        a, b = (search.quote(pair, int(codes[pattern]), is_reversed=bool(is_reversed)) for pair in pairs)
        assert a
        assert b
        label = reverse(labels[pattern]) if is_reversed else labels[pattern]
        rows.append(PatternShare(label, float(products[column]), "pattern", a.text, b.text, a.id, b.id))
    return rows
