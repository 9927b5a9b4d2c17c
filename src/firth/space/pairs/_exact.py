"""Exact neighbours. A rough pass in single precision keeps each pair that might count, and those are scored again.

The rough pass works on *keys*, which rank pairs as the measure does but are cheaper. Its terms:

- A row's *slack* is how far its rough keys may be out.
- Its *floor* is the key below which nothing meets the threshold.
- Its *heap* has the best keys that it has met, with the least of them first.
- Its *bar* is a copy of that least key, which a new one must beat.

The tasks are pure: what one is told of the others' results only spares it work.
"""

from collections.abc import Callable, Iterator
from functools import partial
from typing import Any, NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth._runtime._blas import serial_blas
from firth._runtime._budget import working_room
from firth._runtime._scratch import shared_folder
from firth._runtime._tasks import run, slices
from firth.space._cells import RowValues, Side
from firth.space._measures import Dot, Euclidean, KullbackLeibler, Manhattan
from firth.space._neighbours import SLACK
from firth.space._simd import LANES
from firth.space.pairs._kernels import LOWEST_KEY, offer, select
from firth.space.pairs._problem import Problem, RowPairs, Wanted, in_blocks
from firth.space.pairs._pruning import pruned, pruning_allowance
from firth.space.pairs._sums import DenseSums, SparseSums, padded

# Rows finished between one lot of results and the next.
_WAVE = 2048
_LARGEST_HEAP = 256
_HEAP_FOR_A_THRESHOLD = 64
_BYTES_FOR_A_HEAP_ENTRY = 16
_MOST_PAIRS_IN_A_TASK = 1 << 22
_ROWS_RANKED_AT_ONCE = 256
_KEYS_IN_THE_CACHE = 1 << 16
# About the greatest of the sums in a Kullback–Leibler divergence.
_DIVERGENCE_SCALE = 20


class _RoughPairs(NamedTuple):
    """Pairs that might count: each one's query, as a place in its block; its target; and its rough key."""

    owners: Array
    targets: Array
    keys: Array


class _Offers(NamedTuple):
    """Each of the `neighbours` is offered, with its rough key, to the heap of one of the `rows`."""

    rows: Array
    neighbours: Array
    keys: Array


class _Sieve(NamedTuple):
    """What decides whether a pair might count, as the kernel `select` takes it.

    `heaps`, `floors` and `slack` are the queries'. `bars` are the targets', if they take offers too.
    """

    heaps: Array
    floors: Array
    slack: Array
    relative_slack: float
    bars: Array | None


