"""What every step between counts and vectors has in common."""

from abc import ABC, abstractmethod
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from enum import IntEnum
from typing import ClassVar, Self

from firth._arrays import Indexable
from firth._errors import InputError
from firth._settings import Settings
from firth.space._rows import Rows

State = Mapping[str, Indexable]


class Stage(IntEnum):
    WEIGHTING = 0
    REDUCTION = 1
    # Adds to reduced vectors something that no context accounts for.
    BLENDING = 2


@dataclass(frozen=True)
class Step(Settings, ABC):
    _stage: ClassVar[Stage]
    _needs_counts: ClassVar[bool] = False

    def _check(self, blocks: int) -> None:
        """Refuse, before any work, counts with this many blocks if the step cannot take them."""

    def _resolved(self, rows: Rows) -> Self:
        """These settings with any that depend on the data filled in."""
        return self

    @abstractmethod
    def _fit(self, rows: Rows) -> State:
        """Learn from the rows, without changing them."""

    @abstractmethod
    def _apply(self, state: State, rows: Rows) -> None:
        """Change these rows, which may be new ones, in place."""


def check_steps(steps: Sequence[Step], blocks: int) -> None:
    for at, step in enumerate(steps):
        if not isinstance(step, Step):
            raise InputError(f"A step is something like weight.PPMI() or reduce.SVD(300), not {step!r}.")
        name, stages = type(step).__name__, [earlier._stage for earlier in steps[:at]]
        if step._needs_counts and at:
            raise InputError(f"{name} needs raw counts, so it must be the first step.")
        if step._stage <= Stage.REDUCTION and Stage.REDUCTION in stages:
            raise InputError(f"{name} works on contexts, so it cannot come after a reduction.")
        if step._stage == Stage.BLENDING and (Stage.REDUCTION not in stages or Stage.BLENDING in stages):
            raise InputError(f"{name} must come once, after a reduction such as SVD.")
        step._check(blocks)
