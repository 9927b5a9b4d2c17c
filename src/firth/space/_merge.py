"""Joining the counts of new text to those of old."""

from dataclasses import replace
from typing import Any

import numpy as np

from firth._base._arrays import Array, Numbering, Strings, offsets_of
from firth.space._align import aligned_block
from firth.space._rows import Block, Rows
from firth.space._sparse import Sparse, side_by_side


def in_common_columns(old: Block, new: Block, least: float) -> tuple[Block, Block]:
    """Both with the old columns, then the new ones whose total is at least `least`. The totals are of both."""
    places = {label: column for column, label in enumerate(old.column_labels())}
    columns, totals = np.array([places.get(label, -1) for label in new.column_labels()], np.int64), new.column_totals[:]
    added = np.flatnonzero((columns < 0) & (totals >= least))
    contexts, column_contexts = _joined(old.contexts, old.column_contexts[:], new.contexts, new.column_contexts[added])
    slots, column_slots = _joined(old.slots, old.column_slots[:], new.slots, new.column_slots[added])
    known = np.bincount(columns[columns >= 0], totals[columns >= 0], old.cells.width)
    wide = replace(
        old,
        cells=replace(old.cells, width=len(column_slots)),
        contexts=contexts,
        slots=slots,
        column_contexts=column_contexts,
        column_slots=column_slots,
        column_totals=np.concatenate([old.column_totals[:] + known, totals[added]]),
        total=old.total + new.total,
    )
    return wide, aligned_block(new, wide)


def _joined(names: Strings, numbers: Array, new_names: Strings, new_numbers: Array) -> tuple[Strings, Array]:
    numbering, listed = Numbering(), list(new_names)
    old = numbering.number(names)[numbers]
    new = numbering.number(listed[number] for number in new_numbers.tolist())
    return Strings.of(numbering), np.concatenate([old, new])


def summed(old: Rows, new: Rows) -> Rows:
    """The rows of `new`, each with the counts added of the old row that has its key. The columns must agree."""
    from scipy import sparse

    known = {key: row for row, key in enumerate(old.keys)}
    sources = np.array([known.get(key, -1) for key in new.keys], np.int64)
    has_old = sources >= 0
    layout = np.ones(has_old.sum(), np.float32), sources[has_old], offsets_of(has_old)
    placing: Any = sparse.csr_array(layout, shape=(len(new), len(old)))
    blocks = [
        replace(
            ours,
            cells=Sparse.of(placing @ side_by_side([theirs.cells]) + side_by_side([ours.cells])),
            row_totals=placing @ theirs.row_totals[:] + ours.row_totals[:],
        )
        for theirs, ours in zip(old.blocks, new.blocks, strict=True)
    ]
    return replace(new, blocks=blocks)


def stacked(old: Rows, new: Rows) -> Rows:
    """The old rows and then the new, without their vectors. The columns must agree."""
    blocks = [
        replace(
            top,
            cells=Sparse.stacking([b.cells.piece(slice(0, b.cells.height)) for b in (top, bottom)], top.cells.width),
            row_totals=np.concatenate([top.row_totals[:], bottom.row_totals[:]]),
        )
        for top, bottom in zip(old.blocks, new.blocks, strict=True)
    ]
    labels, keys = Strings.of([*old.labels, *new.labels]), Strings.of([*old.keys, *new.keys])
    return Rows(labels, keys, np.concatenate([old.frequencies[:], new.frequencies[:]]), blocks)
