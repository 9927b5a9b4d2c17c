"""Classes of words, from seeds or labelled words. With two classes, that is semantic orientation."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np

from firth._api._corpus import DEFAULT_SPACE, Corpus
from firth._report import note, some
from firth._settings import checked_number
from firth._table import Table
from firth.phrases._evidence import Evidence
from firth.words import _examples
from firth.words._vectors import Examples, commonest, evidence_of, labelled, listed, vectors_of

KIND = "word classifier"
_STRENGTH = 10


@dataclass(frozen=True)
class Classified:
    """`orientation` is the log odds of the first of two labels. `nearest` are its label's likest examples."""

    word: str
    label: str | None
    probability: float | None
    orientation: float | None
    nearest: list[str]
    status: str


def _usable(evidence: Evidence, examples: Examples) -> tuple[list[str], list[str]]:
    words, labels = labelled(examples, "a word")
    if lacking := [word for word, row in zip(words, evidence.words.rows(words), strict=True) if row < 0]:
        note(f"No vector for {len(lacking):,} of the {len(words):,} examples: {some(lacking)}.")
    firsts = dict(zip(reversed(words), reversed(labels), strict=True))
    if torn := sorted({word for word, label in zip(words, labels, strict=True) if firsts[word] != label}):
        note(f"These examples have more than one label: {some(torn)}.")
    return words, labels


def train(corpus: Corpus, name: str, examples: Examples, *, space: str = DEFAULT_SPACE) -> None:
    """Save labelled words in the store under `name`, for `classify`."""
    words, labels = _usable(evidence := evidence_of(corpus, space), examples)
    _examples.fitted(vectors_of(evidence, words), labels, _STRENGTH, balanced=True)
    _examples.save(corpus, name, words, labels, kind=KIND, space=space)


def classify(
    corpus: Corpus, examples: Examples | str, words: str | Iterable[str] | int = 5000, *, space: str = DEFAULT_SPACE
) -> Table[Classified]:
    """Label words by logistic regression on the `examples`, or on those of a saved model with that name.

    Given a number of words, the commonest are labelled, and listed by label with the surest first.
    """
    if isinstance(examples, str):
        known, labels, details = _examples.opened(corpus, examples, KIND)
        evidence = evidence_of(corpus, details["space"])
    else:
        known, labels = _usable(evidence := evidence_of(corpus, space), examples)
    is_ranking = not isinstance(words, Iterable)
    given = (
        listed(words)
        if isinstance(words, Iterable)
        else commonest(evidence, checked_number("A count", words, 1, whole=True))
    )
    seeds, vectors, rows = vectors_of(evidence, known), vectors_of(evidence, given), Table[Classified](Classified)
    model = _examples.fitted(seeds, labels, _STRENGTH, balanced=True)
    names = model.classes_.tolist()
    members = [np.flatnonzero((np.array(labels) == name) & seeds.any(axis=1)) for name in names]
    for word, vector, chances in zip(given, vectors, model.predict_log_proba(vectors.astype(np.float64)), strict=True):
        if not vector.any():
            rows.append(Classified(word, None, None, None, [], evidence.space.status(word)))
            continue
        best, first = int(chances.argmax()), names.index(labels[0])
        odds = round(float(chances[first] - chances[1 - first]), 6) if len(names) == 2 else None
        nearest = members[best][np.argsort(-(seeds[members[best]] @ vector), kind="stable")[:3]]
        rows.append(
            Classified(
                word, names[best], round(float(np.exp(chances[best])), 6), odds, [known[at] for at in nearest], "ok"
            )
        )
    if is_ranking:
        rows.sort(key=lambda row: (labels.index(str(row.label)), -(row.probability or 0), row.word))
    return rows
