"""Putting gold items to a space."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cache

import numpy as np

from firth._base._arrays import Array
from firth.evaluate._analogies import answered, commonest
from firth.evaluate._clusters import clusters
from firth.evaluate._gold import Gold
from firth.evaluate._statistics import Statistic, mean, purity, spearman
from firth.space._space import Space

RANKS = (1, 5, 10, 20)


@dataclass(frozen=True)
class Marks:
    """How a space did on each item, ready to be summed up over any of those that are `known`.

    Tuning goes by the marks that `decide`.
    """

    metric: str
    statistic: Statistic
    known: Array
    decide: bool = True


def marks(space: Space, gold: Gold, top: int) -> list[Marks]:
    row_of = cache(space.lookup.usable_row)
    rows = [[-1 if (row := row_of(word)) is None else row for word in item] for item in gold.words]
    if gold.kind == "analogies":
        return _analogies(space, np.array(rows), top)
    return _MARKERS[gold.kind](space, gold, rows)


def _closeness(space: Space, gold: Gold, rows: list[list[int]]) -> tuple[Array, Array]:
    """The similarity of each item's first word to each of its others, padded with -∞; and whether all are known."""
    known = np.array([min(item) >= 0 for item in rows])
    values = np.full((len(rows), max(map(len, rows)) - 1), -np.inf)
    values[:, 0] = 0
    for at in np.flatnonzero(known).tolist():
        first, *others = gold.words[at]
        values[at, : len(others)] = [space.similarity(first, other) for other in others]
    return values, known


def _first_is_nearest(values: Array, known: Array) -> Marks:
    """A tie among n gets 1/n, so the order of the choices cannot matter."""
    is_best = values == values.max(axis=1, keepdims=True)
    return Marks("accuracy", mean(is_best[:, 0] / is_best.sum(axis=1)), known)


def _correlations(values: Array, known: Array, gold: Gold) -> list[Marks]:
    are_rated = gold.kind == "pairs"
    is_plain = are_rated and len(gold.numbers) == 1
    return [
        Marks("spearman" if is_plain else f"spearman:{name}", spearman(values, x), known & ~np.isnan(x), are_rated)
        for name, x in gold.numbers.items()
    ]


def _pairs(space: Space, gold: Gold, rows: list[list[int]]) -> list[Marks]:
    values, known = _closeness(space, gold, rows)
    return _correlations(values[:, 0], known, gold)


def _choices(space: Space, gold: Gold, rows: list[list[int]]) -> list[Marks]:
    return [_first_is_nearest(*_closeness(space, gold, rows))]


def _priming(space: Space, gold: Gold, rows: list[list[int]]) -> list[Marks]:
    """An effect is the gain from the related prime, so it is set against the gain in similarity."""
    values, known = _closeness(space, gold, rows)
    if values.shape[1] == 1:
        return _correlations(values[:, 0], known, gold)
    return [_first_is_nearest(values, known), *_correlations((values[:, 0] - values[:, 1]).round(12), known, gold)]


def _analogies(space: Space, rows: Array, top: int) -> list[Marks]:
    candidates, places = commonest(space.model, top), np.full(len(space) + 1, -1)
    places[candidates] = np.arange(len(candidates))
    known, right = places[rows].min(axis=1) >= 0, np.zeros(len(rows))
    known &= (rows[:, :3] != rows[:, 3:]).all(axis=1)  # With stems, kings is king, which is never an answer.
    right[known] = answered(space.model, candidates, places[rows[known]])
    return [Marks("accuracy", mean(right), known)]


def _categories(space: Space, gold: Gold, rows: list[list[int]]) -> list[Marks]:
    own, classes = np.array(rows)[:, 0], np.unique(gold.classes, return_inverse=True)[1]
    known, found = own >= 0, np.zeros(len(rows), np.int64)
    if (count := len(set(classes[known].tolist()))) < 2:  # One class is pure whatever the space says.
        return [Marks("purity", lambda times: np.nan, known)]
    distinct, which = np.unique(own[known], return_inverse=True)
    found[known] = clusters(space, distinct, count)[which]
    return [Marks("purity", purity(found, classes, known), known)]


def _thesaurus(space: Space, gold: Gold, rows: list[list[int]]) -> list[Marks]:
    labels = space.items
    wanted = [{labels[row] for row in others if row not in (-1, head)} for head, *others in rows]
    known = np.array([item[0] >= 0 and bool(synonyms) for item, synonyms in zip(rows, wanted, strict=True)])
    asked = {labels[rows[at][0]]: gold.words[at][0] for at in np.flatnonzero(known).tolist()}
    neighbours: dict[str, list[str]] = {label: [] for label in asked}
    for entry in space.thesaurus(max(RANKS), items=list(asked.values())) if asked else ():
        neighbours[entry.item].append(entry.neighbour)
    hits = np.zeros((len(rows), max(RANKS)))
    for at in np.flatnonzero(known).tolist():
        found = neighbours[labels[rows[at][0]]]
        hits[at, : len(found)] = [neighbour in wanted[at] for neighbour in found]
    return [Marks(f"precision@{rank}", mean(hits[:, :rank].mean(axis=1)), known, rank == 10) for rank in RANKS]


_MARKERS: dict[str, Callable[[Space, Gold, list[list[int]]], list[Marks]]] = {
    "pairs": _pairs,
    "choices": _choices,
    "priming": _priming,
    "categories": _categories,
    "thesaurus": _thesaurus,
}
