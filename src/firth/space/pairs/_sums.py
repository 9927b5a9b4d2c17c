"""The rough pass: a measure's sums, in single precision, for a block of queries with a tile of targets."""

from dataclasses import dataclass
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

# How many of the commonest contexts a task may put in its panel.
_PANEL_SIZES = np.array([0, 128, 256, 512, 1024, 2048, 4096, 8192, 16384])
# The cost of one cell against a whole panel, in postings.
_PANEL_COST = {PRODUCT: 1.7, COMMON: 4.0, SKEW: 16.0, MIXTURE: 20.0}
_WORK_FOR_A_CELL = 64


def padded(length: int) -> int:
    return -(-length // LANES) * LANES


def _aligned(rows: int, width: int) -> Array:
    """Rows that start on a cache line load twice as fast."""
    memory = np.empty(rows * width + 16, np.float32)
    start = -memory.ctypes.data % 64 // 4
    return memory[start : start + rows * width].reshape(rows, width)


class DenseSums:
    """Products go to BLAS. `block` is the most queries in a task."""

    def __init__(self, problem: Problem, tile: int = 8192) -> None:
        self.kind, self.values = problem.measure._term, problem.targets.values
        self.block = 512 if self.kind == PRODUCT else LANES
        self.tiles = slices(len(problem), tile)

    def sums(self, cells: RowValues, side: Side, tile: int, first: int) -> list[Array]:
        """With the tile's targets from `first` on, which are padded to whole lanes."""
        part = slice(first, self.tiles[tile].stop)
        return [self._sums(a.astype(np.float32), b[part]) for a, b in zip(side.values, self.values, strict=True)]

    def _sums(self, queries: Array, targets: Array) -> Array:
        count, width = targets.shape
        sums = _aligned(padded(len(queries)), padded(count))
        if self.kind == PRODUCT:
            np.matmul(queries, targets.T, out=sums[: len(queries), :count])
            sums[:, count:] = 0
        else:
            panel = _aligned(width, LANES)
            panel[:, : len(queries)], panel[:, len(queries) :] = queries.T, 0
            edges = np.minimum(np.arange(padded(count) + 1), count) * width
            columns = np.tile(np.arange(width, dtype=np.uint16 if width <= 1 << 16 else np.uint32), count)
            panel_sums(self.kind, panel.ravel(), edges[:-1], edges[1:], columns, targets.ravel(), sums)
        return sums[: len(queries)]


@dataclass
class _Tile:
    """Some targets, twice. Contexts are numbered from the commonest.

    By context, they are an inverted index: `offsets`, `targets`, `posted`. By row, `columns` and `values` hold
    the common contexts, and `edges[n]` says where each row's first `_PANEL_SIZES[n]` end.
    """

    offsets: Array
    targets: Array
    posted: list[Array]
    edges: Array
    columns: Array
    values: list[Array]

    @classmethod
    def of(cls, offsets: Array, contexts: Array, values: list[Array], width: int) -> "_Tile":
        from scipy import sparse

        places = np.arange(len(contexts), dtype=np.int32 if len(contexts) < 2**31 else np.int64)
        index: Any = sparse.csr_array((places, contexts, offsets), shape=(len(offsets) - 1, width)).tocsc()
        head = index[:, : _PANEL_SIZES[-1]].tocsr()
        rows = np.repeat(np.arange(head.shape[0]) * _PANEL_SIZES[-1], np.diff(head.indptr))
        wanted = _PANEL_SIZES[:, None] + np.arange(padded(head.shape[0])) * _PANEL_SIZES[-1]
        edges = np.searchsorted(np.add(rows, head.indices, out=rows), wanted)
        singles = [v.astype(np.float32) for v in values]
        postings = index.indptr.astype(np.int64), index.indices.astype(np.uint16), [v[index.data] for v in singles]
        return cls(*postings, edges, head.indices.astype(np.uint16), [v[head.data] for v in singles])

    def held(self) -> "_Tile":
        posted, values = (list(map(kept, own)) for own in (self.posted, self.values))
        return _Tile(kept(self.offsets), kept(self.targets), posted, kept(self.edges), kept(self.columns), values)


def _tiles(offsets: Array, most: int) -> list[slice]:
    """Runs of whole lanes of up to `most` rows, with few enough cells to be indexed within the budget."""
    edges, cells, count = [0], working_room() // _WORK_FOR_A_CELL, len(offsets) - 1
    while (start := edges[-1]) < count:
        fitting = int(np.searchsorted(offsets, min(int(offsets[start]) + cells, int(offsets[-1])), "right")) - 1
        edges.append(min(count, start + min(most, padded(max(fitting - start, 1)))))
    return list(map(slice, edges, edges[1:]))


class SparseSums:
    """An inverted index. The commonest contexts would make most of its work, so a task holds its queries' values
    for those in a dense panel, and runs each target past all its queries at once.
    """

    block = LANES

    def __init__(self, problem: Problem, tile: int = (1 << 16) - LANES) -> None:
        matrix, self.kind = problem.matrix, problem.measure._term
        values, width = problem.targets.values, matrix.shape[1]
        self.tiles, self.numbers = _tiles(matrix.indptr, tile), np.empty(width, np.int32)
        having = sum(np.bincount(matrix.indices[part], minlength=width) for part in slices(matrix.nnz + 1, 1 << 22))
        self.numbers[np.argsort(-having, kind="stable")] = np.arange(width)

        def index(part: slice) -> _Tile:
            offsets = matrix.indptr[part.start : part.stop + 1]
            cells = slice(offsets[0], offsets[-1])
            return _Tile.of(
                offsets - offsets[0], self.numbers[matrix.indices[cells]], [v[cells] for v in values], width
            )

        largest = max(int(matrix.indptr[part.stop] - matrix.indptr[part.start]) for part in self.tiles)
        self._indexes = [own.held() for own in run(index, self.tiles, memory=largest * _WORK_FOR_A_CELL)]

    def sums(self, cells: RowValues, side: Side, tile: int, first: int) -> list[Array]:
        """With the tile's targets from `first` on, which are padded to whole lanes."""
        assert cells.lengths is not None
        index, first = self._indexes[tile], first - self.tiles[tile].start
        contexts, owners, edges = self.numbers[cells.columns], cells.owners, index.edges[:, first:]
        distinct, places = np.unique(contexts, return_inverse=True)
        starts, ends = (
            first_postings(index.offsets, index.targets, distinct, first)[places],
            index.offsets[contexts + 1],
        )
        postings = np.bincount(np.searchsorted(_PANEL_SIZES, contexts, "right") - 1, ends - starts, len(_PANEL_SIZES))
        choice = np.argmin(_PANEL_COST[self.kind] * edges.sum(axis=1) - offsets_of(postings)[:-1])
        size, results = _PANEL_SIZES[choice], []
        common, rare = np.flatnonzero(contexts < size), np.flatnonzero(contexts >= size)
        for own, values, posted in zip(side.values, index.values, index.posted, strict=True):
            panel, sums = _aligned(size, LANES), _aligned(LANES, edges.shape[1])
            panel[:] = 0
            panel[contexts[common], owners[common]] = own[common]
            panel_sums(self.kind, panel.ravel(), edges[0], edges[choice], index.columns, values, sums)
            weights, spans = own[rare].astype(np.float32), (starts[rare], ends[rare])
            posting_sums(self.kind, owners[rare], weights, spans, index.targets, posted, first, sums)
            results.append(sums[: len(cells.lengths)])
        return results
