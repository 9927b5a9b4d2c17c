"""The ways to score a document for a query."""

from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, field
from itertools import pairwise
from typing import ClassVar

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._errors import InputError
from firth._base._settings import Settings
from firth.search._collection import Collection
from firth.search._latent import Latent, Translations, unit_sum
from firth.search._matching import MatchedClause
from firth.search._parts import LatentPart, ScorePart, totals_of
from firth.search._query import QueryText
from firth.search._weights import in_documents, in_query
from firth.space._retrieval_weights import BM25, TfIdf
from firth.space._sparse import Sparse
from firth.space._svd import MAX_DIMENSIONS
from firth.space._weighting import Weighting


@dataclass
class QueryEvidence:
    """What a ranker has to go on. `trusted` documents, with their weights, came first in an earlier pass."""

    collection: Collection
    clauses: list[MatchedClause]
    translations: Translations | None = None
    trusted: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Ranker(Settings, ABC):
    _is_latent: ClassVar[bool] = False
    _feedback: ClassVar[int] = 0
    _fields: ClassVar[dict[str, float]] = {}

    @abstractmethod
    def _parts(self, evidence: QueryEvidence) -> list[ScorePart]: ...

    def _first_pass(self, evidence: QueryEvidence) -> list[ScorePart]:
        """What picks the documents for feedback."""
        return self._parts(evidence)

    def _pairs(self, clauses: Sequence[MatchedClause]) -> dict[QueryText, float]:
        """Phrases to add to the query, with their boosts."""
        return {}


def _part(clause: MatchedClause, values: Array) -> ScorePart:
    return ScorePart(clause.text.label, clause.kind, values[clause.scoring], clause.documents[clause.scoring])


def _weighted_parts(evidence: QueryEvidence, weighting: Weighting, boosts: Sequence[float]) -> list[ScorePart]:
    clauses, weights = evidence.clauses, dict[int, Array]()
    for name in {clause.text.field for clause in clauses}:
        own = [n for n, clause in enumerate(clauses) if clause.text.field == name]
        offsets = offsets_of([len(clauses[n].documents) for n in own])
        cells = (np.concatenate([getattr(clauses[n], part) for n in own]) for part in ("documents", "counts"))
        collection = evidence.collection.within(name)
        values = in_documents(collection, weighting, Sparse(offsets, next(cells), next(cells), collection.size))
        weights |= dict(zip(own, np.split(values.astype(np.float64), offsets[1:-1]), strict=True))
    return [_part(clause, weights[n] * boosts[n]) for n, clause in enumerate(clauses)]


@dataclass(frozen=True)
class ByBM25(Ranker):
    """BM25, as in Lucene."""

    _spec = "bm25"

    k1: float = 1.2
    b: float = 0.75

    def __post_init__(self) -> None:
        BM25(self.k1, self.b)

    def _parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        return _weighted_parts(evidence, BM25(self.k1, self.b), [clause.boost for clause in evidence.clauses])


@dataclass(frozen=True)
class ByTfIdf(Ranker):
    """The product of tf-idf vectors, by a SMART scheme for documents, a dot, and one for queries."""

    _spec = "tfidf"

    scheme: str = "lnc.ltc"
    _: KW_ONLY
    slope: float = 0.25

    def __post_init__(self) -> None:
        self._weightings()

    def _weightings(self) -> tuple[TfIdf, TfIdf]:
        schemes = str(self.scheme).split(".")
        if len(schemes) > 2:
            raise InputError(f"Give one SMART scheme, or two as in lnc.ltc, not {self.scheme!r}.")
        return TfIdf(schemes[0], slope=self.slope), TfIdf(schemes[-1], slope=self.slope)

    def _parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        of_documents, of_query = self._weightings()
        found = [clause for clause in evidence.clauses if len(clause.documents)]
        times, having = np.array([c.times for c in found]), np.array([len(c.documents) for c in found])
        boosts = in_query(evidence.collection, of_query, times, having) * np.array([c.boost for c in found]) / times
        return _weighted_parts(QueryEvidence(evidence.collection, found), of_documents, boosts.tolist())


