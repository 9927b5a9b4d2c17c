"""Vectors for typed words, with stand-ins for those that the word space lacks."""

from collections.abc import Sequence
from functools import cached_property

import numpy as np

from firth._base._arrays import Array, unit
from firth.contexts.pairs._members import Locator
from firth.corpus._analyser import places_in
from firth.corpus._index import Index
from firth.space._space import Space
from firth.text._scan import PARAGRAPH

_REACH = 10
# Words with a larger share of the text than this tell less of their neighbours (Arora et al.).
_TELLING_SHARE = 1e-4


def is_filled(vectors: Array) -> Array:
    """Which rows are not all zeros."""
    return np.asarray(vectors.any(axis=1))


class WordVectors:
    """The space must have a reduction. `basis` tells it from any other."""

    def __init__(self, index: Index, space: Space, basis: str) -> None:
        self.index, self.space, self.basis = index, space, basis
        self._known: dict[str, Array] = {}

    @cached_property
    def by_key(self) -> dict[str, int]:
        model = self.space.model
        return {key: row for row, key in enumerate(model.rows.keys) if model.lengths[row]}

    def rows(self, words: Sequence[str]) -> Array:
        """-1 for a word that the space lacks."""
        keys = self.space.source.keys
        return np.array(
            [next((self.by_key[k] for k in keys(word) if k in self.by_key), -1) for word in words], np.int64
        )

    def units(self, rows: Array) -> Array:
        return unit(self.space.model.matrix[rows] * (rows >= 0)[:, None])

    def vectors(self, members: Sequence[str]) -> Array:
        """Unit vectors, or zeros. A member that the space lacks takes the sum of its words' or, for a single word,
        that of the commonest with its stem, or else of the words around its mentions.
        """
        if new := [member for member in dict.fromkeys(members) if member not in self._known]:
            vectors = self.units(rows := self.rows(new))
            if len(lacking := np.flatnonzero(rows < 0)):
                vectors[lacking] = self._stand_ins([new[n] for n in lacking.tolist()])
            self._known.update(zip(new, vectors, strict=True))
        return np.array([self._known[member] for member in members], np.float32).reshape(-1, self.space.dimensions)

    def _stand_ins(self, members: list[str]) -> Array:
        locator, vectors = Locator.of(self.index), np.zeros((len(members), self.space.dimensions), np.float32)
        single = {}
        for n, (member, own) in enumerate(zip(members, locator.members(members), strict=True)):
            words = [word for word, _ in self.index.tokeniser.split(member.replace("_", " "))]
            if len(words) > 1 and (parts := self.vectors(words)).any(axis=1).all():
                vectors[n] = parts.sum(axis=0)
            elif len(own) == 1:
                single[n] = own[0]
        if single and self.index.segments:
            terms, which = np.unique(np.array(list(single.values()), np.uint64), return_inverse=True)
            places, is_content = places_in(locator.content.terms, terms)
            labels = locator.content.labels
            found = self.units(
                self.rows([labels[at] if is_in else "" for at, is_in in zip(places, is_content, strict=True)])
            )
            if len(rest := np.flatnonzero(~found.any(axis=1))):
                found[rest] = self._from_contexts(locator, terms[rest])
            vectors[list(single)] = found[which]
        return unit(vectors)

    def _from_contexts(self, locator: Locator, terms: Array) -> Array:
        from scipy import sparse

        content, cells = locator.content, [np.empty((2, 0), np.int64)]
        for segment in self.index.segments:
            mentions = locator.mentions(segment, [(term,) for term in terms.tolist()])
            numbers = segment.pack.memo.get(("content", self.index.basis), lambda s=segment: locator.content_numbers(s))  # type: ignore[misc]
            for step in (-1, 1):
                here, owners = mentions.starts, mentions.members
                for _ in range(_REACH):
                    edge = here + (step > 0)
                    goes_on = (edge < len(segment.tokens)) & (segment.breaks[:].take(edge, mode="clip") < PARAGRAPH)
                    here, owners = here[goes_on] + step, owners[goes_on]
                    cells.append(np.vstack([owners, numbers[segment.tokens[:][here]]]))
        owners, words = np.hstack(cells)
        used, columns = np.unique(words[words >= 0], return_inverse=True)
        weights = 1 / (1 + content.frequencies[used] / (_TELLING_SHARE * self.index.token_count))
        counts = sparse.csr_array((weights[columns], (owners[words >= 0], columns)), shape=(len(terms), len(used)))
        found: Array = counts @ self.units(self.rows(list(content.labels.reordered(used))))
        return found
