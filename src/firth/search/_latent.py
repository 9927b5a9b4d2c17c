"""Latent semantic indexing: tf-idf and SVD, fitted on the collection itself or on translations."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._runtime._blas import serial_blas
from firth.corpus._analyser import Analyser, places_in
from firth.search._collection import Collection
from firth.search._matching import MatchedClause
from firth.search._query import QueryWord
from firth.search._weights import block_of, one_row, weighed
from firth.space._retrieval_weights import TfIdf
from firth.space._sparse import Sparse, side_by_side
from firth.space._svd import svd_state, truncated_svd
from firth.space._tiles import product
from firth.space._weighting import Matrix, ratio, rewrite

_MOST_TERMS = 100_000
_PASSES = 4


@dataclass(frozen=True)
class Translations:
    """The same documents in the language of the collection, and in that of the queries."""

    own: Collection
    other: Collection


@dataclass(frozen=True)
class Latent:
    """`terms` are sorted, and `columns` gives each one's place in `having` and `projection`.

    `having` of the `height` training documents hold a term. `vectors` are the searched documents', of unit length.
    """

    analyser: Analyser
    terms: Array
    columns: Array
    having: Array
    height: Array
    projection: Array
    vectors: Array

    @classmethod
    def of(cls, collection: Collection, dimensions: int, translations: Translations | None) -> "Latent":
        training = [translations.own, translations.other] if translations else [collection]
        settings = ("lsi", dimensions, collection.settings, *((c.index.basis, c.settings) for c in training))
        return cls(
            training[-1].analyser,
            **collection.index.cached(settings, lambda: _fitted(collection, training, dimensions)),
        )

    def directions(self, clauses: Sequence[MatchedClause]) -> tuple[list[str], Array]:
        """A direction for each word of the clauses that has one. They sum to the query's unit vector."""
        own = [
            (w, c)
            for c in clauses
            for w, slot in zip(c.text.words, c.text.slots, strict=True)
            if isinstance(slot, QueryWord)
        ]
        places, is_known = places_in(self.terms, self.analyser.terms([word for word, _ in own]))
        known = [entry for entry, kept in zip(own, is_known, strict=True) if kept]
        columns, times = self.columns[places[is_known]], np.array([clause.times for _, clause in known])
        weights = weighed(one_row(times), TfIdf("ltn"), {"documents": self.having[columns], "height": self.height})
        boosts = np.array([clause.boost for _, clause in known]) / times
        return [word for word, _ in known], unit_sum((weights * boosts)[:, None] * self.projection[columns])


def unit_sum(directions: Array) -> Array:
    return ratio(directions, np.linalg.norm(directions.sum(axis=0)))


def _by_document(collection: Collection, terms: Array) -> Any:
    return side_by_side([collection.rows(terms)]).T.tocsr()


def _fitted(collection: Collection, training: list[Collection], dimensions: int) -> dict[str, Array]:
    terms = np.unique(np.concatenate([part.every_term() for part in training]))
    terms = np.setdiff1d(terms, np.concatenate([part.analyser.function_terms for part in training]))
    counts: Any = sum(_by_document(part, terms) for part in training)
    having = np.bincount(counts.indices, minlength=len(terms))
    chosen = np.argsort(-having, kind="stable")[: min(_MOST_TERMS, np.count_nonzero(having))]
    terms, learnt = terms[chosen], {"documents": having[chosen], "height": np.array([training[0].size])}

    def weighted(matrix: Any) -> Sparse:
        cells = Sparse.of(matrix)
        rewrite(cells, TfIdf("ltc").formula(Matrix(block_of(cells), dict(learnt))))
        return cells

    cells, is_across = weighted(counts[:, chosen]), len(training) > 1
    del counts
    projection, vectors = np.zeros((len(terms), 0), np.float32), np.zeros((collection.size, 0), np.float32)
    if len(cells.values):
        with serial_blas():
            # Across languages every dimension counts alike, which undoes the overlap between training documents.
            state = svd_state(*truncated_svd([cells], cells.height, dimensions, _PASSES, 0), 0 if is_across else 1)
        projection = state["projection"][:]
        vectors = product([weighted(_by_document(collection, terms)) if is_across else cells], projection)
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        vectors *= ratio(lengths > 1e-5, lengths).astype(np.float32)[:, None]
    order = np.argsort(terms)
    fitted = {"having": learnt["documents"], "height": learnt["height"], "projection": projection, "vectors": vectors}
    return {"terms": terms[order], "columns": order, **fitted}
