"""The frame for reductions with a set number of dimensions.

To add a reduction:

1. Derive a frozen dataclass from `Reduction`, with a `_spec` and a field for each setting. `_random.py` has short ones.
2. Write `learn_dimensions`. If a row x has the vector x P, return P as `projection`; applying it and explaining its
   similarities then need no more code. Otherwise write `infer` too. `_step.py` lists the other hooks.
3. Import it in `firth/reduce.py` and list it in `__all__` there. The command line and the contract test then have it.
"""

from abc import abstractmethod
from dataclasses import KW_ONLY, dataclass, replace
from typing import ClassVar, Self

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import plural
from firth.space._rows import Rows
from firth.space._step import Size, Stage, State, Step, Values
from firth.space._svd import MAX_DIMENSIONS, NOISE, note_if_fewer, projected

# Of (rows + contexts) × dimensions: 4 GB for one copy of the vectors and the projection.
MAX_NUMBERS = 1_000_000_000
# The greatest that scikit-learn takes.
MAX_SEED = 2**32 - 1
# Of cells × dimensions × passes: what the default number of passes aims at.
_WORK_IN_ALL_PASSES = 2e9


@dataclass(frozen=True)
class Reduction(Step):
    """A step that gives each row a dense vector of at most `dimensions` numbers.

    These names in its state have a meaning to the rest of firth:

    - `projection`: contexts × dimensions, the P by which a row x has the vector x P, if the reduction is linear.
    - `components`: contexts × dimensions, what each dimension holds of each context, if P does not say so.
    - `singular_values` or `strengths`: a number for each dimension.
    """

    stage = Stage.REDUCTION

    dimensions: int = 100

    def __post_init__(self) -> None:
        self.check_number("dimensions", 1, MAX_DIMENSIONS, whole=True)

    @abstractmethod
    def learn_dimensions(self, rows: Rows) -> State:
        """Internal: return the state, from rows that have at least one cell."""

    def infer(self, state: State, rows: Rows) -> Array:
        """Internal: return each row's vector, from a state with no `projection`. It must not depend on other rows."""
        raise TypeError(f"{type(self).__name__} learned no projection, so it must override infer.")

    def memory(self, size: Size) -> int:
        return 32 * size.cells + 32 * self.dimensions * (size.rows + size.columns)

    def learn(self, rows: Rows) -> State:
        most = MAX_NUMBERS // max(len(rows) + rows.width, 1)
        if self.dimensions > most:
            raise InputError(
                f"For {len(rows):,} rows and {rows.width:,} contexts, {type(self).__name__}'s limit is "
                f"{plural(most, 'dimension')}. Ask for fewer, or give a higher --min-count."
            )
        if rows.cell_count:
            state = self.learn_dimensions(rows)
        else:
            state = {"projection": np.zeros((rows.width, 0), np.float32), "singular_values": np.zeros(0)}
        strengths = recorded_strengths(state)
        if strengths is not None:
            note_if_fewer(len(strengths), self.dimensions)
        return state

    def apply(self, state: State, rows: Rows) -> None:
        rows.vectors = projected(state, rows) if "projection" in state else self.infer(state, rows)

    def _rank(self, rows: Rows) -> int:
        """Return how many dimensions to look for: no more than there are columns, or rows with cells."""
        return min(self.dimensions, int(np.count_nonzero(rows.cells_in_each_row())), rows.width)


@dataclass(frozen=True)
class Factorisation(Reduction):
    """A reduction into parts that are never negative, found in `passes` over the counts from a seeded start."""

    # The least and the most passes that may be chosen by default.
    pass_limits: ClassVar[tuple[int, int]] = (60, 300)

    _: KW_ONLY
    passes: int | None = None
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("passes", 1, 100_000, whole=True, optional=True)
        self.check_number("seed", 0, MAX_SEED, whole=True)

    def gives(self, incoming: Values) -> Values:
        return Values.NON_NEGATIVE

    def resolved(self, rows: Rows) -> Self:
        return replace(self, passes=self.passes or default_passes(rows, self.dimensions, self.pass_limits))


def default_passes(rows: Rows, dimensions: int, limits: tuple[int, int]) -> int:
    """Return a number of passes within the limits. A small matrix needs more to settle, and can afford them."""
    work_in_a_pass = max(rows.cell_count * dimensions, 1)
    return int(np.clip(_WORK_IN_ALL_PASSES // work_in_a_pass, *limits))


def recorded_strengths(state: State) -> Array | None:
    """Return the strength of each dimension, if a reduction's state has them."""
    strengths = state.get("singular_values", state.get("strengths"))
    return None if strengths is None else strengths[:]


def strong_dimensions(strengths: Array) -> Array:
    """Return the numbers of the dimensions, strongest first, less any that are only rounding error."""
    count = np.count_nonzero(strengths > strengths.max() * NOISE)
    return np.argsort(-strengths, kind="stable")[:count]
