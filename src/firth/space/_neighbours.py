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
    """Imported vectors have no `frequency`."""

    item: str
    similarity: float
    frequency: int | None


def nearest(scorer: RowScorer, candidates: Array, k: int) -> list[Neighbour]:
    if isinstance(scorer.measure, Cosine):
        candidates = _shortlist(scorer.model, np.atleast_2d(scorer.query.values[0]), candidates, k)
    scores, related = scorer.scores(candidates)
    return best(scorer.model, candidates[related], scores[related], k)


def nearest_in_angle(model: Model, directions: Array, candidates: Array, k: int) -> list[Neighbour]:
    """By the cosine with one direction, or with the subspace of several."""
    candidates = _shortlist(model, directions, candidates, k)
    scores = rounded(np.clip(_projected(model.matrix[candidates], directions) / model.lengths[candidates], -1, 1))
    if model.rows.vectors is None:  # Rows with nothing in common are not neighbours.
        candidates, scores = candidates[scores > 0], scores[scores > 0]
    return best(model, candidates, scores, k)


def best(model: Model, rows: Array, scores: Array, k: int) -> list[Neighbour]:
    if len(rows) > k:
        kept = scores >= np.partition(scores, -k)[-k]
        rows, scores = rows[kept], scores[kept]
    frequencies = model.rows.frequencies[rows].tolist() if model.rows.blocks else [None] * len(rows)
    found = map(Neighbour, map(model.rows.labels.__getitem__, rows.tolist()), scores.tolist(), frequencies)
    return sorted(found, key=lambda neighbour: (-neighbour.similarity, neighbour.item))[:k]


def _shortlist(model: Model, directions: Array, candidates: Array, k: int) -> Array:
    """A quick pass in single precision leaves few rows to score in double."""
    if len(candidates) <= max(k, len(model.lengths) // 100):
        return candidates
    rough = _projected(model.matrix, directions.astype(np.float32))[candidates] / model.lengths[candidates]
    kept: Array = candidates[rough >= np.partition(rough, -k)[-k] - SLACK]
    return kept


def _projected(matrix: Array, directions: Array) -> Array:
    """The product with one direction, or the length of the projection on several."""
    scores: Array = matrix @ directions[0] if len(directions) == 1 else np.linalg.norm(matrix @ directions.T, axis=1)
    return scores
