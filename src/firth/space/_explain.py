"""Splitting a similarity into one share for each context.

Each share is computed on its own, and never from the similarity. So that they sum to it is a check on them all.

In a sparse space, any measure that is a sum over the shared contexts, times a scale, splits as that sum does.

After a linear reduction a row x has the vector x P, whose product with another vector v is the sum of x_c (P_c · v)
over its contexts c. The stored vector u may have moved from x P. So it is taken as a part along x P, for which the
contexts account, and a part r at right angles to that, whose share is r · v. After blending, r is what the blend
added. Otherwise r is only the rounding of u to single precision, and its share, about 1e-8, joins the remainder.
Each of the two rows gives such a split, and they are averaged.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal, NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note
from firth.space._measures import Cosine, Dot, Measure
from firth.space._model import Model
from firth.space._rows import column_label
from firth.space._scoring import RowScorer, cells_of
from firth.space._source import Source

Kind = Literal["direct", "indirect", "spelling", "remainder", "evidence"]
# A number for each of some contexts, by the context's name and its slot. The slot is empty where slots do not matter.
ByContext = dict[tuple[str, str], float]


@dataclass(frozen=True)
class ContextShare:
    """One part of a similarity, with a line of text, and its document's id, for each of the two items.

    A context is `direct` if both items occur with it. It is `indirect` if only one does: it counts because the other
    item occurs with contexts like it. It is `evidence`, with no share, if the similarity cannot be split. `spelling`
    is what the blend of spellings adds, and `remainder` the sum over the contexts that are not listed.
    """

    context: str
    share: float | None
    kind: Kind
    line_a: str | None = None
    line_b: str | None = None
    id_a: str | None = None
    id_b: str | None = None


class _Split(NamedTuple):
    """A similarity as one row sees it: shares of the contexts that the row has, and the share r · v beyond them."""

    contexts: ByContext
    beyond_contexts: float


def explain(model: Model, source: Source, measure: Measure, a: int, b: int, k: int) -> list[ContextShare]:
    """Return the rows of `Space.explain`, for the model's rows `a` and `b`."""
    if not model.rows.blocks:
        raise InputError("Imported vectors come without their contexts, so their similarities cannot be explained.")
    if model.rows.vectors is None and not measure.is_distance:
        split_a = split_b = _sparse_split(model, measure, a, b)
    elif model.projection is not None and isinstance(measure, Cosine | Dot):
        # The splits are of the cosine, and a dot product is that times the lengths.
        scale = model.lengths[a] * model.lengths[b] if isinstance(measure, Dot) else 1
        split_a = _projected_split(model, a, b, scale)
        split_b = _projected_split(model, b, a, scale)
    else:
        return _evidence(model, source, measure, a, b, k)

    shares = {
        context: (split_a.contexts.get(context, 0) + split_b.contexts.get(context, 0)) / 2
        for context in sorted(split_a.contexts.keys() | split_b.contexts.keys())
    }
    label_a = model.rows.labels[a]
    label_b = model.rows.labels[b]
    rows = []
    for context in _greatest(shares, k):
        share = shares.pop(context)
        in_a = context in split_a.contexts
        in_b = context in split_b.contexts
        rows.append(_quoted(source, label_a, label_b, context, share, counted_in_a=in_a, counted_in_b=in_b))

    unlisted = sum(shares.values(), 0.0)
    beyond_contexts = (split_a.beyond_contexts + split_b.beyond_contexts) / 2
    if model.blend:
        rows.append(ContextShare(f"({model.blend})", beyond_contexts, "spelling"))
    else:
        unlisted += beyond_contexts
    rows.append(ContextShare("(other contexts)", unlisted, "remainder"))
    return rows


def _sparse_split(model: Model, measure: Measure, a: int, b: int) -> _Split:
    """Split a similarity in a sparse space. Only contexts that both rows have take part, so both see it alike."""
    scorer = RowScorer.of(model, measure, [a])
    cells = cells_of(model, np.array([b]))
    assert cells.columns is not None
    terms, size = scorer.terms(cells)
    scale = measure.share_scale([cells.total(values) for values in terms], scorer.query.sizes, size)
    cell_terms = np.sum(terms, axis=0)
    is_shared = cell_terms != 0
    return _Split(_by_context(model, cells.columns[is_shared], cell_terms[is_shared] * scale), 0.0)


