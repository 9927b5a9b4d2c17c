"""The contexts and the line that show how some of a word's documents use it differently from the rest."""

from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array, top_labels, unit
from firth.words._change._usage import TOPIC, Usage, UseSample

_CONTEXTS_SHOWN = 6
# What a line can gain, beside its cosines, for having the telling contexts.
_CONTEXT_BONUS = 0.3


class TypicalUse(NamedTuple):
    """The `contexts` that set some documents apart, and a `line` that has them, with its document's `date` and `id`."""

    contexts: list[str]
    date: str | None
    id: str
    line: str


def typical_use(usage: Usage, sample: UseSample, is_inside: Array) -> TypicalUse:
    """Return what is typical of some of the sample's documents. `is_inside` has a flag for each document."""
    vectors = usage.directions(sample.positions, sample.offsets, sample.periods)
    inside, outside = unit(np.array([vectors[is_inside].sum(axis=0), vectors[~is_inside].sum(axis=0)]))
    weights = _telling_weights(usage, sample, is_inside, difference=inside - outside)
    # The line should be like those inside, and unlike the rest.
    position = _best_use(usage, sample, is_inside, direction=2 * inside - outside, weights=weights)
    quote, date = usage.quote(position)
    contexts = top_labels(np.round(weights, 6), usage.labels, _CONTEXTS_SHOWN)
    return TypicalUse(contexts, date or None, quote.id, quote.text)


def _telling_weights(usage: Usage, sample: UseSample, is_inside: Array, *, difference: Array) -> Array:
    """Return, for each term, how well it marks the documents inside as a context.

    It must be commoner there, be in several of them, and point the way of the `difference` in the whole use.
    """
    contexts = usage.contexts(sample.positions, sample.offsets, TOPIC)
    contexts.sum_duplicates()
    documents_inside = (contexts[np.flatnonzero(is_inside)] > 0).sum(axis=0)
    documents_outside = (contexts[np.flatnonzero(~is_inside)] > 0).sum(axis=0)
    share_inside = documents_inside / is_inside.sum()
    share_outside = (documents_outside + 0.5) / ((~is_inside).sum() + 0.5)
    is_in_several = documents_inside >= min(2, is_inside.sum())
    gains = share_inside * np.log(np.maximum(share_inside / share_outside, 1)) * is_in_several

    basis = usage.basis(TOPIC)
    topic_difference = difference[: basis.vectors.shape[1]]
    agreement = np.maximum(basis.vectors @ topic_difference, 0)
    weights: Array = gains * basis.weights**2 * np.sqrt(agreement)
    return weights


def _best_use(usage: Usage, sample: UseSample, is_inside: Array, *, direction: Array, weights: Array) -> int:
    """Return the position of the use inside that best follows the `direction` and has contexts with high `weights`."""
    use_counts = np.diff(sample.offsets)
    is_candidate = np.repeat(is_inside, use_counts)
    positions = sample.positions[is_candidate]
    periods = np.repeat(sample.periods, use_counts)[is_candidate]
    offsets = np.arange(len(positions) + 1)  # Each use is a group of its own.
    scores = usage.directions(positions, offsets, periods) @ direction
    has_context = usage.contexts(positions, offsets, TOPIC) > 0
    scores += _CONTEXT_BONUS * np.minimum(has_context @ weights / (weights.max() or 1), 1)
    return int(positions[np.round(scores, 4).argmax()])
