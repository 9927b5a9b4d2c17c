"""Where two members stand near each other in a sentence, or are linked in its parse."""

from collections.abc import Callable, Iterator
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array
from firth.contexts._parse import Graph, graph_of
from firth.contexts.pairs._members import Mentions
from firth.corpus._segment import Segment
from firth.text._scan import PUNCTUATION, SENTENCE
from firth.text._tokens import Layer

# What lies between two members, with None in the place of each word.
Frame = tuple[str | None, ...]
# From the numbers of some first and second members, which of those pairs to keep.
Wanted = Callable[[Array, Array], Array]

_FIRST_RELATIONS = ("nsubj", "obj")


@dataclass(frozen=True)
class Meetings:
    """Meetings in one segment that have the same frame. `words` has a row of positions for each of its blanks.

    `left` and `right` are members' numbers. The meeting's text runs from the token `first` to `last`.
    """

    segment: Segment
    frame: Frame
    left: Array
    right: Array
    first: Array
    last: Array
    words: Array


def neighbours(
    mentions: Mentions, least: int, most: int, wanted: Wanted | None = None
) -> Iterator[tuple[Array, Array]]:
    """The numbers of earlier and later mentions in one sentence, with from `least` to `most` tokens between."""
    starts, ends, members, breaks = mentions.starts, mentions.ends, mentions.members, mentions.segment.breaks[:]
    earlier, step = np.arange(len(starts)), 0
    while len(earlier):
        step += 1
        earlier = earlier[: earlier.searchsorted(len(starts) - step)]
        gaps = starts[earlier + step] - ends[earlier] - 1
        earlier, near = earlier[gaps <= most], earlier[(gaps <= most) & (gaps >= least)]
        if wanted:
            near = near[wanted(members[near], members[near + step])]
        low, high = ends[near] + 1, starts[near + step]
        is_joined = np.ones(len(near), bool)
        for offset in range(most + 1):
            is_joined &= breaks[np.minimum(low + offset, high)] < SENTENCE
        yield near[is_joined], near[is_joined] + step


def in_text(mentions: Mentions, least: int, most: int, wanted: Wanted | None, *, commas: bool) -> Iterator[Meetings]:
    """With `commas`, any punctuation within a sentence is in the frame as one."""
    found = [(np.empty(0, np.int64),) * 2, *neighbours(mentions, least, most, wanted)]
    earlier, later = map(np.concatenate, zip(*found, strict=True))
    low, high, breaks = mentions.ends[earlier] + 1, mentions.starts[later], mentions.segment.breaks[:]
    shapes = (high - low) << 16
    for offset in range(most + 1 if commas else 0):
        shapes |= ((breaks[np.minimum(low + offset, high)] == PUNCTUATION) & (low + offset <= high)) * (1 << offset)
    for shape, own in _grouped(shapes):
        size = shape >> 16
        frame = [part for at in range(size + 1) for part in ([","] if shape >> at & 1 else []) + [None]][:-1]
        yield _meetings(mentions, tuple(frame), earlier[own], later[own], low[own] + np.arange(size)[:, None])


def in_parses(mentions: Mentions, wanted: Wanted | None) -> Iterator[Meetings]:
    """Paths of one link down from a head, and of two links down from a shared one: `<nsubj solve obj>`.

    A member of several words stands at its last. A subject comes first, and else an object.
    """
    if "heads" not in (segment := mentions.segment).arrays or not len(mentions.starts):
        return
    graph = segment.pack.memo.get("graph", lambda: _graph(segment))
    names, by_end = graph.relations, np.argsort(mentions.ends, kind="stable")
    ends = mentions.ends[by_end]
    rank = np.argsort(sorted(range(len(names)), key=lambda n: (*(names[n] != r for r in _FIRST_RELATIONS), names[n])))

    def arrivals(origins: Array, nodes: Array) -> tuple[Array, Array]:
        """Which of the paths end at a wanted mention, and at which."""
        lows = ends.searchsorted(nodes)
        sizes = ends.searchsorted(nodes, "right") - lows
        paths = np.repeat(np.arange(len(nodes)), sizes)
        targets = by_end[np.repeat(lows - np.cumsum(sizes) + sizes, sizes) + np.arange(len(paths))]
        kept = wanted(mentions.members[origins[paths]], mentions.members[targets]) if wanted else slice(None)
        return paths[kept], targets[kept]

    origins, nodes, links = graph.follow(mentions.ends)
    is_down = links % 2 == 0
    paths, targets = arrivals(origins[is_down], nodes[is_down])
    for link, own in _grouped(links[is_down][paths] // 2):
        blanks = np.empty((0, len(own)), np.int64)
        yield _meetings(mentions, (f"{names[link]}>",), origins[is_down][paths[own]], targets[own], blanks)

    origins, heads, ups = origins[~is_down], nodes[~is_down], links[~is_down] // 2
    which, nodes, links = graph.follow(heads)
    up, down = rank[ups[which]], rank[links // 2]
    kept = (links % 2 == 0) & ((up < down) | ((up == down) & (mentions.ends[origins[which]] < nodes)))
    paths, targets = arrivals(origins[which[kept]], nodes[kept])
    which, downs = which[kept][paths], links[kept][paths] // 2
    for shape, own in _grouped(ups[which].astype(np.int64) * len(names) + downs):
        frame = (f"<{names[shape // len(names)]}", None, f"{names[shape % len(names)]}>")
        yield _meetings(mentions, frame, origins[which[own]], targets[own], heads[which[own]][None])


def _graph(segment: Segment) -> Graph:
    words = Layer(list(segment.keys), segment.tokens[:])
    return graph_of(segment.arrays["heads"][:], segment.layer("dep"), words, np.arange(len(words.ids)), raw=False)


def _grouped(keys: Array) -> Iterator[tuple[int, Array]]:
    order = np.argsort(keys, kind="stable")
    for own in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1) if len(keys) else ():
        yield int(keys[own[0]]), own


def _meetings(mentions: Mentions, frame: Frame, left: Array, right: Array, words: Array) -> Meetings:
    first = np.vstack([mentions.starts[left], mentions.starts[right], words]).min(axis=0)
    last = np.vstack([mentions.ends[left], mentions.ends[right], words]).max(axis=0)
    return Meetings(mentions.segment, frame, mentions.members[left], mentions.members[right], first, last, words)
