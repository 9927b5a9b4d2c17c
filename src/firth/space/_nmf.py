"""Non-negative matrix factorisation."""

import warnings
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import slices
from firth.space._reduction import Factorisation
from firth.space._rows import Rows
from firth.space._sparse import side_by_side
from firth.space._step import State, Values
from firth.space._svd import leading_axes
from firth.space._tiles import product

_PASSES_AT_ONCE = 5


@dataclass(frozen=True)
class NMF(Factorisation):
    """Non-negative matrix factorisation: each row as a sum of parts, which are easy to read.

    scikit-learn's coordinate descent, started from the SVD, makes ‖X - W H‖ small with W, H ≥ 0. Each row of H is
    scaled to unit length, and a row's vector is the w ≥ 0 that brings w H nearest to it.
    """

    _spec = "nmf"
    needs = Values.NON_NEGATIVE
    _passes_between = (30, 200)

    def _learn(self, rows: Rows) -> State:
        from sklearn.decomposition import non_negative_factorization
        from sklearn.exceptions import ConvergenceWarning

        assert self.passes
        matrix, weights, parts = side_by_side(rows.cells), None, None
        with serial_blas(), warnings.catch_warnings(), stage("Factorising", self.passes) as advance:
            warnings.simplefilter("ignore", ConvergenceWarning)
            for passes in slices(self.passes, _PASSES_AT_ONCE):
                settings = {"init": "custom" if passes.start else "nndsvda", "max_iter": passes.stop - passes.start}
                weights, parts, _ = non_negative_factorization(
                    matrix, weights, parts, self._rank(rows), tol=0, random_state=self.seed, **settings
                )
                advance(passes.stop - passes.start)
        assert weights is not None
        assert parts is not None
        lengths = np.linalg.norm(parts, axis=1)
        strengths = np.linalg.norm(weights, axis=0).astype(np.float64) * lengths
        order = np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths > strengths.max() * 1e-5)]
        components = np.ascontiguousarray(parts[order].T / lengths[order])
        return {"components": components, "strengths": strengths[order]}

    def _infer(self, state: State, rows: Rows) -> Array:
        """Exact least squares, within the few dimensions that the parts span."""
        from scipy.optimize import nnls

        parts = state["components"][:]
        with serial_blas(), stage("Projecting", len(rows)) as advance:
            values, axes = leading_axes(parts, parts.shape[1])
            system, vectors = np.ascontiguousarray((axes * values).T), product(rows.cells, parts)
            whitening = axes / values
            for vector in vectors:
                if vector.any():
                    vector[:] = nnls(system, vector @ whitening, maxiter=100 * len(vector))[0]
                advance(1)
        return vectors
