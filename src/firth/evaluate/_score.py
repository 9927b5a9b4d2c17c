"""Rated pairs and analogies."""

import os
from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache
from pathlib import Path

import numpy as np

from firth._arrays import Array
from firth._output import StrPath
from firth._report import stage
from firth._settings import checked_number
from firth._table import Table
from firth._tasks import slices
from firth.evaluate._gold import Gold, read_gold
from firth.evaluate._statistics import Estimate, mean, spearman
from firth.space._space import Space


@dataclass(frozen=True)
class Score:
    """`low` to `high` is a 95% bootstrap interval. `coverage` is `scored` as a share of `items`."""

    dataset: str
    metric: str
    score: float | None
    low: float | None
    high: float | None
    coverage: float
    scored: int
    items: int


def score(
    space: Space, files: StrPath | Iterable[StrPath], *, top: int = 30_000, encoding: str | None = None
) -> Table[Score]:
    """Score the items of each file whose words all have vectors.

    Rated pairs get Spearman's correlation. Analogies get the share that the vector offset answers rightly;
    as is usual, questions and answers come from the `top` commonest words.
    """
    top = checked_number("top", top, 1, whole=True)
    paths = [files] if isinstance(files, str | os.PathLike) else list(files)
    golds = [read_gold(path, space._source.language, encoding) for path in paths]
    table = Table[Score](Score)
    for path, gold in zip(paths, golds, strict=True):
        with stage(f"Scoring {Path(path).name}"):
            rows = _rows(space, gold)
            if gold.kind == "pairs":
                known = (rows >= 0).all(axis=1)
                metric, estimate = "spearman", _pairs(space, rows[known], np.array(gold.ratings)[known])
            else:
                known = ((rows >= 0) & (rows < top)).all(axis=1)
                metric, estimate = "accuracy", mean(answered(space, rows[known], top))
        scored, items = int(known.sum()), len(rows)
        table.append(
            Score(
                _dataset_name(path), metric, estimate.score, estimate.low, estimate.high, scored / items, scored, items
            )
        )
    return table


def _dataset_name(path: StrPath) -> str:
    file = Path(path)
    return Path(file.stem).stem if file.suffix in (".gz", ".bz2", ".xz", ".zst") else file.stem


def _rows(space: Space, gold: Gold) -> Array:
    """Each word's row, or -1."""
    row_of = cache(space._usable_row)
    return np.array([[-1 if (row := row_of(word)) is None else row for word in item] for item in gold.words])


def _pairs(space: Space, rows: Array, ratings: Array) -> Estimate:
    unit = space._model.unit
    return spearman(np.array([unit(a) @ unit(b) for a, b in rows.tolist()]).round(12), ratings)


def answered(space: Space, questions: Array, top: int) -> Array:
    """Whether d is the nearest to b - a + c, for each question. Each distinct word is multiplied only once."""
    model = space._model
    lengths = model.lengths[:top]
    inverse = np.divide(1, lengths, out=np.zeros(len(lengths)), where=lengths > 0).astype(np.float32)
    matrix, right = model.matrix[:top], np.zeros(len(questions), bool)
    for part in slices(len(questions), 256):
        asked = questions[part, :3]
        words, which = np.unique(asked, return_inverse=True)
        products = matrix[words] @ matrix.T
        cosines = (products if isinstance(products, np.ndarray) else products.toarray()) * inverse
        cosines *= inverse[words, None]
        scores = cosines[which[:, 1]] - cosines[which[:, 0]] + cosines[which[:, 2]]
        scores[:, lengths == 0] = -np.inf
        np.put_along_axis(scores, asked, -np.inf, axis=1)
        right[part] = scores.argmax(axis=1) == questions[part, 3]
    return right
