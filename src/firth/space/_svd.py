"""Truncated singular value decomposition, by randomised subspace iteration.

A matrix called `tall` here is dense, with many rows and few columns. It is decomposed through its small Gram matrix.
"""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass, replace
from typing import Self

import numpy as np

from firth._base._arrays import Array
from firth._base._report import note, plural, stage
from firth._runtime._scratch import allocate
from firth._runtime._tasks import run, run_all, slices
from firth.space._rows import Rows
from firth.space._sparse import Sparse
from firth.space._step import Size, Stage, State, Step
from firth.space._tiles import PANEL, gram_product, product, task_memory, tiles_of, transposed_product

MAX_DIMENSIONS = 10_000
# Below this share of the strongest direction's strength, a direction is rounding error.
NOISE = 1e-5
# The default number of dimensions, by the least number of tokens that gets it.
_DIMENSIONS_BY_TOKENS = {1_500_000: 300, 400_000: 200, 150_000: 100, 0: 50}
_SPARE_DIMENSIONS = 10
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class SVD(Step):
    """Truncated singular value decomposition, as in LSA: the best fit by least squares.

    X ≈ U Σ Vᵀ, and a row's vector is its row of U Σ^`power`, that is x V Σ^(`power` - 1).

    - `dimensions`: by default from 50 to 300, rising with the size of the corpus.
    - `power`: 1 is classic LSA. Lower values even out the dimensions, which suits word similarity.
    - `passes`: more bring the last dimensions closer to the exact ones, at two sparse products each.
    - `basis`: fit on only the first so many rows, and fold the rest in. Of words, those are the most frequent. Rare
      rows are noisy, so this is both faster and better.
    - `seed`: of the random start.

    Each dimension's sign is fixed so that its largest entry in V is positive.

    Here *ship* and *boat* share no context, but are alike once reduced, since *vessel* has the contexts of both:

    >>> import firth, numpy
    >>> table = numpy.array([[2, 0, 0], [0, 2, 0], [2, 2, 0], [0, 0, 3]])
    >>> counts = firth.read_counts(table, rows=["ship", "boat", "vessel", "tree"])
    >>> counts.fit().similarity("ship", "boat")
    0.0
    >>> round(counts.fit(firth.reduce.SVD(2)).similarity("ship", "boat"), 3)
    1.0
    """

    _spec = "svd"
    stage = Stage.REDUCTION

    dimensions: int | None = None
    _: KW_ONLY
    power: float = 0.25
    passes: int = 3
    basis: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        self.check_number("dimensions", 1, MAX_DIMENSIONS, whole=True, optional=True)
        self.check_number("power", 0, 2)
        self.check_number("passes", 1, 100, whole=True)
        self.check_number("basis", 1, whole=True, optional=True)
        self.check_number("seed", 0, whole=True)

    def resolved(self, rows: Rows) -> Self:
        if self.dimensions:
            return self
        tokens = int(rows.frequencies[:].sum())
        default = max(dimensions for least, dimensions in _DIMENSIONS_BY_TOKENS.items() if tokens >= least)
        return replace(self, dimensions=default)

    def memory(self, size: Size) -> int:
        dimensions = self.dimensions or max(_DIMENSIONS_BY_TOKENS.values())
        return task_memory(self._basis_height(size.rows)) + 32 * sketch_size(dimensions) ** 2

    def learn(self, rows: Rows) -> State:
        assert self.dimensions
        height = self._basis_height(len(rows))
        values, right = truncated_svd(rows.cells, height, self.dimensions, self.passes, self.seed)
        note_if_fewer(len(values), self.dimensions)
        return svd_state(values, right, self.power)

    def apply(self, state: State, rows: Rows) -> None:
        rows.vectors = projected(state, rows)

    def _basis_height(self, row_count: int) -> int:
        """Return how many of the rows to fit on."""
        return min(row_count, self.basis or row_count)


def note_if_fewer(dimensions: int, wanted: int) -> None:
    """Tell the user if a reduction found fewer dimensions than were asked for."""
    if dimensions < wanted:
        note(f"These counts have only {plural(dimensions, 'dimension')}, not {wanted}.")


