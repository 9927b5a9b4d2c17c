"""Brand's update of a singular value decomposition by more rows."""

from collections.abc import Sequence
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._tasks import slices
from firth.space._reduction import Reduction
from firth.space._rows import Rows
from firth.space._sparse import Sparse
from firth.space._step import State
from firth.space._svd import multiply, singular_pairs, sketch_size, svd_state
from firth.space._tiles import gram_product, product, tiles_of, transposed_product

BATCH = 1000


@dataclass(frozen=True)
class IncrementalSVD(Reduction):
    """Brand's SVD, which takes the rows a batch at a time and sees each once.

    If the rows so far are U Σ Vᵀ, then with a `batch` of rows B they have the Σ and V of Σ Vᵀ stacked on B. That is
    exact until dimensions have to be dropped. `power` and the vectors are as in `SVD`.
    """

    _spec = "incremental-svd"

    _: KW_ONLY
    power: float = 0.25
    batch: int = BATCH

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("power", 0, 2)
        self.check_number("batch", 1, 5000, whole=True)

    def _learn(self, rows: Rows) -> State:
        nothing = svd_state(np.zeros(0), np.zeros((rows.width, 0), np.float32), self.power)
        return extended_svd(nothing, rows.cells, len(rows), self.dimensions, self.power, self.batch)


def extended_svd(state: State, blocks: Sequence[Sparse], height: int, rank: int, power: float, batch: int) -> State:
    """An SVD's state, with the first `height` rows of the blocks taken in."""
    values = state["singular_values"][:]
    scaled, squares = state["projection"][:] * (values ** (2 - power)).astype(np.float32), values**2
    with stage("Reducing", height) as advance:
        for rows in slices(height, batch):
            more = [Sparse.stacking([block.piece(rows)], block.width) for block in blocks]
            scaled, squares = _taking_in(scaled, squares, more, sketch_size(rank))
            advance(rows.stop - rows.start)
        return svd_state(*singular_pairs(scaled, rank), power)


def _taking_in(scaled: Array, squares: Array, blocks: Sequence[Sparse], rank: int) -> tuple[Array, Array]:
    """V Σ and Σ², after these rows.

    Brand orthogonalises the rows against V, which makes them dense. The same small problem comes from their
    products with V Σ and with one another, for which they stay sparse.
    """
    known, height = len(squares), blocks[0].height
    tiles, across = tiles_of(blocks, slice(0, height)), product(blocks, scaled)
    among = gram_product(tiles, np.eye(height, dtype=np.float32))
    squares, axes = np.linalg.eigh(np.block([[np.diag(squares), across.T], [across, among]]))
    squares, axes = squares[::-1][:rank], axes[:, ::-1][:, :rank].astype(np.float32)
    turned = multiply(scaled, axes[:known])
    turned += transposed_product(tiles, len(scaled), axes[known:])
    return turned, squares
