"""Adding up any kind of context, a few rows at a time."""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from firth._base._arrays import Array, Strings, offsets_of
from firth._base._errors import InputError
from firth._base._report import stage
from firth._runtime._tasks import balanced_slices, spread
from firth.contexts._context import Context, EventBatch, Events
from firth.contexts._text import TermText
from firth.space._rows import Block
from firth.space._sparse import Piece, Sparse

_EVENTS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class _TalliedRows:
    """Some rows as a SciPy matrix, with the code of each of its columns and how many events it had."""

    cells: Any
    codes: Array
    events: Array


def events_at(events: Events, positions: Array) -> EventBatch:
    return EventBatch(*map(np.concatenate, zip(*events.at(positions), strict=True)))


def tally(context: Context, text: TermText, least: int, tokens: Array | None = None) -> Block:
    """A row for each term or, given their positions, for each of some tokens. A column needs `least` events."""
    events = context._events(text)
    if (len(events.contexts) + 1) * events.slot_count >= 2**63:
        raise InputError("There are too many possible contexts. Give a shorter length, or max-contexts.")
    parts = _parts(events, *text.postings)
    codes, which = np.unique(np.concatenate([part.codes for part in parts]), return_inverse=True)
    totals = np.bincount(which, np.concatenate([part.cells.sum(axis=0, dtype=np.float64) for part in parts]))
    is_kept = np.bincount(which, np.concatenate([part.events for part in parts])) >= (least if context.is_word else 0)
    is_kept &= codes // events.slot_count < len(events.contexts)
    total, codes, totals = float(totals.sum()), codes[is_kept], totals[is_kept].astype(np.float64)
    if not context.is_word and events.slot_count == 1:  # An empty document has a column too.
        codes, totals = np.arange(len(events.contexts)), np.bincount(codes, totals, len(events.contexts))
    if tokens is not None:
        parts = _parts(events, np.arange(len(tokens) + 1), tokens)
    row_totals = np.concatenate([part.cells.sum(axis=1, dtype=np.float64) for part in parts])
    cells = Sparse.stacking(_pieces(parts, codes), len(codes))
    slots, column_slots = np.unique(codes % events.slot_count, return_inverse=True)
    block = Block(
        cells,
        Strings.of(events.contexts),
        Strings.of(map(events.slot_name, slots.tolist())),
        (codes // events.slot_count).astype(np.int32),
        column_slots.astype(np.int32),
        row_totals,
        totals,
        total,
        slots_matter=events.slots_matter,
        terms_are_rows=not context.is_word,
    )
    if tokens is not None:
        return block
    # The last row stands for all the rare words, and counts only towards the totals.
    size = cells.offsets[-2]
    cells = Sparse(cells.offsets[:-1], cells.columns[:size].copy(), cells.values[:size].copy(), cells.width)
    return replace(block, cells=cells, row_totals=row_totals[:-1])


def _parts(events: Events, offsets: Array, positions: Array) -> list[_TalliedRows]:
    """Row `i` is the tokens at `positions[offsets[i]:offsets[i + 1]]`."""
    from scipy import sparse

    def count(rows: slice) -> _TalliedRows:
        own = offsets[rows.start : rows.stop + 1]
        batch = events_at(events, positions[own[0] : own[-1]].astype(np.int64))
        contexts = np.minimum(batch.contexts, len(events.contexts)).astype(np.int64)
        codes, columns = np.unique(contexts * events.slot_count + batch.slots, return_inverse=True)
        row_of = np.repeat(np.arange(len(own) - 1), np.diff(own))[batch.which]
        cells = sparse.csr_array((batch.weights.astype(np.float64), (row_of, columns)), (len(own) - 1, len(codes)))
        return _TalliedRows(cells.astype(np.float32), codes, np.bincount(columns, minlength=len(codes)))

    tasks, parts = balanced_slices(offsets, max(1, _EVENTS_AT_ONCE // events.per_token)), []
    with stage("Counting", len(tasks)) as advance:
        for part in spread(count, tasks):
            parts.append(part)
            advance(1)
    return parts


def _pieces(parts: list[_TalliedRows], codes: Array) -> Iterator[Piece]:
    """The parts' cells in the columns `codes`. Uses up `parts`."""
    while parts:
        part = parts.pop(0)
        places = np.searchsorted(codes, part.codes)
        is_kept = (np.append(codes, -1)[places] == part.codes)[part.cells.indices]
        lengths = np.diff(offsets_of(is_kept)[part.cells.indptr])
        yield lengths, places[part.cells.indices[is_kept]], part.cells.data[is_kept]
