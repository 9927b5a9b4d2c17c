"""The rough pass: a measure's sums, in single precision, for a block of queries with a tile of targets.

A *tile* is a run of rows. A *panel* holds the values of up to `LANES` queries densely, contexts × queries, so that one
cell of a target meets all of them at once.
"""

from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._runtime._budget import working_room
from firth._runtime._scratch import kept
from firth._runtime._tasks import run, slices
from firth.space._cells import RowValues, Side
from firth.space._simd import LANES
from firth.space._terms import COMMON, MIXTURE, PRODUCT, SKEW
from firth.space.pairs._kernels import first_postings, panel_sums, posting_sums
from firth.space.pairs._problem import Problem

_ROWS_IN_A_DENSE_TILE = 8192
# A row's place in its tile must fit in 16 bits.
_MOST_ROWS_IN_A_SPARSE_TILE = (1 << 16) - LANES
_QUERIES_FOR_BLAS = 512
# How many of the commonest contexts a task may put in its panel.
_PANEL_SIZES = np.array([0, 128, 256, 512, 1024, 2048, 4096, 8192, 16384])
# The cost of one cell against a whole panel, in postings.
_PANEL_COST = {PRODUCT: 1.7, COMMON: 4.0, SKEW: 16.0, MIXTURE: 20.0}
# The bytes that indexing a tile needs, for each of its cells.
_WORK_FOR_A_CELL = 64
_CELLS_COUNTED_AT_ONCE = 1 << 22
_CACHE_LINE = 64


def padded(length: int) -> int:
    """Return the length rounded up to a multiple of `LANES`."""
    return (length + LANES - 1) // LANES * LANES


