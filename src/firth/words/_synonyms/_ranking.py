"""Finding the pairs of terms in a space that are likeliest to be synonyms."""

import re
from typing import NamedTuple

import numpy as np

from firth._base._arrays import Array, unit
from firth._base._errors import InputError
from firth._runtime._blas import serial_blas
from firth._runtime._tasks import slices
from firth.contexts._corpus_source import CorpusSource
from firth.contexts._count import sub_corpus, text_of
from firth.corpus._analyser import FUNCTION_WORDS
from firth.corpus._lexicon import CorpusLexicon
from firth.space._space import Space
from firth.text._terms import TermMap, Terms, language_stop_words
from firth.words._synonyms._kinds import LISTED, OPPOSITE, CandidateKinds
from firth.words._vocabulary import is_a_word

_MOST_TERMS = 20_000
_TERMS_AT_ONCE = 512
# Each term's nearest neighbours are scored, and the best few of them are offered.
_NEIGHBOURS = 10
_OFFERS_PER_TERM = 5
# The weights in `_scores`. A term with `_TRUSTED_FREQUENCY` uses is trusted as much as any.
_CROWDING_WEIGHT = 0.4
_TRUST_WEIGHT = 0.05
_TRUSTED_FREQUENCY = 100
# Doubts take a look at the text, so they are weighed only for this many times the pairs that are wanted.
_SHORTLIST_FACTOR = 3
_DOUBT_OF_KIND = 0.1


class _SynonymOffer(NamedTuple):
    """Two rows of the space. `cost` is minus their score, so that the best offers sort first."""

    cost: float
    row_a: int
    row_b: int


