"""Groups of pairs named by their patterns, groups of patterns, and the analogy questions that groups make."""

import random
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, some, stage
from firth.contexts.pairs._members import Pair
from firth.contexts.pairs._mining import mined
from firth.contexts.pairs._search import reverse
from firth.relations._evidence import PairEvidence
from firth.relations._finding import PHRASES
from firth.relations._paraphrases import Paraphraser
from firth.relations._rules import Rule
from firth.relations._vectors import joined
from firth.space._clustering import spectral_clusters

MAX_ITEMS = 5000
_NAMES = 3
_POOL = 40
# Distinct phrases for each meeting.
_LEAST_VARIETY = 0.25


@dataclass(frozen=True)
class ClusteredRelation:
    """`label` has the patterns that mark the cluster out. `typicality` is the mean similarity with its other items."""

    cluster: int | None
    label: str
    item: str
    typicality: float | None


@dataclass(frozen=True)
class Question:
    """As `firth relations choose` reads it."""

    stem: str
    answer: str
    distractor1: str
    distractor2: str
    distractor3: str
    relation: str


def varied_pairs(evidence: PairEvidence, count: int) -> list[Pair]:
    """Mined pairs, but last those that are set phrases, or names, or that repeat an earlier pair's word."""
    _check_size(count)
    pool = mined(evidence.locator, _POOL * count)
    search = PHRASES.search(evidence.index, None, pool)
    variety = np.diff(search.matrix(np.unique(search.occurrences.codes)).indptr) / search.frequencies.clip(1)
    ordinary, used, good, rest = (
        _lower_case_words(evidence, {word for pair in pool for word in pair}),
        set[str](),
        list[Pair](),
        list[Pair](),
    )
    for pair, share in zip(pool, variety.tolist(), strict=True):
        is_good = share >= _LEAST_VARIETY and used.isdisjoint(pair) and all(len(w) > 2 and w in ordinary for w in pair)
        (good if is_good else rest).append(pair)
        used.update(pair * is_good)
    return (good + rest)[:count]


def pair_clusters(evidence: PairEvidence, pairs: Sequence[Pair], count: int | None) -> list[ClusteredRelation]:
    _check_size(len(pairs))
    background = evidence.background
    seen = background.seen(pairs)
    vectors = joined(evidence.words, background, pairs, seen)
    known, names = np.flatnonzero(vectors.known), [":".join(pair) for pair in pairs]
    patterns, weights = [*background.labels, *map(reverse, background.labels)], seen.weights[known]
    # A pattern of wildcards alone would say little to a reader.
    is_worded = np.array([any(map(str.isalpha, pattern[1:-1])) for pattern in patterns], bool)
    usual, rows = weights.sum(axis=0) / max(len(known), 1), []
    for number, (own, typicality) in enumerate(_groups(vectors.table(known, known), count), 1):
        merits = (weights[own].sum(axis=0) / len(own) - usual * (len(own) < len(known))) * is_worded
        merits *= np.sqrt((weights[own] > 0).sum(axis=0))
        label = " | ".join(_varied([patterns[n] for n in np.argsort(-merits, kind="stable")[:50] if merits[n] > 0]))
        rows += [
            ClusteredRelation(number, label, names[known[n]], value) for n, value in zip(own, typicality, strict=True)
        ]
    if unknown := [names[n] for n in np.flatnonzero(~vectors.known)]:
        note(f"No cluster for the pairs with unknown words: {some(unknown)}.")
    return rows + [ClusteredRelation(None, "", name, None) for name in unknown]


def _lower_case_words(evidence: PairEvidence, words: set[str]) -> set[str]:
    """Those of the words that are mostly written with no capital."""
    balance = Counter[str]()
    for segment in evidence.index.segments:
        forms, counts = list(segment.forms), segment.form_counts().tolist()
        for number, key in enumerate(segment.keys):
            if key in words:
                balance[key] += counts[number] if forms[number] == forms[number].lower() else -counts[number]
    return set(+balance)


def _varied(patterns: list[str]) -> list[str]:
    """The first few that each bring a new word."""
    chosen, words = [], {"X", "Y", "*"}
    for pattern in patterns:
        if not words.issuperset(own := pattern.replace(",", "").split()):
            chosen.append(pattern)
            words.update(own)
    return chosen[:_NAMES]


def pattern_clusters(paraphraser: Paraphraser, rules: list[Rule], count: int | None) -> list[ClusteredRelation]:
    """A cluster is named by its most typical pattern."""
    _check_size(len(rules))
    with stage("Comparing patterns"):
        table = np.array([paraphraser.similarities(rule, rules) for rule in rules]).reshape(len(rules), len(rules))
    names = list(map(paraphraser.rules.label, rules))
    return [
        ClusteredRelation(number, names[own[0]], names[n], value)
        for number, (own, typicality) in enumerate(_groups(table, count), 1)
        for n, value in zip(own, typicality, strict=True)
    ]


def _check_size(size: int) -> None:
    if size > MAX_ITEMS:
        raise InputError(f"That is {size:,} items to cluster, and the limit is {MAX_ITEMS:,}.")


def _groups(table: Array, count: int | None) -> list[tuple[list[int], list[float]]]:
    """The tightest first, each with its most typical item first."""
    numbers, groups = spectral_clusters(table, count or max(1, round((len(table) / 2) ** 0.5))), []
    for number in np.unique(numbers):
        own = np.flatnonzero(numbers == number)
        within = table[np.ix_(own, own)]
        typicality = (within.sum(axis=1) - within.diagonal()) / max(len(own) - 1, 1)
        order = np.argsort(-typicality.round(9), kind="stable")
        groups.append((own[order].tolist(), typicality[order].tolist()))
    return sorted(groups, key=lambda group: (-np.mean(group[1]), group[0]))


def questions_from(clustered: Sequence[ClusteredRelation], k: int, seed: int) -> list[Question]:
    """The stem and answer are from the more typical half of one cluster, and each distractor from another."""
    groups: dict[int, list[ClusteredRelation]] = {}
    for row in clustered:
        if row.cluster is not None:
            groups.setdefault(row.cluster, []).append(row)
    if len(groups) < 4:
        raise InputError(f"Questions need four clusters or more, and these pairs make {len(groups)}.")
    chance, unused = random.Random(seed), {n: own[: max(2, len(own) // 2)] for n, own in groups.items()}
    for own in unused.values():
        chance.shuffle(own)
    questions: list[Question] = []
    while len(questions) < k and any(len(own) > 1 for own in unused.values()):
        for number, own in unused.items():
            stem = own.pop() if own else None
            answer = next((r for r in own if stem and not set(r.item.split(":")) & set(stem.item.split(":"))), None)
            if stem and answer:
                own.remove(answer)
                others = [chance.choice(groups[n]).item for n in chance.sample(sorted(groups.keys() - {number}), 3)]
                questions.append(Question(stem.item, answer.item, others[0], others[1], others[2], stem.label))
    return questions[:k]
