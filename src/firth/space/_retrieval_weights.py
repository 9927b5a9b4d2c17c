"""Weights from document retrieval.

They speak of terms and documents. The terms are the columns, except in a matrix of words by documents, whose block
says `terms_are_rows`.
"""

import re
from collections.abc import Callable
from dataclasses import KW_ONLY, dataclass
from typing import Literal

import numpy as np

from firth._base._arrays import Array, ratio
from firth._base._errors import InputError
from firth.space._step import Values
from firth.space._weighting import BlockStatistics, CellRun, Formula, Margin, Weighting, squares

# By SMART's second letter: the weight of a term that is in d documents out of n.
_IDF: dict[str, Callable[[Array, float], Array]] = {
    "t": lambda d, n: np.log(np.maximum(ratio(n, d), 1)),
    "p": lambda d, n: np.log(np.maximum(ratio(n - d, d), 1)),
    "r": lambda d, n: ratio(1, d),
}


def _ones(cells: CellRun) -> Array:
    return np.ones(len(cells.values))


def _values(cells: CellRun) -> Array:
    return cells.values


def _document_count(statistics: BlockStatistics) -> float:
    return statistics.block.cells.width if statistics.block.terms_are_rows else statistics.height


def _sums_by_term(statistics: BlockStatistics, name: str, formula: Formula) -> Margin:
    return statistics.sums(name, formula, of_rows=statistics.block.terms_are_rows)


def _sums_by_document(statistics: BlockStatistics, name: str, formula: Formula) -> Margin:
    return statistics.sums(name, formula, of_rows=not statistics.block.terms_are_rows)


def _document_frequencies(statistics: BlockStatistics) -> Margin:
    """Return how many documents have each term."""
    return _sums_by_term(statistics, "documents", _ones)


def _row_lengths(statistics: BlockStatistics) -> Margin:
    """Return each row's Euclidean length."""
    return statistics.sums("lengths", squares, of_rows=True).map(np.sqrt)


def _pivoted(statistics: BlockStatistics, sizes: Margin, slope: float) -> Margin:
    """Return (1 - slope) × pivot + slope × size, where the pivot is the mean of the sizes that are not zero."""
    pivot = statistics.number("pivot", lambda: ratio(sizes.numbers.sum(), np.count_nonzero(sizes.numbers)))
    return sizes.map(lambda size: (1 - slope) * pivot + slope * size)


def _damped(counts: Array) -> Array:
    """Return 1 + log f. A tapered or subsampled count below 1 is left as it is, where that would turn negative."""
    return np.where(counts < 1, counts, 1 + np.log(np.maximum(counts, 1)))


@dataclass(frozen=True)
class TfIdf(Weighting):
    """Term frequency × inverse document frequency, by a SMART scheme of three letters.

    The letters of `scheme` choose:

    1. The count f: `n` f, `l` 1 + log f, `b` 1, `a` ½ + ½ f / the document's highest, `L` (1 + log f) /
       (1 + log of the document's mean f).
    2. The term's d documents out of N: `n` 1, `t` log(N / d), `p` max(0, log((N - d) / d)), `r` 1 / d.
    3. What a document is divided by: `n` 1, `c` its length, `u` its number of terms, pivoted with `slope`:
       `slope` × that number + (1 - `slope`) × its mean.

    Here the first term is in both documents, so it has no weight. The second has 2 × log(2 / 1):

    >>> import firth, numpy
    >>> space = firth.read_counts(numpy.array([[5, 2], [4, 0]])).fit(firth.weight.TfIdf("ntn"))
    >>> space.vector("1").astype(float).round(3).tolist()
    [0.0, 1.386]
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

    def formula(self, statistics: BlockStatistics) -> Formula:
        weigh = self._unnormalised(statistics)
        match self.scheme[2]:
            case "c":
                sizes = _sums_by_document(statistics, "lengths", lambda cells: weigh(cells) ** 2).map(np.sqrt)
            case "u":
                sizes = _pivoted(statistics, _sums_by_document(statistics, "terms", _ones), self.slope)
            case _:
                return weigh
        return lambda cells: ratio(weigh(cells), sizes(cells))

    def _unnormalised(self, statistics: BlockStatistics) -> Formula:
        """Return the formula of the scheme's first two letters."""
        term_frequency = self._term_frequency(statistics)
        if self.scheme[1] == "n":
            return term_frequency
        document_count = _document_count(statistics)
        idf = _document_frequencies(statistics).map(lambda d: _IDF[self.scheme[1]](d, document_count))
        return lambda cells: term_frequency(cells) * idf(cells)

    def _term_frequency(self, statistics: BlockStatistics) -> Formula:
        """Return the formula of the scheme's first letter."""
        match self.scheme[0]:
            case "l":
                return lambda cells: _damped(cells.values)
            case "b":
                return _ones
            case "a":
                highest = statistics.maxima(of_rows=not statistics.block.terms_are_rows)
                return lambda cells: 0.5 + 0.5 * ratio(cells.values, highest(cells))
            case "L":
                term_counts = _sums_by_document(statistics, "terms", _ones).numbers
                token_counts = _sums_by_document(statistics, "counts", _values)
                damped_means = token_counts.map(lambda tokens: _damped(ratio(tokens, term_counts)))
                return lambda cells: ratio(_damped(cells.values), damped_means(cells))
        return _values


