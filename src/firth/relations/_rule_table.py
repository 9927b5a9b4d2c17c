"""Gathering the instances of a corpus's commonest patterns into one table, which `Rules` reads."""

import numpy as np

from firth._base._arrays import Array, Indexable, Strings, offsets_of, prefixed
from firth._base._report import stage
from firth._runtime._tasks import run
from firth.contexts.pairs._members import Locator
from firth.corpus._analyser import places_in
from firth.corpus._segment import Segment
from firth.relations._instances import ARTICLES, INSTANCE, Wordings, path_instances

# A pattern that an article seldom follows is a piece of a noun phrase, as in `X mathematical Y`.
_LEAST_BEFORE_ARTICLES = 0.08
_MOST_PATTERNS = 150_000
_PLACE_BITS = 40


def rule_table(locator: Locator, *, paths: bool) -> dict[str, Indexable]:
    """Return the table's arrays.

    For each pattern it has `codes`, `is_relational`, the `offsets` of its instances and, for paths, `labels`. For each
    instance, in the text's order within its pattern, it has `left`, `right`, `place`, `gap` and `length`.
    """
    with stage("Finding patterns"):
        parts, path_labels = _instances_by_segment(locator, paths=paths)
        codes, counts = np.unique(np.concatenate([part["code"] for part in parts]), return_counts=True)
        least = _least_uses(int(counts.sum()))
        commonest = np.argsort(-counts, kind="stable")[: min(_MOST_PATTERNS, (counts >= least).sum())]
        codes = codes[np.sort(commonest)]
        # To save memory, each code gives way in place to its pattern's number.
        for number, part in enumerate(parts):
            part["code"], is_kept = places_in(codes, part["code"].copy())
            parts[number] = part[is_kept]
        instances = np.concatenate(parts)
        patterns = instances["code"].astype(np.int64)
        order = np.argsort(patterns << _PLACE_BITS | instances["place"], kind="stable")
    uses = np.bincount(patterns, minlength=len(codes))
    if paths or least == 1 or locator.index.language not in ARTICLES:
        is_relational = np.ones(len(codes), bool)
    else:
        is_relational = np.bincount(patterns, instances["article"], len(codes)) >= _LEAST_BEFORE_ARTICLES * uses
    labels = Strings.of([path_labels[code] for code in codes.tolist()] if paths else [])
    return {
        "codes": codes,
        "offsets": offsets_of(uses),
        "is_relational": is_relational,
        **{name: instances[name][order] for name in ("left", "right", "place", "gap", "length")},
        **prefixed("labels", labels.arrays),
    }


def _instances_by_segment(locator: Locator, *, paths: bool) -> tuple[list[Array], dict[int, str]]:
    """Return each segment's instances, placed among all the index's tokens, and the first label of each path."""
    wordings = Wordings(locator)

    def find(segment: Segment) -> tuple[Array, dict[int, str]]:
        labels: dict[int, str] = {}
        runs = path_instances(locator, segment, labels) if paths else wordings.instances(segment)
        return np.concatenate([np.empty(0, INSTANCE), *runs]), labels

    locator.content  # noqa: B018 (derived once, before the threads start)
    segments = list(locator.index.segments)
    parts = []
    all_labels: dict[int, str] = {}
    tokens_before = 0
    for segment, (instances, labels) in zip(segments, run(find, segments, max_threads=2), strict=True):
        instances["place"] += tokens_before
        tokens_before += len(segment.tokens)
        parts.append(instances)
        all_labels = labels | all_labels
    return parts, all_labels


def _least_uses(instance_count: int) -> int:
    """Return how often a pattern must be used to be kept, in a corpus with so many instances of any."""
    if instance_count > 1e6:
        return 5
    return 2 if instance_count > 1e4 else 1
