"""Finding the lines behind a plain window's count, straight from the positional index."""

from collections.abc import Iterator, Sequence
from heapq import merge

import numpy as np

from firth.contexts._window import BOUNDARIES, Window
from firth.corpus._lines import Span
from firth.corpus._matching import Matches
from firth.corpus._segment import Segment
from firth.space._source import Quotation
from firth.text._scan import SPACE

_MARGIN = 40
_LONGEST = 40

# The first and the last token of a stretch.
Meeting = tuple[Segment, int, int]


def meetings(
    items: list[Matches], contexts: list[Matches], windows: Sequence[Window], *, anywhere: bool
) -> Iterator[Meeting]:
    """Where the two stand together: the closest first, and of those the earliest.

    They must be within a window's size of each other or, with `anywhere`, just within its bounds: subsampling
    and stop words let a window reach further than its size.
    """
    by_segment = {matches.segment: matches for matches in contexts}
    each = [_nearest(own, by_segment[own.segment], windows, anywhere) for own in items if own.segment in by_segment]
    return (meeting for _, meeting in merge(*each, key=lambda ranked: ranked[0]))


def is_one_line(segment: Segment, first: int, last: int) -> bool:
    """Neither far apart, nor in a title and its text."""
    return last - first <= _LONGEST and segment.passages_at(np.array(first)) == segment.passages_at(np.array(last))


def quotation(segment: Segment, first: int, last: int, margin: int = _MARGIN) -> Quotation:
    span = Span.of(segment, first, last)
    if not is_one_line(segment, first, last):
        text = " … ".join(_around(Span.of(segment, end, end), margin) for end in (first, last))
    else:
        text = _around(span, margin)
    return Quotation(segment.ids[span.document], text)


def _around(span: Span, margin: int) -> str:
    return span.left(margin) + span.match() + span.right(margin)


def _nearest(
    item: Matches, context: Matches, windows: Sequence[Window], anywhere: bool
) -> Iterator[tuple[int, Meeting]]:
    """The stretches that a window allows, in order of rank."""
    after = np.searchsorted(context.starts, item.ends, "right")
    before = np.searchsorted(context.ends, item.starts, "left") - 1
    has_after, has_before = after < len(context.starts), before >= 0
    after, before = after[has_after], before[has_before]
    firsts = np.concatenate([item.starts[has_after], context.starts[before]])
    lasts = np.concatenate([context.ends[after], item.ends[has_before]])
    gaps = np.concatenate(
        [context.starts[after] - item.ends[has_after], item.starts[has_before] - context.ends[before]]
    )
    # Words with only a space between them show a context best.
    ranks = 2 * gaps + (item.segment.breaks[lasts] > SPACE)
    last = None
    for at in np.lexsort((firsts, ranks)):
        reaching = [w for w in windows if gaps[at] <= (4 * w._reach if anywhere else w.size)]
        if not reaching:
            break
        widest = item.segment.breaks[firsts[at] + 1 : lasts[at] + 1].max()
        meeting = item.segment, int(firsts[at]), int(lasts[at])
        # A word that is its own context is met from both ends.
        if meeting != last and any(widest < BOUNDARIES[window.within] for window in reaching):
            yield int(ranks[at]), (last := meeting)
