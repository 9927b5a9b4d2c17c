"""Letting words learn from words that are spelt like them, where the text bears the likeness out."""

from dataclasses import KW_ONLY, dataclass
from itertools import chain

import numpy as np

from firth._base._arrays import Array, Numbering, Strings, offsets_of, prefixed, under, unit
from firth._base._report import stage
from firth._runtime._scratch import allocate
from firth._runtime._tasks import balanced_slices, run_all, slices, spread
from firth.space._rows import Rows
from firth.space._sparse import Sparse
from firth.space._step import Size, Stage, State, Step
from firth.space._tiles import PANEL, Tile, new_panel, tiles_of

_GRAM_SIZES = (4, 5)
_LONGEST_WORD = 40
# A word takes full part in a gram when its cosine with the gram's other words is this high.
_FULL_AGREEMENT = 0.25
_RIDGE = 20.0
_ITERATIONS = 6
# A prediction much shorter than the root of this is a guess, and is not scaled up to unit length.
_DOUBT = 0.05
_WORK_FOR_A_WORD = 2500


@dataclass(frozen=True)
class Spelling(Step):
    """After a reduction, let rare words learn from words that are spelt like them.

    Each word's unit vector is added to the vector that its character 4- and 5-grams predict.

    The prediction is a ridge regression of all the vectors on their grams. A word takes part in a gram only
    as far as it is used like the gram's other words, so *violins* learns from *violinist*, but *mustang* not
    from *tang*. The prediction's weight is `strength` × √(`fade` / (`fade` + the word's frequency)): common
    words need no help. Replayed on a word that it was not fitted on, the step adds nothing.
    """

    _spec = "spelling"
    stage = Stage.BLENDING

    strength: float = 1.2
    _: KW_ONLY
    fade: float = 3000.0

    def __post_init__(self) -> None:
        self.check_number("strength", 0, 10)
        self.check_number("fade", 1)

    def _memory(self, size: Size) -> int:
        return _WORK_FOR_A_WORD * size.rows

    def learn(self, rows: Rows) -> State:
        assert rows.vectors is not None
        with stage("Comparing spellings"):
            frequencies = rows.frequencies[:]
            vectors = rows.vectors[:]
            targets = unit(vectors, allocate(vectors.shape, np.float32))
            has_vector = np.asarray(targets.any(axis=1))
            if has_vector.any():
                mean = targets.sum(axis=0) / np.float32(has_vector.sum())
                np.subtract(targets, mean, out=targets, where=has_vector[:, None])
            trust = (np.log1p(frequencies) / 4 * has_vector).astype(np.float32)
            grams = _gated_grams(list(rows.labels), targets, trust)
            predicted = _regress(grams, targets, trust)
            weights = self.strength * np.sqrt(self.fade / (self.fade + frequencies)) * has_vector
            scales = weights / np.sqrt(np.einsum("ij,ij->i", predicted, predicted) + _DOUBT)
            offsets = np.multiply(predicted, scales[:, None], out=allocate(predicted.shape, np.float16))
        return {"offsets": offsets} | prefixed("keys", rows.keys.arrays)

    def apply(self, state: State, rows: Rows) -> None:
        assert rows.vectors is not None
        known = {key: row for row, key in enumerate(Strings(under("keys", state)))}
        places = np.array([known.get(key, -1) for key in rows.keys], np.int64)
        vectors, offsets = rows.vectors[:], state["offsets"]

        def blend(part: slice) -> None:
            units = unit(vectors[part])
            applies = (places[part] >= 0) & units.any(axis=1)
            vectors[part] = units + offsets[places[part]] * applies[:, None]

        run_all(blend, slices(len(rows), 4096))


def _grams(label: str) -> list[str]:
    if len(label) > _LONGEST_WORD or (not label.isalpha() and any(c.isdigit() or c == " " for c in label)):
        return []
    word = f"<{label.lower()}>"
    return list(dict.fromkeys(word[at : at + n] for n in _GRAM_SIZES for at in range(len(word) - n + 1)))


def _gated_grams(labels: list[str], targets: Array, trust: Array) -> Sparse:
    """Words × grams: how far each word agrees with the other words that have the gram."""
    from firth.space import _kernels

    numbers = Numbering()
    listed = [list(map(numbers.__getitem__, _grams(label))) for label in labels]
    grams, words = np.fromiter(chain(*listed), np.int32), np.repeat(np.arange(len(labels)), list(map(len, listed)))
    is_shared = np.bincount(grams, minlength=len(numbers)) > 1
    words, grams = words[is_shared[grams]], (np.cumsum(is_shared) - 1)[grams[is_shared[grams]]]
    order = np.argsort(grams, kind="stable")
    words, grams, offsets = words[order], grams[order], offsets_of(np.bincount(grams))
    cosines = np.empty(len(words), np.float32)
    run_all(
        lambda part: _kernels.agreement(offsets[part.start : part.stop + 1], words, targets, trust, cosines),
        balanced_slices(offsets, 1 << 15),
    )
    kept = np.flatnonzero(cosines > 0)
    kept = kept[np.argsort(words[kept], kind="stable")]
    gates = np.minimum(cosines[kept] / _FULL_AGREEMENT, 1)
    piece = np.bincount(words[kept], minlength=len(labels)), grams[kept], gates
    return Sparse.stacking([piece], len(offsets) - 1)


def _regress(grams: Sparse, targets: Array, trust: Array) -> Array:
    """Overwrite `targets` with S G, where (Sᵀ T² S + λ) G = Sᵀ T² targets, by conjugate gradients."""
    tiles = tiles_of([grams], slice(0, grams.height))
    weights = np.square(trust)[:, None]
    lengths, columns, values = grams.piece(slice(0, grams.height))
    diagonal = np.bincount(columns, np.repeat(weights[:, 0], lengths) * values**2, grams.width) + _RIDGE
    inverse = (1 / diagonal[:, None]).astype(np.float32)

    def solve(panel: slice) -> Array:
        words, residual = new_panel(grams.height, targets[:, panel] * weights), new_panel(grams.width)
        _scatter(tiles, words, residual)
        direction, image = new_panel(grams.width, residual * inverse), new_panel(grams.width)
        fitted, progress = np.zeros_like(words), _dots(residual, direction)
        for _ in range(_ITERATIONS):
            words.fill(0)
            for tile in tiles:
                tile.gather(direction[tile.span], words)
            np.multiply(direction, _RIDGE, out=image)
            _scatter(tiles, words * weights, image)
            step = progress / (_dots(direction, image) + 1e-30)
            words *= step
            fitted += words
            image *= step
            residual -= image
            np.multiply(residual, inverse, out=image)
            last, progress = progress, _dots(residual, image)
            direction *= progress / (last + 1e-30)
            direction += image
        return fitted

    panels = slices(targets.shape[1], PANEL)
    for panel, fitted in zip(panels, spread(solve, panels, memory=_WORK_FOR_A_WORD * grams.height), strict=True):
        targets[:, panel] = fitted[:, : panel.stop - panel.start]
    return targets


def _scatter(tiles: list[Tile], source: Array, target: Array) -> None:
    for tile in tiles:
        tile.scatter(source, target[tile.span])


def _dots(a: Array, b: Array) -> Array:
    dots: Array = np.einsum("ij,ij->j", a, b)
    return dots
