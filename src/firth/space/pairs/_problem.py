"""What every search starts from, and how it ends: candidates are scored exactly, and ranked."""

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

# From queries to candidates: each one's place among the queries, and itself. Rows go by their place in `usable`.
Propose = Callable[[Array], tuple[Array, Array]]


@dataclass(frozen=True)
class Wanted:
    """The `k` best of the neighbours that score at least `threshold`. One of the two may be None."""

    k: int | None
    threshold: float | None = None


class RowPairs(NamedTuple):
    """Pairs of rows, query by query and best first."""

    queries: Array
    ranks: Array
    targets: Array
    scores: Array

    @classmethod
    def joined(cls, parts: Iterable["RowPairs"]) -> "RowPairs":
        return cls(*map(np.concatenate, zip(*parts, strict=True)))

    def at(self, index: slice | Array) -> "RowPairs":
        return RowPairs(*(column[index] for column in self))


@dataclass
class Problem:
    """The rows of a NumPy or SciPy `matrix`. Those of length zero are left out, and ties go to the least `order`."""

    matrix: Any
    measure: Measure
    lengths: Array
    order: Array

    def __len__(self) -> int:
        return len(self.lengths)

    @property
    def is_dense(self) -> bool:
        return isinstance(self.matrix, np.ndarray)

    @cached_property
    def usable(self) -> Array:
        return np.flatnonzero(self.lengths > 0)

    def sides(self) -> Iterator[tuple[slice, Side]]:
        """All the rows as targets, a part at a time."""
        if self.is_dense:
            parts = slices(len(self), max((1 << 17) // self.matrix.shape[1], 1))
        else:
            parts = balanced_slices(self.matrix.indptr, 1 << 17)
        return run(lambda part: (part, self.measure._side(RowValues.of(self.matrix[part]), False)), parts)

    @cached_property
    def targets(self) -> Side:
        """All the rows as targets. Dense ones are in single precision, as only the rough pass reads them."""
        shape, kind = (self.matrix.shape, np.float32) if self.is_dense else (self.matrix.nnz, np.float64)
        values: list[Array] = []
        sizes = []
        for part, side in self.sides():
            values = values or [allocate(shape, kind) for _ in side.values]
            place = part if self.is_dense else slice(*self.matrix.indptr[[part.start, part.stop]])
            for whole, piece in zip(values, side.values, strict=True):
                whole[place] = piece
            sizes += [] if side.sizes is None else [side.sizes]
        return Side(values, np.concatenate(sizes) if sizes else None)

    def ranked(self, queries: Array, owners: Array, targets: Array, wanted: Wanted) -> RowPairs:
        """Pair n is `queries[owners[n]]` with `targets[n]`, and `owners` is sorted."""
        scores, kept = (self._dense_scores if self.is_dense else self._sparse_scores)(queries, owners, targets)
        if wanted.threshold is not None:
            kept &= scores >= wanted.threshold
        owners, targets, scores = owners[kept], targets[kept], scores[kept]
        order = np.lexsort((self.order[targets], -scores, owners))
        ranks = np.arange(1, len(order) + 1) - np.searchsorted(owners, owners)
        best = ranks <= (wanted.k or len(self))
        return RowPairs(queries[owners[best]], ranks[best], targets[order[best]], scores[order[best]])

    def proposed(self, propose: Propose, wanted: Wanted, queries: Array) -> Iterator[RowPairs]:
        def search(some: Array) -> RowPairs:
            owners, places = propose(np.searchsorted(self.usable, some))
            others = self.usable[places] != some[owners]
            return self.ranked(some, owners[others], self.usable[places[others]], wanted)

        _ = self.targets  # Made once, before the threads start.
        return in_blocks(search, queries, 64)

    def _dense_scores(self, queries: Array, owners: Array, targets: Array) -> tuple[Array, Array]:
        measure, scores = self.measure, np.empty(len(targets))
        own = measure._side(RowValues.of(self.matrix[queries]), True)
        for part in slices(len(targets), max((1 << 16) // self.matrix.shape[1], 1)):
            side, at = measure._side(RowValues.of(self.matrix[targets[part]]), False), owners[part]
            sums = [term(measure._term, a[at], b).sum(axis=1) for a, b in zip(own.values, side.values, strict=True)]
            scores[part] = measure._finish(measure._key(sums, own.sizes_at(at), side.sizes))
        return rounded(scores), np.ones(len(targets), bool)

    def _sparse_scores(self, queries: Array, owners: Array, targets: Array) -> tuple[Array, Array]:
        from firth.space.pairs._kernels import exact_sums

        measure, matrix, part = self.measure, self.matrix, self.matrix[queries]
        own, pairs = measure._side(RowValues.of(part), True), offsets_of(np.bincount(owners, minlength=len(queries)))
        sums = []
        for a, b in zip(own.values, self.targets.values, strict=True):
            rows = (part.indptr, part.indices, a), (matrix.indptr, matrix.indices, b)
            sums.append(exact_sums(measure._term, *rows, matrix.shape[1], pairs, targets.astype(np.int64)))
        key = measure._key(sums, own.sizes_at(owners), self.targets.sizes_at(targets))
        return rounded(measure._finish(key)), sums[0] > 0


def in_blocks(search: Callable[[Array], RowPairs], queries: Array, block: int) -> Iterator[RowPairs]:
    """Results come in waves, so that BLAS is never left on one thread while the caller's own code runs."""
    blocks = [queries[part] for part in slices(len(queries), block)]
    if shared_folder():
        yield from spread(search, blocks, together=max(1, 512 // block))
        return
    for wave in slices(len(blocks), 8 * thread_count()):
        with serial_blas():
            found = list(run(search, blocks[wave]))
        yield from found
