"""Singular vectors by Hebbian learning, after Gorrell."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import run, slices
from firth.space._reduction import Reduction, passes_for
from firth.space._rows import Rows
from firth.space._sparse import Sparse, side_by_side
from firth.space._step import State
from firth.space._svd import leading_axes, multiply, signs_of, singular_pairs, sketch_size, svd_state
from firth.space._tiles import product, tiles_of, transposed_product

_BATCHES = 8
_LEAST_BATCH = 256
# What is kept, at the start of a pass, of all that was learnt from less settled vectors.
_MEMORY = 0.25
_FIRST_RATE, _LAST_RATE = 0.05, 0.005


@dataclass(frozen=True)
class HebbianSVD(Reduction):
    """Gorrell's SVD, learnt from a stream of rows. It can treat empty cells as unknown.

    Each row x adds (x · v) x to each vector v, which is kept clear of the stronger vectors. `power` and the
    vectors are as in `SVD`.

    `missing`: a cell with no value is unknown, not zero. Each known cell then pulls its row's and its context's
    vector towards each other by the error in their product, and `decay` pulls both towards zero. A row's vector
    is the best fit to its known cells.
    """

    _spec = "hebbian-svd"

    _: KW_ONLY
    power: float = 0.25
    missing: bool = False
    decay: float = 0.02
    passes: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("power", 0, 2)
        self.check_flags("missing")
        self.check_number("decay", 1e-6, 0.5)
        self.check_number("passes", 1, 100_000, whole=True, optional=True)
        self.check_number("seed", 0, whole=True)

    def _resolved(self, rows: Rows) -> Self:
        limits = (15, 500) if self.missing else (6, 30)
        return replace(self, passes=self.passes or passes_for(rows, self.dimensions, *limits))

    def _learn(self, rows: Rows) -> State:
        assert self.passes
        return self._from_cells(rows, self.passes) if self.missing else self._from_rows(rows, self.passes)

    def _from_rows(self, rows: Rows, passes: int) -> State:
        from scipy.linalg import qr

        matrix, count = side_by_side(rows.cells), int(np.clip(len(rows) // _LEAST_BATCH, 1, _BATCHES))
        # Rows are sorted by frequency, so each batch takes them from all along.
        batches = [Sparse.of(matrix[start::count]) for start in range(count)]
        del matrix
        shape = rows.width, min(sketch_size(self.dimensions), rows.width, len(rows))
        vectors, sums = np.random.default_rng(self.seed).standard_normal(shape, np.float32), np.zeros(shape, np.float32)
        vectors /= np.sqrt(rows.width)
        with serial_blas(), stage("Learning", passes * count) as advance:
            for _ in range(passes):
                sums *= _MEMORY
                for batch in batches:
                    tiles = tiles_of([batch], slice(0, batch.height))
                    sums += transposed_product(tiles, rows.width, product([batch], vectors))
                    vectors, triangle = qr(sums, mode="economic", check_finite=False)
                    vectors = np.multiply(
                        vectors, np.where(triangle.diagonal() < 0, -1, 1), order="C", dtype=np.float32
                    )
                    advance(1)
        # Vectors of nearly equal strength are slow to part, so they are sorted out within their span.
        values, axes = leading_axes(product(rows.cells, vectors), self.dimensions)
        right = multiply(vectors, axes.astype(np.float32))
        return svd_state(values, right * signs_of(right), self.power)

    def _from_cells(self, rows: Rows, passes: int) -> State:
        from firth.space import _kernels

        cells, chance = side_by_side(rows.cells).tocoo(), np.random.default_rng(self.seed)
        order, unit = chance.permutation(cells.nnz), np.sqrt(np.square(cells.data, dtype=np.float64).mean())
        shuffled = cells.row[order], cells.col[order], (cells.data[order] / unit).astype(np.float32)
        del cells, order
        rank = self._rank(rows)
        left, right = (
            (
                chance.normal(0, 0.1 / np.sqrt(rank), (size, rank)) * (np.bincount(seen, minlength=size) > 0)[:, None]
            ).astype(np.float32)
            for size, seen in zip((len(rows), rows.width), shuffled, strict=False)
        )
        with stage("Learning", passes) as advance:
            for rate in np.geomspace(_FIRST_RATE, _LAST_RATE, passes).tolist():
                _kernels.learn_cells(*shuffled, left, right, rate, self.decay)
                advance(1)
        # Left Rightᵀ has the Σ and V of S Aᵀ Rightᵀ, where S and A are Left's own singular values and axes.
        sizes, axes = leading_axes(left, rank)
        values, components = singular_pairs(multiply(right, (axes * sizes * unit).astype(np.float32)), rank)
        rotation = right.T.astype(np.float64) @ components * values ** (self.power - 1)
        return {"factors": right, "rotation": rotation, "components": components, "singular_values": values}

    def _infer(self, state: State, rows: Rows) -> Array:
        """Ridge regression of each row's known cells on their contexts' vectors."""
        matrix, factors, rotation = side_by_side(rows.cells), state["factors"][:], state["rotation"][:]
        vectors = np.zeros((len(rows), rotation.shape[1]), np.float32)

        def fit(part: slice) -> int:
            for row in range(part.start, part.stop):
                cells = slice(*matrix.indptr[row : row + 2])
                if len(known := factors[matrix.indices[cells]].astype(np.float64)):
                    system = known.T @ known + self.decay * len(known) * np.eye(len(rotation))
                    vectors[row] = np.linalg.solve(system, matrix.data[cells] @ known) @ rotation
            return int(part.stop - part.start)

        with serial_blas(), stage("Projecting", len(rows)) as advance:
            for done in run(fit, slices(len(rows), 256)):
                advance(done)
        return vectors
