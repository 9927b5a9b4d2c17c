"""Clusters of words."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._arrays import Array, unit
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._blas import repeatably
from firth.space._clustering import LINKAGES, hierarchy, spectral_clusters
from firth.words._committees import committees, memberships
from firth.words._vectors import commonest, listed, vectors_of

METHODS = ("spectral", "soft", "committee", *LINKAGES)
MAX_WORDS = 6000
_SHARPNESS, _LEAST_MEMBERSHIP = 12, 0.15


@dataclass(frozen=True)
class ClusteredWord:
    """Clusters are numbered from the largest, and named by their most `central` words.

    `membership` is the cosine with the cluster's centre or, in soft clusters, the word's share in it.
    """

    word: str
    cluster: int | None
    central: list[str]
    membership: float | None
    path: str
    status: str


def cluster(
    corpus: Corpus,
    words: Iterable[str] | int = 1000,
    count: int | None = None,
    *,
    method: str = "spectral",
    space: str = DEFAULT_SPACE,
) -> Table[ClusteredWord]:
    """Group some words, or that many of the commonest, into `count` clusters: by default √words.

    The `method` is `spectral`; `single`, `complete` or `average` link; `soft`; or `committee`, which finds its own
    number. The last two may give a word several rows.
    """
    word_space, rows = word_space_of(corpus, space), Table[ClusteredWord](ClusteredWord)
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    if method == "committee" and count is not None:
        raise InputError("Clustering by committee finds its own number of clusters.")
    if not isinstance(words, Iterable):
        words = commonest(word_space, checked_number("The number of words", words, 2, MAX_WORDS, whole=True))
    if len(given := list(dict.fromkeys(listed(words)))) > MAX_WORDS:
        raise InputError(f"Give at most {MAX_WORDS:,} words, not {len(given):,}.")
    given = list({word if (row := word_space.row(word)) < 0 else row: word for word in reversed(given)}.values())[::-1]
    vectors = vectors_of(word_space, given)
    if len(known := np.flatnonzero(vectors.any(axis=1))) < 2:
        raise InputError("At least two of the words must have a vector.")
    count = (
        round(len(known) ** 0.5) if count is None else checked_number("The number of clusters", count, 1, whole=True)
    )
    if count > len(known):
        note(f"There are only {len(known)} words with a vector, and so as many clusters.")
    with stage("Clustering"), repeatably():
        strengths, paths = _strengths(vectors[known], min(count, len(known)), method)
    sizes = np.count_nonzero(~np.isnan(strengths), axis=0)
    for number, own in enumerate(np.argsort(-sizes, kind="stable")[: np.count_nonzero(sizes)].tolist(), 1):
        members = np.argsort(-strengths[:, own].round(6), kind="stable")[: sizes[own]].tolist()
        central = [given[known[at]] for at in members[:3]]
        for at in members:
            rows.append(
                ClusteredWord(
                    given[known[at]], number, central, round(strengths[at, own].item(), 6), paths.get(own, ""), "ok"
                )
            )
    placed = {row.word for row in rows}
    for word in (word for word in given if word not in placed):
        status = word_space.space.status(word)
        rows.append(ClusteredWord(word, None, [], None, "", "near no committee" if status == "ok" else status))
    return rows


def _strengths(vectors: Array, count: int, method: str) -> tuple[Array, dict[int, str]]:
    """Words × clusters, with NaN where a word is no member; and the clusters' places in a tree."""
    from scipy.special import softmax

    if method == "committee":
        found = memberships(vectors, committees(vectors))
        return np.where(found > 0, found, np.nan), {}
    found, paths = (
        hierarchy(vectors, count, method) if method in LINKAGES else (spectral_clusters(vectors @ vectors.T, count), {})
    )
    members = found[:, None] == np.arange(count)
    cosines = vectors @ unit(members.T @ vectors).T
    if method != "soft":
        return np.where(members, cosines, np.nan), paths
    shares = softmax(_SHARPNESS * cosines, axis=1)
    return np.where(shares >= np.minimum(shares.max(axis=1, keepdims=True), _LEAST_MEMBERSHIP), shares, np.nan), {}
