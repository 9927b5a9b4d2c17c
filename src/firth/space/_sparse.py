"""Compressed sparse rows. SciPy's own class would widen the columns to 64 bits, and is slow to import."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, offsets_of
from firth._runtime._scratch import Growing, allocate
from firth._runtime._tasks import balanced_slices

# Some rows laid end to end: how many cells each row has, then each cell's column, and each cell's value.
# It is a plain tuple so that compiled kernels can take and return it.
Piece = tuple[Array, Array, Array]
_CELLS_AT_ONCE = 1 << 20


def column_type(width: int) -> type[np.integer[Any]]:
    """Return the smaller of the two types for column numbers that can hold a matrix this wide."""
    return np.uint16 if width <= 1 << 16 else np.int32


@dataclass
class Sparse:
    """A sparse matrix in single precision, at 6 or 8 bytes a cell.

    Row `i` has `values[offsets[i]:offsets[i + 1]]`, in the columns that the same part of `columns` gives.
    """

    offsets: Indexable
    columns: Indexable
    values: Indexable
    width: int

    @classmethod
    def stacking(cls, pieces: Iterable[Piece], width: int) -> "Sparse":
        """Return the matrix that has the rows of these pieces, in order. It goes to files if memory is short."""
        lengths = [np.empty(0, np.int64)]
        columns = Growing(column_type(width))
        values = Growing(np.float32)
        for piece_lengths, piece_columns, piece_values in pieces:
            lengths.append(piece_lengths)
            columns.append(piece_columns)
            values.append(piece_values)
        return cls(offsets_of(np.concatenate(lengths)), columns.whole(), values.whole(), width)

    @classmethod
    def of(cls, matrix: Any) -> "Sparse":
        """Return a copy of a SciPy matrix, with its columns in order and no stored zeros."""
        rows = matrix.tocsr(copy=True)
        rows.sum_duplicates()
        rows.eliminate_zeros()
        return cls.stacking([(np.diff(rows.indptr), rows.indices, rows.data)], rows.shape[1])

    @classmethod
    def from_arrays(cls, arrays: Mapping[str, Indexable], width: int) -> "Sparse":
        """Return the matrix whose `arrays` these are, without copying them."""
        return cls(arrays["offsets"], arrays["columns"], arrays["values"], width)

    @property
    def arrays(self) -> dict[str, Indexable]:
        """The three arrays by name, to be saved."""
        return {"offsets": self.offsets, "columns": self.columns, "values": self.values}

    @property
    def height(self) -> int:
        """The number of rows."""
        return len(self.offsets) - 1

    def piece(self, rows: slice) -> Piece:
        """Return the lengths, columns and values of a run of rows. The last two are views."""
        offsets = self.offsets[rows.start : rows.stop + 1]
        cells = slice(int(offsets[0]), int(offsets[-1]))
        return np.diff(offsets), self.columns[cells], self.values[cells]

    def whole_piece(self) -> Piece:
        """Return all the rows as one piece."""
        return self.piece(slice(0, self.height))

    def row(self, row: int) -> tuple[Array, Array]:
        """Return one row's columns and values."""
        _, columns, values = self.piece(slice(row, row + 1))
        return columns, values

    def copy(self) -> "Sparse":
        """Return a copy that can be changed in place."""
        parts = balanced_slices(self.offsets[:], _CELLS_AT_ONCE)
        return Sparse.stacking(map(self.piece, parts), self.width)

    def overwrite(self, pieces: Iterable[Piece]) -> None:
        """Replace the rows in place, in order, by pieces no longer than the rows that they replace."""
        assert isinstance(self.columns, np.ndarray)
        assert isinstance(self.values, np.ndarray)
        lengths = [np.empty(0, np.int64)]
        size = 0
        for piece_lengths, piece_columns, piece_values in pieces:
            end = size + len(piece_columns)
            lengths.append(piece_lengths)
            self.columns[size:end] = piece_columns
            self.values[size:end] = piece_values
            size = end
        self.offsets = offsets_of(np.concatenate(lengths))
        self.columns = _shortened(self.columns, size)
        self.values = _shortened(self.values, size)


def _shortened(array: Array, size: int) -> Array:
    """Return the array's first `size` entries. If it has memory of its own, free the rest in place."""
    if array.flags.owndata:
        array.resize(size, refcheck=False)
    return array if len(array) == size else array[:size]


def side_by_side(parts: Sequence[Sparse]) -> Any:
    """Return one new SciPy `csr_array` with the columns of all these matrices, which must have the same rows."""
    from scipy import sparse

    def as_scipy(part: Sparse, rows: slice) -> Any:
        lengths, columns, values = part.piece(rows)
        return sparse.csr_array((values, columns.astype(np.int64), offsets_of(lengths)), (len(lengths), part.width))

    offsets = np.sum([part.offsets[:] for part in parts], axis=0)
    width = sum(part.width for part in parts)
    cell_count = int(offsets[-1])
    index_type = np.int32 if max(cell_count, width) < 2**31 else np.int64
    all_columns = allocate(cell_count, index_type)
    all_values = allocate(cell_count, np.float32)
    for rows in balanced_slices(offsets, _CELLS_AT_ONCE):
        joined = sparse.hstack([as_scipy(part, rows) for part in parts], "csr")
        cells = slice(offsets[rows.start], offsets[rows.stop])
        all_columns[cells] = joined.indices
        all_values[cells] = joined.data
    return sparse.csr_array((all_values, all_columns, offsets.astype(index_type)), shape=(len(offsets) - 1, width))


def row_sums(lengths: Array, values: Array) -> Array:
    """Return the sum of each row, for rows of these `lengths` whose `values` are laid end to end."""
    sums = np.zeros(len(lengths), np.result_type(values, np.int64))
    filled = np.flatnonzero(lengths)
    sums[filled] = np.add.reduceat(values, offsets_of(lengths)[filled], dtype=sums.dtype)
    return sums
