"""Answering many analogies at once by the vector offset."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import run, slices
from firth.space._model import Model

_SCORES_AT_ONCE = 1 << 22


def commonest_rows(model: Model, count: int) -> Array:
    """Return the `count` commonest rows, less any zero vectors, in the order of their labels.

    Imported vectors have no frequencies, so they count as commonest first.
    """
    rows = np.argsort(-model.rows.frequencies[:].astype(np.float64), kind="stable")[:count]
    with_vectors = rows[model.lengths[rows] > 0].tolist()
    return np.array(sorted(with_vectors, key=model.rows.labels.__getitem__), np.int64)


def offset_is_right(model: Model, candidates: Array, questions: Array) -> Array:
    """Return, for each question *a is to b as c is to d*, whether the offset finds d.

    The answer is the candidate x, other than a, b and c, with the highest cos(x, b) − cos(x, a) + cos(x, c).
    `candidates` are rows of the model. `questions` has the shape (n, 4), and holds positions among the candidates.
    """
    matrix = model.matrix[candidates]
    inverse_lengths = (1 / model.lengths[candidates]).astype(np.float32)
    is_dense = isinstance(matrix, np.ndarray)
    transposed = matrix.T if is_dense else matrix.T.tocsr()

    def answer(part: slice) -> Array:
        clues = questions[part, :3]
        # Sets of analogies use few words many times, so each is multiplied only once.
        words, positions = np.unique(clues, return_inverse=True)
        products = matrix[words] @ transposed
        cosines = (products if is_dense else products.toarray()) * inverse_lengths
        cosines *= inverse_lengths[words, None]
        a, b, c = positions.reshape(-1, 3).T
        scores = cosines[b] - cosines[a] + cosines[c]
        np.put_along_axis(scores, clues, -np.inf, axis=1)
        is_right: Array = scores.argmax(axis=1) == questions[part, 3]
        return is_right

    questions_at_once = max(1, _SCORES_AT_ONCE // max(1, len(candidates)))
    with serial_blas():
        return np.concatenate([np.zeros(0, bool), *run(answer, slices(len(questions), questions_at_once))])
