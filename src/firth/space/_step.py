"""What every step between counts and vectors has in common.

A step is frozen settings with two methods. `learn` looks at the rows and returns a state: named arrays, which are
saved with the space. `apply` changes rows by that state. They are apart so that new rows, such as a query or an added
document, can be treated exactly as the first were.

Few steps derive from `Step` itself. A weighting derives from `_weighting.Weighting` and a reduction from
`_reduction.Reduction`; the top of each of those files says how to add one.

The hooks that a step may set or override:

- `_spec`: its name on the command line. Its dataclass fields are its settings, there and in JSON.
- `stage`: where it may stand among the steps.
- `needs`, `gives`: what it asks of the values that come in, and promises of those that go out.
- `check_blocks`, `memory`: to refuse a job before any work is done.
- `resolved`: to fill in settings that depend on the data.
"""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, Self

from firth._base._arrays import Indexable
from firth._base._errors import InputError
from firth._base._settings import Settings
from firth._runtime._budget import require
from firth.space._rows import Rows

# What a step has learnt, as arrays by name.
State = Mapping[str, Indexable]
_BYTES_FOR_A_LABEL = 200


class Stage(IntEnum):
    """The kinds of step, in the order in which they must come."""

    WEIGHTING = 0
    REDUCTION = 1
    # Adds to reduced vectors something that no context accounts for.
    BLENDING = 2


class Values(IntEnum):
    """What a matrix's values are guaranteed to be, from the strictest guarantee down."""

    COUNTS = 0
    NON_NEGATIVE = 1
    ANY = 2

    def require(self, needed: "Values", name: str) -> None:
        """Refuse these values if the step or measure called `name` needs more to be known of them."""
        if self <= needed:
            return
        if needed == Values.COUNTS:
            raise InputError(f"{name} needs raw counts, so it cannot come after a weighting or a reduction.")
        raise InputError(f"{name} needs values that are never negative, such as counts, PPMI, tf-idf or NMF.")


@dataclass(frozen=True)
class Size:
    """How many rows and columns a sparse matrix has, and how many cells that are not zero."""

    rows: int
    columns: int
    cells: int


@dataclass(frozen=True)
class Step(Settings, ABC):
    """One change on the way from counts to vectors.

    A linear reduction keeps, as `projection` in its state, the P by which a row x has the vector x P.
    """

    stage: ClassVar[Stage]
    needs: ClassVar[Values] = Values.ANY

    @abstractmethod
    def learn(self, rows: Rows) -> State:
        """Internal: return what `apply` needs to know of these rows, without changing them."""

    @abstractmethod
    def apply(self, state: State, rows: Rows) -> None:
        """Internal: change these rows in place. They may be other than those that the state was learnt from."""

    def gives(self, incoming: Values) -> Values:
        """Internal: return what is known of the values after this step, from what was known before it."""
        return Values.ANY

    def check_blocks(self, block_count: int) -> None:
        """Internal: refuse counts with this many kinds of context, if the step cannot take them."""

    def memory(self, size: Size) -> int:
        """Internal: return the bytes that the step works in, beside the arrays that can go to files."""
        return 0

    def resolved(self, rows: Rows) -> Self:
        """Internal: return these settings, with any that depend on the data filled in."""
        return self


def require_room(steps: Sequence[Step], size: Size) -> None:
    """Refuse steps of which any would not fit in the memory budget, on a matrix of this size."""
    if not steps:
        return
    hungriest = max(steps, key=lambda step: step.memory(size))
    needed = hungriest.memory(size) + _BYTES_FOR_A_LABEL * size.rows
    require(needed, f"{hungriest.spec_name()} on {size.rows:,} rows", "a higher --min-count")


def check_steps(steps: Sequence[Step], blocks: int) -> Values:
    """Refuse steps that cannot follow one another, and return what is known of the values that they leave.

    `blocks` is the number of kinds of context in the counts. Imported vectors have none.
    """
    values = Values.COUNTS if blocks else Values.ANY
    earlier_stages: set[Stage] = set()
    for step in steps:
        if not isinstance(step, Step):
            raise InputError(f"A step is something like weight.PPMI() or reduce.SVD(300), not {step!r}.")
        name = type(step).__name__
        is_reduced = Stage.REDUCTION in earlier_stages
        if step.stage <= Stage.REDUCTION and is_reduced:
            raise InputError(f"{name} works on contexts, so it cannot come after a reduction.")
        if step.stage == Stage.BLENDING and (not is_reduced or Stage.BLENDING in earlier_stages):
            raise InputError(f"{name} must come once, after a reduction such as SVD.")
        values.require(step.needs, name)
        step.check_blocks(blocks)
        values = step.gives(values)
        earlier_stages.add(step.stage)
    return values
