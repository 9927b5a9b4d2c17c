"""Bayardo, Ma and Srikant's pruning: skip a row's commonest contexts if alone they cannot reach the threshold.

They would make most of the work. Without them a rough key is too low by at most the `allowance`, so the search
keeps each pair within that of the threshold, and the exact scores decide.
"""

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth.space._cells import RowValues, Side
from firth.space._measures import Measure

# The contexts that are looked up must bring at least this much, or too many pairs would need an exact score.
_LEAST_LEFT = 0.25


def allowance(measure: Measure, threshold: float | None) -> float:
    if threshold is None or not measure._bound:
        return 0.0
    key = min(measure._key_at(threshold), 1)
    return max(key - _LEAST_LEFT, 0.0)


def pruned(measure: Measure, cells: RowValues, side: Side, numbers: Array, allowed: float) -> tuple[RowValues, Side]:
    """Sparse rows without their commonest contexts, which are those of least `numbers`."""
    assert cells.lengths is not None
    assert cells.columns is not None
    owners, (values,) = cells.owners, side.values
    order = np.argsort(owners * cells.width + numbers[cells.columns])
    if measure._bound == "length":  # Unit vectors, so by Cauchy and Schwarz.
        amounts, most = values[order] ** 2, allowed**2
    else:  # A shared mass m adds at most 2m / (Σx + m) to Dice's coefficient.
        amounts, most = values[order] / cells.total(values)[owners].clip(1e-300), allowed / (2 - allowed)
    running = np.concatenate([[0], np.cumsum(amounts)])
    kept = order[running[1:] - running[offsets_of(cells.lengths)[owners]] > most]
    lengths = np.bincount(owners[kept], minlength=len(cells.lengths))
    return RowValues(cells.values[kept], cells.width, lengths, cells.columns[kept]), Side([values[kept]], side.sizes)
