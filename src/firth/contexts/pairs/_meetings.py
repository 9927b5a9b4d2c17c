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

# What lies between two members, with None as a blank in the place of each word: `(",", None)` for X, or Y.
Frame = tuple[str | None, ...]
# From the numbers of some first and second members, which of those pairs to keep.
Wanted = Callable[[Array, Array], Array]

# Of two dependents of one head, a subject is the first member, and else an object.
_FIRST_RELATIONS = ("nsubj", "obj")
# A frame in plain text is coded as its number of words, above this many bits that say where the commas are.
_COMMA_BITS = 16


@dataclass(frozen=True)
class Meetings:
    """Meetings in one segment that have the same frame, as parallel arrays.

    - `left`, `right`: the numbers of the first and second members.
    - `first`, `last`: the tokens at the ends of the meeting's text.
    - `words`: blanks × meetings, the position of the word that fills each of the frame's blanks.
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
    """Yield the indices of earlier and later mentions in one sentence, with from `least` to `most` tokens between.

    The first two arrays pair each mention with the next, the second two with the one after that, and so on.
    """
    starts = mentions.starts
    ends = mentions.ends
    breaks = mentions.segment.breaks[:]
    candidates = np.arange(len(starts))
    step = 0
    while len(candidates):
        step += 1
        candidates = candidates[: candidates.searchsorted(len(starts) - step)]
        gaps = starts[candidates + step] - ends[candidates] - 1
        earlier = candidates[(gaps <= most) & (gaps >= least)]
        # If this mention is too far on, so is every later one.
        candidates = candidates[gaps <= most]
        if wanted:
            earlier = earlier[wanted(mentions.members[earlier], mentions.members[earlier + step])]
        gap_starts = ends[earlier] + 1
        gap_ends = starts[earlier + step]
        is_one_sentence = np.ones(len(earlier), bool)
        for offset in range(most + 1):
            is_one_sentence &= breaks[np.minimum(gap_starts + offset, gap_ends)] < SENTENCE
        earlier = earlier[is_one_sentence]
        yield earlier, earlier + step


def meetings_in_text(
    mentions: Mentions, least: int, most: int, wanted: Wanted | None, *, commas: bool
) -> Iterator[Meetings]:
    """Yield, frame by frame, the meetings in one sentence with from `least` to `most` words between.

    With `commas`, any punctuation within a sentence is in the frame as a comma.
    """
    steps = list(neighbours(mentions, least, most, wanted))
    empty = np.empty(0, np.int64)
    earlier = np.concatenate([empty, *(indices for indices, _ in steps)])
    later = np.concatenate([empty, *(indices for _, indices in steps)])
    gap_starts = mentions.ends[earlier] + 1
    gap_ends = mentions.starts[later]
    frame_codes = (gap_ends - gap_starts) << _COMMA_BITS
    if commas:
        breaks = mentions.segment.breaks[:]
        for offset in range(most + 1):
            tokens = gap_starts + offset
            has_comma = (breaks[np.minimum(tokens, gap_ends)] == PUNCTUATION) & (tokens <= gap_ends)
            frame_codes[has_comma] |= 1 << offset
    for frame_code, group in grouped(frame_codes):
        word_count = frame_code >> _COMMA_BITS
        words = gap_starts[group] + np.arange(word_count)[:, None]
        yield _meetings(mentions, _text_frame(frame_code), earlier[group], later[group], words)


def _text_frame(frame_code: int) -> Frame:
    """Return the frame that a code stands for. Bit `i` is a comma before word `i`, or before the second member."""
    word_count = frame_code >> _COMMA_BITS
    parts: list[str | None] = []
    for word in range(word_count + 1):
        if frame_code & (1 << word):
            parts.append(",")
        if word < word_count:
            parts.append(None)
    return tuple(parts)


def meetings_in_parses(mentions: Mentions, wanted: Wanted | None) -> Iterator[Meetings]:
    """Yield, frame by frame, the meetings in a parse, if the segment has any.

    They are paths of one link down from a head (`obj>`), and of two links down from a shared one
    (`<nsubj solve obj>`). A member of several words stands at its last.
    """
    segment = mentions.segment
    if "heads" not in segment.arrays or not len(mentions.starts):
        return
    graph = segment.pack.memo.get("graph", lambda: _graph_of_segment(segment))
    finder = _PathFinder(mentions, graph, wanted)
    origins, nodes, links = graph.follow(mentions.ends)
    is_down = links % 2 == 0
    yield from finder.to_dependents(origins[is_down], nodes[is_down], links[is_down] // 2)
    yield from finder.to_siblings(origins[~is_down], nodes[~is_down], links[~is_down] // 2)


class _PathFinder:
    """Finishes paths that have taken one link from a mention.

    Those come as parallel arrays: the index of the mention, the token that the link leads to, and its relation.
    """

    def __init__(self, mentions: Mentions, graph: Graph, wanted: Wanted | None) -> None:
        self._mentions = mentions
        self._graph = graph
        self._wanted = wanted
        self._by_end = np.argsort(mentions.ends, kind="stable")
        self._sorted_ends = mentions.ends[self._by_end]

    def to_dependents(self, origins: Array, dependents: Array, relations: Array) -> Iterator[Meetings]:
        """Yield the meetings of mentions with their dependents."""
        paths, targets = self._arrivals(origins, dependents)
        for relation, group in grouped(relations[paths]):
            frame = (f"{self._graph.relations[relation]}>",)
            no_words = np.empty((0, len(group)), np.int64)
            yield _meetings(self._mentions, frame, origins[paths[group]], targets[group], no_words)

    def to_siblings(self, origins: Array, heads: Array, relations: Array) -> Iterator[Meetings]:
        """Yield the meetings of mentions with the other dependents of their heads."""
        names = self._graph.relations
        ranks = _ranks_of_relations(names)
        climbs, siblings, links = self._graph.follow(heads)
        # Two siblings are found from both sides. Keep the path from the lower rank or, if equal, the earlier token.
        up_ranks = ranks[relations[climbs]]
        down_ranks = ranks[links // 2]
        is_earlier = self._mentions.ends[origins[climbs]] < siblings
        is_kept = (links % 2 == 0) & ((up_ranks < down_ranks) | ((up_ranks == down_ranks) & is_earlier))
        paths, targets = self._arrivals(origins[climbs[is_kept]], siblings[is_kept])
        climbs = climbs[is_kept][paths]
        down_relations = links[is_kept][paths] // 2
        for frame_code, group in grouped(relations[climbs].astype(np.int64) * len(names) + down_relations):
            up, down = divmod(frame_code, len(names))
            frame = (f"<{names[up]}", None, f"{names[down]}>")
            yield _meetings(self._mentions, frame, origins[climbs[group]], targets[group], heads[climbs[group]][None])

    def _arrivals(self, origins: Array, tokens: Array) -> tuple[Array, Array]:
        """Return which of the paths from `origins` to `tokens` end at a wanted mention, and the index of that mention.

        A path is listed once for each, since several mentions can end at one token.
        """
        firsts = self._sorted_ends.searchsorted(tokens)
        counts = self._sorted_ends.searchsorted(tokens, "right") - firsts
        paths = np.repeat(np.arange(len(tokens)), counts)
        targets = self._by_end[np.repeat(firsts - np.cumsum(counts) + counts, counts) + np.arange(len(paths))]
        if not self._wanted:
            return paths, targets
        members = self._mentions.members
        is_wanted = self._wanted(members[origins[paths]], members[targets])
        return paths[is_wanted], targets[is_wanted]


def _ranks_of_relations(names: list[str]) -> Array:
    """Return each relation's place in the order that has `_FIRST_RELATIONS` first, and then the rest by name."""
    in_order = [*_FIRST_RELATIONS, *sorted(set(names) - set(_FIRST_RELATIONS))]
    ranks = {name: rank for rank, name in enumerate(in_order)}
    return np.array([ranks[name] for name in names], np.int64)


def _graph_of_segment(segment: Segment) -> Graph:
    words = Layer(list(segment.keys), segment.tokens[:])
    nodes = np.arange(len(words.ids))
    return graph_of(segment.arrays["heads"][:], segment.layer("dep"), words, nodes, raw=False)


def grouped(keys: Array) -> Iterator[tuple[int, Array]]:
    """Yield each distinct key, from the lowest up, with the indices that have it."""
    if not len(keys):
        return
    order = np.argsort(keys, kind="stable")
    for group in np.split(order, np.flatnonzero(np.diff(keys[order])) + 1):
        yield int(keys[group[0]]), group


def _meetings(mentions: Mentions, frame: Frame, left: Array, right: Array, words: Array) -> Meetings:
    """Return the meetings of the mentions at the indices `left` with those at `right`."""
    return Meetings(
        segment=mentions.segment,
        frame=frame,
        left=mentions.members[left],
        right=mentions.members[right],
        first=np.vstack([mentions.starts[left], mentions.starts[right], words]).min(axis=0),
        last=np.vstack([mentions.ends[left], mentions.ends[right], words]).max(axis=0),
        words=words,
    )
