"""Letting words learn from words that are spelt like them, where the text bears the likeness out.

A gram is a run of a few characters in a word. A word's gate for a gram, from 0 to 1, is how far it takes part in it.
"""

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
# In bytes.
_WORK_FOR_A_WORD = 2500
_ROWS_AT_ONCE = 4096
_GATES_AT_ONCE = 1 << 15
# Turns 0 / 0 into 0.
_TINY = 1e-30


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

    def memory(self, size: Size) -> int:
        return _WORK_FOR_A_WORD * size.rows

    def learn(self, rows: Rows) -> State:
        assert rows.vectors is not None
        with stage("Comparing spellings"):
            frequencies = rows.frequencies[:]
            targets, has_vector = _centred_units(rows.vectors[:])
            # A frequent word's vector is surer, so it counts for more in what is learnt of its grams.
            trust = (np.log1p(frequencies) / 4 * has_vector).astype(np.float32)
            gates = _gates(list(rows.labels), targets, trust)
            predicted = _regress(gates, targets, trust)
            weights = self.strength * np.sqrt(self.fade / (self.fade + frequencies)) * has_vector
            scales = weights / np.sqrt(np.einsum("ij,ij->i", predicted, predicted) + _DOUBT)
            offsets = np.multiply(predicted, scales[:, None], out=allocate(predicted.shape, np.float16))
        # The offsets are what to add to each word's unit vector, and the keys say whose each is.
        return {"offsets": offsets} | prefixed("keys", rows.keys.arrays)

    def apply(self, state: State, rows: Rows) -> None:
        assert rows.vectors is not None
        place_of = {key: place for place, key in enumerate(Strings(under("keys", state)))}
        places = np.array([place_of.get(key, -1) for key in rows.keys], np.int64)
        vectors = rows.vectors[:]
        offsets = state["offsets"]

        def blend(part: slice) -> None:
            units = unit(vectors[part])
            has_offset = (places[part] >= 0) & units.any(axis=1)
            vectors[part] = units + offsets[places[part]] * has_offset[:, None]

        run_all(blend, slices(len(rows), _ROWS_AT_ONCE))


def _centred_units(vectors: Array) -> tuple[Array, Array]:
    """Return the unit vectors less their mean, and whether each row has a vector. One that has none stays zero."""
    units = unit(vectors, allocate(vectors.shape, np.float32))
    has_vector = np.asarray(units.any(axis=1))
    if has_vector.any():
        mean = units.sum(axis=0) / np.float32(has_vector.sum())
        np.subtract(units, mean, out=units, where=has_vector[:, None])
    return units, has_vector


def _grams(label: str) -> list[str]:
    """Return a word's distinct grams, with `<` and `>` for its ends. Numbers, phrases and very long words have none."""
    if len(label) > _LONGEST_WORD:
        return []
    if not label.isalpha() and any(character.isdigit() or character == " " for character in label):
        return []
    word = f"<{label.lower()}>"
    grams = (word[start : start + size] for size in _GRAM_SIZES for start in range(len(word) - size + 1))
    return list(dict.fromkeys(grams))


def _shared_grams(labels: list[str]) -> tuple[Array, Array]:
    """Return the numbers of the word and of the gram, for each use of a gram that several words have.

    The uses are in order of gram, and the grams are numbered from 0 with no gaps.
    """
    numbering = Numbering()
    grams_by_word = [list(map(numbering.__getitem__, _grams(label))) for label in labels]
    grams = np.fromiter(chain.from_iterable(grams_by_word), np.int32)
    words = np.repeat(np.arange(len(labels)), list(map(len, grams_by_word)))
    is_shared = np.bincount(grams, minlength=len(numbering)) > 1
    new_numbers = np.cumsum(is_shared) - 1
    is_kept = is_shared[grams]
    words = words[is_kept]
    grams = new_numbers[grams[is_kept]]
    order = np.argsort(grams, kind="stable")
    return words[order], grams[order]


def _gates(labels: list[str], targets: Array, trust: Array) -> Sparse:
    """Return words × grams: how far each word agrees with the other words that have the gram."""
    from firth.space import _kernels

    words, grams = _shared_grams(labels)
    gram_offsets = offsets_of(np.bincount(grams))
    cosines = np.empty(len(words), np.float32)
    run_all(
        lambda part: _kernels.agreement(gram_offsets[part.start : part.stop + 1], words, targets, trust, cosines),
        balanced_slices(gram_offsets, _GATES_AT_ONCE),
    )
    kept = np.flatnonzero(cosines > 0)
    kept = kept[np.argsort(words[kept], kind="stable")]
    gates = np.minimum(cosines[kept] / _FULL_AGREEMENT, 1)
    lengths = np.bincount(words[kept], minlength=len(labels))
    return Sparse.stacking([(lengths, grams[kept], gates)], width=len(gram_offsets) - 1)


def _regress(gates: Sparse, targets: Array, trust: Array) -> Array:
    """Overwrite `targets` with what the grams predict of them, and return it.

    That is S G, where (Sᵀ T² S + λ) G = Sᵀ T² targets: S is the gates, T the trust and G a vector for each gram. It is
    solved a panel of dimensions at a time, by conjugate gradients with the diagonal as preconditioner. G is not kept.
    """
    word_count = gates.height
    gram_count = gates.width
    tiles = tiles_of([gates], slice(0, word_count))
    weights = np.square(trust)[:, None]
    lengths, columns, values = gates.whole_piece()
    diagonal = np.bincount(columns, np.repeat(weights[:, 0], lengths) * values**2, gram_count) + _RIDGE
    preconditioner = (1 / diagonal[:, None]).astype(np.float32)

    def solve(panel: slice) -> Array:
        # `by_word` and `by_gram` are working room, and each holds several things in turn.
        by_word = new_panel(word_count, targets[:, panel] * weights)
        residual = new_panel(gram_count)
        _add_transposed_product(tiles, by_word, residual)
        direction = new_panel(gram_count, residual * preconditioner)
        by_gram = new_panel(gram_count)
        predicted = np.zeros_like(by_word)
        error = _column_dots(residual, direction)
        for _ in range(_ITERATIONS):
            # For the direction d, find S d by word, and (Sᵀ T² S + λ) d by gram.
            by_word.fill(0)
            for tile in tiles:
                tile.gather(direction[tile.span], by_word)
            np.multiply(direction, _RIDGE, out=by_gram)
            _add_transposed_product(tiles, by_word * weights, by_gram)

            # Go as far along d as lessens the error.
            step = error / (_column_dots(direction, by_gram) + _TINY)
            by_word *= step
            predicted += by_word
            by_gram *= step
            residual -= by_gram

            # Turn to the next direction.
            np.multiply(residual, preconditioner, out=by_gram)
            last_error = error
            error = _column_dots(residual, by_gram)
            direction *= error / (last_error + _TINY)
            direction += by_gram
        return predicted

    panels = slices(targets.shape[1], PANEL)
    for panel, predicted in zip(panels, spread(solve, panels, memory=_WORK_FOR_A_WORD * word_count), strict=True):
        targets[:, panel] = predicted[:, : panel.stop - panel.start]
    return targets


def _add_transposed_product(tiles: list[Tile], source: Array, target: Array) -> None:
    """Add X.T @ source to `target`, where X is the matrix of these tiles and the other two are panels."""
    for tile in tiles:
        tile.scatter(source, target[tile.span])


def _column_dots(a: Array, b: Array) -> Array:
    dots: Array = np.einsum("ij,ij->j", a, b)
    return dots