def _projected_split(model: Model, row: int, other: int, scale: float) -> _Split:
    """Split `scale` × the cosine of two rows of a linear reduction among the contexts of the first."""
    assert model.projection is not None
    u = model.unit(row)
    v = model.unit(other)
    columns, values = model.rows.sparse_row(row)
    context_vectors = model.projection[columns].astype(np.float64)
    projected = values @ context_vectors
    # u is along × x P, plus r.
    along = (u @ projected) / (projected @ projected or 1)
    r = u - along * projected
    shares = scale * along * values * (context_vectors @ v)
    return _Split(_by_context(model, columns, shares), float(scale * (r @ v)))


def _evidence(model: Model, source: Source, measure: Measure, a: int, b: int, k: int) -> list[ContextShare]:
    """Return the `k` contexts that both rows have most of, by the lesser of their two weights, with no shares."""
    similarity = RowScorer.of(model, measure, [a]).similarity(b)
    note(f"This similarity, {similarity:.3f}, is no sum over contexts. These are the strongest that both have.")
    columns_a, values_a = model.rows.sparse_row(a)
    columns_b, values_b = model.rows.sparse_row(b)
    shared, places_a, places_b = np.intersect1d(columns_a, columns_b, return_indices=True)
    lesser = np.minimum(values_a[places_a], values_b[places_b])
    strengths = _by_context(model, shared[lesser > 0], lesser[lesser > 0])
    labels = model.rows.labels
    return [
        _quoted(source, labels[a], labels[b], context, None, counted_in_a=True, counted_in_b=True)
        for context in _greatest(strengths, k)
    ]


def _greatest(numbers: ByContext, k: int) -> list[tuple[str, str]]:
    """Return the `k` contexts with the greatest numbers, but none whose number is zero. Ties break by name."""
    contexts = [context for context, number in numbers.items() if number]
    return sorted(contexts, key=lambda context: (-numbers[context], context))[:k]


def _quoted(
    source: Source,
    item_a: str,
    item_b: str,
    context: tuple[str, str],
    share: float | None,
    *,
    counted_in_a: bool,
    counted_in_b: bool,
) -> ContextShare:
    """Return a context's row of the table, with a line of text for each item that occurs with it."""
    name, slot = context
    quote_a = source.quote(item_a, name, slot, is_counted=counted_in_a)
    quote_b = source.quote(item_b, name, slot, is_counted=counted_in_b)
    # An item may occur with a context whose cell a weighting dropped, so a line shows it as well as a cell does.
    kind: Kind
    if share is None:
        kind = "evidence"
    elif (quote_a or counted_in_a) and (quote_b or counted_in_b):
        kind = "direct"
    else:
        kind = "indirect"
    return ContextShare(
        column_label(name, slot),
        share,
        kind,
        line_a=quote_a.text if quote_a else None,
        line_b=quote_b.text if quote_b else None,
        id_a=quote_a.id if quote_a else None,
        id_b=quote_b.id if quote_b else None,
    )


def _by_context(model: Model, columns: Array, numbers: Array) -> ByContext:
    """Add up the numbers of these columns by context.

    A word may be a context in several blocks and on both sides, but is one context to a reader.
    """
    totals: ByContext = defaultdict(float)
    first_column = 0
    for block in model.rows.blocks:
        is_in_block = (columns >= first_column) & (columns < first_column + block.cells.width)
        block_columns = columns[is_in_block] - first_column
        context_names = list(block.contexts)
        slot_names = list(block.slots) if block.slots_matter else [""] * len(block.slots)
        contexts = block.column_contexts[:][block_columns].tolist()
        slots = block.column_slots[:][block_columns].tolist()
        for context, slot, number in zip(contexts, slots, numbers[is_in_block].tolist(), strict=True):
            totals[context_names[context], slot_names[slot]] += number
        first_column += block.cells.width
    return dict(totals)
