"""Metrics, with 95% bootstrap intervals."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from firth._arrays import Array

RESAMPLES = 1000


@dataclass(frozen=True)
class Estimate:
    """All None where the items are too few or too alike to give a value."""

    score: float | None = None
    low: float | None = None
    high: float | None = None


def bootstrap(statistic: Callable[[Array], float], count: int) -> Estimate:
    """`statistic` takes how many times each of `count` items was drawn."""
    if not count or np.isnan(score := statistic(np.ones(count, np.int64))):
        return Estimate()
    random = np.random.default_rng(0)
    draws = (np.bincount(random.integers(count, size=count), minlength=count) for _ in range(RESAMPLES))
    low, high = np.nanpercentile([statistic(times) for times in draws], [2.5, 97.5]).tolist()
    return Estimate(score, low, high)


def mean(values: Array) -> Estimate:
    return bootstrap(lambda times: float(np.average(values, weights=times)), len(values))


def spearman(x: Array, y: Array) -> Estimate:
    """Ties take their mean rank. Ranks in a resample come from running totals, so nothing is sorted again."""
    groups = [np.unique(values, return_inverse=True)[1] for values in (x, y)]

    def correlation(times: Array) -> float:
        centred = []
        for group in groups:
            sizes = np.bincount(group, times)
            centred.append((np.cumsum(sizes) - sizes / 2)[group] - times.sum() / 2)
        a, b = centred
        spread = np.sqrt((times * a * a).sum() * (times * b * b).sum())
        return float((times * a * b).sum() / spread) if spread else np.nan

    return bootstrap(correlation, len(x))
