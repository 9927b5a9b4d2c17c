"""What every kind of context has in common."""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import dataclass
from typing import NamedTuple

from firth._base._arrays import Array
from firth._base._settings import Settings
from firth.contexts._text import TermText


class EventBatch(NamedTuple):
    """Parallel arrays: `which` of the positions asked about has the context, and the position that gives it."""

    which: Array
    partners: Array
    contexts: Array
    slots: Array
    weights: Array


@dataclass(frozen=True)
class Events:
    """`at` gives the contexts of the tokens at some positions, about `per_token` each.

    A context numbered past the last of `contexts` counts only towards the totals. Slots are numbered below
    `slot_count`. Contexts that are words need the minimum count in a slot to get a column; others always do.
    """

    at: Callable[[Array], Iterable[EventBatch]]
    contexts: list[str]
    per_token: int
    slot_count: int = 1
    slot_name: Callable[[int], str] = lambda slot: ""
    slots_matter: bool = False


@dataclass(frozen=True)
class Context(Settings, ABC):
    @property
    def is_word(self) -> bool:
        """Whether each context is a word, rather than a stretch of text."""
        return True

    @property
    def _memory(self) -> int:
        """The bytes for each token that counting it works in."""
        return 55

    @abstractmethod
    def _events(self, text: TermText) -> Events: ...