def projected(state: State, rows: Rows) -> Array:
    """Return x P for each row x, where P is the `projection` in a linear reduction's state."""
    with stage("Projecting"):
        return product(rows.cells, state["projection"][:])


def svd_state(values: Array, right: Array, power: float) -> State:
    """Return the state of an SVD with this Σ and V. V is scaled in place, to be the projection V Σ^(`power` - 1)."""
    right *= (values ** (power - 1)).astype(np.float32)
    return {"projection": right, "singular_values": values}


def sketch_size(rank: int) -> int:
    """Return how many dimensions to work with in order to find `rank` of them.

    Spare dimensions make the last wanted ones more exact, and cost nothing up to the end of a panel.
    """
    panels = (rank + _SPARE_DIMENSIONS + PANEL - 1) // PANEL
    return panels * PANEL


def truncated_svd(blocks: Sequence[Sparse], height: int, rank: int, passes: int, seed: int) -> tuple[Array, Array]:
    """Return Σ and V of the first `height` rows of the blocks: at most `rank` singular values, and columns × those.

    Only the short side is ever orthonormalised. Memory: the tiles, and one dense array as tall as the blocks
    are wide.
    """
    width = sum(block.width for block in blocks)
    sketch = min(sketch_size(rank), height)
    with stage("Reducing", passes + 1) as advance:
        tiles = tiles_of(blocks, slice(0, height))
        basis = allocate((height, sketch), np.float32)
        np.random.default_rng(seed).standard_normal(dtype=np.float32, out=basis)
        for _ in range(passes):
            basis = _orthonormal(gram_product(tiles, basis))
            advance(1)
        # A second time, because the first loses accuracy where singular values are far apart.
        right = transposed_product(tiles, width, _orthonormal(basis))
        del tiles
        return singular_pairs(right, rank)


def singular_pairs(tall: Array, rank: int) -> tuple[Array, Array]:
    """Return Σ and V of `tall.T`, cut as in `leading_axes`. V has a row for each of `tall`'s, and fixed signs."""
    values, rotation = leading_axes(tall, rank)
    right = multiply(tall, (rotation / values).astype(np.float32))
    right *= signs_of(right)
    return values, right


def leading_axes(tall: Array, rank: int) -> tuple[Array, Array]:
    """Return Σ and V of `tall`, for the `rank` largest singular values, less any that are rounding error."""
    squares, axes = principal_axes(tall)
    rank = min(rank, int((squares > squares[0] * NOISE**2).sum()))
    return np.sqrt(squares[:rank]), axes[:, :rank]


def signs_of(columns: Array) -> Array:
    """Return, for each column, the 1 or -1 that makes its entry of greatest size positive."""
    is_positive = columns.max(axis=0, initial=0) >= -columns.min(axis=0, initial=0)
    return np.where(is_positive, 1, -1).astype(np.float32)


def principal_axes(tall: Array) -> tuple[Array, Array]:
    """Return the eigenvalues of tall.T @ tall, largest first, and its eigenvectors as columns, in double precision."""

    def gram(rows: slice) -> Array:
        part = tall[rows].astype(np.float64)
        square: Array = part.T @ part
        return square

    squares, axes = np.linalg.eigh(sum(run(gram, slices(len(tall), _ROWS_AT_ONCE))))
    return squares[::-1], axes[:, ::-1]


def _orthonormal(tall: Array) -> Array:
    """Return unit columns, at right angles to one another, that span what these columns span."""
    squares, axes = principal_axes(tall)
    # The floor keeps a direction that is only rounding error from being magnified without bound.
    lengths = np.sqrt(np.maximum(squares, squares[0] * 1e-12 + 1e-60))
    return multiply(tall, (axes / lengths).astype(np.float32))


def multiply(tall: Array, small: Array) -> Array:
    """Return tall @ small in single precision. It goes by fixed runs of rows, so threads change no digit."""
    result = allocate((len(tall), small.shape[1]), np.float32)
    run_all(lambda rows: np.matmul(tall[rows], small, out=result[rows]), slices(len(tall), _ROWS_AT_ONCE))
    return result
