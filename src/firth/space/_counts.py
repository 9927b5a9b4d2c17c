"""Counts of rows in contexts."""

from typing import Any, Literal

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.space._measures import measure_of
from firth.space._model import Model
from firth.space._rows import Rows
from firth.space._source import NoText, Source
from firth.space._space import Space
from firth.space._sparse import side_by_side
from firth.space._step import Step, check_steps


class Counts:
    """What `Corpus.count` gives: a row for each item, such as a word, and a column for each context."""

    def __init__(self, rows: Rows, source: Source) -> None:
        self.counted, self.source = rows, source

    def __repr__(self) -> str:
        return f"<Counts: {len(self.counted):,} rows × {self.counted.width:,} contexts>"

    @property
    def rows(self) -> list[str]:
        return list(self.counted.labels)

    @property
    def columns(self) -> list[str]:
        """`red|L` is *red* on the left. With several kinds of context, `2:red` is *red* in the second."""
        return self.counted.column_labels()

    @property
    def frequencies(self) -> Array:
        frequencies: Array = self.counted.frequencies[:].copy()
        return frequencies

    @property
    def matrix(self) -> Any:
        """A copy of the counts as a SciPy `csr_array`."""
        return side_by_side(self.counted.copy().cells)

    def slices(self, mode: Literal["contexts", "slots"]) -> "Counts":
        """The same tensor of rows × contexts × slots, with a row for each slice along another mode.

        The old rows become its contexts, and the remaining mode its slots.
        """
        if mode not in ("contexts", "slots") or len(self.counted.blocks) != 1:
            raise InputError("Slices are along 'contexts' or 'slots', of counts with one kind of context.")
        (block,), cells = self.counted.blocks, side_by_side(self.counted.cells).tocoo()
        numbers = [cells.row, block.column_contexts[:][cells.col], block.column_slots[:][cells.col]]
        labels, order = (
            [self.counted.labels, block.contexts, block.slots],
            (1, 0, 2) if mode == "contexts" else (2, 0, 1),
        )
        return Counts(Rows.of_tensor(cells.data, [numbers[n] for n in order], [labels[n] for n in order]), NoText())

    def fit(self, *steps: Step, measure: str = "cosine") -> Space:
        """Weight and reduce a copy of the counts. With no reduction the space stays sparse."""
        measure_of(measure, check_steps(steps, len(self.counted.blocks)))
        return Space(Model.fit(self.counted.copy(), steps, measure), self.source, steps)
