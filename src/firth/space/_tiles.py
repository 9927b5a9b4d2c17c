"""A sparse matrix laid out for fast products with dense ones.

A plain product fetches one dense row for each cell, from anywhere in a matrix far larger than the cache.
Here the columns are cut into tiles of 1,024 and the dense matrix into panels 64 wide, so that all the
fetches for a tile fall within 256 KB. One layout serves the matrix and its transpose, at 6 bytes a cell.
"""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np

from firth._arrays import Array, offsets_of
from firth._tasks import balanced_slices, run, run_all, slices
from firth.space._sparse import Sparse

PANEL = 64
TILE = 1024
_CELLS_AT_ONCE = 1 << 22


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

    lengths, columns, values = block.piece(chosen)
    spans = slices(block.width, TILE)
    most = int(np.minimum(lengths, len(spans)).sum())
    rows, starts = np.empty(most, np.uint32), np.empty(most + 1, np.int64)
    count = _kernels.find_runs(lengths, columns, rows, starts)
    tile_of_run = columns[starts[:count]] // TILE
    order = np.argsort(tile_of_run, kind="stable")
    offsets = offsets_of(np.diff(starts[: count + 1])[order]).astype(np.uint64)
    local, copied = np.empty(len(columns), np.uint16), np.empty(len(columns), np.float32)
    _kernels.copy_runs(starts[order].astype(np.uint64), offsets, columns, values, local, copied)
    rows, edges = rows[order], offsets_of(np.bincount(tile_of_run, minlength=len(spans))).tolist()
    return [
        Tile(
            slice(span.start + shift, span.stop + shift),
            rows[low:high],
            offsets[low : high + 1],
            local,
            copied,
        )
        for span, low, high in zip(spans, edges, edges[1:], strict=False)
        if high > low
    ]


def product(blocks: Sequence[Sparse], dense: Array) -> Array:
    """[blocks side by side] @ dense"""
    result = np.empty((blocks[0].height, dense.shape[1]), np.float32)

    def multiply(rows: slice) -> None:
        tiles, scratch = tiles_of(blocks, rows), new_panel(TILE)
        for panel in slices(dense.shape[1], PANEL):
            width, target = panel.stop - panel.start, new_panel(rows.stop - rows.start)
            for tile in tiles:
                scratch[: tile.span.stop - tile.span.start, :width] = dense[tile.span, panel]
                tile.gather(scratch, target)
            result[rows, panel] = target[:, :width]

    run_all(multiply, balanced_slices(np.sum([block.offsets[:] for block in blocks], axis=0), _CELLS_AT_ONCE))
    return result


def transposed_product(tiles: Sequence[Tile], width: int, dense: Array) -> Array:
    """tiles.T @ dense, for a matrix `width` columns wide"""
    result = np.zeros((width, dense.shape[1]), np.float32)

    def multiply(task: tuple[slice, Sequence[Tile]]) -> None:
        panel, group = task
        source, scratch = new_panel(len(dense), dense[:, panel]), new_panel(TILE)
        for tile in group:
            scratch.fill(0)
            tile.scatter(source, scratch)
            result[tile.span, panel] = scratch[: tile.span.stop - tile.span.start, : panel.stop - panel.start]

    run_all(multiply, _tasks(tiles, dense))
    return result


def gram_product(tiles: Sequence[Tile], dense: Array) -> Array:
    """tiles @ tiles.T @ dense. The inner product never leaves the cache."""

    def multiply(task: tuple[slice, Sequence[Tile]]) -> tuple[slice, Array]:
        panel, group = task
        source, scratch, target = (
            new_panel(len(dense), dense[:, panel]),
            new_panel(TILE),
            new_panel(len(dense)),
        )
        for tile in group:
            scratch.fill(0)
            tile.scatter(source, scratch)
            tile.gather(scratch, target)
        return panel, target[:, : panel.stop - panel.start]

    result = np.zeros(dense.shape, np.float32)
    for panel, part in run(multiply, _tasks(tiles, dense)):
        result[:, panel] += part
    return result


def _tasks(tiles: Sequence[Tile], dense: Array) -> list[tuple[slice, Sequence[Tile]]]:
    """Each panel with each of a few groups of tiles. The groups are fixed, so sums always round alike."""
    work = offsets_of([tile.size for tile in tiles])
    groups = balanced_slices(work, max(int(work[-1]) // 4 + 1, _CELLS_AT_ONCE))
    return [(panel, tiles[group]) for group in groups for panel in slices(dense.shape[1], PANEL)]
