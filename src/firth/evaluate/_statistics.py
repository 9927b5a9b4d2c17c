"""Metrics, with 95% bootstrap intervals."""

from collections.abc import Callable, Sequence
from dataclasses import dataclass

import numpy as np

from firth._base._arrays import Array

RESAMPLES = 1000

# A metric over a set's items. It takes how many times each item counts, so it serves for any subset or resample. It
# gives NaN where the items are too few or too alike for a value.
Statistic = Callable[[Array], float]
# A statistic, and a mask of the items to take it over.
MaskedStatistic = tuple[Statistic, Array]


@dataclass(frozen=True)
class Estimate:
    """A score with its 95% interval. All three are None if there is no score."""

    score: float | None = None
    low: float | None = None
    high: float | None = None


def point_estimate(parts: Sequence[MaskedStatistic]) -> float | None:
    """Return the mean of several statistics, each over its items, or None if any has no value."""
    value = np.mean([statistic(mask.astype(np.int64)) if mask.any() else np.nan for statistic, mask in parts])
    return None if np.isnan(value) else float(value)


def bootstrap(parts: Sequence[MaskedStatistic]) -> Estimate:
    """Return `point_estimate`, and the middle 95% of its values when each part's items are drawn with replacement."""
    score = point_estimate(parts)
    if score is None:
        return Estimate()
    random = np.random.default_rng(0)
    means = np.zeros(RESAMPLES)
    for statistic, mask in parts:
        items = np.flatnonzero(mask)
        draws = (items[random.integers(len(items), size=len(items))] for _ in range(RESAMPLES))
        means += [statistic(np.bincount(draw, minlength=len(mask))) / len(parts) for draw in draws]
    low, high = np.nanpercentile(means, [2.5, 97.5]).tolist()
    return Estimate(score, low, high)


def mean(values: Array) -> Statistic:
    """Return the statistic that is the mean of the items' values. NaN counts as 0."""
    finite = np.nan_to_num(values)
    return lambda times: float((finite * times).sum() / times.sum())


def spearman(x: Array, y: Array) -> Statistic:
    """Return the statistic that is Spearman's ρ between the items' x and y. Ties take their mean rank."""
    _, x_levels = np.unique(x, return_inverse=True)
    _, y_levels = np.unique(y, return_inverse=True)

    def correlation(times: Array) -> float:
        x_ranks = _centred_ranks(x_levels, times)
        y_ranks = _centred_ranks(y_levels, times)
        spread = np.sqrt((times * x_ranks * x_ranks).sum() * (times * y_ranks * y_ranks).sum())
        return float((times * x_ranks * y_ranks).sum() / spread) if spread else np.nan

    return correlation


def _centred_ranks(levels: Array, times: Array) -> Array:
    """Return each item's rank in a resample, less the mean rank. `levels` numbers the distinct values in order.

    Ranks come from running totals, so nothing is sorted again.
    """
    sizes = np.bincount(levels, times)
    ranks: Array = (np.cumsum(sizes) - sizes / 2)[levels] - times.sum() / 2
    return ranks


def purity(clusters: Array, classes: Array, known: Array) -> Statistic:
    """Return the statistic that is the share of the items that are in their cluster's commonest class.

    That class is settled once, from the `known` items. Picking it afresh in each resample would push the whole
    interval upwards.
    """
    counts = np.zeros((clusters.max() + 1, classes.max() + 1), np.int64)
    np.add.at(counts, (clusters[known], classes[known]), 1)
    commonest_classes = counts.argmax(axis=1)
    return mean(commonest_classes[clusters] == classes)
