"""Every item's neighbours, as a stream."""

from collections.abc import Iterator
from dataclasses import dataclass
from functools import cached_property

import numpy as np

from firth._arrays import Array
from firth._report import note, plural, stage
from firth._specs import parse_spec
from firth.space._measures import Measure
from firth.space._model import Model
from firth.space.pairs._exact import Exact
from firth.space.pairs._methods import Exhaustive, Method, Search, recall_of, sample
from firth.space.pairs._problem import Found, Problem, Wanted


@dataclass(frozen=True)
class Entry:
    item: str
    rank: int
    neighbour: str
    similarity: float


class Thesaurus:
    """Iterate over it for entries, item by item and best first. They are found as they are asked for."""

    def __init__(self, model: Model, queries: Array, measure: Measure, wanted: Wanted, method: str) -> None:
        self._labels, self._queries, self._wanted = list(model.rows.labels), queries, wanted
        order = np.argsort(sorted(range(len(self._labels)), key=self._labels.__getitem__))
        self._problem = Problem(model.matrix, measure, model.lengths, order)
        self._method = parse_spec(method, Method._kinds(), "method")
        self._method._check(self._problem, wanted)

    @cached_property
    def recall(self) -> float:
        """The share of the exact search's neighbours that the method finds, on a sample of 500 of the items."""
        if isinstance(self._method, Exhaustive) or not len(self._queries):
            return 1.0
        trial = sample(self._queries, seed=0)
        recall = recall_of(Found.joined(self._search(trial)), Found.joined(self._exactly(trial)))
        note(f"The recall of {self._method._spec} is {recall:.3f}, measured on {plural(len(trial), 'item')}.")
        return recall

    def __iter__(self) -> Iterator[Entry]:
        if not len(self._queries):
            return
        _ = self.recall  # Its note comes before the entries.
        labels, places, done = self._labels, np.zeros(len(self._labels), np.int64), 0
        places[self._queries] = np.arange(1, len(self._queries) + 1)
        with stage("Finding neighbours", len(self._queries)) as advance:
            for found in self._search(self._queries):
                for query, rank, target, score in zip(*(column.tolist() for column in found), strict=True):
                    yield Entry(labels[query], rank, labels[target], score)
                advance((reached := int(places[found.queries].max(initial=done))) - done)
                done = reached

    @cached_property
    def _exact(self) -> Exact:
        return Exact(self._problem)

    def _exactly(self, queries: Array) -> Iterator[Found]:
        return self._exact.search(queries, self._wanted)

    @cached_property
    def _search(self) -> Search:
        return self._method._prepare(self._problem, self._wanted, self._exactly)
