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
    """What a store says about pairs: where its text has their members, and their vectors in a word space.

    The space is opened only if it is needed, so patterns can be found in a store that has none.
    """

    def __init__(self, commit: Commit, space: str) -> None:
        self.commit = commit
        self.index = commit.index
        self.space_name = space
        self.locator = Locator.of(self.index)

    @classmethod
    def of(cls, commit: Commit, space: str) -> "PairEvidence":
        """Return the evidence of this commit and space, which all callers share."""
        return commit.index.memo.get((cls, space), lambda: cls(commit, space))

    @cached_property
    def word_space(self) -> WordSpace:
        """The word space, opened on first use."""
        return WordSpace.of(self.commit, self.space_name)

    @property
    def space(self) -> Space:
        """The word space as it was saved."""
        return self.word_space.space

    @property
    def words(self) -> WordVectors:
        """Unit vectors for the pairs' members."""
        if not self.word_space.is_reduced:
            raise InputError("Relations need a word space with a reduction, such as the default one.")
        return self.word_space.words

    @cached_property
    def background(self) -> Background:
        """What the corpus's own pairs teach. It is fitted on first use, and cached in the store."""
        return Background(self.words)

    def vectors(self, pairs: Sequence[Pair]) -> PairVectors:
        """Return the pairs' vectors by the method `joined`."""
        return joined(self.words, self.background, pairs, self.background.seen(pairs))

    def why_unknown(self, pair: Pair) -> str:
        """Return why each member that has no vector has none, or an empty string."""
        lacking = [member for member, vector in zip(pair, self.words.vectors(pair), strict=True) if not vector.any()]
        return "; ".join(f"{member}: {self.space.status(member)}" for member in dict.fromkeys(lacking))
