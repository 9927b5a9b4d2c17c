"""Clusters of documents, named by their terms."""

import warnings
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from firth._api._arguments import index_of
from firth._api._corpus import Corpus
from firth._base._arrays import Array, ratio, top_labels, unit
from firth._base._errors import InputError
from firth._base._report import note, plural, quiet, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.corpus._index import Index, Where
from firth.documents._texts import Texts
from firth.documents._titles import title_or_opening
from firth.space._clustering import LINKAGES, hierarchy
from firth.space._nmf import NMF
from firth.space._plain_matrix import fit_matrix
from firth.space._retrieval_weights import TfIdf
from firth.space._svd import SVD

METHODS = ("kmeans", "soft", *LINKAGES)
MAX_HIERARCHY = 20_000
_MOST_CLUSTERS = 1000
_MOST_CLUSTERS_BY_DEFAULT = 50
# A few dimensions for each cluster keep what parts them, and drop what varies within them.
_DIMENSIONS_FOR_A_CLUSTER = 3
_MOST_DIMENSIONS = 300
_LEAST_SOFT_MEMBERSHIP = 0.15
_NAMING_TERMS = 5


@dataclass(frozen=True)
class ClusteredDocument:
    """A document in a cluster: a row of `cluster`."""

    id: str
    title: str
    cluster: int | None
    terms: list[str]
    membership: float | None
    path: str = ""


class _DocumentGrouping(NamedTuple):
    """`is_member` and `memberships` are documents × clusters. `paths` has the clusters' places in a hierarchy."""

    is_member: Array
    memberships: Array
    paths: dict[int, str]


def cluster(
    corpus: Corpus, count: int | None = None, *, method: str = "kmeans", where: Where = ()
) -> Table[ClusteredDocument]:
    """Group the documents by their tf-idf weights.

    - `count`: the number of clusters. By default it is √(documents / 2), up to 50.
    - `method`: `kmeans`; `single`, `complete` or `average` link, which make a hierarchy; or `soft`, which may put a
      document in several clusters.
    - `where`: conditions on the documents.

    There is a row for each document in each cluster, with its `id` and `title`, the number of the `cluster` (the
    largest is 1) and the `terms` that name it. `membership` is the cosine with the cluster's centre or, in soft
    clusters, the document's share in it. `path` has the cluster's branch at each fork of a hierarchy. A document that
    shares no content word with any other has no cluster.

    >>> import firth
    >>> texts = ["cats purr", "cats sleep and purr", "cats sleep", "trucks haul", "trucks haul coal"]
    >>> corpus = firth.Corpus.build("notes.firth", texts=texts, space=False)
    >>> sorted((row.cluster, row.title) for row in firth.documents.cluster(corpus, 2))
    [(1, 'cats purr'), (1, 'cats sleep'), (1, 'cats sleep and purr'), (2, 'trucks haul'), (2, 'trucks haul coal')]
    """
    index = index_of(corpus, where)
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    if method in LINKAGES and index.document_count > MAX_HIERARCHY:
        raise InputError(f"A hierarchy takes up to {MAX_HIERARCHY:,} documents. Use kmeans, or choose some by --where.")
    if count is not None:
        count = checked_number("The number of clusters", count, 1, _MOST_CLUSTERS, whole=True)

    counts, labels = _shared_term_counts(Texts.stored(index))
    documents = _documents_with_terms(counts)
    cluster_count = min(count or _default_count(len(documents)), len(documents))
    with stage("Clustering"), repeatably(), quiet():
        weights = fit_matrix(counts, [TfIdf()]).matrix[documents]
        if method == "soft":
            grouping = _soft_clusters(weights, cluster_count)
        else:
            grouping = _hard_clusters(weights, cluster_count, method)
    filled_count = int(np.count_nonzero(grouping.is_member.any(axis=0)))
    if count and filled_count < count:
        note(f"The documents fall into only {plural(filled_count, 'cluster')}.")
    # A lone cluster is named by its heaviest terms, since none is above the mean.
    background = weights.mean(axis=0) if cluster_count > 1 else 0
    return _table(index, documents, grouping, weights=weights, background=background, labels=labels)


