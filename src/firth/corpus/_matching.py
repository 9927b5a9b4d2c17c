"""Finding runs of tokens through the positional index."""

from collections.abc import Callable, Iterator, Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.corpus._index import Index
from firth.corpus._segment import Segment
from firth.text._characters import is_unspaced
from firth.text._scan import PUNCTUATION, SPACE, TIGHT


@dataclass(frozen=True)
class TokenSlot:
    """One token of a pattern: where it may stand, and the strongest break that may come before it."""

    positions: Callable[[Segment], Array]
    widest_break: int = PUNCTUATION


Pattern = Sequence[TokenSlot]


@dataclass(frozen=True)
class Matches:
    """Runs of tokens in one segment, in order, from `starts` to `ends` inclusive."""

    segment: Segment
    starts: Array
    ends: Array


def widest_break(word: str, typed_break: int) -> int:
    """Punctuation in the text need not be typed, except within a word of a script without spaces."""
    return SPACE if typed_break == TIGHT and is_unspaced(word[0]) else max(PUNCTUATION, typed_break)


def find(index: Index, patterns: Sequence[Pattern]) -> Iterator[Matches]:
    """The matches of any of the patterns, for each segment that has some."""
    for segment in index.segments:
        found = [_starts(segment, pattern) for pattern in patterns]
        if not sum(map(len, found)):
            continue
        starts = np.concatenate(found)
        ends = starts + np.repeat([len(pattern) - 1 for pattern in patterns], list(map(len, found)))
        if len(patterns) > 1:
            starts, first = np.unique(starts, return_index=True)
            ends = ends[first]
        yield Matches(segment, starts, ends)


def among(positions: Array, others: Array) -> Array:
    """Which of `positions` are in the sorted array `others`."""
    if not len(others):
        return np.zeros(len(positions), bool)
    mask: Array = others.take(np.searchsorted(others, positions), mode="clip") == positions
    return mask


def _starts(segment: Segment, pattern: Pattern) -> Array:
    starts = pattern[0].positions(segment)
    for offset, slot in enumerate(pattern[1:], 1):
        if len(starts):
            starts = starts[among(starts + offset, slot.positions(segment))]
            starts = starts[segment.breaks[starts + offset] <= slot.widest_break]
    return segment.live_among(starts)
