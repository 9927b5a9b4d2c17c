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
from firth.contexts.pairs._mining import mined
from firth.contexts.pairs._patterns import Patterns, pair_rows, with_reverses
from firth.contexts.pairs._search import PairSearch
from firth.space._association import PPMI
from firth.space._model import Model
from firth.space._retrieval_weights import Normalise
from firth.space._sparse import side_by_side
from firth.space._svd import SVD

PATTERNS = Patterns(mine=150_000, least=0, commas=True)
_STEPS = (PPMI(), Normalise(), SVD(100, power=0.5, basis=60_000))
_MOST_DIMENSIONS = 300
_RIDGE = 10
_ROWS_AT_ONCE = 8192


@dataclass(frozen=True)
class SeenPatterns:
    """Some pairs' patterns: as weighted rows of unit length, and as `latent` vectors."""

    search: PairSearch
    weights: Any
    latent: Array


class Background:
    """A pair–pattern space fitted on mined pairs, and a ridge regression to it from the members' vectors."""

    def __init__(self, words: WordVectors) -> None:
        self._words = words
        arrays = words.index.cached(("background", words.basis, PATTERNS, _STEPS), lambda: _fitted(words))
        self.codes, self.labels = arrays["codes"], list(Strings(under("labels", arrays)))
        self._centre, self._regression = arrays["centre"], arrays["regression"]
        self._states = [under(f"step{n}", arrays) for n in range(len(_STEPS))]

    def seen(self, pairs: Sequence[Pair]) -> SeenPatterns:
        search = PATTERNS.search(self._words.index, None, pairs)
        if not len(self._centre):
            return SeenPatterns(search, search.matrix(self.codes[:0]), np.zeros((len(pairs), 0), np.float32))
        rows = pair_rows(search.matrix(self.codes), self.labels)
        for step, state in zip(_STEPS, self._states, strict=True):
            step.apply(state, rows)
        assert rows.vectors is not None
        vectors = unit(rows.vectors[:])
        return SeenPatterns(
            search, side_by_side(rows.cells), unit(vectors - self._centre * is_filled(vectors)[:, None])
        )

    def expected(self, first: Array, second: Array) -> Array:
        """Latent vectors from the members' alone."""
        # BLAS rounds a row differently by its place in the batch, which double precision hides.
        return unit(_inputs(first, second).astype(np.float64) @ self._regression)


def _inputs(first: Array, second: Array) -> Array:
    first, second = first[:, :_MOST_DIMENSIONS], second[:, :_MOST_DIMENSIONS]
    return np.hstack([first, second, 8 * first * second, np.ones((len(first), 1), np.float32)])


def _fitted(words: WordVectors) -> dict[str, Indexable]:
    index = words.index
    with stage("Learning relations"), quiet():
        # Whole words, since their endings decide the patterns.
        pairs = mined(Locator.of(index, "word"), PATTERNS.mine) if index.token_count else []
        search = PATTERNS.search(index, "word", pairs)
        codes, labels = search.commonest(PATTERNS.patterns)
        arrays: dict[str, Indexable] = {"codes": codes, **prefixed("labels", Strings.of(labels).arrays)}
        none, counts = words.vectors([]), with_reverses(search.matrix(codes))
        del search
        # Each pair beside its reverse, so that the SVD's basis has both.
        rows = pair_rows(counts[np.arange(2 * len(pairs)).reshape(2, -1).T.ravel()], labels)
        if len(pairs) < 2:
            return arrays | {"centre": np.empty(0, np.float32), "regression": _inputs(none, none).T}
        model = Model.fit(rows, _STEPS)
        for n, state in enumerate(model.states):
            arrays |= prefixed(f"step{n}", state)
        texts, which = np.unique(np.array(pairs, object), return_inverse=True)
        members = words.rows(texts.tolist())[which.ravel()].reshape(-1, 2)
        members, targets = np.hstack([members, members[:, ::-1]]).reshape(-1, 2), unit(model.matrix)
        centre = targets.mean(axis=0)
        return arrays | {"centre": centre, "regression": _ridge(words, members, targets - centre)}


def _ridge(words: WordVectors, members: Array, targets: Array) -> Array:
    def moments(part: slice) -> Array:
        known = np.flatnonzero((members[part] >= 0).all(axis=1)) + part.start
        inputs = _inputs(*map(words.units, members[known].T))
        return np.hstack([inputs.T @ inputs, inputs.T @ targets[known]]).astype(np.float64)

    with serial_blas():
        both = sum(run(moments, slices(len(members), _ROWS_AT_ONCE)), np.zeros(1))
        return np.linalg.solve(both[:, : len(both)] + _RIDGE * np.eye(len(both)), both[:, len(both) :])
