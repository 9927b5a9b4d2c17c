"""Joining the counts of new text to those of old."""

from dataclasses import replace

import numpy as np

from firth._base._arrays import Array, Numbering, Strings, offsets_of
from firth.space._align import aligned_block, matching_columns
from firth.space._rows import Block, Rows
from firth.space._sparse import Sparse, side_by_side


def in_common_columns(old: Block, new: Block, least: float) -> tuple[Block, Block]:
    """Return both blocks with the same columns: the old ones, then the new ones whose total is at least `least`.

    In each, the column totals and the grand total are those of both together.
    """
    old_columns = matching_columns(new, old)
    is_known = old_columns >= 0
    new_totals = new.column_totals[:]
    added = np.flatnonzero(~is_known & (new_totals >= least))
    contexts, column_contexts = _joined(old.contexts, old.column_contexts[:], new.contexts, new.column_contexts[added])
    slots, column_slots = _joined(old.slots, old.column_slots[:], new.slots, new.column_slots[added])
    gains = np.bincount(old_columns[is_known], new_totals[is_known], old.cells.width)
    widened = replace(
        old,
        cells=replace(old.cells, width=len(column_slots)),
        contexts=contexts,
        slots=slots,
        column_contexts=column_contexts,
        column_slots=column_slots,
        column_totals=np.concatenate([old.column_totals[:] + gains, new_totals[added]]),
        total=old.total + new.total,
    )
    return widened, aligned_block(new, widened)


def _joined(old_names: Strings, old_numbers: Array, new_names: Strings, new_numbers: Array) -> tuple[Strings, Array]:
    """Return one list of names, and the old and then the new numbers as places in that list."""
    numbering = Numbering()
    new_list = list(new_names)
    old_places = numbering.number(old_names)[old_numbers]
    new_places = numbering.number(new_list[number] for number in new_numbers.tolist())
    return Strings.of(numbering), np.concatenate([old_places, new_places])


def summed(old: Rows, new: Rows) -> Rows:
    """Return the rows of `new`, each plus the counts of the old row that has its key. The columns must agree."""
    from scipy import sparse

    old_row_of = {key: row for row, key in enumerate(old.keys)}
    old_rows = np.array([old_row_of.get(key, -1) for key in new.keys], np.int64)
    has_old = old_rows >= 0
    # A product with this moves each old row to its place among the new.
    placing = sparse.csr_array(
        (np.ones(has_old.sum(), np.float32), old_rows[has_old], offsets_of(has_old)), shape=(len(new), len(old))
    )
    blocks = []
    for old_block, new_block in zip(old.blocks, new.blocks, strict=True):
        cells = Sparse.of(placing @ side_by_side([old_block.cells]) + side_by_side([new_block.cells]))
        row_totals = placing @ old_block.row_totals[:] + new_block.row_totals[:]
        blocks.append(replace(new_block, cells=cells, row_totals=row_totals))
    return replace(new, blocks=blocks)


def stacked(old: Rows, new: Rows) -> Rows:
    """Return the old rows and then the new, without their vectors. The columns must agree."""
    blocks = []
    for top, bottom in zip(old.blocks, new.blocks, strict=True):
        cells = Sparse.stacking([top.cells.whole_piece(), bottom.cells.whole_piece()], top.cells.width)
        row_totals = np.concatenate([top.row_totals[:], bottom.row_totals[:]])
        blocks.append(replace(top, cells=cells, row_totals=row_totals))
    labels = Strings.of([*old.labels, *new.labels])
    keys = Strings.of([*old.keys, *new.keys])
    return Rows(labels, keys, np.concatenate([old.frequencies[:], new.frequencies[:]]), blocks)
