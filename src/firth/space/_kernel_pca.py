"""Principal components in the space of a kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np

from firth._base._arrays import Array, prefixed, ratio, under
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import slices
from firth.space._reduction import MAX_SEED, Reduction
from firth.space._rows import Rows
from firth.space._sparse import Sparse, side_by_side
from firth.space._step import State
from firth.space._svd import multiply
from firth.space._tiles import PANEL, product
from firth.space._weighting import row_norms

MAX_BASIS = 10_000
_NUMBERS_AT_ONCE = 1 << 25
# A larger basis is decomposed by a randomised method.
_EXACT_UP_TO = 1000


@dataclass(frozen=True)
class KernelPCA(Reduction):
    """Kernel PCA, which is not linear. It is fitted on at most 10,000 rows, and the rest are folded in.

    A row's vector is its place along the first `dimensions` principal components in the kernel's space.

    - `kernel`, `gamma`, `degree`: for two rows with the cosine c, `rbf` is exp(-`gamma` (2 - 2c)), and `polynomial`
      is (1 + `gamma` c)^`degree`.
    - `basis`: the kernel's matrix is dense, so scikit-learn gets only that of this many of the most frequent rows.
    - `seed`: of the solver, which is randomised for a basis of over 1,000 rows.
    """

    _spec = "kernel-pca"

    _: KW_ONLY
    kernel: Literal["rbf", "polynomial"] = "rbf"
    gamma: float = 0.5
    degree: int = 2
    basis: int = 5000
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_choice("kernel", ("rbf", "polynomial"))
        self.check_number("gamma", 0.001, 100)
        self.check_number("degree", 1, 5, whole=True)
        self.check_number("basis", 2, MAX_BASIS, whole=True)
        self.check_number("seed", 0, MAX_SEED, whole=True)
        if self.dimensions >= self.basis:
            raise InputError(f"KernelPCA needs a basis of more rows than its {self.dimensions:,} dimensions.")

    def learn_dimensions(self, rows: Rows) -> State:
        from sklearn import decomposition

        basis = self._basis_rows(rows)
        kernel = np.empty((basis.height, basis.height))
        for part, values in self._kernel_columns([basis], basis, "Comparing rows"):
            kernel[:, part] = values
        means = kernel.mean(axis=0)
        # Single precision errs by about this much, which must not pass for a dimension, or for a negative one.
        noise = 1e-6 * kernel.max() * len(kernel) ** 0.5
        kernel[np.diag_indices_from(kernel)] += noise

        solver = "dense" if basis.height <= _EXACT_UP_TO else "randomized"
        model = decomposition.KernelPCA(
            self.dimensions, kernel="precomputed", eigen_solver=solver, random_state=self.seed, copy_X=False
        )
        with serial_blas(), stage("Reducing"):
            squares = model.fit(kernel).eigenvalues_ - noise
        singular_values = np.sqrt(squares[squares > 10 * noise])
        weights = model.eigenvectors_[:, : len(singular_values)] / singular_values
        weights -= weights.mean(axis=0)  # This centres a new row's kernel values.
        return {
            "weights": weights.astype(np.float32),
            "means": means.astype(np.float32),
            "singular_values": singular_values,
            **prefixed("basis", basis.arrays),
        }

    def infer(self, state: State, rows: Rows) -> Array:
        basis = Sparse.from_arrays(under("basis", state), rows.width)
        vectors = np.zeros((len(rows), len(state["singular_values"])), np.float32)
        with serial_blas():
            for part, values in self._kernel_columns(rows.cells, basis, "Projecting"):
                vectors += multiply(values - state["means"][part], state["weights"][part])
        vectors[rows.cells_in_each_row() == 0] = 0
        return vectors

    def _basis_rows(self, rows: Rows) -> Sparse:
        """Return the most frequent of the rows that have cells, as one matrix."""
        filled = np.flatnonzero(rows.cells_in_each_row())
        if len(filled) > self.basis:
            note(f"Kernel PCA is fitted on the {self.basis:,} most frequent of the {len(filled):,} rows.")
        most_frequent = filled[np.argsort(-rows.frequencies[:][filled], kind="stable")[: self.basis]]
        return Sparse.of(side_by_side(rows.cells)[most_frequent])

    def _kernel_columns(self, blocks: Sequence[Sparse], basis: Sparse, doing: str) -> Iterator[tuple[slice, Array]]:
        """Yield runs of the basis's rows, each with the kernel of every row of the blocks with those.

        `doing` is the name under which progress is shown.
        """
        basis_matrix = side_by_side([basis])
        row_scales = _inverse_lengths(blocks)
        basis_scales = _inverse_lengths([basis])
        panels_at_once = max(1, _NUMBERS_AT_ONCE // PANEL // max(basis.width, len(row_scales)))
        with stage(doing, basis.height) as advance:
            for part in slices(basis.height, PANEL * panels_at_once):
                cosines = product(blocks, basis_matrix[part].T.toarray(order="C"))
                cosines *= row_scales[:, None]
                cosines *= basis_scales[part]
                yield part, self._kernel_of(cosines)
                advance(part.stop - part.start)

    def _kernel_of(self, cosines: Array) -> Any:
        if self.kernel == "rbf":
            return np.exp(2 * self.gamma * (cosines - 1))
        return (1 + self.gamma * cosines) ** self.degree


def _inverse_lengths(blocks: Sequence[Sparse]) -> Array:
    return ratio(1, row_norms(blocks)).astype(np.float32)
