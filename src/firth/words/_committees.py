"""Clustering by committee (Pantel and Lin), in which a word may join one cluster for each of its senses.

A committee is a small, tight group of words that stands for a cluster. All vectors here have length 1.
"""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array, unit

_NEIGHBOURS = 12
_MOST_SENSES = 4
# The rest are cosines. A committee must be this tight within,
_TIGHT = 0.35
# and no nearer than this to an earlier one.
_DISTINCT = 0.5
# A word this near to a committee is accounted for.
_COVERED = 0.45
# What is left of a word must be this near to a committee to count as a further sense.
_FURTHER_SENSE = 0.3


class _ProposedCommittee(NamedTuple):
    score: float
    centre: Array


def committees(vectors: Array) -> Array:
    """Return the centres of small, tight groups that are far from each other, as committees × dimensions.

    The words that no committee covers then form their own, until that gives no new one.
    """
    centres = np.empty((0, vectors.shape[1]), np.float32)
    uncovered = vectors
    while len(uncovered) > 1:
        count_before = len(centres)
        for proposal in sorted(_proposals(uncovered), key=lambda proposal: -proposal.score):
            if (centres @ proposal.centre).max(initial=-1) < _DISTINCT:
                centres = np.vstack([centres, proposal.centre])
        if len(centres) == count_before:
            break
        uncovered = uncovered[(uncovered @ centres.T).max(axis=1) < _COVERED]
    return centres


def _proposals(vectors: Array) -> Iterator[_ProposedCommittee]:
    """Yield, for each word, the best average-link cluster among its neighbours, by its size × its mean cosine."""
    from scipy.cluster.hierarchy import fcluster, linkage

    for vector in vectors:
        neighbours = vectors[np.argsort(-(vectors @ vector), kind="stable")[:_NEIGHBOURS]]
        groups = fcluster(linkage(neighbours, "average", "cosine").clip(0), 1 - _TIGHT, "distance")
        sums = np.array([neighbours[groups == group].sum(axis=0) for group in np.unique(groups)])
        sizes = np.bincount(groups)[1:]
        # For n unit vectors, |sum|² − n adds up the cosines of all n(n − 1) ordered pairs.
        scores = ((sums**2).sum(axis=1) - sizes) / np.maximum(sizes - 1, 1)
        best = scores.argmax()
        if sizes[best] > 1:
            yield _ProposedCommittee(float(scores[best]), unit(sums)[best])


def memberships(vectors: Array, centres: Array) -> Array:
    """Return words × committees: a word's cosine with each committee that it joins, and 0 for the others.

    A word joins the nearest. What it shares with that is taken out of it, so that its next sense can show.
    """
    strengths = np.zeros((len(vectors), len(centres)))
    if not len(centres):
        return strengths
    residues = vectors.copy()
    for sense in range(_MOST_SENSES):
        nearest = (residues @ centres.T).argmax(axis=1)
        overlaps = np.einsum("ij,ij->i", residues, centres[nearest])
        cosines = np.einsum("ij,ij->i", vectors, centres[nearest])
        least_overlap = _FURTHER_SENSE if sense else 0.0
        joins = (overlaps > least_overlap) & (cosines > 0)
        strengths[joins, nearest[joins]] = cosines[joins]
        residues -= (overlaps * joins)[:, None] * centres[nearest]
    return strengths
