"""Putting one set of counts into the columns of another."""

from dataclasses import replace

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.space._rows import Block, Rows
from firth.space._sparse import Sparse


def aligned(rows: Rows, like: Rows) -> Rows:
    """Return a copy of `rows` with the columns of `like`. Row totals still count the contexts that are left out."""
    if _which_have_slots(rows) != _which_have_slots(like):
        raise InputError("These counts are not of the same kinds of context as the space.")
    return replace(rows, blocks=list(map(aligned_block, rows.blocks, like.blocks)))


def _which_have_slots(rows: Rows) -> list[bool]:
    """Return, for each block, whether its slots have names."""
    return [any(block.slots) for block in rows.blocks]


def aligned_block(block: Block, like: Block) -> Block:
    """Return the block's rows in the columns of `like`, without the cells for which that has no column."""
    lengths, old_columns, values = block.cells.whole_piece()
    columns = matching_columns(block, like)[old_columns]
    rows = np.repeat(np.arange(len(lengths)), lengths)
    kept = np.flatnonzero(columns >= 0)
    kept = kept[np.argsort(rows[kept] * like.cells.width + columns[kept], kind="stable")]
    kept_lengths = np.bincount(rows[kept], minlength=len(lengths))
    cells = Sparse.stacking([(kept_lengths, columns[kept], values[kept])], like.cells.width)
    return replace(like, cells=cells, row_totals=block.row_totals)


def matching_columns(block: Block, like: Block) -> Array:
    """Return, for each of the block's columns, the column of `like` with the same label, or -1."""
    column_of = {label: column for column, label in enumerate(like.column_labels())}
    return np.array([column_of.get(label, -1) for label in block.column_labels()], np.int64)
