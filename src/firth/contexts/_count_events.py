"""Counting any kind of context, by adding up its events a few rows at a time.

A column is known by a *code*, `context * slot_count + slot`, since most such pairs never occur.
"""

from collections.abc import Iterator
from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from firth._base._arrays import Array, Strings, offsets_of
from firth._base._errors import InputError
from firth._base._report import stage
from firth._runtime._tasks import balanced_slices, spread
from firth.contexts._context import Context, Events
from firth.contexts._term_text import TermText
from firth.space._rows import Block
from firth.space._sparse import Piece, Sparse

_EVENTS_AT_ONCE = 1 << 20


@dataclass(frozen=True)
class _TalliedRows:
    """Some rows as a SciPy matrix, with the sorted code of each of its columns and how many events it had."""

    cells: Any
    codes: Array
    event_counts: Array


class _KeptColumns(NamedTuple):
    """The sorted codes of the columns to keep, the total of each, and the total of all columns, kept or not."""

    codes: Array
    totals: Array
    grand_total: float


def count_events(context: Context, text: TermText, *, min_events: int, row_positions: Array | None = None) -> Block:
    """Return a block with a row for each term, or else for the token at each of `row_positions`.

    Either way, the columns and their totals are those of the whole text. A column of a word needs `min_events`.
    """
    events = context.events(text)
    if (len(events.context_labels) + 1) * events.slot_count >= 2**63:
        raise InputError("There are too many possible contexts. Give a shorter length, or max-contexts.")
    parts = _tally(events, *text.postings)
    columns = _kept_columns(parts, events, min_events=min_events, is_word=context.is_word)
    if row_positions is not None:
        parts = _tally(events, np.arange(len(row_positions) + 1), row_positions)

    row_totals = np.concatenate([part.cells.sum(axis=1, dtype=np.float64) for part in parts])
    cells = Sparse.stacking(_pieces(parts, columns.codes), len(columns.codes))
    slots, column_slots = np.unique(columns.codes % events.slot_count, return_inverse=True)
    block = Block(
        cells=cells,
        contexts=Strings.of(events.context_labels),
        slots=Strings.of(map(events.slot_name, slots.tolist())),
        column_contexts=(columns.codes // events.slot_count).astype(np.int32),
        column_slots=column_slots.astype(np.int32),
        row_totals=row_totals,
        column_totals=columns.totals,
        total=columns.grand_total,
        slots_matter=events.slots_matter,
        terms_are_rows=not context.is_word,
    )
    if row_positions is not None:
        return block
    # The last row stands for all the rare words, and counts only towards the totals.
    size = cells.offsets[-2]
    cells = Sparse(cells.offsets[:-1], cells.columns[:size].copy(), cells.values[:size].copy(), cells.width)
    return replace(block, cells=cells, row_totals=row_totals[:-1])


def _tally(events: Events, offsets: Array, positions: Array) -> list[_TalliedRows]:
    """Add up rows in parts, where row `i` has the events of the tokens at `positions[offsets[i]:offsets[i + 1]]`."""
    from scipy import sparse

    def tally_rows(rows: slice) -> _TalliedRows:
        row_offsets = offsets[rows.start : rows.stop + 1]
        row_count = len(row_offsets) - 1
        batch = events.at(positions[row_offsets[0] : row_offsets[-1]].astype(np.int64))
        # All the contexts past the last share one number.
        contexts = np.minimum(batch.contexts, len(events.context_labels)).astype(np.int64)
        codes, event_columns = np.unique(contexts * events.slot_count + batch.slots, return_inverse=True)
        event_rows = np.repeat(np.arange(row_count), np.diff(row_offsets))[batch.origins]
        shape = (row_count, len(codes))
        cells = sparse.csr_array((batch.weights.astype(np.float64), (event_rows, event_columns)), shape)
        return _TalliedRows(cells.astype(np.float32), codes, np.bincount(event_columns, minlength=len(codes)))

    tasks = balanced_slices(offsets, max(1, _EVENTS_AT_ONCE // events.per_token))
    parts = []
    with stage("Counting", len(tasks)) as advance:
        for part in spread(tally_rows, tasks):
            parts.append(part)
            advance(1)
    return parts


def _kept_columns(parts: list[_TalliedRows], events: Events, *, min_events: int, is_word: bool) -> _KeptColumns:
    """Merge the parts' columns, and return those that the block is to have."""
    context_count = len(events.context_labels)
    codes, merged = np.unique(np.concatenate([part.codes for part in parts]), return_inverse=True)
    totals = np.bincount(merged, np.concatenate([part.cells.sum(axis=0, dtype=np.float64) for part in parts]))
    grand_total = float(totals.sum())
    is_kept = codes // events.slot_count < context_count
    if is_word:
        is_kept &= np.bincount(merged, np.concatenate([part.event_counts for part in parts])) >= min_events
    codes = codes[is_kept]
    totals = totals[is_kept].astype(np.float64)
    if not is_word and events.slot_count == 1:  # An empty document has a column too.
        return _KeptColumns(np.arange(context_count), np.bincount(codes, totals, context_count), grand_total)
    return _KeptColumns(codes, totals, grand_total)


def _pieces(parts: list[_TalliedRows], codes: Array) -> Iterator[Piece]:
    """Yield each part's cells in the columns that have these codes. It empties `parts`, to free them one by one."""
    while parts:
        part = parts.pop(0)
        new_columns = np.searchsorted(codes, part.codes)
        is_kept_column = np.append(codes, -1)[new_columns] == part.codes
        is_kept_cell = is_kept_column[part.cells.indices]
        lengths = np.diff(offsets_of(is_kept_cell)[part.cells.indptr])
        yield lengths, new_columns[part.cells.indices[is_kept_cell]], part.cells.data[is_kept_cell]
