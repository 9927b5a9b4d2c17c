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
_CELLS_AT_ONCE = 1 << 18


class Clusters:
    def __init__(self, problem: Problem) -> None:

        self._faiss: Any = import_extra("faiss", "ann", "The method ann")
        self._rows, self._values = problem.usable, problem.targets.values[0]
        count, width = len(self._rows), -(-self._values.shape[1] // 2) * 2
        self._index = self._faiss.index_factory(width, f"IVF{isqrt(count)},PQ{width // 2}x4fs")
        trained = np.random.default_rng(0).choice(count, min(count, 64 * isqrt(count)), replace=False)
        # On one thread, Faiss makes the same index each time.
        with stage("Clustering", count) as advance, repeatably():
            self._index.train(self._vectors(trained))
            for part in slices(count, 1 << 14):
                self._index.add(self._vectors(part))
                advance(part.stop - part.start)

    def _vectors(self, places: Array | slice) -> Array:
        return np.pad(self._values[self._rows[places]], [(0, 0), (0, self._values.shape[1] % 2)])

    def widening(self, k: int) -> Iterator[Propose]:
        """Searches that look into ever more clusters."""
        probes = 4
        while probes <= self._index.nlist // 2:
            yield partial(self._nearest, probes, k)
            probes += probes // 3

    def _nearest(self, probes: int, k: int, places: Array) -> tuple[Array, Array]:
        self._faiss.omp_set_num_threads(1)  # For this task's thread alone.
        settings = self._faiss.SearchParametersIVF(nprobe=probes)
        _, found = self._index.search(self._vectors(places), min(5 * k + probes, len(self._rows)), params=settings)
        parts = slices(len(places), max(_CELLS_AT_ONCE // (found.shape[1] * self._values.shape[1]), 1))
        kept = np.concatenate([self._is_near(places[part], found[part], k) for part in parts])
        return np.nonzero(kept)[0], found[kept]

    def _is_near(self, places: Array, found: Array, k: int) -> Array:
        """Single precision leaves little more than the row itself and `k` others to score exactly."""
        gaps = self._values[self._rows[found]]
        gaps -= self._values[self._rows[places], None]
        distances = np.where(found >= 0, np.vecdot(gaps, gaps), np.inf)
        farthest = np.sort(distances)[:, : k + 1].max(axis=1, keepdims=True)
        is_near: Array = (found >= 0) & (distances <= farthest * (1 + SLACK) + SLACK)
        return is_near
