"""Vectors for typed words, with stand-ins for those that the word space lacks."""

from collections.abc import Sequence
from functools import cached_property, partial

import numpy as np

from firth._base._arrays import Array, unit
from firth.contexts._segment_search import can_step
from firth.contexts.pairs._members import Locator
from firth.corpus._analyser import places_in
from firth.corpus._index import Index
from firth.space._space import Space
from firth.text._scan import PARAGRAPH

# How many tokens on each side of a word make its stand-in.
_REACH = 10
# Words with a larger share of the text than this tell less of their neighbours (Arora et al.).
_TELLING_SHARE = 1e-4


def is_filled(vectors: Array) -> Array:
    """Return for each row whether it is not all zeros."""
    return np.asarray(vectors.any(axis=1))


class WordVectors:
    """Unit vectors from a word space, which must have a reduction. `fingerprint` tells that space from any other."""

    def __init__(self, index: Index, space: Space, fingerprint: str) -> None:
        self.index = index
        self.space = space
        self.fingerprint = fingerprint
        self._remembered: dict[str, Array] = {}

    @cached_property
    def by_key(self) -> dict[str, int]:
        """The row of each word whose vector is not zero, by its key."""
        model = self.space.model
        return {key: row for row, key in enumerate(model.rows.keys) if model.lengths[row]}

    def rows(self, words: Sequence[str]) -> Array:
        """Return each typed word's row, or -1 if the space lacks it."""
        keys_of = self.space.source.keys
        rows = [next((self.by_key[key] for key in keys_of(word) if key in self.by_key), -1) for word in words]
        return np.array(rows, np.int64)

    def units(self, rows: Array) -> Array:
        """Return the unit vector of each row, or zeros for -1."""
        return unit(self.space.model.matrix[rows] * (rows >= 0)[:, None])

    def vectors(self, members: Sequence[str]) -> Array:
        """Return a unit vector for each word or phrase, or zeros if nothing can stand in for it.

        A phrase that the space lacks takes the sum of its words' vectors. A single word takes that of the commonest
        word with its stem, or else the sum of those of the words around its mentions.
        """
        new_members = [member for member in dict.fromkeys(members) if member not in self._remembered]
        if new_members:
            rows = self.rows(new_members)
            vectors = self.units(rows)
            lacking = np.flatnonzero(rows < 0)
            if len(lacking):
                vectors[lacking] = self._stand_ins([new_members[place] for place in lacking.tolist()])
            self._remembered.update(zip(new_members, vectors, strict=True))
        return np.array([self._remembered[member] for member in members], np.float32).reshape(-1, self.space.dimensions)

    def _stand_ins(self, members: list[str]) -> Array:
        """Return unit vectors, or zeros, for words and phrases that have no row."""
        locator = Locator.of(self.index)
        vectors = np.zeros((len(members), self.space.dimensions), np.float32)
        single_terms = {}
        for place, (member, terms) in enumerate(zip(members, locator.members(members), strict=True)):
            words = [word for word, _ in self.index.tokeniser.split(member.replace("_", " "))]
            word_vectors = self.vectors(words) if len(words) > 1 else None
            if word_vectors is not None and is_filled(word_vectors).all():
                vectors[place] = word_vectors.sum(axis=0)
            elif len(terms) == 1:
                single_terms[place] = terms[0]
        if single_terms and self.index.segments:
            stems, stem_of_word = np.unique(np.array(list(single_terms.values()), np.uint64), return_inverse=True)
            vectors[list(single_terms)] = self._for_stems(locator, stems)[stem_of_word]
        return unit(vectors)

    def _for_stems(self, locator: Locator, stems: Array) -> Array:
        """Return for each stem, given as its hash, the vector of its commonest word, or else one from its contexts."""
        places, is_content = places_in(locator.content.terms, stems)
        labels = locator.content.labels
        words = [labels[place] if is_known else "" for place, is_known in zip(places, is_content, strict=True)]
        vectors = self.units(self.rows(words))
        lacking = np.flatnonzero(~is_filled(vectors))
        if len(lacking):
            vectors[lacking] = self._from_contexts(locator, stems[lacking])
        return vectors

    def _from_contexts(self, locator: Locator, stems: Array) -> Array:
        """Return for each stem the sum of the vectors of the content words near its mentions.

        A word whose share of the text is p has the weight a / (a + p), where a is `_TELLING_SHARE`.
        """
        from scipy import sparse

        content = locator.content
        owners, neighbours = self._neighbours(locator, stems)
        is_content = neighbours >= 0
        words, columns = np.unique(neighbours[is_content], return_inverse=True)
        weights = 1 / (1 + content.frequencies[words] / (_TELLING_SHARE * self.index.token_count))
        counts = sparse.csr_array((weights[columns], (owners[is_content], columns)), shape=(len(stems), len(words)))
        sums: Array = counts @ self.units(self.rows(list(content.labels.reordered(words))))
        return sums

    def _neighbours(self, locator: Locator, stems: Array) -> tuple[Array, Array]:
        """Return, for each token near a mention, the number of that stem, and its number as a content word or -1."""
        columns = [np.empty((2, 0), np.int64)]
        for segment in self.index.segments:
            mentions = locator.mentions(segment, [(stem,) for stem in stems.tolist()])
            numbers = segment.pack.memo.get(
                ("content", self.index.fingerprint), partial(locator.content_numbers, segment)
            )
            for step in (-1, 1):
                here = mentions.starts
                owners = mentions.members
                for _ in range(_REACH):
                    goes_on = can_step(segment, here, step, boundary=PARAGRAPH)
                    here = here[goes_on] + step
                    owners = owners[goes_on]
                    columns.append(np.vstack([owners, numbers[segment.tokens[:][here]]]))
        stem_numbers, content_numbers = np.hstack(columns)
        return stem_numbers, content_numbers
