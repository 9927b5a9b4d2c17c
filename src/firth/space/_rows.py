"""The things to compare, on their way from counts to vectors."""

from collections.abc import Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field, replace
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, prefixed, under
from firth.space._sparse import Sparse, side_by_side

_PER_LINE = ("column_contexts", "column_slots", "row_totals", "column_totals")


def column_label(context: str, slot: str) -> str:
    return f"{context}|{slot}" if slot else context


@dataclass
class Block:
    """The columns of one kind of context. Each is one of `contexts` in one of `slots`: `the|L`, `eat|obj-of`.

    So a block is also a sparse tensor of rows × contexts × slots. The totals are those of the counts before any
    row or column was left out. If `slots_matter`, an explanation keeps a context's slots apart.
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
        """A SciPy matrix, with a context for each column and no slots."""
        width, wide = matrix.shape[1], matrix.astype(np.float64)
        columns, totals = (np.arange(width, dtype=np.int32), np.zeros(width, np.int32)), (wide.sum(1), wide.sum(0))
        return cls(Sparse.of(matrix), contexts, Strings.of([""]), *columns, *totals, float(wide.sum()))

    def column_labels(self) -> list[str]:
        contexts, slots = list(self.contexts), list(self.slots)
        pairs = zip(self.column_contexts[:].tolist(), self.column_slots[:].tolist(), strict=True)
        return [column_label(contexts[context], slots[slot]) for context, slot in pairs]

    def keeping_columns(self, columns: Array) -> "Block":
        kept = {name: getattr(self, name)[:][columns] for name in _PER_LINE if name.startswith("column")}
        return replace(self, cells=Sparse.of(side_by_side([self.cells])[:, columns]), **kept)

    def keeping_rows(self, rows: Array) -> "Block":
        return replace(self, cells=Sparse.of(side_by_side([self.cells])[rows]), row_totals=self.row_totals[:][rows])

    def packed(self) -> tuple[dict[str, Indexable], dict[str, Any]]:
        arrays = self.cells.arrays | prefixed("contexts", self.contexts.arrays) | prefixed("slots", self.slots.arrays)
        arrays |= {name: getattr(self, name) for name in _PER_LINE}
        return arrays, {"total": self.total, "slots_matter": self.slots_matter, "terms_are_rows": self.terms_are_rows}

    @classmethod
    def unpacked(cls, arrays: Mapping[str, Indexable], details: Mapping[str, Any]) -> "Block":
        cells = Sparse.from_arrays(arrays, len(arrays["column_totals"]))
        contexts, slots = Strings(under("contexts", arrays)), Strings(under("slots", arrays))
        per_line: dict[str, Any] = {name: arrays[name] for name in _PER_LINE}
        return cls(cells, contexts, slots, **per_line, **details)


@dataclass
class Rows:
    """Weighting changes `blocks`; a reduction then sets `vectors`. Items with equal `keys` are one item.

    Imported vectors have no blocks, and frequencies of zero.
    """

    labels: Strings
    keys: Strings
    frequencies: Indexable
    blocks: list[Block] = field(default_factory=list)
    vectors: Indexable | None = None

    @classmethod
    def of(cls, labels: Strings, block: Block) -> "Rows":
        return cls(labels, labels, block.row_totals[:].round().astype(np.int64), [block])

    @classmethod
    def of_tensor(cls, counts: Array, numbers: Sequence[Array], labels: Sequence[Strings]) -> "Rows":
        """Each count has a number among the labels of the rows, the contexts and the slots. Repeats add up."""
        from scipy import sparse

        items, contexts, slots = labels
        pairs, columns = np.unique(numbers[1].astype(np.int64) * len(slots) + numbers[2], return_inverse=True)
        block = Block.of(sparse.csr_array((counts, (numbers[0], columns)), shape=(len(items), len(pairs))), contexts)
        block.column_contexts, block.column_slots = (mode.astype(np.int32) for mode in np.divmod(pairs, len(slots)))
        return cls.of(items, replace(block, slots=slots, slots_matter=True))

    @classmethod
    def unpacked(cls, arrays: Mapping[str, Indexable], details: Sequence[Mapping[str, Any]]) -> "Rows":
        blocks = [Block.unpacked(under(f"block{n}", arrays), own) for n, own in enumerate(details)]
        labels, keys = Strings(under("labels", arrays)), Strings(under("keys", arrays))
        return cls(labels, keys, arrays["frequencies"], blocks, arrays.get("vectors"))

    def packed(self) -> tuple[dict[str, Indexable], list[dict[str, Any]]]:
        """The arrays, and the details of each block."""
        arrays = {"frequencies": self.frequencies} | ({} if self.vectors is None else {"vectors": self.vectors})
        arrays |= prefixed("labels", self.labels.arrays) | prefixed("keys", self.keys.arrays)
        blocks = [block.packed() for block in self.blocks]
        for n, (own, _) in enumerate(blocks):
            arrays |= prefixed(f"block{n}", own)
        return arrays, [details for _, details in blocks]

    def __len__(self) -> int:
        return len(self.labels)

    @property
    def cells(self) -> list[Sparse]:
        return [block.cells for block in self.blocks]

    def copy(self) -> "Rows":
        return replace(self, blocks=[replace(block, cells=block.cells.copy()) for block in self.blocks])

    def keeping(self, rows: Array) -> "Rows":
        """Some rows of counts."""
        blocks = [block.keeping_rows(rows) for block in self.blocks]
        return Rows(self.labels.reordered(rows), self.keys.reordered(rows), self.frequencies[:][rows], blocks)

    def transposed(self, labels: list[str]) -> "Rows":
        """The columns of the one block as rows, with these labels."""
        (block,), names = self.blocks, Strings.of(labels)
        turned = Block.of(side_by_side([block.cells]).T, self.labels)
        turned.row_totals, turned.column_totals, turned.total = block.column_totals, block.row_totals, block.total
        return Rows.of(names, turned)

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
