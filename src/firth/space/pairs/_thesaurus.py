"""Every item's neighbours, as a stream."""

from collections.abc import Generator, Iterator
from contextlib import nullcontext
from contextvars import copy_context
from dataclasses import dataclass
from functools import cached_property
from pathlib import Path

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, plural, stage
from firth._base._specs import parse_spec
from firth._runtime._budget import current, require
from firth._runtime._scratch import working_in
from firth.space._measures import Measure
from firth.space._model import Model
from firth.space.pairs._exact import Exact
from firth.space.pairs._methods import Exhaustive, Search, ThesaurusMethod, recall_of, sample
from firth.space.pairs._problem import Problem, RowPairs, Wanted

_APPROXIMATE_WORK = 12


@dataclass(frozen=True)
class ThesaurusEntry:
    item: str
    rank: int
    neighbour: str
    similarity: float


class Thesaurus:
    """Iterate over it for entries, item by item and best first. They are found as they are asked for."""

    def __init__(
        self, model: Model, queries: Array, measure: Measure, wanted: Wanted, method: str, store: Path | None
    ) -> None:
        self._model, self._measure, self._store = model, measure, store
        self._labels, self._queries, self._wanted = list(model.rows.labels), queries, wanted
        self._method = parse_spec(method, ThesaurusMethod.kinds(), "method")
        self._method._check(model.rows.vectors is not None, measure, wanted)
        if not isinstance(self._method, Exhaustive):
            require(_APPROXIMATE_WORK * model.matrix.size, f"The method {self._method.spec_name()}", "--method exact")
        if current().cluster and not (store and isinstance(self._method, Exhaustive)):
            raise InputError("Only the exact method, on a space that is saved in a store, can run on a cluster.")

    @cached_property
    def recall(self) -> float:
        """The share of the exact search's neighbours that the method finds, on a sample of 500 of the items."""
        if isinstance(self._method, Exhaustive) or not len(self._queries):
            return 1.0
        trial = sample(self._queries, seed=0)
        recall = recall_of(RowPairs.joined(self._search(trial)), RowPairs.joined(self._exactly(trial)))
        note(f"The recall of {self._method.spec_name()} is {recall:.3f}, measured on {plural(len(trial), 'item')}.")
        return recall

    def __iter__(self) -> Iterator[ThesaurusEntry]:
        if not len(self._queries):
            return
        _ = self.recall  # Its note comes before the entries.
        labels, places, done = self._labels, np.zeros(len(self._labels), np.int64), 0
        places[self._queries] = np.arange(1, len(self._queries) + 1)
        with stage("Finding neighbours", len(self._queries)) as advance:
            for found in self._found():
                for query, rank, target, score in zip(*(column.tolist() for column in found), strict=True):
                    yield ThesaurusEntry(labels[query], rank, labels[target], score)
                advance((reached := int(places[found.queries].max(initial=done))) - done)
                done = reached

    def _found(self) -> Iterator[RowPairs]:
        """In a context of its own, so that the caller's code between two entries does not work in this store."""

        def search() -> Generator[RowPairs, None, None]:
            with working_in(self._store) if self._store else nullcontext():
                yield from self._search(self._queries)

        context, lots = copy_context(), search()
        try:
            yield from iter(lambda: context.run(next, lots, None), None)
        finally:
            context.run(lots.close)

    @cached_property
    def _problem(self) -> Problem:
        order = np.argsort(sorted(range(len(self._labels)), key=self._labels.__getitem__))
        return Problem(self._model.matrix, self._measure, self._model.lengths, order)

    @cached_property
    def _exact(self) -> Exact:
        return Exact(self._problem)

    def _exactly(self, queries: Array) -> Iterator[RowPairs]:
        return self._exact.search(queries, self._wanted)

    @cached_property
    def _search(self) -> Search:
        return self._method._prepare(self._problem, self._wanted, self._exactly)