class ExactSearch:
    """A search of a problem's rows that misses no neighbour."""

    def __init__(self, problem: Problem) -> None:
        self.problem = problem
        self.index = DenseSums(problem) if problem.is_dense else SparseSums(problem)
        # These two are padded, so that whole lanes can be read at the end.
        self._is_usable = np.pad(problem.lengths > 0, (0, LANES))
        sizes = problem.targets.sizes
        self._target_sizes = None if sizes is None else np.pad(sizes, (0, LANES), constant_values=1).astype(np.float32)

    def search(self, queries: Array, wanted: Wanted) -> Iterator[RowPairs]:
        """Return a stream of the queries' neighbours."""
        problem = self.problem
        # A heap has some room to spare, for keys that are within the slack of the last that is wanted.
        heap_size = _HEAP_FOR_A_THRESHOLD if wanted.k is None else wanted.k + 8 + wanted.k // 4
        heaps_fit = heap_size <= _LARGEST_HEAP and _BYTES_FOR_A_HEAP_ENTRY * heap_size * len(problem) < working_room()
        is_mutual = problem.measure.is_symmetric and np.array_equal(queries, problem.usable)
        # Meeting each pair only once halves the work, but its tasks share heaps, and must wait for one another.
        if is_mutual and heaps_fit and not shared_folder():
            return self._search_each_pair_once(wanted, heap_size)
        return self._search_by_query(queries, wanted)

    def _search_by_query(self, queries: Array, wanted: Wanted) -> Iterator[RowPairs]:
        """Compare each block of queries with every target, in a task that needs no other."""
        if wanted.k and wanted.k < _LARGEST_HEAP:
            block_size = self.index.block_size
        else:  # A low threshold can let every pair through.
            block_size = min(LANES, _MOST_PAIRS_IN_A_TASK // len(self.problem) + 1)
        return in_blocks(partial(self._neighbours_of_block, wanted=wanted), queries, block_size)

    def _neighbours_of_block(self, queries: Array, wanted: Wanted) -> RowPairs:
        heap_size = wanted.k if wanted.k and wanted.k < len(self.problem) else 0
        sieve = _Sieve(
            heaps=np.full((len(queries), heap_size), LOWEST_KEY),
            floors=self._floors(queries, wanted),
            slack=self._slack(queries, wanted),
            relative_slack=SLACK,
            bars=None,
        )
        parts = [self._scan(queries, tile, rows.start, wanted, sieve) for tile, rows in enumerate(self.index.tiles)]
        owners = np.concatenate([part.owners for part in parts])
        targets = np.concatenate([part.targets for part in parts])
        if heap_size:  # Pairs that passed early on may have been outdone since.
            keys = np.concatenate([part.keys for part in parts])
            kept = np.flatnonzero(keys >= _lowered(sieve.heaps[:, 0], sieve.slack)[owners])
            kept = kept[np.argsort(owners[kept], kind="stable")]
        else:
            kept = np.argsort(owners, kind="stable")
        return self.problem.ranked(queries, owners[kept], targets[kept], wanted)

    def _search_each_pair_once(self, wanted: Wanted, heap_size: int) -> Iterator[RowPairs]:
        """Meet each pair from its earlier row, and offer it to the heaps of both."""
        row_count = len(self.problem)
        block_size = self.index.block_size
        floors = self._floors(np.arange(row_count), wanted)
        heaps = np.repeat(floors[:, None], heap_size, axis=1)
        heap_neighbours = np.full((row_count, heap_size), -1, np.int32)
        bars = np.pad(floors, (0, LANES))

        def tasks(wave: slice) -> Iterator[Callable[[], _Offers]]:
            for start in range(wave.start, wave.stop, block_size):
                queries = np.arange(start, min(start + block_size, row_count))
                for tile, rows in enumerate(self.index.tiles):
                    first_target = max(rows.start, start)
                    if first_target >= rows.stop:
                        continue
                    # A task gets copies, as they stand now. It needs no slack, since the heaps have room to spare.
                    sieve = _Sieve(
                        heaps=heaps[queries],
                        floors=floors[queries],
                        slack=np.zeros(len(queries), np.float32),
                        relative_slack=0.0,
                        bars=bars[first_target : first_target + padded(rows.stop - first_target)].copy(),
                    )
                    yield partial(self._offers, queries, tile, first_target, wanted, sieve)

        for wave in slices(row_count, _WAVE):
            with serial_blas():
                for offers in run(lambda task: task(), tasks(wave)):
                    offer(offers.rows, offers.neighbours, offers.keys, heaps, heap_neighbours, bars)
            # The wave's rows have now met all those before them and after them.
            finished = wave.start + np.flatnonzero(self._is_usable[wave])
            if len(finished):
                yield from self._neighbours_in_heaps(finished, heaps[finished], heap_neighbours[finished], wanted)

    def _offers(self, block: Array, tile: int, first_target: int, wanted: Wanted, sieve: _Sieve) -> _Offers:
        """Scan one tile, and return the offers to the block's rows, followed by those to the targets."""
        assert sieve.bars is not None
        owners, targets, keys = self._scan(block, tile, first_target, wanted, sieve)
        queries = block[owners]
        to_queries = keys >= sieve.heaps[owners, 0]
        # Within the block, each pair has been met from both ends.
        to_targets = np.flatnonzero(
            (targets > block[-1]) & (keys > sieve.bars[targets - first_target]) & self._is_usable[queries]
        )
        # Sorted, each heap comes into the cache once. Numbers of 16 bits, as a tile's are, sort by radix.
        to_targets = to_targets[np.argsort((targets[to_targets] - first_target).astype(np.uint16), kind="stable")]
        return _Offers(
            rows=np.concatenate([queries[to_queries], targets[to_targets]]),
            neighbours=np.concatenate([targets[to_queries], queries[to_targets]]),
            keys=np.concatenate([keys[to_queries], keys[to_targets]]),
        )

    def _neighbours_in_heaps(self, rows: Array, heaps: Array, neighbours: Array, wanted: Wanted) -> Iterator[RowPairs]:
        """Score and rank what some rows' heaps hold at the end."""
        might_count = neighbours >= 0
        if wanted.k:
            kth_keys = np.partition(heaps, -wanted.k, axis=1)[:, -wanted.k]
            might_count &= heaps >= _lowered(kth_keys, self._slack(rows, wanted))[:, None]
        # A heap whose every entry might count may have turned away others that do, so its row is searched afresh.
        has_overflowed = might_count.all(axis=1)
        might_count[has_overflowed] = False

        def ranked(part: slice) -> RowPairs:
            owners = np.nonzero(might_count[part])[0]
            return self.problem.ranked(rows[part], owners, neighbours[part][might_count[part]], wanted)

        # The two kinds of result are merged as they come, to keep the rows in order.
        waiting = RowPairs.joined(run(ranked, slices(len(rows), _ROWS_RANKED_AT_ONCE)))
        for afresh in self._search_by_query(rows[has_overflowed], wanted):
            cut = np.searchsorted(waiting.queries, afresh.queries.max(initial=-1))
            merged = RowPairs.joined([waiting.taken(slice(cut)), afresh])
            yield merged.taken(np.argsort(merged.queries, kind="stable"))
            waiting = waiting.taken(slice(cut, None))
        yield waiting

    def _scan(self, queries: Array, tile: int, first_target: int, wanted: Wanted, sieve: _Sieve) -> _RoughPairs:
        """Return the pairs with one tile, from `first_target` on, that pass the sieve. Its heaps take in their keys."""
        measure = self.problem.measure
        cells = RowValues.of(self.problem.matrix[queries])
        side = measure.side(cells, is_query=True)
        allowance = pruning_allowance(measure, wanted.threshold)
        if allowance and isinstance(self.index, SparseSums):
            cells, side = pruned(measure, cells, side, context_ranks=self.index.context_ranks, allowance=allowance)
        sums = self.index.sums(cells, side, tile, first_target)
        width = sums[0].shape[1]
        targets = slice(first_target, first_target + width)
        keys = self._rough_keys(sums, side, targets)
        places = select(
            keys=keys,
            sums=sums[0],
            # Sparse rows with nothing in common are not neighbours.
            least_sum=-np.inf if self.problem.is_dense else 0.0,
            query_columns=queries - first_target,
            is_usable=self._is_usable[targets],
            heaps=sieve.heaps,
            floors=sieve.floors,
            slack=sieve.slack,
            relative_slack=sieve.relative_slack,
            bars=np.full(width, np.inf, np.float32) if sieve.bars is None else sieve.bars,
        )
        owners, columns = np.divmod(places, width)
        return _RoughPairs(owners, columns + np.int64(first_target), keys.ravel()[places])

    def _rough_keys(self, sums: list[Array], query_side: Side, targets: slice) -> Array:
        """Return the keys that some sums come to, queries × targets."""
        if query_side.sizes is None and len(sums) == 1:
            return sums[0]
        keys = np.empty_like(sums[0])
        target_sizes = None if self._target_sizes is None else self._target_sizes[targets]
        for part in slices(len(keys), _KEYS_IN_THE_CACHE // keys.shape[1] + 1):
            query_sizes = None if query_side.sizes is None else query_side.sizes[part, None].astype(np.float32)
            keys[part] = self.problem.measure.key([table[part] for table in sums], query_sizes, target_sizes)
        return keys

    def _slack(self, rows: Array, wanted: Wanted) -> Array:
        """Return how far each row's rough keys may be out, apart from an error in proportion to themselves."""
        problem = self.problem
        measure = problem.measure
        scales: Any = np.ones(len(rows))
        if isinstance(measure, Dot):
            scales = problem.lengths[rows] * problem.lengths.max()
        elif isinstance(measure, Euclidean | Manhattan):
            scales = problem.targets.sizes_at(rows)
        elif isinstance(measure, KullbackLeibler):
            scales *= _DIVERGENCE_SCALE
        allowance = 0 if problem.is_dense else pruning_allowance(measure, wanted.threshold)
        return np.asarray(SLACK * scales + allowance, np.float32)

    def _floors(self, rows: Array, wanted: Wanted) -> Array:
        """Return the rough key of each row below which nothing meets the threshold."""
        if wanted.threshold is None:
            return np.full(len(rows), LOWEST_KEY)
        key = np.clip(self.problem.measure.key_at(wanted.threshold), -1e37, 1e37)  # Within single precision.
        return _lowered(np.full(len(rows), key, np.float32), self._slack(rows, wanted))


def _lowered(keys: Array, slack: Array) -> Array:
    """Return the least rough keys that might, once they are exact, be as good as these."""
    lowered: Array = keys - slack - SLACK * np.abs(keys)
    return lowered
