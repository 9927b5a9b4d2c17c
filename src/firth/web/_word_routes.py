"""Routes that compare words."""

from bisect import bisect_left
from dataclasses import dataclass
from typing import Annotated, Any

import numpy as np
from fastapi import APIRouter, Query

from firth import words
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._pair_table import scored
from firth._base._table import Table
from firth.evaluate._clusters import similarities
from firth.plot._neighbours import layout
from firth.space._dimensions import Loading
from firth.space._explain import ContextShare
from firth.space._neighbours import Neighbour
from firth.text._fold import fold
from firth.web._queues import Lane
from firth.web._routing import Conditions, Count, Few, TablePage, Text, Texts, table
from firth.words._change._shift import Shift
from firth.words._senses import Sense

router = APIRouter(prefix="/api", tags=["words"])

Frequency = Annotated[int, Query(ge=0, le=10**15)]


@dataclass(frozen=True)
class Completion:
    """An item that starts with what was typed. An imported one has no frequency."""

    item: str
    frequency: int | None


@dataclass(frozen=True)
class Point:
    """An item's place on a map."""

    item: str
    x: float
    y: float


def _by_measure(arguments: dict[str, Any]) -> Lane:
    return Lane.TEXT if arguments["measure"] else Lane.LOOK_UP


@table(router, "/similar", Neighbour, _by_measure)
def similar(
    corpus: Corpus,
    item: Texts,
    k: Count = 10,
    min_frequency: Frequency = 0,
    max_frequency: Frequency | None = None,
    measure: Text | None = None,
    space: Text = DEFAULT_SPACE,
) -> Table[Neighbour]:
    """The nearest items. Several are added together. Also: suit NOT lawsuit, and violin OR piano."""
    return corpus.space(space).similar(
        item, k, min_frequency=min_frequency, max_frequency=max_frequency, measure=measure
    )


@table(router, "/similarity", dict[str, Any], Lane.LOOK_UP)
def similarity(corpus: Corpus, a: Text, b: Text, measure: Text | None = None, space: Text = DEFAULT_SPACE) -> TablePage:
    """The similarity of two items, with their frequencies."""
    corpus.space(space).similarity(a, b)  # An unknown word is an error, with close spellings.
    return TablePage(*scored(corpus, space, measure, ["a", "b"], [[a, b]]))


@table(router, "/analogy", Neighbour, Lane.LOOK_UP)
def analogy(corpus: Corpus, a: Text, b: Text, c: Text, k: Count = 10, space: Text = DEFAULT_SPACE) -> Table[Neighbour]:
    """A is to B as C is to what?"""
    return corpus.space(space).analogy(a, b, c, k)


@table(router, "/explain", ContextShare, Lane.TEXT)
def explain(
    corpus: Corpus, a: Text, b: Text, k: Few = 10, measure: Text | None = None, space: Text = DEFAULT_SPACE
) -> Table[ContextShare]:
    """A similarity split into shares, with the text behind each."""
    return corpus.space(space).explain(a, b, k, measure=measure)


@table(router, "/dimensions", Loading, Lane.MODEL)
def dimensions(corpus: Corpus, k: Few = 10, space: Text = DEFAULT_SPACE) -> Table[Loading]:
    """The top items of each dimension or topic."""
    return corpus.space(space).top_items(k)


@table(router, "/complete", Completion, Lane.LOOK_UP)
def complete(corpus: Corpus, prefix: Text = "", k: Count = 8, space: Text = DEFAULT_SPACE) -> Table[Completion]:
    """The commonest items that start like this."""
    model = corpus.space(space).model
    rows = model.rows
    runs = []
    for start in {prefix, fold(prefix, corpus.store.index().language)}:
        first = bisect_left(model.key_order, start, key=rows.keys.__getitem__)
        end = bisect_left(model.key_order, start + "\U0010ffff", key=rows.keys.__getitem__)
        runs.append(model.key_order[first:end])
    fitting = np.unique(np.concatenate(runs))
    usable = fitting[model.lengths[fitting] > 0]
    commonest = usable[np.argsort(-rows.frequencies[:][usable], kind="stable")[:k]].tolist()
    completions = (
        Completion(rows.labels[row], int(rows.frequencies[row]) if rows.blocks else None) for row in commonest
    )
    return Table(Completion, completions)


@table(router, "/map", Point, Lane.TEXT)
def neighbour_map(corpus: Corpus, item: Text, k: Few = 15, space: Text = DEFAULT_SPACE) -> Table[Point]:
    """An item, if it is just one, and its neighbours, laid out as plot does: similar ones lie close together."""
    vectors = corpus.space(space)
    items = [neighbour.item for neighbour in vectors.similar(item, k)]
    if item in vectors:
        items.insert(0, item)
    rows = list(map(vectors.lookup.row, items))
    points = layout(similarities(vectors, np.array(rows))).round(4).tolist()
    labels = vectors.model.rows.labels
    return Table(Point, (Point(labels[row], x, y) for row, (x, y) in zip(rows, points, strict=True)))


@table(router, "/words/senses", Sense, Lane.TEXT)
def senses(
    corpus: Corpus,
    word: Text,
    senses: Annotated[int | None, Query(ge=2, le=12)] = None,
    k: Few = 3,
    space: Text = DEFAULT_SPACE,
) -> Table[Sense]:
    """A word's senses, from the commonest down, with k lines for each."""
    return words.senses(corpus, word, senses, k, space=space)


@table(router, "/words/shift", Shift, Lane.MODEL)
def shift(
    corpus: Corpus,
    word: Texts,
    period: Conditions = (),
    by: Text | None = None,
    every: Count | None = None,
    where: Conditions = (),
    space: Text = DEFAULT_SPACE,
) -> Table[Shift]:
    """Whether each word's use differs between periods: conditions in order, or stretches of the column by."""
    return words.shift(corpus, period, by=by, every=every, words=word, where=where, space=space)
