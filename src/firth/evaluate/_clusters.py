"""Comparing and clustering a few items by the space's measure."""

import numpy as np

from firth._base._arrays import Array
from firth._base._report import stage
from firth.space._clustering import spectral_clusters
from firth.space._scoring import RowScorer
from firth.space._space import Space


def similarities(space: Space, rows: Array) -> Array:
    """Return the square matrix of each row's similarity to each. A measure with a direction is averaged over both."""
    measure = space.model.measure_named(None)
    directed = np.empty((len(rows), len(rows)))
    with stage("Comparing", len(rows)) as advance:
        for position, row in enumerate(rows.tolist()):
            directed[position] = RowScorer.of(space.model, measure, [row]).scores(rows)[0]
            advance(1)
    symmetric: Array = (directed + directed.T) / 2
    return symmetric


def clusters(space: Space, rows: Array, count: int) -> Array:
    """Return the number of each row's cluster, out of `count` spectral clusters."""
    return spectral_clusters(similarities(space, rows), count)
