"""What every kind of context has in common, and how to add one.

An *event* is one token having one context: in *red fox*, the token *fox* has the context *red*, in the *slot* `L`.
A kind of context only says what events a token has. `_count_events` adds them up into a column for each context and
slot, and `_event_meetings` goes through the same events to quote the lines behind a count.

To add a kind:

1. Write a frozen dataclass that subclasses `Context`. Its fields are its settings, which `__post_init__` checks.
   `Sentences` in `_units.py` is the smallest example, and `WordPatterns` a small one with slots.
2. Give it a `_spec`, its name after `--context`. The first line of its docstring is shown in `--help`.
3. Implement `events`. Override `is_word` and `bytes_per_token` if their defaults do not fit.
4. Export it from `__init__.py`. The command line, JSON recipes and explanations then work with no more code.
"""

from abc import ABC, abstractmethod
from collections.abc import Callable, Iterable
from dataclasses import KW_ONLY, dataclass
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth._base._settings import Settings
from firth.contexts._term_text import TermText


class EventBatch(NamedTuple):
    """Some events of the tokens at some positions, as parallel arrays.

    - `origins`: the index, among those positions, of the token that has the context.
    - `partners`: the position of the token that gives it. A quotation runs from one of the two to the other.
    - `contexts`, `slots`: the numbers of the context and of its slot.
    - `weights`: what the event adds to the count.
    """

    origins: Array
    partners: Array
    contexts: Array
    slots: Array
    weights: Array


@dataclass(frozen=True)
class Events:
    """The events of one kind of context in one text.

    - `batches`: given an array of positions, yields their events in one or more batches. It may run in any thread, or
      on another machine, so it should hold arrays and not the text.
    - `context_labels`: the name of each context. One that is numbered past the last counts only towards the totals.
    - `per_token`: about how many events a token has. It decides how many tokens are counted at once.
    - `slot_count`, `slot_name`: slots are numbered below the count, and only those that occur are named.
    - `slots_matter`: whether an explanation keeps a context's slots apart.
    """

    batches: Callable[[Array], Iterable[EventBatch]]
    _: KW_ONLY
    context_labels: list[str]
    per_token: int
    slot_count: int = 1
    slot_name: Callable[[int], str] = lambda slot: ""
    slots_matter: bool = False

    def at(self, positions: Array) -> EventBatch:
        """Return all the events of the tokens at these positions, in one batch."""
        batches = list(self.batches(positions))
        return EventBatch(
            origins=np.concatenate([batch.origins for batch in batches]),
            partners=np.concatenate([batch.partners for batch in batches]),
            contexts=np.concatenate([batch.contexts for batch in batches]),
            slots=np.concatenate([batch.slots for batch in batches]),
            weights=np.concatenate([batch.weights for batch in batches]),
        )


@dataclass(frozen=True)
class Context(Settings, ABC):
    """A kind of context, with its settings."""

    @property
    def is_word(self) -> bool:
        """Internal: whether each context is a word, numbered as its term is, rather than a stretch of text.

        A word needs the minimum count in a slot to get a column. A stretch of text always gets one.
        """
        return True

    @property
    def bytes_per_token(self) -> int:
        """Internal: the memory that counting works in, for each token. A job over its budget is refused beforehand."""
        return 55

    @abstractmethod
    def events(self, text: TermText) -> Events:
        """Internal: return the events that the tokens of this text have."""
