"""One commit of a store, and the word space chosen in it, as the source of evidence about pairs."""

from collections.abc import Sequence
from functools import cached_property

from firth._api._commit import Commit
from firth._api._word_space import WordSpace
from firth._base._errors import InputError
from firth.contexts._word_vectors import WordVectors
from firth.contexts.pairs._members import Locator, Pair
from firth.relations._background import Background
from firth.relations._vectors import PairVectors, joined
from firth.space._space import Space


class PairEvidence:
    """The space is opened only if it is needed."""

    def __init__(self, commit: Commit, space: str) -> None:
        self.commit, self.index, self.space_name = commit, commit.index, space
        self.locator = Locator.of(self.index)

    @classmethod
    def of(cls, commit: Commit, space: str) -> "PairEvidence":
        return commit.index.memo.get((cls, space), lambda: cls(commit, space))

    @cached_property
    def word_space(self) -> WordSpace:
        return WordSpace.of(self.commit, self.space_name)

    @property
    def space(self) -> Space:
        return self.word_space.space

    @property
    def words(self) -> WordVectors:
        if not self.word_space.is_reduced:
            raise InputError("Relations need a word space with a reduction, such as the default one.")
        return self.word_space.words

    @cached_property
    def background(self) -> Background:
        return Background(self.words)

    def vectors(self, pairs: Sequence[Pair]) -> PairVectors:
        return joined(self.words, self.background, pairs, self.background.seen(pairs))

    def why_unknown(self, pair: Pair) -> str:
        lacking = [member for member, vector in zip(pair, self.words.vectors(pair), strict=True) if not vector.any()]
        return "; ".join(f"{member}: {self.space.status(member)}" for member in dict.fromkeys(lacking))
