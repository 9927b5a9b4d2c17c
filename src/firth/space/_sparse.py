"""Compressed sparse rows. SciPy's own class would widen the columns to 64 bits, and is slow to import."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, offsets_of
from firth._runtime._scratch import Growing, allocate
from firth._runtime._tasks import balanced_slices

# Some rows' lengths, columns and values.
Piece = tuple[Array, Array, Array]


def column_type(width: int) -> type[np.integer[Any]]:
    return np.uint16 if width <= 1 << 16 else np.int32


@dataclass
class Sparse:
    """Row `i` has `values[offsets[i]:offsets[i + 1]]` in the like part of `columns`: 6 or 8 bytes a cell."""

    offsets: Indexable
    columns: Indexable
    values: Indexable
    width: int

    @classmethod
    def stacking(cls, pieces: Iterable[Piece], width: int) -> "Sparse":
        lengths, columns, values = [np.empty(0, np.int64)], Growing(column_type(width)), Growing(np.float32)
        for piece in pieces:
            lengths.append(piece[0])
            columns.append(piece[1])
            values.append(piece[2])
        return cls(offsets_of(np.concatenate(lengths)), columns.whole(), values.whole(), width)

    @classmethod
    def of(cls, matrix: Any) -> "Sparse":
        """A copy of a SciPy matrix."""
        rows = matrix.tocsr(copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        return cls.stacking([(np.diff(rows.indptr), rows.indices, rows.data)], rows.shape[1])

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Indexable], width: int) -> "Sparse":
        return cls(arrays["offsets"], arrays["columns"], arrays["values"], width)

    @property
    def arrays(self) -> dict[str, Indexable]:
        return {"offsets": self.offsets, "columns": self.columns, "values": self.values}

    @property
    def height(self) -> int:
        return len(self.offsets) - 1

    def piece(self, rows: slice) -> Piece:
        offsets = self.offsets[rows.start : rows.stop + 1]
        cells = slice(int(offsets[0]), int(offsets[-1]))
        return np.diff(offsets), self.columns[cells], self.values[cells]

    def row(self, row: int) -> tuple[Array, Array]:
        return self.piece(slice(row, row + 1))[1:]

    def copy(self) -> "Sparse":
        return Sparse.stacking(map(self.piece, balanced_slices(self.offsets[:], 1 << 20)), self.width)

    def overwrite(self, pieces: Iterable[Piece]) -> None:
        """Replace the rows, in order, by pieces no longer than the rows that they replace."""
        columns, values = self.columns, self.values
        assert isinstance(columns, np.ndarray)
        assert isinstance(values, np.ndarray)
        lengths, size = [np.empty(0, np.int64)], 0
        for piece in pieces:
            lengths.append(piece[0])
            cells = slice(size, size := size + len(piece[1]))
            columns[cells], values[cells] = piece[1:]
        self.offsets = offsets_of(np.concatenate(lengths))
        for array in (columns, values):
            if array.flags.owndata:
                array.resize(size, refcheck=False)
        self.columns, self.values = (array if len(array) == size else array[:size] for array in (columns, values))


def side_by_side(parts: Sequence[Sparse]) -> Any:
    """One SciPy `csr_array`."""
    from scipy import sparse

    offsets, width = np.sum([part.offsets[:] for part in parts], axis=0), sum(part.width for part in parts)
    index = np.int32 if max(offsets[-1], width) < 2**31 else np.int64
    columns, values = allocate(int(offsets[-1]), index), allocate(int(offsets[-1]), np.float32)
    for rows in balanced_slices(offsets, 1 << 20):
        pieces = [(*part.piece(rows), part.width) for part in parts]
        joined = sparse.hstack(
            [sparse.csr_array((v, c.astype(np.int64), offsets_of(n)), (len(n), w)) for n, c, v, w in pieces], "csr"
        )
        cells = slice(offsets[rows.start], offsets[rows.stop])
        columns[cells], values[cells] = joined.indices, joined.data
    return sparse.csr_array((values, columns, offsets.astype(index)), shape=(len(offsets) - 1, width))


def row_sums(lengths: Array, values: Array) -> Array:
    sums = np.zeros(len(lengths), np.result_type(values, np.int64))
    filled = np.flatnonzero(lengths)
    sums[filled] = np.add.reduceat(values, offsets_of(lengths)[filled], dtype=sums.dtype)
    return sums
