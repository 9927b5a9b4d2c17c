"""The words of an index that a wildcard or a fuzzy word stands for. They match spellings, never stems."""

from collections import Counter
from collections.abc import Sequence
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array
from firth._base._errors import InputError
from firth.corpus._concordance import forms_that_may_fit, glob
from firth.corpus._segment import Segment
from firth.search._query import Fuzzy, Wildcard

MAX_EXPANSION = 10_000
_MOST_SUGGESTED = 3


class SlotForms(NamedTuple):
    """The forms of one segment that can fill a slot, in order, and what an occurrence of each is `worth`."""

    forms: Array
    worth: Array


def spelt_like(slot: Wildcard | Fuzzy, segments: Sequence[Segment]) -> list[SlotForms]:
    """Return the forms that the slot stands for in each segment, unless there are too many."""
    by_segment = []
    distinct_keys: set[str] = set()
    for segment in segments:
        keys = _keys(segment)
        worth = _forms_near(slot, keys) if isinstance(slot, Fuzzy) else _forms_fitting(slot.pattern, segment, keys)
        distinct_keys.update(keys[form] for form in worth)
        if len(distinct_keys) > MAX_EXPANSION:
            typed = slot.word + "~" if isinstance(slot, Fuzzy) else slot.pattern
            raise InputError(f"{typed} matches over {MAX_EXPANSION:,} words, which is the limit. Give more letters.")
        by_segment.append(SlotForms(np.array(list(worth), np.int64), np.array(list(worth.values()), np.float32)))
    return by_segment


def close_spellings(word: str, segments: Sequence[Segment]) -> list[str]:
    """Return the few live keys nearest to a folded word; among equals, the commonest."""
    slot = Fuzzy(word, edits=min(2, len(word) // 3))
    counts = Counter[str]()
    nearness: dict[str, float] = {}
    for segment in segments:
        keys = _keys(segment)
        for form, worth in _forms_near(slot, keys).items():
            nearness[keys[form]] = worth
            counts[keys[form]] += len(segment.live_among(segment.positions([form])))
    candidates = [key for key, count in counts.items() if count and key != word]
    return sorted(candidates, key=lambda key: (-nearness[key], -counts[key], key))[:_MOST_SUGGESTED]


def _keys(segment: Segment) -> list[str]:
    return segment.pack.memo.get("keys", lambda: list(segment.keys))


def _forms_fitting(pattern: str, segment: Segment, keys: list[str]) -> dict[int, float]:
    """Return the forms whose keys fit the pattern, in order, each with a worth of 1."""
    fits = glob(pattern)
    return {form: 1 for form in forms_that_may_fit(segment, pattern) if fits(keys[form])}


def _forms_near(slot: Fuzzy, keys: list[str]) -> dict[int, float]:
    """Return the forms whose keys are near enough, in order, each worth 1 / (1 + edits). A swap is one edit."""
    from rapidfuzz.distance import OSA
    from rapidfuzz.process import extract

    near = extract(slot.word, keys, scorer=OSA.distance, score_cutoff=slot.edits, limit=None)
    edits_by_form = {form: edits for _, edits, form in near}
    return {form: 1 / (1 + edits_by_form[form]) for form in sorted(edits_by_form)}
