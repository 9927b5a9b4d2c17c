"""Clustering from similarities."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._blas import repeatably

LINKAGES = ("single", "complete", "average")
_LINKS = 10
# A faint link between all items keeps the graph in one piece, so that its leading eigenvectors are settled.
_FAINT = 1e-3


def spectral_clusters(table: Array, count: int) -> Array:
    """Spectral clustering of the graph that links each item to its nearest few.

    It uses only the order of the similarities, so it suits every measure. Memory: a few arrays like `table`.
    """
    from scipy.linalg import eigh
    from sklearn.cluster import KMeans

    if (size := len(table)) <= count:
        return np.arange(size)
    table, links = table.copy(), max(1, min(_LINKS, size // count - 1))
    np.fill_diagonal(table, -np.inf)
    graph = (table >= np.partition(table, -links)[:, [-links]]).astype(np.float64)
    graph = graph + graph.T + _FAINT / size
    scales = 1 / np.sqrt(graph.sum(axis=1))
    with repeatably():
        _, axes = eigh(scales[:, None] * graph * scales, subset_by_index=(size - count, size - 1))
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
        found: Array = KMeans(count, n_init=10, random_state=0).fit_predict(axes)
    return found


def hierarchy(vectors: Array, count: int, method: str) -> tuple[Array, dict[int, str]]:
    """Each unit vector's cluster after the last merges are undone, and each cluster's path: 1 is a larger branch."""
    from scipy.cluster.hierarchy import linkage, to_tree
    from scipy.spatial.distance import pdist

    branches = {"": to_tree(linkage(pdist(vectors, "sqeuclidean") / 2, method))}
    while len(branches) < count:
        fork = branches.pop(path := max(branches, key=lambda own: branches[own].id))
        for step, branch in enumerate(sorted([fork.left, fork.right], key=lambda own: -own.count), 1):
            branches[f"{path}.{step}".lstrip(".")] = branch
    found = np.empty(len(vectors), int)
    for number, branch in enumerate(branches.values()):
        found[branch.pre_order()] = number
    return found, dict(enumerate(branches))
