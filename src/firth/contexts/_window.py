"""Words as the contexts of the words near them."""

from collections.abc import Iterator, Sequence
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from firth._arrays import Array, Strings
from firth._errors import InputError
from firth._report import Advance, stage
from firth._settings import Settings
from firth._tasks import balanced_slices, run, slices
from firth.corpus._postings import invert
from firth.corpus._stream import TermStream
from firth.space._rows import Block, Rows
from firth.space._sparse import Piece, Sparse
from firth.text import _scan

MAX_SIZE = 1000
BOUNDARIES = {"sentence": _scan.SENTENCE, "paragraph": _scan.PARAGRAPH, "document": _scan.DOCUMENT}
# How many times its size a window may stretch over words that subsampling thins out.
_STRETCH = 4
_NEIGHBOURS_AT_ONCE = 1 << 22


@dataclass(frozen=True)
class Window(Settings):
    """Count the `size` words on each side of a word, `within` its sentence, paragraph or document.

    - `taper`: the nearest word counts 1, and each further one 1 / `size` less.
    - `directed`: left and right are different contexts, which brings out grammatical likeness.
    - `subsample`: thin out words whose share f of the text is above this, as word2vec does, keeping
      √(`subsample` / f) of each. Nothing is random: a token counts, and takes up room in the window, by that
      fraction.
    - `max_contexts`: only this many of the commonest words are contexts.
    """

    size: int = 2
    _: KW_ONLY
    taper: bool = False
    directed: bool = False
    subsample: float | None = None
    within: Literal["sentence", "paragraph", "document"] = "paragraph"
    max_contexts: int | None = None

    def __post_init__(self) -> None:
        self._check_number("size", 1, MAX_SIZE, whole=True)
        self._check_choice("taper", (False, True))
        self._check_choice("directed", (False, True))
        self._check_number("subsample", 1e-12, 1, optional=True)
        self._check_choice("within", tuple(BOUNDARIES))
        self._check_number("max_contexts", 1, whole=True, optional=True)

    @property
    def _reach(self) -> int:
        return self.size * (_STRETCH if self.subsample else 1)


def count_windows(stream: TermStream, windows: Sequence[Window]) -> Rows:
    """Uses up `stream`. Memory: 8 bytes a token, besides the cells."""
    from firth.contexts._kernels import BREAK_BITS

    if not stream.labels:
        raise InputError(f"No word occurs {stream.min_count} times. Give a lower --min-count, or more text.")
    with stage("Counting", len(stream.ids) * sum(window.size for window in windows)) as advance:
        offsets, positions = invert(stream.ids, len(stream.labels) + 1)
        packed = stream.ids
        packed.resize(len(packed) + 1, refcheck=False)
        for part in slices(len(stream.breaks), 1 << 20):
            packed[part] = packed[part] << BREAK_BITS | stream.breaks[part]
        packed[-1] = _scan.DOCUMENT
        packed[0] = packed[0] >> BREAK_BITS << BREAK_BITS | _scan.DOCUMENT
        blocks = [_count(window, stream, packed, offsets, positions, advance) for window in windows]
    return Rows(Strings.of(stream.labels), Strings.of(stream.keys), stream.frequencies, blocks)


def _count(
    window: Window, stream: TermStream, packed: Array, offsets: Array, positions: Array, advance: Advance
) -> Block:
    from firth.contexts import _kernels

    terms = len(stream.labels)
    contexts = min(terms, window.max_contexts or terms)
    slots = ("{} _", "_ {}") if window.directed else ("{}",)
    width = contexts * len(slots)
    keep = np.ones(terms + 1, np.float32)
    if window.subsample:
        keep[:-1] = np.minimum(1, np.sqrt(window.subsample * len(positions) / stream.frequencies))
    shape = (contexts, contexts * window.directed, window._reach, BOUNDARIES[window.within])
    slope = 1 / window.size if window.taper else 1.0
    # The row after the last term's stands for all the rare words, and counts only towards the totals.
    row_totals, column_totals = np.empty(terms + 1), np.zeros(width)

    def count(rows: slice) -> tuple[slice, Piece, Array]:
        own = offsets[rows.start : rows.stop + 1]
        most = int(np.minimum(np.diff(own) * 2 * window._reach, width).sum())
        lengths, totals = np.empty(len(own) - 1, np.int64), np.zeros(width)
        columns, values = np.empty(most, np.int32), np.empty(most, np.float32)
        settings = keep, keep[rows], shape, float(window.size), slope
        _kernels.count_windows(packed, own, positions, *settings, lengths, columns, values, row_totals[rows], totals)
        lengths = lengths[: terms - rows.start]
        return rows, (lengths, columns[: lengths.sum()], values[: lengths.sum()]), totals

    def pieces() -> Iterator[Piece]:
        for rows, piece, totals in run(count, balanced_slices(offsets, _NEIGHBOURS_AT_ONCE // (2 * window._reach))):
            np.add(column_totals, totals, out=column_totals)
            advance(int(offsets[rows.stop] - offsets[rows.start]) * window.size)
            yield piece

    cells = Sparse.stacking(pieces(), width)
    labels = Strings.of(stream.labels[:contexts])
    return Block(cells, labels, slots, row_totals[:-1], column_totals, float(row_totals.sum()))
