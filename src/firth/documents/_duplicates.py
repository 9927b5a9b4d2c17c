"""Near-duplicates and reprints: texts that share most of their runs of words (Broder)."""

import math
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from firth._api._arguments import index_of
from firth._api._corpus import Corpus
from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth._runtime._tasks import run, slices
from firth.corpus._index import Index, Where
from firth.corpus._lines import Span
from firth.documents._texts import Texts
from firth.text._scan import PARAGRAPH

_HASHES = 128
# The chance of missing a pair that is just at the threshold.
_MISSED = 0.01
_MOST_PAIRS = 2_000_000
_FEWEST_WORDS_IN_A_PARAGRAPH = 20
_QUOTED_WORDS = 20


@dataclass(frozen=True)
class Duplicate:
    """`a` comes first in the store. `containment` is the share of the shorter one's runs that the other has.

    Pairs that are linked, directly or not, are one `group`. `passage` opens the longest stretch that they share.
    """

    a: str
    b: str
    similarity: float
    containment: float
    group: int
    passage: str


def duplicates(
    corpus: Corpus, threshold: float = 0.5, *, run_length: int = 4, paragraphs: bool = False, where: Where = ()
) -> Table[Duplicate]:
    """The pairs whose sets of runs of `run_length` words have at least this Jaccard similarity.

    MinHash proposes pairs, and each is checked exactly. With `paragraphs`, those of different documents are compared,
    which finds a passage that is reprinted inside a longer text. Their ids are as in `a.txt#3`.
    """
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    index, threshold = index_of(corpus, where), checked_number("threshold", threshold, 0.05, 1)
    size, documents = checked_number("run_length", run_length, 1, 50, whole=True), Texts.stored(index, "word")
    texts = _paragraphs(index, documents) if paragraphs else documents
    with stage("Hashing"):
        starts, keys, owners = _shingles(texts, size, _FEWEST_WORDS_IN_A_PARAGRAPH * paragraphs)
        _, columns = np.unique(keys, return_inverse=True)
        sets = sparse.csr_array((np.ones(len(keys), bool), (owners, columns)), shape=(len(texts), len(keys) + 1))
        first, second = _candidates(keys, owners, threshold)
    homes = documents.offsets.searchsorted(texts.offsets[:-1], "right") - 1
    if paragraphs:
        first, second = (own[homes[first] != homes[second]] for own in (first, second))
    with stage("Checking"):
        shared, sizes = _overlaps(sets, first, second), np.diff(sets.indptr)
        jaccard = shared / (sizes[first] + sizes[second] - shared)
        first, second, shared, jaccard = (own[jaccard >= threshold] for own in (first, second, shared, jaccard))
    groups = connected_components(sparse.coo_array((shared, (first, second)), shape=(len(texts),) * 2))[1]
    numbers, places, rows = (
        np.unique(groups[first], return_inverse=True)[1] + 1,
        list(index.places()),
        Table[Duplicate](Duplicate),
    )
    bounds = owners.searchsorted(np.arange(len(texts) + 1))

    def name(text: int) -> str:
        id_ = places[homes[text]][0]
        return f"{id_}#{text - texts.offsets.searchsorted(documents.offsets[homes[text]]) + 1}" if paragraphs else id_

    for at in np.lexsort((second, first, -jaccard, numbers)).tolist():
        a, b = (slice(bounds[text], bounds[text + 1]) for text in (first[at], second[at]))
        start, length = _longest(np.isin(keys[a], keys[b]))
        token, home = int(starts[a][start]), int(homes[first[at]])
        count = min(length + size - 1, _QUOTED_WORDS, texts.offsets[first[at] + 1] - token)
        passage = _quoted(index, places[home][1], token - documents.offsets[home], count)
        scores = float(jaccard[at]), float(shared[at] / min(sizes[first[at]], sizes[second[at]]))
        rows.append(Duplicate(name(first[at]), name(second[at]), *scores, int(numbers[at]), passage))
    if not rows:
        long = f"paragraphs of {_FEWEST_WORDS_IN_A_PARAGRAPH} words or more"
        note(f"No two of the {len(np.unique(owners)):,} {long if paragraphs else 'documents'} are that alike.")
    return rows


