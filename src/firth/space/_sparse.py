"""Compressed sparse rows. SciPy's own class would widen the columns to 64 bits, and is slow to import."""

from collections.abc import Iterable, Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._arrays import Array, Indexable, offsets_of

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
        """The arrays grow in place, so the cells are never held twice."""
        lengths = [np.empty(0, np.int64)]
        columns, values = np.empty(0, column_type(width)), np.empty(0, np.float32)
        for piece in pieces:
            lengths.append(piece[0])
            for array, more in zip((columns, values), piece[1:], strict=True):
                size = len(array)
                array.resize(size + len(more), refcheck=False)
                array[size:] = more
        return cls(offsets_of(np.concatenate(lengths)), columns, values, width)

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
        return Sparse(self.offsets[:].copy(), self.columns[:].copy(), self.values[:].copy(), self.width)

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
        columns.resize(size, refcheck=False)
        values.resize(size, refcheck=False)


def side_by_side(parts: Iterable[Sparse]) -> Any:
    """One SciPy `csr_array`."""
    from scipy import sparse

    arrays = []
    for part in parts:
        index = np.int32 if len(part.values) < 2**31 else np.int64
        cells = part.values[:], part.columns[:].astype(index), part.offsets[:].astype(index)
        arrays.append(sparse.csr_array(cells, shape=(part.height, part.width)))
    return sparse.hstack(arrays, format="csr")


def row_sums(lengths: Array, values: Array) -> Array:
    sums = np.zeros(len(lengths), np.result_type(values, np.int64))
    filled = np.flatnonzero(lengths)
    sums[filled] = np.add.reduceat(values, offsets_of(lengths)[filled], dtype=sums.dtype)
    return sums
