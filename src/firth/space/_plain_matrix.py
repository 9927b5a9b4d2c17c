"""firth's steps on a plain SciPy matrix of counts, whose rows need no names."""

from collections.abc import Sequence
from typing import Any

from firth._base._arrays import Strings
from firth.space._model import Model
from firth.space._rows import Block, Rows
from firth.space._step import Step


def fit_matrix(matrix: Any, steps: Sequence[Step], columns: Sequence[str] | None = None) -> Model:
    """Fit the steps to a copy of the matrix. `columns` names its columns, which by default are numbered."""
    labels = _numbered(matrix.shape[1]) if columns is None else Strings.of(columns)
    return Model.fit(_rows(matrix, labels), steps)


def replay_matrix(model: Model, matrix: Any) -> Any:
    """Return the vectors that a model from `fit_matrix` gives to the rows of another matrix with the same columns."""
    return model.replay(_rows(matrix, model.rows.blocks[0].contexts))


def _rows(matrix: Any, columns: Strings) -> Rows:
    return Rows.of(_numbered(matrix.shape[0]), Block.of(matrix.copy(), columns))


def _numbered(count: int) -> Strings:
    return Strings.of(map(str, range(count)))
