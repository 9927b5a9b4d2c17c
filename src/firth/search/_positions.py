"""Where phrases, wildcards and fuzzy words stand, through the positional index."""

from collections.abc import Sequence

import numpy as np

from firth._base._arrays import Array
from firth.search._collection import Collection
from firth.search._query import QueryText, QueryWord, Slot
from firth.search._spellings import spelt_like
from firth.space._sparse import Sparse

_NOWHERE = 1 << 62


class Finder:
    """It remembers each slot's forms, so it serves one query."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._forms: dict[Slot, list[tuple[Array, Array]]] = {}

    def row(self, text: QueryText) -> Sparse:
        """How much of the text each document holds."""
        collection = self._collection.within(text.field)
        passages, counts = [np.empty(0, np.int64)], [np.empty(0, np.float32)]
        for part, segment in enumerate(collection.segments):
            positions, worth = self.occurrences(text, part)
            passages.append(segment.passages_at(positions[0]) + collection.first_passages[part])
            counts.append(worth)
        offsets = np.array([0, sum(map(len, counts))])
        return collection.by_document(offsets, np.concatenate(passages), np.concatenate(counts), repeats=True)

    def occurrences(self, text: QueryText, part: int, tokens: slice | None = None) -> tuple[Array, Array]:
        """A row of positions for each slot, in a segment or in some of its tokens; and what each match is worth."""
        segment, known = self._collection.segments[part], {}
        for slot in dict.fromkeys(text.slots):
            forms, _ = self._forms_of(slot)[part]
            known[slot] = (
                segment.positions(forms.tolist())
                if tokens is None
                else np.flatnonzero(np.isin(segment.tokens[tokens], forms)) + tokens.start
            )
        if len(text.slots) > 1:
            bounds = segment.arrays["passage_tokens"][:]
            positions, moves = in_a_row(text.slots, known, text.slop, bounds)
            return positions, (1 / (1 + moves)).astype(np.float32)
        (positions,), (forms, worth) = known.values(), self._forms_of(text.slots[0])[part]
        return positions[None], worth[forms.searchsorted(segment.tokens[positions])]

    def _forms_of(self, slot: Slot) -> list[tuple[Array, Array]]:
        if slot not in self._forms:
            if isinstance(slot, QueryWord):
                found = [postings.forms(slot.term) for postings in self._collection.postings]
                self._forms[slot] = [(forms, np.ones(len(forms), np.float32)) for forms in found]
            else:
                self._forms[slot] = spelt_like(slot, self._collection.segments)
        return self._forms[slot]


def in_a_row(slots: Sequence[Slot], known: dict[Slot, Array], slop: int, bounds: Array) -> tuple[Array, Array]:
    """Lucene's sloppy phrase, within one passage. Slot i at position p says that the phrase starts at p - i, and the
    slots of a match differ on that by at most `slop` moves. Gives the positions, and each match's moves.
    """
    rarest, reach = min(known.values(), key=len), slop + len(slots)
    if not len(rarest):
        return np.empty((len(slots), 0), np.int64), np.empty(0)
    near = {slot: _within(positions, rarest, reach) for slot, positions in known.items()}
    # Any slot may be the one that puts the start earliest. With no slop they all agree.
    leaders = list(enumerate(slots))[: None if slop else 1]
    anchors = np.concatenate([near[slot] for _, slot in leaders])
    starts = np.concatenate([near[slot] - offset for offset, slot in leaders])
    passages = bounds.searchsorted(anchors, "right")
    chosen, moves, latest = np.empty((0, len(starts)), np.int64), np.zeros(len(starts), np.int64), dict[Slot, int]()
    for offset, slot in enumerate(slots):
        floor = np.maximum(starts + offset, bounds[passages - 1])
        if slot in latest:  # One token cannot fill two slots.
            floor = np.maximum(floor, chosen[latest[slot]] + 1)
        found, latest[slot] = np.append(near[slot], _NOWHERE)[near[slot].searchsorted(floor)], offset
        moves = np.maximum(moves, found - offset - starts)
        kept = np.flatnonzero((moves <= slop) & (found < bounds[passages]))
        chosen, moves, starts, passages = (
            np.vstack([chosen[:, kept], found[kept]]),
            moves[kept],
            starts[kept],
            passages[kept],
        )
    order = np.lexsort((moves, chosen[0]))
    order = order[np.diff(chosen[0, order], prepend=-1) > 0]
    return chosen[:, order], moves[order]


def _within(positions: Array, others: Array, reach: int) -> Array:
    """Those positions that have one of the others near."""
    if len(positions) < 4 * len(others):
        return positions
    highs = positions.searchsorted(others + reach, "right")
    lows = np.maximum(positions.searchsorted(others - reach), np.append(0, highs[:-1]))
    lengths = highs - lows
    near: Array = positions[np.repeat(highs - np.cumsum(lengths), lengths) + np.arange(lengths.sum())]
    return near
