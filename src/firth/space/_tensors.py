"""Decompositions of a sparse tensor of rows × contexts × slots.

Both fit by alternating least squares. They touch the tensor only as a sparse matrix with a column for each
context and slot that occur together, so nothing as large as contexts × slots is ever made.
"""

from collections.abc import Iterator
from dataclasses import KW_ONLY, dataclass

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth._base._errors import InputError
from firth._base._report import stage
from firth._runtime._tasks import slices
from firth.space._reduction import Reduction
from firth.space._rows import Rows
from firth.space._step import State
from firth.space._svd import leading_axes, multiply, signs_of, truncated_svd
from firth.space._tiles import product, tiles_of, transposed_product
from firth.space._weighting import ratio

MAX_CORE = 10_000_000
_NUMBERS_AT_ONCE = 1 << 22


class _Tensor:
    """`contexts` and `slots` give each column's, numbered among those that occur."""

    def __init__(self, rows: Rows) -> None:
        (block,), self._cells = rows.blocks, rows.cells
        self.contexts, self.slots = (
            np.unique(mode[:], return_inverse=True)[1] for mode in (block.column_contexts, block.column_slots)
        )
        self.shape = len(rows), int(self.contexts.max()) + 1, int(self.slots.max()) + 1
        if self.shape[2] < 2:
            raise InputError(
                "These counts have no third mode. Use a context such as triple, dependency or word-pattern."
            )
        self._tiles = tiles_of(self._cells, slice(0, len(rows)))
        self.by_slot = np.split(np.argsort(self.slots, kind="stable"), offsets_of(np.bincount(self.slots))[1:-1])

    def times(self, by_column: Array) -> Array:
        return product(self._cells, by_column)

    def transposed_times(self, by_row: Array) -> Array:
        return transposed_product(self._tiles, len(self.slots), by_row)

    def slices_of(self, by_column: Array, contexts: Array) -> Iterator[tuple[slice, Array]]:
        """For runs of slots, each one's slice of the tensor, reduced in the other two modes and laid flat."""
        for part in slices(self.shape[2], _NUMBERS_AT_ONCE // (by_column.shape[1] * contexts.shape[1]) + 1):
            yield part, np.array([(by_column[c].T @ contexts[self.contexts[c]]).ravel() for c in self.by_slot[part]])

    def core(self, by_column: Array, contexts: Array, slots: Array) -> Array:
        """Its axes are the slots', the rows' and the contexts'."""
        flat = sum(slots[part].T @ reduced for part, reduced in self.slices_of(by_column, contexts))
        return np.reshape(flat, (slots.shape[1], by_column.shape[1], contexts.shape[1]))

    def core_slices(self, core: Array, slots: Array) -> Iterator[tuple[Array, Array]]:
        """Each slot's columns, and what the core makes of its reduced slice."""
        for part in slices(self.shape[2], _NUMBERS_AT_ONCE // core[0].size + 1):
            yield from zip(self.by_slot[part], np.tensordot(slots[part], core, 1), strict=True)

    def projection(self, core: Array, contexts: Array, slots: Array) -> Array:
        by_column = np.empty((len(self.slots), core.shape[1]), np.float32)
        for columns, plane in self.core_slices(core, slots):
            by_column[columns] = contexts[self.contexts[columns]] @ plane.T
        return by_column


@dataclass(frozen=True)
class TensorReduction(Reduction):
    _: KW_ONLY
    power: float = 0.25
    passes: int = 10
    seed: int = 0

    def __post_init__(self) -> None:
        super().__post_init__()
        self.check_number("power", 0, 2)
        self.check_number("passes", 1, 1000, whole=True)
        self.check_number("seed", 0, whole=True)

    def _check(self, blocks: int) -> None:
        if blocks != 1:
            raise InputError(f"{type(self).__name__} takes one kind of context, not {blocks}.")


@dataclass(frozen=True)
class Tucker(TensorReduction):
    """Tucker's decomposition of rows × contexts × slots: a small core, and a set of axes for each mode.

    X ≈ G ×₁ A ×₂ B ×₃ C, with `dimensions` axes for rows, `contexts` for contexts and `slots` for slots. With
    `power` 1, the cosine of two rows is that of their slices of the smoothed tensor. Lower values are as in `SVD`.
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

    def _learn(self, rows: Rows) -> State:
        tensor, chance = _Tensor(rows), np.random.default_rng(self.seed)
        _, by_column = truncated_svd(rows.cells, len(rows), self.dimensions, 2, self.seed)
        contexts, slots = (
            _axes(chance.standard_normal((size, min(size, wanted)), np.float32))
            for size, wanted in zip(tensor.shape[1:], (self.contexts, self.slots), strict=True)
        )
        with stage("Decomposing", self.passes) as advance:
            for _ in range(self.passes):
                by_column = tensor.transposed_times(_axes(tensor.times(by_column)))
                moved = np.zeros_like(contexts)
                for columns, plane in tensor.core_slices(tensor.core(by_column, contexts, slots), slots):
                    moved[tensor.contexts[columns]] += by_column[columns] @ plane
                contexts = _axes(moved)
                flat = tensor.core(by_column, contexts, slots).reshape(slots.shape[1], -1)
                slots = _axes(np.vstack([reduced @ flat.T for _, reduced in tensor.slices_of(by_column, contexts)]))
                by_column = tensor.projection(tensor.core(by_column, contexts, slots), contexts, slots)
                advance(1)
        # The columns' Gram matrix would miss the contexts and slots that never meet, but the core's does not.
        core = tensor.core(tensor.transposed_times(_axes(tensor.times(by_column))), contexts, slots)
        values, rotation = leading_axes(core.transpose(0, 2, 1).reshape(-1, core.shape[1]), self.dimensions)
        scaled = (rotation * values ** (self.power - 2)).astype(np.float32)
        projection = multiply(tensor.projection(core, contexts, slots), scaled)
        projection *= signs_of(projection)
        return {"projection": projection, "singular_values": values}


@dataclass(frozen=True)
class PARAFAC(TensorReduction):
    """Parallel factors: rows × contexts × slots as a sum of products of three vectors.

    X ≈ Σ λ a ∘ b ∘ c, with unit vectors a, b and c. A row's vector is its entry in each a, times λ^`power`.
    """

    _spec = "parafac"

    _: KW_ONLY
    passes: int = 25

    def _learn(self, rows: Rows) -> State:
        from scipy import sparse

        tensor, chance = _Tensor(rows), np.random.default_rng(self.seed)
        rank = min(self._rank(rows), tensor.shape[0] * min(tensor.shape[1:]))
        contexts, slots = (_unit(chance.standard_normal((size, rank), np.float32)) for size in tensor.shape[1:])
        ones, places = np.ones(rows.width, np.float32), np.arange(rows.width)
        by_context, by_slot = (sparse.csr_array((ones, (mode, places))) for mode in (tensor.contexts, tensor.slots))
        with stage("Decomposing", self.passes) as advance:
            for _ in range(self.passes):
                own = _unit(_solved(tensor.times(contexts[tensor.contexts] * slots[tensor.slots]), contexts, slots))
                by_column = tensor.transposed_times(own)
                contexts = _unit(_solved(by_context @ (by_column * slots[tensor.slots]), own, slots))
                slots = _unit(_solved(by_slot @ (by_column * contexts[tensor.contexts]), own, contexts))
                advance(1)
        components = contexts[tensor.contexts] * slots[tensor.slots]
        projection = _solved(components, contexts, slots)
        vectors = tensor.times(projection)
        strengths, signs = np.linalg.norm(vectors, axis=0).astype(np.float64), signs_of(vectors)
        kept = np.argsort(-strengths, kind="stable")[: np.count_nonzero(strengths > 1e-5 * strengths.max())]
        scales = (signs[kept] * strengths[kept] ** (self.power - 1)).astype(np.float32)
        return {
            "projection": projection.take(kept, axis=1) * scales,
            "components": components.take(kept, axis=1) * signs[kept],
            "strengths": strengths[kept],
        }


def _axes(tall: Array) -> Array:
    return np.ascontiguousarray(np.linalg.qr(tall)[0])


def _unit(columns: Array) -> Array:
    scaled: Array = columns * ratio(1, np.linalg.norm(columns, axis=0)).astype(np.float32)
    return scaled


def _solved(products: Array, first: Array, second: Array) -> Array:
    """One mode's least-squares factors, given the other two and the tensor's product with them."""
    gram = (first.T @ first).astype(np.float64) * (second.T @ second)
    return multiply(products, np.linalg.pinv(gram, 1e-6, hermitian=True).astype(np.float32))
