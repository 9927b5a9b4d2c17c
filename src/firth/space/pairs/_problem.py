"""What every search starts from, and how it ends: candidates are scored exactly, and ranked.

Candidate pairs travel as two arrays: pair `n` is the row `queries[owners[n]]` with the row `targets[n]`.
"""

from collections.abc import Callable, Iterable, Iterator
from dataclasses import dataclass
from functools import cached_property
from typing import Any, NamedTuple

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._runtime._blas import serial_blas
from firth._runtime._scratch import allocate, shared_folder
from firth._runtime._tasks import balanced_slices, run, slices, spread, thread_count
from firth.space._cells import RowValues, Side
from firth.space._measures import Measure
from firth.space._scoring import rounded
from firth.space._terms import term

# From queries to the owners and targets of their candidates. Rows go by their places in `Problem.usable`.
Propose = Callable[[Array], tuple[Array, Array]]

_CELLS_PREPARED_AT_ONCE = 1 << 17
_CELLS_SCORED_AT_ONCE = 1 << 16
_QUERIES_PROPOSED_AT_ONCE = 64
_QUERIES_SENT_TOGETHER = 512
_BLOCKS_FOR_A_THREAD = 8


@dataclass(frozen=True)
class Wanted:
    """The `k` best of the neighbours that score at least `threshold`. One of the two may be None."""

    k: int | None
    threshold: float | None = None


class RowPairs(NamedTuple):
    """Pairs of rows, query by query and best first. Each array has an entry for each pair, and ranks count from 1."""

    queries: Array
    ranks: Array
    targets: Array
    scores: Array

    @classmethod
    def joined(cls, parts: Iterable["RowPairs"]) -> "RowPairs":
        """Return the pairs of all the parts, in order. There must be at least one part."""
        parts = list(parts)
        return cls(
            queries=np.concatenate([part.queries for part in parts]),
            ranks=np.concatenate([part.ranks for part in parts]),
            targets=np.concatenate([part.targets for part in parts]),
            scores=np.concatenate([part.scores for part in parts]),
        )

    def taken(self, places: slice | Array) -> "RowPairs":
        """Return the pairs at these places."""
        return RowPairs(self.queries[places], self.ranks[places], self.targets[places], self.scores[places])


