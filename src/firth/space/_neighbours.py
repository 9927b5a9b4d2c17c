"""The rows nearest to a direction or a subspace, by cosine."""

from dataclasses import dataclass

import numpy as np

from firth._arrays import Array
from firth.space._model import Model

# More than single precision can err by in a cosine.
_SLACK = 1e-4


@dataclass(frozen=True)
class Neighbour:
    item: str
    similarity: float
    frequency: int


def rounded(cosines: Array) -> Array:
    """Equal cosines must tie, whatever order their terms were summed in."""
    result: Array = np.clip(cosines, -1, 1).round(12) + 0.0
    return result


def nearest(model: Model, directions: Array, allowed: Array, k: int) -> list[Neighbour]:
    """A quick pass in single precision picks a shortlist, which is then scored in double."""
    candidates = np.flatnonzero(allowed & (model.lengths > 0))
    if len(candidates) > k:
        rough = _scores(model.matrix, directions.astype(np.float32))[candidates] / model.lengths[candidates]
        candidates = candidates[rough >= np.partition(rough, -k)[-k] - _SLACK]
    scores = rounded(_scores(model.matrix[candidates], directions) / model.lengths[candidates])
    if model.rows.vectors is None:  # Rows that share no context are not neighbours.
        candidates, scores = candidates[scores != 0], scores[scores != 0]
    labels, frequencies = model.rows.labels, model.rows.frequencies[candidates].tolist()
    found = map(Neighbour, map(labels.__getitem__, candidates.tolist()), scores.tolist(), frequencies)
    return sorted(found, key=lambda neighbour: (-neighbour.similarity, neighbour.item))[:k]


def _scores(matrix: Array, directions: Array) -> Array:
    """The product with one direction, or the length of the projection on several."""
    scores: Array = matrix @ directions[0] if len(directions) == 1 else np.linalg.norm(matrix @ directions.T, axis=1)
    return scores
