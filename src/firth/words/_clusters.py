"""Clusters of words."""

import math
from collections.abc import Iterable, Iterator
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from firth._api._arguments import word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._arrays import Array, unit
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.space._clustering import LINKAGES, hierarchy, spectral_clusters
from firth.words._arguments import words_of
from firth.words._committees import committees, memberships
from firth.words._vectors import vectors_of
from firth.words._vocabulary import commonest_content_words

_METHODS = ("spectral", "soft", "committee", *LINKAGES)
_MOST_WORDS = 6000
_CENTRAL_SHOWN = 3
# A word's shares in the soft clusters are the softmax of this × its cosines with their centres.
_SHARPNESS = 12
# It is in the cluster where its share is largest, and in any other where it has this much.
_LEAST_SHARE = 0.15


@dataclass(frozen=True)
class ClusteredWord:
    """A word in one cluster. Clusters are numbered from the largest, and named by their most `central` words."""

    word: str
    cluster: int | None
    central: list[str]
    membership: float | None
    path: str
    status: str


class _WordClusters(NamedTuple):
    """`strengths` is words × clusters, with NaN where a word is no member. `paths` are clusters' places in a tree."""

    strengths: Array
    paths: dict[int, str]


def cluster(
    corpus: Corpus,
    words: Iterable[str] | int = 1000,
    count: int | None = None,
    *,
    method: str = "spectral",
    space: str = DEFAULT_SPACE,
) -> Table[ClusteredWord]:
    """Group words by their vectors.

    - `words`: up to 6,000 words, or how many of the commonest content words to take.
    - `count`: the number of clusters. By default it is the square root of the number of words.
    - `method`: `spectral`; `single`, `complete` or `average` link; `soft`; or `committee`, which finds its own number
      of clusters. The last two may put a word in several, with a row for each.

    Each row has the `word`, its `cluster`, numbered from the largest, and that cluster's most `central` words.
    `membership` is the cosine with the cluster's centre or, in soft clusters, the word's share in it. For the three
    links, `path` is the cluster's place in the tree. Words in no cluster come last, with a `status` that says why.

    >>> import firth
    >>> texts = ["we feed the furry cat", "we feed the furry dog", "they park a rusty bus", "they park a rusty van"]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=texts * 5)
    >>> rows = firth.words.cluster(corpus, ["cat", "bus", "dog", "van"], 2, method="average")
    >>> [(row.word, row.cluster) for row in rows]
    [('cat', 1), ('dog', 1), ('bus', 2), ('van', 2)]
    """
    word_space = word_space_of(corpus, space)
    if method not in _METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(_METHODS)}.")
    if method == "committee" and count is not None:
        raise InputError("Clustering by committee finds its own number of clusters.")
    words = _distinct_words(word_space, words)
    vectors = vectors_of(word_space, words)
    usable = np.flatnonzero(vectors.any(axis=1))
    if len(usable) < 2:
        raise InputError("At least two of the words must have a vector.")
    count = _cluster_count(count, len(usable))
    with stage("Clustering"), repeatably():
        clusters = _find_clusters(vectors[usable], count, method)

    rows = Table[ClusteredWord](ClusteredWord, _member_rows(clusters, [words[number] for number in usable]))
    placed = {row.word for row in rows}
    for word in words:
        if word not in placed:
            status = word_space.space.status(word)
            rows.append(ClusteredWord(word, None, [], None, "", "near no committee" if status == "ok" else status))
    return rows


def _distinct_words(word_space: WordSpace, words: Iterable[str] | int) -> list[str]:
    """Return the words to cluster. Of those that share a row, the first is kept, in the place of the last."""
    if not isinstance(words, Iterable):
        count = checked_number("The number of words", words, 2, _MOST_WORDS, whole=True)
        words = commonest_content_words(word_space, count)
    spellings = list(dict.fromkeys(words_of(words)))
    if len(spellings) > _MOST_WORDS:
        raise InputError(f"Give at most {_MOST_WORDS:,} words, not {len(spellings):,}.")
    by_row: dict[int | str, str] = {}
    for word in reversed(spellings):
        row = word_space.row(word)
        by_row[row if row >= 0 else word] = word
    return list(reversed(by_row.values()))


def _cluster_count(asked: int | None, word_count: int) -> int:
    if asked is None:
        return round(math.sqrt(word_count))
    count: int = checked_number("The number of clusters", asked, 1, whole=True)
    if count > word_count:
        note(f"There are only {word_count} words with a vector, and so as many clusters.")
    return min(count, word_count)


def _find_clusters(vectors: Array, count: int, method: str) -> _WordClusters:
    from scipy.special import softmax

    if method == "committee":
        cosines = memberships(vectors, committees(vectors))
        return _WordClusters(np.where(cosines > 0, cosines, np.nan), paths={})
    if method in LINKAGES:
        cluster_of_word, paths = hierarchy(vectors, count, method)
    else:
        cluster_of_word = spectral_clusters(vectors @ vectors.T, count)
        paths = {}
    is_member = cluster_of_word[:, None] == np.arange(count)
    centres = unit(is_member.T @ vectors)
    cosines = vectors @ centres.T
    if method != "soft":
        return _WordClusters(np.where(is_member, cosines, np.nan), paths)
    shares = softmax(_SHARPNESS * cosines, axis=1)
    is_member = shares >= np.minimum(shares.max(axis=1, keepdims=True), _LEAST_SHARE)
    return _WordClusters(np.where(is_member, shares, np.nan), paths={})


def _member_rows(clusters: _WordClusters, words: list[str]) -> Iterator[ClusteredWord]:
    """Yield the members of each cluster: the largest cluster first, and in it the strongest member."""
    sizes = np.count_nonzero(~np.isnan(clusters.strengths), axis=0)
    largest_first = np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)]
    for number, column in enumerate(largest_first.tolist(), 1):
        strengths = clusters.strengths[:, column]
        members = np.argsort(-strengths.round(6), kind="stable")[: sizes[column]].tolist()  # NaN sorts last.
        central = [words[member] for member in members[:_CENTRAL_SHOWN]]
        path = clusters.paths.get(column, "")
        for member in members:
            yield ClusteredWord(words[member], number, central, round(strengths[member].item(), 6), path, "ok")
