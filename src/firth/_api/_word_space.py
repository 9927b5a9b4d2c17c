"""One word space at one commit: what `documents`, `words`, `relations` and `phrases` all stand on."""

from functools import cached_property, lru_cache

from firth._api._commit import Commit
from firth._base._arrays import Array
from firth._base._errors import InputError
from firth._base._report import note, quiet
from firth.contexts._space_text import SpaceText
from firth.contexts._word_vectors import WordVectors
from firth.space._model import Model
from firth.space._rows import Rows
from firth.space._space import Space
from firth.space._svd import SVD
from firth.text._english import CLOSED_CLASS_TAGS, key_of
from firth.text._terms import Terms

_REMEMBERED_WORDS = 1 << 16


class WordSpace:
    """A space whose rows are words, with the text of the same commit. Get one from `WordSpace.of`.

    - `space`: the space as it was saved, and `recipe` its recipe, or None if it was imported.
    - `words`: dense unit vectors for typed words.
    - `text`: the corpus as rows of the space.
    - `fingerprint`: what tells this space from any other, for the keys of caches.

    Each part is made when it is first needed, and kept until the store changes.
    """

    def __init__(self, commit: Commit, name: str) -> None:
        self.recipe = commit.recipe(name)
        if self.recipe and self.recipe.rows != "words":
            raise InputError(f"This needs a space of words, and {name} holds {self.recipe.rows}.")
        self.name = name
        self.index = commit.index
        self.space = commit.space(name)
        self.terms = self.recipe.terms if self.recipe else Terms()
        self.fingerprint: str = commit.space_pack(name).seal["checksum"]
        self._remembered_row = lru_cache(_REMEMBERED_WORDS)(lambda word: int(self.words.rows([word])[0]))

    @classmethod
    def of(cls, commit: Commit, name: str) -> "WordSpace":
        """Return the commit's word space of this name, which all callers share. Say once if it is out of date."""
        word_space = commit.index.memo.get((cls, name), lambda: cls(commit, name))
        word_space.space.source.warn_if_stale()
        return word_space

    @property
    def is_reduced(self) -> bool:
        """Whether the saved space has dense vectors of its own."""
        return self.space.model.rows.vectors is not None

    @cached_property
    def words(self) -> WordVectors:
        """Unit vectors for typed words. If the space has no reduction, they come from its SVD."""
        model = self.space.model
        if not self.is_reduced:
            vectors = self.index.cached(("stand-in svd", self.fingerprint), self._svd)["vectors"]
            rows = Rows(model.rows.labels, model.rows.keys, model.rows.frequencies, vectors=vectors)
            model = Model.of(rows, (), (), "cosine")
        return WordVectors(self.index, Space(model, self.space.source, ()), self.fingerprint)

    def _svd(self) -> dict[str, Array]:
        note("This space has no reduction, so most methods use its SVD.")
        with quiet():
            return {"vectors": Model.fit(self.space.model.rows.copy(), [SVD()]).matrix}

    @cached_property
    def text(self) -> SpaceText:
        """The corpus as this space sees it: each token's row, and each row's share of the text."""
        return SpaceText(self.index, self.words, self.terms)

    def row(self, word: str) -> int:
        """Return the word's row in the space, or -1 if it has no vector."""
        return self._remembered_row(word)

    def is_content(self, word: str) -> bool:
        """Return whether this is a content word. In English, *have* and *do* are, since they can be main verbs."""
        if self.index.language == "en":
            return key_of(word) not in CLOSED_CLASS_TAGS or "VERB" in CLOSED_CLASS_TAGS[key_of(word)]
        return bool(self.text.locator.content_words_in(word))
