"""One commit of a store, and the word space chosen in it, as the source of evidence about pairs."""

from collections.abc import Sequence
from functools import cached_property

from firth._api._state import State
from firth._errors import InputError
from firth.contexts._word_vectors import Words
from firth.contexts.pairs._members import Locator, Pair
from firth.relations._background import Background
from firth.relations._vectors import PairVectors, joined
from firth.space._space import Space


class Evidence:
    """The space is opened only if it is needed."""

    def __init__(self, state: State, space: str) -> None:
        self.state, self.index, self.space_name = state, state.index, space
        self.locator = Locator.of(self.index)

    @classmethod
    def of(cls, state: State, space: str) -> "Evidence":
        return state.index.memo.get((cls, space), lambda: cls(state, space))

    @cached_property
    def space(self) -> Space:
        if (recipe := self.state.recipe(self.space_name)) and recipe.rows != "words":
            raise InputError(f"Relations need a space of words, and {self.space_name} holds {recipe.rows}.")
        return self.state.space(self.space_name, lambda: self.index)

    @cached_property
    def words(self) -> Words:
        if self.space._model.rows.vectors is None:
            raise InputError("Relations need a word space with a reduction, such as the default one.")
        return Words(self.index, self.space, self.state.pack(self.space_name).seal["checksum"])

    @cached_property
    def background(self) -> Background:
        return Background(self.words)

    def vectors(self, pairs: Sequence[Pair]) -> PairVectors:
        return joined(self.words, self.background, pairs, self.background.seen(pairs))

    def why_unknown(self, pair: Pair) -> str:
        lacking = [member for member, vector in zip(pair, self.words.vectors(pair), strict=True) if not vector.any()]
        return "; ".join(f"{member}: {self.space.status(member)}" for member in dict.fromkeys(lacking))
