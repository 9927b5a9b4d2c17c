"""Splitting a similarity into one share for each context.

A row x has the vector x P, so its product with another unit vector v is the sum of x_c (P_c · v) over its
contexts c. With no reduction, P is the identity. If blending has moved the vector, the contexts account for
the part that lies along x P, and the blend for the rest. Each of the two rows gives a split; they are averaged.

In a sparse space, any measure that is a sum over the shared contexts, times a scale, splits as that sum does.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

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
# A context's name and its slot.
Context = tuple[str, str]
Split = dict[Context, float]


@dataclass(frozen=True)
class ContextShare:
    """One part of a similarity, with a line of text, and its document's id, for each of the two items.

    A context is `indirect` if only one item occurs with it: it counts because the other item occurs with
    contexts like it. It is `evidence`, with no share, if the similarity cannot be split.
    """

    context: str
    share: float | None
    kind: Kind
    line_a: str | None = None
    line_b: str | None = None
    id_a: str | None = None
    id_b: str | None = None


def explain(model: Model, source: Source, measure: Measure, a: int, b: int, k: int) -> list[ContextShare]:
    if not model.rows.blocks:
        raise InputError("Imported vectors come without their contexts, so their similarities cannot be explained.")
    scorer = RowScorer.of(model, measure, [a])
    similarity = float(scorer.scores(np.array([b]))[0][0])
    if model.rows.vectors is None and not measure.is_distance:
        splits = [_sparse_split(scorer, b, similarity)] * 2
    elif model.projection is not None and isinstance(measure, Cosine | Dot):
        scale = model.lengths[a] * model.lengths[b] if isinstance(measure, Dot) else 1
        splits = [_projected_split(model, a, b, scale), _projected_split(model, b, a, scale)]
    else:
        note(f"This similarity, {similarity:.3f}, is no sum over contexts. These are the strongest that both have.")
        shared = _shared(model, a, b)
        return [_line(model, source, (a, b), c, None, [shared] * 2) for c in _greatest(shared, k)]
    shares = {c: (splits[0].get(c, 0) + splits[1].get(c, 0)) / 2 for c in sorted(splits[0].keys() | splits[1].keys())}
    listed = _greatest(shares, k)
    rows = [_line(model, source, (a, b), context, shares[context], splits) for context in listed]
    blended = similarity - sum(shares.values()) if model.blend else 0
    if model.blend:
        rows.append(ContextShare(f"({model.blend})", blended, "spelling"))
    return [*rows, ContextShare("(other contexts)", similarity - blended - sum(shares[c] for c in listed), "remainder")]


def _greatest(split: Split, k: int) -> list[Context]:
    return sorted(filter(split.get, split), key=lambda context: (-split[context], context))[:k]


def _line(
    model: Model, source: Source, rows: tuple[int, int], context: Context, share: float | None, splits: list[Split]
) -> ContextShare:
    counted = [context in split for split in splits]
    quotes = [source.quote(model.rows.labels[r], *context, is_counted=c) for r, c in zip(rows, counted, strict=True)]
    is_direct = all(quote or is_counted for quote, is_counted in zip(quotes, counted, strict=True))
    lines, ids = [q.text if q else None for q in quotes], [q.id if q else None for q in quotes]
    kind: Kind = "evidence" if share is None else "direct" if is_direct else "indirect"
    return ContextShare(column_label(*context), share, kind, *lines, *ids)


def _sparse_split(scorer: RowScorer, other: int, similarity: float) -> Split:
    cells = cells_of(scorer.model, np.array([other]))
    assert cells.columns is not None
    terms = np.sum(scorer.terms(cells)[0], axis=0)
    shares = terms if isinstance(scorer.measure, Cosine | Dot) else terms * similarity / (terms.sum() or 1)
    return _by_context(scorer.model, cells.columns[terms != 0], shares[terms != 0])


def _projected_split(model: Model, row: int, other: int, scale: float) -> Split:
    assert model.projection is not None
    columns, values = model.rows.sparse_row(row)
    images = model.projection[columns].astype(np.float64)
    projected = values @ images
    along = (model.unit(row) @ projected) / (projected @ projected or 1)
    return _by_context(model, columns, scale * along * values * (images @ model.unit(other)))


def _shared(model: Model, a: int, b: int) -> Split:
    """The contexts that both rows have, each with the lesser of its two weights."""
    (columns, values), (others, other_values) = model.rows.sparse_row(a), model.rows.sparse_row(b)
    both, here, there = np.intersect1d(columns, others, return_indices=True)
    least = np.minimum(values[here], other_values[there])
    return _by_context(model, both[least > 0], least[least > 0])


def _by_context(model: Model, columns: Array, shares: Array) -> Split:
    """A word may be a context in several blocks and on both sides, but is one context to a reader."""
    totals: Split = defaultdict(float)
    shift = 0
    for block in model.rows.blocks:
        inside = (columns >= shift) & (columns < shift + block.cells.width)
        own, contexts = columns[inside] - shift, list(block.contexts)
        slots = list(block.slots) if block.slots_matter else [""] * len(block.slots)
        cells = block.column_contexts[:][own].tolist(), block.column_slots[:][own].tolist(), shares[inside].tolist()
        for context, slot, share in zip(*cells, strict=True):
            totals[contexts[context], slots[slot]] += share
        shift += block.cells.width
    return dict(totals)
