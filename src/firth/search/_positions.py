"""Where phrases, wildcards and fuzzy words stand, through the positional index."""

from collections.abc import Sequence

import numpy as np

from firth._base._arrays import Array
from firth.search._collection import Collection
from firth.search._query import QueryText, QueryWord, Slot
from firth.search._spellings import SlotForms, spelt_like
from firth.space._sparse import Sparse

# A position beyond the end of any segment.
_NOWHERE = 1 << 62
# A word's positions are worth thinning only if they are so many times those of the phrase's rarest word.
_WORTH_THINNING = 4


class Finder:
    """Finds the texts of one query in a collection. It remembers each slot's forms, so it serves no other query."""

    def __init__(self, collection: Collection) -> None:
        self._collection = collection
        self._forms: dict[Slot, list[SlotForms]] = {}

    def row(self, text: QueryText) -> Sparse:
        """Return one row with a column for each document: the summed worth of the text's occurrences there."""
        collection = self._collection.within(text.field)
        passages = [np.empty(0, np.int64)]
        counts = [np.empty(0, np.float32)]
        for segment_number, segment in enumerate(collection.segments):
            positions, worth = self.occurrences(text, segment_number)
            passages.append(segment.passages_at(positions[0]) + collection.first_passages[segment_number])
            counts.append(worth)
        offsets = np.array([0, sum(map(len, counts))])
        return collection.by_document(offsets, np.concatenate(passages), np.concatenate(counts), repeats=True)

    def occurrences(self, text: QueryText, segment_number: int, tokens: slice | None = None) -> tuple[Array, Array]:
        """Return the text's positions in a segment, or in some of its `tokens`, and what each occurrence is worth.

        The positions are slots × occurrences. An occurrence is worth 1 / (1 + its moves, or its edits).
        """
        segment = self._collection.segments[segment_number]
        slot_positions = {}
        for slot in dict.fromkeys(text.slots):
            forms = self._forms_of(slot)[segment_number].forms
            if tokens is None:
                slot_positions[slot] = segment.positions(forms.tolist())
            else:
                slot_positions[slot] = np.flatnonzero(np.isin(segment.tokens[tokens], forms)) + tokens.start
        if len(text.slots) > 1:
            passage_offsets = segment.arrays["passage_tokens"][:]
            positions, moves = phrase_matches(text.slots, slot_positions, text.slop, passage_offsets)
            return positions, (1 / (1 + moves)).astype(np.float32)
        (slot,) = text.slots
        positions = slot_positions[slot]
        forms, worth = self._forms_of(slot)[segment_number]
        return positions[None], worth[forms.searchsorted(segment.tokens[positions])]

    def _forms_of(self, slot: Slot) -> list[SlotForms]:
        """Return the forms that can fill the slot in each segment."""
        if slot not in self._forms:
            if isinstance(slot, QueryWord):
                by_segment = [postings.forms(slot.term) for postings in self._collection.postings]
                self._forms[slot] = [SlotForms(forms, np.ones(len(forms), np.float32)) for forms in by_segment]
            else:
                self._forms[slot] = spelt_like(slot, self._collection.segments)
        return self._forms[slot]


def phrase_matches(
    slots: Sequence[Slot], slot_positions: dict[Slot, Array], slop: int, passage_offsets: Array
) -> tuple[Array, Array]:
    """Return the matches of Lucene's sloppy phrase, as positions of shape slots × matches, and each one's moves.

    Slot i at position p says that the phrase starts at p - i. The slots of a match differ on that by at most `slop`
    moves, and lie in one passage. Of the matches that share their first token, the one with fewest moves is kept.
    """
    rarest = min(slot_positions.values(), key=len)
    if not len(rarest):
        return np.empty((len(slots), 0), np.int64), np.empty(0)
    reach = slop + len(slots)
    nearby = {slot: _thinned(positions, rarest, reach) for slot, positions in slot_positions.items()}

    # Each candidate is a start. Any slot may be the one that puts the start earliest, but with no slop they all agree.
    leading_slots = slots if slop else slots[:1]
    anchors = np.concatenate([nearby[slot] for slot in leading_slots])
    starts = np.concatenate([nearby[slot] - offset for offset, slot in enumerate(leading_slots)])
    next_passages = passage_offsets.searchsorted(anchors, "right")

    # Fill each slot in turn with its first token that is not too early, and drop the candidates that fail.
    filled = np.empty((0, len(starts)), np.int64)
    moves = np.zeros(len(starts), np.int64)
    last_offset_of_slot: dict[Slot, int] = {}
    for offset, slot in enumerate(slots):
        earliest = np.maximum(starts + offset, passage_offsets[next_passages - 1])
        if slot in last_offset_of_slot:  # One token cannot fill two slots.
            earliest = np.maximum(earliest, filled[last_offset_of_slot[slot]] + 1)
        last_offset_of_slot[slot] = offset
        positions = np.append(nearby[slot], _NOWHERE)[nearby[slot].searchsorted(earliest)]
        moves = np.maximum(moves, positions - offset - starts)
        kept = np.flatnonzero((moves <= slop) & (positions < passage_offsets[next_passages]))
        filled = np.vstack([filled[:, kept], positions[kept]])
        moves = moves[kept]
        starts = starts[kept]
        next_passages = next_passages[kept]

    order = np.lexsort((moves, filled[0]))
    best = order[np.diff(filled[0, order], prepend=-1) > 0]
    return filled[:, best], moves[best]


def _thinned(positions: Array, others: Array, reach: int) -> Array:
    """Return those of the positions that are within `reach` of one of the others; or all, if they are few."""
    if len(positions) < _WORTH_THINNING * len(others):
        return positions
    # Each of the others keeps a run of the positions, which starts no earlier than the run before it stops.
    stops = positions.searchsorted(others + reach, "right")
    starts = np.maximum(positions.searchsorted(others - reach), np.append(0, stops[:-1]))
    lengths = stops - starts
    kept: Array = positions[np.repeat(stops - np.cumsum(lengths), lengths) + np.arange(lengths.sum())]
    return kept
