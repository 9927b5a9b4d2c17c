"""Clustering by committee (Pantel and Lin), in which a word may join one cluster for each of its senses."""

from collections.abc import Iterator

import numpy as np

from firth._base._arrays import Array, unit

_NEIGHBOURS = 12
# A committee must be this tight within, and no nearer than this to an earlier one.
_TIGHT, _DISTINCT = 0.35, 0.5
# A word this near to a committee is accounted for. A further sense must be this near to its committee, too.
_COVERED, _FURTHER_SENSE = 0.45, 0.3
_MOST_SENSES = 4


def committees(vectors: Array) -> Array:
    """The centres of small, tight groups that are far from each other. Words left uncovered then form their own."""
    centres, rest = np.empty((0, vectors.shape[1]), np.float32), vectors
    while len(rest) > 1:
        before = len(centres)
        for _, centre in sorted(_proposals(rest), key=lambda proposal: -proposal[0]):
            if (centres @ centre).max(initial=-1) < _DISTINCT:
                centres = np.vstack([centres, centre])
        if len(centres) == before:
            break
        rest = rest[(rest @ centres.T).max(axis=1) < _COVERED]
    return centres


def _proposals(vectors: Array) -> Iterator[tuple[float, Array]]:
    """For each word, the best average-link cluster among its neighbours, by its size × its mean similarity."""
    from scipy.cluster.hierarchy import fcluster, linkage

    for vector in vectors:
        near = vectors[np.argsort(-(vectors @ vector), kind="stable")[:_NEIGHBOURS]]
        groups = fcluster(linkage(near, "average", "cosine").clip(0), 1 - _TIGHT, "distance")
        sums = np.array([near[groups == group].sum(axis=0) for group in np.unique(groups)])
        sizes = np.bincount(groups)[1:]
        scores = ((sums**2).sum(axis=1) - sizes) / np.maximum(sizes - 1, 1)
        if sizes[best := scores.argmax()] > 1:
            yield float(scores[best]), unit(sums)[best]


def memberships(vectors: Array, centres: Array) -> Array:
    """Words × committees. What a word shares with one is taken out of it, so that its next sense can show."""
    found, rest, everyone = np.zeros((len(vectors), len(centres))), vectors.copy(), np.arange(len(vectors))
    for sense in range(_MOST_SENSES if len(centres) else 0):
        best = (rest @ centres.T).argmax(axis=1)
        cosines, own = (np.einsum("ij,ij->i", side, centres[best]) for side in (rest, vectors))
        joins = (cosines > _FURTHER_SENSE * bool(sense)) & (own > 0)
        found[everyone[joins], best[joins]] = own[joins]
        rest -= (cosines * joins)[:, None] * centres[best]
    return found
