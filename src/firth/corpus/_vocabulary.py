"""One vocabulary from those of the segments. It is merged in parts, so that no task holds all the rare words."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import compress
from zlib import crc32

import numpy as np

from firth._base._arrays import Array, Strings, offsets_of
from firth._runtime._scratch import Growing, allocate
from firth._runtime._tasks import spread
from firth.corpus._lexicon import CorpusLexicon
from firth.corpus._phrases import Vocabulary
from firth.corpus._postings import renumber
from firth.text._tokens import Layer

# The key of all rare terms, which no real one can have.
RARE = "\0"
FIRST_UNSPACED = "\u0e00"
_UNITS_IN_A_PART = 300_000


@dataclass(frozen=True)
class _Dealt:
    """Some segments' units, each segment's in `order` of their part. Its part `n` starts at `edges[segment, n]`."""

    order: Array
    edges: Array
    counts: Array
    spellings: Strings
    keys: Strings

    @classmethod
    def joining(cls, segments: Iterable["_Dealt"]) -> "_Dealt":
        order, counts, edges = Growing(np.int64), Growing(np.int64), []
        texts = [(Growing(np.uint8), Growing(np.int64)) for _ in range(2)]
        for own in segments:
            edges.append(own.edges + len(order))
            order.append(own.order + len(order))
            counts.append(own.counts)
            for (data, offsets), strings in zip(texts, (own.spellings, own.keys), strict=True):
                offsets.append(strings.arrays["offsets"][bool(len(offsets)) :] + len(data))
                data.append(strings.arrays["bytes"][:])
        spellings, keys = (Strings({"bytes": data.whole(), "offsets": offsets.whole()}) for data, offsets in texts)
        return cls(order.whole(), np.array(edges), counts.whole(), spellings, keys)

    def spans(self, part: int) -> list[slice]:
        return [slice(*edges[part : part + 2].tolist()) for edges in self.edges]


def merged(lexicon: CorpusLexicon, min_count: int) -> tuple[Vocabulary, list[Array]]:
    """The terms, by key and with `RARE` last, and for each segment the term of each of its units.

    A term's label is its commonest spelling. Those too rare to be counted, even within a phrase, are all `RARE`.
    """
    index, terms = lexicon.index, lexicon.terms
    parts = 1 + sum(len(segment.forms) for segment in index.segments) // _UNITS_IN_A_PART

    def deal(number: int) -> _Dealt:
        units = CorpusLexicon(index, terms).units(index.segments[number])
        places = np.fromiter(map(crc32, map(str.encode, units.keys)), np.int64, len(units.keys)) % parts
        order, edges = np.argsort(places, kind="stable"), offsets_of(np.bincount(places, minlength=parts))
        return _Dealt(order, edges, units.counts[order], units.spellings.reordered(order), units.keys.reordered(order))

    dealt = _Dealt.joining(spread(deal, list(range(len(index.segments)))))
    keys, labels, term_of = list[str](), list[str](), allocate(len(dealt.order), np.int32)
    for part, found in enumerate(spread(lambda part: _merged_part(dealt, part, min_count), list(range(parts)))):
        units = np.concatenate([np.empty(0, np.int64), *(dealt.order[span] for span in dealt.spans(part))])
        term_of[units] = np.where(found[2] < 0, -1, found[2] + len(keys))
        keys += found[0]
        labels += found[1]
    order = sorted(range(len(keys)), key=keys.__getitem__)
    renumber(term_of, np.append(np.argsort(order), len(order)).astype(np.int32))
    tidied = lexicon.map.tidied([labels[at] for at in order])
    return Vocabulary([*(keys[at] for at in order), RARE], [*tidied, ""]), [term_of[e[0] : e[-1]] for e in dealt.edges]


def _merged_part(dealt: _Dealt, part: int, min_count: int) -> tuple[list[str], list[str], Array]:
    """The keys and labels of its terms, and each unit's number among them, or -1."""
    spans = dealt.spans(part)
    terms, spellings = (Layer.of_lists(list(map(own.part, spans))) for own in (dealt.keys, dealt.spellings))
    counts = np.concatenate([np.empty(0, np.int64), *(dealt.counts[span] for span in spans)])
    is_kept = np.bincount(terms.ids, counts, len(terms.values)) >= min_count
    is_kept[[term for term, key in enumerate(terms.values) if key >= FIRST_UNSPACED and len(key) < 5]] = True
    term_of = np.where(is_kept, np.cumsum(is_kept) - 1, -1).astype(np.int32)[terms.ids]
    keys = list(compress(terms.values, is_kept.tolist()))
    return keys, _commonest(spellings, counts, term_of, len(keys)), term_of


def _commonest(spellings: Layer, counts: Array, term_of: Array, terms: int) -> list[str]:
    _, firsts = np.unique(spellings.ids, return_index=True)
    totals, term_of = np.bincount(spellings.ids, counts, len(firsts)), term_of[firsts]
    highest = np.zeros(terms + 1)
    np.maximum.at(highest, term_of, totals)
    best, commonest = np.flatnonzero((totals == highest[term_of]) & (term_of >= 0)), [""] * terms
    for term, spelling in zip(term_of[best].tolist(), best.tolist(), strict=True):
        commonest[term] = max(commonest[term], spellings.values[spelling])
    return commonest
