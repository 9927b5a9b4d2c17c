"""Clusters of pairs, named by their patterns, and clusters of patterns."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, NamedTuple

import numpy as np

from firth._base._arrays import Array, top_labels
from firth._base._errors import InputError
from firth._base._report import note, some, stage
from firth.contexts.pairs._members import Pair
from firth.contexts.pairs._mining import mined_pairs
from firth.contexts.pairs._search import reverse
from firth.relations._evidence import PairEvidence
from firth.relations._finding import PHRASES
from firth.relations._paraphrases import Paraphraser
from firth.relations._rules import Rule
from firth.relations._vectors import joined
from firth.space._clustering import spectral_clusters

MAX_ITEMS = 5000
_PATTERNS_IN_A_LABEL = 3
_CANDIDATES_FOR_A_LABEL = 50
_MINED_FOR_EACH_PAIR = 40
# A pair with fewer distinct phrases than this for each meeting is taken to be a set phrase.
_LEAST_VARIETY = 0.25


@dataclass(frozen=True)
class ClusteredRelation:
    """A pair or a pattern, the `item`, in its cluster.

    `label` has the patterns that mark the cluster out. `typicality` is the mean similarity with its other items.
    """

    cluster: int | None
    label: str
    item: str
    typicality: float | None


class _Cluster(NamedTuple):
    """The numbers of a cluster's items, most typical first, and the typicality of each."""

    items: list[int]
    typicalities: list[float]


def varied_pairs(evidence: PairEvidence, count: int) -> list[Pair]:
    """Return `count` mined pairs. Set phrases, names, and pairs that repeat an earlier pair's word come last."""
    _check_size(count)
    pool = mined_pairs(evidence.locator, _MINED_FOR_EACH_PAIR * count)
    search = PHRASES.search(evidence.index, None, pool)
    distinct_phrases = np.diff(search.matrix(np.unique(search.occurrences.codes)).indptr)
    varieties = distinct_phrases / search.frequencies.clip(1)
    ordinary_words = _lower_case_words(evidence, {word for pair in pool for word in pair})
    used_words: set[str] = set()
    good = []
    rest = []
    for pair, variety in zip(pool, varieties.tolist(), strict=True):
        is_ordinary = all(len(word) > 2 and word in ordinary_words for word in pair)
        if variety >= _LEAST_VARIETY and is_ordinary and used_words.isdisjoint(pair):
            good.append(pair)
            used_words.update(pair)
        else:
            rest.append(pair)
    return (good + rest)[:count]


def pair_clusters(evidence: PairEvidence, pairs: Sequence[Pair], count: int | None) -> list[ClusteredRelation]:
    """Return a row for each pair, cluster by cluster. Pairs with unknown words come last, in no cluster."""
    _check_size(len(pairs))
    background = evidence.background
    seen = background.seen(pairs)
    vectors = joined(evidence.words, background, pairs, seen)
    known = np.flatnonzero(vectors.known)
    names = [":".join(pair) for pair in pairs]
    labeller = _Labeller([*background.labels, *map(reverse, background.labels)], seen.weights[known])
    rows = []
    for number, cluster in enumerate(_clusters_in(vectors.table(known, known), count), 1):
        label = labeller.label(cluster.items)
        for item, typicality in zip(cluster.items, cluster.typicalities, strict=True):
            rows.append(ClusteredRelation(number, label, names[known[item]], typicality))
    unknown = [names[pair] for pair in np.flatnonzero(~vectors.known)]
    if unknown:
        note(f"No cluster for the pairs with unknown words: {some(unknown)}.")
    return rows + [ClusteredRelation(None, "", name, None) for name in unknown]


class _Labeller:
    """Names clusters by the patterns that mark them out. `weights` is a sparse matrix of pairs × `patterns`."""

    def __init__(self, patterns: list[str], weights: Any) -> None:
        self._patterns = patterns
        self._weights = weights
        self._mean_weights = weights.sum(axis=0) / max(weights.shape[0], 1)
        # A pattern of wildcards alone would say little to a reader.
        self._is_worded = np.array([any(map(str.isalpha, pattern[1:-1])) for pattern in patterns], bool)

    def label(self, pairs: list[int]) -> str:
        weights = self._weights[pairs]
        merits = weights.sum(axis=0) / len(pairs)
        if len(pairs) < self._weights.shape[0]:
            merits = merits - self._mean_weights
        merits = merits * self._is_worded
        merits *= np.sqrt((weights > 0).sum(axis=0))  # A pattern that many of the pairs share is worth more.
        return " | ".join(_varied(top_labels(merits, self._patterns, _CANDIDATES_FOR_A_LABEL)))


def _lower_case_words(evidence: PairEvidence, words: set[str]) -> set[str]:
    """Return those of the words that are mostly written with no capital."""
    balance = Counter[str]()
    for segment in evidence.index.segments:
        forms = list(segment.forms)
        counts = segment.form_counts().tolist()
        for number, key in enumerate(segment.keys):
            if key in words:
                balance[key] += counts[number] if forms[number] == forms[number].lower() else -counts[number]
    return {word for word, lead in balance.items() if lead > 0}


def _varied(patterns: list[str]) -> list[str]:
    """Return the first few patterns that each bring a new word."""
    kept = []
    words_so_far = {"X", "Y", "*"}
    for pattern in patterns:
        words = pattern.replace(",", "").split()
        if not words_so_far.issuperset(words):
            kept.append(pattern)
            words_so_far.update(words)
    return kept[:_PATTERNS_IN_A_LABEL]


def pattern_clusters(paraphraser: Paraphraser, rules: list[Rule], count: int | None) -> list[ClusteredRelation]:
    """Return a row for each pattern, cluster by cluster. A cluster is named by its most typical pattern."""
    _check_size(len(rules))
    with stage("Comparing patterns"):
        table = np.array([paraphraser.similarities(rule, rules) for rule in rules]).reshape(len(rules), len(rules))
    names = list(map(paraphraser.rules.label, rules))
    return [
        ClusteredRelation(number, names[cluster.items[0]], names[item], typicality)
        for number, cluster in enumerate(_clusters_in(table, count), 1)
        for item, typicality in zip(cluster.items, cluster.typicalities, strict=True)
    ]


def _check_size(size: int) -> None:
    if size > MAX_ITEMS:
        raise InputError(f"That is {size:,} items to cluster, and the limit is {MAX_ITEMS:,}.")


def _clusters_in(similarities: Array, count: int | None) -> list[_Cluster]:
    """Return `count` clusters of the items of a square table, by default √(items / 2), with the tightest first."""
    numbers = spectral_clusters(similarities, count or max(1, round((len(similarities) / 2) ** 0.5)))
    clusters = []
    for number in np.unique(numbers):
        items = np.flatnonzero(numbers == number)
        within = similarities[np.ix_(items, items)]
        typicalities = (within.sum(axis=1) - within.diagonal()) / max(len(items) - 1, 1)
        order = np.argsort(-typicalities.round(9), kind="stable")
        clusters.append(_Cluster(items[order].tolist(), typicalities[order].tolist()))
    return sorted(clusters, key=lambda cluster: (-np.mean(cluster.typicalities), cluster.items))