def _paragraphs(index: Index, texts: Texts) -> Texts:
    breaks = np.concatenate([segment.of_live_tokens(segment.breaks[:]) for segment in index.segments])
    offsets = np.union1d(np.flatnonzero(breaks >= PARAGRAPH), texts.offsets)
    return replace(texts, offsets=offsets)


def _shingles(texts: Texts, size: int, fewest: int) -> tuple[Array, Array, Array]:
    """Each run's first token, hash and text, in order. A text that is shorter than a run is one run."""
    lengths, parts = np.diff(texts.offsets), [texts.runs(size)]
    for length in np.unique(lengths[(lengths > 0) & (lengths < size)]).tolist():
        starts = texts.offsets[:-1][lengths == length]
        parts.append((starts, texts.hashes(starts, length)))
    starts, keys = map(np.concatenate, zip(*parts, strict=True))
    order = np.argsort(starts, kind="stable")
    order = order[lengths[(owners := texts.owners)[starts[order]]] >= fewest]
    return starts[order], keys[order], owners[starts[order]]


def _candidates(keys: Array, owners: Array, threshold: float) -> tuple[Array, Array]:
    """The pairs that agree on a whole band of least hashes. Bands are as wide as the threshold allows."""
    from scipy import sparse

    texts, firsts = np.unique(owners, return_index=True)
    if len(texts) < 2:
        return np.empty(0, int), np.empty(0, int)
    width = max(w for w in range(1, 17) if w == 1 or (1 - threshold**w) ** (_HASHES // w) <= _MISSED)
    count = min(_HASHES // width, math.ceil(math.log(_MISSED / 10) / math.log1p(1e-12 - threshold**width)))
    mixed = ((keys ^ (keys >> np.uint64(32))) * np.uint64(0x9E3779B97F4A7C15) >> np.uint64(32)).astype(np.uint32)

    def buckets(band: int) -> Array:
        signature = np.zeros(len(texts), np.uint64)
        for factor in np.random.default_rng(band).integers(1 << 32, size=width, dtype=np.uint32) | 1:
            signature = signature * np.uint64(0x100000001B3) + np.minimum.reduceat(mixed * factor, firsts)
        return np.unique(signature, return_inverse=True)[1] + band * len(texts)

    found = np.array(list(run(buckets, range(count)))).T
    if (np.bincount(found[:, 0]) ** 2).sum() - len(texts) > 2 * _MOST_PAIRS:
        raise InputError(f"There are over {_MOST_PAIRS:,} pairs. Raise the threshold, or choose documents by --where.")
    members = sparse.csr_array((np.ones(found.size, bool), found.ravel(), np.arange(len(texts) + 1) * count))
    pairs = sparse.triu(members @ members.T, 1, format="coo")
    return texts[pairs.row], texts[pairs.col]


def _overlaps(sets: Any, first: Array, second: Array) -> Array:
    step = max(1, 10**7 // max(1, int(np.diff(sets.indptr).max(initial=0))))
    parts = (sets[first[part]].multiply(sets[second[part]]).sum(axis=1) for part in slices(len(first), step))
    return np.concatenate([np.empty(0, int), *parts])


def _longest(flags: Array) -> tuple[int, int]:
    """The start and length of the longest run of true flags."""
    starts, ends = np.flatnonzero(np.diff(flags, prepend=False, append=False)).reshape(-1, 2).T
    return int(starts[at := np.argmax(ends - starts)]), int(ends[at] - starts[at])


def _quoted(index: Index, place: tuple[int, int], token: int, count: int) -> str:
    segment = index.segments[place[0]]
    first = int(segment.document_tokens[place[1]] + token)
    end = segment.arrays["passage_tokens"][int(segment.passages_at(np.array(first))) + 1]
    return Span.of(segment, first, min(first + count, end) - 1).match()
