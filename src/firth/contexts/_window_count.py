"""Counting plain windows with the compiled kernel."""

from collections.abc import Iterator, Sequence

import numpy as np

from firth._base._arrays import Array, Strings
from firth._base._report import Advance, stage
from firth._runtime._tasks import balanced_slices, slices, spread
from firth.contexts._text import TermText
from firth.contexts._window import BOUNDARIES, Window
from firth.corpus._stream import TermStream
from firth.space._rows import Block
from firth.space._sparse import Piece, Sparse, column_type
from firth.text import _scan

_NEIGHBOURS_AT_ONCE = 1 << 22
_TASKS_TOGETHER = 16


def count_windows(text: TermText, windows: Sequence[Window]) -> list[Block]:
    """Uses up the stream. It is read at random, and with its positions takes 8 bytes a token."""
    from firth.contexts._kernels import BREAK_BITS

    stream = text.stream
    with stage("Counting", len(stream.ids) * sum(window.size for window in windows)) as advance:
        offsets, positions = text.postings
        packed = stream.ids
        for part in slices(len(stream.breaks), 1 << 20):
            packed[part] = packed[part] << BREAK_BITS | stream.breaks[part]
        packed[:1] = packed[:1] >> BREAK_BITS << BREAK_BITS | _scan.DOCUMENT
        return [_count(window, stream, packed, offsets, positions, advance) for window in windows]


def _count(
    window: Window, stream: TermStream, packed: Array, offsets: Array, positions: Array, advance: Advance
) -> Block:
    from firth.contexts import _kernels

    terms = len(stream.labels)
    contexts = min(terms, window.max_contexts or terms)
    slots = ["L", "R"] if window.directed else [""]
    width = contexts * len(slots)
    keep = window._kept_shares(stream)
    shape = (contexts, contexts * window.directed, window._reach, BOUNDARIES[window.within])
    # The row after the last term's stands for all the rare words, and counts only towards the totals.
    row_totals, column_totals = np.empty(terms + 1), np.zeros(width)

    def count(rows: slice) -> tuple[slice, Piece, Array, Array]:
        own = offsets[rows.start : rows.stop + 1]
        most = int(np.minimum(np.diff(own) * 2 * window._reach, width).sum())
        lengths, sums, totals = np.empty(len(own) - 1, np.int64), np.empty(len(own) - 1), np.zeros(width)
        columns, values = np.empty(most, np.int32), np.empty(most, np.float32)
        settings = keep, keep[rows], shape, float(window.size), window._slope
        _kernels.count_windows(packed, own, positions, *settings, lengths, columns, values, sums, totals)
        lengths = lengths[: terms - rows.start]
        return (
            rows,
            (lengths, columns[: lengths.sum()].astype(column_type(width)), values[: lengths.sum()]),
            sums,
            totals,
        )

    def pieces() -> Iterator[Piece]:
        tasks = balanced_slices(offsets, _NEIGHBOURS_AT_ONCE // (2 * window._reach))
        for rows, piece, sums, totals in spread(count, tasks, together=_TASKS_TOGETHER):
            row_totals[rows] = sums
            np.add(column_totals, totals, out=column_totals)
            advance(int(offsets[rows.stop] - offsets[rows.start]) * window.size)
            yield piece

    cells = Sparse.stacking(pieces(), width)
    names = Strings.of(stream.labels[:contexts]), Strings.of(slots)
    column_slots, column_contexts = np.divmod(np.arange(width, dtype=np.int32), contexts)
    return Block(cells, *names, column_contexts, column_slots, row_totals[:-1], column_totals, float(row_totals.sum()))
