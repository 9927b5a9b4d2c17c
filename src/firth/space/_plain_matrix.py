"""firth's steps on a plain matrix of counts."""

from collections.abc import Sequence
from typing import Any

from firth._base._arrays import Strings
from firth.space._model import Model
from firth.space._rows import Block, Rows
from firth.space._step import Step


def _rows(matrix: Any, columns: Strings) -> Rows:
    return Rows.of(Strings.of(map(str, range(matrix.shape[0]))), Block.of(matrix.copy(), columns))


def fitted(matrix: Any, steps: Sequence[Step], columns: Sequence[str] | None = None) -> Model:
    return Model.fit(_rows(matrix, Strings.of(map(str, range(matrix.shape[1])) if columns is None else columns)), steps)


def replayed(model: Model, matrix: Any) -> Any:
    return model.replay(_rows(matrix, model.rows.blocks[0].contexts))
