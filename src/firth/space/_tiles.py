"""A sparse matrix laid out for fast products with dense ones.

A plain product fetches one dense row for each cell, from anywhere in a matrix far larger than the cache.
Here the columns are cut into tiles of 1,024 and the dense matrix into panels 64 wide, so that all the
fetches for a tile fall within 256 KB. One layout serves the matrix and its transpose, at 6 bytes a cell.

All the products are in single precision.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._runtime._scratch import allocate
from firth._runtime._tasks import balanced_slices, slices, spread
from firth.space._sparse import Sparse

# The kernels need these to be `_simd.LANES` and 2 ** `_kernels.TILE_BITS`. To import those would load Numba.
PANEL = 64
TILE = 1024
_CELLS_AT_ONCE = 1 << 22
_MOST_TILES = 64
_CACHE_LINE_BYTES = 64
_NUMBER_BYTES = 4


def new_panel(height: int, source: Array | None = None) -> Array:
    """Return `height` × `PANEL` zeros, or `source` padded with them, with each row on whole cache lines."""
    memory = np.zeros(height * PANEL + _CACHE_LINE_BYTES // _NUMBER_BYTES, np.float32)
    start = -memory.ctypes.data % _CACHE_LINE_BYTES // _NUMBER_BYTES
    panel = memory[start : start + height * PANEL].reshape(height, PANEL)
    if source is not None:
        panel[:, : source.shape[1]] = source
    return panel


@dataclass
class Tile:
    """The part of a sparse matrix that lies in the columns `span`.

    `rows` lists the rows that have cells there. The i-th of them has `values[offsets[i]:offsets[i + 1]]`, in `columns`
    that count from the start of the span. The tiles of one block share their `columns` and `values`.
    """

    span: slice
    rows: Array
    offsets: Array
    columns: Array
    values: Array

    @property
    def size(self) -> int:
        """The number of cells."""
        return int(self.offsets[-1] - self.offsets[0])

    def gather(self, source: Array, target: Array) -> None:
        """Add tile @ source to the panel `target`, where `source` is a panel's rows for `span`."""
        from firth.space import _kernels

        _kernels.gather(self.rows, self.offsets, self.columns, self.values, source, target)

    def scatter(self, source: Array, target: Array) -> None:
        """Add tile.T @ source to `target`, which is a panel's rows for `span`."""
        from firth.space import _kernels

        _kernels.scatter(self.rows, self.offsets, self.columns, self.values, source, target)


def tiles_of(blocks: Sequence[Sparse], rows: slice) -> list[Tile]:
    """Return some rows of matrices that stand side by side, as tiles. A tile with no cells is left out."""
    tiles = []
    first_column = 0
    for block in blocks:
        tiles += _tiles_of_block(block, rows, first_column)
        first_column += block.width
    return tiles


def _tiles_of_block(block: Sparse, rows: slice, first_column: int) -> list[Tile]:
    from firth.space import _kernels

    lengths, columns, values = block.piece(rows)
    spans = slices(block.width, TILE)
    run_counts = np.zeros(len(spans), np.int64)
    cell_counts = np.zeros(len(spans), np.int64)
    _kernels.count_runs(lengths, columns, run_counts, cell_counts)

    run_edges = offsets_of(run_counts).tolist()
    tile_rows = allocate(run_edges[-1], np.uint32)
    tile_offsets = allocate(run_edges[-1] + 1, np.uint64)
    tile_offsets[-1] = len(columns)
    tile_columns = allocate(len(columns), np.uint16)
    tile_values = allocate(len(columns), np.float32)
    _kernels.copy_runs(
        (lengths, columns, values),
        offsets_of(run_counts),
        offsets_of(cell_counts),
        (tile_rows, tile_offsets, tile_columns, tile_values),
    )

    tiles = []
    for span, start, stop in zip(spans, run_edges[:-1], run_edges[1:], strict=True):
        if stop > start:
            shifted = slice(span.start + first_column, span.stop + first_column)
            tiles.append(
                Tile(shifted, tile_rows[start:stop], tile_offsets[start : stop + 1], tile_columns, tile_values)
            )
    return tiles


