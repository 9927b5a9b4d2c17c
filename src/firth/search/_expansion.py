"""Terms to add to a query: its words' neighbours in a space, or the telling words of some documents."""

from collections.abc import Mapping, Sequence
from typing import TYPE_CHECKING

import numpy as np

from firth._base._arrays import Array
from firth.search._collection import Collection
from firth.search._matching import MatchedClause
from firth.search._query import QueryText, QueryWord
from firth.search._reader import QueryReader
from firth.search._weights import weighed
from firth.space._retrieval_weights import TfIdf
from firth.space._sparse import Sparse
from firth.text._fold import tidy

if TYPE_CHECKING:
    from firth.space._space import Space

TELLING_TERMS = 50
_NEIGHBOUR_SHARE = 0.3
# Other forms of a word come first among its neighbours, and are searched already.
_SPARE_NEIGHBOURS = 10


def neighbours(
    space: "Space", reader: QueryReader, clauses: Sequence[MatchedClause], each: int
) -> dict[QueryText, float]:
    typed, boosts = {clause.text for clause in clauses}, dict[QueryText, float]()
    for clause in clauses:
        if clause.text.term is None or clause.text.field or clause.text.words[0] not in space:
            continue
        found: dict[QueryText, float] = {}
        for neighbour in space.similar(clause.text.words[0], each + _SPARE_NEIGHBOURS, measure="cosine"):
            text = reader.phrase(neighbour.item)
            if text.slots and text not in typed and not reader.is_stop_word(text) and neighbour.similarity > 0:
                found.setdefault(text, _NEIGHBOUR_SHARE * neighbour.similarity * clause.boost)
        for text in list(found)[:each]:
            boosts[text] = boosts.get(text, 0) + found[text]
    return boosts


def telling_terms(collection: Collection, documents: Mapping[int, float]) -> dict[QueryText, float]:
    """The heaviest terms in a weighted sum of the documents' tf-idf vectors. Their boosts sum to 1."""
    contents = [_contents(collection, document) for document in documents]
    terms, columns = np.unique(np.concatenate([terms for terms, _, _ in contents]), return_inverse=True)
    lengths, counts = [len(terms) for terms, _, _ in contents], np.concatenate([counts for _, counts, _ in contents])
    having = collection.document_frequencies(terms)
    cells = Sparse(np.append(0, np.cumsum(lengths)), columns, counts.astype(np.float32), len(terms))
    weights = weighed(cells, TfIdf("ltc"), {"documents": having, "height": np.array([collection.size])})
    totals = np.bincount(columns, weights * np.repeat(list(documents.values()), lengths), len(terms))
    totals[having < 2] = 0  # Such a word leads to no other document.
    best = np.argsort(-totals, kind="stable")[: min(TELLING_TERMS, np.count_nonzero(totals))]
    places, boosts = np.concatenate([places for _, _, places in contents]), {}
    for column, first in zip(best.tolist(), np.unique(columns, return_index=True)[1][best].tolist(), strict=True):
        part, form = places[first].tolist()
        word = tidy(collection.segments[part].forms[form], collection.analyser.language)
        boosts[QueryText((QueryWord(int(terms[column])),), (word,))] = float(totals[column] / totals[best].sum())
    return boosts


def _contents(collection: Collection, document: int) -> tuple[Array, Array, Array]:
    """A document's terms other than function words, their counts, and the segment and form of each one's first use."""
    part, own = collection.place(document)
    segment, postings = collection.segments[part], collection.postings[part]
    low, high = segment.arrays["document_passages"][own : own + 2].tolist()
    bounds = segment.arrays["passage_tokens"][low : high + 1]
    is_searched = collection.owners[collection.first_passages[part] + np.arange(low, high)] >= 0
    forms = segment.tokens[bounds[0] : bounds[-1]][np.repeat(is_searched, np.diff(bounds))]
    numbers, firsts, counts = np.unique(postings.term_of_form[forms], return_index=True, return_counts=True)
    kept = ~np.isin(postings.terms[numbers], collection.analyser.function_terms)
    return (
        postings.terms[numbers[kept]],
        counts[kept],
        np.column_stack([np.full(kept.sum(), part), forms[firsts[kept]]]),
    )
