"""Singular vectors by Hebbian learning, after Gorrell."""

from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import run, slices
from firth.space._reduction import Reduction, default_passes
from firth.space._rows import Rows
from firth.space._sparse import Sparse, side_by_side
from firth.space._step import State
from firth.space._svd import leading_axes, multiply, signs_of, singular_pairs, sketch_size, svd_state
from firth.space._tiles import product, tiles_of, transposed_product

_MOST_BATCHES = 8
_LEAST_BATCH = 256
# What is kept, at the start of a pass, of all that was learnt from less settled vectors.
_MEMORY = 0.25
# With missing cells, the rate of learning falls from the first pass to the last.
_FIRST_RATE = 0.05
_LAST_RATE = 0.005
_ROWS_AT_ONCE = 256


@dataclass(frozen=True)
class HebbianSVD(Reduction):
    """Gorrell's SVD, learnt from a stream of rows. It can treat empty cells as unknown.

    Each row x adds (x · v) x to each vector v, which is kept clear of the stronger vectors.

    - `dimensions`, `power`: as in `SVD`, and so are the vectors.
    - `missing`: a cell with no value is unknown, not zero. Each known cell then pulls its row's and its context's
      vector towards each other by the error in their product. A row's vector is the best fit to its known cells.
    - `decay`: with `missing`, how hard each cell also pulls both vectors towards zero.
    - `passes`: by default from 6 to 30, or from 15 to 500 with `missing`; more for a smaller matrix.
    - `seed`: of the random start.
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

    def resolved(self, rows: Rows) -> Self:
        limits = (15, 500) if self.missing else (6, 30)
        return replace(self, passes=self.passes or default_passes(rows, self.dimensions, limits))

    def learn_dimensions(self, rows: Rows) -> State:
        assert self.passes
        if self.missing:
            return self._learn_from_cells(rows, self.passes)
        return self._learn_from_rows(rows, self.passes)

    def _learn_from_rows(self, rows: Rows, passes: int) -> State:
        """Return the state of a linear SVD, for which empty cells are zeros."""
        from scipy.linalg import qr

        batches = _batches(rows)
        shape = (rows.width, min(sketch_size(self.dimensions), rows.width, len(rows)))
        vectors = np.random.default_rng(self.seed).standard_normal(shape, np.float32)
        vectors /= np.sqrt(rows.width)
        sums = np.zeros(shape, np.float32)
        with serial_blas(), stage("Learning", passes * len(batches)) as advance:
            for _ in range(passes):
                sums *= _MEMORY
                for batch in batches:
                    tiles = tiles_of([batch], slice(0, batch.height))
                    sums += transposed_product(tiles, rows.width, product([batch], vectors))
                    vectors, triangle = qr(sums, mode="economic", check_finite=False)
                    # QR may turn a vector round, and it would then undo the sums so far.
                    signs = np.where(triangle.diagonal() < 0, -1, 1)
                    vectors = np.multiply(vectors, signs, order="C", dtype=np.float32)
                    advance(1)
        # Vectors of nearly equal strength are slow to part, so they are sorted out within their span.
        values, axes = leading_axes(product(rows.cells, vectors), self.dimensions)
        right = multiply(vectors, axes.astype(np.float32))
        return svd_state(values, right * signs_of(right), self.power)

    def _learn_from_cells(self, rows: Rows, passes: int) -> State:
        """Return the state of a fit to the known cells alone, as Left Rightᵀ.

        `factors` is Right, and `rotation` turns a row of Left into the vector that an SVD of the fit would give it.
        """
        from firth.space import _kernels

        generator = np.random.default_rng(self.seed)
        cells = side_by_side(rows.cells).tocoo()
        order = generator.permutation(cells.nnz)
        # The rates suit values whose root mean square is 1.
        scale = np.sqrt(np.square(cells.data, dtype=np.float64).mean())
        cell_rows = cells.row[order]
        cell_columns = cells.col[order]
        cell_values = (cells.data[order] / scale).astype(np.float32)
        del cells, order

        rank = self._rank(rows)
        left = _random_start(generator, len(rows), rank, used=cell_rows)
        right = _random_start(generator, rows.width, rank, used=cell_columns)
        with stage("Learning", passes) as advance:
            for rate in np.geomspace(_FIRST_RATE, _LAST_RATE, passes).tolist():
                _kernels.learn_cells(cell_rows, cell_columns, cell_values, left, right, rate, self.decay)
                advance(1)

        # Left Rightᵀ has the Σ and V of S Aᵀ Rightᵀ, where S and A are Left's own singular values and axes.
        left_values, left_axes = leading_axes(left, rank)
        mixing = (left_axes * left_values * scale).astype(np.float32)
        values, components = singular_pairs(multiply(right, mixing), rank)
        rotation = right.T.astype(np.float64) @ components * values ** (self.power - 1)
        return {"factors": right, "rotation": rotation, "components": components, "singular_values": values}

    def infer(self, state: State, rows: Rows) -> Array:
        matrix = side_by_side(rows.cells)
        factors = state["factors"][:]
        rotation = state["rotation"][:]
        vectors = np.zeros((len(rows), rotation.shape[1]), np.float32)

        def fit(part: slice) -> int:
            """Regress each row's known cells on their contexts' vectors, with a ridge. Return the number of rows."""
            for row in range(part.start, part.stop):
                cells = slice(*matrix.indptr[row : row + 2])
                known = factors[matrix.indices[cells]].astype(np.float64)
                if len(known):
                    system = known.T @ known + self.decay * len(known) * np.eye(len(rotation))
                    vectors[row] = np.linalg.solve(system, matrix.data[cells] @ known) @ rotation
            return int(part.stop - part.start)

        with serial_blas(), stage("Projecting", len(rows)) as advance:
            for done in run(fit, slices(len(rows), _ROWS_AT_ONCE)):
                advance(done)
        return vectors


def _batches(rows: Rows) -> list[Sparse]:
    """Deal the rows into a few batches. They are sorted by frequency, so each batch takes them from all along."""
    matrix = side_by_side(rows.cells)
    count = int(np.clip(len(rows) // _LEAST_BATCH, 1, _MOST_BATCHES))
    return [Sparse.of(matrix[start::count]) for start in range(count)]


def _random_start(generator: "np.random.Generator", count: int, rank: int, *, used: Array) -> Array:
    """Return `count` short random vectors. Those whose numbers are not in `used` would never learn, so are zero."""
    is_used = np.bincount(used, minlength=count) > 0
    vectors: Array = (generator.normal(0, 0.1 / np.sqrt(rank), (count, rank)) * is_used[:, None]).astype(np.float32)
    return vectors
