"""Comparing and clustering a few items by the space's own measure."""

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth.space._clustering import spectral_clusters
from firth.space._scoring import RowScorer
from firth.space._space import Space


def similarities(space: Space, rows: Array) -> Array:
    """Each of the rows with each. A measure that has a direction is averaged over both."""
    measure, table = space.model.measure_named(None), np.empty((len(rows), len(rows)))
    with stage("Comparing", len(rows)) as advance:
        for at, row in enumerate(rows.tolist()):
            table[at] = RowScorer.of(space.model, measure, [row]).scores(rows)[0]
            advance(1)
    symmetric: Array = (table + table.T) / 2
    return symmetric


def clusters(space: Space, rows: Array, count: int) -> Array:
    return spectral_clusters(similarities(space, rows), count)
