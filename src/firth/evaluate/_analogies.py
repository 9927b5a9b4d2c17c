"""Answering many analogies at once by the vector offset."""

import numpy as np

from firth._base._arrays import Array
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import run, slices
from firth.space._model import Model

_SCORES_AT_ONCE = 1 << 22


def commonest(model: Model, top: int) -> Array:
    """The `top` commonest rows, in the order of their labels. Imported vectors count as commonest first."""
    rows = np.argsort(-model.rows.frequencies[:].astype(np.float64), kind="stable")[:top]
    return np.array(sorted(rows[model.lengths[rows] > 0].tolist(), key=model.rows.labels.__getitem__), np.int64)


def answered(model: Model, candidates: Array, questions: Array) -> Array:
    """Whether d is the nearest to b - a + c, for each question. Its words are positions among the candidates."""
    matrix, inverse = model.matrix[candidates], (1 / model.lengths[candidates]).astype(np.float32)
    is_dense = isinstance(matrix, np.ndarray)
    turned = matrix.T if is_dense else matrix.T.tocsr()

    def answer(part: slice) -> Array:
        asked = questions[part, :3]
        # Sets of analogies use few words many times, so each is multiplied only once.
        words, which = np.unique(asked, return_inverse=True)
        products, which = matrix[words] @ turned, which.reshape(-1, 3)
        cosines = (products if is_dense else products.toarray()) * inverse
        cosines *= inverse[words, None]
        scores = cosines[which[:, 1]] - cosines[which[:, 0]] + cosines[which[:, 2]]
        np.put_along_axis(scores, asked, -np.inf, axis=1)
        right: Array = scores.argmax(axis=1) == questions[part, 3]
        return right

    with serial_blas():
        parts = slices(len(questions), max(1, _SCORES_AT_ONCE // max(1, len(candidates))))
        return np.concatenate([np.zeros(0, bool), *run(answer, parts)])
