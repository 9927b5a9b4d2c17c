"""Latent semantic indexing: tf-idf and SVD, fitted on the collection itself or on translations."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import compress
from typing import Any

import numpy as np

from firth._base._arrays import Array, ratio
from firth._runtime._blas import serial_blas
from firth.corpus._analyser import Analyser, places_in
from firth.search._collection import Collection
from firth.search._matching import MatchedClause
from firth.search._query import QueryWord
from firth.search._weights import block_of, cell_weights, idf_statistics, one_row
from firth.space._retrieval_weights import TfIdf
from firth.space._sparse import Sparse, side_by_side
from firth.space._svd import svd_state, truncated_svd
from firth.space._tiles import product
from firth.space._weighting import BlockStatistics, rewrite

_MOST_TERMS = 100_000
_PASSES = 4
# A projected document shorter than this is rounding error, and has no direction.
_LEAST_LENGTH = 1e-5


@dataclass(frozen=True)
class Translations:
    """The same training texts in the language of the searched documents, and in that of the queries."""

    of_documents: Collection
    of_queries: Collection


@dataclass(frozen=True)
class LatentSpace:
    """A projection of terms into a few dimensions, and the searched documents in those. All but `analyser` is cached.

    - `analyser`: what turns a query's words into terms.
    - `terms`: sorted. `columns` gives each one's place in `having` and `projection`.
    - `having`: how many training documents hold each term. `height[0]` is how many there are.
    - `projection`: terms × dimensions.
    - `vectors`: searched documents × dimensions, each of length 1 or 0.
    """

    analyser: Analyser
    terms: Array
    columns: Array
    having: Array
    height: Array
    projection: Array
    vectors: Array

    @classmethod
    def of(cls, collection: Collection, dimensions: int, translations: Translations | None) -> "LatentSpace":
        """Return the collection's space, fitted on the translations if there are any and else on itself."""
        training = [translations.of_documents, translations.of_queries] if translations else [collection]
        training_settings = [(texts.index.fingerprint, texts.settings) for texts in training]
        settings = ("lsi", dimensions, collection.settings, *training_settings)
        arrays = collection.index.cached(settings, lambda: _fitted(collection, training, dimensions))
        analyser = translations.of_queries.analyser if translations else collection.analyser
        return cls(analyser, **arrays)

    def directions(self, clauses: Sequence[MatchedClause]) -> tuple[list[str], Array]:
        """Return the clauses' known words, and a direction for each. These rows sum to the query's unit vector."""
        words = []
        word_clauses = []
        for clause in clauses:
            for word, slot in zip(clause.text.words, clause.text.slots, strict=True):
                if isinstance(slot, QueryWord):
                    words.append(word)
                    word_clauses.append(clause)
        places, is_known = places_in(self.terms, self.analyser.terms(words))
        columns = self.columns[places[is_known]]
        known_clauses = list(compress(word_clauses, is_known))
        times = np.array([clause.times for clause in known_clauses])
        mean_boosts = np.array([clause.boost for clause in known_clauses]) / times
        statistics = idf_statistics(self.having[columns], int(self.height[0]))
        weights = cell_weights(one_row(times), TfIdf("ltn"), statistics)
        directions = (weights * mean_boosts)[:, None] * self.projection[columns]
        return list(compress(words, is_known)), with_unit_sum(directions)


def with_unit_sum(directions: Array) -> Array:
    """Return the rows scaled alike so that their sum has length 1, or zeros if it has no length."""
    return ratio(directions, np.linalg.norm(directions.sum(axis=0)))


def _fitted(collection: Collection, training: list[Collection], dimensions: int) -> dict[str, Array]:
    """Return the arrays of a `LatentSpace`. With two languages, a training document is its two texts together."""
    terms = np.unique(np.concatenate([texts.every_term() for texts in training]))
    terms = np.setdiff1d(terms, np.concatenate([texts.analyser.function_terms for texts in training]))
    counts: Any = sum(_document_term_counts(texts, terms) for texts in training)
    having = np.bincount(counts.indices, minlength=len(terms))
    commonest = np.argsort(-having, kind="stable")[: min(_MOST_TERMS, np.count_nonzero(having))]
    terms = terms[commonest]
    having = having[commonest]
    height = training[0].size
    training_rows = _tf_idf_rows(counts[:, commonest], having, height)
    del counts

    projection = np.zeros((len(terms), 0), np.float32)
    vectors = np.zeros((collection.size, 0), np.float32)
    if len(training_rows.values):
        if len(training) > 1:
            # Across languages every dimension counts alike, which undoes the overlap between training documents.
            projection = _projection(training_rows, dimensions, power=0)
            searched_rows = _tf_idf_rows(_document_term_counts(collection, terms), having, height)
        else:
            projection = _projection(training_rows, dimensions, power=1)
            searched_rows = training_rows
        vectors = product([searched_rows], projection)
        lengths = np.sqrt(np.einsum("ij,ij->i", vectors, vectors))
        vectors *= ratio(lengths > _LEAST_LENGTH, lengths).astype(np.float32)[:, None]

    by_term = np.argsort(terms)
    return {
        "terms": terms[by_term],
        "columns": by_term,
        "having": having,
        "height": np.array([height]),
        "projection": projection,
        "vectors": vectors,
    }


def _document_term_counts(collection: Collection, terms: Array) -> Any:
    """Return a SciPy matrix of documents × terms."""
    return side_by_side([collection.rows(terms)]).T.tocsr()


def _tf_idf_rows(counts: Any, having: Array, height: int) -> Sparse:
    rows = Sparse.of(counts)
    rewrite(rows, TfIdf("ltc").formula(BlockStatistics(block_of(rows), idf_statistics(having, height))))
    return rows


def _projection(rows: Sparse, dimensions: int, power: float) -> Array:
    """Return the matrix that takes the rows to U S^power of their truncated SVD."""
    with serial_blas():
        singular_values, right_vectors = truncated_svd([rows], rows.height, dimensions, _PASSES, seed=0)
        projection: Array = svd_state(singular_values, right_vectors, power)["projection"][:]
    return projection
