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
from firth.space.pairs._exact import ExactSearch
from firth.space.pairs._methods import Exhaustive, Search, ThesaurusMethod, recall_of, sample_of
from firth.space.pairs._problem import Problem, RowPairs, Wanted

# The working memory of an approximate method, for each cell of the matrix.
_BYTES_FOR_A_CELL = 12


@dataclass(frozen=True)
class ThesaurusEntry:
    """One `neighbour` of an `item`. The nearest has the `rank` 1."""

    item: str
    rank: int
    neighbour: str
    similarity: float


class Thesaurus:
    """The neighbours of many items. Get one from `Space.thesaurus`.

    Iterate over it for entries, item by item and best first. Each has an `item`, `rank`, `neighbour` and `similarity`.
    They are found as they are asked for.

    >>> import firth
    >>> import numpy as np
    >>> space = firth.read_counts(np.array([[4, 1, 0], [3, 1, 0], [0, 1, 5]])).fit()
    >>> [(entry.item, entry.neighbour, round(entry.similarity, 2)) for entry in space.thesaurus(1)]
    [('1', '2', 1.0), ('2', '1', 1.0), ('3', '2', 0.06)]
    """

    def __init__(
        self, model: Model, queries: Array, measure: Measure, wanted: Wanted, method: str, store: Path | None
    ) -> None:
        self._model = model
        self._labels = list(model.rows.labels)
        self._queries = queries
        self._measure = measure
        self._wanted = wanted
        self._store = store
        self._method = parse_spec(method, ThesaurusMethod.kinds(), "method")
        self._method._check(measure, wanted, is_dense=model.rows.vectors is not None)
        if not isinstance(self._method, Exhaustive):
            require(_BYTES_FOR_A_CELL * model.matrix.size, f"The method {self._method.spec_name()}", "--method exact")
        if current().cluster and not (store and isinstance(self._method, Exhaustive)):
            raise InputError("Only the exact method, on a space that is saved in a store, can run on a cluster.")

    @cached_property
    def recall(self) -> float:
        """The share of the exact search's neighbours that the method finds, on a sample of 500 of the items."""
        if isinstance(self._method, Exhaustive) or not len(self._queries):
            return 1.0
        trial = sample_of(self._queries, seed=0)
        recall = recall_of(RowPairs.joined(self._search(trial)), RowPairs.joined(self._search_exactly(trial)))
        note(f"The recall of {self._method.spec_name()} is {recall:.3f}, measured on {plural(len(trial), 'item')}.")
        return recall

    def __iter__(self) -> Iterator[ThesaurusEntry]:
        if not len(self._queries):
            return
        _ = self.recall  # Its note comes before the entries.
        labels = self._labels
        # For the progress bar: how many queries are done once each row is.
        done_by_row = np.zeros(len(labels), np.int64)
        done_by_row[self._queries] = np.arange(1, len(self._queries) + 1)
        done = 0
        with stage("Finding neighbours", len(self._queries)) as advance:
            for pairs in self._lots_of_pairs():
                columns = [column.tolist() for column in pairs]
                for query, rank, target, score in zip(*columns, strict=True):
                    yield ThesaurusEntry(labels[query], rank, labels[target], score)
                reached = int(done_by_row[pairs.queries].max(initial=done))
                advance(reached - done)
                done = reached

    def _lots_of_pairs(self) -> Iterator[RowPairs]:
        """Search in a context apart, so that the caller's code between two entries does not work in this store."""

        def search() -> Generator[RowPairs, None, None]:
            with working_in(self._store) if self._store else nullcontext():
                yield from self._search(self._queries)

        context = copy_context()
        lots = search()
        try:
            while pairs := context.run(next, lots, None):
                yield pairs
        finally:
            context.run(lots.close)

    @cached_property
    def _problem(self) -> Problem:
        rows_by_label = sorted(range(len(self._labels)), key=self._labels.__getitem__)
        return Problem(self._model.matrix, self._measure, self._model.lengths, tie_order=np.argsort(rows_by_label))

    @cached_property
    def _exact(self) -> ExactSearch:
        return ExactSearch(self._problem)

    def _search_exactly(self, queries: Array) -> Iterator[RowPairs]:
        return self._exact.search(queries, self._wanted)

    @cached_property
    def _search(self) -> Search:
        return self._method._prepare(self._problem, self._wanted, self._search_exactly)
