"""Splitting a cosine into one share for each context.

A row x has the vector x P, so its product with another unit vector v is the sum of x_c (P_c · v) over its
contexts c. With no reduction, P is the identity. If blending has moved the vector, the contexts account for
the part that lies along x P, and the blend for the rest. Each of the two rows gives a split; they are averaged.
"""

from collections import defaultdict
from dataclasses import dataclass
from typing import Literal

import numpy as np

from firth._arrays import Array
from firth.space._model import Model
from firth.space._rows import column_label
from firth.space._source import Source


@dataclass(frozen=True)
class Share:
    """One part of a similarity, with a line of text, and its document's id, for each of the two items.

    A context is `indirect` if only one item occurs with it: it counts because the other item occurs with
    contexts like it.
    """

    context: str
    share: float
    kind: Literal["direct", "indirect", "spelling", "remainder"]
    line_a: str | None = None
    line_b: str | None = None
    id_a: str | None = None
    id_b: str | None = None


def explain(model: Model, source: Source, a: int, b: int, similarity: float, k: int) -> list[Share]:
    splits = _split(model, a, b), _split(model, b, a)
    shares = {c: (splits[0].get(c, 0) + splits[1].get(c, 0)) / 2 for c in sorted(splits[0].keys() | splits[1].keys())}
    rows = []
    for context in sorted(filter(shares.get, shares), key=lambda context: -shares[context])[:k]:
        quotes = [
            source.quote(model.rows.labels[row], *context, is_counted=context in split)
            for row, split in zip((a, b), splits, strict=True)
        ]
        is_direct = all(quote or context in split for quote, split in zip(quotes, splits, strict=True))
        lines, ids = [q.text if q else None for q in quotes], [q.id if q else None for q in quotes]
        rows.append(Share(column_label(*context), shares[context], "direct" if is_direct else "indirect", *lines, *ids))
    if model.blend:
        rows.append(Share(f"({model.blend})", similarity - sum(shares.values()), "spelling"))
    return [*rows, Share("(other contexts)", similarity - sum(row.share for row in rows), "remainder")]


def _split(model: Model, row: int, other: int) -> dict[tuple[str, str], float]:
    columns, values = model.rows.sparse_row(row)
    if model.projection is None:
        shares = values / model.lengths[row] * model.unit(other)[columns]
    else:
        images = model.projection[columns].astype(np.float64)
        projected = values @ images
        along = (model.unit(row) @ projected) / (projected @ projected)
        shares = along * values * (images @ model.unit(other))
    return _by_context(model, columns, shares)


def _by_context(model: Model, columns: Array, shares: Array) -> dict[tuple[str, str], float]:
    """A word may be a context in several blocks and on both sides, but is one context to a reader."""
    totals: dict[tuple[str, str], float] = defaultdict(float)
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