@dataclass(frozen=True)
class BM25(Weighting):
    """BM25, as in Lucene.

    log(1 + (N - d + ½) / (d + ½)) × f / (f + `k1` (1 - `b` + `b` × the document's length / the mean length)),
    where f is the count, and the term is in d documents out of N.

    - `k1`: the higher, the more a term gains by being repeated. At 0 only its presence counts.
    - `b`: how far a long document is marked down, from 0 to 1.

    >>> import firth, numpy
    >>> space = firth.read_counts(numpy.array([[2, 2], [4, 0]])).fit(firth.weight.BM25())
    >>> space.vector("1").astype(float).round(3).tolist()
    [0.114, 0.433]
    """

    _spec = "bm25"
    needs = Values.COUNTS

    k1: float = 1.2
    b: float = 0.75

    def __post_init__(self) -> None:
        self.check_number("k1", 0, 1e6)
        self.check_number("b", 0, 1)

    def formula(self, statistics: BlockStatistics) -> Formula:
        document_count = _document_count(statistics)
        lengths = statistics.totals(of_rows=not statistics.block.terms_are_rows)
        idf = _document_frequencies(statistics).map(lambda d: np.log1p((document_count - d + 0.5) / (d + 0.5)))
        mean_length = statistics.number("mean", lambda: ratio(lengths.numbers.sum(), document_count))
        saturation = statistics.margin(
            "saturation",
            lambda: self.k1 * (1 - self.b + self.b * ratio(lengths.numbers, mean_length)),
            of_rows=lengths.of_rows,
        )
        return lambda cells: idf(cells) * cells.values / (cells.values + saturation(cells))


@dataclass(frozen=True)
class LogEntropy(Weighting):
    """LSA's weight, log(1 + f) × (1 - H / log N), where H is the term's entropy over the N documents.

    f is the count. A term that is spread evenly over all the documents has no weight.
    """

    _spec = "log-entropy"
    needs = Values.COUNTS

    def formula(self, statistics: BlockStatistics) -> Formula:
        greatest_entropy = np.log(max(_document_count(statistics), 2))
        term_totals = _sums_by_term(statistics, "counts", _values)

        def entropy_terms(cells: CellRun) -> Array:
            shares = cells.values / term_totals(cells)
            terms: Array = -shares * np.log(shares)
            return terms

        entropies = _sums_by_term(statistics, "entropies", entropy_terms)
        # Rounded, so that an even spread comes to exactly zero.
        term_weights = entropies.map(lambda entropy: (1 - entropy / greatest_entropy).round(9).clip(0))
        return lambda cells: np.log1p(cells.values) * term_weights(cells)


@dataclass(frozen=True)
class Normalise(Weighting):
    """Divide each row by its length (`l2`), its sum (`l1`) or its highest value (`max`), for each kind of context.

    `norm` says which. The sum and the highest value ignore signs.
    """

    _spec = "normalise"

    norm: Literal["l2", "l1", "max"] = "l2"

    def __post_init__(self) -> None:
        self.check_choice("norm", ("l2", "l1", "max"))

    def formula(self, statistics: BlockStatistics) -> Formula:
        if self.norm == "l2":
            sizes = _row_lengths(statistics)
        elif self.norm == "l1":
            sizes = statistics.sums("sums", lambda cells: np.abs(cells.values), of_rows=True)
        else:
            sizes = statistics.maxima(of_rows=True)
        return lambda cells: ratio(cells.values, sizes(cells))


@dataclass(frozen=True)
class Pivoted(Weighting):
    """Pivoted length normalisation: divide each row by `slope` × its length + (1 - `slope`) × the mean length.

    At a `slope` of 1 it is `Normalise`. Lower values let long rows stay longer than short ones.
    """

    _spec = "pivoted"

    slope: float = 0.75

    def __post_init__(self) -> None:
        self.check_number("slope", 0, 1)

    def formula(self, statistics: BlockStatistics) -> Formula:
        sizes = _pivoted(statistics, _row_lengths(statistics), self.slope)
        return lambda cells: ratio(cells.values, sizes(cells))
