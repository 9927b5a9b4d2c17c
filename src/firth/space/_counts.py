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

# For each mode to slice along: which of rows (0), contexts (1) and slots (2) become the new rows, contexts and slots.
_MODE_ORDERS = {"contexts": (1, 0, 2), "slots": (2, 0, 1)}


class Counts:
    """A sparse matrix with a row for each item, such as a word, and a column for each context.

    Get one from `Corpus.count` or `read_counts`, and make a `Space` of it with `fit`.

    >>> import firth
    >>> corpus = firth.Corpus.build("foxes.firth", texts=["red fox", "red fox", "red hen"], space=False)
    >>> counts = corpus.count(firth.contexts.Window(1))
    >>> counts.rows, counts.columns
    (['red', 'fox', 'hen'], ['red', 'fox', 'hen'])
    >>> counts.matrix.toarray().tolist()
    [[0.0, 2.0, 1.0], [2.0, 0.0, 0.0], [1.0, 0.0, 0.0]]
    >>> counts.frequencies.tolist()
    [3, 2, 1]
    """

    def __init__(self, rows: Rows, source: Source) -> None:
        self.counted = rows
        self.source = source

    def __repr__(self) -> str:
        return f"<Counts: {len(self.counted):,} rows × {self.counted.width:,} contexts>"

    @property
    def rows(self) -> list[str]:
        """The label of each row."""
        return list(self.counted.labels)

    @property
    def columns(self) -> list[str]:
        """The label of each column.

        `red|L` is *red* on the left. With several kinds of context, `2:red` is *red* in the second.
        """
        return self.counted.column_labels()

    @property
    def frequencies(self) -> Array:
        """How often each row's item occurs, as a new NumPy array. For counts from outside, it is the row's total."""
        frequencies: Array = self.counted.frequencies[:].copy()
        return frequencies

    @property
    def matrix(self) -> Any:
        """A copy of the counts as a SciPy `csr_array`, of `rows` × `columns`."""
        return side_by_side(self.counted.copy().cells)

    def slices(self, mode: Literal["contexts", "slots"]) -> "Counts":
        """Return the same tensor of rows × contexts × slots, with a row for each slice along another `mode`.

        A slot is where a context stands: on the left, say, or as the object. The old rows become the contexts of the
        result, and the remaining mode its slots. So contexts or slots can be compared as items are.

        >>> import firth
        >>> corpus = firth.Corpus.build("foxes.firth", texts=["red fox", "red hen"], space=False)
        >>> sides = corpus.count(firth.contexts.Window(1, directed=True)).slices("slots")
        >>> sides.rows
        ['L', 'R']
        >>> sides.columns
        ['red|fox', 'red|hen', 'fox|red', 'hen|red']
        """
        if mode not in ("contexts", "slots") or len(self.counted.blocks) != 1:
            raise InputError("Slices are along 'contexts' or 'slots', of counts with one kind of context.")
        (block,) = self.counted.blocks
        cells = side_by_side(self.counted.cells).tocoo()
        numbers = [cells.row, block.column_contexts[:][cells.col], block.column_slots[:][cells.col]]
        labels = [self.counted.labels, block.contexts, block.slots]
        order = _MODE_ORDERS[mode]
        rows = Rows.of_tensor(cells.data, [numbers[axis] for axis in order], [labels[axis] for axis in order])
        return Counts(rows, NoText())

    def fit(self, *steps: Step, measure: str = "cosine") -> Space:
        """Weight and reduce a copy of the counts, and return the space that results.

        - `steps`: any from `firth.weight`, then at most one reduction from `firth.reduce`, which `Spelling` may follow.
          With no reduction the space stays sparse.
        - `measure`: how the space compares rows when a question names no measure, such as `lin` or `skew:0.9`.

        >>> import firth
        >>> texts = ["She plays the violin. He plays the cello.", "She drives a car. He drives a van."]
        >>> counts = firth.Corpus.build("small.firth", texts=texts, space=False).count(firth.contexts.Sentences())
        >>> counts.fit(firth.weight.PPMI(), firth.reduce.SVD(3))
        <Space: 10 items × 3 dimensions>
        """
        values = check_steps(steps, len(self.counted.blocks))
        measure_of(measure, values)  # A wrong measure is refused before the work, not after.
        return Space(Model.fit(self.counted.copy(), steps, measure), self.source, steps)