def product(blocks: Sequence[Sparse], dense: Array) -> Array:
    """Return X @ dense, where X is the blocks side by side."""
    height = blocks[0].height
    dimensions = dense.shape[1]
    result = allocate((height, dimensions), np.float32)

    def multiply(rows: slice) -> Array:
        tiles = tiles_of(blocks, rows)
        source = new_panel(TILE)
        part = np.empty((_length(rows), dimensions), np.float32)
        for panel in slices(dimensions, PANEL):
            width = _length(panel)
            target = new_panel(len(part))
            for tile in tiles:
                source[: tile.span.stop - tile.span.start, :width] = dense[tile.span, panel]
                tile.gather(source, target)
            part[:, panel] = target[:, :width]
        return part

    # A row's result takes room too, however few cells it has.
    work = sum(block.offsets[:] for block in blocks) + np.arange(height + 1) * (PANEL + dimensions) // 2
    tasks = balanced_slices(work, _CELLS_AT_ONCE)
    for rows, part in zip(tasks, spread(multiply, tasks, batch_size=2), strict=True):
        result[rows] = part
    return result


class _PanelTask(NamedTuple):
    """One share of a product: the dense matrix's columns `panel`, with a run of the list of `tiles`."""

    panel: slice
    tiles: slice


def transposed_product(tiles: Sequence[Tile], width: int, dense: Array) -> Array:
    """Return X.T @ dense, where X is the matrix of these tiles, and is `width` columns wide."""

    def multiply(task: _PanelTask) -> list[Array]:
        source = new_panel(len(dense), dense[:, task.panel])
        targets = [new_panel(TILE) for _ in tiles[task.tiles]]
        for tile, target in zip(tiles[task.tiles], targets, strict=True):
            tile.scatter(source, target)
        return targets

    result = allocate((width, dense.shape[1]), np.float32)
    tasks = _panel_tasks(tiles, dense, most_tiles=_MOST_TILES)
    for task, parts in zip(tasks, spread(multiply, tasks, memory=task_memory(len(dense))), strict=True):
        for tile, part in zip(tiles[task.tiles], parts, strict=True):
            result[tile.span, task.panel] = part[: _length(tile.span), : _length(task.panel)]
    return result


def gram_product(tiles: Sequence[Tile], dense: Array) -> Array:
    """Return X @ X.T @ dense, where X is the matrix of these tiles. The inner product never leaves the cache."""

    def multiply(task: _PanelTask) -> Array:
        source = new_panel(len(dense), dense[:, task.panel])
        inner = new_panel(TILE)
        target = new_panel(len(dense))
        for tile in tiles[task.tiles]:
            inner.fill(0)
            tile.scatter(source, inner)
            tile.gather(inner, target)
        return target

    result = allocate(dense.shape, np.float32)
    tasks = _panel_tasks(tiles, dense, most_tiles=len(tiles))
    for task, part in zip(tasks, spread(multiply, tasks, memory=task_memory(len(dense))), strict=True):
        result[:, task.panel] += part[:, : _length(task.panel)]
    return result


def task_memory(height: int) -> int:
    """Return the bytes for one task of a product with tiles of so many rows: two panels, and the result before."""
    return _NUMBER_BYTES * PANEL * (3 * height + 2 * _MOST_TILES * TILE)


def _panel_tasks(tiles: Sequence[Tile], dense: Array, *, most_tiles: int) -> list[_PanelTask]:
    """Pair each panel with each of a few groups of tiles.

    The groups depend only on the data, and not on the number of threads, so sums always round alike.
    """
    work = offsets_of([tile.size for tile in tiles])
    load = int(np.clip(work[-1] // 4 + 1, _CELLS_AT_ONCE, 16 * _CELLS_AT_ONCE))
    groups = [
        slice(start, min(start + most_tiles, balanced.stop))
        for balanced in balanced_slices(work, load)
        for start in range(balanced.start, balanced.stop, most_tiles)
    ]
    return [_PanelTask(panel, group) for group in groups for panel in slices(dense.shape[1], PANEL)]


def _length(span: slice) -> int:
    length: int = span.stop - span.start
    return length
