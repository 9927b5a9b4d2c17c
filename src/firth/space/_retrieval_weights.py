"""Weights from document retrieval.

They speak of terms and documents. The terms are the columns, except in a matrix of words by documents.
"""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.space._step import Values
from firth.space._weighting import Formula, Margin, Matrix, WeightedCells, Weighting, ratio, squares

_IDF: dict[str, Callable[[Array, float], Array]] = {
    "t": lambda having, documents: np.log(np.maximum(ratio(documents, having), 1)),
    "p": lambda having, documents: np.log(np.maximum(ratio(documents - having, having), 1)),
    "r": lambda having, documents: ratio(1, having),
}


def _present(cells: WeightedCells) -> Array:
    return np.ones(len(cells.values))


def _documents(matrix: Matrix) -> float:
    return matrix.block.cells.width if matrix.block.terms_are_rows else matrix.height


def _document_frequencies(matrix: Matrix) -> Margin:
    return matrix.sums("documents", _present, of_rows=matrix.block.terms_are_rows)


def _pivoted(matrix: Matrix, sizes: Margin, slope: float) -> Margin:
    pivot = matrix.number("pivot", lambda: ratio(sizes.numbers.sum(), np.count_nonzero(sizes.numbers)))
    return sizes.map(lambda size: (1 - slope) * pivot + slope * size)


def _damped(counts: Array) -> Array:
    """1 + log f. A tapered or subsampled count below 1 is left as it is, where that would turn negative."""
    return np.where(counts < 1, counts, 1 + np.log(np.maximum(counts, 1)))


@dataclass(frozen=True)
class TfIdf(Weighting):
    """Term frequency × inverse document frequency, by a SMART scheme of three letters.

    1. The count f: `n` f, `l` 1 + log f, `b` 1, `a` ½ + ½ f / the document's highest, `L` (1 + log f) /
       (1 + log of the document's mean f).
    2. The term's d documents out of N: `n` 1, `t` log(N / d), `p` max(0, log((N - d) / d)), `r` 1 / d.
    3. What a document is divided by: `n` 1, `c` its length, `u` its number of terms, pivoted with `slope`.
    """

    _spec = "tfidf"
    needs = Values.COUNTS

    scheme: str = "ltc"
    _: KW_ONLY
    slope: float = 0.25

    def __post_init__(self) -> None:
        if not isinstance(self.scheme, str) or not re.fullmatch("[nlbaL][ntpr][ncu]", self.scheme):
            raise InputError(f"A SMART scheme is one letter each of nlbaL, ntpr and ncu, not {self.scheme!r}.")
        self.check_number("slope", 0, 1)

    def formula(self, matrix: Matrix) -> Formula:
        weigh, of_rows = self._unnormalised(matrix), not matrix.block.terms_are_rows
        if self.scheme[2] == "c":
            sizes = matrix.sums("lengths", lambda cells: weigh(cells) ** 2, of_rows=of_rows).map(np.sqrt)
        elif self.scheme[2] == "u":
            sizes = _pivoted(matrix, matrix.sums("terms", _present, of_rows=of_rows), self.slope)
        else:
            return weigh
        return lambda cells: ratio(weigh(cells), sizes(cells))

    def _unnormalised(self, matrix: Matrix) -> Formula:
        local = self._local(matrix)
        if self.scheme[1] == "n":
            return local
        documents = _documents(matrix)
        rarity = _document_frequencies(matrix).map(lambda having: _IDF[self.scheme[1]](having, documents))
        return lambda cells: local(cells) * rarity(cells)

    def _local(self, matrix: Matrix) -> Formula:
        of_rows = not matrix.block.terms_are_rows
        match self.scheme[0]:
            case "l":
                return lambda cells: _damped(cells.values)
            case "b":
                return _present
            case "a":
                highest = matrix.maxima(of_rows=of_rows)
                return lambda cells: 0.5 + 0.5 * ratio(cells.values, highest(cells))
            case "L":
                terms = matrix.sums("terms", _present, of_rows=of_rows).numbers
                counts = matrix.sums("counts", lambda cells: cells.values, of_rows=of_rows)
                usual = counts.map(lambda count: _damped(ratio(count, terms)))
                return lambda cells: ratio(_damped(cells.values), usual(cells))
        return lambda cells: cells.values


@dataclass(frozen=True)
class BM25(Weighting):
    """BM25, as in Lucene.

    log(1 + (N - d + ½) / (d + ½)) × f / (f + `k1` (1 - `b` + `b` × the document's length / the mean length))
    """

    _spec = "bm25"
    needs = Values.COUNTS

    k1: float = 1.2
    b: float = 0.75

    def __post_init__(self) -> None:
        self.check_number("k1", 0, 1e6)
        self.check_number("b", 0, 1)

    def formula(self, matrix: Matrix) -> Formula:
        documents, lengths = _documents(matrix), matrix.totals(of_rows=not matrix.block.terms_are_rows)
        rarity = _document_frequencies(matrix).map(lambda d: np.log1p((documents - d + 0.5) / (d + 0.5)))
        mean = matrix.number("mean", lambda: ratio(lengths.numbers.sum(), documents))
        saturation = matrix.margin(
            "saturation",
            lambda: self.k1 * (1 - self.b + self.b * ratio(lengths.numbers, mean)),
            of_rows=lengths.of_rows,
        )
        return lambda cells: rarity(cells) * cells.values / (cells.values + saturation(cells))


@dataclass(frozen=True)
class LogEntropy(Weighting):
    """LSA's weight, log(1 + f) × (1 - H / log N), where H is the term's entropy over the N documents."""

    _spec = "log-entropy"
    needs = Values.COUNTS

    def formula(self, matrix: Matrix) -> Formula:
        of_rows, most = matrix.block.terms_are_rows, np.log(max(_documents(matrix), 2))
        counts = matrix.sums("counts", lambda cells: cells.values, of_rows=of_rows)

        def surprise(cells: WeightedCells) -> Array:
            shares = cells.values / counts(cells)
            terms: Array = -shares * np.log(shares)
            return terms

        focus = matrix.sums("entropies", surprise, of_rows=of_rows).map(lambda h: (1 - h / most).round(9).clip(0))
        return lambda cells: np.log1p(cells.values) * focus(cells)


@dataclass(frozen=True)
class Normalise(Weighting):
    """Divide each row by its length (`l2`), its sum (`l1`) or its highest value (`max`), within each block."""

    _spec = "normalise"

    norm: Literal["l2", "l1", "max"] = "l2"

    def __post_init__(self) -> None:
        self.check_choice("norm", ("l2", "l1", "max"))

    def formula(self, matrix: Matrix) -> Formula:
        if self.norm == "l2":
            sizes = matrix.sums("lengths", squares, of_rows=True).map(np.sqrt)
        elif self.norm == "l1":
            sizes = matrix.sums("sums", lambda cells: np.abs(cells.values), of_rows=True)
        else:
            sizes = matrix.maxima(of_rows=True)
        return lambda cells: ratio(cells.values, sizes(cells))


@dataclass(frozen=True)
class Pivoted(Weighting):
    """Pivoted length normalisation: divide each row by `slope` × its length + (1 - `slope`) × the mean length."""

    _spec = "pivoted"

    slope: float = 0.75

    def __post_init__(self) -> None:
        self.check_number("slope", 0, 1)

    def formula(self, matrix: Matrix) -> Formula:
        sizes = _pivoted(matrix, matrix.sums("lengths", squares, of_rows=True).map(np.sqrt), self.slope)
        return lambda cells: ratio(cells.values, sizes(cells))
