"""Telling change from chance, by shuffling a word's documents between the periods."""

from dataclasses import dataclass
from functools import lru_cache

import numpy as np

from firth._base._arrays import Array

SHUFFLES = 199
FEWEST_DOCUMENTS = 5


@lru_cache(1024)
def _orders(count: int) -> Array:
    """The first row is the true order."""
    orders = np.tile(np.arange(count, dtype=np.int16), (SHUFFLES + 1, 1))
    orders[1:] = np.random.default_rng(count).permuted(orders[1:], axis=1)
    return orders


def distances(vectors: Array, cuts: Array) -> Array:
    """Half the squared distance between the means before and after each cut, in the true order and each shuffle."""
    count, is_before = len(vectors), _orders(len(vectors))[:, None, :] < cuts.astype(np.int16)[:, None]
    sums = is_before.reshape(-1, count).astype(np.float32) @ (vectors - vectors.mean(axis=0))
    found: Array = (
        np.einsum("ij,ij->i", sums, sums).reshape(SHUFFLES + 1, -1) * (count / cuts / (count - cuts)) ** 2 / 2
    )
    return found


@dataclass(frozen=True)
class Verdict:
    """At the clearest of the cuts. `change` and `noise` are distances less their mean over the shuffles.

    `scores` has the true order's best standard score over the cuts, and then each shuffle's.
    """

    cut: int
    change: float
    noise: float
    scores: Array

    @classmethod
    def of(cls, vectors: Array, cuts: Array) -> "Verdict":
        found = distances(vectors, cuts)
        excess = found - found[1:].mean(axis=0)
        standard = _standard(found)
        cut = int(standard[0].argmax())
        noise = np.sort(excess[1:, cut])[int(0.95 * SHUFFLES)]
        return cls(cut, float(excess[0, cut]), float(noise), standard.max(axis=1))

    @property
    def p(self) -> float:
        return float((self.scores >= self.scores[0] - 1e-3).mean())


def _standard(found: Array) -> Array:
    """Each row against the others."""
    gaps = found - found.mean(axis=0)
    others = ((gaps**2).sum(axis=0) - gaps**2 * (1 + 1 / SHUFFLES)) / SHUFFLES
    standard: Array = (gaps / np.sqrt(np.maximum(others, 1e-12))).astype(np.float32)
    return standard


def false_discovery_rates(scores: Array) -> Array:
    """For each word, the share of those that score at least as high that chance would give (Storey's q).

    A row has a word's true score and then its shuffles'. All words' shuffles are pooled, as in Tusher et al.
    """
    true, chance = scores[:, 0], np.sort(scores[:, 1:], axis=None)
    order = np.argsort(true, kind="stable")
    expected = (1 + len(chance) - chance.searchsorted(true[order] - 1e-3)) / scores.shape[1]
    rates = np.empty(len(true))
    rates[order] = np.minimum.accumulate(expected / (len(true) - true[order].searchsorted(true[order])))
    return np.minimum(rates, 1)
