"""Clustering from similarities."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._blas import repeatably

LINKAGES = ("single", "complete", "average")
_MOST_LINKS = 10
# A faint link between all items keeps the graph in one piece, so that its leading eigenvectors are settled.
_FAINT = 1e-3


def spectral_clusters(table: Array, count: int) -> Array:
    """Return each item's cluster, out of `count`, given a square `table` of their similarities.

    It is spectral clustering of the graph that links each item to its nearest few. That uses only the order of the
    similarities, so it suits every measure. Memory: a few arrays like `table`.
    """
    from scipy.linalg import eigh
    from sklearn.cluster import KMeans

    size = len(table)
    if size <= count:
        return np.arange(size)
    # An item has no more links than a cluster of the mean size has other items.
    links = max(1, min(_MOST_LINKS, size // count - 1))
    table = table.copy()
    np.fill_diagonal(table, -np.inf)
    weakest_links = np.partition(table, -links)[:, [-links]]
    graph = (table >= weakest_links).astype(np.float64)
    graph = graph + graph.T + _FAINT / size
    scales = 1 / np.sqrt(graph.sum(axis=1))
    with repeatably():
        _, axes = eigh(scales[:, None] * graph * scales, subset_by_index=(size - count, size - 1))
        axes /= np.linalg.norm(axes, axis=1, keepdims=True)
        clusters: Array = KMeans(count, n_init=10, random_state=0).fit_predict(axes)
    return clusters


def hierarchy(vectors: Array, count: int, method: str) -> tuple[Array, dict[int, str]]:
    """Cluster unit vectors by one of the `LINKAGES`, and undo the last merges until there are `count` clusters.

    Return each vector's cluster, and each cluster's path from the root, such as `2.1`, where 1 is the larger branch.
    """
    from scipy.cluster.hierarchy import linkage, to_tree
    from scipy.spatial.distance import pdist

    # Between unit vectors, half the squared distance is 1 - cosine.
    root = to_tree(linkage(pdist(vectors, "sqeuclidean") / 2, method))
    branches = {"": root}
    while len(branches) < count:
        latest_path = max(branches, key=lambda path: branches[path].id)  # Merges are numbered in order.
        fork = branches.pop(latest_path)
        larger_first = sorted([fork.left, fork.right], key=lambda branch: -branch.count)
        for turn, branch in enumerate(larger_first, 1):
            branches[f"{latest_path}.{turn}".lstrip(".")] = branch
    clusters = np.empty(len(vectors), int)
    for cluster, branch in enumerate(branches.values()):
        clusters[branch.pre_order()] = cluster
    return clusters, dict(enumerate(branches))