class SynonymFinder:
    """A reduced space of words with the text that it was counted from, which tells what kind of pair two terms are."""

    def __init__(self, space: Space) -> None:
        source = space.source
        if not isinstance(source, CorpusSource) or source.requested.rows != "words" or space.model.rows.vectors is None:
            raise InputError("Synonyms need a space of this store's words that has a reduction, such as svd.")
        self.space = space
        self.frequencies = space.frequencies
        self._labels = space.items
        self._language = source.language
        self.function_words = set(FUNCTION_WORDS.get(self._language, "").split() or language_stop_words(self._language))
        index = sub_corpus(source.current(), source.requested.where)
        self._text = text_of(CorpusLexicon(index, space.recipe.terms), space.recipe)
        self._kinds = CandidateKinds(self._text)

    def ranked_pairs(self, words: list[str] | None, *, min_frequency: int, count: int) -> list[tuple[str, str]]:
        """Return the best pairs for each of the `words` in turn. With none, return enough to choose `count` from.

        Those are ranked by their scores less any doubt. No pair is given twice, either way round.
        """
        listed_rows = [] if words is None else self.space.lookup.rows(words).tolist()
        rows = list(dict.fromkeys(listed_rows + self._common_rows(min_frequency)))
        if len(rows) < 2:
            return []
        if words is None:
            offers = self._shortlist(self._offers(rows, len(rows)), count)
        else:
            offers = self._offers(rows, len(listed_rows))
        pairs: dict[frozenset[int], tuple[str, str]] = {}
        for _, row_a, row_b in offers:
            pairs.setdefault(frozenset((row_a, row_b)), (self._labels[row_a], self._labels[row_b]))
        return list(pairs.values())

    def kind(self, row_a: int, row_b: int) -> str | None:
        """Return what else than synonyms the terms of two rows may be, as one of `_kinds.KINDS`, or None."""
        terms = self._terms(row_a, row_b)
        return self._kinds.of(*terms) if terms else None

    def _common_rows(self, min_frequency: int) -> list[int]:
        usable = np.flatnonzero((self.frequencies >= min_frequency) & (self.space.model.lengths > 0)).tolist()
        return [row for row in usable if self._is_content(self._labels[row])][:_MOST_TERMS]

    def _is_content(self, label: str) -> bool:
        # A contraction counts as its first word: "we" for "we're", and "do" for "don't".
        first_word = re.split("['’]", label.lower())[0]
        if label.endswith("'t"):
            first_word = first_word.removesuffix("n")
        return is_a_word(label) and first_word not in self.function_words

    def _offers(self, rows: list[int], count: int) -> list[_SynonymOffer]:
        """Return, for each of the first `count` of the rows in turn, its best pairs with any of the others."""
        neighbours, cosines = _nearest(unit(self.space.model.matrix[rows]))
        scores = np.round(_scores(neighbours, cosines, self.frequencies[rows]), 5)
        stems = self._stems(rows)
        offers = []
        for term in range(count):
            # A search engine's stemmer already joins a word's forms, and finds a word within a phrase.
            distinct = [
                _SynonymOffer(-score, rows[term], rows[other])
                for score, other in zip(scores[term].tolist(), neighbours[term].tolist(), strict=True)
                if not (stems[term] <= stems[other] or stems[other] <= stems[term])
            ]
            offers += sorted(distinct)[:_OFFERS_PER_TERM]
        return offers

    def _stems(self, rows: list[int]) -> list[set[str]]:
        """Return the stems of the words in each row's term."""
        terms = [self._labels[row].lower().replace("’", "'").split() for row in rows]
        try:
            return [set(TermMap(Terms(), self._language).stems(words)) for words in terms]
        except InputError:  # The language has no stemmer.
            return [set(words) for words in terms]

    def _shortlist(self, offers: list[_SynonymOffer], count: int) -> list[_SynonymOffer]:
        """Return the best of the offers, with the commoner term first in each, by their scores less any doubt."""
        distinct = {_SynonymOffer(cost, min(row_a, row_b), max(row_a, row_b)) for cost, row_a, row_b in offers}
        best = sorted(distinct)[: _SHORTLIST_FACTOR * count]
        return sorted(best, key=lambda offer: offer.cost + self._doubt(offer.row_a, offer.row_b))

    def _doubt(self, row_a: int, row_b: int) -> float:
        """Return what a pair loses for often standing together, and for looking like opposites or items of a list."""
        terms = self._terms(row_a, row_b)
        if not terms:
            return 0.0
        doubt = self._kinds.share_together(*terms)
        if self._kinds.of(*terms) in (OPPOSITE, LISTED):
            doubt += _DOUBT_OF_KIND
        return doubt

    def _terms(self, row_a: int, row_b: int) -> tuple[int, int] | None:
        """Return two rows' terms in the text, or None if it has lost one since the space was built."""
        keys = self.space.model.rows.keys
        term_a = self._text.terms.get(keys[row_a])
        term_b = self._text.terms.get(keys[row_b])
        return None if term_a is None or term_b is None else (term_a, term_b)


def _nearest(vectors: Array) -> tuple[Array, Array]:
    """Return the numbers of each unit vector's nearest others, in no order, and its cosines with them."""
    count = min(_NEIGHBOURS, len(vectors) - 1)
    neighbours = np.empty((len(vectors), count), np.int64)
    cosines = np.empty(neighbours.shape)
    with serial_blas():
        for part in slices(len(vectors), _TERMS_AT_ONCE):
            with_all = vectors[part] @ vectors.T
            np.fill_diagonal(with_all[:, part], -2)  # Below any cosine, so that no vector is its own neighbour.
            neighbours[part] = np.argpartition(-with_all, count - 1)[:, :count]
            cosines[part] = np.take_along_axis(with_all, neighbours[part], 1)
    return neighbours, cosines


def _scores(neighbours: Array, cosines: Array, frequencies: Array) -> Array:
    """Return terms × neighbours: how far two terms stand out among each other's neighbours (Conneau et al.).

    A pair loses for each term's crowding, the mean cosine with its neighbours. It gains by the log frequency of the
    rarer term, whose vector is the less sure.
    """
    crowding = cosines.mean(axis=1)
    trust = np.log(np.minimum(frequencies, _TRUSTED_FREQUENCY))
    pair_crowding = crowding[:, None] + crowding[neighbours]
    pair_trust = np.minimum(trust[:, None], trust[neighbours])
    scores: Array = cosines - _CROWDING_WEIGHT * pair_crowding + _TRUST_WEIGHT * pair_trust
    return scores
