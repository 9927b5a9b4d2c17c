"""Counting plain windows with the compiled kernel, which is much faster than adding up their events."""

from collections.abc import Iterator, Sequence
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array, Strings
from firth._base._report import Advance, stage
from firth._runtime._tasks import balanced_slices, slices, spread
from firth.contexts._term_text import TermText
from firth.contexts._window import BOUNDARIES, Window
from firth.corpus._stream import TermStream
from firth.space._rows import Block
from firth.space._sparse import Piece, Sparse, column_type
from firth.text import _scan

_PACKED_AT_ONCE = 1 << 20
_NEIGHBOURS_AT_ONCE = 1 << 22
_TASKS_TOGETHER = 16


class _WindowRows(NamedTuple):
    """What one task counted: the cells of some rows, their totals, and what they add to each column's total."""

    rows: slice
    cells: Piece
    row_totals: Array
    column_totals: Array


def count_windows(text: TermText, windows: Sequence[Window]) -> list[Block]:
    """Return a block for each window, with a row for each term.

    This uses up the text's stream, whose ids are overwritten to save memory. The stream is read at random, and with
    its positions takes 8 bytes a token.
    """
    stream = text.stream
    with stage("Counting", len(stream.ids) * sum(window.size for window in windows)) as advance:
        offsets, positions = text.postings
        packed = _pack_in_place(stream)
        return [_count_window(window, stream, packed, offsets, positions, advance) for window in windows]


def _pack_in_place(stream: TermStream) -> Array:
    """Put each token's break in the low bits of its id, so that one read of memory gets both, and return the ids."""
    from firth.contexts._kernels import BREAK_BITS

    packed = stream.ids
    for part in slices(len(stream.breaks), _PACKED_AT_ONCE):
        packed[part] = (packed[part] << BREAK_BITS) | stream.breaks[part]
    # The kernel relies on this break to keep a window from running off the start.
    first_term = packed[:1] >> BREAK_BITS
    packed[:1] = (first_term << BREAK_BITS) | _scan.DOCUMENT
    return packed


def _count_window(
    window: Window, stream: TermStream, packed: Array, offsets: Array, positions: Array, advance: Advance
) -> Block:
    """Return one window's block. If it is directed, all the columns for the left come before those for the right."""
    from firth.contexts import _kernels

    term_count = len(stream.labels)
    context_count = min(term_count, window.max_contexts or term_count)
    slots = ["L", "R"] if window.directed else [""]
    width = context_count * len(slots)
    right_offset = context_count if window.directed else 0
    kept_shares = window.kept_shares(stream)
    # The row after the last term's stands for all the rare words, and counts only towards the totals.
    row_totals = np.empty(term_count + 1)
    column_totals = np.zeros(width)

    def count_rows(rows: slice) -> _WindowRows:
        row_offsets = offsets[rows.start : rows.stop + 1]
        row_count = len(row_offsets) - 1
        most_cells = int(np.minimum(np.diff(row_offsets) * 2 * window.reach, width).sum())
        lengths = np.empty(row_count, np.int64)
        columns = np.empty(most_cells, np.int32)
        values = np.empty(most_cells, np.float32)
        row_sums = np.empty(row_count)
        column_sums = np.zeros(width)
        _kernels.count_windows(
            stream=packed,
            offsets=row_offsets,
            positions=positions,
            kept_shares=kept_shares,
            row_shares=kept_shares[rows],
            shape=(context_count, right_offset, window.reach, BOUNDARIES[window.within]),
            size=float(window.size),
            slope=window.slope,
            lengths=lengths,
            columns=columns,
            values=values,
            row_totals=row_sums,
            column_totals=column_sums,
        )
        lengths = lengths[: term_count - rows.start]  # Without the row of rare words.
        cell_count = lengths.sum()
        cells = (lengths, columns[:cell_count].astype(column_type(width)), values[:cell_count])
        return _WindowRows(rows, cells, row_sums, column_sums)

    def pieces() -> Iterator[Piece]:
        """Yield each task's cells, and add its totals to the block's."""
        tasks = balanced_slices(offsets, _NEIGHBOURS_AT_ONCE // (2 * window.reach))
        for part in spread(count_rows, tasks, batch_size=_TASKS_TOGETHER):
            row_totals[part.rows] = part.row_totals
            np.add(column_totals, part.column_totals, out=column_totals)
            advance(int(offsets[part.rows.stop] - offsets[part.rows.start]) * window.size)
            yield part.cells

    cells = Sparse.stacking(pieces(), width)
    column_slots, column_contexts = np.divmod(np.arange(width, dtype=np.int32), context_count)
    return Block(
        cells=cells,
        contexts=Strings.of(stream.labels[:context_count]),
        slots=Strings.of(slots),
        column_contexts=column_contexts,
        column_slots=column_slots,
        row_totals=row_totals[:-1],
        column_totals=column_totals,
        total=float(row_totals.sum()),
    )
