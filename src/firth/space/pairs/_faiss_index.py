"""An approximate index from Faiss: rows are clustered, and kept as four bits for each two dimensions."""

from collections.abc import Iterator
from functools import partial
from math import isqrt
from typing import Any

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import import_extra
from firth._base._report import stage
from firth._runtime._blas import repeatably
from firth._runtime._tasks import slices
from firth.space._neighbours import SLACK
from firth.space.pairs._problem import Problem, Propose

# Below this there is too little to learn clusters from, and the exact search takes no time.
FEWEST_ROWS = 2000
_TRAINING_ROWS_FOR_A_CLUSTER = 64
_FEWEST_PROBES = 4
# The index's distances are coarse, so it is asked for several times as many rows as are wanted.
_CANDIDATES_FOR_A_NEIGHBOUR = 5
_ROWS_ADDED_AT_ONCE = 1 << 14
_CELLS_AT_ONCE = 1 << 18


class FaissIndex:
    """The n usable rows of a dense problem, in √n clusters. Rows go by their places among those."""

    def __init__(self, problem: Problem) -> None:
        self._faiss: Any = import_extra("faiss", "ann", "The method ann")
        self._rows = problem.usable
        self._values = problem.targets.values[0]
        row_count = len(self._rows)
        cluster_count = isqrt(row_count)
        code_count = (self._values.shape[1] + 1) // 2
        self._index = self._faiss.index_factory(2 * code_count, f"IVF{cluster_count},PQ{code_count}x4fs")
        training_count = min(row_count, _TRAINING_ROWS_FOR_A_CLUSTER * cluster_count)
        training_places = np.random.default_rng(0).choice(row_count, training_count, replace=False)
        # On one thread, Faiss makes the same index each time.
        with stage("Clustering", row_count) as advance, repeatably():
            self._index.train(self._vectors(training_places))
            for part in slices(row_count, _ROWS_ADDED_AT_ONCE):
                self._index.add(self._vectors(part))
                advance(part.stop - part.start)

    def _vectors(self, places: Array | slice) -> Array:
        """Return some rows, padded to an even width."""
        return np.pad(self._values[self._rows[places]], [(0, 0), (0, self._values.shape[1] % 2)])

    def widening_searches(self, k: int) -> Iterator[Propose]:
        """Yield searches for `k` neighbours that probe ever more clusters, up to half of them."""
        probes = _FEWEST_PROBES
        while probes <= self._index.nlist // 2:
            yield partial(self._propose, probes=probes, k=k)
            probes += probes // 3

    def _propose(self, queries: Array, *, probes: int, k: int) -> tuple[Array, Array]:
        self._faiss.omp_set_num_threads(1)  # For this task's thread alone.
        settings = self._faiss.SearchParametersIVF(nprobe=probes)
        count = min(_CANDIDATES_FOR_A_NEIGHBOUR * k + probes, len(self._rows))
        _, candidates = self._index.search(self._vectors(queries), count, params=settings)
        parts = slices(len(queries), max(_CELLS_AT_ONCE // (count * self._values.shape[1]), 1))
        is_near = np.concatenate([self._is_near(queries[part], candidates[part], k) for part in parts])
        return np.nonzero(is_near)[0], candidates[is_near]

    def _is_near(self, queries: Array, candidates: Array, k: int) -> Array:
        """Return which candidates might be the query itself or its `k` nearest, by distances in single precision.

        `candidates` has a row for each query, with -1 where Faiss found too few.
        """
        gaps = self._values[self._rows[candidates]]
        gaps -= self._values[self._rows[queries], None]
        distances = np.where(candidates >= 0, np.vecdot(gaps, gaps), np.inf)
        farthest = np.sort(distances)[:, : k + 1].max(axis=1, keepdims=True)
        is_near: Array = (candidates >= 0) & (distances <= farthest * (1 + SLACK) + SLACK)
        return is_near
