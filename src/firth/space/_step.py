"""What every step between counts and vectors has in common."""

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

State = Mapping[str, Indexable]
_FOR_A_LABEL = 200


class Stage(IntEnum):
    WEIGHTING = 0
    REDUCTION = 1
    # Adds to reduced vectors something that no context accounts for.
    BLENDING = 2


class Values(IntEnum):
    """What is known of some values. Each kind is also of the kinds after it."""

    COUNTS = 0
    NON_NEGATIVE = 1
    ANY = 2

    def require(self, needed: "Values", name: str) -> None:
        if self > needed == Values.COUNTS:
            raise InputError(f"{name} needs raw counts, so it cannot come after a weighting or a reduction.")
        if self > needed:
            raise InputError(f"{name} needs values that are never negative, such as counts, PPMI, tf-idf or NMF.")


@dataclass(frozen=True)
class Size:
    rows: int
    columns: int
    cells: int


@dataclass(frozen=True)
class Step(Settings, ABC):
    """A linear reduction keeps, as `projection` in its state, the P by which a row x has the vector x P."""

    stage: ClassVar[Stage]
    needs: ClassVar[Values] = Values.ANY

    def _gives(self, given: Values) -> Values:
        return Values.ANY

    def _check(self, blocks: int) -> None:
        """Refuse, before any work, counts with this many blocks if the step cannot take them."""

    def _memory(self, size: Size) -> int:
        """The bytes that it works in, beside the arrays that can go to files."""
        return 0

    def _resolved(self, rows: Rows) -> Self:
        """These settings with any that depend on the data filled in."""
        return self

    @abstractmethod
    def learn(self, rows: Rows) -> State:
        """Learn from the rows, without changing them."""

    @abstractmethod
    def apply(self, state: State, rows: Rows) -> None:
        """Change these rows, which may be new ones, in place."""


def require_room(steps: Sequence[Step], size: Size) -> None:
    if step := max(steps, key=lambda step: step._memory(size), default=None):
        job = f"{step.spec_name()} on {size.rows:,} rows"
        require(step._memory(size) + _FOR_A_LABEL * size.rows, job, "a higher --min-count")


def check_steps(steps: Sequence[Step], blocks: int) -> Values:
    """Refuse a wrong combination. Returns what is known of the values that a right one leaves."""
    values = Values.COUNTS if blocks else Values.ANY
    for at, step in enumerate(steps):
        if not isinstance(step, Step):
            raise InputError(f"A step is something like weight.PPMI() or reduce.SVD(300), not {step!r}.")
        name, stages = type(step).__name__, [earlier.stage for earlier in steps[:at]]
        if step.stage <= Stage.REDUCTION and Stage.REDUCTION in stages:
            raise InputError(f"{name} works on contexts, so it cannot come after a reduction.")
        if step.stage == Stage.BLENDING and (Stage.REDUCTION not in stages or Stage.BLENDING in stages):
            raise InputError(f"{name} must come once, after a reduction such as SVD.")
        values.require(step.needs, name)
        step._check(blocks)
        values = step._gives(values)
    return values
