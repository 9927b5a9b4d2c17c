"""Schütze's second-order context vectors: a use of a word is the sum of the vectors of the words around it."""

from collections.abc import Sequence
from typing import Any

import numpy as np

from firth._api._word_space import WordSpace
from firth._base._arrays import Array, unit
from firth.words._uses import Use

# The characters on each side of a use that are its context.
CONTEXT_WIDTH = 200
# A word with this share of the text weighs half as much as a very rare one.
_TELLING_SHARE = 1e-3
_DISTANCE_POWER = -0.3


def commonness(shares: Array) -> Array:
    """Return what words' weights are divided by, for their `shares` of the text: from 1 for the rarest, upwards."""
    return 1 + shares / _TELLING_SHARE


def context_weights(word_space: WordSpace, uses: Sequence[Use]) -> Any:
    """Return a sparse matrix of uses × the space's rows, with a weight for each word near each use.

    Rare words weigh more, and so do near ones. The forms of the word itself are left out.
    """
    from scipy import sparse

    texts = [text for use in uses for text in (use.left, use.right)]
    sides = word_space.index.tokeniser.words_of_all(texts) if uses else []
    used_families = {word_space.text.family(word) for word in {use.word for use in uses}}
    row_of = {
        word: -1 if word_space.text.family(word) in used_families else word_space.row(word)
        for word in {word for side in sides for word in side}
    }
    # The sides alternate, left and then right. Each is read outwards from the use.
    cells = [
        (number // 2, row_of[word], distance)
        for number, side in enumerate(sides)
        for distance, word in enumerate(side if number % 2 else reversed(side), 1)
        if row_of[word] >= 0
    ]
    use_numbers, columns, distances = np.array(cells, int).reshape(-1, 3).T
    weights = distances**_DISTANCE_POWER / commonness(word_space.text.shares[columns])
    return sparse.csr_array((weights, (use_numbers, columns)), shape=(len(uses), len(word_space.space)))


def use_vectors(word_space: WordSpace, contexts: Any) -> Array:
    """Return uses × dimensions, from their `context_weights`: a unit vector for each, or zeros if it has no context."""
    columns = np.unique(contexts.indices)
    return unit(contexts[:, columns] @ word_space.words.units(columns))
