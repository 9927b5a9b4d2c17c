"""Clusters of documents, named by their terms."""

import warnings
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._api._arguments import index_of
from firth._api._corpus import Corpus
from firth._base._arrays import Array, top_labels, unit
from firth._base._errors import InputError
from firth._base._report import note, plural, quiet, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.corpus._index import Where
from firth.documents._texts import Texts, title_of
from firth.space._clustering import LINKAGES, hierarchy
from firth.space._nmf import NMF
from firth.space._plain_matrix import fitted
from firth.space._retrieval_weights import TfIdf
from firth.space._svd import SVD
from firth.space._weighting import ratio

METHODS = ("kmeans", "soft", *LINKAGES)
MAX_HIERARCHY = 20_000
_LEAST_MEMBERSHIP = 0.15
_NAMING_TERMS = 5


@dataclass(frozen=True)
class ClusteredDocument:
    """Clusters are numbered from the largest. `path` has the cluster's branch at each fork of a hierarchy.

    `membership` is the cosine with the cluster's centre or, in soft clusters, the document's share in it.
    """

    id: str
    title: str
    cluster: int | None
    terms: list[str]
    membership: float | None
    path: str = ""


def cluster(
    corpus: Corpus, count: int | None = None, *, method: str = "kmeans", where: Where = ()
) -> Table[ClusteredDocument]:
    """Group the documents into `count` clusters: by default √(documents / 2), up to 50.

    The `method` is `kmeans`; `single`, `complete` or `average` link; or `soft`, which may give a document several rows.
    """
    index = index_of(corpus, where)
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    if method in LINKAGES and index.document_count > MAX_HIERARCHY:
        raise InputError(f"A hierarchy takes up to {MAX_HIERARCHY:,} documents. Use kmeans, or choose some by --where.")
    asked = count if count is None else checked_number("The number of clusters", count, 1, 1000, whole=True)
    texts = Texts.stored(index)
    counts = texts.counts()
    having = np.bincount(counts.indices, minlength=counts.shape[1])
    columns = np.flatnonzero((having > 1) & (having < len(texts)))
    if not len(usable := np.flatnonzero(np.diff((counts := counts[:, columns]).indptr))):
        raise InputError("No content word is in some of the documents but not all, so nothing groups them.")
    if len(usable) < len(texts):
        note(f"{plural(len(texts) - len(usable), 'document')} had no telling word in common with any other.")
    count = min(asked or min(50, max(2, round((len(usable) / 2) ** 0.5))), len(usable))
    with stage("Clustering"), repeatably(), quiet():
        weights = fitted(counts, [TfIdf()]).matrix[usable]
        members, strengths, paths = _soft(weights, count) if method == "soft" else _hard(weights, count, method)
    sizes, labels = members.sum(axis=0), [texts.labels[column] for column in columns.tolist()]
    if np.count_nonzero(sizes) < (asked or 0):
        note(f"The documents fall into only {plural(int(np.count_nonzero(sizes)), 'cluster')}.")
    places, rows, mean = list(index.places()), Table[ClusteredDocument](ClusteredDocument), weights.mean(axis=0)

    def described(at: int, *rest: Any) -> ClusteredDocument:
        id_, (segment, document) = places[at]
        return ClusteredDocument(id_, title_of(index.segments[segment], document), *rest)

    for number, own in enumerate(np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist(), 1):
        inside = np.flatnonzero(members[:, own])
        shares = strengths[inside, own].round(6)
        centre = shares @ weights[inside] / (shares.sum() or 1)
        terms = top_labels(centre - mean * (count > 1), labels, _NAMING_TERMS)
        for at in np.argsort(-shares, kind="stable").tolist():
            rows.append(described(usable[inside[at]], number, terms, round(float(shares[at]), 6), paths.get(own, "")))
    rows += [described(at, None, [], None) for at in np.setdiff1d(np.arange(len(texts)), usable[members.any(axis=1)])]
    return rows


def _hard(weights: Any, count: int, method: str) -> tuple[Array, Array, dict[int, str]]:
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    # A few dimensions for each cluster keep what parts them, and drop what varies within them.
    vectors, paths = unit(fitted(weights, [SVD(min(3 * count, 300), power=1)]).matrix), dict[int, str]()
    if method == "kmeans" or len(vectors) < 2:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            found = KMeans(count, n_init=10, random_state=0).fit_predict(vectors)
    else:
        found, paths = hierarchy(vectors, count, method)
    members = found[:, None] == np.arange(count)
    return members, vectors @ unit(members.T @ vectors).T, paths


def _soft(weights: Any, count: int) -> tuple[Array, Array, dict[int, str]]:
    parts = fitted(weights, [NMF(count)]).matrix
    shares = ratio(parts, parts.sum(axis=1, keepdims=True))
    return (shares > 0) & (shares >= np.minimum(shares.max(axis=1, keepdims=True), _LEAST_MEMBERSHIP)), shares, {}
