"""The ways to score a document for a query. To add one, subclass `Ranker` here, with a `_spec` and `parts`."""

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
from firth.search._latent import LatentSpace, Translations, with_unit_sum
from firth.search._matching import MatchedClause
from firth.search._parts import LatentPart, ScorePart, totals_of
from firth.search._query import QueryText
from firth.search._weights import document_weights, query_weights
from firth.space._retrieval_weights import BM25, TfIdf
from firth.space._sparse import Sparse
from firth.space._svd import MAX_DIMENSIONS
from firth.space._weighting import Weighting

_DIMENSIONS = 100
_DIMENSIONS_ACROSS_LANGUAGES = 500


@dataclass
class QueryEvidence:
    """What a ranker has to go on. `trusted` documents, with their weights, came first in an earlier pass."""

    collection: Collection
    clauses: list[MatchedClause]
    translations: Translations | None = None
    trusted: dict[int, float] = field(default_factory=dict)


@dataclass(frozen=True)
class Ranker(Settings, ABC):
    """A way to score documents.

    - `is_latent`: whether it can find a document that has none of the query's words.
    - `default_feedback` and `default_field_weights`: what `feedback` and `fields` are unless the user says otherwise.
    """

    is_latent: ClassVar[bool] = False
    default_feedback: ClassVar[int] = 0
    default_field_weights: ClassVar[dict[str, float]] = {}

    @abstractmethod
    def parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        """Return the parts whose sum is each document's score."""

    def first_pass(self, evidence: QueryEvidence) -> list[ScorePart]:
        """Return the parts of the score that picks the documents for feedback."""
        return self.parts(evidence)

    def near_pairs(self, clauses: Sequence[MatchedClause]) -> dict[QueryText, float]:
        """Return phrases to add to the query, with their boosts, to reward typed words that stand close together."""
        return {}


@dataclass(frozen=True)
class ByBM25(Ranker):
    """BM25, as in Lucene.

    Each term adds idf × tf / (tf + k1 × (1 - b + b × length / mean length)), where idf is
    log(1 + (N - n + ½) / (n + ½)) for a term in n of the N documents.
    """

    _spec = "bm25"

    k1: float = 1.2
    b: float = 0.75

    def __post_init__(self) -> None:
        self.weighting()  # This checks the settings.

    def weighting(self) -> BM25:
        """Return the weighting of documents that has these settings."""
        return BM25(self.k1, self.b)

    def parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        """Return each clause's weight in the documents, times its boost."""
        boosts = [clause.boost for clause in evidence.clauses]
        return _weighted_parts(evidence.collection, evidence.clauses, self.weighting(), boosts)


@dataclass(frozen=True)
class ByTfIdf(Ranker):
    """The product of tf-idf vectors, by a SMART scheme for documents, a dot, and one for queries."""

    _spec = "tfidf"

    scheme: str = "lnc.ltc"
    _: KW_ONLY
    slope: float = 0.25

    def __post_init__(self) -> None:
        self._weightings()  # This checks the settings.

    def _weightings(self) -> tuple[TfIdf, TfIdf]:
        """Return the weighting of documents and that of queries."""
        schemes = str(self.scheme).split(".")
        if len(schemes) > 2:
            raise InputError(f"Give one SMART scheme, or two as in lnc.ltc, not {self.scheme!r}.")
        return TfIdf(schemes[0], slope=self.slope), TfIdf(schemes[-1], slope=self.slope)

    def parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        """Return each clause's weight in the documents, times its weight in the query and its mean boost."""
        of_documents, of_query = self._weightings()
        clauses = [clause for clause in evidence.clauses if len(clause.documents)]
        times = np.array([clause.times for clause in clauses])
        frequencies = np.array([len(clause.documents) for clause in clauses])
        boosts = np.array([clause.boost for clause in clauses])
        factors = query_weights(evidence.collection, of_query, times, frequencies) * boosts / times
        return _weighted_parts(evidence.collection, clauses, of_documents, factors.tolist())


@dataclass(frozen=True)
class ByLikelihood(Ranker):
    """Query likelihood with Dirichlet smoothing: log P(query | document) - log P(query | collection).

    Each term adds log(1 + tf / (mu × P(term | collection))) - log(1 + length / mu).
    """

    _spec = "lm"

    mu: float = 1000

    def __post_init__(self) -> None:
        self.check_number("mu", 0.001, 1e9)

    def parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        """Return each clause's first logarithm, and then for each field the sum of its clauses' second."""
        parts = []
        boost_by_field: dict[str | None, float] = {}
        for clause in evidence.clauses:
            if not len(clause.documents):
                continue
            field_name = clause.text.field
            counts = clause.counts.astype(np.float64)
            expected = self.mu * counts.sum() / evidence.collection.within(field_name).lengths.sum()
            parts.append(_clause_part(clause, clause.boost * np.log1p(counts / expected)))
            boost_by_field[field_name] = boost_by_field.get(field_name, 0) + clause.boost
        for field_name, boost in boost_by_field.items():
            lengths = evidence.collection.within(field_name).lengths
            parts.append(ScorePart(field_name or "", "length", -boost * np.log1p(lengths / self.mu)))
        return parts


