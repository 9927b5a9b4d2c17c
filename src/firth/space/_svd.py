"""Truncated singular value decomposition, by randomised subspace iteration."""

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
_SPARE_DIMENSIONS = 10
# Below this share of the largest singular value, a direction is rounding error.
_NOISE = 1e-5
_ROWS_AT_ONCE = 2048


@dataclass(frozen=True)
class SVD(Step):
    """Truncated singular value decomposition, as in LSA: the best fit by least squares.

    X ≈ U Σ Vᵀ, and a row's vector is its row of U Σ^`power`, that is x V Σ^(`power` - 1).

    - `dimensions`: by default from 50 to 300, rising with the size of the corpus.
    - `power`: 1 is classic LSA. Lower values even out the dimensions, which suits word similarity.
    - `passes`: more bring the last dimensions closer to the exact ones, at two sparse products each.
    - `basis`: fit on this many of the most frequent rows only, and fold the rest in. Rare rows are noisy, so
      this is both faster and better.

    Each dimension's sign is fixed so that its largest entry in V is positive.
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

    def _resolved(self, rows: Rows) -> Self:
        if self.dimensions:
            return self
        tokens = int(rows.frequencies[:].sum())
        sizes = [(1_500_000, 300), (400_000, 200), (150_000, 100), (0, 50)]
        return replace(self, dimensions=next(dimensions for size, dimensions in sizes if tokens >= size))

    def _memory(self, size: Size) -> int:
        return task_memory(min(size.rows, self.basis or size.rows)) + 32 * sketch_size(self.dimensions or 300) ** 2

    def learn(self, rows: Rows) -> State:
        assert self.dimensions
        height = min(len(rows), self.basis or len(rows))
        values, projection = truncated_svd(rows.cells, height, self.dimensions, self.passes, self.seed)
        if len(values) < self.dimensions:
            note(f"These counts have only {plural(len(values), 'dimension')}, not {self.dimensions}.")
        return svd_state(values, projection, self.power)

    def apply(self, state: State, rows: Rows) -> None:
        with stage("Projecting"):
            rows.vectors = product(rows.cells, state["projection"][:])


def svd_state(values: Array, right: Array, power: float) -> State:
    """Uses up `right`."""
    right *= (values ** (power - 1)).astype(np.float32)
    return {"projection": right, "singular_values": values}


def sketch_size(rank: int) -> int:
    """Spare dimensions make the last wanted ones more exact, and cost nothing up to the end of a panel."""
    return -(-(rank + _SPARE_DIMENSIONS) // PANEL) * PANEL


def truncated_svd(blocks: Sequence[Sparse], height: int, rank: int, passes: int, seed: int) -> tuple[Array, Array]:
    """The singular values and right singular vectors of the first `height` rows of the blocks.

    Only the short side is ever orthonormalised. Memory: the tiles, and one dense array as tall as the blocks
    are wide.
    """
    width = sum(block.width for block in blocks)
    sketch = min(sketch_size(rank), height)
    with stage("Reducing", passes + 1) as advance:
        tiles = tiles_of(blocks, slice(0, height))
        basis = np.random.default_rng(seed).standard_normal(
            dtype=np.float32, out=allocate((height, sketch), np.float32)
        )
        for _ in range(passes):
            basis = _orthonormal(gram_product(tiles, basis))
            advance(1)
        # A second time, because the first loses accuracy where singular values are far apart.
        right = transposed_product(tiles, width, _orthonormal(basis))
        del tiles
        return singular_pairs(right, rank)


def singular_pairs(tall: Array, rank: int) -> tuple[Array, Array]:
    """The largest singular values of tall.T that are not rounding error, and its right singular vectors."""
    values, rotation = leading_axes(tall, rank)
    right = multiply(tall, (rotation / values).astype(np.float32))
    right *= signs_of(right)
    return values, right


def leading_axes(tall: Array, rank: int) -> tuple[Array, Array]:
    """The same, of `tall` itself."""
    squares, axes = principal_axes(tall)
    rank = min(rank, int((squares > squares[0] * _NOISE**2).sum()))
    return np.sqrt(squares[:rank]), axes[:, :rank]


def signs_of(columns: Array) -> Array:
    """What makes each column's largest entry positive."""
    return np.where(columns.max(axis=0, initial=0) >= -columns.min(axis=0, initial=0), 1, -1).astype(np.float32)


def principal_axes(tall: Array) -> tuple[Array, Array]:
    """The eigenvalues, largest first, and eigenvectors of tall.T @ tall, in double precision."""

    def gram(rows: slice) -> Array:
        part = tall[rows].astype(np.float64)
        square: Array = part.T @ part
        return square

    squares, axes = np.linalg.eigh(sum(run(gram, slices(len(tall), _ROWS_AT_ONCE))))
    return squares[::-1], axes[:, ::-1]


def _orthonormal(tall: Array) -> Array:
    squares, axes = principal_axes(tall)
    lengths = np.sqrt(np.maximum(squares, squares[0] * 1e-12 + 1e-60))
    return multiply(tall, (axes / lengths).astype(np.float32))


def multiply(tall: Array, small: Array) -> Array:
    result = allocate((len(tall), small.shape[1]), np.float32)
    run_all(lambda rows: np.matmul(tall[rows], small, out=result[rows]), slices(len(tall), _ROWS_AT_ONCE))
    return result
