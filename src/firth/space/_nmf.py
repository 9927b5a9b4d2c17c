"""Non-negative matrix factorisation."""

import warnings
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import slices
from firth.space._reduction import Factorisation, strong_dimensions
from firth.space._rows import Rows
from firth.space._sparse import side_by_side
from firth.space._step import State, Values
from firth.space._svd import leading_axes
from firth.space._tiles import product

# scikit-learn reports no progress, so it is called for a few passes at a time.
_PASSES_AT_ONCE = 5


@dataclass(frozen=True)
class NMF(Factorisation):
    """Non-negative matrix factorisation: each row as a sum of parts, which are easy to read.

    scikit-learn's coordinate descent, started from the SVD, makes ‖X - W H‖ small with W, H ≥ 0. Each row of H is
    scaled to unit length, and a row's vector is the w ≥ 0 that brings w H nearest to it.

    - `dimensions`: the number of parts.
    - `passes`: by default from 30 to 200, more for a smaller matrix.
    - `seed`: of the SVD that it starts from.

    >>> import firth, numpy
    >>> table = numpy.array([[6, 8, 0], [0, 0, 2], [3, 4, 1]])
    >>> space = firth.read_counts(table, rows=["pets", "roads", "both"]).fit(firth.reduce.NMF(2))
    >>> space.vector("both").astype(float).round(1).tolist()
    [5.0, 1.0]
    """

    _spec = "nmf"
    needs = Values.NON_NEGATIVE
    pass_limits = (30, 200)

    def learn_dimensions(self, rows: Rows) -> State:
        weights, parts = self._factors(rows)
        lengths = np.linalg.norm(parts, axis=1)
        strengths = np.linalg.norm(weights, axis=0).astype(np.float64) * lengths
        kept = strong_dimensions(strengths)
        components = np.ascontiguousarray(parts[kept].T / lengths[kept])
        return {"components": components, "strengths": strengths[kept]}

    def _factors(self, rows: Rows) -> tuple[Array, Array]:
        """Return W, of rows × parts, and H, of parts × contexts."""
        from sklearn.decomposition import non_negative_factorization
        from sklearn.exceptions import ConvergenceWarning

        assert self.passes
        matrix = side_by_side(rows.cells)
        rank = self._rank(rows)
        weights = None
        parts = None
        with serial_blas(), warnings.catch_warnings(), stage("Factorising", self.passes) as advance:
            warnings.simplefilter("ignore", ConvergenceWarning)
            for passes in slices(self.passes, _PASSES_AT_ONCE):
                count = passes.stop - passes.start
                start = "nndsvda" if weights is None else "custom"
                weights, parts, _ = non_negative_factorization(
                    matrix, weights, parts, rank, init=start, max_iter=count, tol=0, random_state=self.seed
                )
                advance(count)
        assert weights is not None
        assert parts is not None
        return weights, parts

    def infer(self, state: State, rows: Rows) -> Array:
        from scipy.optimize import nnls

        # With Hᵀ = U Σ Vᵀ, the w that brings w H nearest to x brings Σ Vᵀ wᵀ nearest to (x Hᵀ V / Σ)ᵀ. So least
        # squares is exact within the few dimensions that the parts span.
        parts = state["components"][:]
        with serial_blas(), stage("Projecting", len(rows)) as advance:
            values, axes = leading_axes(parts, parts.shape[1])
            system = np.ascontiguousarray((axes * values).T)
            whitening = axes / values
            vectors = product(rows.cells, parts)
            for vector in vectors:
                if vector.any():
                    vector[:], _ = nnls(system, vector @ whitening, maxiter=100 * len(vector))
                advance(1)
        return vectors
