"""Ways to compare two rows: x, the item asked about, and y. Higher is always closer.

Each has the form f0(Σ f1(xᵢ, yᵢ), f2(x), f3(y)), where only the contexts that both rows have add to the sum.
That is what lets one sparse search serve them all. p and q are x and y scaled to sum to 1. Logarithms are natural.

To add a measure, derive it from `Measure` here, give it a `_spec`, and override the hooks in which it differs from the
dot product. The first line of its docstring is shown by `--help`. Its formula goes in `tests/space/test_measures.py`.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._settings import Settings
from firth._base._specs import parse_spec
from firth.space._cells import RowValues, Side
from firth.space._step import Values
from firth.space._terms import COMMON, MIXTURE, PRODUCT, SKEW

# Turns 0 / 0 into 0, in single precision too.
_TINY = 1e-30


@dataclass(frozen=True)
class Measure(Settings):
    """A way to compare rows. f1 is `term_kind`, f2 and f3 come from `side`, and f0 is `finish(key(...))`.

    - `needs`: what must be known of the values.
    - `term_kind`: what a shared context adds to a sum, as one of the kinds in `_terms`.
    - `is_symmetric`: whether x is always as close to y as y is to x.
    - `is_distance`: whether it is a negated distance, which cannot be split into shares of contexts.
    - `bound`: whether some of x's cells can add to the key at most their `length`, or twice their share of x's `mass`.
      A search for all pairs may then skip cells.
    """

    needs: ClassVar[Values] = Values.NON_NEGATIVE
    term_kind: ClassVar[int] = PRODUCT
    is_symmetric: ClassVar[bool] = True
    is_distance: ClassVar[bool] = False
    bound: ClassVar[Literal["length", "mass"] | None] = None

    def side(self, cells: RowValues, is_query: bool) -> Side:
        """Return what these rows bring to each sum, and their sizes: as x if `is_query`, or else as y."""
        return Side([cells.values])

    def key(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        """Return a number that ranks rows as the measure does, but is cheap and does not magnify rounding errors.

        There is a sum for each array of values in a `Side`. The sums and the sizes are arrays that broadcast together.
        """
        return sums[0]

    def finish(self, key: Any) -> Any:
        """Return the similarity that has this key."""
        return key

    def key_at(self, similarity: float) -> float:
        """Return the key that has this similarity: the inverse of `finish`."""
        return similarity

    def share_scale(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        """Return what a context's terms are multiplied by to give its share of the similarity, in an explanation.

        The arguments are those of `key`. A distance has no shares, so it needs no scale.
        """
        return 1


class Cosine(Measure):
    """The cosine of the angle between the vectors.

    x·y / (|x| |y|)
    """

    _spec = "cosine"
    needs = Values.ANY
    bound = "length"

    def side(self, cells: RowValues, is_query: bool) -> Side:
        lengths = np.sqrt(cells.total(cells.values**2))
        return Side([cells.divided(lengths)])

    def finish(self, key: Any) -> Any:
        return np.clip(key, -1, 1)


class Dot(Measure):
    """The dot product, which favours long vectors.

    x·y
    """

    _spec = "dot"
    needs = Values.ANY


class Euclidean(Measure):
    """The straight-line distance, negated.

    -√Σ(xᵢ - yᵢ)²
    """

    _spec = "euclidean"
    needs = Values.ANY
    is_distance = True

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.values], cells.total(cells.values**2) / 2)

    def key(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        # x·y - (|x|² + |y|²) / 2 is minus half the squared distance.
        return sums[0] - (x_size + y_size)

    def finish(self, key: Any) -> Any:
        return -np.sqrt(np.maximum(-2 * key, 0))

    def key_at(self, similarity: float) -> float:
        return similarity * abs(similarity) / 2


class Manhattan(Measure):
    """The city-block (L1) distance, negated.

    -Σ|xᵢ - yᵢ|
    """

    _spec = "manhattan"
    needs = Values.ANY
    term_kind = COMMON
    is_distance = True

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.values], cells.total(np.abs(cells.values)))

    def key(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        # |a - b| is |a| + |b|, less twice what they have in common.
        return 2 * sums[0] - (x_size + y_size)


class Bhattacharyya(Measure):
    """The Bhattacharyya coefficient of the rows as distributions.

    Σ√(pᵢ qᵢ). The distance of that name is minus its logarithm, which ranks alike but can be infinite.
    """

    _spec = "bhattacharyya"
    bound = "length"

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([np.sqrt(cells.proportions())])


class Hellinger(Bhattacharyya):
    """The Hellinger distance of the rows as distributions, negated.

    -√(1 - Σ√(pᵢ qᵢ))
    """

    _spec = "hellinger"
    is_distance = True

    def finish(self, key: Any) -> Any:
        # The root would magnify the rounding error between equal rows.
        return -np.sqrt(np.where(key < 1 - 1e-12, 1 - key, 0))

    def key_at(self, similarity: float) -> float:
        return 1 + similarity * abs(similarity)


@dataclass(frozen=True)
class KullbackLeibler(Measure):
    """The Kullback–Leibler divergence, negated; smoothing (0.01) keeps it finite.

    -Σ pᵢ log(pᵢ / qᵢ), after a share `smoothing` of each distribution is spread evenly over all the contexts.
    """

    _spec = "kullback-leibler"
    is_symmetric = False
    is_distance = True
    smoothing: float = 0.01

    def __post_init__(self) -> None:
        self.check_number("smoothing", 1e-9, 0.99)

    def side(self, cells: RowValues, is_query: bool) -> Side:
        # A smoothed probability is floor + kept. Its logarithm is taken relative to the floor, so as to be 0 in an
        # empty cell, and what the empty cells add goes into the sizes.
        floor = self.smoothing / cells.width
        kept = (1 - self.smoothing) * cells.proportions()
        logs = np.log1p(kept / floor)
        if is_query:
            return Side([kept], cells.total((kept + floor) * logs))
        return Side([logs], floor * cells.total(logs))

    def key(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        return sums[0] + (y_size - x_size)


class JensenShannon(Measure):
    """The Jensen–Shannon divergence, negated.

    -(KL(p ‖ m) + KL(q ‖ m)) / 2, where m = (p + q) / 2.
    """

    _spec = "jensen-shannon"
    term_kind = MIXTURE
    is_distance = True

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.proportions()])

    def finish(self, key: Any) -> Any:
        return key - math.log(2)

    def key_at(self, similarity: float) -> float:
        return similarity + math.log(2)


@dataclass(frozen=True)
class SkewDivergence(Measure):
    """Lee's α-skew divergence, negated; alpha is 0.99 unless given.

    -KL(p ‖ α q + (1 - α) p)
    """

    _spec = "skew"
    term_kind = SKEW
    is_symmetric = False
    is_distance = True
    alpha: float = 0.99

    def __post_init__(self) -> None:
        self.check_number("alpha", 0.001, 0.999999)

    def side(self, cells: RowValues, is_query: bool) -> Side:
        scale = 1 if is_query else self.alpha / (1 - self.alpha)
        return Side([cells.proportions() * scale])

    def finish(self, key: Any) -> Any:
        return key + math.log1p(-self.alpha)

    def key_at(self, similarity: float) -> float:
        return similarity - math.log1p(-self.alpha)


@dataclass(frozen=True)
class _Intersection(Measure):
    """A measure of Σ min(xᵢ, yᵢ). With `binary`, each positive value counts as 1, so rows are sets of contexts."""

    term_kind = COMMON

    binary: bool = False

    def __post_init__(self) -> None:
        self.check_flags("binary")

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return _with_mass(cells, _present(cells) if self.binary else cells.values)


class OverlapCoefficient(_Intersection):
    """What the rows have in common, over the smaller row.

    Σ min(xᵢ, yᵢ) / min(Σx, Σy)
    """

    _spec = "overlap"

    def key(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        return sums[0] / np.minimum(x_size, y_size)

    def share_scale(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        return 1 / np.minimum(x_size, y_size)


class _DiceKey(Measure):
    """A measure that ranks rows as Dice's coefficient does."""

    term_kind = COMMON
    bound = "mass"

    def key(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        return sums[0] / (x_size / 2 + y_size / 2)

    def share_scale(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        return 2 / (x_size + y_size)


class _JaccardKey(_DiceKey):
    """Jaccard's coefficient is D / (2 - D), where D is Dice's."""

    def finish(self, key: Any) -> Any:
        return key / (2 - key)

    def key_at(self, similarity: float) -> float:
        return 2 * similarity / (1 + abs(similarity))

    def share_scale(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        # Σ max(xᵢ, yᵢ) is Σx + Σy - Σ min(xᵢ, yᵢ).
        return 1 / (x_size + y_size - sums[0])


class DiceCoefficient(_Intersection, _DiceKey):
    """What the rows have in common, over their mean.

    2 Σ min(xᵢ, yᵢ) / (Σx + Σy)
    """

    _spec = "dice"


class Jaccard(_Intersection, _JaccardKey):
    """What the rows have in common, over what either has.

    Σ min(xᵢ, yᵢ) / Σ max(xᵢ, yᵢ)
    """

    _spec = "jaccard"


class JaccardMI(_JaccardKey):
    """Jaccard of the sets of contexts with a positive weight, such as PMI.

    |X ∩ Y| / |X ∪ Y|, where X is the contexts with xᵢ > 0.
    """

    _spec = "jaccard-mi"
    needs = Values.ANY

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return _with_mass(cells, _present(cells))


class LinMeasure(Measure):
    """Lin's measure: the share of both rows' weight that is in shared contexts.

    Σ(xᵢ + yᵢ) over the shared contexts / (Σx + Σy)
    """

    _spec = "lin"

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return Side(_for_shared_sums(cells, cells.values, is_query), cells.total(cells.values) + _TINY)

    def key(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        return (sums[0] + sums[1]) / (x_size + y_size)

    def share_scale(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        return 1 / (x_size + y_size)


class WeedsPrecision(Measure):
    """Weeds' precision: the share of the neighbour's weight in shared contexts.

    Σqᵢ over the shared contexts. It favours rare neighbours.
    """

    _spec = "precision"
    is_symmetric = False

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([_present(cells) if is_query else cells.proportions()])


class WeedsRecall(Measure):
    """Weeds' recall: the share of the item's own weight in shared contexts.

    Σpᵢ over the shared contexts. It favours frequent neighbours.
    """

    _spec = "recall"
    is_symmetric = False

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.proportions() if is_query else _present(cells)])


class WeedsHarmonicMean(Measure):
    """The harmonic mean of Weeds' precision and recall.

    2 P R / (P + R)
    """

    _spec = "harmonic-mean"

    def side(self, cells: RowValues, is_query: bool) -> Side:
        return Side(_for_shared_sums(cells, cells.proportions(), is_query))

    def key(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        recall, precision = sums
        return 2 * recall * precision / (recall + precision + _TINY)

    def share_scale(self, sums: list[Any], x_size: Any, y_size: Any) -> Any:
        # The terms sum to P + R, and the mean is shared in proportion to them.
        recall, precision = sums
        return 2 * recall * precision / (recall + precision + _TINY) ** 2


def _present(cells: RowValues) -> Array:
    """Return 1 for each positive value, and 0 for the rest."""
    return (cells.values > 0).astype(np.float64)


def _for_shared_sums(cells: RowValues, values: Array, is_query: bool) -> list[Array]:
    """Return what a row brings to two sums over the shared contexts: first of x's `values`, and then of y's."""
    return [values, _present(cells)] if is_query else [_present(cells), values]


def _with_mass(cells: RowValues, values: Array) -> Side:
    """Return a side of these values, in which a row's size is their sum."""
    return Side([values], cells.total(values) + _TINY)


def measure_of(spec: str, values: Values) -> Measure:
    """Return the measure that a spec names. Refuse one that does not suit such values."""
    measure = parse_spec(spec, Measure.kinds(), "measure")
    values.require(measure.needs, f"The measure {measure.spec_name()}")
    if isinstance(measure, JaccardMI) and values == Values.COUNTS:
        raise InputError("The measure jaccard-mi needs a weighting such as PPMI. For counts, use jaccard:binary.")
    return measure
