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
    """One token of a pattern: its sorted `positions` in any segment, and the widest break that may come before it."""

    positions: Callable[[Segment], Array]
    widest_break: int = PUNCTUATION


Pattern = Sequence[TokenSlot]


@dataclass(frozen=True)
class Matches:
    """Runs of tokens in one segment, in order. Run `i` is from position `starts[i]` to `ends[i]` inclusive."""

    segment: Segment
    starts: Array
    ends: Array


def widest_break(word: str, typed_break: int) -> int:
    """Return the widest break that the text may have before a word that was typed after `typed_break`.

    Punctuation in the text need not be typed, except within a word of a script without spaces.
    """
    if typed_break == TIGHT and is_unspaced(word[0]):
        return SPACE
    return max(PUNCTUATION, typed_break)


def find(index: Index, patterns: Sequence[Pattern]) -> Iterator[Matches]:
    """Yield the live matches of any of the patterns, for each segment that has some.

    Where two patterns start at one position, only the first of them is kept.
    """
    for segment in index.segments:
        starts_by_pattern = [_starts(segment, pattern) for pattern in patterns]
        match_counts = [len(starts) for starts in starts_by_pattern]
        if not any(match_counts):
            continue
        starts = np.concatenate(starts_by_pattern)
        ends = starts + np.repeat([len(pattern) - 1 for pattern in patterns], match_counts)
        if len(patterns) > 1:
            starts, firsts = np.unique(starts, return_index=True)
            ends = ends[firsts]
        yield Matches(segment, starts, ends)


def among(positions: Array, others: Array) -> Array:
    """Return a mask of the `positions` that are in the sorted array `others`."""
    if not len(others):
        return np.zeros(len(positions), bool)
    mask: Array = others.take(np.searchsorted(others, positions), mode="clip") == positions
    return mask


def _starts(segment: Segment, pattern: Pattern) -> Array:
    starts = pattern[0].positions(segment)
    for offset, slot in enumerate(pattern[1:], 1):
        if not len(starts):
            break
        starts = starts[among(starts + offset, slot.positions(segment))]
        starts = starts[segment.breaks[starts + offset] <= slot.widest_break]
    return segment.live_among(starts)
