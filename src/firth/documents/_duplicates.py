"""Near-duplicates and reprints: texts that share most of their runs of words."""

from dataclasses import dataclass, replace
from typing import Any, NamedTuple

import numpy as np

from firth._api._arguments import index_of
from firth._api._corpus import Corpus
from firth._base._arrays import Array
from firth._base._report import note, stage
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.corpus._index import Index, Where
from firth.corpus._lines import Span
from firth.documents._shingles import Shingles, shared_counts
from firth.documents._texts import Texts
from firth.text._scan import PARAGRAPH

_FEWEST_WORDS_IN_A_PARAGRAPH = 20
_QUOTED_WORDS = 20


@dataclass(frozen=True)
class Duplicate:
    """Two texts that are much alike: a row of `duplicates`."""

    a: str
    b: str
    similarity: float
    containment: float
    group: int
    passage: str


def duplicates(
    corpus: Corpus, threshold: float = 0.5, *, run_length: int = 4, paragraphs: bool = False, where: Where = ()
) -> Table[Duplicate]:
    """Find the pairs of documents whose sets of runs of `run_length` words are alike by Jaccard's measure.

    MinHash proposes pairs, missing at most one in a hundred at the threshold, and each is checked exactly. With
    `paragraphs`, those of different documents are compared, which finds a passage that is reprinted inside a longer
    text. Their ids are as in `a.txt#3`. `where` has conditions on the documents.

    In each row, `a` comes before `b` in the store, and their `similarity` is at least `threshold`. `containment` is
    the share of the shorter one's runs that the other has. Pairs that are linked, directly or not, are one `group`.
    `passage` opens the longest stretch that they share.

    >>> import firth
    >>> texts = {
    ...     "monday": "The old mill by the river burned down last night.",
    ...     "tuesday": "The old mill by the river burned down on Sunday.",
    ...     "friday": "The ferry sailed on time.",
    ... }
    >>> records = [{"id": day, "text": text} for day, text in texts.items()]
    >>> corpus = firth.Corpus.build("news.firth", texts=records, space=False)
    >>> (row,) = firth.documents.duplicates(corpus)
    >>> row.a, row.b, round(row.similarity, 2), row.passage
    ('monday', 'tuesday', 0.56, 'The old mill by the river burned down')
    """
    index = index_of(corpus, where)
    threshold = checked_number("threshold", threshold, 0.05, 1)
    run_length = checked_number("run_length", run_length, 1, 50, whole=True)
    compared = _ComparedTexts(index, paragraphs=paragraphs)
    with stage("Hashing"):
        fewest_words = _FEWEST_WORDS_IN_A_PARAGRAPH if paragraphs else 0
        shingles = Shingles.of(compared.texts, run_length, fewest_words=fewest_words)
        sets = shingles.sets()
        first, second = shingles.candidates(threshold)
    if paragraphs:
        in_two_documents = compared.documents[first] != compared.documents[second]
        first = first[in_two_documents]
        second = second[in_two_documents]
    with stage("Checking"):
        pairs = _similar_pairs(sets, first, second, threshold)
    groups = _groups(pairs, len(compared.texts))

    rows = Table[Duplicate](Duplicate)
    for pair in np.lexsort((pairs.second, pairs.first, -pairs.similarity, groups)).tolist():
        a = pairs.first[pair]
        b = pairs.second[pair]
        token, shingle_count = shingles.longest_shared(a, b)
        word_count = min(shingle_count + run_length - 1, _QUOTED_WORDS)
        rows.append(
            Duplicate(
                a=compared.id_of(a),
                b=compared.id_of(b),
                similarity=float(pairs.similarity[pair]),
                containment=float(pairs.containment[pair]),
                group=int(groups[pair]),
                passage=compared.quoted(a, token, word_count),
            )
        )
    if not rows:
        kind = f"paragraphs of {_FEWEST_WORDS_IN_A_PARAGRAPH} words or more" if paragraphs else "documents"
        note(f"No two of the {len(np.unique(shingles.owners)):,} {kind} are that alike.")
    return rows


class _ComparedTexts:
    """An index's documents or paragraphs as `texts` of unstemmed words. `documents` has the document of each."""

    def __init__(self, index: Index, *, paragraphs: bool) -> None:
        self._segments = index.segments
        self._places = list(index.places())
        self._are_paragraphs = paragraphs
        self.texts = Texts.stored(index, "word")
        self._document_offsets = self.texts.offsets
        if paragraphs:
            breaks = np.concatenate([segment.of_live_tokens(segment.breaks[:]) for segment in index.segments])
            offsets = np.union1d(np.flatnonzero(breaks >= PARAGRAPH), self._document_offsets)
            self.texts = replace(self.texts, offsets=offsets)
        self.documents = self._document_offsets.searchsorted(self.texts.offsets[:-1], "right") - 1

    def id_of(self, text: int) -> str:
        """Return the id of a text's document, followed by the number of its paragraph if it is one."""
        document = int(self.documents[text])
        id_, _ = self._places[document]
        if not self._are_paragraphs:
            return id_
        first_paragraph = self.texts.offsets.searchsorted(self._document_offsets[document])
        return f"{id_}#{text - first_paragraph + 1}"

    def quoted(self, text: int, token: int, word_count: int) -> str:
        """Return some words of a text as they were written, from a token on, but not past the text or its field."""
        word_count = min(word_count, self.texts.offsets[text + 1] - token)
        document = int(self.documents[text])
        _, (segment_number, place) = self._places[document]
        segment = self._segments[segment_number]
        first = int(segment.document_tokens[place] + (token - self._document_offsets[document]))
        field_end = segment.arrays["passage_tokens"][int(segment.passages_at(np.array(first))) + 1]
        return Span.of(segment, first, min(first + word_count, field_end) - 1).match()


class _SimilarTexts(NamedTuple):
    """Pairs of texts, with an entry for each pair in each array."""

    first: Array
    second: Array
    similarity: Array
    containment: Array


def _similar_pairs(sets: Any, first: Array, second: Array, threshold: float) -> _SimilarTexts:
    """Return the candidates whose exact Jaccard similarity reaches the threshold."""
    shared = shared_counts(sets, first, second)
    sizes = np.diff(sets.indptr)
    similarity = shared / (sizes[first] + sizes[second] - shared)
    kept = np.flatnonzero(similarity >= threshold)
    first = first[kept]
    second = second[kept]
    containment = shared[kept] / np.minimum(sizes[first], sizes[second])
    return _SimilarTexts(first, second, similarity[kept], containment)


def _groups(pairs: _SimilarTexts, text_count: int) -> Array:
    """Return a number from 1 for each pair, which is the same for pairs that are linked, directly or not."""
    from scipy import sparse
    from scipy.sparse.csgraph import connected_components

    links = sparse.coo_array((pairs.similarity, (pairs.first, pairs.second)), shape=(text_count, text_count))
    _, components = connected_components(links)
    return np.unique(components[pairs.first], return_inverse=True)[1] + 1
