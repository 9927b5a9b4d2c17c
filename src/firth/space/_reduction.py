"""The frame for reductions with a set number of dimensions."""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar, Self

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, plural, stage
from firth.space._rows import Rows
from firth.space._step import Size, Stage, State, Step, Values
from firth.space._svd import MAX_DIMENSIONS
from firth.space._tiles import product

# Of (rows + contexts) × dimensions: 4 GB for one copy of the vectors and the projection.
MAX_NUMBERS = 1_000_000_000
MAX_SEED = 2**32 - 1


@dataclass(frozen=True)
class Reduction(Step):
    """One that is not linear keeps what each dimension holds of each context, if anything, as `components`.

    `strengths` or `singular_values` has a number for each dimension.
    """

    stage = Stage.REDUCTION

    dimensions: int = 100

    def __post_init__(self) -> None:
        self.check_number("dimensions", 1, MAX_DIMENSIONS, whole=True)

    @abstractmethod
    def _learn(self, rows: Rows) -> State:
        """The state, from rows that have at least one cell."""

    def _infer(self, state: State, rows: Rows) -> Array:
        """Each row's vector, which must not depend on the other rows. Only a non-linear reduction has its own."""
        with stage("Projecting"):
            return product(rows.cells, state["projection"][:])

    def _memory(self, size: Size) -> int:
        return 32 * size.cells + 32 * self.dimensions * (size.rows + size.columns)

    def learn(self, rows: Rows) -> State:
        if self.dimensions > (most := MAX_NUMBERS // max(len(rows) + rows.width, 1)):
            raise InputError(
                f"For {len(rows):,} rows and {rows.width:,} contexts, {type(self).__name__}'s limit is "
                f"{plural(most, 'dimension')}. Ask for fewer, or give a higher --min-count."
            )
        empty: State = {"projection": np.zeros((rows.width, 0), np.float32), "singular_values": np.zeros(0)}
        state = self._learn(rows) if cell_count(rows) else empty
        found = len(state.get("singular_values", state.get("strengths", range(self.dimensions))))
        if found < self.dimensions:
            note(f"These counts have only {plural(found, 'dimension')}, not {self.dimensions}.")
        return state

    def apply(self, state: State, rows: Rows) -> None:
        rows.vectors = Reduction._infer(self, state, rows) if "projection" in state else self._infer(state, rows)

    def _rank(self, rows: Rows) -> int:
        return min(self.dimensions, int(np.count_nonzero(row_lengths(rows))), rows.width)


@dataclass(frozen=True)
class Factorisation(Reduction):
    """One into parts that are never negative, by `passes` from a seeded start."""

    _passes_between: ClassVar[tuple[int, int]] = (60, 300)

    _: KW_ONLY
    passes: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("passes", 1, 100_000, whole=True, optional=True)
        self.check_number("seed", 0, MAX_SEED, whole=True)

    def _gives(self, given: Values) -> Values:
        return Values.NON_NEGATIVE

    def _resolved(self, rows: Rows) -> Self:
        return replace(self, passes=self.passes or passes_for(rows, self.dimensions, *self._passes_between))


def cell_count(rows: Rows) -> int:
    return sum(len(cells.values) for cells in rows.cells)


def row_lengths(rows: Rows) -> Array:
    """How many cells each row has."""
    lengths: Array = np.sum([np.diff(cells.offsets[:]) for cells in rows.cells], axis=0)
    return lengths


def passes_for(rows: Rows, dimensions: int, least: int, most: int) -> int:
    """A small matrix needs more passes to settle than a large one, and can afford them."""
    return int(np.clip(2e9 // max(cell_count(rows) * dimensions, 1), least, most))
