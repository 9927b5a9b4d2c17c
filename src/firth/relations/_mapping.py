"""Matching two lists of terms so that their relations correspond (Turney 2008)."""

from itertools import combinations, permutations

import numpy as np

from firth._arrays import Array

MAX_TERMS = 30
_MOST_TO_ENUMERATE = 8
_STARTS = 30


def best_mapping(similarities: Array) -> Array:
    """A distinct target for each source, with the highest sum of `similarities[i, j, target of i, target of j]`.

    Every mapping is tried for up to eight targets. For more, pairs are swapped from several seeded starts.
    """
    sources, targets = len(similarities), similarities.shape[2]
    i, j = np.array(list(permutations(range(sources), 2))).T

    def totals(mappings: Array) -> Array:
        return similarities[i, j, mappings[:, i], mappings[:, j]].sum(axis=1).round(9)  # type: ignore[no-any-return]

    if targets <= _MOST_TO_ENUMERATE:
        options = np.array(list(permutations(range(targets), sources)))
    else:
        swaps = np.tile(np.arange(targets), (1 + targets * (targets - 1) // 2, 1))
        for swap, (a, b) in zip(swaps[1:], combinations(range(targets), 2), strict=True):
            swap[[a, b]] = b, a
        chance, ends = np.random.default_rng(0), []
        for _ in range(_STARTS):
            mapping = chance.permutation(targets)
            while best := int(totals(mapping[swaps]).argmax()):
                mapping = mapping[swaps[best]]
            ends.append(mapping)
        options = np.array(ends)
    chosen: Array = options[totals(options).argmax(), :sources]
    return chosen
