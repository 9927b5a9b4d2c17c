"""A sparse matrix laid out for fast products with dense ones.

A plain product fetches one dense row for each cell, from anywhere in a matrix far larger than the cache.
Here the columns are cut into tiles of 1,024 and the dense matrix into panels 64 wide, so that all the
fetches for a tile fall within 256 KB. One layout serves the matrix and its transpose, at 6 bytes a cell.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._runtime._scratch import allocate
from firth._runtime._tasks import balanced_slices, slices, spread
from firth.space._sparse import Sparse

PANEL = 64
TILE = 1024
_CELLS_AT_ONCE = 1 << 22
_MOST_TILES = 64


def new_panel(height: int, source: Array | None = None) -> Array:
    """Zeros, or `source` padded with them, with each row on whole cache lines."""
    memory = np.zeros(height * PANEL + 16, np.float32)
    skip = -memory.ctypes.data % 64 // 4
    panel = memory[skip : skip + height * PANEL].reshape(height, PANEL)
    if source is not None:
        panel[:, : source.shape[1]] = source
    return panel


@dataclass
class Tile:
    """The rows that have cells in the columns `span`, as compressed rows."""

    span: slice
    rows: Array
    offsets: Array
    columns: Array
    values: Array

    @property
    def size(self) -> int:
        return int(self.offsets[-1] - self.offsets[0])

    def gather(self, source: Array, target: Array) -> None:
        """target += tile @ source, where `source` is the panel's rows for `span`."""
        from firth.space import _kernels

        _kernels.gather(self.rows, self.offsets, self.columns, self.values, source, target)

    def scatter(self, source: Array, target: Array) -> None:
        """target += tile.T @ source, where `target` is the panel's rows for `span`."""
        from firth.space import _kernels

        _kernels.scatter(self.rows, self.offsets, self.columns, self.values, source, target)


def tiles_of(blocks: Sequence[Sparse], rows: slice) -> list[Tile]:
    """Some rows of matrices that stand side by side."""
    shifts = offsets_of([block.width for block in blocks]).tolist()
    return [tile for block, shift in zip(blocks, shifts, strict=False) for tile in _tiles(block, rows, shift)]


def _tiles(block: Sparse, chosen: slice, shift: int) -> list[Tile]:
    from firth.space import _kernels

    piece, spans = block.piece(chosen), slices(block.width, TILE)
    runs, cells = np.zeros((2, len(spans)), np.int64)
    _kernels.count_runs(piece[0], piece[1], runs, cells)
    edges, size = offsets_of(runs).tolist(), len(piece[1])
    rows, offsets = allocate(edges[-1], np.uint32), allocate(edges[-1] + 1, np.uint64)
    local, copied, offsets[-1] = allocate(size, np.uint16), allocate(size, np.float32), size
    _kernels.copy_runs(piece, offsets_of(runs), offsets_of(cells), (rows, offsets, local, copied))
    return [
        Tile(slice(span.start + shift, span.stop + shift), rows[low:high], offsets[low : high + 1], local, copied)
        for span, low, high in zip(spans, edges, edges[1:], strict=False)
        if high > low
    ]


def product(blocks: Sequence[Sparse], dense: Array) -> Array:
    """[blocks side by side] @ dense"""
    result = allocate((blocks[0].height, dense.shape[1]), np.float32)

    def multiply(rows: slice) -> Array:
        tiles, scratch = tiles_of(blocks, rows), new_panel(TILE)
        part = np.empty((rows.stop - rows.start, dense.shape[1]), np.float32)
        for panel in slices(dense.shape[1], PANEL):
            width, target = panel.stop - panel.start, new_panel(len(part))
            for tile in tiles:
                scratch[: tile.span.stop - tile.span.start, :width] = dense[tile.span, panel]
                tile.gather(scratch, target)
            part[:, panel] = target[:, :width]
        return part

    # A row's result takes room too, however few cells it has.
    work = sum(block.offsets[:] for block in blocks) + np.arange(len(result) + 1) * (PANEL + dense.shape[1]) // 2
    tasks = balanced_slices(work, _CELLS_AT_ONCE)
    for rows, part in zip(tasks, spread(multiply, tasks, together=2), strict=True):
        result[rows] = part
    return result


def transposed_product(tiles: Sequence[Tile], width: int, dense: Array) -> Array:
    """tiles.T @ dense, for a matrix `width` columns wide"""

    def multiply(task: tuple[slice, slice]) -> list[Array]:
        source, found = new_panel(len(dense), dense[:, task[0]]), [new_panel(TILE) for _ in tiles[task[1]]]
        for tile, target in zip(tiles[task[1]], found, strict=True):
            tile.scatter(source, target)
        return found

    result, tasks = allocate((width, dense.shape[1]), np.float32), _tasks(tiles, dense, _MOST_TILES)
    for (panel, group), found in zip(tasks, spread(multiply, tasks, memory=task_memory(len(dense))), strict=True):
        for tile, part in zip(tiles[group], found, strict=True):
            result[tile.span, panel] = part[: tile.span.stop - tile.span.start, : panel.stop - panel.start]
    return result


def gram_product(tiles: Sequence[Tile], dense: Array) -> Array:
    """tiles @ tiles.T @ dense. The inner product never leaves the cache."""

    def multiply(task: tuple[slice, slice]) -> Array:
        source, scratch, target = new_panel(len(dense), dense[:, task[0]]), new_panel(TILE), new_panel(len(dense))
        for tile in tiles[task[1]]:
            scratch.fill(0)
            tile.scatter(source, scratch)
            tile.gather(scratch, target)
        return target

    result, tasks = allocate(dense.shape, np.float32), _tasks(tiles, dense, len(tiles))
    for (panel, _), part in zip(tasks, spread(multiply, tasks, memory=task_memory(len(dense))), strict=True):
        result[:, panel] += part[:, : panel.stop - panel.start]
    return result


def task_memory(height: int) -> int:
    """Of a product with tiles of so many rows: two panels, and the result before."""
    return 4 * PANEL * (3 * height + 2 * _MOST_TILES * TILE)


def _tasks(tiles: Sequence[Tile], dense: Array, most: int) -> list[tuple[slice, slice]]:
    """Each panel with each of a few groups of at `most` so many tiles. The data fixes them, so sums round alike."""
    work = offsets_of([tile.size for tile in tiles])
    load = int(np.clip(work[-1] // 4 + 1, _CELLS_AT_ONCE, 16 * _CELLS_AT_ONCE))
    groups = [
        slice(at, min(at + most, own.stop))
        for own in balanced_slices(work, load)
        for at in range(own.start, own.stop, most)
    ]
    return [(panel, group) for group in groups for panel in slices(dense.shape[1], PANEL)]
