"""The rows nearest to one query."""

from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.space._measures import Cosine
from firth.space._model import Model
from firth.space._scoring import RowScorer, rounded

# More than single precision can err by in a cosine.
SLACK = 1e-4


@dataclass(frozen=True)
class Neighbour:
    """An item, its similarity to the query, and how often it occurs. Imported vectors have no `frequency`."""

    item: str
    similarity: float
    frequency: int | None


def nearest(scorer: RowScorer, candidates: Array, k: int) -> list[Neighbour]:
    """Return the `k` of the candidate rows that are nearest to the scorer's query, by its measure."""
    if isinstance(scorer.measure, Cosine):
        direction = np.atleast_2d(scorer.query.values[0])
        candidates = _shortlist(scorer.model, direction, candidates, k)
    scores, is_related = scorer.scores(candidates)
    return best(scorer.model, candidates[is_related], scores[is_related], k)


def nearest_in_angle(model: Model, directions: Array, candidates: Array, k: int) -> list[Neighbour]:
    """Return the `k` of the candidate rows with the highest cosine with one direction, or with the subspace of several.

    `directions` has a row for each. They must be of unit length, and at right angles to one another.
    """
    candidates = _shortlist(model, directions, candidates, k)
    cosines = _projected(model.matrix[candidates], directions) / model.lengths[candidates]
    scores = rounded(np.clip(cosines, -1, 1))
    if model.rows.vectors is None:  # Rows with nothing in common are not neighbours.
        is_related = scores > 0
        candidates = candidates[is_related]
        scores = scores[is_related]
    return best(model, candidates, scores, k)


def best(model: Model, rows: Array, scores: Array, k: int) -> list[Neighbour]:
    """Return the `k` of these rows with the highest scores, highest first. Ties break by label."""
    if len(rows) > k:
        is_kept = scores >= np.partition(scores, -k)[-k]
        rows = rows[is_kept]
        scores = scores[is_kept]
    labels = [model.rows.labels[row] for row in rows.tolist()]
    frequencies = model.rows.frequencies[rows].tolist() if model.rows.blocks else [None] * len(rows)
    neighbours = map(Neighbour, labels, scores.tolist(), frequencies)
    return sorted(neighbours, key=lambda neighbour: (-neighbour.similarity, neighbour.item))[:k]


def _shortlist(model: Model, directions: Array, candidates: Array, k: int) -> Array:
    """Return the candidates that may be among the best `k`, by a quick pass in single precision."""
    # The pass goes over every row, which does not pay for a few candidates.
    if len(candidates) <= max(k, len(model.lengths) // 100):
        return candidates
    rough = _projected(model.matrix, directions.astype(np.float32))[candidates] / model.lengths[candidates]
    shortlist: Array = candidates[rough >= np.partition(rough, -k)[-k] - SLACK]
    return shortlist


def _projected(matrix: Array, directions: Array) -> Array:
    """Return each row's product with one direction, or the length of its projection on several."""
    scores: Array = matrix @ directions[0] if len(directions) == 1 else np.linalg.norm(matrix @ directions.T, axis=1)
    return scores
