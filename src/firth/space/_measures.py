"""Ways to compare two rows: x, the item asked about, and y. Higher is always closer.

Each has the form f0(Σ f1(xᵢ, yᵢ), f2(x), f3(y)), where only the contexts that both rows have add to the sum.
p and q are x and y scaled to sum to 1. Logarithms are natural.
"""

import math
from dataclasses import dataclass
from typing import Any, ClassVar, Literal

import numpy as np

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
    """f1 is `_term`, f2 and f3 come from `_side`, and f0 is `_finish(_key(...))`.

    The key ranks rows as the measure does, but is cheap and does not magnify rounding errors.
    """

    needs: ClassVar[Values] = Values.NON_NEGATIVE
    _term: ClassVar[int] = PRODUCT
    _symmetric: ClassVar[bool] = True
    _is_distance: ClassVar[bool] = False
    # Some of x's cells add to the key at most their length, or twice their share of x's mass.
    _bound: ClassVar[Literal["length", "mass"] | None] = None

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.values])

    def _key(self, sums: list[Any], x: Any, y: Any) -> Any:
        return sums[0]

    def _finish(self, key: Any) -> Any:
        return key

    def _key_at(self, similarity: float) -> float:
        """The inverse of `_finish`."""
        return similarity


class Cosine(Measure):
    """The cosine of the angle between the vectors.

    x·y / (|x| |y|)
    """

    _spec, needs, _bound = "cosine", Values.ANY, "length"

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.divided(np.sqrt(cells.total(cells.values**2)))])

    def _finish(self, key: Any) -> Any:
        return np.clip(key, -1, 1)


class Dot(Measure):
    """The dot product, which favours long vectors.

    x·y
    """

    _spec, needs = "dot", Values.ANY


class Euclidean(Measure):
    """The straight-line distance, negated.

    -√Σ(xᵢ - yᵢ)²
    """

    _spec, needs, _is_distance = "euclidean", Values.ANY, True

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.values], cells.total(cells.values**2) / 2)

    def _key(self, sums: list[Any], x: Any, y: Any) -> Any:
        return sums[0] - (x + y)

    def _finish(self, key: Any) -> Any:
        return -np.sqrt(np.maximum(-2 * key, 0))

    def _key_at(self, similarity: float) -> float:
        return similarity * abs(similarity) / 2


class Manhattan(Measure):
    """The city-block (L1) distance, negated.

    -Σ|xᵢ - yᵢ|
    """

    _spec, needs, _term, _is_distance = "manhattan", Values.ANY, COMMON, True

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.values], cells.total(np.abs(cells.values)))

    def _key(self, sums: list[Any], x: Any, y: Any) -> Any:
        return 2 * sums[0] - (x + y)


class Bhattacharyya(Measure):
    """The Bhattacharyya coefficient of the rows as distributions.

    Σ√(pᵢ qᵢ). The distance of that name is minus its logarithm, which ranks alike but can be infinite.
    """

    _spec, _bound = "bhattacharyya", "length"

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([np.sqrt(cells.proportions())])


class Hellinger(Bhattacharyya):
    """The Hellinger distance of the rows as distributions, negated.

    -√(1 - Σ√(pᵢ qᵢ))
    """

    _spec, _is_distance = "hellinger", True

    def _finish(self, key: Any) -> Any:
        # The root would magnify the rounding error between equal rows.
        return -np.sqrt(np.where(key < 1 - 1e-12, 1 - key, 0))

    def _key_at(self, similarity: float) -> float:
        return 1 + similarity * abs(similarity)


@dataclass(frozen=True)
class KullbackLeibler(Measure):
    """The Kullback–Leibler divergence, negated; smoothing (0.01) keeps it finite.

    -Σ pᵢ log(pᵢ / qᵢ), after a share `smoothing` of each distribution is spread evenly over all the contexts.
    """

    _spec, _symmetric, _is_distance = "kullback-leibler", False, True
    smoothing: float = 0.01

    def __post_init__(self) -> None:
        self.check_number("smoothing", 1e-9, 0.99)

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        floor, kept = self.smoothing / cells.width, (1 - self.smoothing) * cells.proportions()
        logs = np.log1p(kept / floor)
        if is_query:
            return Side([kept], cells.total((kept + floor) * logs))
        return Side([logs], floor * cells.total(logs))

    def _key(self, sums: list[Any], x: Any, y: Any) -> Any:
        return sums[0] + (y - x)


