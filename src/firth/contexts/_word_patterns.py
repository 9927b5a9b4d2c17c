"""Nearby words, with the words that join them."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._base._arrays import Array
from firth.contexts._context import Context, EventBatch, Events
from firth.contexts._text import TermText
from firth.text._scan import SENTENCE


@dataclass(frozen=True)
class WordPatterns(Context):
    """Turney's word–word–pattern tensor: *mason* (X) has `stone|X works with Y`.

    Up to `size` words of one sentence stand between the two. Any but the `literal` commonest become `*`.
    Only the `max_contexts` commonest words are contexts.
    """

    _spec = "word-pattern"

    size: int = 2
    _: KW_ONLY
    literal: int = 200
    max_contexts: int | None = None

    def __post_init__(self) -> None:
        self.check_number("size", 0, 3, whole=True)
        self.check_number("literal", 0, 5000, whole=True)
        self.check_number("max_contexts", 1, whole=True, optional=True)

    @property
    def _memory(self) -> int:
        return 150

    def _events(self, text: TermText) -> Events:
        ids, breaks = text.stream.ids, text.breaks
        words = [*text.stream.labels[: self.literal], "*"]
        # A pattern is a number whose digits are the words between, plus one; then a bit for the side.
        base = len(words) + 1

        def at(positions: Array) -> Iterator[EventBatch]:
            for is_right in (0, 1):
                which, here, between = np.arange(len(positions)), positions, np.zeros(len(positions), np.int64)
                for _ in range(self.size + 1):
                    goes_on = breaks[here + is_right] < SENTENCE
                    which, here, between = which[goes_on], here[goes_on] + 2 * is_right - 1, between[goes_on]
                    yield EventBatch(which, here, ids[here], 2 * between + is_right, np.ones(len(which)))
                    between = between * base + np.minimum(ids[here], len(words) - 1) + 1

        def name(slot: int) -> str:
            digits = (slot // 2 // base**n % base for n in range(self.size))
            pattern = ["Y", *(words[digit - 1] for digit in digits if digit), "X"]
            return " ".join(pattern[::-1] if slot % 2 else pattern)

        contexts = text.stream.labels[: self.max_contexts]
        return Events(at, contexts, 2 * self.size + 2, 2 * base**self.size, name, slots_matter=True)
