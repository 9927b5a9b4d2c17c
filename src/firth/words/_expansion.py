"""Growing a class of terms from a few seeds."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._base._arrays import unit
from firth._base._errors import InputError
from firth._base._report import note, some
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.space._neighbours import nearest_in_angle
from firth.words._vectors import listed, vectors_of

_SHORTLIST = 2000


@dataclass(frozen=True)
class Member:
    """`nearest` are the seeds most like it."""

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
    """The `k` words most like the seeds as a whole, other than their own forms.

    A word loses by as much as it is nearer to one of the `negatives` than the seeds are.
    """
    word_space, k = word_space_of(corpus, space), checked_number("k", k, 1, whole=True)
    against = [negatives] if isinstance(negatives, str) else list(negatives)
    wanted, unwanted = listed(seeds, "The seeds"), against and listed(against, "The negatives")
    if both := [word for word in unwanted if word in wanted]:
        raise InputError(f"{both[0]!r} is both a seed and a negative.")
    if lacking := [word for word in [*wanted, *unwanted] if word_space.row(word) < 0]:
        note(f"No vector for {some(lacking)}.")
    if not (wanted := [word for word in wanted if word not in lacking]):
        raise InputError("None of the seeds has a vector.")
    model, good, bad = word_space.words.space.model, vectors_of(word_space, wanted), vectors_of(word_space, unwanted)
    centre, given = unit(good.sum(axis=0)[None]), set(map(word_space.text.family, [*wanted, *unwanted]))
    near = nearest_in_angle(model, centre, np.flatnonzero(model.lengths), _SHORTLIST + k)
    # A word's forms are one find, under the shortest of them.
    forms: dict[int, str] = {}
    for row in sorted(near, key=lambda row: len(row.item)):
        forms.setdefault(word_space.text.family(row.item), row.item)
    if not (words := sorted(word for family, word in forms.items() if family not in given)):
        return Table(Member)
    vectors = vectors_of(word_space, words)
    penalties = (vectors @ bad.T - (good @ bad.T).mean(axis=0)).max(axis=1, initial=0)
    scores = ((vectors @ good.T).mean(axis=1) - penalties).astype(float).round(6)
    rows, counted = Table[Member](Member), word_space.space.model.rows
    for at in np.argsort(-scores, kind="stable")[:k].tolist():
        frequency = int(counted.frequencies[word_space.row(words[at])]) if counted.blocks else None
        nearest = [wanted[seed] for seed in np.argsort(-(good @ vectors[at]), kind="stable")[:2]]
        rows.append(Member(words[at], float(scores[at]), frequency, nearest))
    return rows