class JensenShannon(Measure):
    """The Jensen–Shannon divergence, negated.

    -(KL(p ‖ m) + KL(q ‖ m)) / 2, where m = (p + q) / 2.
    """

    _spec, _term, _is_distance = "jensen-shannon", MIXTURE, True

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.proportions()])

    def _finish(self, key: Any) -> Any:
        return key - math.log(2)

    def _key_at(self, similarity: float) -> float:
        return similarity + math.log(2)


@dataclass(frozen=True)
class SkewDivergence(Measure):
    """Lee's α-skew divergence, negated; alpha is 0.99 unless given.

    -KL(p ‖ α q + (1 - α) p)
    """

    _spec, _term, _symmetric, _is_distance = "skew", SKEW, False, True
    alpha: float = 0.99

    def __post_init__(self) -> None:
        self.check_number("alpha", 0.001, 0.999999)

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.proportions() * (1 if is_query else self.alpha / (1 - self.alpha))])

    def _finish(self, key: Any) -> Any:
        return key + math.log1p(-self.alpha)

    def _key_at(self, similarity: float) -> float:
        return similarity - math.log1p(-self.alpha)


@dataclass(frozen=True)
class _Intersection(Measure):
    """With `binary`, each positive value counts as 1, so rows are sets of contexts."""

    binary: bool = False

    def __post_init__(self) -> None:
        self.check_flags("binary")

    _term = COMMON

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return _with_mass(cells, _present(cells) if self.binary else cells.values)


class OverlapCoefficient(_Intersection):
    """What the rows have in common, over the smaller row.

    Σ min(xᵢ, yᵢ) / min(Σx, Σy)
    """

    _spec = "overlap"

    def _key(self, sums: list[Any], x: Any, y: Any) -> Any:
        return sums[0] / np.minimum(x, y)


class _DiceKey(Measure):
    _term, _bound = COMMON, "mass"

    def _key(self, sums: list[Any], x: Any, y: Any) -> Any:
        return sums[0] / (x / 2 + y / 2)


class _JaccardKey(_DiceKey):
    def _finish(self, key: Any) -> Any:
        return key / (2 - key)

    def _key_at(self, similarity: float) -> float:
        return 2 * similarity / (1 + abs(similarity))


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

    _spec, needs = "jaccard-mi", Values.ANY

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return _with_mass(cells, _present(cells))


class LinMeasure(Measure):
    """Lin's measure: the share of both rows' weight that is in shared contexts.

    Σ(xᵢ + yᵢ) over the shared contexts / (Σx + Σy)
    """

    _spec = "lin"

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        both = [cells.values, _present(cells)]
        return Side(both if is_query else both[::-1], cells.total(cells.values) + _TINY)

    def _key(self, sums: list[Any], x: Any, y: Any) -> Any:
        return (sums[0] + sums[1]) / (x + y)


class WeedsPrecision(Measure):
    """Weeds' precision: the share of the neighbour's weight in shared contexts.

    Σqᵢ over the shared contexts. It favours rare neighbours.
    """

    _spec, _symmetric = "precision", False

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([_present(cells) if is_query else cells.proportions()])


class WeedsRecall(Measure):
    """Weeds' recall: the share of the item's own weight in shared contexts.

    Σpᵢ over the shared contexts. It favours frequent neighbours.
    """

    _spec, _symmetric = "recall", False

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        return Side([cells.proportions() if is_query else _present(cells)])


class WeedsHarmonicMean(Measure):
    """The harmonic mean of Weeds' precision and recall.

    2 P R / (P + R)
    """

    _spec = "harmonic-mean"

    def _side(self, cells: RowValues, is_query: bool) -> Side:
        both = [cells.proportions(), _present(cells)]
        return Side(both if is_query else both[::-1])

    def _key(self, sums: list[Any], x: Any, y: Any) -> Any:
        return 2 * sums[0] * sums[1] / (sums[0] + sums[1] + _TINY)


def _present(cells: RowValues) -> Any:
    return (cells.values > 0).astype(np.float64)


def _with_mass(cells: RowValues, values: Any) -> Side:
    return Side([values], cells.total(values) + _TINY)


def measure_of(spec: str, values: Values) -> Measure:
    """The measure that a spec names, if it suits such values."""
    measure = parse_spec(spec, Measure.kinds(), "measure")
    values.require(measure.needs, f"The measure {measure.spec_name()}")
    if isinstance(measure, JaccardMI) and values == Values.COUNTS:
        raise InputError("The measure jaccard-mi needs a weighting such as PPMI. For counts, use jaccard:binary.")
    return measure