@dataclass
class Problem:
    """The rows of a NumPy or SciPy `matrix`, to be compared by a `measure`.

    Rows whose `lengths` are zero are left out. Of neighbours with equal scores, the least in `tie_order` comes first.
    """

    matrix: Any
    measure: Measure
    lengths: Array
    tie_order: Array

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def is_dense(self) -> bool:
        """Whether the matrix is a NumPy array."""
        return isinstance(self.matrix, np.ndarray)

    @cached_property
    def usable(self) -> Array:
        """The rows that are not empty."""
        return np.flatnonzero(self.lengths > 0)

    @cached_property
    def targets(self) -> Side:
        """All the rows, made ready as targets. Dense ones are in single precision, as only a rough pass reads them."""
        if self.is_dense:
            parts = slices(len(self), max(_CELLS_PREPARED_AT_ONCE // self.matrix.shape[1], 1))
            places = parts
        else:
            offsets = self.matrix.indptr
            parts = balanced_slices(offsets, _CELLS_PREPARED_AT_ONCE)
            places = [slice(offsets[part.start], offsets[part.stop]) for part in parts]
        values: list[Array] = []
        sizes = []
        for place, side in zip(places, run(self._as_targets, parts), strict=True):
            if not values:  # The first part shows how many sums the measure has.
                values = [self._room_for_values() for _ in side.values]
            for whole, piece in zip(values, side.values, strict=True):
                whole[place] = piece
            if side.sizes is not None:
                sizes.append(side.sizes)
        return Side(values, np.concatenate(sizes) if sizes else None)

    def _as_targets(self, rows: slice | Array) -> Side:
        return self.measure.side(RowValues.of(self.matrix[rows]), is_query=False)

    def _room_for_values(self) -> Array:
        return allocate(self.matrix.shape, np.float32) if self.is_dense else allocate(self.matrix.nnz, np.float64)

    def ranked(self, queries: Array, owners: Array, targets: Array, wanted: Wanted) -> RowPairs:
        """Score some candidates exactly, and return those that are wanted. `owners` must be sorted."""
        if self.is_dense:
            scores = self._dense_scores(queries, owners, targets)
            is_kept = np.ones(len(targets), bool)
        else:
            scores, is_kept = self._sparse_scores(queries, owners, targets)
        if wanted.threshold is not None:
            is_kept &= scores >= wanted.threshold
        owners = owners[is_kept]
        targets = targets[is_kept]
        scores = scores[is_kept]
        # This moves pairs only among those of one query, so `owners` holds for the new order too.
        order = np.lexsort((self.tie_order[targets], -scores, owners))
        ranks = np.arange(1, len(order) + 1) - np.searchsorted(owners, owners)
        is_best = ranks <= (wanted.k or len(self))
        best = order[is_best]
        return RowPairs(queries[owners[is_best]], ranks[is_best], targets[best], scores[best])

    def search_among(self, propose: Propose, wanted: Wanted, queries: Array) -> Iterator[RowPairs]:
        """Return a stream of the queries' neighbours, as far as they are among those that `propose` gives."""

        def search(block: Array) -> RowPairs:
            owners, places = propose(np.searchsorted(self.usable, block))
            targets = self.usable[places]
            is_another_row = targets != block[owners]
            return self.ranked(block, owners[is_another_row], targets[is_another_row], wanted)

        _ = self.targets  # Made once, before the threads start.
        return in_blocks(search, queries, _QUERIES_PROPOSED_AT_ONCE)

    def _dense_scores(self, queries: Array, owners: Array, targets: Array) -> Array:
        measure = self.measure
        query_side = measure.side(RowValues.of(self.matrix[queries]), is_query=True)
        scores = np.empty(len(targets))
        for part in slices(len(targets), max(_CELLS_SCORED_AT_ONCE // self.matrix.shape[1], 1)):
            target_side = self._as_targets(targets[part])
            sums = [
                term(measure.term_kind, query_values[owners[part]], target_values).sum(axis=1)
                for query_values, target_values in zip(query_side.values, target_side.values, strict=True)
            ]
            scores[part] = measure.finish(measure.key(sums, query_side.sizes_at(owners[part]), target_side.sizes))
        return rounded(scores)

    def _sparse_scores(self, queries: Array, owners: Array, targets: Array) -> tuple[Array, Array]:
        """Return each pair's score, and whether its rows have anything in common, as neighbours must."""
        from firth.space.pairs._kernels import exact_sums

        measure = self.measure
        query_rows = self.matrix[queries]
        query_side = measure.side(RowValues.of(query_rows), is_query=True)
        pair_offsets = offsets_of(np.bincount(owners, minlength=len(queries)))
        sums = [
            exact_sums(
                measure.term_kind,
                (query_rows.indptr, query_rows.indices, query_values),
                (self.matrix.indptr, self.matrix.indices, target_values),
                self.matrix.shape[1],
                pair_offsets,
                targets.astype(np.int64),
            )
            for query_values, target_values in zip(query_side.values, self.targets.values, strict=True)
        ]
        keys = measure.key(sums, query_side.sizes_at(owners), self.targets.sizes_at(targets))
        return rounded(measure.finish(keys)), sums[0] > 0


def in_blocks(search: Callable[[Array], RowPairs], queries: Array, block_size: int) -> Iterator[RowPairs]:
    """Yield the result of `search` for each block of the queries, in order, from threads or a cluster."""
    blocks = [queries[part] for part in slices(len(queries), block_size)]
    if shared_folder():
        yield from spread(search, blocks, batch_size=max(1, _QUERIES_SENT_TOGETHER // block_size))
        return
    # Results come in waves, so that BLAS is never left on one thread while the caller's code runs.
    for wave in slices(len(blocks), _BLOCKS_FOR_A_THREAD * thread_count()):
        with serial_blas():
            results = list(run(search, blocks[wave]))
        yield from results
