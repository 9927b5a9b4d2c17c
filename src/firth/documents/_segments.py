"""Cutting a text where its topic changes: Choi's C99 and Hearst's TextTiling."""

from collections.abc import Sequence
from dataclasses import dataclass
from itertools import pairwise
from typing import Any

import numpy as np

from firth._api._arguments import index_of, strings_of
from firth._api._corpus import Corpus
from firth._base._arrays import Array, top_labels
from firth._base._errors import InputError
from firth._base._report import note, plural
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.documents._sentences import sentences_of
from firth.documents._texts import Texts, opening
from firth.space._weighting import ratio
from firth.text._terms import language_stop_words

METHODS = ("c99", "texttiling")
MAX_SENTENCES = 5000
_RANK_REACH = 5
_ROUNDS, _MOST_TO_REFINE = 3, 10**9
_SHORTEST_MEAN_PART = 4
_BLOCK_WORDS = 60


@dataclass(frozen=True)
class TextPart:
    """Sentences count from 1. `cohesion` is the cosine with the part before. `terms` mark it off from the rest."""

    part: int
    first: int
    last: int
    cohesion: float | None
    terms: list[str]
    opening: str


def segment(
    corpus: Corpus, text: str | Sequence[str], count: int | None = None, *, method: str = "c99"
) -> Table[TextPart]:
    """Cut a text, or a list of its sentences, into `count` parts, or as many as the `method` finds.

    That is `c99` or `texttiling`. The corpus gives the language.
    """
    index = index_of(corpus)
    if method not in METHODS:
        raise InputError(f"There is no method {method!r}. Choose from: {', '.join(METHODS)}.")
    sentences = [own.text for own in sentences_of(index, text)] if isinstance(text, str) else strings_of(text)
    if len(sentences) > MAX_SENTENCES and method == "c99":
        raise InputError(f"c99 takes up to {MAX_SENTENCES:,} sentences, not {len(sentences):,}. Use texttiling.")
    count = count if count is None else checked_number("The number of parts", count, 1, whole=True)
    if len(sentences) < (count or 1):
        note(f"The text has {plural(len(sentences), 'sentence')}.")
        count = len(sentences)
    texts, rows = Texts.typed(index, sentences), Table[TextPart](TextPart)
    # Common words link sentences whatever their topic.
    is_kept = ~np.isin(texts.labels, list(language_stop_words(index.language))) if texts.labels else np.empty(0, bool)
    counts = texts.counts().multiply(is_kept).tocsr()
    cuts = [] if len(sentences) < 2 else (_c99 if method == "c99" else _texttiling)(counts, count)
    spans = list(pairwise([0, *sorted(cuts), len(sentences)])) if sentences else []
    totals = [counts[start:end].sum(axis=0) for start, end in spans]
    rarity = np.log((1 + len(spans)) / (0.5 + sum(own > 0 for own in totals)))
    for at, (start, end) in enumerate(spans):
        cohesion = round(_cosine(totals[at - 1], totals[at]), 6) if at else None
        terms = top_labels(totals[at] * rarity, texts.labels, 5)
        rows.append(TextPart(at + 1, start + 1, end, cohesion, terms, opening(sentences[start])))
    return rows


def _cosine(a: Array, b: Array) -> float:
    return float(a @ b / (np.linalg.norm(a) * np.linalg.norm(b) or 1))


def ranks(table: Array) -> Array:
    """For each cell, the share of those around it that are lower."""
    size, padded = len(table), np.pad(table, _RANK_REACH, constant_values=np.inf)
    lower, steps = np.zeros(table.shape, np.uint8), range(2 * _RANK_REACH + 1)
    for down in steps:
        for across in steps:
            lower += padded[down : down + size, across : across + size] < table
    near = np.minimum(np.arange(size) + _RANK_REACH, size - 1) - np.maximum(np.arange(size) - _RANK_REACH, 0) + 1
    return ratio(lower, np.outer(near, near) - 1)


