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

    If the rows so far are U Σ Vᵀ, then with a batch of rows B they have the Σ and V of Σ Vᵀ stacked on B. That is
    exact until dimensions have to be dropped.

    - `dimensions`, `power`: as in `SVD`, and so are the vectors.
    - `batch`: how many rows to take at a time.
    """

    _spec = "incremental-svd"

    _: KW_ONLY
    power: float = 0.25
    batch: int = BATCH

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("power", 0, 2)
        self.check_number("batch", 1, 5000, whole=True)

    def learn_dimensions(self, rows: Rows) -> State:
        empty = svd_state(np.zeros(0), np.zeros((rows.width, 0), np.float32), self.power)
        return extended_svd(empty, rows.cells, len(rows), self.dimensions, self.power, self.batch)


def extended_svd(state: State, blocks: Sequence[Sparse], height: int, rank: int, power: float, batch: int) -> State:
    """Return an SVD's state with the first `height` rows of the blocks taken in, `batch` at a time.

    `power` must be that with which the state was made. The result has at most `rank` dimensions.
    """
    values = state["singular_values"][:]
    # The projection is V Σ^(power - 1), so this is V Σ.
    scaled_axes = state["projection"][:] * (values ** (2 - power)).astype(np.float32)
    squares = values**2
    with stage("Reducing", height) as advance:
        for rows in slices(height, batch):
            new_rows = [Sparse.stacking([block.piece(rows)], block.width) for block in blocks]
            scaled_axes, squares = _with_rows(scaled_axes, squares, new_rows, sketch_size(rank))
            advance(rows.stop - rows.start)
        values, right = singular_pairs(scaled_axes, rank)
        return svd_state(values, right, power)


def _with_rows(scaled_axes: Array, squares: Array, blocks: Sequence[Sparse], rank: int) -> tuple[Array, Array]:
    """Given V Σ and Σ², return them as they are once the rows of these blocks are taken in.

    Brand orthogonalises the rows against V, which makes them dense. The same small problem comes from their
    products with V Σ and with one another, for which they stay sparse.
    """
    old_rank = len(squares)
    height = blocks[0].height
    tiles = tiles_of(blocks, slice(0, height))
    with_old = product(blocks, scaled_axes)
    with_new = gram_product(tiles, np.eye(height, dtype=np.float32))
    squares, rotation = np.linalg.eigh(np.block([[np.diag(squares), with_old.T], [with_old, with_new]]))
    # They come smallest first.
    squares = squares[::-1][:rank]
    rotation = rotation[:, ::-1][:, :rank].astype(np.float32)
    rotated = multiply(scaled_axes, rotation[:old_rank])
    rotated += transposed_product(tiles, len(scaled_axes), rotation[old_rank:])
    return rotated, squares
