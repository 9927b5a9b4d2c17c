"""Fitted rows: their vectors, and all that is needed to explain them or to fit in a new row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, prefixed, under
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import release_memory
from firth.space._measures import Measure, measure_of
from firth.space._rows import Rows
from firth.space._sparse import side_by_side
from firth.space._step import Size, Stage, State, Step, check_steps, require_room
from firth.space._weighting import ratio, squared_lengths

Learner = Callable[[Sequence[Step], Rows], State]


@dataclass
class Model:
    """`key_order` sorts the rows by key. A row of length zero has no contexts, and is never ranked."""

    rows: Rows
    steps: tuple[Step, ...]
    states: tuple[State, ...]
    lengths: Array
    key_order: Array
    measure: str = "cosine"

    @classmethod
    def fit(cls, rows: Rows, steps: Sequence[Step], measure: str = "cosine", learn: Learner | None = None) -> "Model":
        """Uses up `rows`. `learn` stands in for fitting the last of some steps."""
        require_room(steps, Size(len(rows), rows.width, sum(len(cells.values) for cells in rows.cells)))
        resolved, states = [], []
        with serial_blas():
            for step in steps:
                release_memory()
                resolved.append(step := step._resolved(rows))
                states.append(learn(resolved, rows) if learn else step.learn(rows))
                step.apply(states[-1], rows)
        return cls.of(rows, resolved, states, measure)

    @classmethod
    def of(cls, rows: Rows, steps: Sequence[Step], states: Sequence[State], measure: str) -> "Model":
        """From rows that have been through the steps."""
        keys = list(rows.keys)
        key_order = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int32)
        return cls(rows, tuple(steps), tuple(states), _lengths(rows), key_order, measure)

    def replay(self, rows: Rows) -> Any:
        """The vectors of other counts over the same contexts. Uses up `rows`."""
        for step, state in zip(self.steps, self.states, strict=True):
            step.apply(state, rows)
        return side_by_side(rows.cells) if rows.vectors is None else rows.vectors

    @cached_property
    def matrix(self) -> Any:
        return side_by_side(self.rows.cells) if self.rows.vectors is None else self.rows.vectors[:]

    @property
    def projection(self) -> Indexable | None:
        """P, if a row x has the vector x P before any blending."""
        return next((state["projection"] for state in self.states if "projection" in state), None)

    @property
    def blend(self) -> str | None:
        return next((type(step).__name__.lower() for step in self.steps if step.stage == Stage.BLENDING), None)

    def measure_named(self, spec: str | None) -> Measure:
        """Return the measure that `spec` names, or the model's own for None. Refuse one that cannot take its values."""
        values = check_steps(self.steps, len(self.rows.blocks))
        return measure_of(self.measure if spec is None else spec, values)

    def unit(self, row: int) -> Array:
        """A row's unit vector, dense and in double precision."""
        if self.rows.vectors is not None:
            vector = self.rows.vectors[row].astype(np.float64)
        else:
            columns, values = self.rows.sparse_row(row)
            vector = np.bincount(columns, values, self.rows.width)
        unit: Array = vector / self.lengths[row]
        return unit

    def packed(self) -> tuple[dict[str, Indexable], dict[str, Any]]:
        arrays, blocks = self.rows.packed()
        arrays |= {"lengths": self.lengths, "key_order": self.key_order}
        for n, state in enumerate(self.states):
            arrays |= prefixed(f"step{n}", state)
        steps = [step.to_record() for step in self.steps]
        return arrays, {"blocks": blocks, "steps": steps, "measure": self.measure}

    @classmethod
    def unpacked(cls, arrays: Mapping[str, Indexable], details: Mapping[str, Any]) -> "Model":
        steps = tuple(map(Step.from_record, details["steps"]))
        return cls(
            Rows.unpacked(arrays, details["blocks"]),
            steps,
            tuple(under(f"step{n}", arrays) for n in range(len(steps))),
            arrays["lengths"][:],
            arrays["key_order"][:],
            details["measure"],
        )


def _lengths(rows: Rows) -> Array:
    if rows.vectors is None:
        lengths: Array = np.sqrt(sum(map(squared_lengths, rows.cells)))
        return lengths
    squares = np.einsum("ij,ij->i", rows.vectors[:], rows.vectors[:], dtype=np.float64)
    # What is left of a row that lies outside the kept dimensions is rounding error.
    is_noise = (squares > 0) & (squares < squares.max(initial=0) * 1e-12)
    if is_noise.any() and rows.blocks:  # In raw counts, a rare word was that much shorter to begin with.
        kept = ratio(squares, sum(map(squared_lengths, rows.cells)))
        is_noise &= kept < kept[squares.argmax()] * 1e-4
    return np.sqrt(np.where(is_noise, 0, squares))
