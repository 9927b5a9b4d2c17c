"""An existing thesaurus, which is words with their classes: placing new words in it, and blending a space with it."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._arrays import Numbering, unit
from firth._base._errors import InputError
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.space._model import Model
from firth.space._rows import Rows
from firth.space._source import NoText
from firth.space._space import Space
from firth.words._vectors import Examples, labelled, listed, vectors_of

_VOTERS, _SHARPNESS = 10, 10
_ROUNDS = 10


@dataclass(frozen=True)
class Placed:
    """`share` is the label's part of the vote among the nearest entries, and `nearest` are those that voted for it."""

    word: str
    label: str | None
    share: float | None
    nearest: list[str]
    status: str


def place(
    corpus: Corpus,
    thesaurus: Examples,
    words: str | Iterable[str],
    k: int = 1,
    *,
    space: str = DEFAULT_SPACE,
) -> Table[Placed]:
    """The `k` likeliest classes for each word, by a vote of its nearest entries other than itself."""
    word_space, (entries, labels) = word_space_of(corpus, space), labelled(thesaurus, "a word", 1)
    k, given, rows = checked_number("k", k, 1, whole=True), listed(words), Table[Placed](Placed)
    places = word_space.words.rows(entries)
    known = word_space.words.units(places)
    for word, vector in zip(given, vectors_of(word_space, given), strict=True):
        cosines = np.where((places >= 0) & (places != word_space.row(word)), known @ vector, 0)
        voters = np.argsort(-cosines, kind="stable")[: min(_VOTERS, np.count_nonzero(cosines > 0))].tolist()
        votes: dict[str, float] = {}
        for voter in voters:
            votes[labels[voter]] = votes.get(labels[voter], 0) + float(np.exp(_SHARPNESS * cosines[voter]))
        for label in sorted(votes, key=lambda own: -votes[own])[:k]:
            nearest = [entries[voter] for voter in voters if labels[voter] == label][:3]
            rows.append(Placed(word, label, round(votes[label] / sum(votes.values()), 6), nearest, "ok"))
        if not votes:
            rows.append(
                Placed(word, None, None, [], "near no entry" if vector.any() else word_space.space.status(word))
            )
    return rows


def blend(corpus: Corpus, thesaurus: Examples, weight: float = 0.5, *, space: str = DEFAULT_SPACE) -> Space:
    """A space in which each listed word has moved, by this `weight`, towards the centres of its classes.

    It can be saved, and is then like an imported one: it has no contexts to explain it.
    """
    from scipy import sparse

    word_space, (entries, labels) = word_space_of(corpus, space), labelled(thesaurus, "a word", 1)
    weight, rows, model = (
        checked_number("weight", weight, 0, 1),
        word_space.words.rows(entries),
        word_space.words.space.model,
    )
    if not (rows >= 0).any():
        raise InputError("No word of the thesaurus has a vector.")
    moved, which = np.unique(rows[rows >= 0], return_inverse=True)
    classes = Numbering().number(labels)[rows >= 0]
    members, vectors = sparse.csr_array((np.ones(len(which)), (which, classes))) > 0, unit(model.matrix)
    own = vectors[moved]
    for _ in range(_ROUNDS):
        vectors[moved] = unit((1 - weight) * own + weight * unit(members @ unit(members.T @ vectors[moved])))
    blended = Rows(model.rows.labels, model.rows.labels, np.zeros(len(vectors), np.int64), vectors=vectors)
    return Space(Model.of(blended, (), (), "cosine"), NoText(word_space.index.language), ())