@dataclass(frozen=True)
class ByLikelihood(Ranker):
    """Query likelihood with Dirichlet smoothing: log P(query | document) - log P(query | collection)."""

    _spec = "lm"

    mu: float = 1000

    def __post_init__(self) -> None:
        self.check_number("mu", 0.001, 1e9)

    def _parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        parts, sizes = [], dict[str | None, float]()
        for clause in evidence.clauses:
            if len(clause.documents):
                counts, name = clause.counts.astype(np.float64), clause.text.field
                expected = self.mu * counts.sum() / evidence.collection.within(name).lengths.sum()
                parts.append(_part(clause, clause.boost * np.log1p(counts / expected)))
                sizes[name] = sizes.get(name, 0) + clause.boost
        for name, size in sizes.items():
            parts.append(
                ScorePart(name or "", "length", -size * np.log1p(evidence.collection.within(name).lengths / self.mu))
            )
        return parts


@dataclass(frozen=True)
class ByLSI(Ranker):
    """Latent semantic indexing: the cosine after tf-idf and SVD."""

    _spec = "lsi"
    _is_latent = True

    dimensions: int | None = None

    def __post_init__(self) -> None:
        self.check_number("dimensions", 1, MAX_DIMENSIONS, whole=True, optional=True)

    def _parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        latent = _latent(evidence, self.dimensions)
        return [LatentPart(*latent.directions(evidence.clauses), latent.vectors)]


def _latent(evidence: QueryEvidence, dimensions: int | None = None) -> Latent:
    usual = 500 if evidence.translations else 100
    return Latent.of(evidence.collection, dimensions or usual, evidence.translations)


@dataclass(frozen=True)
class ByBlend(Ranker):
    """A fixed blend of BM25, nearness of words, feedback and latent similarity."""

    _spec = "best"
    _is_latent = True
    _feedback = 10
    _fields: ClassVar[dict[str, float]] = {"title": 2}
    _LEXICAL: ClassVar[ByBM25] = ByBM25(b=0.6)
    _SLOP, _PAIR_BOOST, _MOST_PAIRS = 6, 0.3, 64
    _LATENT_SHARE, _LATENT_SHARE_ACROSS_LANGUAGES = 0.6, 3

    def _pairs(self, clauses: Sequence[MatchedClause]) -> dict[QueryText, float]:
        words = [c.text for c in clauses if c.text.term is not None and c.text.field is None and c.boost == c.times]
        pairs = pairwise(words[: self._MOST_PAIRS + 1])
        return {QueryText(a.slots + b.slots, a.words + b.words, self._SLOP): self._PAIR_BOOST for a, b in pairs}

    def _first_pass(self, evidence: QueryEvidence) -> list[ScorePart]:
        # Across languages, the typed words alone find too little to go on.
        return self._parts(evidence) if evidence.translations else self._LEXICAL._parts(evidence)

    def _parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        parts = self._LEXICAL._parts(evidence)
        highest = totals_of(parts, evidence.collection.size).max(initial=0) or 1
        for part in parts:
            part.values = part.values / highest
        latent = _latent(evidence)
        terms, directions = latent.directions([clause for clause in evidence.clauses if clause.kind == "query"])
        if trusted := evidence.trusted:
            centre = np.array(list(trusted.values())) @ latent.vectors[list(trusted)].astype(np.float64)
            terms, directions = [*terms, "(feedback)"], unit_sum(np.vstack([directions, unit_sum(centre[None])]))
        share = self._LATENT_SHARE_ACROSS_LANGUAGES if evidence.translations else self._LATENT_SHARE
        return [*parts, LatentPart(terms, share * directions, latent.vectors)]