def _c99(counts: Any, count: int | None) -> list[int]:
    """Split again and again where that most raises the density of ranks within parts."""
    lengths, size = np.sqrt(counts.power(2).sum(axis=1)), counts.shape[0]
    table = ranks(ratio((counts @ counts.T).toarray(), np.outer(lengths, lengths)).round(6))
    sums = np.pad(table.cumsum(axis=0).cumsum(axis=1), (1, 0))

    def within(start: Any, end: Any) -> Any:
        return sums[end, end] - 2 * sums[start, end] + sums[start, start]

    cuts, free, total, area = list[int](), np.arange(1, size), sums[-1, -1], size**2
    densities = [total / area]
    for _ in range((count or size) - 1):
        edges = np.array(sorted([0, *cuts, size]))
        starts, ends = edges[edges.searchsorted(free) - 1], edges[edges.searchsorted(free)]
        totals = total - within(starts, ends) + within(starts, free) + within(free, ends)
        areas = area - 2 * (free - starts) * (ends - free)
        best = np.argmax(totals / areas)
        cuts.append(int(free[best]))
        total, area, free = totals[best], areas[best], np.delete(free, best)
        densities.append(total / area)
    if not count:  # Stop where the gains, smoothed, are no longer unusually high.
        gains = np.convolve(np.pad(np.diff(densities), 3, "edge"), np.array([1, 2, 4, 8, 4, 2, 1]) / 22, "valid")
        count = int(np.flatnonzero(gains > gains.mean() + 1.2 * gains.std() + 1e-12).max(initial=-1)) + 2
        count = max(1, min(count, size // _SHORTEST_MEAN_PART))
    # Early cuts were made blind to the later ones. The best cuts of all are found by Dinkelbach's method.
    edges = np.array(sorted([0, *cuts[: count - 1], size]))
    start, end = np.ogrid[: size + 1, : size + 1]
    for _ in range(_ROUNDS * (count * size**2 < _MOST_TO_REFINE)):
        density = within(edges[:-1], edges[1:]).sum() / (np.diff(edges) ** 2).sum()
        edges = _best_edges(np.where(start < end, within(start, end) - density * (end - start) ** 2, -np.inf), count)
    return list(map(int, edges[1:-1]))


def _best_edges(worth: Array, count: int) -> Array:
    """Of `count` parts, where one from i to j is worth `worth[i, j]`."""
    best, choices = worth[0], []
    for _ in range(count - 1):
        totals = best[:, None] + worth
        choices.append(totals.argmax(axis=0))
        best = totals.max(axis=0)
    edges = [len(worth) - 1]
    for own in reversed(choices):
        edges.append(own[edges[-1]])
    return np.array([0, *edges[::-1]])


def _texttiling(counts: Any, count: int | None) -> list[int]:
    """Cut at the deepest valleys in the cosine between the words before and after each gap."""
    size, words = counts.shape[0], np.append(0, np.cumsum(counts.sum(axis=1)))
    gaps = np.arange(1, size)
    starts = np.clip(words.searchsorted(words[gaps] - _BLOCK_WORDS, "right") - 1, 0, gaps - 1)
    ends = np.clip(words.searchsorted(words[gaps] + _BLOCK_WORDS), gaps + 1, size)
    sides = zip(starts, gaps, ends, strict=True)
    scores = np.array([_cosine(counts[a:gap].sum(axis=0), counts[gap:b].sum(axis=0)) for a, gap, b in sides])
    left, right = scores.copy(), scores.copy()
    for at in range(1, len(scores)):
        left[at] = left[at - 1] if scores[at - 1] >= scores[at] else scores[at]
        right[-at - 1] = right[-at] if scores[-at] >= scores[-at - 1] else scores[-at - 1]
    depths, is_valley = left + right - 2 * scores, (left > scores) & (right > scores)
    cuts: list[int] = []
    least = depths[is_valley].mean() - depths[is_valley].std() / 2 if is_valley.any() else np.inf
    for at in np.lexsort((-depths, ~is_valley)).tolist():
        is_apart = all(abs(at + 1 - cut) > 2 for cut in cuts)
        if (is_valley[at] and depths[at] >= least and is_apart) if not count else len(cuts) < count - 1:
            cuts.append(at + 1)
    return cuts
