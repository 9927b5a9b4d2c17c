"""Terms to add to a query: its words' neighbours in a space, or the telling words of some documents."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING, NamedTuple

import numpy as np

from firth._base._arrays import Array, offsets_of
from firth.search._analysis import QueryAnalyser
from firth.search._collection import Collection
from firth.search._matching import MatchedClause
from firth.search._query import QueryText, QueryWord
from firth.search._weights import cell_weights, idf_statistics
from firth.space._retrieval_weights import TfIdf
from firth.space._sparse import Sparse
from firth.text._fold import tidy

if TYPE_CHECKING:
    from firth.space._space import Space

TELLING_TERMS = 50
_NEIGHBOUR_SHARE = 0.3
# Other forms of a word come first among its neighbours, and are searched already.
_SPARE_NEIGHBOURS = 10


def neighbour_boosts(
    space: "Space", analyser: QueryAnalyser, clauses: Sequence[MatchedClause], per_word: int
) -> dict[QueryText, float]:
    """Return up to `per_word` new neighbours of each plain word of the clauses, with their boosts.

    A boost is `_NEIGHBOUR_SHARE` × the cosine × the word's boost, summed over the words that have the neighbour.
    """
    typed = {clause.text for clause in clauses}
    boosts: dict[QueryText, float] = {}
    for clause in clauses:
        word = clause.text.words[0]
        if clause.text.term is None or clause.text.field or word not in space:
            continue
        candidates: dict[QueryText, float] = {}
        for neighbour in space.similar(word, per_word + _SPARE_NEIGHBOURS, measure="cosine"):
            text = analyser.phrase(neighbour.item)
            if text.slots and text not in typed and not analyser.is_stop_word(text) and neighbour.similarity > 0:
                candidates.setdefault(text, _NEIGHBOUR_SHARE * neighbour.similarity * clause.boost)
        for text in list(candidates)[:per_word]:
            boosts[text] = boosts.get(text, 0) + candidates[text]
    return boosts


def telling_terms(collection: Collection, document_weights: Mapping[int, float]) -> dict[QueryText, float]:
    """Return the heaviest terms in a weighted sum of some documents' tf-idf vectors, with boosts that sum to 1."""
    documents = [_content_terms(collection, document) for document in document_weights]
    lengths = [len(document.terms) for document in documents]
    cell_terms = np.concatenate([document.terms for document in documents])
    terms, first_cells, columns = np.unique(cell_terms, return_index=True, return_inverse=True)
    counts = np.concatenate([document.counts for document in documents])
    matrix = Sparse(offsets_of(lengths), columns, counts.astype(np.float32), len(terms))

    frequencies = collection.document_frequencies(terms)
    weights = cell_weights(matrix, TfIdf("ltc"), idf_statistics(frequencies, collection.size))
    totals = np.bincount(columns, weights * np.repeat(list(document_weights.values()), lengths), len(terms))
    totals[frequencies < 2] = 0  # Such a word leads to no other document.
    best = np.argsort(-totals, kind="stable")[: min(TELLING_TERMS, np.count_nonzero(totals))]
    best_total = totals[best].sum()

    # Each term is shown as it was first spelt in these documents.
    cell_segments = np.repeat([document.segment_number for document in documents], lengths)
    cell_forms = np.concatenate([document.forms for document in documents])
    boosts = {}
    for column, cell in zip(best.tolist(), first_cells[best].tolist(), strict=True):
        spelling = collection.segments[cell_segments[cell]].forms[int(cell_forms[cell])]
        text = QueryText((QueryWord(int(terms[column])),), (tidy(spelling, collection.analyser.language),))
        boosts[text] = float(totals[column] / best_total)
    return boosts


class _ContentTerms(NamedTuple):
    """A document's distinct terms other than function words, their counts, and the form of each one's first use."""

    segment_number: int
    terms: Array
    counts: Array
    forms: Array


def _content_terms(collection: Collection, document: int) -> _ContentTerms:
    segment_number, number_there = collection.place(document)
    segment = collection.segments[segment_number]
    postings = collection.postings[segment_number]

    first, stop = segment.arrays["document_passages"][number_there : number_there + 2].tolist()
    passages = collection.first_passages[segment_number] + np.arange(first, stop)
    is_searched = collection.passage_documents[passages] >= 0
    token_offsets = segment.arrays["passage_tokens"][first : stop + 1]
    forms = segment.tokens[token_offsets[0] : token_offsets[-1]][np.repeat(is_searched, np.diff(token_offsets))]

    term_numbers, first_uses, counts = np.unique(postings.term_of_form[forms], return_index=True, return_counts=True)
    terms = postings.terms[term_numbers]
    is_content = ~np.isin(terms, collection.analyser.function_terms)
    return _ContentTerms(segment_number, terms[is_content], counts[is_content], forms[first_uses[is_content]])
