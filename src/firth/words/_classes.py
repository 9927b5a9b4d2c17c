"""Classes of words, from seeds or labelled words. With two classes, that is semantic orientation."""

from collections.abc import Iterable
from dataclasses import dataclass
from itertools import groupby, islice

import numpy as np

from firth._api._arguments import word_space_of
from firth._api._commit import DEFAULT_SPACE
from firth._api._corpus import Corpus
from firth._api._word_space import WordSpace
from firth._base._report import note, some
from firth._base._settings import checked_count, checked_number
from firth._base._table import Table
from firth.words._arguments import Examples, texts_and_labels, words_of
from firth.words._examples import TrainingSet, examples_by_label, fit_classifier
from firth.words._vectors import vectors_of
from firth.words._vocabulary import commonest_content_words

_KIND = "word classifier"
_STRENGTH = 10
_NEAREST_SHOWN = 3


@dataclass(frozen=True)
class ClassifiedWord:
    """A word with its likeliest label. `orientation` is the log odds of the first of two labels."""

    word: str
    label: str | None
    probability: float | None
    orientation: float | None
    nearest: list[str]
    status: str


def train(corpus: Corpus, name: str, examples: Examples, *, space: str = DEFAULT_SPACE) -> None:
    """Save labelled words in the store under `name`, for `classify`.

    `examples` are pairs of a word and its label, or a mapping from each label to its words.
    """
    word_space = word_space_of(corpus, space)
    training = _training_set(word_space, examples)
    # Fitting refuses examples that cannot teach, before they are saved.
    fit_classifier(vectors_of(word_space, training.texts), training.labels, strength=_STRENGTH, balanced=True)
    training.save(corpus, name, _KIND)


def classify(
    corpus: Corpus,
    examples: Examples | str,
    words: str | Iterable[str] | int = 5000,
    *,
    k: int | None = None,
    space: str = DEFAULT_SPACE,
) -> Table[ClassifiedWord]:
    """Label words by logistic regression on the vectors of some examples.

    - `examples`: pairs of a word and its label; a mapping from each label to its words; or the name that `train`
      saved them under, which brings its own `space`.
    - `words`: the words to label. Or a number: that many of the commonest content words are labelled, and listed
      by label with the surest first.
    - `k`: where `words` is a number, the most to list for each label. By default all are listed.

    Each row has the `word`, its `label`, that label's `probability`, and the label's `nearest` examples. With two
    labels, `orientation` is the log odds of the first. A word with no vector has only a `status` that says why.

    >>> import firth
    >>> texts = ["we feed the furry cat", "we feed the furry dog", "they park a rusty bus", "they park a rusty van"]
    >>> corpus = firth.Corpus.build("tiny.firth", texts=texts * 5)
    >>> rows = firth.words.classify(corpus, {"pet": ["cat"], "vehicle": ["bus"]}, ["dog", "van"])
    >>> [(row.word, row.label, row.nearest) for row in rows]
    [('dog', 'pet', ['cat']), ('van', 'vehicle', ['bus'])]
    """
    if k is not None:
        k = checked_number("k", k, 1, whole=True)
    if isinstance(examples, str):
        training = TrainingSet.open(corpus, examples, _KIND)
        word_space = word_space_of(corpus, training.space)
    else:
        word_space = word_space_of(corpus, space)
        training = _training_set(word_space, examples)
    if isinstance(words, Iterable):
        return _classified(word_space, training, words_of(words))

    rows = _classified(word_space, training, commonest_content_words(word_space, checked_count(words)))
    rows.sort(key=lambda row: (training.labels.index(str(row.label)), -(row.probability or 0), row.word))
    surest = Table[ClassifiedWord](ClassifiedWord)
    for _, rows_of_label in groupby(rows, lambda row: row.label):
        surest.extend(islice(rows_of_label, k))
    return surest


def _training_set(word_space: WordSpace, examples: Examples) -> TrainingSet:
    """Check the examples, and note those that have no vector or several labels."""
    words, labels = texts_and_labels(examples, "a word")
    lacking = [word for word, row in zip(words, word_space.words.rows(words), strict=True) if row < 0]
    if lacking:
        note(f"No vector for {len(lacking):,} of the {len(words):,} examples: {some(lacking)}.")
    last_label = dict(zip(words, labels, strict=True))
    ambiguous = sorted({word for word, label in zip(words, labels, strict=True) if label != last_label[word]})
    if ambiguous:
        note(f"These examples have more than one label: {some(ambiguous)}.")
    return TrainingSet(words, labels, word_space.name)


def _classified(word_space: WordSpace, training: TrainingSet, words: list[str]) -> Table[ClassifiedWord]:
    example_vectors = vectors_of(word_space, training.texts)
    classifier = fit_classifier(example_vectors, training.labels, strength=_STRENGTH, balanced=True)
    labels = classifier.classes_.tolist()
    first_label = labels.index(training.labels[0])
    examples_of = examples_by_label(example_vectors, training.labels)

    vectors = vectors_of(word_space, words)
    log_probabilities = classifier.predict_log_proba(vectors.astype(np.float64))
    rows = Table[ClassifiedWord](ClassifiedWord)
    for word, vector, logs in zip(words, vectors, log_probabilities, strict=True):
        if not vector.any():
            rows.append(ClassifiedWord(word, None, None, None, [], word_space.space.status(word)))
            continue
        best = int(logs.argmax())
        probability = round(float(np.exp(logs[best])), 6)
        orientation = round(float(logs[first_label] - logs[1 - first_label]), 6) if len(labels) == 2 else None
        members = examples_of[labels[best]]
        by_likeness = members[np.argsort(-(example_vectors[members] @ vector), kind="stable")]
        nearest = [training.texts[example] for example in by_likeness[:_NEAREST_SHOWN]]
        rows.append(ClassifiedWord(word, labels[best], probability, orientation, nearest, "ok"))
    return rows
