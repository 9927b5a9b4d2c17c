"""Putting one set of counts into the columns of another."""

from dataclasses import replace

import numpy as np

from firth._base._errors import InputError
from firth.space._rows import Block, Rows
from firth.space._sparse import Sparse


def aligned(rows: Rows, like: Rows) -> Rows:
    """A copy of `rows` with the columns of `like`. Row totals still count the contexts that are left out."""
    pairs = zip(rows.blocks, like.blocks, strict=False)
    if len(rows.blocks) != len(like.blocks) or any(any(a.slots) != any(b.slots) for a, b in pairs):
        raise InputError("These counts are not of the same kinds of context as the space.")
    return replace(rows, blocks=list(map(aligned_block, rows.blocks, like.blocks)))


def aligned_block(block: Block, like: Block) -> Block:
    places = {label: column for column, label in enumerate(like.column_labels())}
    lengths, columns, values = block.cells.piece(slice(0, block.cells.height))
    columns = np.array([places.get(label, -1) for label in block.column_labels()], np.int64)[columns]
    rows = np.repeat(np.arange(len(lengths)), lengths)
    kept = np.flatnonzero(columns >= 0)
    kept = kept[np.argsort(rows[kept] * like.cells.width + columns[kept], kind="stable")]
    piece = np.bincount(rows[kept], minlength=len(lengths)), columns[kept], values[kept]
    return replace(like, cells=Sparse.stacking([piece], like.cells.width), row_totals=block.row_totals)
