"""The things to compare, on their way from counts to vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, prefixed, under
from firth.space._sparse import Sparse, side_by_side

# The fields of a block that are plain arrays, and are saved under their own names.
_ARRAY_FIELDS = ("column_contexts", "column_slots", "row_totals", "column_totals")


def column_label(context: str, slot: str) -> str:
    """Return the name of the column for a context in a slot: `the|L`, or `the` if the slot has no name."""
    return f"{context}|{slot}" if slot else context


@dataclass
class Block:
    """The columns of one kind of context. Each is one of `contexts` in one of `slots`: `the|L`, `eat|obj-of`.

    So a block is also a sparse tensor of rows × contexts × slots.

    - `cells`: the counts, or their weights once a weighting has been applied.
    - `column_contexts`, `column_slots`: for each column, the number of its context and of its slot.
    - `row_totals`, `column_totals`, `total`: sums of the raw counts, before any row or column was left out.
    - `slots_matter`: whether an explanation keeps a context's slots apart.
    - `terms_are_rows`: whether the columns are documents, as the weights from retrieval need to know.
    """

    cells: Sparse
    contexts: Strings
    slots: Strings
    column_contexts: Indexable
    column_slots: Indexable
    row_totals: Indexable
    column_totals: Indexable
    total: float
    _: KW_ONLY
    slots_matter: bool = False
    terms_are_rows: bool = False

    @classmethod
    def of(cls, matrix: Any, contexts: Strings) -> "Block":
        """Return a copy of a SciPy matrix as a block, with a context for each column and no slots."""
        width = matrix.shape[1]
        precise = matrix.astype(np.float64)
        return cls(
            column_contexts=np.arange(width, dtype=np.int32),
            column_slots=np.zeros(width, np.int32),
            row_totals=precise.sum(axis=1),
            column_totals=precise.sum(axis=0),
            cells=Sparse.of(matrix),
            contexts=contexts,
            slots=Strings.of([""]),
            total=float(precise.sum()),
        )

    def column_labels(self) -> list[str]:
        """Return the name of each column."""
        contexts = list(self.contexts)
        slots = list(self.slots)
        pairs = zip(self.column_contexts[:].tolist(), self.column_slots[:].tolist(), strict=True)
        return [column_label(contexts[context], slots[slot]) for context, slot in pairs]

    def keeping_columns(self, columns: Array) -> "Block":
        """Return a block with only these columns, in this order."""
        return replace(
            self,
            cells=Sparse.of(side_by_side([self.cells])[:, columns]),
            column_contexts=self.column_contexts[:][columns],
            column_slots=self.column_slots[:][columns],
            column_totals=self.column_totals[:][columns],
        )

    def keeping_rows(self, rows: Array) -> "Block":
        """Return a block with only these rows, in this order."""
        return replace(self, cells=Sparse.of(side_by_side([self.cells])[rows]), row_totals=self.row_totals[:][rows])

    def packed(self) -> tuple[dict[str, Indexable], dict[str, Any]]:
        """Return the block as a store keeps it: arrays by name, and details for JSON."""
        arrays = self.cells.arrays | prefixed("contexts", self.contexts.arrays) | prefixed("slots", self.slots.arrays)
        arrays |= {name: getattr(self, name) for name in _ARRAY_FIELDS}
        return arrays, {"total": self.total, "slots_matter": self.slots_matter, "terms_are_rows": self.terms_are_rows}

    @classmethod
    def unpacked(cls, arrays: Mapping[str, Indexable], details: Mapping[str, Any]) -> "Block":
        """Return the block that `packed` gave these for."""
        cells = Sparse.from_arrays(arrays, width=len(arrays["column_totals"]))
        contexts = Strings(under("contexts", arrays))
        slots = Strings(under("slots", arrays))
        array_fields: dict[str, Any] = {name: arrays[name] for name in _ARRAY_FIELDS}
        return cls(cells, contexts, slots, **array_fields, **details)


@dataclass
class Rows:
    """A row for each item. Weighting changes `blocks`; a reduction then sets `vectors`.

    - `labels`: each item as it is shown.
    - `keys`: what each is looked up by. Items with equal keys are one item.
    - `frequencies`: how often each occurs.
    - `blocks`: one for each kind of context. Together, side by side, they are the sparse matrix.
    - `vectors`: rows × dimensions, in single precision.

    Imported vectors have no blocks, and frequencies of zero.
    """

    labels: Strings
    keys: Strings
    frequencies: Indexable
    blocks: list[Block] = field(default_factory=list)
    vectors: Indexable | None = None

    @classmethod
    def of(cls, labels: Strings, block: Block) -> "Rows":
        """Return the rows of one block. Their labels are their keys, and their totals their frequencies."""
        return cls(labels, labels, block.row_totals[:].round().astype(np.int64), [block])

    @classmethod
    def of_tensor(cls, counts: Array, numbers: Sequence[Array], labels: Sequence[Strings]) -> "Rows":
        """Return the rows of a sparse tensor of rows × contexts × slots.

        `labels` names what lies along each of those three modes, and `numbers` gives each count's place along each.
        Counts in the same place add up.
        """
        from scipy import sparse

        items, contexts, slots = labels
        row_numbers, context_numbers, slot_numbers = numbers
        # There is a column for each pair of a context and a slot that occurs.
        pairs, columns = np.unique(context_numbers.astype(np.int64) * len(slots) + slot_numbers, return_inverse=True)
        column_contexts, column_slots = np.divmod(pairs, len(slots))
        matrix = sparse.csr_array((counts, (row_numbers, columns)), shape=(len(items), len(pairs)))
        block = replace(
            Block.of(matrix, contexts),
            slots=slots,
            column_contexts=column_contexts.astype(np.int32),
            column_slots=column_slots.astype(np.int32),
            slots_matter=True,
        )
        return cls.of(items, block)

    def packed(self) -> tuple[dict[str, Indexable], list[dict[str, Any]]]:
        """Return the rows as a store keeps them: arrays by name, and the details of each block for JSON."""
        arrays = {"frequencies": self.frequencies}
        if self.vectors is not None:
            arrays["vectors"] = self.vectors
        arrays |= prefixed("labels", self.labels.arrays) | prefixed("keys", self.keys.arrays)
        details = []
        for number, block in enumerate(self.blocks):
            block_arrays, block_details = block.packed()
            arrays |= prefixed(f"block{number}", block_arrays)
            details.append(block_details)
        return arrays, details

    @classmethod
    def unpacked(cls, arrays: Mapping[str, Indexable], details: Sequence[Mapping[str, Any]]) -> "Rows":
        """Return the rows that `packed` gave these for."""
        blocks = [
            Block.unpacked(under(f"block{number}", arrays), block_details)
            for number, block_details in enumerate(details)
        ]
        labels = Strings(under("labels", arrays))
        keys = Strings(under("keys", arrays))
        return cls(labels, keys, arrays["frequencies"], blocks, arrays.get("vectors"))

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def cells(self) -> list[Sparse]:
        """The sparse matrix of each block."""
        return [block.cells for block in self.blocks]

    @property
    def width(self) -> int:
        """The number of columns in all the blocks."""
        return sum(cells.width for cells in self.cells)

    @property
    def cell_count(self) -> int:
        """The number of cells that are not zero, in all the blocks."""
        return sum(len(cells.values) for cells in self.cells)

    def cells_in_each_row(self) -> Array:
        """Return how many cells each row has that are not zero."""
        counts: Array = np.sum([np.diff(cells.offsets[:]) for cells in self.cells], axis=0)
        return counts

    def copy(self) -> "Rows":
        """Return rows that steps can change without changing these. Only the cells are copied."""
        return replace(self, blocks=[replace(block, cells=block.cells.copy()) for block in self.blocks])

    def keeping(self, rows: Array) -> "Rows":
        """Return only these rows, in this order, and without any vectors."""
        blocks = [block.keeping_rows(rows) for block in self.blocks]
        return Rows(self.labels.reordered(rows), self.keys.reordered(rows), self.frequencies[:][rows], blocks)

    def transposed(self, labels: list[str]) -> "Rows":
        """Return the columns of the one block as rows, with these labels."""
        (block,) = self.blocks
        turned = replace(
            Block.of(side_by_side([block.cells]).T, self.labels),
            row_totals=block.column_totals,
            column_totals=block.row_totals,
            total=block.total,
        )
        return Rows.of(Strings.of(labels), turned)

    def column_labels(self) -> list[str]:
        """Return the name of each column. With several blocks, each starts with its block's number, from 1."""
        if len(self.blocks) == 1:
            return self.blocks[0].column_labels()
        return [f"{number}:{label}" for number, block in enumerate(self.blocks, 1) for label in block.column_labels()]

    def sparse_row(self, row: int) -> tuple[Array, Array]:
        """Return one row's columns, numbered across all the blocks, and its values in double precision."""
        columns = []
        values = []
        first_column = 0
        for cells in self.cells:
            block_columns, block_values = cells.row(row)
            columns.append(block_columns.astype(np.int64) + first_column)
            values.append(block_values.astype(np.float64))
            first_column += cells.width
        return np.concatenate(columns), np.concatenate(values)
