"""Telling change from chance, by shuffling a word's documents between the periods.

A word has a vector for each of its documents, in order of period. A cut is a number of them: those before a break.
"""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from firth._base._arrays import Array

_SHUFFLES = 199
# Standard scores this near are a tie, which counts in favour of chance.
_TIE = 1e-3
# The documents that a word needs on each side of a cut.
FEWEST_DOCUMENTS = 5


@lru_cache(1024)
def _orders(count: int) -> Array:
    """Return orders × documents: each document's place in the true order, and then in each shuffle."""
    orders = np.tile(np.arange(count, dtype=np.int16), (_SHUFFLES + 1, 1))
    orders[1:] = np.random.default_rng(count).permuted(orders[1:], axis=1)
    return orders


def distances(vectors: Array, cuts: Array) -> Array:
    """Return half the squared distance between the mean vectors before and after each cut, as orders × cuts.

    The first row is for the true order, and the others for the shuffles.
    """
    count = len(vectors)
    is_before = _orders(count)[:, None, :] < cuts.astype(np.int16)[:, None]
    # Once the vectors are centred, those after a cut sum to minus those before. So the means differ by
    # sum / cut + sum / (count − cut).
    sums = is_before.reshape(-1, count).astype(np.float32) @ (vectors - vectors.mean(axis=0))
    squared_sums = np.einsum("ij,ij->i", sums, sums).reshape(_SHUFFLES + 1, -1)
    halved: Array = squared_sums * (count / cuts / (count - cuts)) ** 2 / 2
    return halved


@dataclass(frozen=True)
class Verdict:
    """How far a word's use differs across the clearest of some cuts, beside what chance would give.

    - `cut`: that cut's place among those that were tried.
    - `change`, `noise`: the true distance there, and that which one shuffle in twenty reaches. Each is less the mean
      over the shuffles.
    - `scores`: the true order's best standard score over the cuts, and then each shuffle's.
    """

    cut: int
    change: float
    noise: float
    scores: Array

    @classmethod
    def of(cls, vectors: Array, cuts: Array) -> "Verdict":
        """Shuffle the vectors, which are documents × dimensions, and return the verdict on these cuts."""
        by_order = distances(vectors, cuts)
        excess = by_order - by_order[1:].mean(axis=0)
        scores = _standard_scores(by_order)
        cut = int(scores[0].argmax())
        noise = np.sort(excess[1:, cut])[int(0.95 * _SHUFFLES)]
        return cls(cut, change=float(excess[0, cut]), noise=float(noise), scores=scores.max(axis=1))

    @property
    def p(self) -> float:
        """The share of the orders, with the true one, that score as well as the truth."""
        return float((self.scores >= self.scores[0] - _TIE).mean())


def _standard_scores(by_order: Array) -> Array:
    """Return how far each distance is above its column's mean, in standard deviations of the column's other rows."""
    gaps = by_order - by_order.mean(axis=0)
    variances = ((gaps**2).sum(axis=0) - gaps**2 * (1 + 1 / _SHUFFLES)) / _SHUFFLES
    scores: Array = (gaps / np.sqrt(np.maximum(variances, 1e-12))).astype(np.float32)
    return scores


def false_discovery_rates(scores: Array) -> Array:
    """Return, for each word, the share of those that score at least as high that chance would give (Storey's q).

    A row has a word's true score and then its shuffles'. All words' shuffles are pooled, as in Tusher et al.
    """
    order = np.argsort(scores[:, 0], kind="stable")
    true = scores[order, 0]
    chance = np.sort(scores[:, 1:], axis=None)
    # How many words are expected to reach each true score by chance, and how many do reach it.
    expected = (1 + len(chance) - chance.searchsorted(true - _TIE)) / scores.shape[1]
    observed = len(true) - true.searchsorted(true)
    rates = np.empty(len(true))
    rates[order] = np.minimum.accumulate(expected / observed)
    return np.minimum(rates, 1)
