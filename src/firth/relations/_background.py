"""What a corpus's own pairs teach: which patterns matter, and which to expect between two words."""

from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, prefixed, under, unit
from firth._base._report import quiet, stage
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import run, slices
from firth.contexts._word_vectors import WordVectors, is_filled
from firth.contexts.pairs._members import Locator, Pair
from firth.contexts.pairs._mining import mined_pairs
from firth.contexts.pairs._patterns import Patterns, pair_rows, with_reverses
from firth.contexts.pairs._search import PairSearch
from firth.space._association import PPMI
from firth.space._model import Model
from firth.space._retrieval_weights import Normalise
from firth.space._ridge import moments, ridge_from_moments
from firth.space._sparse import side_by_side
from firth.space._svd import SVD

PATTERNS = Patterns(mine=150_000, least=0, commas=True)
_STEPS = (PPMI(), Normalise(), SVD(100, power=0.5, basis=60_000))
_MOST_DIMENSIONS = 300
_PENALTY = 10
_ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class SeenPatterns:
    """Some pairs' patterns: as weighted rows of unit length, and as `latent` vectors."""

    search: PairSearch
    weights: Any
    latent: Array


class Background:
    """A pair–pattern space fitted on mined pairs, and a ridge regression to it from the members' vectors.

    Its patterns have the `codes` and the `labels`. In a corpus with too few pairs, its vectors have no dimensions.
    """

    def __init__(self, words: WordVectors) -> None:
        self._words = words
        arrays = words.index.cached(("background", words.fingerprint, PATTERNS, _STEPS), lambda: _fitted(words))
        self.codes = arrays["codes"]
        self.labels = list(Strings(under("labels", arrays)))
        self._centre = arrays["centre"]
        self._regression = arrays["regression"]
        self._states = [under(f"step{number}", arrays) for number in range(len(_STEPS))]

    def seen(self, pairs: Sequence[Pair]) -> SeenPatterns:
        """Find the pairs in the text, and put their patterns through the space's steps."""
        search = PATTERNS.search(self._words.index, None, pairs)
        if not len(self._centre):
            return SeenPatterns(search, search.matrix(self.codes[:0]), np.zeros((len(pairs), 0), np.float32))
        rows = pair_rows(search.matrix(self.codes), self.labels)
        for step, state in zip(_STEPS, self._states, strict=True):
            step.apply(state, rows)
        assert rows.vectors is not None
        vectors = unit(rows.vectors[:])
        centred = unit(vectors - self._centre * is_filled(vectors)[:, None])
        return SeenPatterns(search, side_by_side(rows.cells), centred)

    def expected(self, first: Array, second: Array) -> Array:
        """Return the latent vectors that the regression predicts from the members' vectors alone."""
        # BLAS rounds a row differently by its place in the batch, which double precision hides.
        return unit(_inputs(first, second).astype(np.float64) @ self._regression)


def _inputs(first: Array, second: Array) -> Array:
    """Return the regression's inputs: both members' vectors, their product, and a constant."""
    first = first[:, :_MOST_DIMENSIONS]
    second = second[:, :_MOST_DIMENSIONS]
    return np.hstack([first, second, 8 * first * second, np.ones((len(first), 1), np.float32)])


def _fitted(words: WordVectors) -> dict[str, Indexable]:
    """Mine pairs, and return the arrays of their space and of the regression."""
    index = words.index
    with stage("Learning relations"), quiet():
        # Whole words, since their endings decide the patterns.
        pairs = mined_pairs(Locator.of(index, "word"), PATTERNS.mine) if index.token_count else []
        search = PATTERNS.search(index, "word", pairs)
        codes, labels = search.commonest(PATTERNS.patterns)
        arrays: dict[str, Indexable] = {"codes": codes, **prefixed("labels", Strings.of(labels).arrays)}
        counts = with_reverses(search.matrix(codes))
        del search
        # Each pair beside its reverse, so that the SVD's basis has both.
        rows = pair_rows(counts[np.arange(2 * len(pairs)).reshape(2, -1).T.ravel()], labels)
        if len(pairs) < 2:
            no_vectors = words.vectors([])
            return arrays | {"centre": np.empty(0, np.float32), "regression": _inputs(no_vectors, no_vectors).T}
        model = Model.fit(rows, _STEPS)
        for number, state in enumerate(model.states):
            arrays |= prefixed(f"step{number}", state)
        members, member_numbers = np.unique(np.array(pairs, object), return_inverse=True)
        member_rows = words.rows(members.tolist())[member_numbers.ravel()].reshape(-1, 2)
        in_both_orders = np.hstack([member_rows, member_rows[:, ::-1]]).reshape(-1, 2)
        targets = unit(model.matrix)
        centre = targets.mean(axis=0)
        return arrays | {"centre": centre, "regression": _regression(words, in_both_orders, targets - centre)}


def _regression(words: WordVectors, member_rows: Array, targets: Array) -> Array:
    """Regress the targets on the vectors of each pair's two rows in the space. A pair that lacks one is left out."""

    def moments_of(batch: slice) -> Array:
        known = np.flatnonzero((member_rows[batch] >= 0).all(axis=1)) + batch.start
        first_rows, second_rows = member_rows[known].T
        return moments(_inputs(words.units(first_rows), words.units(second_rows)), targets[known])

    with serial_blas():
        return ridge_from_moments(run(moments_of, slices(len(member_rows), _ROWS_AT_ONCE)), _PENALTY)