@dataclass(frozen=True)
class ByLSI(Ranker):
    """Latent semantic indexing: the cosine after tf-idf and SVD."""

    _spec = "lsi"
    is_latent = True

    dimensions: int | None = None

    def __post_init__(self) -> None:
        self.check_number("dimensions", 1, MAX_DIMENSIONS, whole=True, optional=True)

    def parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        """Return the cosine as one part."""
        space = _latent_space(evidence, self.dimensions)
        words, directions = space.directions(evidence.clauses)
        return [LatentPart(words, directions, space.vectors)]


@dataclass(frozen=True)
class ByBlend(Ranker):
    """A fixed blend of BM25, nearness of words, feedback and latent similarity."""

    _spec = "best"
    is_latent = True
    default_feedback = 10
    default_field_weights: ClassVar[dict[str, float]] = {"title": 2}

    _LEXICAL: ClassVar[ByBM25] = ByBM25(b=0.6)
    _PAIR_SLOP = 6
    _PAIR_BOOST = 0.3
    _MOST_PAIRS = 64
    _LATENT_SHARE = 0.6
    _LATENT_SHARE_ACROSS_LANGUAGES = 3

    def near_pairs(self, clauses: Sequence[MatchedClause]) -> dict[QueryText, float]:
        """Return a sloppy phrase for each two neighbours among the single words that have no field and no boost."""
        words = [
            clause.text
            for clause in clauses
            if clause.text.term is not None and clause.text.field is None and clause.boost == clause.times
        ]
        pairs = pairwise(words[: self._MOST_PAIRS + 1])
        return {first.followed_by(second, self._PAIR_SLOP): self._PAIR_BOOST for first, second in pairs}

    def first_pass(self, evidence: QueryEvidence) -> list[ScorePart]:
        """Return BM25's parts; or the whole blend across languages, where the typed words alone find too little."""
        return self.parts(evidence) if evidence.translations else self._LEXICAL.parts(evidence)

    def parts(self, evidence: QueryEvidence) -> list[ScorePart]:
        """Return BM25's parts, scaled so that their highest sum is 1, and then the latent part."""
        parts = self._LEXICAL.parts(evidence)
        highest = totals_of(parts, evidence.collection.size).max(initial=0) or 1
        for part in parts:
            part.values = part.values / highest
        return [*parts, self._latent_part(evidence)]

    def _latent_part(self, evidence: QueryEvidence) -> LatentPart:
        """Return a multiple of the cosine with the direction halfway between the query and any trusted documents."""
        space = _latent_space(evidence)
        words, directions = space.directions([clause for clause in evidence.clauses if clause.kind == "query"])
        if evidence.trusted:
            trust = np.array(list(evidence.trusted.values()))
            centre = trust @ space.vectors[list(evidence.trusted)].astype(np.float64)
            words.append("(feedback)")
            directions = with_unit_sum(np.vstack([directions, with_unit_sum(centre[None])]))
        share = self._LATENT_SHARE_ACROSS_LANGUAGES if evidence.translations else self._LATENT_SHARE
        return LatentPart(words, share * directions, space.vectors)


def _clause_part(clause: MatchedClause, values: Array) -> ScorePart:
    """Return the clause's part of the scores, from a value for each document that holds it."""
    return ScorePart(clause.text.label, clause.kind, values[clause.scoring], clause.documents[clause.scoring])


def _weighted_parts(
    collection: Collection, clauses: list[MatchedClause], weighting: Weighting, factors: Sequence[float]
) -> list[ScorePart]:
    """Return each clause's weights in the documents, times its factor. All those of a field are weighed at once."""
    weights: dict[int, Array] = {}
    for field_name in {clause.text.field for clause in clauses}:
        numbers = [number for number, clause in enumerate(clauses) if clause.text.field == field_name]
        offsets = offsets_of([len(clauses[number].documents) for number in numbers])
        documents = np.concatenate([clauses[number].documents for number in numbers])
        counts = np.concatenate([clauses[number].counts for number in numbers])
        rows = Sparse(offsets, documents, counts, collection.size)
        cells = document_weights(collection.within(field_name), weighting, rows).astype(np.float64)
        weights.update(zip(numbers, np.split(cells, offsets[1:-1]), strict=True))
    return [_clause_part(clause, weights[number] * factors[number]) for number, clause in enumerate(clauses)]


def _latent_space(evidence: QueryEvidence, dimensions: int | None = None) -> LatentSpace:
    usual = _DIMENSIONS_ACROSS_LANGUAGES if evidence.translations else _DIMENSIONS
    return LatentSpace.of(evidence.collection, dimensions or usual, evidence.translations)
