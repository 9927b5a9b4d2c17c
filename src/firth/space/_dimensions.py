"""What each dimension or topic is about."""

from collections.abc import Iterator
from dataclasses import dataclass
from typing import Literal

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note
from firth._base._table import Table
from firth.space._model import Model
from firth.space._random import RandomReduction
from firth.space._step import Stage, State
from firth.space._topics import TopicModel
from firth.space._weighting import ratio


@dataclass(frozen=True)
class Loading:
    """How high an item or a context stands in a dimension. Dimensions and ranks count from 1."""

    dimension: int
    strength: float
    kind: Literal["item", "context"]
    rank: int
    label: str
    loading: float


def top_items(model: Model, k: int) -> Table[Loading]:
    if model.rows.vectors is None:
        raise InputError("This space is sparse: its dimensions are its contexts. Build one with --reduce, such as nmf.")
    fitted = zip(model.steps, model.states, strict=True)
    step, state = next(((step, state) for step, state in fitted if step.stage == Stage.REDUCTION), (None, {}))
    items, labels = model.rows.vectors[:], list(model.rows.labels)
    strengths = _strengths(state, items)
    contexts = _contexts(state)
    if isinstance(step, TopicModel):
        assert contexts is not None
        contexts = _distinctive(contexts, strengths)
        if not model.blend:
            items = _distinctive(_shares_of_topics(model), strengths)
    if isinstance(step, RandomReduction):
        note("These dimensions are random, so none has a meaning of its own.")
        contexts = None
    columns, table = [] if contexts is None else model.rows.column_labels(), Table[Loading](Loading)
    for at, strength in enumerate(strengths.tolist()):
        table += (
            Loading(at + 1, strength, "item", *top) for top in _top(items[:, at] * (model.lengths > 0), labels, k)
        )
        if contexts is not None:
            table += (Loading(at + 1, strength, "context", *top) for top in _top(contexts[:, at], columns, k))
    return table


def _strengths(state: State, vectors: Array) -> Array:
    recorded = state.get("singular_values", state.get("strengths"))
    return _column_lengths(vectors) if recorded is None else recorded[:]


def _contexts(state: State) -> Array | None:
    if "components" in state:
        components: Array = state["components"][:]
        return components
    if "projection" not in state:
        return None
    units: Array = state["projection"][:] * ratio(1, _column_lengths(state["projection"][:])).astype(np.float32)
    return units


def _shares_of_topics(model: Model) -> Array:
    """p(item | topic). By p(topic | item), the top would be rare items that happen to have only one topic."""
    vectors, sizes = model.matrix, sum(block.row_totals[:] for block in model.rows.blocks)
    counts = vectors * ratio(sizes, vectors.sum(axis=1))[:, None]
    return ratio(counts, counts.sum(axis=0))


def _distinctive(shares: Array, strengths: Array) -> Array:
    """Pearson's residuals, where they are positive. By probability, every topic would be about "the" and "of"."""
    if len(strengths) < 2:
        return shares
    overall = (shares @ strengths / strengths.sum())[:, None]
    return ratio(np.maximum(shares - overall, 0), np.sqrt(overall))


def _column_lengths(matrix: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ij,ij->j", matrix, matrix, dtype=np.float64))
    return lengths


def _top(values: Array, labels: list[str], k: int) -> Iterator[tuple[int, str, float]]:
    """What has no part in a dimension is not listed."""
    places = np.flatnonzero(values)
    if len(places) > k:
        places = places[values[places] >= np.partition(values[places], -k)[-k]]
    best = sorted(zip((-values[places]).tolist(), map(labels.__getitem__, places.tolist()), strict=True))[:k]
    return ((rank, label, -value) for rank, (value, label) in enumerate(best, 1))
