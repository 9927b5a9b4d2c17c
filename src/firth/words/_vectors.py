"""The vectors of typed words, and the reason where there is none."""

from collections.abc import Iterable, Sequence

from firth._api._word_space import WordSpace
from firth._base._arrays import Array
from firth.space._space import Space


def vectors_of(word_space: WordSpace, words: Sequence[str]) -> Array:
    """Return the words' unit vectors, as words × dimensions. A word that the space lacks has a row of zeros."""
    return word_space.words.units(word_space.words.rows(words))


def why_lacking(space: Space, lacking: Iterable[str]) -> str:
    """Return the status of a row whose words have no vector, such as `zzz: absent; the: stop word`."""
    return "; ".join(f"{word}: {space.status(word)}" for word in lacking)
