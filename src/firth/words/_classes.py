"""Classes of words, from seeds or labelled words. With two classes, that is semantic orientation."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from firth._api._arguments import word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._report import note, some
from firth._base._settings import checked_number
from firth._base._table import Table
from firth.words import _examples
from firth.words._vectors import Examples, commonest, labelled, listed, vectors_of

KIND = "word classifier"
_STRENGTH = 10


@dataclass(frozen=True)
class ClassifiedWord:
    """`orientation` is the log odds of the first of two labels. `nearest` are its label's likest examples."""

    word: str
    label: str | None
    probability: float | None
    orientation: float | None
    nearest: list[str]
    status: str


def _usable(word_space: WordSpace, examples: Examples) -> tuple[list[str], list[str]]:
    words, labels = labelled(examples, "a word")
    if lacking := [word for word, row in zip(words, word_space.words.rows(words), strict=True) if row < 0]:
        note(f"No vector for {len(lacking):,} of the {len(words):,} examples: {some(lacking)}.")
    firsts = dict(zip(reversed(words), reversed(labels), strict=True))
    if torn := sorted({word for word, label in zip(words, labels, strict=True) if firsts[word] != label}):
        note(f"These examples have more than one label: {some(torn)}.")
    return words, labels


def train(corpus: Corpus, name: str, examples: Examples, *, space: str = DEFAULT_SPACE) -> None:
    """Save labelled words in the store under `name`, for `classify`."""
    words, labels = _usable(word_space := word_space_of(corpus, space), examples)
    _examples.fitted(vectors_of(word_space, words), labels, _STRENGTH, balanced=True)
    _examples.save(corpus, name, words, labels, kind=KIND, space=space)


def classify(
    corpus: Corpus, examples: Examples | str, words: str | Iterable[str] | int = 5000, *, space: str = DEFAULT_SPACE
) -> Table[ClassifiedWord]:
    """Label words by logistic regression on the `examples`, or on those of a saved model with that name.

    Given a number of words, the commonest are labelled, and listed by label with the surest first.
    """
    if isinstance(examples, str):
        known, labels, details = _examples.opened(corpus, examples, KIND)
        word_space = word_space_of(corpus, details["space"])
    else:
        known, labels = _usable(word_space := word_space_of(corpus, space), examples)
    is_ranking = not isinstance(words, Iterable)
    given = (
        listed(words)
        if isinstance(words, Iterable)
        else commonest(word_space, checked_number("A count", words, 1, whole=True))
    )
    seeds, vectors, rows = (
        vectors_of(word_space, known),
        vectors_of(word_space, given),
        Table[ClassifiedWord](ClassifiedWord),
    )
    model = _examples.fitted(seeds, labels, _STRENGTH, balanced=True)
    names = model.classes_.tolist()
    members = [np.flatnonzero((np.array(labels) == name) & seeds.any(axis=1)) for name in names]
    for word, vector, chances in zip(given, vectors, model.predict_log_proba(vectors.astype(np.float64)), strict=True):
        if not vector.any():
            rows.append(ClassifiedWord(word, None, None, None, [], word_space.space.status(word)))
            continue
        best, first = int(chances.argmax()), names.index(labels[0])
        odds = round(float(chances[first] - chances[1 - first]), 6) if len(names) == 2 else None
        nearest = members[best][np.argsort(-(seeds[members[best]] @ vector), kind="stable")[:3]]
        rows.append(
            ClassifiedWord(
                word, names[best], round(float(np.exp(chances[best])), 6), odds, [known[at] for at in nearest], "ok"
            )
        )
    if is_ranking:
        rows.sort(key=lambda row: (labels.index(str(row.label)), -(row.probability or 0), row.word))
    return rows
