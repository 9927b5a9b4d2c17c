"""Hearst's TextTiling: cutting a text at the deepest valleys in the cosine between the words around each gap.

Gap `n` lies between the sentences `n` and `n + 1`.
"""

from typing import Any

import numpy as np

from firth._base._arrays import Array

_BLOCK_WORDS = 60
# In sentences, where the number of parts is left to the method.
_LEAST_BETWEEN_CUTS = 3


def texttiling_cuts(counts: Any, part_count: int | None) -> list[int]:
    """Return the sentences that start a new part, in order. `counts` is sparse, sentences × terms."""
    scores = _gap_scores(counts)
    left_peaks = _peaks_before(scores)
    right_peaks = _peaks_before(scores[::-1])[::-1]
    depths = left_peaks + right_peaks - 2 * scores
    is_valley = (left_peaks > scores) & (right_peaks > scores)
    # Valleys come first, from the deepest, and then the other gaps.
    gaps = np.lexsort((-depths, ~is_valley)).tolist()
    if part_count:
        return sorted(gap + 1 for gap in gaps[: part_count - 1])
    if not is_valley.any():
        return []

    least_depth = depths[is_valley].mean() - depths[is_valley].std() / 2
    cuts: list[int] = []
    for gap in gaps:
        is_deep = is_valley[gap] and depths[gap] >= least_depth
        if is_deep and all(abs(gap + 1 - cut) >= _LEAST_BETWEEN_CUTS for cut in cuts):
            cuts.append(gap + 1)
    return sorted(cuts)


def cosine(a: Array, b: Array) -> float:
    """Return the cosine between two vectors, or 0 if either is empty."""
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1))


def _gap_scores(counts: Any) -> Array:
    """Return the cosine across each gap, between the whole sentences that hold a block of words on either side."""
    size = counts.shape[0]
    words_before = np.append(0, np.cumsum(counts.sum(axis=1)))
    middles = np.arange(1, size)
    starts = np.clip(words_before.searchsorted(words_before[middles] - _BLOCK_WORDS, "right") - 1, 0, middles - 1)
    ends = np.clip(words_before.searchsorted(words_before[middles] + _BLOCK_WORDS), middles + 1, size)
    scores = [
        cosine(counts[start:middle].sum(axis=0), counts[middle:end].sum(axis=0))
        for start, middle, end in zip(starts, middles, ends, strict=True)
    ]
    return np.array(scores)


def _peaks_before(scores: Array) -> Array:
    """Return the score that is reached from each place by going back for as long as the scores do not fall."""
    peaks = scores.copy()
    for place in range(1, len(scores)):
        if scores[place - 1] >= scores[place]:
            peaks[place] = peaks[place - 1]
    return peaks