def _shared_term_counts(texts: Texts) -> tuple[Any, list[str]]:
    """Return the counts and the labels of the content terms that are in several documents, but not in all."""
    counts = texts.counts()
    document_frequencies = np.bincount(counts.indices, minlength=counts.shape[1])
    terms = np.flatnonzero((document_frequencies > 1) & (document_frequencies < len(texts)))
    return counts[:, terms], [texts.labels[term] for term in terms.tolist()]


def _documents_with_terms(counts: Any) -> Array:
    """Return the rows that are not empty, and say how many others there are."""
    documents = np.flatnonzero(np.diff(counts.indptr))
    if not len(documents):
        raise InputError("No content word is in some of the documents but not all, so nothing groups them.")
    left_out = counts.shape[0] - len(documents)
    if left_out:
        note(f"{plural(left_out, 'document')} had no telling word in common with any other.")
    return documents


def _default_count(document_count: int) -> int:
    rule_of_thumb: int = round((document_count / 2) ** 0.5)
    return min(_MOST_CLUSTERS_BY_DEFAULT, max(2, rule_of_thumb))


def _hard_clusters(weights: Any, count: int, method: str) -> _DocumentGrouping:
    """Put each document in one cluster, by its direction after an SVD."""
    from sklearn.cluster import KMeans
    from sklearn.exceptions import ConvergenceWarning

    dimensions = min(_DIMENSIONS_FOR_A_CLUSTER * count, _MOST_DIMENSIONS)
    vectors = unit(fit_matrix(weights, [SVD(dimensions, power=1)]).matrix)
    paths: dict[int, str] = {}
    if method == "kmeans" or len(vectors) < 2:
        with warnings.catch_warnings(action="ignore", category=ConvergenceWarning):
            clusters = KMeans(count, n_init=10, random_state=0).fit_predict(vectors)
    else:
        clusters, paths = hierarchy(vectors, count, method)
    is_member = clusters[:, None] == np.arange(count)
    centres = unit(is_member.T @ vectors)
    return _DocumentGrouping(is_member, vectors @ centres.T, paths)


def _soft_clusters(weights: Any, count: int) -> _DocumentGrouping:
    """Put each document in its main NMF component, and in any other that has enough of it."""
    components = fit_matrix(weights, [NMF(count)]).matrix
    shares = ratio(components, components.sum(axis=1, keepdims=True))
    least_shares = np.minimum(shares.max(axis=1, keepdims=True), _LEAST_SOFT_MEMBERSHIP)
    return _DocumentGrouping((shares > 0) & (shares >= least_shares), shares, paths={})


def _table(
    index: Index, documents: Array, grouping: _DocumentGrouping, *, weights: Any, background: Any, labels: list[str]
) -> Table[ClusteredDocument]:
    """List the clusters from the largest, each from its most typical document, and then the documents in none.

    `documents` says which of the index's documents each row of `grouping` and `weights` is. A cluster is named by the
    `labels` of the terms that it weighs most above the `background`.
    """
    places = list(index.places())

    def id_and_title(document: int) -> tuple[str, str]:
        id_, (segment, number) = places[document]
        return id_, title_or_opening(index.segments[segment], number)

    rows = Table[ClusteredDocument](ClusteredDocument)
    sizes = grouping.is_member.sum(axis=0)
    largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    for number, column in enumerate(largest_first.tolist(), 1):
        members = np.flatnonzero(grouping.is_member[:, column])
        memberships = grouping.memberships[members, column].round(6)
        centre = memberships @ weights[members] / (memberships.sum() or 1)
        terms = top_labels(centre - background, labels, _NAMING_TERMS)
        path = grouping.paths.get(column, "")
        for member in np.argsort(-memberships, kind="stable").tolist():
            id_, title = id_and_title(documents[members[member]])
            membership = round(float(memberships[member]), 6)
            rows.append(ClusteredDocument(id_, title, number, terms, membership, path))
    clustered = documents[grouping.is_member.any(axis=1)]
    for document in np.setdiff1d(np.arange(len(places)), clustered).tolist():
        id_, title = id_and_title(document)
        rows.append(ClusteredDocument(id_, title, cluster=None, terms=[], membership=None))
    return rows
