"""Fitted rows: their vectors, and all that is needed to explain them or to fit in a new row."""

from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, prefixed, ratio, under
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import release_memory
from firth.space._measures import Measure, measure_of
from firth.space._rows import Rows
from firth.space._sparse import side_by_side
from firth.space._step import Size, Stage, State, Step, check_steps, require_room
from firth.space._weighting import row_norms, squared_lengths

# Given the steps so far, and the rows after all but the last of them, it returns the last step's state.
Learner = Callable[[Sequence[Step], Rows], State]

# A vector is taken for rounding error if its squared length is under the first share of the longest vector's, and
# the part of its row that it keeps is under the second share of the part that the longest keeps.
_NOISE_IN_LENGTH = 1e-12
_NOISE_IN_PART_KEPT = 1e-4


@dataclass
class Model:
    """Rows that have been through some steps.

    - `steps`, `states`: each step, with all its settings filled in, and what it learnt.
    - `lengths`: each row's Euclidean length. A row of length zero has no contexts, and is never ranked.
    - `key_order`: the rows' numbers, sorted by key, so that an item is found by bisection.
    - `measure`: the spec of the measure to use when a question names none.
    """

    rows: Rows
    steps: tuple[Step, ...]
    states: tuple[State, ...]
    lengths: Array
    key_order: Array
    measure: str = "cosine"

    @classmethod
    def fit(cls, rows: Rows, steps: Sequence[Step], measure: str = "cosine", learn: Learner | None = None) -> "Model":
        """Learn and apply each step in turn. This changes `rows`, which become the model's.

        `learn` is called in place of each step's own, so that a caller can resume from a saved state.
        """
        require_room(steps, Size(len(rows), rows.width, rows.cell_count))
        resolved_steps = []
        states = []
        with serial_blas():
            for requested in steps:
                release_memory()
                step = requested.resolved(rows)
                resolved_steps.append(step)
                state = learn(resolved_steps, rows) if learn else step.learn(rows)
                states.append(state)
                step.apply(state, rows)
        return cls.of(rows, resolved_steps, states, measure)

    @classmethod
    def of(cls, rows: Rows, steps: Sequence[Step], states: Sequence[State], measure: str) -> "Model":
        """Return the model of rows that have been through the steps already."""
        keys = list(rows.keys)
        key_order = np.array(sorted(range(len(keys)), key=keys.__getitem__), np.int32)
        return cls(rows, tuple(steps), tuple(states), _lengths(rows), key_order, measure)

    def replay(self, rows: Rows) -> Any:
        """Return the vectors of other counts over the same contexts, in the form of `matrix`. This changes `rows`."""
        for step, state in zip(self.steps, self.states, strict=True):
            step.apply(state, rows)
        return side_by_side(rows.cells) if rows.vectors is None else rows.vectors

    @cached_property
    def matrix(self) -> Any:
        """Every row's vector: a NumPy array or, with no reduction, a SciPy `csr_array`."""
        return side_by_side(self.rows.cells) if self.rows.vectors is None else self.rows.vectors[:]

    @property
    def projection(self) -> Indexable | None:
        """The P, of contexts × dimensions, by which a row x has the vector x P before any blending, if there is one."""
        return next((state["projection"] for state in self.states if "projection" in state), None)

    @property
    def blend(self) -> str | None:
        """The name of the step that blends something into the vectors, such as `spelling`, if there is one."""
        return next((type(step).__name__.lower() for step in self.steps if step.stage == Stage.BLENDING), None)

    def measure_named(self, spec: str | None) -> Measure:
        """Return the measure that `spec` names, or the model's own for None. Refuse one that cannot take its values."""
        values = check_steps(self.steps, len(self.rows.blocks))
        return measure_of(self.measure if spec is None else spec, values)

    def unit(self, row: int) -> Array:
        """Return a row's unit vector, dense and in double precision."""
        if self.rows.vectors is not None:
            vector = self.rows.vectors[row].astype(np.float64)
        else:
            columns, values = self.rows.sparse_row(row)
            vector = np.bincount(columns, values, self.rows.width)
        unit: Array = vector / self.lengths[row]
        return unit

    def packed(self) -> tuple[dict[str, Indexable], dict[str, Any]]:
        """Return the model as a store keeps it: arrays by name, and details for JSON."""
        arrays, blocks = self.rows.packed()
        arrays |= {"lengths": self.lengths, "key_order": self.key_order}
        for number, state in enumerate(self.states):
            arrays |= prefixed(f"step{number}", state)
        steps = [step.to_record() for step in self.steps]
        return arrays, {"blocks": blocks, "steps": steps, "measure": self.measure}

    @classmethod
    def unpacked(cls, arrays: Mapping[str, Indexable], details: Mapping[str, Any]) -> "Model":
        """Return the model that `packed` gave these for."""
        steps = tuple(map(Step.from_record, details["steps"]))
        return cls(
            rows=Rows.unpacked(arrays, details["blocks"]),
            steps=steps,
            states=tuple(under(f"step{number}", arrays) for number in range(len(steps))),
            lengths=arrays["lengths"][:],
            key_order=arrays["key_order"][:],
            measure=details["measure"],
        )


def _lengths(rows: Rows) -> Array:
    """Return the length of each row's vector, or 0 for one that is only rounding error."""
    if rows.vectors is None:
        return row_norms(rows.cells)
    squares = np.einsum("ij,ij->i", rows.vectors[:], rows.vectors[:], dtype=np.float64)
    # What is left of a row that lies outside the kept dimensions is rounding error.
    is_noise = (squares > 0) & (squares < squares.max(initial=0) * _NOISE_IN_LENGTH)
    if is_noise.any() and rows.blocks:  # In raw counts, a rare word was that much shorter to begin with.
        parts_kept = ratio(squares, sum(map(squared_lengths, rows.cells)))
        is_noise &= parts_kept < parts_kept[squares.argmax()] * _NOISE_IN_PART_KEPT
    return np.sqrt(np.where(is_noise, 0, squares))
