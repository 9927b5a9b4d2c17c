"""Principal components in the space of a kernel."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Any, Literal

import numpy as np

from firth._base._arrays import Array, prefixed, under
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import slices
from firth.space._reduction import MAX_SEED, Reduction, row_lengths
from firth.space._rows import Rows
from firth.space._sparse import Sparse, side_by_side
from firth.space._step import State
from firth.space._svd import multiply
from firth.space._tiles import PANEL, product
from firth.space._weighting import ratio, squared_lengths

MAX_BASIS = 10_000
_NUMBERS_AT_ONCE = 1 << 25
_EXACT_UP_TO = 1000


@dataclass(frozen=True)
class KernelPCA(Reduction):
    """Kernel PCA, which is not linear. It is fitted on at most 10,000 rows, and the rest are folded in.

    For two rows with the cosine c, the `kernel` is `rbf`, exp(-`gamma` (2 - 2c)), or `polynomial`,
    (1 + `gamma` c)^`degree`. Its matrix is dense, so scikit-learn gets only that of the `basis` most frequent rows.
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

    def _learn(self, rows: Rows) -> State:
        from sklearn import decomposition

        filled = np.flatnonzero(row_lengths(rows))
        if len(filled) > self.basis:
            note(f"Kernel PCA is fitted on the {self.basis:,} most frequent of the {len(filled):,} rows.")
        chosen = filled[np.argsort(-rows.frequencies[:][filled], kind="stable")[: self.basis]]
        basis = Sparse.of(side_by_side(rows.cells)[chosen])
        kernel = np.empty((len(chosen), len(chosen)))
        for part, values in self._kernel([basis], basis, "Comparing rows"):
            kernel[:, part] = values
        # Single precision errs by about this much, which must not pass for a dimension, or for a negative one.
        noise, means = 1e-6 * kernel.max() * len(kernel) ** 0.5, kernel.mean(axis=0)
        kernel[np.diag_indices_from(kernel)] += noise
        solver = "dense" if len(chosen) <= _EXACT_UP_TO else "randomized"
        model = decomposition.KernelPCA(
            self.dimensions, kernel="precomputed", eigen_solver=solver, random_state=self.seed, copy_X=False
        )
        with serial_blas(), stage("Reducing"):
            squares = model.fit(kernel).eigenvalues_ - noise
        values = np.sqrt(squares[squares > 10 * noise])
        weights = model.eigenvectors_[:, : len(values)] / values
        weights -= weights.mean(axis=0)  # This centres a new row's kernel values.
        state = {"weights": weights.astype(np.float32), "means": means.astype(np.float32), "singular_values": values}
        return {**state, **prefixed("basis", basis.arrays)}

    def _infer(self, state: State, rows: Rows) -> Array:
        basis = Sparse.from_arrays(under("basis", state), rows.width)
        vectors = np.zeros((len(rows), len(state["singular_values"])), np.float32)
        with serial_blas():
            for part, values in self._kernel(rows.cells, basis, "Projecting"):
                vectors += multiply(values - state["means"][part], state["weights"][part])
        vectors[row_lengths(rows) == 0] = 0
        return vectors

    def _kernel(self, blocks: Sequence[Sparse], basis: Sparse, doing: str) -> Iterator[tuple[slice, Array]]:
        """Every row's kernel with a few rows of the basis at a time."""
        matrix, own, theirs = side_by_side([basis]), _inverse_lengths(blocks), _inverse_lengths([basis])
        at_once = PANEL * max(1, _NUMBERS_AT_ONCE // PANEL // max(basis.width, len(own)))
        with stage(doing, basis.height) as advance:
            for part in slices(basis.height, at_once):
                cosines = product(blocks, matrix[part].T.toarray(order="C"))
                cosines *= own[:, None]
                cosines *= theirs[part]
                yield part, self._of_cosines(cosines)
                advance(part.stop - part.start)

    def _of_cosines(self, cosines: Array) -> Any:
        if self.kernel == "rbf":
            return np.exp(2 * self.gamma * (cosines - 1))
        return (1 + self.gamma * cosines) ** self.degree


def _inverse_lengths(blocks: Sequence[Sparse]) -> Array:
    return ratio(1, np.sqrt(sum(map(squared_lengths, blocks)))).astype(np.float32)
