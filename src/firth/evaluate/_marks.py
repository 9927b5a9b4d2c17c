"""Putting gold items to a space, and marking its answers."""

from dataclasses import dataclass
from functools import cache

import numpy as np

from firth._base._arrays import Array
from firth.evaluate._analogies import commonest_rows, offset_is_right
from firth.evaluate._clusters import clusters
from firth.evaluate._gold import Gold
from firth.evaluate._statistics import Statistic, mean, purity, spearman
from firth.space._space import Space

_PRECISION_RANKS = (1, 5, 10, 20)
_TUNING_RANK = 10
# The row of a word that has no vector.
_UNKNOWN = -1

# For each item, the row of each of its words.
ItemRows = list[list[int]]


@dataclass(frozen=True)
class Marks:
    """How a space did on each item of a set, by one metric.

    `known` masks the items that could be scored, and `statistic` sums up any of those.
    """

    metric: str
    statistic: Statistic
    known: Array
    counts_in_tuning: bool = True


def mark(space: Space, gold: Gold, top: int) -> list[Marks]:
    """Return the space's marks by each metric of this kind of set. Analogies use only the `top` commonest words."""

    @cache
    def row_of(word: str) -> int:
        row = space.lookup.usable_row(word)
        return _UNKNOWN if row is None else row

    rows = [list(map(row_of, words)) for words in gold.words]
    match gold.kind:
        case "pairs":
            similarities, known = _similarities_to_first(space, gold, rows)
            return _correlations(similarities[:, 0], known, gold)
        case "choices":
            similarities, known = _similarities_to_first(space, gold, rows)
            return [_first_is_nearest(similarities, known)]
        case "priming":
            return _priming(space, gold, rows)
        case "analogies":
            return [_analogies(space, np.array(rows), top)]
        case "categories":
            return [_categories(space, gold, rows)]
        case "thesaurus":
            return _thesaurus(space, gold, rows)


def _similarities_to_first(space: Space, gold: Gold, rows: ItemRows) -> tuple[Array, Array]:
    """Return the similarity of each item's first word to each of its others, and whether all its words are known.

    The similarities have a row for each item, padded with −∞. An unknown item has a 0 in its first place.
    """
    known = np.array([_UNKNOWN not in word_rows for word_rows in rows])
    similarities = np.full((len(rows), max(map(len, rows)) - 1), -np.inf)
    similarities[:, 0] = 0
    for item in np.flatnonzero(known).tolist():
        first, *others = gold.words[item]
        similarities[item, : len(others)] = [space.similarity(first, other) for other in others]
    return similarities, known


def _first_is_nearest(similarities: Array, known: Array) -> Marks:
    """A tie among n gets 1/n, so the order of the choices cannot matter."""
    is_best = similarities == similarities.max(axis=1, keepdims=True)
    return Marks("accuracy", mean(is_best[:, 0] / is_best.sum(axis=1)), known)


def _correlations(predictions: Array, known: Array, gold: Gold) -> list[Marks]:
    """Set the predictions against each column of numbers.

    Only ratings count in tuning, since the sign of a priming effect depends on how the file took its differences.
    """
    are_ratings = gold.kind == "pairs"
    marks = []
    for name, numbers in gold.numbers.items():
        metric = "spearman" if are_ratings and len(gold.numbers) == 1 else f"spearman:{name}"
        has_both = known & ~np.isnan(numbers)
        marks.append(Marks(metric, spearman(predictions, numbers), has_both, counts_in_tuning=are_ratings))
    return marks


def _priming(space: Space, gold: Gold, rows: ItemRows) -> list[Marks]:
    """An effect is the gain from the related prime, so it is set against the gain in similarity."""
    similarities, known = _similarities_to_first(space, gold, rows)
    if similarities.shape[1] == 1:
        return _correlations(similarities[:, 0], known, gold)
    # Rounding makes ties of gains that differ only by the error of subtraction.
    gains = (similarities[:, 0] - similarities[:, 1]).round(12)
    return [_first_is_nearest(similarities, known), *_correlations(gains, known, gold)]


def _analogies(space: Space, rows: Array, top: int) -> Marks:
    candidates = commonest_rows(space.model, top)
    # Each row's position among the candidates. The extra one at the end is where an unknown word looks.
    positions = np.full(len(space) + 1, _UNKNOWN)
    positions[candidates] = np.arange(len(candidates))
    questions = positions[rows]
    known = (questions != _UNKNOWN).all(axis=1)
    # With stems, kings is king, which is never an answer.
    known &= (rows[:, :3] != rows[:, 3:]).all(axis=1)
    is_right = np.zeros(len(rows))
    is_right[known] = offset_is_right(space.model, candidates, questions[known])
    return Marks("accuracy", mean(is_right), known)


def _categories(space: Space, gold: Gold, rows: ItemRows) -> Marks:
    word_rows = np.array(rows)[:, 0]
    known = word_rows != _UNKNOWN
    _, classes = np.unique(gold.classes, return_inverse=True)
    class_count = len(np.unique(classes[known]))
    if class_count < 2:
        # One class is pure whatever the space says.
        return Marks("purity", lambda times: np.nan, known)
    distinct_rows, positions = np.unique(word_rows[known], return_inverse=True)
    word_clusters = np.zeros(len(rows), np.int64)
    word_clusters[known] = clusters(space, distinct_rows, class_count)[positions]
    return Marks("purity", purity(word_clusters, classes, known), known)


def _thesaurus(space: Space, gold: Gold, rows: ItemRows) -> list[Marks]:
    """Mark the share of each headword's nearest neighbours that are among its synonyms."""
    labels = space.items
    heads = [word_rows[0] for word_rows in rows]
    synonyms = [{labels[row] for row in others if row not in (_UNKNOWN, head)} for head, *others in rows]
    known = np.array([head != _UNKNOWN and bool(wanted) for head, wanted in zip(heads, synonyms, strict=True)])
    known_items = np.flatnonzero(known).tolist()

    deepest_rank = max(_PRECISION_RANKS)
    headwords = {labels[heads[item]]: gold.words[item][0] for item in known_items}
    neighbours: dict[str, list[str]] = {label: [] for label in headwords}
    if headwords:
        for entry in space.thesaurus(deepest_rank, items=list(headwords.values())):
            neighbours[entry.item].append(entry.neighbour)

    hits = np.zeros((len(rows), deepest_rank))
    for item in known_items:
        nearest = neighbours[labels[heads[item]]]
        hits[item, : len(nearest)] = [neighbour in synonyms[item] for neighbour in nearest]
    return [
        Marks(f"precision@{rank}", mean(hits[:, :rank].mean(axis=1)), known, counts_in_tuning=rank == _TUNING_RANK)
        for rank in _PRECISION_RANKS
    ]
