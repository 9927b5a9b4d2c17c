"""Comparing and clustering a few items by the space's own measure."""

import numpy as np

from firth._arrays import Array
from firth._report import stage
from firth._tasks import serial_blas
from firth.space._scoring import Scorer
from firth.space._space import Space

_LINKS = 10
# A faint link between all items keeps the graph in one piece, so that its leading eigenvectors are settled.
_FAINT = 1e-3


def similarities(space: Space, rows: Array) -> Array:
    """Each of the rows with each. A measure that has a direction is averaged over both."""
    measure, table = space._measure(None), np.empty((len(rows), len(rows)))
    with stage("Comparing", len(rows)) as advance:
        for at, row in enumerate(rows.tolist()):
            table[at] = Scorer.of(space._model, measure, [row]).scores(rows)[0]
            advance(1)
    symmetric: Array = (table + table.T) / 2
    return symmetric


def clusters(space: Space, rows: Array, count: int) -> Array:
    """Spectral clustering of the graph that links each item to its nearest few.

    It uses only the order of the similarities, so it suits every measure. Memory: a few arrays of rows × rows.
    """
    from scipy.linalg import eigh
    from sklearn.cluster import KMeans
    from threadpoolctl import threadpool_limits

    if (size := len(rows)) <= count:
        return np.arange(size)
    table, links = similarities(space, rows), max(1, min(_LINKS, size // count - 1))
    np.fill_diagonal(table, -np.inf)
    graph = (table >= np.partition(table, -links)[:, [-links]]).astype(np.float64)
    graph = graph + graph.T + _FAINT / size
    scales = 1 / np.sqrt(graph.sum(axis=1))
    with serial_blas(), threadpool_limits(1, user_api="openmp"):
        _, axes = eigh(scales[:, None] * graph * scales, subset_by_index=(size - count, size - 1))
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
        found: Array = KMeans(count, n_init=10, random_state=0).fit_predict(axes)
    return found
