"""The words of an index that a wildcard or a fuzzy word stands for. They match spellings, never stems."""

import re
from collections import Counter
from collections.abc import Sequence

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.corpus._concordance import glob
from firth.corpus._segment import Segment
from firth.search._query import Fuzzy, Wildcard

MAX_EXPANSION = 10_000


def spelt_like(slot: Wildcard | Fuzzy, segments: Sequence[Segment]) -> list[tuple[Array, Array]]:
    """For each segment, some forms in order, and what an occurrence of each is worth."""
    found, distinct = [], set[str]()
    for segment in segments:
        keys = _keys(segment)
        worth = _near(slot, keys) if isinstance(slot, Fuzzy) else _fitting(slot.pattern, segment, keys)
        distinct.update(keys[form] for form in worth)
        if len(distinct) > MAX_EXPANSION:
            typed = slot.word + "~" if isinstance(slot, Fuzzy) else slot.pattern
            raise InputError(f"{typed} matches over {MAX_EXPANSION:,} words, which is the limit. Give more letters.")
        found.append((np.array(list(worth), np.int64), np.array(list(worth.values()), np.float32)))
    return found


def close_spellings(word: str, segments: Sequence[Segment]) -> list[str]:
    """The nearest few to a folded word; among equals, the commonest."""
    counts, slot = Counter[tuple[float, str]](), Fuzzy(word, min(2, len(word) // 3))
    for segment in segments:
        keys = _keys(segment)
        for form, worth in _near(slot, keys).items():
            counts[worth, keys[form]] += len(segment.live_among(segment.positions([form])))
    best = sorted(+counts, key=lambda entry: (-entry[0], -counts[entry], entry[1]))
    return [key for _, key in best if key != word][:3]


def _keys(segment: Segment) -> list[str]:
    return segment.pack.memo.get("keys", lambda: list(segment.keys))


def _fitting(pattern: str, segment: Segment, keys: list[str]) -> dict[int, float]:
    fits = glob(pattern)
    return {form: 1 for form in segment.keys.starting_with(re.split(r"[*?]", pattern)[0]) if fits(keys[form])}


def _near(slot: Fuzzy, keys: list[str]) -> dict[int, float]:
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    near = extract(slot.word, keys, scorer=OSA.distance, score_cutoff=slot.edits, limit=None)
    return {form: 1 / (1 + edits) for _, edits, form in sorted(near, key=lambda entry: entry[2])}
