"""What each dimension or topic is about."""

from dataclasses import dataclass
from typing import Literal

import numpy as np

from firth._base._arrays import Array, ratio
from firth._base._errors import InputError
from firth._base._report import note
from firth._base._table import Table
from firth.space._model import Model
from firth.space._random import RandomReduction
from firth.space._reduction import recorded_strengths
from firth.space._step import Stage, State, Step
from firth.space._topics import TopicModel


@dataclass(frozen=True)
class Loading:
    """How high an item or a context stands in a dimension. Dimensions and ranks count from 1.

    `strength` is the dimension's: its singular value, say, or a topic's share of the counts.
    """

    dimension: int
    strength: float
    kind: Literal["item", "context"]
    rank: int
    label: str
    loading: float


def top_items(model: Model, k: int) -> Table[Loading]:
    """Return each dimension's `k` highest items and then, if the reduction can say, its `k` highest contexts."""
    if model.rows.vectors is None:
        raise InputError("This space is sparse: its dimensions are its contexts. Build one with --reduce, such as nmf.")
    step, state = _reduction_of(model)
    item_loadings = model.rows.vectors[:]
    context_loadings = _context_loadings(state)
    strengths = recorded_strengths(state)
    if strengths is None:
        strengths = _column_lengths(item_loadings)
    if isinstance(step, TopicModel):
        assert context_loadings is not None
        context_loadings = _distinctive(context_loadings, strengths)
        if not model.blend:
            item_loadings = _distinctive(_item_shares_of_topics(model), strengths)
    if isinstance(step, RandomReduction):
        note("These dimensions are random, so none has a meaning of its own.")
        context_loadings = None

    items = list(model.rows.labels)
    contexts = [] if context_loadings is None else model.rows.column_labels()
    has_vector = model.lengths > 0
    table = Table[Loading](Loading)
    for axis, strength in enumerate(strengths.tolist()):
        for rank, (label, loading) in enumerate(_highest(item_loadings[:, axis] * has_vector, items, k), 1):
            table.append(Loading(axis + 1, strength, "item", rank, label, loading))
        if context_loadings is not None:
            for rank, (label, loading) in enumerate(_highest(context_loadings[:, axis], contexts, k), 1):
                table.append(Loading(axis + 1, strength, "context", rank, label, loading))
    return table


def _reduction_of(model: Model) -> tuple[Step | None, State]:
    """Return the model's reduction and its state. Imported vectors have none."""
    for step, state in zip(model.steps, model.states, strict=True):
        if step.stage == Stage.REDUCTION:
            return step, state
    return None, {}


def _context_loadings(state: State) -> Array | None:
    """Return contexts × dimensions, if the state says what each dimension holds of each context."""
    if "components" in state:
        components: Array = state["components"][:]
        return components
    if "projection" not in state:
        return None
    projection = state["projection"][:]
    unit_columns: Array = projection * ratio(1, _column_lengths(projection)).astype(np.float32)
    return unit_columns


def _item_shares_of_topics(model: Model) -> Array:
    """Return p(item | topic). By p(topic | item), the top would be rare items that happen to have only one topic."""
    vectors = model.matrix
    row_totals = sum(block.row_totals[:] for block in model.rows.blocks)
    topic_counts = vectors * ratio(row_totals, vectors.sum(axis=1))[:, None]
    return ratio(topic_counts, topic_counts.sum(axis=0))


def _distinctive(shares: Array, strengths: Array) -> Array:
    """Return how far each share of a topic is above the share overall: Pearson's residual, or 0 if that is negative.

    By probability, every topic would be about "the" and "of".
    """
    if len(strengths) < 2:
        return shares
    overall = (shares @ strengths / strengths.sum())[:, None]
    return ratio(np.maximum(shares - overall, 0), np.sqrt(overall))


def _column_lengths(matrix: Array) -> Array:
    lengths: Array = np.sqrt(np.einsum("ij,ij->j", matrix, matrix, dtype=np.float64))
    return lengths


def _highest(loadings: Array, labels: list[str], k: int) -> list[tuple[str, float]]:
    """Return the `k` highest loadings with their labels, by which ties break. A loading of zero is never listed."""
    places = np.flatnonzero(loadings)
    if len(places) > k:
        places = places[loadings[places] >= np.partition(loadings[places], -k)[-k]]
    labelled = zip([labels[place] for place in places.tolist()], loadings[places].tolist(), strict=True)
    return sorted(labelled, key=lambda pair: (-pair[1], pair[0]))[:k]
