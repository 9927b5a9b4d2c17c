"""Exact neighbours. A rough pass in single precision keeps each pair that might count, and those are scored again.

Its tasks are pure: what one is told of the others' results only spares it work.
"""

from collections.abc import Iterator
from functools import partial
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._runtime._blas import serial_blas
from firth._runtime._budget import working_room
from firth._runtime._scratch import shared_folder
from firth._runtime._tasks import run, slices
from firth.space._cells import RowValues
from firth.space._measures import Dot, Euclidean, KullbackLeibler, Manhattan
from firth.space._neighbours import SLACK
from firth.space._simd import LANES
from firth.space.pairs._kernels import offer, select
from firth.space.pairs._problem import Problem, RowPairs, Wanted, in_blocks
from firth.space.pairs._pruning import allowance, pruned
from firth.space.pairs._sums import DenseSums, SparseSums, padded

# Rows finished between one lot of results and the next.
_WAVE = 2048
_MOST_HELD = 256
_LOWEST = np.float32(-1e38)


class Exact:
    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.index = DenseSums(problem) if problem.is_dense else SparseSums(problem)
        self._usable = np.pad(problem.lengths > 0, (0, LANES))
        sizes = problem.targets.sizes
        self._sizes = None if sizes is None else np.pad(sizes, (0, LANES), constant_values=1).astype(np.float32)

    def search(self, queries: Array, wanted: Wanted) -> Iterator[RowPairs]:
        held = 64 if wanted.k is None else wanted.k + 8 + wanted.k // 4
        is_all = self.problem.measure._symmetric and np.array_equal(queries, self.problem.usable)
        # Meeting each pair only once halves the work, but its tasks share heaps, and must wait for one another.
        if is_all and held <= _MOST_HELD and 16 * held * len(self.problem) < working_room() and not shared_folder():
            return self._search_all(wanted, held)
        return self._search_some(queries, wanted)

    def _search_some(self, queries: Array, wanted: Wanted) -> Iterator[RowPairs]:
        # A low threshold can let every pair through.
        block = (
            self.index.block if wanted.k and wanted.k < _MOST_HELD else min(LANES, (1 << 22) // len(self.problem) + 1)
        )
        return in_blocks(partial(self._neighbours, wanted=wanted), queries, block)

    def _neighbours(self, queries: Array, wanted: Wanted) -> RowPairs:
        k = wanted.k if wanted.k and wanted.k < len(self.problem) else 0
        best = np.full((len(queries), k), _LOWEST)
        floors, slack = self._floors(queries, wanted), self._slack(queries, wanted)
        pieces = [
            self._scan(queries, number, tile.start, wanted, best, floors, slack, None)
            for number, tile in enumerate(self.index.tiles)
        ]
        owners, targets, keys = map(np.concatenate, zip(*pieces, strict=True))
        kept = np.flatnonzero(keys >= _lowered(best[:, 0], slack)[owners]) if k else np.arange(len(keys))
        kept = kept[np.argsort(owners[kept], kind="stable")]
        return self.problem.ranked(queries, owners[kept], targets[kept], wanted)

    def _search_all(self, wanted: Wanted, held: int) -> Iterator[RowPairs]:
        """Each pair is met once, from its earlier row, and offered to both. A row keeps its `held` best offers."""
        count, block = len(self.problem), self.index.block
        floors = self._floors(np.arange(count), wanted)
        best, ids = np.repeat(floors[:, None], held, axis=1), np.full((count, held), -1, np.int32)
        bars = np.pad(floors, (0, LANES))

        def tasks(wave: slice) -> Iterator[partial[tuple[Array, Array, Array]]]:
            for start in range(wave.start, wave.stop, block):
                rows = np.arange(start, min(start + block, count))
                for number, tile in enumerate(self.index.tiles):
                    if (first := max(tile.start, start)) < tile.stop:
                        known = best[rows], floors[rows], bars[first : first + padded(tile.stop - first)].copy()
                        yield partial(self._offers, rows, number, first, wanted, *known)

        for wave in slices(count, _WAVE):
            with serial_blas():
                for offers in run(lambda task: task(), tasks(wave)):
                    offer(*offers, best, ids, bars)
            rows = wave.start + np.flatnonzero(self._usable[wave])
            if len(rows):
                yield from self._finished(rows, best[rows], ids[rows], wanted)

    def _offers(
        self, rows: Array, tile: int, first: int, wanted: Wanted, best: Array, floors: Array, bars: Array
    ) -> tuple[Array, Array, Array]:
        owners, targets, keys = self._scan(rows, tile, first, wanted, best, floors, None, bars)
        queries = rows[owners]
        # Within the block, each pair has been met from both ends.
        forth = keys >= best[owners, 0]
        back = np.flatnonzero((targets > rows[-1]) & (keys > bars[targets - first]) & self._usable[queries])
        # Each heap then comes into the cache once. Numbers of 16 bits, as a tile's are, sort by radix.
        back = back[np.argsort((targets[back] - first).astype(np.uint16), kind="stable")]
        sides = (queries, targets), (targets, queries), (keys, keys)
        receivers, offered, keys = (np.concatenate([a[forth], b[back]]) for a, b in sides)
        return receivers, offered, keys

    def _finished(self, rows: Array, keys: Array, ids: Array, wanted: Wanted) -> Iterator[RowPairs]:
        """A row whose every offer might count may have turned away others that do, and is searched afresh."""
        kept = ids >= 0
        if wanted.k:
            kth = np.partition(keys, -wanted.k, axis=1)[:, -wanted.k]
            kept &= keys >= _lowered(kth, self._slack(rows, wanted))[:, None]
        again = kept.all(axis=1)
        kept[again] = False

        def rank(part: slice) -> RowPairs:
            return self.problem.ranked(rows[part], np.nonzero(kept[part])[0], ids[part][kept[part]], wanted)

        sure = RowPairs.joined(run(rank, slices(len(rows), 256)))
        for redone in self._search_some(rows[again], wanted):
            cut = np.searchsorted(sure.queries, redone.queries.max(initial=-1))
            merged = RowPairs.joined([sure.at(slice(cut)), redone])
            yield merged.at(np.argsort(merged.queries, kind="stable"))
            sure = sure.at(slice(cut, None))
        yield sure

    def _scan(
        self,
        queries: Array,
        tile: int,
        first: int,
        wanted: Wanted,
        best: Array,
        floors: Array,
        slack: Array | None,
        bars: Array | None,
    ) -> tuple[Array, Array, Array]:
        """The pairs with one tile that might count: each one's place in `queries`, its target and its rough key."""
        problem, measure = self.problem, self.problem.measure
        cells = RowValues.of(problem.matrix[queries])
        side = measure._side(cells, True)
        if isinstance(self.index, SparseSums) and (allowed := allowance(measure, wanted.threshold)):
            cells, side = pruned(measure, cells, side, self.index.numbers, allowed)
        sums = self.index.sums(cells, side, tile, first)
        part = slice(first, first + sums[0].shape[1])
        keys = sums[0]
        if side.sizes is not None or len(sums) > 1:
            keys = np.empty_like(keys)
            for some in slices(len(queries), (1 << 16) // keys.shape[1] + 1):  # So as to stay in the cache.
                own = None if side.sizes is None else side.sizes[some, None].astype(np.float32)
                keys[some] = measure._key(
                    [s[some] for s in sums], own, None if self._sizes is None else self._sizes[part]
                )
        slack, relative = (np.zeros(len(queries), np.float32), 0.0) if slack is None else (slack, SLACK)
        bars = np.full(keys.shape[1], np.inf, np.float32) if bars is None else bars
        least_sum = -np.inf if problem.is_dense else 0.0
        places = select(
            keys, sums[0], least_sum, queries - first, self._usable[part], best, floors, slack, relative, bars
        )
        owners, targets = np.divmod(places, keys.shape[1])
        return owners, targets + np.int64(first), keys.ravel()[places]

    def _slack(self, rows: Array, wanted: Wanted) -> Array:
        """How far a rough key may be out, apart from an error in proportion to itself."""
        problem, measure = self.problem, self.problem.measure
        scales: Any = np.ones(len(rows))
        if isinstance(measure, Dot):
            scales = problem.lengths[rows] * problem.lengths.max()
        elif isinstance(measure, Euclidean | Manhattan):
            scales = problem.targets.sizes_at(rows)
        elif isinstance(measure, KullbackLeibler):
            scales *= 20  # About the greatest of its sums.
        allowed = 0 if problem.is_dense else allowance(measure, wanted.threshold)
        return np.asarray(SLACK * scales + allowed, np.float32)

    def _floors(self, rows: Array, wanted: Wanted) -> Array:
        """The rough keys below which nothing meets the threshold."""
        if wanted.threshold is None:
            return np.full(len(rows), _LOWEST)
        key = np.clip(self.problem.measure._key_at(wanted.threshold), -1e37, 1e37)
        return _lowered(np.full(len(rows), key, np.float32), self._slack(rows, wanted))


def _lowered(keys: Array, slack: Array) -> Array:
    lowered: Array = keys - slack - SLACK * np.abs(keys)
    return lowered