def _aligned(rows: int, width: int) -> Array:
    """Return an unfilled matrix of singles that starts on a cache line, since its rows then load twice as fast."""
    memory = np.empty(rows * width + _CACHE_LINE // 4, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE // 4
    return memory[start : start + rows * width].reshape(rows, width)


class DenseSums:
    """The rough pass over a dense matrix. Products go to BLAS, and other terms through a panel.

    `tiles` has the rows of each tile, and `block_size` is the most queries in a task.
    """

    def __init__(self, problem: Problem) -> None:
        self._kind = problem.measure.term_kind
        self._target_values = problem.targets.values
        self.block_size = _QUERIES_FOR_BLAS if self._kind == PRODUCT else LANES
        self.tiles = slices(len(problem), _ROWS_IN_A_DENSE_TILE)

    def sums(self, cells: RowValues, side: Side, tile: int, first_target: int) -> list[Array]:
        """Return the measure's sums, each queries × the tile's targets from `first_target` on, in whole lanes.

        The queries are given as they are, in `cells`, and made ready for the measure, in `side`.
        """
        targets = slice(first_target, self.tiles[tile].stop)
        return [
            self._sums(query_values.astype(np.float32), target_values[targets])
            for query_values, target_values in zip(side.values, self._target_values, strict=True)
        ]

    def _sums(self, queries: Array, targets: Array) -> Array:
        target_count, width = targets.shape
        sums = _aligned(padded(len(queries)), padded(target_count))
        if self._kind == PRODUCT:
            np.matmul(queries, targets.T, out=sums[: len(queries), :target_count])
            sums[:, target_count:] = 0
        else:
            panel = _aligned(width, LANES)
            panel[:, : len(queries)] = queries.T
            panel[:, len(queries) :] = 0
            # The kernel takes the targets as sparse rows, and those of the padding as empty ones.
            offsets = np.minimum(np.arange(padded(target_count) + 1), target_count) * width
            columns = np.tile(np.arange(width, dtype=np.uint16 if width <= 1 << 16 else np.uint32), target_count)
            panel_sums(self._kind, panel.ravel(), offsets[:-1], offsets[1:], columns, targets.ravel(), sums)
        return sums[: len(queries)]


@dataclass
class _SparseTile:
    """A tile's cells, twice over. Contexts go by their ranks, and each list has values for each of a measure's sums.

    By context, they are an inverted index: the *postings* of context `c` are the `posting_targets` and `posting_values`
    from `posting_offsets[c]` to `posting_offsets[c + 1]`.

    By row, `row_contexts` and `row_values` hold the contexts that may be in a panel. A row's cells start at
    `row_edges[0, row]`, and those within a panel of `_PANEL_SIZES[n]` end at `row_edges[n, row]`.
    """

    posting_offsets: Array
    posting_targets: Array
    posting_values: list[Array]
    row_edges: Array
    row_contexts: Array
    row_values: list[Array]

    @classmethod
    def of(cls, offsets: Array, contexts: Array, values: list[Array], width: int) -> "_SparseTile":
        """Index some sparse rows, whose cells start at `offsets`."""
        from scipy import sparse

        # What SciPy sorts is each cell's number, by which every list of values is then put in order.
        row_count = len(offsets) - 1
        cell_numbers = np.arange(len(contexts), dtype=np.int32 if len(contexts) < 2**31 else np.int64)
        by_context: Any = sparse.csr_array((cell_numbers, contexts, offsets), shape=(row_count, width)).tocsc()
        largest_panel = _PANEL_SIZES[-1]
        by_row = by_context[:, :largest_panel].tocsr()
        # With a cell's position as row × largest_panel + context, one search finds every edge.
        positions = np.repeat(np.arange(row_count) * largest_panel, np.diff(by_row.indptr))
        positions += by_row.indices
        edge_positions = _PANEL_SIZES[:, None] + np.arange(padded(row_count)) * largest_panel
        singles = [doubles.astype(np.float32) for doubles in values]
        return cls(
            posting_offsets=by_context.indptr.astype(np.int64),
            posting_targets=by_context.indices.astype(np.uint16),
            posting_values=[single[by_context.data] for single in singles],
            row_edges=np.searchsorted(positions, edge_positions),
            row_contexts=by_row.indices.astype(np.uint16),
            row_values=[single[by_row.data] for single in singles],
        )

    def within_budget(self) -> "_SparseTile":
        """Return the tile with any array that there is no room for moved to a file."""
        return _SparseTile(
            posting_values=[kept(values) for values in self.posting_values],
            row_values=[kept(values) for values in self.row_values],
            posting_offsets=kept(self.posting_offsets),
            posting_targets=kept(self.posting_targets),
            row_edges=kept(self.row_edges),
            row_contexts=kept(self.row_contexts),
        )


def _sparse_tiles(offsets: Array) -> list[slice]:
    """Cut the rows into runs of whole lanes, each with few enough cells to be indexed within the budget."""
    row_count = len(offsets) - 1
    most_cells = working_room() // _WORK_FOR_A_CELL
    edges = [0]
    while edges[-1] < row_count:
        start = edges[-1]
        last_cell = min(int(offsets[start]) + most_cells, int(offsets[-1]))
        fitting_rows = int(np.searchsorted(offsets, last_cell, "right")) - 1 - start
        size = min(_MOST_ROWS_IN_A_SPARSE_TILE, padded(max(fitting_rows, 1)))
        edges.append(min(row_count, start + size))
    return [slice(start, stop) for start, stop in pairwise(edges)]


def _context_ranks(matrix: Any) -> Array:
    """Return each context's rank by the number of rows that have it. The commonest has the rank 0."""
    width = matrix.shape[1]
    row_counts = np.zeros(width, np.int64)
    for part in slices(matrix.nnz, _CELLS_COUNTED_AT_ONCE):
        row_counts += np.bincount(matrix.indices[part], minlength=width)
    ranks = np.empty(width, np.int32)
    ranks[np.argsort(-row_counts, kind="stable")] = np.arange(width)
    return ranks


class SparseSums:
    """The rough pass over a sparse matrix, through an inverted index. `tiles` and `block_size` are as in `DenseSums`.

    The commonest contexts would make most of the index's work, so a task puts those in a panel instead.
    """

    block_size = LANES

    def __init__(self, problem: Problem) -> None:
        matrix = problem.matrix
        target_values = problem.targets.values
        self._kind = problem.measure.term_kind
        self.tiles = _sparse_tiles(matrix.indptr)
        self.context_ranks = _context_ranks(matrix)

        def indexed(rows: slice) -> _SparseTile:
            offsets = matrix.indptr[rows.start : rows.stop + 1]
            cells = slice(offsets[0], offsets[-1])
            contexts = self.context_ranks[matrix.indices[cells]]
            values = [whole[cells] for whole in target_values]
            return _SparseTile.of(offsets - offsets[0], contexts, values, matrix.shape[1])

        most_cells = max(int(matrix.indptr[rows.stop] - matrix.indptr[rows.start]) for rows in self.tiles)
        indexes = run(indexed, self.tiles, memory=most_cells * _WORK_FOR_A_CELL)
        self._indexes = [index.within_budget() for index in indexes]

    def sums(self, cells: RowValues, side: Side, tile: int, first_target: int) -> list[Array]:
        """Return what `DenseSums.sums` does, for sparse queries."""
        assert cells.lengths is not None
        index = self._indexes[tile]
        first = first_target - self.tiles[tile].start
        row_edges = index.row_edges[:, first:]
        # These four have an entry for each cell of the queries.
        owners = cells.owners
        contexts = self.context_ranks[cells.columns]
        starts = _posting_starts(index, contexts, first)
        ends = index.posting_offsets[contexts + 1]

        choice = self._cheapest_panel(contexts, ends - starts, row_edges)
        panel_size = _PANEL_SIZES[choice]
        common = np.flatnonzero(contexts < panel_size)
        rare = np.flatnonzero(contexts >= panel_size)
        results = []
        for values, row_values, posting_values in zip(side.values, index.row_values, index.posting_values, strict=True):
            panel = _aligned(panel_size, LANES)
            panel[:] = 0
            panel[contexts[common], owners[common]] = values[common]
            sums = _aligned(LANES, row_edges.shape[1])
            panel_sums(self._kind, panel.ravel(), row_edges[0], row_edges[choice], index.row_contexts, row_values, sums)
            rare_cells = (owners[rare], values[rare].astype(np.float32), starts[rare], ends[rare])
            posting_sums(self._kind, rare_cells, index.posting_targets, posting_values, first, sums)
            results.append(sums[: len(cells.lengths)])
        return results

    def _cheapest_panel(self, contexts: Array, posting_counts: Array, row_edges: Array) -> int:
        """Return the place in `_PANEL_SIZES` of the panel that costs least, less the postings that it spares."""
        size_classes = np.searchsorted(_PANEL_SIZES, contexts, "right") - 1
        spared = offsets_of(np.bincount(size_classes, posting_counts, len(_PANEL_SIZES)))[:-1]
        # The sum of the edges is the number of the targets' cells in the panel, but for a constant.
        return int(np.argmin(_PANEL_COST[self._kind] * row_edges.sum(axis=1) - spared))


def _posting_starts(index: _SparseTile, contexts: Array, first_target: int) -> Array:
    """Return where each context's postings reach `first_target`. One that repeats is searched only once."""
    distinct_contexts, places = np.unique(contexts, return_inverse=True)
    starts: Array = first_postings(index.posting_offsets, index.posting_targets, distinct_contexts, first_target)[
        places
    ]
    return starts
