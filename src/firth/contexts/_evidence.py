"""Finding the line behind a plain window's count, straight from the positional index."""

from collections.abc import Sequence

import numpy as np

from firth.contexts._window import BOUNDARIES, Window
from firth.corpus._lines import Span
from firth.corpus._matching import Matches
from firth.corpus._segment import Segment
from firth.space._source import Quotation
from firth.text._scan import SPACE

_MARGIN = 40
_LONGEST = 40
_CANDIDATES = 2000


def nearest_line(
    items: list[Matches], contexts: list[Matches], windows: Sequence[Window], *, anywhere: bool
) -> Quotation | None:
    """The line where the two stand closest, the earliest if several do.

    They must be within a window's size of each other or, with `anywhere`, just within its bounds: subsampling
    and stop words let a window reach further than its size.
    """
    by_segment = {matches.segment: matches for matches in contexts}
    options = [
        (*found, order, item.segment)
        for order, item in enumerate(items)
        if item.segment in by_segment and (found := _nearest(item, by_segment[item.segment], windows, anywhere))
    ]
    if not options:
        return None
    _, first, last, _, segment = min(options, key=lambda option: (option[0], option[3]))
    return quotation(segment, first, last)


def quotation(segment: Segment, first: int, last: int, margin: int = _MARGIN) -> Quotation:
    span = Span.of(segment, first, last)
    if (
        last - first > _LONGEST or last >= segment.arrays["passage_tokens"][span.passage + 1]
    ):  # Or a title and its text.
        rest = Span.of(segment, last, last)
        first_span = Span.of(segment, first, first)
        text = f"{_around(first_span, margin)} … {_around(rest, margin)}"
    else:
        text = _around(span, margin)
    return Quotation(segment.ids[span.document], text)


def _around(span: Span, margin: int) -> str:
    return span.left(margin) + span.match() + span.right(margin)


def _nearest(item: Matches, context: Matches, windows: Sequence[Window], anywhere: bool) -> tuple[int, int, int] | None:
    """The rank, first token and last token of the shortest stretch that a window allows."""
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
    for at in np.lexsort((firsts, ranks))[:_CANDIDATES].tolist():
        reaching = [w for w in windows if gaps[at] <= (4 * w._reach if anywhere else w.size)]
        if not reaching:
            break
        widest = item.segment.breaks[firsts[at] + 1 : lasts[at] + 1].max()
        if any(widest < BOUNDARIES[window.within] for window in reaching):
            return int(ranks[at]), int(firsts[at]), int(lasts[at])
    return None
