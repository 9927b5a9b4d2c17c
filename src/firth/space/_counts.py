"""Counts of rows in contexts."""

from typing import Any

from firth._arrays import Array
from firth.space._measures import measure_of
from firth.space._model import Model
from firth.space._rows import Rows
from firth.space._source import Source
from firth.space._space import Space
from firth.space._sparse import side_by_side
from firth.space._step import Step, check_steps


class Counts:
    """What `Corpus.count` gives: a row for each item, such as a word, and a column for each context."""

    def __init__(self, rows: Rows, source: Source) -> None:
        self._rows, self._source = rows, source

    def __repr__(self) -> str:
        return f"<Counts: {len(self._rows):,} rows × {self._rows.width:,} contexts>"

    @property
    def rows(self) -> list[str]:
        return list(self._rows.labels)

    @property
    def columns(self) -> list[str]:
        """`red|L` is *red* on the left. With several kinds of context, `2:red` is *red* in the second."""
        return self._rows.column_labels()

    @property
    def frequencies(self) -> Array:
        frequencies: Array = self._rows.frequencies[:].copy()
        return frequencies

    @property
    def matrix(self) -> Any:
        """A copy of the counts as a SciPy `csr_array`."""
        return side_by_side(self._rows.copy().cells)

    def fit(self, *steps: Step, measure: str = "cosine") -> Space:
        """Weight and reduce a copy of the counts. With no reduction the space stays sparse."""
        measure_of(measure, check_steps(steps, len(self._rows.blocks)))
        return Space(Model.fit(self._rows.copy(), steps, measure), self._source, steps)
