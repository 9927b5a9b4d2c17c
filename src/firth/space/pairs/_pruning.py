"""Bayardo, Ma and Srikant's pruning: skip a row's commonest contexts if alone they cannot reach the threshold.

They would make most of the work. Without them a rough key is too low by at most the *allowance*, so the search
keeps each pair within that of the threshold, and the exact scores decide.
"""

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth.space._cells import RowValues, Side
from firth.space._measures import Measure

# The contexts that are looked up must bring at least this much, or too many pairs would need an exact score.
_LEAST_LEFT = 0.25


def pruning_allowance(measure: Measure, threshold: float | None) -> float:
    """Return how much of a key may be lost by pruning. It is 0 if the search cannot be pruned."""
    if threshold is None or not measure.bound:
        return 0.0
    least_key = min(measure.key_at(threshold), 1)
    return max(least_key - _LEAST_LEFT, 0.0)


def pruned(
    measure: Measure, cells: RowValues, side: Side, *, context_ranks: Array, allowance: float
) -> tuple[RowValues, Side]:
    """Return sparse rows less as many of their commonest contexts as the allowance covers. Rank 0 is the commonest."""
    assert cells.lengths is not None
    assert cells.columns is not None
    owners = cells.owners
    (values,) = side.values
    order = np.argsort(owners * cells.width + context_ranks[cells.columns])
    if measure.bound == "length":
        # The rows are unit vectors, so by Cauchy and Schwarz some cells add at most their length.
        amounts = values[order] ** 2
        most_skipped = allowance**2
    else:
        # A shared mass m adds at most 2m / (Σx + m) to Dice's coefficient.
        amounts = values[order] / cells.total(values)[owners].clip(1e-300)
        most_skipped = allowance / (2 - allowance)
    running_totals = np.concatenate([[0], np.cumsum(amounts)])
    totals_within_rows = running_totals[1:] - running_totals[offsets_of(cells.lengths)[owners]]
    kept = order[totals_within_rows > most_skipped]
    lengths = np.bincount(owners[kept], minlength=len(cells.lengths))
    return RowValues(cells.values[kept], cells.width, lengths, cells.columns[kept]), Side([values[kept]], side.sizes)
