"""Nearby words, with the words that join them."""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._base._arrays import Array
from firth.contexts._context import Context, EventBatch, Events
from firth.contexts._term_text import TermText
from firth.text._scan import SENTENCE


@dataclass(frozen=True)
class WordPatterns(Context):
    """Turney's word–word–pattern tensor: *mason* (X) has `stone|X works with Y`.

    - `size`: up to this many words of one sentence stand between the two.
    - `literal`: in a pattern, any but this many of the commonest words become `*`.
    - `max_contexts`: only this many of the commonest words are contexts.

    >>> import firth
    >>> corpus = firth.Corpus.build("trades.firth", texts=["Masons work with stone."], space=False)
    >>> counts = corpus.count(firth.contexts.WordPatterns(), targets=["masons"])
    >>> [counts.columns[column] for column in counts.matrix.indices]
    ['stone|X work with Y', 'with|X work Y', 'work|X Y']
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
    def bytes_per_token(self) -> int:
        """Internal: see `Context`."""
        return 150

    def events(self, text: TermText) -> Events:
        """Internal: see `Context`. A slot is a pattern."""
        term_ids = text.stream.ids
        breaks = text.breaks
        words = [*text.stream.labels[: self.literal], "*"]
        wildcard = len(words) - 1
        # A pattern is a number whose digits are the words between, plus one; then a bit for the side.
        base = len(words) + 1

        def batches(positions: Array) -> Iterator[EventBatch]:
            for is_right in (0, 1):
                step = 1 if is_right else -1
                origins = np.arange(len(positions))
                here = positions
                between = np.zeros(len(positions), np.int64)
                for _ in range(self.size + 1):
                    goes_on = breaks[here + is_right] < SENTENCE
                    origins = origins[goes_on]
                    here = here[goes_on] + step
                    between = between[goes_on]
                    yield EventBatch(
                        origins=origins,
                        partners=here,
                        contexts=term_ids[here],
                        slots=2 * between + is_right,
                        weights=np.ones(len(origins)),
                    )
                    between = between * base + np.minimum(term_ids[here], wildcard) + 1

        def slot_name(slot: int) -> str:
            between, is_right = divmod(slot, 2)
            # The lowest digit is the word that is nearest to Y.
            pattern = ["Y"]
            while between:
                between, digit = divmod(between, base)
                pattern.append(words[digit - 1])
            pattern.append("X")
            return " ".join(reversed(pattern) if is_right else pattern)

        return Events(
            batches,
            context_labels=text.stream.labels[: self.max_contexts],
            per_token=2 * (self.size + 1),
            slot_count=2 * base**self.size,
            slot_name=slot_name,
            slots_matter=True,
        )
