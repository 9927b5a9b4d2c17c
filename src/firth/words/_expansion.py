"""Growing a class of terms from a few seeds."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._arrays import Array, unit
from firth._base._errors import InputError
from firth._base._report import note, some
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.space._neighbours import nearest_in_angle
from firth.words._arguments import words_of
from firth.words._vectors import vectors_of

# How many words, beyond those asked for, are scored in full.
_SHORTLIST = 2000
_NEAREST_SHOWN = 2


@dataclass(frozen=True)
class Member:
    """A word that belongs with the seeds. `nearest` are the seeds most like it."""

    word: str
    score: float
    frequency: int | None
    nearest: list[str]


def expand(
    corpus: Corpus,
    seeds: str | Iterable[str],
    k: int = 20,
    *,
    negatives: Iterable[str] = (),
    space: str = DEFAULT_SPACE,
) -> Table[Member]:
    """Return the `k` words most like the `seeds` as a whole, other than the seeds' own forms.

    `negatives` are words that do not belong. A word's `score` is its mean cosine with the seeds, less a penalty:
    the most by which its cosine with a negative exceeds the seeds' mean cosine with that negative.

    Each row also has the `word`, its `frequency` (None in an imported
    space) and the `nearest` seeds.

    >>> import firth
    >>> texts = [f"we feed the furry {pet}" for pet in ("cat", "dog", "rabbit")] + ["they park a rusty van"]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=texts * 5)
    >>> [(row.word, row.frequency) for row in firth.words.expand(corpus, ["cat", "dog"], k=1)]
    [('rabbit', 5)]
    """
    word_space = word_space_of(corpus, space)
    k = checked_number("k", k, 1, whole=True)
    seeds, negatives = _checked_seeds(word_space, seeds, negatives)
    seed_vectors = vectors_of(word_space, seeds)
    words = _candidates(word_space, seed_vectors, _SHORTLIST + k, excluded=seeds + negatives)
    if not words:
        return Table(Member)

    vectors = vectors_of(word_space, words)
    negative_vectors = vectors_of(word_space, negatives)
    seeds_to_negatives = (seed_vectors @ negative_vectors.T).mean(axis=0)
    penalties = (vectors @ negative_vectors.T - seeds_to_negatives).max(axis=1, initial=0)
    scores = ((vectors @ seed_vectors.T).mean(axis=1) - penalties).astype(float).round(6)

    space_rows = word_space.space.model.rows
    members = Table[Member](Member)
    for candidate in np.argsort(-scores, kind="stable")[:k].tolist():
        word = words[candidate]
        frequency = int(space_rows.frequencies[word_space.row(word)]) if space_rows.blocks else None
        by_likeness = np.argsort(-(seed_vectors @ vectors[candidate]), kind="stable")
        nearest = [seeds[seed] for seed in by_likeness[:_NEAREST_SHOWN]]
        members.append(Member(word, float(scores[candidate]), frequency, nearest))
    return members


def _checked_seeds(
    word_space: WordSpace, seeds: str | Iterable[str], negatives: Iterable[str]
) -> tuple[list[str], list[str]]:
    """Return the seeds that have a vector, and all the negatives."""
    seeds = words_of(seeds, "The seeds")
    negatives = [negatives] if isinstance(negatives, str) else list(negatives)
    negatives = words_of(negatives, "The negatives") if negatives else []
    for word in negatives:
        if word in seeds:
            raise InputError(f"{word!r} is both a seed and a negative.")
    lacking = [word for word in seeds + negatives if word_space.row(word) < 0]
    if lacking:
        note(f"No vector for {some(lacking)}.")
    usable = [word for word in seeds if word not in lacking]
    if not usable:
        raise InputError("None of the seeds has a vector.")
    return usable, negatives


def _candidates(word_space: WordSpace, seed_vectors: Array, count: int, *, excluded: list[str]) -> list[str]:
    """Return, in alphabetical order, those of the `count` words nearest the seeds that are no form of the `excluded`.

    The forms of a word are one candidate, under the shortest of them.
    """
    model = word_space.words.space.model
    centre = unit(seed_vectors.sum(axis=0)[None])
    neighbours = nearest_in_angle(model, centre, np.flatnonzero(model.lengths), count)
    shortest_forms: dict[int, str] = {}
    for word in sorted((neighbour.item for neighbour in neighbours), key=len):
        shortest_forms.setdefault(word_space.text.family(word), word)
    excluded_families = {word_space.text.family(word) for word in excluded}
    return sorted(word for family, word in shortest_forms.items() if family not in excluded_families)
