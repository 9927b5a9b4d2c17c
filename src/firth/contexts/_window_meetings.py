"""Finding the places behind a plain window's count, straight from the positional index.

This needs no stream of terms, so it is much quicker to start than `_event_meetings`, which serves every other context.
"""

from collections.abc import Iterator, Sequence
from heapq import merge
from operator import itemgetter

import numpy as np

from firth.contexts._quotations import Meeting
from firth.contexts._window import BOUNDARIES, STRETCH, Window
from firth.corpus._matching import Matches
from firth.text._scan import SPACE


def window_meetings(
    items: list[Matches], contexts: list[Matches], windows: Sequence[Window], *, stretched: bool
) -> Iterator[Meeting]:
    """Yield the places where an item and a context stand together: the closest first, and of those the earliest.

    `items` and `contexts` are their matches in each segment. The two must be within a window's bounds, and within its
    size of each other. If it is `stretched` they may be further apart, as subsampling and stop words allow in a count.
    """
    contexts_by_segment = {matches.segment: matches for matches in contexts}
    ranked_by_segment = [
        _ranked_meetings(matches, contexts_by_segment[matches.segment], windows, stretched=stretched)
        for matches in items
        if matches.segment in contexts_by_segment
    ]
    return (meeting for _, meeting in merge(*ranked_by_segment, key=itemgetter(0)))


def _ranked_meetings(
    item: Matches, context: Matches, windows: Sequence[Window], *, stretched: bool
) -> Iterator[tuple[int, Meeting]]:
    """Yield the meetings in one segment that a window allows, each after its rank, from the lowest rank up."""
    # The candidates are each match of the item with the next context, and then each with the previous.
    following = np.searchsorted(context.starts, item.ends, "right")
    preceding = np.searchsorted(context.ends, item.starts, "left") - 1
    has_following = following < len(context.starts)
    has_preceding = preceding >= 0
    following = following[has_following]
    preceding = preceding[has_preceding]
    firsts = np.concatenate([item.starts[has_following], context.starts[preceding]])
    lasts = np.concatenate([context.ends[following], item.ends[has_preceding]])
    distances = np.concatenate(
        [context.starts[following] - item.ends[has_following], item.starts[has_preceding] - context.ends[preceding]]
    )
    breaks = item.segment.breaks
    # Words with only a space between them show a context best.
    ranks = 2 * distances + (breaks[lasts] > SPACE)

    previous = None
    for candidate in np.lexsort((firsts, ranks)):
        distance = distances[candidate]
        reaching = [window for window in windows if distance <= (STRETCH * window.reach if stretched else window.size)]
        if not reaching:
            break
        meeting = Meeting(item.segment, int(firsts[candidate]), int(lasts[candidate]))
        strongest_break = breaks[meeting.first + 1 : meeting.last + 1].max()
        # A word that is its own context is met from both ends.
        if meeting != previous and any(strongest_break < BOUNDARIES[window.within] for window in reaching):
            previous = meeting
            yield int(ranks[candidate]), meeting
