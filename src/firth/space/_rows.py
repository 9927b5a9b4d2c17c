"""The things to compare, on their way from counts to vectors."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from typing import Any

import numpy as np

from firth._arrays import Array, Indexable, Strings, prefixed, under
from firth.space._sparse import Sparse


@dataclass
class Block:
    """The columns of one kind of context: each of `contexts` in each of `slots`, such as `{} _` and `_ {}`.

    The totals are those of the counts before any row or column was left out.
    """

    cells: Sparse
    contexts: Strings
    slots: tuple[str, ...]
    row_totals: Indexable
    column_totals: Indexable
    total: float

    def column_labels(self) -> list[str]:
        return [slot.format(context) for slot in self.slots for context in self.contexts]

    def packed(self) -> tuple[dict[str, Indexable], dict[str, Any]]:
        arrays = self.cells.arrays | prefixed("contexts", self.contexts.arrays)
        arrays |= {"row_totals": self.row_totals, "column_totals": self.column_totals}
        return arrays, {"slots": self.slots, "total": self.total}

    @classmethod
    def unpacked(cls, arrays: Mapping[str, Indexable], details: Mapping[str, Any]) -> "Block":
        cells = Sparse.from_arrays(arrays, len(arrays["column_totals"]))
        contexts, slots = Strings(under("contexts", arrays)), tuple(details["slots"])
        return cls(cells, contexts, slots, arrays["row_totals"], arrays["column_totals"], details["total"])


@dataclass
class Rows:
    """Weighting changes `blocks`; a reduction then sets `vectors`. Items with equal `keys` are one item."""

    labels: Strings
    keys: Strings
    frequencies: Indexable
    blocks: list[Block] = field(default_factory=list)
    vectors: Indexable | None = None

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def cells(self) -> list[Sparse]:
        return [block.cells for block in self.blocks]

    def copy(self) -> "Rows":
        return replace(self, blocks=[replace(block, cells=block.cells.copy()) for block in self.blocks])

    def column_labels(self) -> list[str]:
        """With several blocks, each label starts with its block's number."""
        if len(self.blocks) == 1:
            return self.blocks[0].column_labels()
        return [f"{n}:{label}" for n, block in enumerate(self.blocks, 1) for label in block.column_labels()]

    def sparse_row(self, row: int) -> tuple[Array, Array]:
        """One row's columns and values, across all the blocks."""
        columns, values, shift = [], [], 0
        for cells in self.cells:
            block_columns, block_values = cells.row(row)
            columns.append(block_columns.astype(np.int64) + shift)
            values.append(block_values.astype(np.float64))
            shift += cells.width
        return np.concatenate(columns), np.concatenate(values)

    @property
    def width(self) -> int:
        return sum(cells.width for cells in self.cells)
