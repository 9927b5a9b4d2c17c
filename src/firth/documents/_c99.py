"""Choi's C99: cutting a text so that the sentences within each part rank highest in likeness.

Each cosine between two sentences is replaced by its rank among those around it in the table. The *density* of some
parts is the sum of the ranks within them, over the number of those cells. The cuts are chosen to make it high.
"""

from typing import Any

import numpy as np

from firth._base._arrays import Array, ratio

# A cell is ranked within a square of 11 × 11.
_RANK_REACH = 5
_SMOOTHING = np.array([1, 2, 4, 8, 4, 2, 1]) / 22
# A gain in density is unusual if it is this many standard deviations above the mean.
_UNUSUAL_GAIN = 1.2
_SHORTEST_MEAN_PART = 4
_REFINING_ROUNDS = 3
# A round of refining takes parts × sentences² steps.
_MOST_STEPS_TO_REFINE = 10**9


def c99_cuts(counts: Any, part_count: int | None) -> list[int]:
    """Return the sentences that start a new part, in order. `counts` is sparse, sentences × terms."""
    size = counts.shape[0]
    sums = _RankSums(local_ranks(_cosines(counts)))
    cuts, densities = _greedy_cuts(sums, (part_count or size) - 1)
    part_count = part_count or _natural_part_count(densities, size)
    edges = np.array(sorted([0, *cuts[: part_count - 1], size]))
    if part_count * size**2 < _MOST_STEPS_TO_REFINE:
        edges = _refined(sums, edges)
    return [int(edge) for edge in edges[1:-1]]


def _cosines(counts: Any) -> Array:
    """Return the cosine of each two rows, rounded so that equal ones tie."""
    lengths = np.sqrt(counts.power(2).sum(axis=1))
    return ratio((counts @ counts.T).toarray(), np.outer(lengths, lengths)).round(6)


def local_ranks(table: Array) -> Array:
    """Return, for each cell of a square table, the share of those around it that are lower."""
    size = len(table)
    padded = np.pad(table, _RANK_REACH, constant_values=np.inf)
    lower_counts = np.zeros(table.shape, np.uint8)
    shifts = range(2 * _RANK_REACH + 1)
    for down in shifts:
        for across in shifts:
            lower_counts += padded[down : down + size, across : across + size] < table
    places = np.arange(size)
    sides = np.minimum(places + _RANK_REACH, size - 1) - np.maximum(places - _RANK_REACH, 0) + 1
    return ratio(lower_counts, np.outer(sides, sides) - 1)


class _RankSums:
    """Running sums of a symmetric table of ranks, from which any part's sum takes three look-ups."""

    def __init__(self, ranks: Array) -> None:
        self.size = len(ranks)
        self._sums = np.pad(ranks.cumsum(axis=0).cumsum(axis=1), (1, 0))
        self.total = self._sums[-1, -1]

    def within(self, start: Array, end: Array) -> Any:
        """Return the sum of `ranks[start:end, start:end]` for each start and end."""
        return self._sums[end, end] - 2 * self._sums[start, end] + self._sums[start, start]


def _greedy_cuts(sums: _RankSums, cut_count: int) -> tuple[list[int], list[float]]:
    """Cut again and again where that most raises the density.

    Return the cuts in the order that they were made, and the density before the first and after each.
    """
    cuts: list[int] = []
    uncut = np.arange(1, sums.size)
    total = sums.total
    area = sums.size**2
    densities = [total / area]
    for _ in range(cut_count):
        edges = np.array(sorted([0, *cuts, sums.size]))
        following = edges.searchsorted(uncut)
        starts = edges[following - 1]
        ends = edges[following]
        totals = total - sums.within(starts, ends) + sums.within(starts, uncut) + sums.within(uncut, ends)
        areas = area - 2 * (uncut - starts) * (ends - uncut)
        best = np.argmax(totals / areas)
        total = totals[best]
        area = areas[best]
        cuts.append(int(uncut[best]))
        densities.append(total / area)
        uncut = np.delete(uncut, best)
    return cuts, densities


def _natural_part_count(densities: list[float], sentence_count: int) -> int:
    """Return the number of parts after which the gains in density, smoothed, are no longer unusually high."""
    padded_gains = np.pad(np.diff(densities), len(_SMOOTHING) // 2, "edge")
    gains = np.convolve(padded_gains, _SMOOTHING, "valid")
    is_unusual = gains > gains.mean() + _UNUSUAL_GAIN * gains.std() + 1e-12
    cut_count = int(np.flatnonzero(is_unusual).max(initial=-1)) + 1
    return max(1, min(cut_count + 1, sentence_count // _SHORTEST_MEAN_PART))


def _refined(sums: _RankSums, edges: Array) -> Array:
    """Move the edges towards the best of all, since early cuts were made blind to the later ones.

    This is Dinkelbach's method: with d the density so far, find the parts with the most Σ(ranks - d × cells).
    """
    start, end = np.ogrid[: sums.size + 1, : sums.size + 1]
    for _ in range(_REFINING_ROUNDS):
        density = sums.within(edges[:-1], edges[1:]).sum() / (np.diff(edges) ** 2).sum()
        worth = np.where(start < end, sums.within(start, end) - density * (end - start) ** 2, -np.inf)
        edges = best_edges(worth, len(edges) - 1)
        del worth  # It is as large as the table, and the next would be made beside it.
    return edges


def best_edges(worth: Array, part_count: int) -> Array:
    """Return the edges of the parts that are worth most in all, where one from i to j is worth `worth[i, j]`."""
    # For each end: the most that the parts so far can be worth, and where the last of them then starts.
    best_totals = worth[0]
    best_starts = []
    for _ in range(part_count - 1):
        totals = best_totals[:, None] + worth
        best_starts.append(totals.argmax(axis=0))
        best_totals = totals.max(axis=0)
    edges_backwards = [len(worth) - 1]
    for starts in reversed(best_starts):
        edges_backwards.append(starts[edges_backwards[-1]])
    return np.array([0, *reversed(edges_backwards)])
