"""Decompositions of a sparse tensor of rows × contexts × slots.

Both fit by alternating least squares. They touch the tensor only as a sparse matrix with a column for each
context and slot that occur together, so nothing as large as contexts × slots is ever made.

The factors of a mode are a dense matrix, with a row for each row, context or slot, and a column for each of that
mode's axes. `by_column` has a row for each column of the sparse matrix, and a column for each of the rows' axes.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._base._arrays import Array, offsets_of, ratio
from firth._base._errors import InputError
from firth._base._report import stage
from firth._runtime._tasks import slices
from firth.space._reduction import Reduction, strong_dimensions
from firth.space._rows import Rows
from firth.space._step import State
from firth.space._svd import leading_axes, multiply, signs_of, truncated_svd
from firth.space._tiles import product, tiles_of, transposed_product

MAX_CORE = 10_000_000
_NUMBERS_AT_ONCE = 1 << 22


class _Tensor:
    """The one block of some rows, seen as a tensor.

    `column_contexts` and `column_slots` give each column's context and slot, numbered among those that occur.
    """

    def __init__(self, rows: Rows) -> None:
        (block,) = rows.blocks
        _, self.column_contexts = np.unique(block.column_contexts[:], return_inverse=True)
        _, self.column_slots = np.unique(block.column_slots[:], return_inverse=True)
        self.context_count = int(self.column_contexts.max()) + 1
        self.slot_count = int(self.column_slots.max()) + 1
        if self.slot_count < 2:
            raise InputError(
                "These counts have no third mode. Use a context such as triple, dependency or word-pattern."
            )
        self._cells = rows.cells
        self._tiles = tiles_of(self._cells, slice(0, len(rows)))
        slot_edges = offsets_of(np.bincount(self.column_slots))
        self._columns_by_slot = np.split(np.argsort(self.column_slots, kind="stable"), slot_edges[1:-1])

    def times(self, by_column: Array) -> Array:
        """Return X @ by_column, where X is the sparse matrix."""
        return product(self._cells, by_column)

    def transposed_times(self, by_row: Array) -> Array:
        """Return X.T @ by_row, where X is the sparse matrix."""
        return transposed_product(self._tiles, len(self.column_slots), by_row)

    def reduced_slices(self, by_column: Array, context_factors: Array) -> Iterator[tuple[slice, Array]]:
        """Yield runs of slots, with a row for each slot: its slice, reduced in the other two modes and laid flat."""
        slice_size = by_column.shape[1] * context_factors.shape[1]
        for part in slices(self.slot_count, _NUMBERS_AT_ONCE // slice_size + 1):
            reduced = np.array(
                [
                    (by_column[columns].T @ context_factors[self.column_contexts[columns]]).ravel()
                    for columns in self._columns_by_slot[part]
                ]
            )
            yield part, reduced

    def core(self, by_column: Array, context_factors: Array, slot_factors: Array) -> Array:
        """Return the tensor reduced in all three modes, as the slots' axes × the rows' × the contexts'."""
        flat = sum(slot_factors[part].T @ reduced for part, reduced in self.reduced_slices(by_column, context_factors))
        return np.reshape(flat, (slot_factors.shape[1], by_column.shape[1], context_factors.shape[1]))

    def core_slices(self, core: Array, slot_factors: Array) -> Iterator[tuple[Array, Array]]:
        """Yield each slot's columns, and its reduced slice as the core has it: the rows' axes × the contexts'."""
        for part in slices(self.slot_count, _NUMBERS_AT_ONCE // core[0].size + 1):
            yield from zip(self._columns_by_slot[part], np.tensordot(slot_factors[part], core, 1), strict=True)

    def expanded(self, core: Array, context_factors: Array, slot_factors: Array) -> Array:
        """Return the core multiplied out by the factors of the contexts and the slots, as a `by_column`."""
        by_column = np.empty((len(self.column_slots), core.shape[1]), np.float32)
        for columns, plane in self.core_slices(core, slot_factors):
            by_column[columns] = context_factors[self.column_contexts[columns]] @ plane.T
        return by_column


@dataclass(frozen=True)
class TensorReduction(Reduction):
    """A reduction of counts that have one kind of context, with at least two slots."""

    _: KW_ONLY
    power: float = 0.25
    passes: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("power", 0, 2)
        self.check_number("passes", 1, 1000, whole=True)
        self.check_number("seed", 0, whole=True)

    def check_blocks(self, block_count: int) -> None:
        if block_count != 1:
            raise InputError(f"{type(self).__name__} takes one kind of context, not {block_count}.")


@dataclass(frozen=True)
class Tucker(TensorReduction):
    """Tucker's decomposition of rows × contexts × slots: a small core, and a set of axes for each mode.

    X ≈ G ×₁ A ×₂ B ×₃ C. The counts must have one kind of context, with slots, such as dependencies.

    - `dimensions`, `contexts`, `slots`: how many axes the rows, the contexts and the slots have.
    - `power`: at 1, the cosine of two rows is that of their slices of the smoothed tensor. Lower values are
      as in `SVD`.
    - `passes`, `seed`: of alternating least squares, and of its random start.
    """

    _spec = "tucker"

    _: KW_ONLY
    contexts: int = 100
    slots: int = 20

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("contexts", 1, 1000, whole=True)
        self.check_number("slots", 1, 1000, whole=True)
        if self.dimensions * self.contexts * self.slots > MAX_CORE:
            raise InputError(f"Tucker's dimensions × contexts × slots may be at most {MAX_CORE:,}.")

    def learn_dimensions(self, rows: Rows) -> State:
        tensor = _Tensor(rows)
        generator = np.random.default_rng(self.seed)
        _, by_column = truncated_svd(rows.cells, len(rows), self.dimensions, passes=2, seed=self.seed)
        context_factors = _random_axes(generator, tensor.context_count, self.contexts)
        slot_factors = _random_axes(generator, tensor.slot_count, self.slots)
        with stage("Decomposing", self.passes) as advance:
            for _ in range(self.passes):
                by_column = _improved_rows(tensor, by_column)
                context_factors = _improved_contexts(tensor, by_column, context_factors, slot_factors)
                slot_factors = _improved_slots(tensor, by_column, context_factors, slot_factors)
                core = tensor.core(by_column, context_factors, slot_factors)
                by_column = tensor.expanded(core, context_factors, slot_factors)
                advance(1)
        # The columns' Gram matrix would miss the contexts and slots that never meet, but the core's does not.
        core = tensor.core(_improved_rows(tensor, by_column), context_factors, slot_factors)
        values, rotation = leading_axes(core.transpose(0, 2, 1).reshape(-1, core.shape[1]), self.dimensions)
        scaled = (rotation * values ** (self.power - 2)).astype(np.float32)
        projection = multiply(tensor.expanded(core, context_factors, slot_factors), scaled)
        projection *= signs_of(projection)
        return {"projection": projection, "singular_values": values}


def _improved_rows(tensor: _Tensor, by_column: Array) -> Array:
    """Take the rows' factors A one step of subspace iteration on, and return Xᵀ A: the tensor reduced in that mode."""
    return tensor.transposed_times(_orthonormal_columns(tensor.times(by_column)))


def _improved_contexts(tensor: _Tensor, by_column: Array, context_factors: Array, slot_factors: Array) -> Array:
    """Return the contexts' factors after one step of subspace iteration."""
    core = tensor.core(by_column, context_factors, slot_factors)
    moved = np.zeros_like(context_factors)
    for columns, plane in tensor.core_slices(core, slot_factors):
        moved[tensor.column_contexts[columns]] += by_column[columns] @ plane
    return _orthonormal_columns(moved)


def _improved_slots(tensor: _Tensor, by_column: Array, context_factors: Array, slot_factors: Array) -> Array:
    """Return the slots' factors after one step of subspace iteration."""
    flat_core = tensor.core(by_column, context_factors, slot_factors).reshape(slot_factors.shape[1], -1)
    moved = [reduced @ flat_core.T for _, reduced in tensor.reduced_slices(by_column, context_factors)]
    return _orthonormal_columns(np.vstack(moved))


def _random_axes(generator: "np.random.Generator", height: int, wanted: int) -> Array:
    return _orthonormal_columns(generator.standard_normal((height, min(height, wanted)), np.float32))


def _orthonormal_columns(tall: Array) -> Array:
    orthonormal, _ = np.linalg.qr(tall)
    return np.ascontiguousarray(orthonormal)


@dataclass(frozen=True)
class PARAFAC(TensorReduction):
    """Parallel factors: rows × contexts × slots as a sum of products of three vectors.

    X ≈ Σ λ a ∘ b ∘ c, with unit vectors a, b and c. A row's vector is its entry in each a, times λ^`power`. The counts
    must have one kind of context, with slots, such as dependencies.

    - `dimensions`: the number of products in the sum.
    - `passes`, `seed`: of alternating least squares, and of its random start.
    """

    _spec = "parafac"

    _: KW_ONLY
    passes: int = 25

    def learn_dimensions(self, rows: Rows) -> State:
        tensor = _Tensor(rows)
        context_factors, slot_factors = self._factors(rows, tensor)
        components = context_factors[tensor.column_contexts] * slot_factors[tensor.column_slots]
        projection = _least_squares(components, context_factors, slot_factors)
        vectors = tensor.times(projection)
        strengths = np.linalg.norm(vectors, axis=0).astype(np.float64)
        signs = signs_of(vectors)
        kept = strong_dimensions(strengths)
        scales = (signs[kept] * strengths[kept] ** (self.power - 1)).astype(np.float32)
        return {
            "projection": projection.take(kept, axis=1) * scales,
            "components": components.take(kept, axis=1) * signs[kept],
            "strengths": strengths[kept],
        }

    def _factors(self, rows: Rows, tensor: _Tensor) -> tuple[Array, Array]:
        """Return the factors of the contexts and of the slots: the vectors b and c of the formula, as columns."""
        from scipy import sparse

        contexts = tensor.column_contexts
        slots = tensor.column_slots
        # A product with one of these adds up the columns of each context, or of each slot.
        ones = np.ones(rows.width, np.float32)
        columns = np.arange(rows.width)
        sum_by_context = sparse.csr_array((ones, (contexts, columns)))
        sum_by_slot = sparse.csr_array((ones, (slots, columns)))

        rank = min(self._rank(rows), len(rows) * min(tensor.context_count, tensor.slot_count))
        generator = np.random.default_rng(self.seed)
        b = _unit_columns(generator.standard_normal((tensor.context_count, rank), np.float32))
        c = _unit_columns(generator.standard_normal((tensor.slot_count, rank), np.float32))
        with stage("Decomposing", self.passes) as advance:
            for _ in range(self.passes):
                a = _unit_columns(_least_squares(tensor.times(b[contexts] * c[slots]), b, c))
                by_column = tensor.transposed_times(a)
                b = _unit_columns(_least_squares(sum_by_context @ (by_column * c[slots]), a, c))
                c = _unit_columns(_least_squares(sum_by_slot @ (by_column * b[contexts]), a, b))
                advance(1)
        return b, c


def _unit_columns(columns: Array) -> Array:
    scaled: Array = columns * ratio(1, np.linalg.norm(columns, axis=0)).astype(np.float32)
    return scaled


def _least_squares(products: Array, first: Array, second: Array) -> Array:
    """Return one mode's best factors, given those of the other two, and the tensor's `products` with those."""
    gram = (first.T @ first).astype(np.float64) * (second.T @ second)
    return multiply(products, np.linalg.pinv(gram, 1e-6, hermitian=True).astype(np.float32))
