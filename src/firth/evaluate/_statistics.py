"""Metrics, with 95% bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array

RESAMPLES = 1000

# Takes how many times each item counts, and gives NaN where the items are too few or too alike for a value.
Statistic = Callable[[Array], float]


@dataclass(frozen=True)
class Estimate:
    score: float | None = None
    low: float | None = None
    high: float | None = None


def point(parts: Sequence[tuple[Statistic, Array]]) -> float | None:
    """The mean of several statistics, each over the items that its mask picks."""
    value = np.mean([statistic(mask.astype(np.int64)) if mask.any() else np.nan for statistic, mask in parts])
    return None if np.isnan(value) else float(value)


def bootstrap(parts: Sequence[tuple[Statistic, Array]]) -> Estimate:
    """The same mean, with the middle 95% of its values when each part's items are drawn again with replacement."""
    if (score := point(parts)) is None:
        return Estimate()
    random, means = np.random.default_rng(0), np.zeros(RESAMPLES)
    for statistic, mask in parts:
        items = np.flatnonzero(mask)
        draws = (items[random.integers(len(items), size=len(items))] for _ in range(RESAMPLES))
        means += [statistic(np.bincount(draw, minlength=len(mask))) / len(parts) for draw in draws]
    return Estimate(score, *np.nanpercentile(means, [2.5, 97.5]).tolist())


def mean(values: Array) -> Statistic:
    finite = np.nan_to_num(values)
    return lambda times: float((finite * times).sum() / times.sum())


def spearman(x: Array, y: Array) -> Statistic:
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

    return correlation


def purity(clusters: Array, classes: Array, known: Array) -> Statistic:
    """The share of the items that are in their cluster's commonest class.

    That class is settled once. Picking it afresh in each resample would push the whole interval upwards.
    """
    table = np.zeros((clusters.max() + 1, classes.max() + 1), np.int64)
    np.add.at(table, (clusters[known], classes[known]), 1)
    return mean(table.argmax(axis=1)[clusters] == classes)
