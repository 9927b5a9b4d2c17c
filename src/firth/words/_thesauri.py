"""An existing thesaurus, which is words with their classes: placing new words in it, and blending a space with it."""

from collections import defaultdict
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
from firth.words._arguments import Examples, texts_and_labels, words_of
from firth.words._vectors import vectors_of

_VOTERS = 10
_SHARPNESS = 10
_NEAREST_SHOWN = 3
_BLENDING_ROUNDS = 10


@dataclass(frozen=True)
class Placed:
    """A class for a word. `share` is its part of the vote, and `nearest` are entries that voted for it."""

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
    """Return the `k` likeliest classes for each word, by a vote of the ten nearest entries other than itself.

    The `thesaurus` is pairs of a word and its class, or a mapping from each class to its words. An entry's vote
    weighs exp(10 × cosine).

    Each row has the `word`, the `label` of a class, that class's `share` of the vote, and the `nearest` entries that
    voted for it. A word with no class has one row, whose `status` says why.

    >>> import firth
    >>> texts = ["we feed the furry cat", "we feed the furry dog", "they park a rusty bus", "they park a rusty van"]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=texts * 5)
    >>> [(row.label, row.nearest) for row in firth.words.place(corpus, {"pet": ["cat"], "vehicle": ["bus"]}, "van")]
    [('vehicle', ['bus'])]
    """
    word_space = word_space_of(corpus, space)
    entries, labels = texts_and_labels(thesaurus, "a word", fewest_labels=1)
    k = checked_number("k", k, 1, whole=True)
    words = words_of(words)
    entry_rows = word_space.words.rows(entries)
    entry_vectors = word_space.words.units(entry_rows)

    rows = Table[Placed](Placed)
    for word, vector in zip(words, vectors_of(word_space, words), strict=True):
        may_vote = (entry_rows >= 0) & (entry_rows != word_space.row(word))
        cosines = np.where(may_vote, entry_vectors @ vector, 0)
        voter_count = min(_VOTERS, np.count_nonzero(cosines > 0))
        voters = np.argsort(-cosines, kind="stable")[:voter_count].tolist()
        if not voters:
            status = "near no entry" if vector.any() else word_space.space.status(word)
            rows.append(Placed(word, None, None, [], status))
            continue
        votes = defaultdict[str, float](float)
        for voter in voters:
            votes[labels[voter]] += float(np.exp(_SHARPNESS * cosines[voter]))
        for label in sorted(votes, key=lambda label: -votes[label])[:k]:
            share = round(votes[label] / sum(votes.values()), 6)
            nearest = [entries[voter] for voter in voters if labels[voter] == label]
            rows.append(Placed(word, label, share, nearest[:_NEAREST_SHOWN], "ok"))
    return rows


def blend(corpus: Corpus, thesaurus: Examples, weight: float = 0.5, *, space: str = DEFAULT_SPACE) -> Space:
    """Return a space in which each word of the `thesaurus` has moved towards the centres of its classes.

    The thesaurus is as for `place`. A `weight` of 0 leaves a word where it is, and 1 puts it at those centres.
    The space can be saved with `Corpus.save_space`, and is then like an imported one: it has no contexts to explain it.

    >>> import firth
    >>> texts = ["we feed the furry cat", "we feed the furry dog", "they park a rusty bus", "they park a rusty van"]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=texts * 5)
    >>> blended = firth.words.blend(corpus, {"ours": ["dog", "van"]})
    >>> corpus.space().similarity("dog", "van") < 0.1
    True
    >>> round(blended.similarity("dog", "van"), 1)
    0.7
    """
    from scipy import sparse

    word_space = word_space_of(corpus, space)
    entries, labels = texts_and_labels(thesaurus, "a word", fewest_labels=1)
    weight = checked_number("weight", weight, 0, 1)
    entry_rows = word_space.words.rows(entries)
    has_vector = entry_rows >= 0
    if not has_vector.any():
        raise InputError("No word of the thesaurus has a vector.")
    moved_rows, word_of_entry = np.unique(entry_rows[has_vector], return_inverse=True)
    class_of_entry = Numbering().number(labels)[has_vector]
    # Moved words × classes.
    is_member = sparse.csr_array((np.ones(len(word_of_entry)), (word_of_entry, class_of_entry))) > 0

    model = word_space.words.space.model
    vectors = unit(model.matrix)
    originals = vectors[moved_rows]
    for _ in range(_BLENDING_ROUNDS):
        centres = unit(is_member.T @ vectors[moved_rows])
        targets = unit(is_member @ centres)
        vectors[moved_rows] = unit((1 - weight) * originals + weight * targets)
    frequencies = np.zeros(len(vectors), np.int64)
    rows = Rows(model.rows.labels, model.rows.labels, frequencies, vectors=vectors)
    return Space(Model.of(rows, (), (), "cosine"), NoText(word_space.index.language), ())
